"""Writing fields: modifiers, and the floors and caps that apply after them."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import NoReturn

import attrs
from numpy.typing import ArrayLike

from prismcade.core.sim.entities.columns import FLOAT_AT, INT_AT, Table
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.physics.kernel import Deferred, UnfitError
from prismcade.core.sim.physics.layout import Rows
from prismcade.core.sim.runtime.guard import Guard

_HEALTH, _MAX_HEALTH = FLOAT_AT["health"], FLOAT_AT["max_health"]
_STEERING = [FLOAT_AT[name] for name in ("vx", "vy", "angle", "x", "y")]
_RANK, _SEAT, _TRACKED = INT_AT["rank"], INT_AT["seat"], INT_AT["tracked"]


class Modifier:
    """A change to one field of one entity: (base + every `add`) × every `multiply`."""

    __slots__ = ("_undo",)

    def __init__(self, undo: Callable[[], None]) -> None:
        self._undo = undo

    def remove(self) -> None:
        """Undo the change. Doing so twice is harmless."""
        self._undo()


@attrs.define(eq=False)
class _Term:
    """The engine's side of a `Modifier`."""

    add: float
    multiply: float
    source: str
    gain: float = 0
    """The health that came with it, by raising the maximum."""
    before: float = 0
    """The health that there was without it."""

    def without(self, health: float) -> float:
        """Some health with its gain taken back. Damage comes out of the gain first."""
        return max(health - self.gain, min(health, self.before))


@attrs.define
class Stat:
    """A field whose base value is kept apart from what modifies and limits it."""

    base: float
    terms: list[_Term]
    spilt: float = 0
    """The health that a lowered maximum has no room for, and that comes back when it rises."""


class Stats:
    """Every write to a field comes through here, and ends in the kernel's `store`."""

    def __init__(self, table: Table, records: Records, guard: Guard) -> None:
        self._table = table
        self._records = records
        self._guard = guard
        self._store = table.kernel.store
        self._limits: dict[int, tuple[float, float]] = {}
        self.shared = [table.at[name] for name, field in table.fields.items() if field.shared]

    def name(self, field: str) -> str:
        """A field's full name, for what the acting code wrote."""
        fields = self._table.fields
        if field in fields:
            return field
        if (own := f"{self._guard.acting.home}:{field}") in fields:
            return own
        hint = self._guard.blueprint.hooks.hint(field, fields)
        raise KeyError(f"entities have no field '{field}'.{hint}")

    def index(self, field: str) -> int:
        return self._table.at[field if field in self._table.fields else self.name(field)]

    def write(self, record: Record, field: int, value: float) -> None:
        """Give a field a value. Its modifiers stay, over a base that makes the value come out."""
        if field not in record.stats:
            self._store(field, record.row, value)
            return
        stat = record.stats[field]
        add, multiply = self._totals(record, field, stat)
        if multiply:
            stat.base = value / multiply - add
        elif value:
            stat.base = value
        self.refresh(record, field)

    def write_many(self, rows: Rows, field: int, values: ArrayLike) -> None:
        try:
            self._finish((field,), self._table.kernel.store_many(rows, field, values))
        except UnfitError as error:
            self.refuse(error)

    def steer(self, routine: str, rows: Rows, lanes: int, *values: ArrayLike) -> None:
        try:
            self._finish(_STEERING, self._table.kernel.steer(routine, rows, lanes, *values))
        except UnfitError as error:
            self.refuse(error)

    def _finish(self, fields: Sequence[int], deferred: Deferred) -> None:
        for row, values in deferred:
            for field, value in zip(fields, values, strict=False):
                self.write(self._records.at(row), field, max(-LARGEST, min(LARGEST, value)))

    def refuse(self, error: UnfitError) -> NoReturn:
        """Name the values that could not have been written one by one either."""
        for field, values in error.args[0].items():
            name, ends = list(self._table.at)[field], (values.min().item(), values.max().item())
            try:
                for end in ends:
                    checked(name, end)
            except ValueError:
                text = f"{name} must be finite and within ±{LARGEST:g}: it got {ends[0]}, {ends[1]}"
                raise ValueError(text) from None
        raise error

    def track(self, record: Record, field: int) -> Stat:
        """Start to keep a field's base value."""
        stat: Stat | None = record.stats.get(field)
        if stat is None:
            stat = record.stats[field] = Stat(record.floats[field], [])
            record.ints[_TRACKED] |= 1 << field % 31
        return stat

    def refresh(self, record: Record, field: int) -> None:
        stat = record.stats.get(field) or self.track(record, field)
        add, multiply = self._totals(record, field, stat)
        value = (stat.base + add) * multiply
        if field in self._limits and record.ints[_SEAT]:
            low, high = self._limits[field]
            value = min(high, max(low, value))
        self._store(field, record.row, value)
        if field in self.shared:
            for gear in self._records.gear_of(record):
                self.refresh(gear, field)

    def _totals(self, record: Record, field: int, stat: Stat) -> tuple[float, float]:
        adds, multiply = [], 1.0
        for term in stat.terms:
            adds.append(term.add)
            multiply *= term.multiply
            if not -1e100 <= multiply <= 1e100:
                multiply = math.copysign(1e100, multiply)
        held = field in self.shared and record.ints[_RANK]
        if held and (holder := self._records.linked(record, "owner")):
            multiply *= holder.floats[field]
        return math.fsum(adds), multiply

    def ratio(self, record: Record, field: int) -> float:
        if field not in record.stats or not record.stats[field].terms:
            return 1.0
        stat = record.stats[field]
        added = 1 + math.fsum(it.add for it in stat.terms) / stat.base if stat.base else 1.0
        return max(0.0, math.prod((it.multiply for it in stat.terms), start=added))

    def limit(self, player: Record, mode: Mode) -> None:
        """Hold a player to the mode's floors and caps. Its `health` is the full health there."""
        self._limits = {
            self._table.at["max_health" if name == "health" else name]: (
                mode.floors[name] * mode.units.get(name, 1) if name in mode.floors else -math.inf,
                mode.caps[name] * mode.units.get(name, 1) if name in mode.caps else math.inf,
            )
            for name in (*mode.floors, *mode.caps)
        }
        for field in self._limits:
            self.refresh(player, field)

    def modify(
        self, record: Record, name: str, add: float, multiply: float, by: Record | None
    ) -> Modifier:
        field = _MAX_HEALTH if name == "health" else self.index(name)
        stat, health = self.track(record, field), record.floats[_HEALTH]
        term = _Term(add, multiply, self._guard.acting.source)
        stat.terms.append(term)
        self.refresh(record, field)
        if field == _MAX_HEALTH:
            term.before, change = health + stat.spilt, record.floats[_HEALTH] - health
            term.gain, stat.spilt = max(0, change), stat.spilt + max(0, -change)
        undo = functools.partial(self._remove, record, field, term, by)
        if by is not None and by.alive:
            by.clean_ups[term] = undo
        elif by is not None:
            undo()
        return Modifier(undo)

    def _remove(self, record: Record, field: int, term: _Term, by: Record | None = None) -> None:
        if by is not None:
            by.clean_ups.pop(term, None)
        stat = record.stats.get(field)
        if stat is None or term not in stat.terms:
            return
        place, health = stat.terms.index(term), record.floats[_HEALTH]
        most = record.floats[_MAX_HEALTH]
        del stat.terms[place]
        self.refresh(record, field)
        if field == _MAX_HEALTH and health > 0:
            # A maximum that changes for a while must leave health as it found it.
            for later in stat.terms[place:]:
                later.before = term.without(later.before)
            wanted = term.without(health + stat.spilt)
            rise = max(0, record.floats[_MAX_HEALTH] - most)
            self._store(_HEALTH, record.row, min(wanted, health + rise))
            stat.spilt = wanted - record.floats[_HEALTH] if stat.terms else 0
        # From here on the engine may move the field, which a base would not follow.
        limited = field in self._limits and record.ints[_SEAT]
        if not (stat.terms or limited or record.ints[_RANK] or record.row in self._records.gear):
            del record.stats[field]

    def _terms(self, sources: set[str]) -> list[tuple[Record, int, _Term]]:
        return [
            (record, field, term)
            for record in self._records.by_row.values()
            for field, stat in record.stats.items()
            for term in stat.terms
            if term.source in sources
        ]

    def count(self, source: str) -> int:
        """How many modifiers a source has in force."""
        return len(self._terms({source}))

    def drop_sources(self, sources: set[str]) -> None:
        # Records are made in no fixed order, since drawing makes some too.
        for entry in sorted(self._terms(sources), key=lambda it: it[0].row):
            self._remove(*entry)
