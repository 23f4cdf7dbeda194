"""Python's side of a tick's contacts: it tells listeners of each that the kernel stops for."""

from __future__ import annotations

from collections.abc import Callable

from prismcade.core.sim.combat.cooldowns import make_room
from prismcade.core.sim.combat.hits import Hits
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.records import Records
from prismcade.core.sim.model.events import Collision, Effect, Effects, Pickup
from prismcade.core.sim.physics import layout
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import NOBODY, TAKEN, Hit
from prismcade.core.sim.runtime.dispatch import Dispatch


class Contacts:
    """Stops fighters at solids, then resolves what touches what. c/contacts.c gives the order."""

    def __init__(
        self, kernel: Kernel, records: Records, dispatch: Dispatch, hits: Hits, effects: Effects
    ) -> None:
        self._kernel = kernel
        self._records = records
        self._dispatch = dispatch
        self._effects = effects
        self._answers: dict[int, Callable[[Hit], None]] = {
            layout.ASK_COLLIDE: self._collide,
            layout.ASK_PICKUP: self._pick_up,
            layout.ASK_ATTACK: hits.announce,
            layout.LANDED: hits.show,
            layout.OVERDRAWN: hits.overrun,
            layout.NEED_ROOM: lambda _: make_room(kernel),
        }

    def resolve(self) -> None:
        kernel, answers, hit = self._kernel, self._answers, self._kernel.sim.hit
        kernel.sim.watched = self._effects.wanted
        for routine in (kernel.block, kernel.resolve):
            while stop := routine():
                answers[stop](hit)

    def _collide(self, hit: Hit) -> None:
        source = self._records.at(hit.source)
        weapon = self._records.linked(source, "weapon")
        event = Collision(source.entity, self._records.handle(hit.target))
        self._dispatch.fire(
            "collide", event, (hit.target, hit.source, weapon.row if weapon else NOBODY)
        )
        hit.cancelled = bool(event.cancelled)

    def _pick_up(self, hit: Hit) -> None:
        record = self._records.at(hit.source)
        item = record.entity
        event = Pickup(self._records.handle(hit.target), item)
        self._dispatch.fire("pickup", event, (hit.source, hit.target))
        if not event.cancelled:
            self._kernel.tallies[record.ints[INT_AT["kind"]], TAKEN] += 1
            self._effects.emit(Effect("pickup", item.x, item.y, item.content.id, item.radius))
            item.remove()
