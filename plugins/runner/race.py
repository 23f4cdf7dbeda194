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
class Runner:
    """One player's colours."""

    slots: Slots = attrs.field(factory=Slots)
    worn: Hue | None = None
    """Its colour: the mixture of its slots where the mode has one, or else the first."""
    changed_at: float = -1e9
    trail: deque[tuple[float, float, str]] = attrs.field(factory=lambda: deque(maxlen=40))
    """Its latest places, each as x, distance and colour."""


@attrs.define
class Race:
    _world: World
    state: State = "boot"
    loaded: float = 0
    """How far the loading graphic has got, from 0 to 1."""
    course: Course | None = None
    unseen: deque[Row] = attrs.field(factory=deque)
    """Rows that have not yet come onto the screen."""
    distance: float = 0
    gear: int = 0
    gates: int = 0
    """How many rows have been passed by matching their colour."""

    @property
    def slots(self) -> Slots:
        """Those of the runner whom the HUD follows."""
        return runner_of(self._world.player).slots

    @property
    def worn(self) -> Hue | None:
        """That runner's colour."""
        return runner_of(self._world.player).worn


def runner_of(player: Entity) -> Runner:
    runner: Runner | None = player.state.get("runner:runner")
    if runner is None:
        runner = player.state["runner:runner"] = Runner()
    return runner


def race_of(world: World) -> Race:
    race: Race | None = world.state.get("runner:race")
    if race is None:
        race = world.state["runner:race"] = Race(world)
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
