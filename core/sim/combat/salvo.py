"""Many hits at once: `Damage.attack` in bulk."""

from __future__ import annotations

from sys import getrefcount as references
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.model.events import Attack, Effect
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.physics.arrays import counting, first_of_each
from prismcade.core.sim.physics.motion import PUSH_RATE
from prismcade.core.sim.runtime.dispatch import ATTACK, HOLDS, Listener
from prismcade.core.sim.runtime.guard import CONTAINED

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: A round of fewer hits than this costs more than they do one by one.
_FEWEST = 4
#: The numbers that an `Attack` reads for one hit.
_WIDTH = 6
#: Packs the kinds of a hit's three parties into one number.
_PLACES = np.array([1 << 42, 1 << 21, 1])


class Salvo:
    def __init__(self, run: Run, sources: c.Rows, targets: c.Rows) -> None:
        self._run, self._sources, self._targets = run, sources, targets
        table = run.table
        damage, power, knockback, *ways = table.read(
            sources, "damage", "power", "knockback", "vx", "vy"
        )
        flying = (table.i["role"][sources] == c.SHOT) & np.logical_or(*ways)
        amount = np.minimum(damage * power, LARGEST)
        self._hits = np.array((sources, targets, amount, knockback, *ways), float).T.copy()
        if len(at := (~flying).nonzero()[0]):
            apart = table.read(targets[at], "x", "y") - table.read(sources[at], "x", "y")
            self._hits[at, 4:] = apart.T
        self._heard: c.Mask | None = None
        if run.dispatch.anyone & ATTACK:
            self._find_audience()

    def strike(self) -> c.Rows:
        """Land the hits in rounds, of at most one for each target. Gives those that are left."""
        run, waiting = self._run, counting(len(self._targets))
        while len(waiting) >= _FEWEST:
            targets = self._targets[waiting]
            first = first_of_each(targets, run.table.top) == counting(len(waiting))
            if len(now := waiting[first]) < _FEWEST:
                break
            if self._heard is not None:
                outer = run.guard.acting
                try:
                    self._announce(now[self._heard[now] & self._open(targets[first])])
                finally:
                    run.guard.acting = outer
            self._land(now)
            waiting = waiting[~first & (run.table.f["health"][targets] > 0)]
        return waiting

    def _open(self, targets: c.Rows) -> c.Mask:
        run, i = self._run, self._run.table.i
        guarded = np.maximum(i["safe_until"][targets], i["protected_until"][targets])
        open: c.Mask = (run.table.f["health"][targets] > 0) & (guarded <= run.tick)
        open &= i["state"][targets] == c.LIVE
        return open

    def _find_audience(self) -> None:
        """Work out which hits are heard, and by which listeners where those need no handles."""
        sources, targets, i = self._sources, self._targets, self._run.table.i
        owners = i["owner"][sources]
        if np.count_nonzero(owners):
            owners *= i["id"].take(owners) == i["owner_id"][sources]
            owners *= (i["role"][sources] != c.FIGHTER) & (owners != targets)
        self._parties: c.Rows = np.array((targets, sources, owners))
        ears = np.bitwise_or.reduce(i["ears"].take(self._parties))
        self._heard = (ears & ATTACK).astype(bool)
        keys = np.where(ears & HOLDS, 0, _PLACES @ i["kind"].take(self._parties)).tolist()
        plain = self._run.dispatch.plain_caller
        callers = {
            key: plain("attack", key >> 42, key >> 21 & 0x1FFFFF, key & 0x1FFFFF)
            for key in set(keys) - {0}
        }
        self._callers: list[list[Listener] | None] = list(map(callers.get, keys))

    def _announce(self, heard: c.Rows) -> None:
        """Fire `attack` for some hits. Listeners change them in place.

        Making an event and calling through the guard would cost more than most listeners do.
        So the guard's work is done here, and one event serves until a listener keeps it.
        """
        run, callers = self._run, self._callers
        world, guard, off, handle = run.world, run.guard, run.guard.off, run.population.handle
        values = cast("list[Any]", self._hits.reshape(-1).data)
        event = Attack(handle, values, False)
        unheld = references(event)
        for at in heard.tolist():
            event._at = at * _WIDTH
            if (caller := callers[at]) is None:
                parties = [handle(row) for row in self._parties[:, at].tolist() if row]
                run.dispatch.fire("attack", event, parties)
            else:
                for listener in caller:
                    guard.acting = author = listener.author
                    try:
                        if author.source not in off:
                            listener.hear(world, event)
                    except CONTAINED as error:
                        guard.blame(author, error, listener.function)
            # An event that was marked, or kept, cannot serve for the next hit.
            if event.cancelled or event.steady or references(event) > unheld:
                event._detach()
                if event.cancelled:
                    self._hits[at, 2:4] = 0
                    run.damage.show("blocked", event.target, 0)
                event = Attack(handle, values, False)

    def _land(self, now: c.Rows) -> None:
        run, table, f, i = self._run, self._run.table, self._run.table.f, self._run.table.i
        sources, targets = self._sources[now], self._targets[now]
        health, floor, armor = table.read(targets, "health", "health_floor", "armor")
        hits, open = self._hits.take(now, 0), self._open(targets)
        amount, knockback = hits[:, 2], hits[:, 3]
        if run.options.difficulty != 1:
            amount[i["team"][targets] == c.PLAYER] *= run.options.difficulty
        loss = np.minimum(amount * (1 - armor), health - floor) * open
        if np.count_nonzero(knockback):
            dx, dy = hits[:, 4], hits[:, 5]
            length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-30)
            scale = knockback * PUSH_RATE / f["mass"][targets] / length * open
            f["push_x"][targets] = f["push_x"][targets] + dx * scale
            f["push_y"][targets] = f["push_y"][targets] + dy * scale
        at = (loss > 0).nonzero()[0]
        if len(at) < len(loss):
            sources, targets, loss, health = sources[at], targets[at], loss[at], health[at]
        f["health"][targets] = left = (health - loss).astype(np.float32)
        i["hit_at"][targets], i["hit_by"][targets] = run.tick, sources
        safety = f["safety"][targets]
        if len(at := safety.nonzero()[0]):
            i["safe_until"][targets[at]] = run.tick + np.rint(safety[at].astype(float) * c.RATE)
        np.add.at(run.damage.dealt, i["credit"][sources], loss)
        run.population.wounded |= bool(np.count_nonzero(left) < len(left))
        if run.listeners:
            self._show(targets, loss.tolist())

    def _show(self, targets: c.Rows, losses: list[float]) -> None:
        run, f, i = self._run, self._run.table.f, self._run.table.i
        player, bodies = run.world.player.id, run.prefabs.bodies
        columns = (it[targets].tolist() for it in (f["x"], f["y"], i["kind"], i["id"]))
        for x, y, kind, id, loss in zip(*columns, losses, strict=True):
            type = "hurt" if id == player else "hit"
            run.emit(Effect(type, x, y, bodies[kind].id, loss, "", "", id))
