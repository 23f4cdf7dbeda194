"""What one mod may use."""

INSTRUCTIONS = 2_000_000
"""Lua instructions in a tick, for all of the mod's hooks and scripts together."""
LOADING = 40_000_000
"""Instructions for running its files at the start of a run."""
ALLOWANCE = 4_000
"""More instructions for each script that the game wakes and each event that it delivers."""
MOST_ALLOWANCE = 40_000_000
"""The most that allowances add to one tick."""
DRAWING = 2_000_000
"""Instructions for one call of a `draw` or `autoplay` listener."""
FRAME = 40_000_000
"""Instructions for all its `draw` listeners in a frame; likewise for `autoplay`."""
PROBING = 60_000_000
"""Instructions of probes that a tick, or loading, may run beyond its budget."""
CALL = 200
"""What a call to the game costs, in instructions."""
SORTING = 40_000_000
"""More instructions in a tick, for `table.sort` and its comparisons."""
COPYING = 1024**3
"""Bytes of long strings that it may copy or compare in a tick. Slower work counts several times."""
SLOWNESS = 50
"""How many times slower than plain instructions its own must be for the watchdog to object."""
SLOW_ROUNDS = 8
"""How many of the watchdog's rounds in a row must be that slow, within one tick."""
WASTE = 50_000_000
"""The plain instructions that would have run in the time of those rounds, at the least."""
MEMORY = 32 * 1024 * 1024
NESTING = 8
"""How deeply hooks may set off further hooks of the same mod."""

COUNT = 10_000
"""The largest count that it may give to a verb."""
LOG_LINES = 1_000
"""Lines that it may print in a tick."""
LOG_SHARE = 5_000
"""Lines of its that the log keeps, so that other mods' fit too."""
TEXT = 1_000
"""Characters in a line of the log, or in any other text that it gives to the game."""
KEPT = 50_000
"""Timers at once; likewise modifiers, functions that the game holds, and handles on the gone."""
LISTENERS = 500
"""Calls of `game.on`."""
OPTIONS = 100
STROKES = 2_000
"""Calls of a pen in a frame."""
PEN_SIZE = 512
"""Pixels of drawn text, pictures and outlines."""
PEN_REACH = 200_000
"""Pixels of any other figure that is drawn."""
