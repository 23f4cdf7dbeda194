"""What Hue Runner's verbs share about the run in progress."""

from __future__ import annotations

from collections import deque
from typing import Literal

import attrs

from prismcade import Entity, World
from prismcade.plugins.runner.course import Course, Row
from prismcade.plugins.runner.hues import Hue, Piece, Slots

State = Literal["boot", "loading", "start", "play", "end"]

#: The speeds from the start to the top are shown as this many gears.
GEARS = 5


@attrs.define
class Race:
    state: State = "boot"
    loaded: float = 0
    """How far the loading graphic has got, from 0 to 1."""
    course: Course | None = None
    unseen: deque[Row] = attrs.field(factory=deque)
    """Rows that have not yet come onto the screen."""
    distance: float = 0
    gear: int = 0
    slots: Slots = attrs.field(factory=Slots)
    worn: Hue | None = None
    """The runner's colour: the mixture of its slots where the mode has one, or else the first."""
    changed_at: float = -1e9
    gates: int = 0
    """How many rows the runner has passed by matching their colour."""
    trail: deque[tuple[float, float, str]] = attrs.field(factory=lambda: deque(maxlen=40))
    """The runner's latest places, each as x, distance and colour."""


def race_of(world: World) -> Race:
    race: Race | None = world.state.get("runner:race")
    if race is None:
        race = world.state["runner:race"] = Race()
    return race


def hue_named(world: World, id: str) -> Hue | None:
    hue = world.content(id) if id else None
    return hue if isinstance(hue, Hue) else None


def hue_of(entity: Entity) -> Hue | None:
    """The colour of a field or barrier; None for anything else."""
    piece = entity.content
    return hue_named(entity.world, piece.hue) if isinstance(piece, Piece) else None


def mixtures(world: World) -> list[Hue]:
    """The secondaries that this mode has pieces of."""
    ids = dict.fromkeys(it.hue for it, _ in world.pool(Piece.pool) if isinstance(it, Piece))
    return [hue for id in ids if (hue := hue_named(world, id)) and hue.mixes]
