"""What Hue Runner's verbs share about the run in progress."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Literal, TypeVar

import attrs

from prismcade import Entity, Verb, World
from prismcade.plugins.runner.course import Course, Row
from prismcade.plugins.runner.hues import Hue, Piece, Slots
from prismcade.plugins.runner.track import RUNNER_Y
from prismcade.plugins.runner.weather import CALM, Weather

if TYPE_CHECKING:
    from prismcade.plugins.runner.zones import Visit

_V = TypeVar("_V", bound=Verb)
State = Literal["boot", "loading", "start", "play", "end"]

#: The speeds from the start to the top are shown as this many gears.
GEARS = 5
#: In the `state` of whatever the course has put on the track.
ROW = "runner:row"


@attrs.define
class Runner:
    """One player's colours."""

    slots: Slots = attrs.field(factory=Slots)
    worn: Hue | None = None
    """Its colour: the mixture of its slots where the mode has one, or else the first."""
    changed_at: float = -1e9
    glad_at: float = -1e9
    scared_at: float = -1e9
    glide: float = 0
    """Its sideways speed, without the wind's."""
    spared_until: float = -1
    """The distance up to which every colour lets it through."""
    powers: dict[str, tuple[float, float]] = attrs.field(factory=dict)
    """When each power-up that wears off was taken, and when it ends."""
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
    veiled: list[tuple[Row, list[Entity]]] = attrs.field(factory=list)
    """Rows on the screen that are still dark or have yet to change, with what stands for them."""
    left_behind: list[Row] = attrs.field(factory=list)
    """The rows that the runner has got past in the latest tick."""
    distance: float = 0
    speed: float = 0
    brake: float = 0
    weather: Weather = CALM
    visit: Visit | None = None
    """The zone that the runner is in."""
    banner: tuple[str, str, float] = "", "", 0
    """A title and a sentence on the track, and the time until which they show."""
    goal: str = ""
    """The hue to make, where no gate says."""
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

    @property
    def next_hues(self) -> list[str]:
        """What opens the next gate. Fields have to be chosen before that is in sight."""
        rows = self.course.rows if self.course else deque()
        gates = [row for row in rows if row.is_gate]
        # With no field left before it, a gate in sight is settled: the one after it matters now.
        if len(gates) > 1 and gates[0] is rows[0] and rows[0].at < self.distance + RUNNER_Y:
            del gates[0]
        if gates:
            return gates[0].openers
        return [self.goal] if self.goal else []


def verb_of(world: World, kind: type[_V]) -> _V | None:
    """One of the mode's verbs, if it has it."""
    return next((verb for _, verb in world.mode.verbs if isinstance(verb, kind)), None)


def count(world: World, name: str) -> None:
    """Add one to a number that achievements can name as their `state`."""
    world.state[name] = world.state.get(name, 0) + 1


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
