"""The handle that authors hold on one entity."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from prismcade.core.errors import did_you_mean
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.stats import ENTANGLED, Modifier, Stat
from prismcade.core.sim.model.definitions import Body, Role, Team
from prismcade.core.sim.model.events import Effect, checked

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run
    from prismcade.core.sim.world import World

_I = c.INT_AT
_ID, _STATE, _ROLE, _RANK = _I["id"], _I["state"], _I["role"], _I["rank"]
_X, _Y = c.FLOAT_AT["x"], c.FLOAT_AT["y"]


_T = TypeVar("_T")


class _Cell(Protocol[_T]):
    """What a type checker should make of a property that a function builds."""

    def __get__(self, entity: Entity, owner: object = None, /) -> _T: ...

    def __set__(self, entity: Entity, value: _T, /) -> None: ...


def _number(name: str, doc: str) -> _Cell[float]:
    index, field = c.FLOAT_AT[name], c.FIELDS[name]
    low, high = field.low, field.high
    simple = not field.shared and name not in ENTANGLED

    def read(self: Entity) -> float:
        return self._f[index]

    def write(self: Entity, value: float) -> None:
        plain = simple and name not in (self._stats or ())
        if plain and type(value) is float and low <= value <= high:
            self._f[index] = value
        else:
            self._run.stats.assign(self, name, checked(name, value))

    return cast("_Cell[float]", property(read, write, doc=doc))


def _flag(name: str, doc: str) -> _Cell[bool]:
    index = _I[name]

    def read(self: Entity) -> bool:
        return bool(self._i[index])

    def write(self: Entity, value: bool) -> None:
        self._i[index] = 1 if value else 0

    return cast("_Cell[bool]", property(read, write, doc=doc))


class Entity:
    """One thing in the world. There is one handle for each, so `is` compares them.

    Once its entity has gone, a handle keeps the last values and changes nothing. Angles are in
    degrees: 0 is right, 90 is down. The verbs of scripts are its methods too.
    """

    __slots__ = ("_content", "_f", "_gear", "_i", "_row", "_run", "_state", "_stats", "_undo")

    def __init__(self, run: Run, row: int) -> None:
        table = run.table
        self._run = run
        self._row = row
        # Views across the columns, swapped for copies when the entity goes.
        self._f = cast("list[float]", table.flat_floats[row :: table.size])
        self._i = cast("list[int]", table.flat_ints[row :: table.size])
        self._content = run.prefabs.bodies[self._i[_I["kind"]]]
        self._state: dict[Any, Any] | None = None
        self._stats: dict[str, Stat] | None = None
        self._gear: tuple[Entity, ...] = ()
        self._undo: dict[object, Callable[[], None]] = {}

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
    pickup_range = _number("pickup_range", "How far away pickups start to fly to the player.")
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
    phasing = _flag("phasing", "It passes through solids.")
    steered = _flag("steered", "A script controls its velocity, so movement verbs leave it be.")

    @property
    def id(self) -> int:
        """A number that no other entity of this run has."""
        return self._i[_ID]

    @property
    def content(self) -> Body:
        """What it was made from; `content.id` is its content id."""
        return self._content

    @property
    def world(self) -> World:
        """The world that it is in."""
        return self._run.world

    @property
    def alive(self) -> bool:
        """False once it has died, expired or been removed."""
        return c.FREE < self._i[_STATE] < c.LEAVING

    @property
    def age(self) -> float:
        """Seconds since it was spawned."""
        return (self._run.tick - self._i[_I["born"]]) * c.STEP

    @property
    def lifetime(self) -> float:
        """Seconds until it is removed; infinite for never."""
        expires = self._i[_I["expires"]]
        return math.inf if expires == c.NEVER else (expires - self._run.tick) * c.STEP

    @lifetime.setter
    def lifetime(self, seconds: float) -> None:
        never = seconds == math.inf
        self._i[_I["expires"]] = c.NEVER if never else self._run.tick + c.ticks(seconds)

    @property
    def role(self) -> Role:
        """How it collides: `fighter`, `shot`, `pickup`, `solid`, `trigger` or `none`."""
        return c.ROLES[self._i[_ROLE]]

    @property
    def team(self) -> Team:
        """Its side: `player`, `enemy` or `neutral`."""
        return c.TEAMS[self._i[_I["team"]]]

    @team.setter
    def team(self, team: Team) -> None:
        if team not in c.TEAMS:
            raise ValueError(f"there is no team '{team}'.{did_you_mean(str(team), c.TEAMS)}")
        for entity in (self, *self._gear):
            entity._i[_I["team"]] = c.TEAMS.index(team)
        self._run.queries.forget()

    @property
    def tint(self) -> str:
        """A colour, `#rrggbb`, that its picture and glow are multiplied by; empty for none."""
        packed = self._i[_I["tint"]]
        return f"#{packed & 0xFFFFFF:06x}" if packed else ""

    @tint.setter
    def tint(self, color: str) -> None:
        self._i[_I["tint"]] = pack_tint(color)

    @property
    def state(self) -> dict[Any, Any]:
        """Anything that plugins want to remember about it. Start keys with your namespace."""
        if self._state is None:
            self._state = {}
        return self._state

    @property
    def owner(self) -> Entity | None:
        """The fighter that holds it, fired it or summoned it, while that one is there."""
        return self._linked("owner")

    @property
    def weapon(self) -> Entity | None:
        """The held gear that it is, or that it came from."""
        return self if self._i[_RANK] else self._linked("weapon")

    @property
    def held(self) -> bool:
        """Whether it is gear in someone's hands."""
        return self._i[_RANK] > 0

    @property
    def rank(self) -> int:
        """The rank of held gear, from 1; 0 for anything else."""
        return self._i[_RANK]

    @property
    def gear(self) -> list[Entity]:
        """What it holds, oldest first."""
        return [gear for gear in self._gear if gear.alive]

    @property
    def safe(self) -> bool:
        """Whether hits pass it by just now, after a hit or by `protect`."""
        return self._run.tick < max(self._i[_I["safe_until"]], self._i[_I["protected_until"]])

    def __getitem__(self, field: str) -> float:
        return self._f[self._run.table.at[self._run.stats.name(field)]]

    def __setitem__(self, field: str, value: float) -> None:
        self._run.stats.assign(self, self._run.stats.name(field), checked(field, value))

    def __hash__(self) -> int:
        """By id, not by address, so that a set of entities has the same order in every process."""
        return self._i[_ID]

    def __repr__(self) -> str:
        return f"<{self._content.id} #{self.id}{'' if self.alive else ', gone'}>"

    def matches(self, label: str) -> bool:
        """Whether a label is its content's id, kind or tag."""
        mask = self._run.prefabs.mask(label, self._run.guard.acting.home)
        return bool(mask[self._i[_I["kind"]]])

    def distance_to(self, other: Entity) -> float:
        """From centre to centre."""
        return math.hypot(other._f[_X] - self._f[_X], other._f[_Y] - self._f[_Y])

    def angle_to(self, other: Entity) -> float:
        """The direction in which another entity lies."""
        return math.degrees(math.atan2(other._f[_Y] - self._f[_Y], other._f[_X] - self._f[_X]))

    def nearest_foe(self, within: float = math.inf) -> Entity | None:
        """The closest fighter of the other side that can be aimed at."""
        return self._run.queries.nearest_foe(self, within)

    def attack(self, target: Entity, amount: float, steady: bool = False) -> float:
        """Deal `amount` times its power through the `attack` hook, and return the health lost.

        `steady` is for damage over time: it neither gives nor respects the safety after a hit.
        """
        return self._run.damage.attack(self, target, checked("amount", amount), steady)

    def heal(self, amount: float) -> float:
        """Restore health, up to the maximum, and return how much."""
        before = self.health
        self.health = before + max(0.0, checked("amount", amount))
        if (gain := self.health - before) > 0 and self.alive:
            self._run.emit(Effect("heal", self.x, self.y, self._content.id, gain, entity=self.id))
        return gain

    def protect(self, seconds: float) -> None:
        """Make it immune to all damage for a time, unless it already is for longer."""
        index = _I["protected_until"]
        self._i[index] = max(self._i[index], self._run.tick + c.ticks(seconds))

    def modify(
        self,
        field: str,
        add: float = 0,
        multiply: float = 1,
        seconds: float | None = None,
        by: Entity | None = None,
    ) -> Modifier:
        """Change a field until the modifier is removed, `seconds` pass, or the entity `by` goes."""
        terms = checked("add", add), checked("multiply", multiply)
        delay = None if seconds is None else c.ticks(seconds)
        modifier = self._run.stats.modify(self, field, *terms)
        if delay is not None:
            self._run.scripts.after(delay, modifier.remove)
        if by is not None and not by.alive:
            modifier.remove()
        elif by is not None:
            modifier._by = by
            by._undo[modifier] = modifier.remove
        return modifier

    def give(self, id: str, ranks: int = 1) -> Entity | None:
        """Hand it gear, or raise the rank of what it holds. None if that is switched off."""
        return self._run.spawner.give(self, id, ranks)

    def remove(self) -> None:
        """Take it out of play, with no death."""
        if self.alive and self is not self._run.director:
            self._i[_STATE] = c.LEAVING
            self._run.population.leaving.append(self._row)

    def _linked(self, link: str) -> Entity | None:
        row, id = self._i[_I[link]], self._i[_I[link] + 1]
        table = self._run.table
        if row and table.flat_ints[_ID * table.size + row] == id:
            return self._run.population.handle(row)
        return None

    def _fighter(self) -> Entity | None:
        return self if self._i[_ROLE] == c.FIGHTER else self._linked("owner")

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_"):
                raise AttributeError(name)
            scripts = self._run.scripts
            if verb := scripts.verb(name):
                return functools.partial(scripts.perform, verb, self)
            if name in self._run.table.at:
                raise AttributeError(f'a field that a plugin adds is written entity["{name}"]')
            known = [it for it in dir(Entity) if not it.startswith("_")]
            hint = did_you_mean(name, [*known, *self._run.blueprint.script_verbs])
            raise AttributeError(f"an entity has no '{name}'.{hint}")


def pack_tint(color: str) -> int:
    """A colour as the `tint` column holds it: 0 for none."""
    if not color:
        return 0
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color):
        raise ValueError(f"a colour is written '#rrggbb', not {color!r}")
    return 1 << 24 | int(color[1:], 16)
