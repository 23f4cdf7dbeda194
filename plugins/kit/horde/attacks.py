"""Announced attacks for enemies that come in numbers.

A verb picks one attacker at a time from its arrays, and only that one runs a script. So the
warnings on the ground stay few enough to read, and a crowd of any size costs about the same.
"""

from contextlib import nullcontext
from typing import Annotated, ClassVar, Literal

import attrs
import numpy as np

from prismcade import (
    Amount,
    Count,
    Degrees,
    Entity,
    Group,
    Pixels,
    Range,
    Ref,
    Seconds,
    Share,
    SoundId,
    Steps,
    Verb,
    World,
)
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.horde.elites import ELITE, is_elite
from prismcade.plugins.kit.scripting import areas, motion, status

Shot = Annotated[str, Ref("projectile")]

_TURNS = "prismcade:turns to attack"
#: How many more are asked, in case walls stand in the way of the first.
_SPARE = 5
_MOST_CAUGHT = 30


class _Turns:
    """When the next of a crowd may attack, and when each that has done so may again."""

    def __init__(self) -> None:
        self.next = 0.0
        self.resting: dict[float, float] = {}


@attrs.frozen(kw_only=True)
class _Announced(Verb):
    ticks_per_update: ClassVar[int] = 15

    every: Annotated[float, Range(0.1, 1e6)] = 5
    """The least seconds between two attacks of one entity, before attack speed."""
    apart: Seconds = 1.5
    """The same for all who use the verb with these values, divided among the players."""
    range: Pixels = 320
    """How near a foe must be."""
    warning: Seconds = 1
    """How long it is announced. Attack speed does not shorten that."""
    sound: SoundId = ""
    """Played as it lands."""

    def update(self, world: World, group: Group) -> None:
        turns: _Turns = world.state.setdefault((_TURNS, id(self)), _Turns())
        if (now := world.time) < turns.next:
            return
        near = group.toward_foes()[2] <= self.range
        if not near.any():
            return
        turns.resting = {id: until for id, until in turns.resting.items() if until > now}
        ready = group.where(near & (group["steered"] + group["hidden"] == 0))
        for entity in ready.where(np.arange(len(ready)) <= len(turns.resting) + _SPARE):
            if entity.id not in turns.resting and self._has_an_opening(entity):
                turns.resting[entity.id] = now + self.every / entity.attack_speed
                turns.next = now + self.apart / entity.attack_speed / max(1, len(world.players))
                world.run(entity, self._attack)
                return

    def _has_an_opening(self, entity: Entity) -> bool:
        """Nothing comes through a wall, from where the player cannot answer it."""
        if not entity.world.has_walls or entity.role != "fighter":
            return True
        foe = entity.nearest_foe()
        return foe is not None and self._reaches(entity, foe)

    def _reaches(self, entity: Entity, foe: Entity) -> bool:
        return entity.world.line_of_sight(entity.x, entity.y, foe.x, foe.y)

    def _attack(self, entity: Entity) -> Steps:
        # A crown that moved on with its wearer would drag its warning along.
        with status.steering((entity.matches(ELITE) and entity.owner) or entity):
            yield self._perform(entity)

    def _perform(self, entity: Entity) -> Steps:
        raise NotImplementedError

    def _sound_later(self, entity: Entity) -> None:
        """For an attack that goes on after its warning."""
        entity.world.after(self.warning, lambda: self._sound(entity) if entity.alive else None)

    def _sound(self, entity: Entity) -> None:
        if self.sound:
            entity.world.sound(self.sound)


@attrs.frozen(kw_only=True)
class Volley(_Announced):
    """Stop, show the lanes toward the nearest foe, and fire along them."""

    shot: Shot = "prismcade:bullet"
    """What to fire."""
    count: Annotated[int, Range(1, 360)] = 1
    """How many."""
    spread: Degrees = 30
    """The fan that they fly in; 360 is a ring."""

    def _perform(self, entity: Entity) -> Steps:
        yield areas.volley(entity, self.shot, self.count, self.spread, warn=self.warning)
        self._sound(entity)


@attrs.frozen(kw_only=True)
class Charge(_Announced):
    """Stop, show a path toward the nearest foe, and rush along it."""

    distance: Pixels = 380
    """How far."""
    speed: Annotated[float, Range(1, 1e5)] = 520
    """How fast."""
    winded: Seconds = 0.8
    """How long it stands afterwards."""

    def _reaches(self, entity: Entity, foe: Entity) -> bool:
        """A wall that it met would turn it from the path that it has shown."""
        dx, dy = along(entity.angle_to(foe), self.distance)
        way = entity.x, entity.y, dx, dy, entity.radius / 2
        return entity.phasing or entity.world.free_share(*way) == 1

    def _perform(self, entity: Entity) -> Steps:
        self._sound_later(entity)
        yield motion.dash(entity, self.distance, self.speed, warn=self.warning)
        yield self.winded


@attrs.frozen(kw_only=True)
class Beam(_Announced):
    """Stop, show a line toward the nearest foe, and hold a beam along it."""

    length: Pixels = 480
    """How far it reaches."""
    width: Pixels = 18
    """Its thickness."""
    seconds: Seconds = 0.5
    """How long it lasts."""
    shot: Shot = ""
    """A beam of your own. The plain one deals the entity's damage."""

    def _perform(self, entity: Entity) -> Steps:
        size = self.length, self.width, self.seconds
        self._sound_later(entity)
        yield areas.beam(entity, *size, warn=self.warning, shot=self.shot)


@attrs.frozen(kw_only=True)
class Blast(_Announced):
    """Stop, show a circle, and strike it: a stomp, a bomb, a mortar or an ambush from below."""

    radius: Pixels = 60
    """Of the circle."""
    at: Literal["self", "foe"] = "self"
    """Round itself, or where the nearest foe stands."""
    then: Literal["stay", "die", "emerge"] = "stay"
    """What becomes of it. To `emerge` in the circle, it is out of reach during the warning."""
    shot: Shot = ""
    """What is left in the circle, such as a pool. The plain blast deals the entity's damage."""
    friendly_fire: Share = 0
    """The share of their full health that 30 of its side lose, but for bosses and elites."""

    def _perform(self, entity: Entity) -> Steps:
        if (target := entity if self.at == "self" else entity.nearest_foe()) is None:
            return
        x, y = (None, None) if target is entity else (target.x, target.y)
        if below := self.then == "emerge":
            entity.world.effect("burst", entity.x, entity.y, 30, entity.content.color)
        with status.out_of_reach(entity) if below else nullcontext():
            yield areas.blast(entity, self.radius, x, y, warn=self.warning, shot=self.shot)
        if x is None or y is None:
            x, y = entity.x, entity.y
        self._sound(entity)
        if self.friendly_fire:
            self._catch_friends(entity, x, y)
        if self.then == "die":
            entity.health = 0
        elif below:
            entity.x, entity.y = entity.world.free_place(x, y, entity.radius)

    def _catch_friends(self, entity: Entity, x: float, y: float) -> None:
        for it in _friends(entity, x, y, self.radius * entity["area"], _MOST_CAUGHT):
            if not (it.matches("boss") or is_elite(it)):
                entity.world.hurt(it, it.max_health * self.friendly_fire)


@attrs.frozen(kw_only=True)
class Rally(_Announced):
    """Stop, then heal and hasten those of its side who are near, but for bosses."""

    radius: Pixels = 160
    """How near."""
    most: Count = 12
    """How many, from the nearest."""
    heal: Share = 0.25
    """The share of their full health that they regain."""
    haste: Amount = 1.4
    """Multiplies their speed. A second rally does not add to it."""
    seconds: Seconds = 2.5
    """How long that lasts."""

    def _perform(self, entity: Entity) -> Steps:
        world, color = entity.world, entity.content.color
        yield self.warning
        world.effect("ripple", entity.x, entity.y, self.radius, color)
        self._sound(entity)
        for it in _friends(entity, entity.x, entity.y, self.radius, self.most):
            if not it.matches("boss") and it.health > 0:
                it.health += it.max_health * self.heal
                world.effect("ripple", it.x, it.y, it.radius * 2, color)
                status.slow(entity, it, self.haste, self.seconds)


def _friends(entity: Entity, x: float, y: float, radius: float, most: int) -> list[Entity]:
    """The other fighters of its side round a place, from the nearest."""
    side = entity.world.group(team=entity.team)
    dx, dy = side["x"] - x, side["y"] - y
    squares = dx * dx + dy * dy
    inside = (squares <= radius * radius).nonzero()[0]
    # Shots and warnings are among them, and only a handle tells those from fighters.
    nearest = np.zeros(len(side), bool)
    nearest[inside[squares[inside].argsort(kind="stable")[: 2 * most + 8]]] = True
    found = zip(squares[nearest].tolist(), side.where(nearest), strict=False)
    ordered = [it for _, it in sorted(found, key=lambda pair: pair[0])]
    return [it for it in ordered if it.role == "fighter" and it is not entity][:most]
