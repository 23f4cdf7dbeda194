"""Finding entities by label, place and side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.physics.layout import TEAMS, Rows

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity


def _team(name: str | None) -> int:
    if name is None:
        return -1
    if name not in TEAMS:
        raise ValueError(f"a team is one of {', '.join(TEAMS)}, not {name!r}")
    return TEAMS.index(name)


class Queries:
    """Answers questions about who is in play. It keeps nothing, so it is never out of date."""

    def __init__(self, table: Table, prefabs: Prefabs, records: Records) -> None:
        self._table = table
        self._prefabs = prefabs
        self._records = records

    def find(self, label: str, team: str | None) -> Rows:
        """The live rows with a label, on a team if one is given."""
        return self._table.kernel.select(self._prefabs.labelled(label), _team(team))

    def near(self, rows: Rows, x: float, y: float, radius: float) -> Rows:
        """Those that are out in the world with their centres within a radius, nearest first."""
        table, reach = self._table, min(max(radius, 0), 1e9)
        dx, dy = table.f["x"][rows] - x, table.f["y"][rows] - y
        squares = dx * dx + dy * dy
        inside = (squares <= reach * reach).nonzero()[0]
        rows = rows[inside].take(squares[inside].argsort(kind="stable"))
        found: Rows = rows[(table.i["rank"][rows] == 0) & (rows != table.kernel.sim.director)]
        return found

    def nearest_foe(self, record: Record, within: float, in_sight: bool) -> Entity | None:
        kernel = self._table.kernel
        with self._records.seated(record) as (row,):
            looks = in_sight and kernel.has_walls
            foe = kernel.foe_in_sight(row, within) if looks else kernel.nearest_foe(row)
        return self._records.handle(foe) if foe else None
