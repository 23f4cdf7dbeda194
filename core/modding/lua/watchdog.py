"""The last resort against Lua whose instructions take far longer than they are counted as.

A mod's processor time is only ever compared with that of plain Lua, timed straight afterwards. A
slow machine slows both. A stall spoils one round, and the next clears the mod.
"""

import functools
from collections.abc import Callable
from time import thread_time

from lupa import lua54

from prismcade.core.modding.lua import limits

#: Seconds of the mod's own time in a round. It sets how often to compare, and never the verdict.
_ROUND = 0.05
#: The instructions between two looks, and in one lap of the reference.
_STRETCH, _LAP = 1_000, 10_000
#: It has a hook, as a mod has, since that slows every instruction.
_REFERENCE = f"""
    debug.sethook(function() end, "", {_STRETCH})
    local t = {{ 1, 2 }}
    return function() for n = 1, {_LAP // 4} do t[1] = t[2] + n end end"""


@functools.cache
def _reference() -> Callable[[], None]:
    lap: Callable[[], None] = lua54.LuaRuntime().execute(_REFERENCE)
    return lap


def _pace(seconds: float) -> float:
    """Plain instructions in a second, measured for so long. Windows's clock has coarse steps."""
    lap, laps, began, took = _reference(), 0, thread_time(), 0.0
    while took < seconds:
        lap()
        laps, took = laps + 1, thread_time() - began
    return laps * _LAP / took


class Watchdog:
    """Sleeps until Lua first has it look. While it is awake, `pause` and `resume` must be called
    round everything that is not the mod's own Lua."""

    def __init__(self) -> None:
        self.awake = False
        self._mark = self._seconds = self._work = self._counted = self._wasted = 0.0
        self._rounds = 0

    def resume(self) -> None:
        self._mark = thread_time()

    def pause(self) -> None:
        self._seconds += thread_time() - self._mark

    def look(self, counted: float) -> bool:
        """Whether to stop the mod. `counted` is its work so far, in instructions."""
        if self.awake:
            self.pause()
            # What probes give back is not counted, but has run.
            self._work += max(counted - self._counted, _STRETCH)
        else:
            self.awake = True
            self._seconds = self._work = self._wasted = self._rounds = 0
        if self._seconds >= _ROUND:
            worth = self._seconds * _pace(min(self._seconds / 10, _ROUND))
            if worth > limits.SLOWNESS * self._work:
                self._rounds, self._wasted = self._rounds + 1, self._wasted + worth
            else:
                self._rounds = self._wasted = 0
            self._seconds = self._work = 0
        self._counted = counted
        self.resume()
        return self._rounds >= limits.SLOW_ROUNDS and self._wasted > limits.WASTE
