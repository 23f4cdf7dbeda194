"""Holds what a replay's header claims against the run that its inputs played."""

from collections.abc import Mapping
from typing import Any

import attrs

from prismcade.core.content.shapes import shown
from prismcade.core.exported import program
from prismcade.core.storage.replay import Replay
from prismcade.core.storage.setup import Setup, marks_of, marks_of_start


def false_result(replay: Replay, played: Mapping[str, Any], before: Mapping[str, Any]) -> str:
    """How the header's result differs from the one played; empty if it does not.

    `before` is the result one step earlier. A run that was cut off in mid-step lies between them.
    """
    claimed = attrs.asdict(replay.result)
    if replay.complete or replay.result.state_hash:
        before = played
    else:
        del claimed["state_hash"]

    def holds(key: str, value: Any) -> bool:
        low, high = sorted((before[key], played[key]))
        return bool(low <= value <= high if isinstance(value, int) else value in (low, high))

    wrong = [key for key, value in claimed.items() if not holds(key, value)]
    if named := [key for key in wrong if key != "state_hash"]:
        told = (f"{key} is {shown(played[key])}, not {shown(claimed[key])}" for key in named)
        return f"Its result is not the recorded one: {'; '.join(told)}."
    return "Its last state is not the recorded one." if wrong else ""


def false_marks(replay: Replay, here: Setup) -> str:
    """How the header's marks differ from those that its run earns; empty if they do not."""
    options, speed = replay.options, replay.settings.get("game_speed", 1)
    assert options is not None
    if type(speed) not in (int, float) or not speed > 0:
        return f"Its game speed is {shown(speed)}, which no run has."
    for name, part in replay.setup.sources.items():
        if (kind := here.sources.get(name, part).kind) != part.kind:
            return f"It lists {name} as {shown(part.kind)}, but that is {shown(kind)}."
    for name in replay.setup.bystanders:
        if name in here.mods:
            return f"It says that {name} touches nothing in this mode, but it does."
    for name in replay.setup.built_in:
        # Prismcade itself cannot tell: there an author loads their game with --plugin or --mod.
        if program().mode and name in here.mods:
            return f"It says that {name} is part of the game, but it is a mod."
    earned = marks_of(
        replay.setup, cheats=options.cheats, difficulty=options.difficulty, speed=speed
    ) + marks_of_start(options)
    if replay.marks == earned:
        return ""
    claimed, due = (", ".join(marks) or "none" for marks in (replay.marks, earned))
    return f"Its marks are not the run's: they should be {due}, not {claimed}."


def unchecked(replay: Replay, here: Setup) -> str:
    """A sentence on what a header says that playing it here cannot show."""
    things = ["its date", "the game speed", "the machine and versions that it names"]
    then, now = ({*it.mods, *it.bystanders, *it.built_in} for it in (replay.setup, here))
    if then != now:
        things.append("its mods, since others are on here")
    if claimed := sorted({*replay.setup.built_in} - {*here.built_in}):
        things.append(f"that its game was exported with {', '.join(claimed)}")
    if not replay.complete:
        things.append("whatever came after it was cut off")
    return f"Not checked: {'; '.join(things)}."
