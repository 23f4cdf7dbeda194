"""What the engine keeps of an entity besides its row. It is made when first needed."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast

from prismcade.core.sim.entities.columns import INT_AT, Table
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.physics.layout import FIGHTER, FREE, LEAVING, NOBODY, ROWS, SPARE
from prismcade.core.sim.runtime.dispatch import Kinds
from prismcade.core.sim.runtime.scripts import CleanUps

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.world import World

_STATE, _KIND, _ROLE, _RANK, _SEAT, _RECORDED = (
    INT_AT[name] for name in ("state", "kind", "role", "rank", "seat", "recorded")
)


class Record:
    """The engine's side of an `Entity`."""

    __slots__ = (
        *("__weakref__", "clean_ups", "content", "entity", "floats", "ints"),
        *("row", "stats", "weak_entity", "wishes"),
    )
    entity: Entity
    weak_entity: weakref.ref[Entity]

    def __init__(self, row: int, floats: list[float], ints: list[int], content: Body) -> None:
        self.row = row
        """NOBODY once the entity has gone."""
        self.floats = floats
        self.ints = ints
        """Views across the columns, swapped for copies when the entity goes."""
        self.content = content
        self.stats: dict[int, Any] = {}
        self.clean_ups: CleanUps = {}
        self.wishes: Any = None
        """What a script has asked of its picture: see `looks.py`."""

    @property
    def alive(self) -> bool:
        return FREE < self.ints[_STATE] < LEAVING


class _Retired(Record):
    """The record of an entity that has gone, which only that entity's handle leads to.

    If each held the other, the dead would pile up until a collection of garbage stopped the game.
    """

    __slots__ = ()

    @property
    def entity(self) -> Entity:  # type: ignore[override]
        return cast("Entity", self.weak_entity())


class Records:
    """Finds the record of a row, and follows the links between entities."""

    def __init__(
        self, table: Table, kinds: Kinds, world: World, make: Callable[[Record], Entity]
    ) -> None:
        self.world = world
        self.by_row: dict[int, Record] = {}
        self.gear: dict[int, tuple[int, ...]] = {}
        """For each holder's row, those of its gear, oldest first."""
        self._kernel = table.kernel
        self._kinds = kinds
        self._make = make
        self._floats = table.kernel.floats.reshape(-1).data
        self._ints = table.kernel.ints.reshape(-1).data
        self._ids = table.i["id"].data
        self._spare = SPARE

    def at(self, row: int) -> Record:
        record = self.by_row.get(row)
        if record is None:
            ints = cast("list[int]", self._ints[row::ROWS])
            floats = cast("list[float]", self._floats[row::ROWS])
            record = self.by_row[row] = Record(row, floats, ints, self._kinds.bodies[ints[_KIND]])
            record.entity, ints[_RECORDED] = self._make(record), True
        return record

    def handle(self, row: int) -> Entity:
        return (self.by_row.get(row) or self.at(row)).entity

    def content(self, row: int) -> Body:
        return self._kinds.bodies[self._ints[_KIND * ROWS + row]]

    def linked(self, record: Record, link: str) -> Record | None:
        """Its `owner`, `weapon` or `anchor`, while that one is there."""
        row, id = record.ints[INT_AT[link]], record.ints[INT_AT[link] + 1]
        return self.at(row) if row and self._ids[row] == id else None

    def fighter(self, record: Record) -> Record | None:
        return record if record.ints[_ROLE] == FIGHTER else self.linked(record, "owner")

    def weapon(self, record: Record) -> Record | None:
        return record if record.ints[_RANK] else self.linked(record, "weapon")

    def gear_of(self, record: Record) -> list[Record]:
        return [self.by_row[row] for row in self.gear.get(record.row, ())]

    def retire(self, row: int) -> None:
        """Free a row of its record. One that anybody still holds is left a copy of its values."""
        record = self.by_row.pop(row)
        if record.ints[_RANK] and (holder := record.ints[INT_AT["owner"]]) in self.gear:
            self.gear[holder] = tuple(it for it in self.gear[holder] if it != row)
        self.gear.pop(row, None)
        if not record.ints[_SEAT]:  # A run keeps the records of its players.
            record.weak_entity = weakref.ref(record.entity)
            del record.entity
            record.__class__ = _Retired
        kept = weakref.ref(record)
        del record
        if held := kept():
            held.row = NOBODY
            held.floats = self._kernel.floats[:, row].tolist()
            held.ints = self._kernel.ints[:, row].tolist()

    @contextmanager
    def seated(self, *records: Record | None) -> Iterator[list[int]]:
        """The rows of some records. One that has gone is lent a spare row for the while."""
        first, rows = self._spare, []
        try:
            for record in records:
                rows.append((record.row or self._lend(record)) if record else NOBODY)
            yield rows
        finally:
            for row in range(first, self._spare):
                del self.by_row[row]
            self._spare = first

    def _lend(self, record: Record) -> int:
        row = self._spare
        self._kernel.floats[:, row], self._kernel.ints[:, row] = record.floats, record.ints
        # Reloading may have renumbered the kinds since it went.
        self._kernel.ints[_KIND, row] = self._kinds.index.get(record.content.id, 0)
        self.by_row[row] = record
        self._spare += 1
        return row
