"""Handing out gear, and changing its rank."""

from __future__ import annotations

from prismcade.core.errors import UsageError
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.entities.spawner import Spawner
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.blueprint import verb_author
from prismcade.core.sim.model.clock import NEVER
from prismcade.core.sim.model.definitions import Gear
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.physics.layout import NO_ROLE
from prismcade.core.sim.runtime.dispatch import Dispatch
from prismcade.core.sim.runtime.guard import Guard

_RANK = INT_AT["rank"]


class Equipment:
    """Makes gear an entity of its own that follows its holder, and shares some of its fields."""

    def __init__(
        self,
        guard: Guard,
        dispatch: Dispatch,
        prefabs: Prefabs,
        records: Records,
        stats: Stats,
        spawner: Spawner,
    ) -> None:
        self._guard = guard
        self._dispatch = dispatch
        self._prefabs = prefabs
        self._records = records
        self._stats = stats
        self._spawner = spawner

    def give(self, holder: Record, id: str, ranks: int) -> Record | None:
        content, stats = self._prefabs.bring(id), self._stats
        if content is None or not holder.alive:
            return None
        if not isinstance(content, Gear):
            raise UsageError(f"'{content.id}' is a {content.kind}, which cannot be held")
        ranks, held = int(checked("ranks", ranks)), self._records.gear_of(holder)
        gear = next((it for it in held if it.content is content and it.alive), None)
        before = gear.ints[_RANK] if gear else 0
        if gear is None and ranks < 0:
            raise ValueError(f"{ranks} is no number of ranks for '{content.id}', which is not held")
        if gear is None and ranks > 0:
            gear = self._hand_over(holder, content)
        if gear is None:
            return None
        rank = max(0, min(content.max_rank, before + ranks))
        if rank == 0:
            gear.entity.remove()
        elif rank != before:
            gear.ints[_RANK] = rank
            for name, step in content.per_rank.items():
                stats.track(gear, stats.index(name)).base += step * (rank - max(1, before))
                stats.refresh(gear, stats.index(name))
            for name, verb in content.verbs:
                author = verb_author(content, name)
                self._guard.call(author, verb.equip, (self._records.world, gear.entity))
        return gear

    def replace(self, holder: Record, old: Record, new: Record) -> None:
        rows = self._records.gear.get(holder.row, ())
        if old is not new and old.row in rows:
            swap = {old.row: new.row, new.row: old.row}
            self._records.gear[holder.row] = tuple(swap.get(row, row) for row in rows)
            old.entity.remove()

    def _hand_over(self, holder: Record, content: Gear) -> Record | None:
        place = {"x": holder.entity.x, "y": holder.entity.y}
        gear = self._spawner.one(self._prefabs.index[content.id], place)
        if gear is None:
            return None
        cells = {"role": NO_ROLE, "rank": 1, "team": holder.ints[INT_AT["team"]], "expires": NEVER}
        if self._guard.acting.source.startswith(f"{self._prefabs.mode.id}/"):
            cells["maker"] = 0  # what the player has earned outlasts the rule that dealt it
        cells |= dict.fromkeys(("owner", "anchor"), holder.row)
        cells |= dict.fromkeys(("owner_id", "anchor_id"), holder.entity.id)
        for name, value in cells.items():
            gear.ints[INT_AT[name]] = value
        self._records.gear[holder.row] = (*self._records.gear.get(holder.row, ()), gear.row)
        self._dispatch.lend_hooks(holder.row)
        for field in self._stats.shared:
            self._stats.track(holder, field)
            self._stats.refresh(gear, field)
        return gear
