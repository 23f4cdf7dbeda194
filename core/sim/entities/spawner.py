"""Fills rows for new entities. They enter play when the run next settles."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from prismcade.core.sim.entities.columns import FLOAT_AT, INT_AT
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.clock import NEVER, ticks
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.physics.kernel import Kernel, UnfitError
from prismcade.core.sim.physics.layout import MAX_ENTITIES, Rows
from prismcade.core.sim.runtime.budget import SPAWNS, Budget
from prismcade.core.sim.runtime.dispatch import Dispatch
from prismcade.core.sim.runtime.guard import Guard

_ID, _TEAM, _RANK, _CREDIT, _MAKER, _HOOKS, _EXPIRES = (
    INT_AT[name] for name in ("id", "team", "rank", "credit", "maker", "hooks", "expires")
)
_ACCOUNT, _POWER = INT_AT["account"], FLOAT_AT["power"]


class Spawner:
    """Makes entities from a prefab, the values given, and what they take from their spawner."""

    def __init__(
        self,
        kernel: Kernel,
        guard: Guard,
        dispatch: Dispatch,
        prefabs: Prefabs,
        records: Records,
        stats: Stats,
        budget: Budget,
    ) -> None:
        self._kernel = kernel
        self._guard = guard
        self._dispatch = dispatch
        self._prefabs = prefabs
        self._records = records
        self._stats = stats
        self._budget = budget

    def one(
        self, kind: int, values: Mapping[str, float], by: Record | None = None, attach: bool = False
    ) -> Record | None:
        given = {self._stats.index(name): checked(name, value) for name, value in values.items()}
        orphan = attach and by is not None and not by.alive
        rows = self._spawn(kind, given, 0 if orphan else 1, by, attach)
        return self._records.at(rows.item()) if len(rows) else None

    def many(self, kind: int, values: Mapping[str, ArrayLike], by: Record | None) -> Rows:
        given = {self._stats.index(name): np.asarray(value) for name, value in values.items()}
        together = np.broadcast(*given.values())
        if together.ndim > 1:
            raise ValueError("give each field as one number, or as a flat array")
        if together.size > MAX_ENTITIES:
            given = {field: it[:MAX_ENTITIES] if it.ndim else it for field, it in given.items()}
        return self._spawn(kind, given, min(together.size, MAX_ENTITIES), by, attach=False)

    def _spawn(
        self, kind: int, given: Mapping[int, ArrayLike], count: int, by: Record | None, attach: bool
    ) -> Rows:
        if not kind:
            return np.empty(0, np.int64)
        body, prefab, sim = self._prefabs.bodies[kind], self._prefabs.prefab(kind), self._kernel.sim
        ints, power, budget = prefab.ints[:], 1.0, self._budget
        own = budget.account_of(body.provenance.packs.get("", ""))
        ints[_ACCOUNT] = budget.account(by.ints[_ACCOUNT] if by else 0, own)
        if not budget.spend(ints[_ACCOUNT], SPAWNS, count):
            return np.empty(0, np.int64)
        ints[_MAKER], ints[_HOOKS] = self._guard.maker(), self._dispatch.kind_hooks.item(kind)
        ints[_EXPIRES] = sim.tick + ticks(body.lifetime) if body.lifetime else NEVER
        if by is not None and by.row != sim.director:
            records, power = self._records, by.floats[_POWER]
            anchor = (records.linked(by, "owner") if by.ints[_RANK] else by) if attach else None
            weapon = records.weapon(by)
            for link, it in (
                ("owner", records.fighter(by)),
                ("weapon", weapon),
                ("anchor", anchor),
            ):
                if it is not None:
                    ints[INT_AT[link]], ints[INT_AT[link] + 1] = it.row, it.ints[_ID]
            if body.role in ("shot", "fighter", "none"):
                ints[_TEAM] = by.ints[_TEAM]
            if body.role != "fighter" or weapon:
                ints[_CREDIT] = by.ints[_CREDIT]
        row = prefab.floats.tobytes(), ints.tobytes()
        try:
            return self._kernel.spawn(row, list(given), list(given.values()), count, power)
        except UnfitError as error:
            self._stats.refuse(error)
