"""Places that are worth a journey."""

import math
from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

import attrs

from prismcade import (
    STEP,
    Body,
    Canvas,
    Count,
    Entity,
    FieldName,
    Group,
    Pixels,
    Range,
    Ref,
    Seconds,
    Share,
    SoundId,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.kinds import Layer
from prismcade.plugins.kit.players import nearest_player

_DUE = "prismcade:next shrine"
_DOTS = 24


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Landmark(Body):
    """A fixture of a stage, such as a shrine or a trap. It blocks nothing and cannot be hurt."""

    radius: Pixels = 40
    turns: Literal["rotate", "flip", "never"] = "never"
    layer: Layer = -15


@attrs.frozen(kw_only=True)
class Shrine(Verb):
    """For a landmark: it is hidden until it wakes, and then rewards a player who stays by it.

    Of those that use the verb with these values, one is awake at a time. Its `value` goes from 0
    to 1 as it is used. With `aura_marker`, an arrow leads to it.
    """

    ticks_per_update: ClassVar[int] = 6

    first: Seconds = 30
    """When the first wakes."""
    rest: Seconds = 45
    """From the use of one to the waking of another."""
    journey: Pixels = 600
    """One that is at least this far from the players wakes, or else the furthest."""
    reach: Pixels = 90
    """How near to its centre a player must stay."""
    seconds: Annotated[float, Range(0.1, 1e6)] = 2
    """For how long in all: to step out and dodge loses nothing."""
    heal: Share = 0
    """The share of their full health that each player regains."""
    add: Mapping[FieldName, float] = attrs.field(factory=dict)
    """Added to each player's counters, such as `{ bonus_cards = 1 }`."""
    boost: Mapping[FieldName, Annotated[float, Range(-100, 1e6)]] = attrs.field(factory=dict)
    """The percentages by which each player's stats grow for good, such as `{ speed = 5 }`."""
    spawn: Annotated[str, Ref(needed=False)] = ""
    """What it lets out."""
    count: Count = 1
    """How many."""
    sound: SoundId = ""
    """Played when it is used."""

    @hookimpl(specname="spawn")
    def sleep(self, entity: Entity) -> None:
        entity.hidden, entity.value = True, 0

    def update(self, world: World, group: Group) -> None:
        if world.time < world.state.get((_DUE, id(self)), self.first):
            return
        awake = list(group.where(group["hidden"] == 0))
        if not awake:
            self._wake(world, list(group))
        for shrine in awake:
            if shrine.distance_to(player := nearest_player(shrine)) <= self.reach:
                shrine.value += self.ticks_per_update * STEP / self.seconds
                if shrine.value > 0.9999:
                    self._use(world, shrine, player)

    def _wake(self, world: World, shrines: list[Entity]) -> None:
        away = {it: it.distance_to(nearest_player(it)) for it in shrines}
        far = min(self.journey, max(away.values()))
        shrine = world.random.choice([it for it in shrines if away[it] >= far])
        shrine.hidden = False
        content = shrine.content
        words = content.name, content.description
        world.notice(": ".join(filter(None, words)), content.color, 4)

    def _use(self, world: World, shrine: Entity, player: Entity) -> None:
        self.sleep(shrine)
        world.state[_DUE, id(self)] = world.time + self.rest
        for it in world.players:
            for field, amount in self.add.items():
                it[field] += amount
            for field, percent in self.boost.items():
                it.modify(field, multiply=1 + percent / 100)
            it.heal(it.max_health * self.heal)
        for place in range(self.count if self.spawn else 0):
            dx, dy = along(360 * place / self.count - 90, self.reach * 2)
            world.spawn(self.spawn, *world.free_place(shrine.x + dx, shrine.y + dy))
        world.effect("burst", shrine.x, shrine.y, self.reach, shrine.content.color)
        world.effect("ripple", shrine.x, shrine.y, self.reach * 3, shrine.content.color)
        if self.sound:
            world.sound(self.sound)
        world.emit("prismcade:shrine_used", shrine=shrine, player=player)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        """A ring of lights marks where to stand, and fills."""
        for it in world.find("prismcade:landmark"):
            if it.hidden or not any(verb is self for _, verb in it.content.verbs):
                continue
            for dot in range(_DOTS):
                dx, dy = along(360 * dot / _DOTS - 90, self.reach)
                lit = dot < math.ceil(it.value * _DOTS)
                color = "#ffffff" if lit else it.content.color
                canvas.below.circle(it.x + dx, it.y + dy, 6 if lit else 3, color)
