"""Who is in play. Arrivals and removals take effect here, between the phases of a tick."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.records import Records
from prismcade.core.sim.model.events import Effects, new_effect
from prismcade.core.sim.physics.layout import ARRIVING, FIGHTER, LEAVING, Rows
from prismcade.core.sim.runtime.dispatch import SPAWN, Dispatch
from prismcade.core.sim.runtime.scripts import Scripts


class Population:
    """Admits those that have been spawned, and lets go of those that have been removed."""

    def __init__(
        self,
        table: Table,
        prefabs: Prefabs,
        records: Records,
        dispatch: Dispatch,
        scripts: Scripts,
        effects: Effects,
    ) -> None:
        self._table = table
        self._prefabs = prefabs
        self._records = records
        self._dispatch = dispatch
        self._scripts = scripts
        self._effects = effects

    def admit(self) -> None:
        i, kernel, bodies = self._table.i, self._table.kernel, self._prefabs.bodies
        rows = kernel.make_room()
        for row in rows[(i["hooks"].take(rows) & SPAWN).nonzero()].tolist():
            if i["state"].item(row) == ARRIVING:
                self._dispatch.fire("spawn", None, (row,))
        rows = kernel.admit(rows, self._prefabs.gear)
        kinds, scripts = i["kind"].take(rows).tolist(), self._scripts.by_content
        if any(bodies[kind].id in scripts for kind in set(kinds)):
            for row, kind in zip(rows.tolist(), kinds, strict=True):
                for script in self._scripts.of(bodies[kind].id) if i["counted"].item(row) else ():
                    self._scripts.start(self._records.handle(row), *script)
        if most := self._effects.wanted:
            rows = rows[i["rank"][rows] == 0]
            if len(rest := rows[most:]):
                rows = np.append(rows[:most], rest[i["role"][rest] == FIGHTER])
            self.announce("spawn", rows)

    def release(self) -> None:
        """End what hangs on those that are leaving, which may remove more, and empty the rows."""
        kernel, recorded = self._table.kernel, self._table.i["recorded"]
        while True:
            rows = kernel.in_state(LEAVING)
            leaving = rows[recorded[rows].nonzero()].tolist()
            clean_ups = [self._records.at(row).clean_ups for row in leaving]
            if not any(clean_ups):
                break
            for each in clean_ups:
                while each:
                    each.popitem()[1]()
        for row in leaving:
            self._records.retire(row)
        kernel.release()

    def remove_sources(self, sources: set[str], makers: Iterable[str]) -> None:
        """Remove the entities of these sources, and those that they spawned, but no player."""
        i, top = self._table.i, self._table.top
        theirs = np.array([body.id in sources for body in self._prefabs.bodies])[i["kind"][:top]]
        theirs |= np.array([source in sources for source in makers])[i["maker"][:top]]
        self._table.kernel.dismiss_many((theirs & (i["seat"][:top] == 0)).nonzero()[0])

    def announce(self, type: str, rows: Rows) -> None:
        f, i, bodies = self._table.f, self._table.i, self._prefabs.bodies
        columns = [
            it.take(rows).tolist() for it in (f["x"], f["y"], f["radius"], i["kind"], i["id"])
        ]
        effects = [
            new_effect((type, x, y, bodies[kind].id, radius, "", "", id))
            for x, y, radius, kind, id in zip(*columns, strict=True)
        ]
        for listener in self._effects.listeners:
            for effect in effects:
                listener(effect)
