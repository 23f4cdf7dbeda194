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
        self._records = records
        self._dispatch = dispatch
        self._population = population
        self._effects = effects
        self.culprit = 0
        """The kind that felled the last player to die."""

    def bury(self) -> None:
        kernel, i, health = self._table.kernel, self._table.i, self._table.f["health"]
        kernel.sim.wounded, dead = False, []
        for row in ((health[: self._table.top] <= 0) & self._table.live()).nonzero()[0].tolist():
            if i["state"].item(row) != LIVE or health.item(row) > 0 or row == kernel.sim.director:
                continue
            striker = i["hit_by"].item(row) if i["id"].item(i["hit_by"].item(row)) else NOBODY
            hooks = i["hooks"].item(row) | i["hooks"].item(striker)
            heard = (hooks | i["hooks"].item(i["owner"].item(striker))) & DEATH
            if heard and self._is_spared(row, striker):
                continue
            if i["seat"].item(row):
                self.culprit = i["credit"].item(striker)
            kernel.tallies[i["kind"].item(row), KILLED] += 1
            kernel.dismiss(row)
            dead.append(row)
        if self._effects.listeners:
            self._population.announce("death", np.array(dead, np.int64))

    def _is_spared(self, row: int, striker: int) -> bool:
        entity, source = self._records.handle(row), self._records.at(striker) if striker else None
        killer = source and self._records.fighter(source)
        event = Death(entity, source.entity if source else None)
        self._dispatch.fire("death", event, (row,), gear_of=killer.row if killer else NOBODY)
        entity.health = (entity.health or 1) if event.cancelled else 0
        return bool(event.cancelled)
