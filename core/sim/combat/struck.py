"""Who has hit whom, so that a lasting touch hurts at intervals and not in every tick."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.physics.arrays import Pairs

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: How soon a fighter with no `rehit` of its own hurts the same foe again.
_TOUCH_AGAIN = 0.5
#: Marks the touch of a harmless fighter. Those are looked for only while someone listens, so one
#: must neither delay a later hit nor leave a mark on the entity.
_HARMLESS = 1 << 31


class Struck:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._until: dict[int, int] = {}
        """For a pair of ids, the tick from which they may hit again."""
        self._purge_at = 1024

    def fresh(self, sources: c.Rows, targets: c.Rows) -> Pairs:
        """The pairs that may hit now."""
        harmless = self._harmless(sources)
        at = np.logical_or(self._run.table.i["has_struck"][sources], harmless).nonzero()[0]
        if not len(at):
            return sources, targets
        tick, again, fresh = self._run.tick, self._until.get, np.ones(len(sources), bool)
        keys = self._keys(sources[at], targets[at], harmless[at])
        fresh[at] = [again(key, 0) <= tick for key in keys]
        return sources[fresh], targets[fresh]

    def remember(self, sources: c.Rows, targets: c.Rows) -> None:
        if not len(sources):
            return
        run, table, harmless = self._run, self._run.table, self._harmless(sources)
        table.i["has_struck"][sources[~harmless]] = 1
        rehit = table.f["rehit"][sources].astype(float)
        usual = np.where(table.i["role"][sources] == c.SHOT, 1e7, _TOUCH_AGAIN)
        until = run.tick + np.rint(np.where(rehit > 0, rehit, usual) * c.RATE).astype(np.int64)
        self._until.update(zip(self._keys(sources, targets, harmless), until.tolist(), strict=True))
        if len(self._until) > self._purge_at:
            ids = set(table.i["id"][: table.top].tolist())
            self._until = {
                key: tick
                for key, tick in self._until.items()
                if tick > run.tick and key >> 32 in ids and key % _HARMLESS in ids
            }
            self._purge_at = max(1024, table.top, 2 * len(self._until))

    def _harmless(self, sources: c.Rows) -> c.Mask:
        table = self._run.table
        found: c.Mask = np.logical_not(table.f["damage"][sources])
        if np.count_nonzero(found):
            found &= table.i["role"][sources] == c.FIGHTER
        return found

    def _keys(self, sources: c.Rows, targets: c.Rows, harmless: c.Mask) -> list[int]:
        ids = self._run.table.i["id"]
        keys = ids[sources].astype(np.int64) << 32 | ids[targets]
        if np.count_nonzero(harmless):
            keys[harmless] |= _HARMLESS
        found: list[int] = keys.tolist()
        return found
