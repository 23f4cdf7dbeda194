"""Many hits at once, each on another target: `Damage.attack` in bulk."""

from __future__ import annotations

from sys import getrefcount as references
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim import columns as c
from prismcade.core.sim.dispatch import ATTACK, HOLDS, Listener
from prismcade.core.sim.events import Attack, Effect
from prismcade.core.sim.guard import CONTAINED
from prismcade.core.sim.motion import PUSH_RATE
from prismcade.core.sim.values import LARGEST

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: Packs the kinds of a hit's three parties into one number.
_PLACES = np.array([1 << 42, 1 << 21, 1])


class Salvo:
    def __init__(self, run: Run, sources: c.Rows, targets: c.Rows) -> None:
        self._run, self._sources, self._targets = run, sources, targets
        table = run.table
        self._hits = hits = table.read(sources, "damage", "knockback", "vx", "vy")
        """A row each for the amount, the knockback, and the direction's x and y."""
        hits[0] = np.minimum(hits[0] * table.f["power"][sources], LARGEST)
        flying = (table.i["role"][sources] == c.SHOT) & np.logical_or(hits[2], hits[3])
        if len(at := (~flying).nonzero()[0]):
            hits[2:, at] = table.read(targets[at], "x", "y") - table.read(sources[at], "x", "y")

    def strike(self) -> None:
        if self._run.dispatch.anyone & ATTACK:
            guard, outer = self._run.guard, self._run.guard.acting
            try:
                self._announce()
            finally:
                guard.acting = outer
        self._land()

    def _open(self) -> c.Mask:
        run, targets, i = self._run, self._targets, self._run.table.i
        guarded = np.maximum(i["safe_until"][targets], i["protected_until"][targets])
        open: c.Mask = (run.table.f["health"][targets] > 0) & (guarded <= run.tick)
        open &= i["state"][targets] == c.LIVE
        return open

    def _audience(self) -> tuple[c.Rows, c.Rows, list[list[Listener] | None]]:
        """The hits that someone hears; their targets, sources and owners; and their listeners,
        where those need no handles."""
        sources, targets, i = self._sources, self._targets, self._run.table.i
        owners = i["owner"][sources]
        owners *= i["id"].take(owners) == i["owner_id"][sources]
        owners *= (i["role"][sources] != c.FIGHTER) & (owners != targets)
        parties: c.Rows = np.array((targets, sources, owners))
        ears = np.bitwise_or.reduce(i["ears"].take(parties))
        heard = np.logical_and(ears & ATTACK, self._open()).nonzero()[0]
        parties = parties.take(heard, 1)
        casts = np.where(ears[heard] & HOLDS, 0, _PLACES @ i["kind"].take(parties)).tolist()
        plain = self._run.dispatch.plain_caller
        callers = {
            cast: plain("attack", cast >> 42, cast >> 21 & 0x1FFFFF, cast & 0x1FFFFF)
            for cast in set(casts) - {0}
        }
        return heard, parties, list(map(callers.get, casts))

    def _announce(self) -> None:
        """Fire `attack` for the hits that someone hears, and take over what they changed.

        Making an event and calling through the guard would cost more than most listeners do.
        So the guard's work is done here, and one event serves until a listener keeps it.
        """
        run, hits = self._run, self._hits
        world, guard, handle = run.world, run.guard, run.population.handle
        heard, parties, callers = self._audience()
        event = Attack(handle, None, 0, 0, 0, 0, 0, False)
        unheld = references(event)
        for at, caller, target, source, owner, amount, knockback, dx, dy in zip(
            heard.tolist(), callers, *parties.tolist(), *hits.take(heard, 1).tolist(), strict=True
        ):
            event._source, event._target = source, target
            event._amount, event._knockback = amount, knockback
            event._dx, event._dy, event.steady = dx, dy, False
            if caller is None:
                handles = [handle(row) for row in (target, source, owner) if row]
                run.dispatch.fire("attack", event, handles)
            for listener in caller or ():
                if listener.author.source not in guard.off:
                    guard.acting = listener.author
                    try:
                        listener.hear(world, event)
                    except CONTAINED as error:
                        guard.blame(listener.author, error, listener.function)
            if event.cancelled:
                hits[:2, at] = 0
                run.damage.show("blocked", event.target, 0)
            elif event._amount is not amount or event._knockback is not knockback:
                hits[:2, at] = event._amount, event._knockback
            if event.cancelled or references(event) > unheld:
                event._source, event._target = event.source, event.target  # rows will be reused
                event = Attack(handle, None, 0, 0, 0, 0, 0, False)

    def _land(self) -> None:
        run, table, f, i = self._run, self._run.table, self._run.table.f, self._run.table.i
        sources, targets = self._sources, self._targets
        health, floor, armor = table.read(targets, "health", "health_floor", "armor")
        (amount, knockback, dx, dy), open = self._hits, self._open()
        if run.options.difficulty != 1:
            amount[i["team"][targets] == c.PLAYER] *= run.options.difficulty
        loss = np.minimum(amount * (1 - armor), health - floor) * open
        if np.count_nonzero(knockback):
            length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-30)
            scale = knockback * PUSH_RATE / f["mass"][targets] / length * open
            f["push_x"][targets] = f["push_x"][targets] + dx * scale
            f["push_y"][targets] = f["push_y"][targets] + dy * scale
        at = (loss > 0).nonzero()[0]
        if len(at) < len(loss):
            sources, targets, loss, health = sources[at], targets[at], loss[at], health[at]
        f["health"][targets] = health - loss
        i["hit_at"][targets], i["hit_by"][targets] = run.tick, sources
        safety = f["safety"][targets]
        if len(at := safety.nonzero()[0]):
            i["safe_until"][targets[at]] = run.tick + np.rint(safety[at].astype(float) * c.RATE)
        np.add.at(run.damage.dealt, i["credit"][sources], loss)
        run.population.wounded |= bool(np.count_nonzero(f["health"][targets] <= 0))
        if run.listeners:
            self._show(targets, loss.tolist())

    def _show(self, targets: c.Rows, losses: list[float]) -> None:
        run, f, i = self._run, self._run.table.f, self._run.table.i
        player, bodies = run.world.player.id, run.kinds.bodies
        columns = (it[targets].tolist() for it in (f["x"], f["y"], i["kind"], i["id"]))
        for x, y, kind, id, loss in zip(*columns, losses, strict=True):
            type = "hurt" if id == player else "hit"
            run.emit(Effect(type, x, y, bodies[kind].id, loss, "", "", id))
