"""What happens when health runs out."""

from __future__ import annotations

import numpy as np

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.population import Population
from prismcade.core.sim.entities.records import Records
from prismcade.core.sim.model.events import Death, Effects
from prismcade.core.sim.physics.layout import KILLED, LIVE, NOBODY
from prismcade.core.sim.runtime.dispatch import DEATH, Dispatch


class Deaths:
    """Takes the dying one by one, so that each sees what came of the deaths before it."""

    def __init__(
        self,
        table: Table,
        records: Records,
        dispatch: Dispatch,
        population: Population,
        effects: Effects,
    ) -> None:
        self._table = table
        self._cells = {name: column.data for name, column in table.i.items()}
        self._records = records
        self._dispatch = dispatch
        self._population = population
        self._effects = effects
        self.culprit = 0
        """The kind that felled the last player to die."""

    def bury(self) -> None:
        kernel, cells, dead = self._table.kernel, self._cells, []
        hooks, health = cells["hooks"], self._table.f["health"].data
        for row in kernel.dying():
            if cells["state"][row] != LIVE or health[row] > 0:
                continue
            striker = cells["hit_by"][row] if cells["id"][cells["hit_by"][row]] else NOBODY
            heard = (hooks[row] | hooks[striker] | hooks[cells["owner"][striker]]) & DEATH
            if heard and self._is_spared(row, striker):
                continue
            if cells["seat"][row]:
                self.culprit = cells["credit"][striker]
            kernel.tallies[cells["kind"][row], KILLED] += 1
            kernel.dismiss(row)
            dead.append(row)
        if self._effects.listeners:
            self._population.announce("death", np.array(dead, np.int64))

    def _is_spared(self, row: int, striker: int) -> bool:
        entity, source = self._records.handle(row), self._records.at(striker) if striker else None
        killer = source and self._records.fighter(source)
        event = Death(entity, source.entity if source else None)
        self._dispatch.fire("death", event, (row,), gear_of=killer.row if killer else NOBODY)
        if bool(event.cancelled) != bool(entity.health):
            entity.health = 1 if event.cancelled else 0
        return bool(event.cancelled)
