"""Modifiers on an entity's fields, and the floors and caps that apply after them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import attrs

from prismcade.core.errors import did_you_mean
from prismcade.core.sim.entities.columns import FLOAT_AT, INT_AT, NOBODY

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

_HEALTH, _MAX_HEALTH = FLOAT_AT["health"], FLOAT_AT["max_health"]
_FLOOR = FLOAT_AT["health_floor"]
_PREVIOUS = {"x": FLOAT_AT["prev_x"], "y": FLOAT_AT["prev_y"]}

#: The fields that cannot be written without writing another.
ENTANGLED = ("health", "max_health", *_PREVIOUS)


@attrs.define(eq=False)
class Modifier:
    """A change to one field of one entity: (base + every `add`) × every `multiply`."""

    _entity: Entity
    _field: str
    _add: float
    _multiply: float
    _source: str
    _by: Entity | None = None

    def remove(self) -> None:
        """Undo the change. Doing so twice is harmless."""
        if self._by is not None:
            self._by._undo.pop(self, None)
        stat = (self._entity._stats or {}).get(self._field)
        if stat and self in stat.modifiers:
            stat.modifiers.remove(self)
            self._entity._run.stats.refresh(self._entity, self._field)


@attrs.define
class Stat:
    base: float
    modifiers: list[Modifier] = attrs.field(factory=list)


class Stats:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._fields = run.table.fields
        self._at = run.table.at
        self.shared = [name for name, field in self._fields.items() if field.shared]
        mode = run.mode
        # A character's `health` is its full health, in its limits too.
        self._floors, self._caps = (
            {
                "max_health" if name == "health" else name: value * mode.units.get(name, 1)
                for name, value in limits.items()
            }
            for limits in (mode.floors, mode.caps)
        )

    def name(self, field: str) -> str:
        """A field's full name, for what the acting code wrote."""
        if field in self._fields:
            return field
        own = f"{self._run.guard.acting.home}:{field}"
        if own in self._fields:
            return own
        raise KeyError(f"entities have no field '{field}'.{did_you_mean(field, self._fields)}")

    def assign(self, entity: Entity, field: str, value: float) -> None:
        """Give a field a value. Its modifiers stay, over a base that makes the value come out."""
        stat = entity._stats.get(field) if entity._stats else None
        if stat is None:
            self._write(entity, field, value)
            return
        add, multiply = self._terms(entity, field, stat)
        if multiply:
            stat.base = value / multiply - add
        elif value:
            stat.base = value
        self.refresh(entity, field)

    def track(self, entity: Entity, field: str) -> Stat:
        """Start to keep a field's base value apart from what modifies it."""
        if entity._stats is None:
            entity._stats = {}
        if field not in entity._stats:
            entity._stats[field] = Stat(entity._f[self._at[field]])
        return entity._stats[field]

    def modify(self, entity: Entity, field: str, add: float, multiply: float) -> Modifier:
        field = "max_health" if field == "health" else self.name(field)
        modifier = Modifier(entity, field, add, multiply, self._run.guard.acting.source)
        stat = self.track(entity, field)
        if not (stat.modifiers or entity.held or entity is self._run.player):
            stat.base = entity._f[self._at[field]]  # a verb may have written it in bulk
        stat.modifiers.append(modifier)
        self.refresh(entity, field)
        return modifier

    def refresh(self, entity: Entity, field: str) -> None:
        stat = self.track(entity, field)
        add, multiply = self._terms(entity, field, stat)
        self._write(entity, field, (stat.base + add) * multiply)

    def limit(self, player: Entity) -> None:
        """Hold a new player to the mode's floors and caps."""
        for field in (*self._floors, *self._caps):
            self.refresh(player, field)

    def drop_sources(self, sources: set[str]) -> None:
        for entity in list(self._run.population.handles.values()):
            for stat in list((entity._stats or {}).values()):
                for modifier in [it for it in stat.modifiers if it._source in sources]:
                    modifier.remove()

    def _terms(self, entity: Entity, field: str, stat: Stat) -> tuple[float, float]:
        multiply = 1.0
        for modifier in stat.modifiers:
            multiply = max(-1e100, min(1e100, multiply * modifier._multiply))
        if entity.held and self._fields[field].shared and (holder := entity.owner):
            multiply *= holder._f[self._at[field]]
        return math.fsum(modifier._add for modifier in stat.modifiers), multiply

    def _write(self, entity: Entity, field: str, value: float) -> None:
        spec, cells = self._fields[field], entity._f
        if entity is self._run.player:
            value = max(self._floors.get(field, value), value)
            value = min(self._caps.get(field, value), value)
        value = spec.low if value < spec.low else spec.high if value > spec.high else float(value)
        if field == "health":
            at_floor = 0 < cells[_HEALTH] <= cells[_FLOOR]
            value = min(value, cells[_HEALTH if at_floor else _MAX_HEALTH])
            entity._i[INT_AT["hit_by"]] = NOBODY
            self._run.population.wounded = True
        elif field == "max_health" and cells[_HEALTH] > 0:
            cells[_HEALTH] = min(value, cells[_HEALTH] + max(0.0, value - cells[_MAX_HEALTH]))
        elif field in _PREVIOUS:
            cells[_PREVIOUS[field]] = value
        cells[self._at[field]] = value
        if spec.shared:
            for gear in entity._gear:
                self.refresh(gear, field)
