"""The handle that authors hold on one entity."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from prismcade.core.errors import did_you_mean
from prismcade.core.sim.entities.columns import FLOAT_AT, INT_AT
from prismcade.core.sim.entities.records import Record
from prismcade.core.sim.entities.services import Services
from prismcade.core.sim.entities.stats import Modifier
from prismcade.core.sim.model.clock import NEVER, STEP, carry, ticks
from prismcade.core.sim.model.definitions import Body, Role, Team
from prismcade.core.sim.model.events import Effect, checked
from prismcade.core.sim.physics.layout import FREE, LEAVING, ROLES, TEAMS

if TYPE_CHECKING:
    from prismcade.core.sim.world import World

_I = INT_AT
_ID, _STATE, _ROLE, _RANK = _I["id"], _I["state"], _I["role"], _I["rank"]
_X, _Y = FLOAT_AT["x"], FLOAT_AT["y"]
_T = TypeVar("_T")
ADDED = ("tuning", "animation", "sprite")
"""Properties that are newer than the first release. A plugin's own verb or field goes first."""


class _Cell(Protocol[_T]):
    """What a type checker should make of a property that a function builds."""

    def __get__(self, entity: Entity, owner: object = None, /) -> _T: ...

    def __set__(self, entity: Entity, value: _T, /) -> None: ...


def _number(name: str, doc: str) -> _Cell[float]:
    index = FLOAT_AT[name]

    def read(self: Entity) -> float:
        return self._record.floats[index]

    def write(self: Entity, value: float) -> None:
        self._services.stats.write(self._record, index, checked(name, value))

    return cast("_Cell[float]", property(read, write, doc=doc))


def _flag(name: str, doc: str) -> _Cell[bool]:
    index = _I[name]

    def read(self: Entity) -> bool:
        return bool(self._record.ints[index])

    def write(self: Entity, value: bool) -> None:
        self._record.ints[index] = 1 if value else 0

    return cast("_Cell[bool]", property(read, write, doc=doc))


class Entity:
    """One thing in the world. There is one handle for each, so `is` compares them.

    Once its entity has gone, a handle keeps the last values and changes nothing. Angles are in
    degrees: 0 is right, 90 is down. The verbs of scripts are its methods too.
    """

    __slots__ = ("__weakref__", "_record", "_services", "_state")

    def __init__(self, services: Services, record: Record) -> None:
        self._services = services
        self._record = record
        self._state: dict[Any, Any] | None = None

    x = _number("x", "Its place. Setting it is a jump, with nothing hit on the way.")
    y = _number("y", "Its place; y grows downward.")
    vx = _number("vx", "Its velocity, in pixels a second.")
    vy = _number("vy", "Its velocity, in pixels a second.")
    offset_x = _number("offset_x", "Its place, from the entity that it is attached to.")
    offset_y = _number("offset_y", "Its place, from the entity that it is attached to.")
    angle = _number("angle", "The way that it faces.")
    radius = _number("radius", "Of a circle or an arc; half the thickness of a beam.")
    width = _number("width", "Of a rectangle, or of an arc's band.")
    height = _number("height", "Of a rectangle.")
    length = _number("length", "Of a beam.")
    arc = _number("arc", "The opening of an arc.")
    health = _number("health", "At 0 it dies. To deal damage that others hear of, use `attack`.")
    max_health = _number("max_health", "Raising it raises health by as much.")
    health_floor = _number("health_floor", "Damage stops here, and from here it cannot heal.")
    speed = _number("speed", "How fast its verbs move it, in pixels a second.")
    damage = _number("damage", "Dealt by touch, before power.")
    power = _number("power", "Multiplies its damage, and that of its gear and of what it spawns.")
    attack_speed = _number("attack_speed", "Divides its cooldowns and waits, and its gear's.")
    armor = _number("armor", "The share of damage that it ignores.")
    pickup_range = _number("pickup_range", "How far away pickups start to fly to a player.")
    knockback = _number("knockback", "How far its hits push a target of mass 1.")
    mass = _number("mass", "Divides the knockback that it takes.")
    safety = _number("safety", "How long nothing can hurt it after a hit.")
    rehit = _number("rehit", "How soon it may hit the same target again.")
    pierce = _number("pierce", "How many more targets a shot passes through; -1 for all.")
    value = _number("value", "What it is worth, in whatever the game counts.")
    level = _number("level", "Its level, from 1.")
    opacity = _number("opacity", "From 0 to 1. Only a look.")
    hidden = _flag("hidden", "It is not drawn and cannot be aimed at, but can still be hit.")
    intangible = _flag("intangible", "It touches nothing, and cannot be aimed at.")
    phasing = _flag("phasing", "It passes through solids and walls.")
    steered = _flag("steered", "A script controls its velocity, so movement verbs leave it be.")

    @property
    def id(self) -> int:
        """A number that no other entity of this run has."""
        return self._record.ints[_ID]

    @property
    def content(self) -> Body:
        """What it was made from; `content.id` is its content id."""
        return self._record.content

    @property
    def tuning(self) -> Any:
        """Its content's named numbers, after all patches: `tuning.stomps`."""
        return self._own_verb("tuning") or self.content.provenance.tuning

    def _own_verb(self, name: str) -> Any:
        """A plugin's script verb that is older than the property of its name."""
        return self._services.vocabulary.verb(name) and cast(Any, self).__getattr__(name)

    @property
    def world(self) -> World:
        """The world that it is in."""
        return self._services.records.world

    @property
    def alive(self) -> bool:
        """False once it has died, expired or been removed."""
        return FREE < self._record.ints[_STATE] < LEAVING

    @property
    def age(self) -> float:
        """Seconds since it was spawned."""
        return (self._services.clock.tick - self._record.ints[_I["born"]]) * STEP

    @property
    def lifetime(self) -> float:
        """Seconds until it is removed; infinite for never."""
        expires = self._record.ints[_I["expires"]]
        return math.inf if expires == NEVER else (expires - self._services.clock.tick) * STEP

    @lifetime.setter
    def lifetime(self, seconds: float) -> None:
        never = seconds == math.inf
        self._record.ints[_I["expires"]] = (
            NEVER if never else self._services.clock.tick + ticks(seconds)
        )

    @property
    def role(self) -> Role:
        """How it collides: `fighter`, `shot`, `pickup`, `solid`, `trigger` or `none`."""
        return ROLES[self._record.ints[_ROLE]]

    @property
    def team(self) -> Team:
        """Its side: `player`, `enemy` or `neutral`."""
        return TEAMS[self._record.ints[_I["team"]]]

    @team.setter
    def team(self, team: Team) -> None:
        if team not in TEAMS:
            raise ValueError(f"there is no team '{team}'.{did_you_mean(str(team), TEAMS)}")
        for record in (self._record, *self._services.records.gear_of(self._record)):
            record.ints[_I["team"]] = TEAMS.index(team)

    @property
    def tint(self) -> str:
        """A colour, `#rrggbb`, that its picture and glow are multiplied by; empty for none."""
        packed = self._record.ints[_I["tint"]]
        return f"#{packed & 0xFFFFFF:06x}" if packed else ""

    @tint.setter
    def tint(self, color: str) -> None:
        self._record.ints[_I["tint"]] = pack_tint(color)

    @property
    def animation(self) -> str:
        """The animation that a script has set; empty while its sprite chooses. Only a look."""
        wishes = self._record.wishes
        return self._own_verb("animation") or (wishes.animation if wishes else "")

    @animation.setter
    def animation(self, name: str) -> None:
        self._services.looks.animate(self._record, name)

    @property
    def sprite(self) -> str:
        """A file, shape or content id to be drawn as; empty for its own picture. Only a look."""
        wishes = self._record.wishes
        return self._own_verb("sprite") or (wishes.sprite if wishes else "")

    @sprite.setter
    def sprite(self, name: str) -> None:
        self._services.looks.swap(self._record, name, self._services.guard.acting.home)

    @property
    def state(self) -> dict[Any, Any]:
        """Anything that plugins want to remember about it. Start keys with your namespace."""
        if self._state is None:
            self._state = {}
        return self._state

    @property
    def owner(self) -> Entity | None:
        """The fighter that holds it, fired it or summoned it, while that one is there."""
        owner = self._services.records.linked(self._record, "owner")
        return owner.entity if owner else None

    @property
    def weapon(self) -> Entity | None:
        """The held gear that it is, or that it came from."""
        weapon = self._services.records.weapon(self._record)
        return weapon.entity if weapon else None

    @property
    def held(self) -> bool:
        """Whether it is gear in someone's hands."""
        return self._record.ints[_RANK] > 0

    @property
    def rank(self) -> int:
        """The rank of held gear, from 1; 0 for anything else."""
        return self._record.ints[_RANK]

    @property
    def gear(self) -> list[Entity]:
        """What it holds, oldest first."""
        return [it.entity for it in self._services.records.gear_of(self._record) if it.alive]

    @property
    def safe(self) -> bool:
        """Whether hits pass it by just now, after a hit or by `protect`."""
        return self._services.table.kernel.is_safe(self._record.row) != 0

    def __getitem__(self, field: str) -> float:
        return self._record.floats[self._services.stats.index(field)]

    def __setitem__(self, field: str, value: float) -> None:
        stats = self._services.stats
        stats.write(self._record, stats.index(field), checked(field, value))

    def __hash__(self) -> int:
        """By id, not by address, so that a set of entities has the same order in every process."""
        return self._record.ints[_ID]

    def __repr__(self) -> str:
        return f"<{self._record.content.id} #{self.id}{'' if self.alive else ', gone'}>"

    def matches(self, label: str) -> bool:
        """Whether a label is its content's id, kind or tag."""
        mask = self._services.prefabs.labelled(label)
        return bool(mask[self._record.ints[_I["kind"]]])

    def distance_to(self, other: Entity) -> float:
        """From centre to centre."""
        here, there = self._record.floats, other._record.floats
        dx, dy = there[_X] - here[_X], there[_Y] - here[_Y]
        return math.sqrt(dx * dx + dy * dy)

    def angle_to(self, other: Entity) -> float:
        """The direction in which another entity lies."""
        here, there, services = self._record, other._record, self._services
        if here.row and there.row:
            return services.table.kernel.angle_between(here.row, there.row)
        with services.records.seated(here, there) as rows:
            return services.table.kernel.angle_between(*rows)

    def nearest_foe(self, within: float = math.inf, in_sight: bool = False) -> Entity | None:
        """The closest fighter of the other side that can be aimed at. With `in_sight`, those
        behind a wall do not count."""
        foe = self._services.queries.nearest_foe(self._record, within, in_sight)
        return foe if foe and self.distance_to(foe) - foe.radius <= within else None

    def attack(self, target: Entity, amount: float, steady: bool = False) -> float:
        """Deal `amount` times its power through the `attack` hook, and return the health lost.

        `steady` is for damage over time: it neither gives nor respects the safety after a hit.
        """
        return self._services.attack(self._record, target._record, amount, steady)

    def heal(self, amount: float) -> float:
        """Restore health, up to the maximum, and return how much."""
        before = self.health
        self.health = before + max(0.0, checked("amount", amount))
        if (gain := self.health - before) > 0 and self.alive:
            self._services.effects.emit(
                Effect("heal", self.x, self.y, self._record.content.id, gain, entity=self.id)
            )
        return gain

    def protect(self, seconds: float) -> None:
        """Make it immune to all damage for a time, unless it already is for longer."""
        index = _I["protected_until"]
        self._record.ints[index] = max(
            self._record.ints[index], self._services.clock.tick + ticks(seconds)
        )

    def modify(
        self,
        field: str,
        add: float = 0,
        multiply: float = 1,
        seconds: float | None = None,
        by: Entity | None = None,
    ) -> Modifier:
        """Change a field until the modifier is removed, `seconds` pass, or the entity `by` goes.

        One on `max_health` takes back the health that it gave, and gives back what it took.
        """
        terms = checked("add", add), checked("multiply", multiply)
        if seconds is not None:
            carry(seconds, 0)  # A time that is refused must leave no modifier behind.
        modifier = self._services.stats.modify(
            self._record, field, *terms, by._record if by else None
        )
        if seconds is not None:
            self._services.timers.after(seconds, modifier.remove)
        return modifier

    def give(self, id: str, ranks: int = 1, replaces: Entity | None = None) -> Entity | None:
        """Hand it gear, or raise the rank of what it holds. None if that is switched off.

        Negative `ranks` lower the rank of gear that it holds, and at 0 take the gear away. Held
        gear that it `replaces` goes, and leaves it its place in `gear`.
        """
        gear = self._services.equipment.give(self._record, id, ranks)
        if gear and replaces:
            self._services.equipment.replace(self._record, replaces._record, gear)
        return gear.entity if gear else None

    def remove(self) -> None:
        """Take it out of play, with no death."""
        self._services.table.kernel.dismiss(self._record.row)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            vocabulary = self._services.vocabulary
            if verb := vocabulary.verb(name):
                return functools.partial(vocabulary.perform, verb, self)
            if name in self._services.table.fields:
                raise AttributeError(f'a field that a plugin adds is written entity["{name}"]')
            known = [it for it in dir(Entity) if not it.startswith("_")]
            hint = did_you_mean(name, [*known, *self._services.guard.blueprint.script_verbs])
            raise AttributeError(f"an entity has no '{name}'.{hint}")


record_of: Callable[[Entity], Record] = attrgetter("_record")
"""The engine's way behind a handle."""
row_of: Callable[[Entity], int] = attrgetter("_record.row")


def pack_tint(color: str) -> int:
    """A colour as the `tint` column holds it: 0 for none."""
    if not color:
        return 0
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise ValueError(f"a colour is written '#rrggbb', not {color!r}")
    return 1 << 24 | int(color[1:], 16)
