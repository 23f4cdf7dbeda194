"""Python's side of a hit: the listeners that the kernel stops for, and chains of answers."""

from __future__ import annotations

import weakref

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.looks import Looks
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.events import Attack, Effects, checked, detach, new_effect
from prismcade.core.sim.physics.layout import ASK_ATTACK, FIGHTER, Hit
from prismcade.core.sim.runtime.budget import HITS, Budget
from prismcade.core.sim.runtime.chain import Chain
from prismcade.core.sim.runtime.dispatch import Dispatch
from prismcade.core.sim.runtime.guard import Guard


class Hits:
    """All damage is landed by the kernel's `land`, one hit at a time. This answers its stops."""

    def __init__(
        self,
        table: Table,
        records: Records,
        guard: Guard,
        dispatch: Dispatch,
        effects: Effects,
        budget: Budget,
        looks: Looks,
    ) -> None:
        self._table = table
        self._records = records
        self._handle = records.handle
        self._guard = guard
        self._dispatch = dispatch
        self._effects = effects
        self._budget = budget
        self._looks = looks
        columns = (
            *map(table.f.__getitem__, "xy"),
            *map(table.i.__getitem__, ("id", "role", "seat")),
        )
        self._columns = [it.data for it in columns]
        self.chain = Chain(guard)

    def attack(self, source: Record | None, target: Record, amount: float, steady: bool) -> float:
        """Land a hit that a plugin asks for, and give the health lost."""
        hit = Hit(target=target.row, amount=checked("amount", amount), steady=bool(steady))
        link, kernel = (self._guard.acting.source, "attack", source, target), self._table.kernel
        if self.chain.links and self.chain.cuts(link):
            return 0.0
        if not self._budget.spend(self._budget.account(), HITS):
            return 0.0
        kernel.sim.watched = self._effects.wanted
        self.chain.links.append(link)
        try:
            with self._records.seated(source) as (hit.source,):
                while stop := kernel.land(hit):
                    (self.announce if stop == ASK_ATTACK else self.show)(hit)
        finally:
            self.chain.pop()
        loss: float = hit.loss
        return loss

    def announce(self, hit: Hit) -> None:
        source, target, event = hit.source, hit.target, Attack(self._handle, hit)
        self._dispatch.fire("attack", event, (target, source != target and source, hit.attacker))
        if event.cancelled:
            hit.cancelled = True
        # Most events end here, and never need handles on their parties.
        kept = weakref.ref(event)
        del event
        if held := kept():
            detach(held)

    def overrun(self, hit: Hit) -> None:
        content = self._records.content(hit.source)
        author = Author(content.id, "", content.provenance.packs.get("", ""))
        self._budget.overrun(self._table.i["account"].item(hit.source), HITS, author)

    def show(self, hit: Hit) -> None:
        x, y, ids, roles, seats = self._columns
        row, source = hit.target, hit.source
        if source and roles[source] == FIGHTER and not hit.steady:
            self._looks.strike(source)
        type = "blocked" if hit.cancelled else "hurt" if seats[row] else "hit"
        id = self._records.content(row).id
        effect = new_effect((type, x[row], y[row], id, hit.loss, "", "", ids[row]))
        for listener in self._effects.listeners:
            listener(effect)
