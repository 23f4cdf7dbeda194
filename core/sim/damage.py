"""All damage. Hits that someone listens to land one by one; the others land in bulk.

Both ways compute in the same precision, so that listening changes nothing by itself.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim import columns as c
from prismcade.core.sim.dispatch import ATTACK
from prismcade.core.sim.events import Attack, Effect
from prismcade.core.sim.motion import PUSH_RATE
from prismcade.core.sim.values import LARGEST

if TYPE_CHECKING:
    from prismcade.core.sim.entity import Entity
    from prismcade.core.sim.run import Run

_F, _I = c.FLOAT_AT, c.INT_AT
_X, _Y, _VX, _VY, _PUSH_X, _PUSH_Y = (_F[it] for it in ("x", "y", "vx", "vy", "push_x", "push_y"))
_HEALTH, _FLOOR, _ARMOR = _F["health"], _F["health_floor"], _F["armor"]
_POWER, _KNOCKBACK, _MASS, _SAFETY = _F["power"], _F["knockback"], _F["mass"], _F["safety"]
_STATE, _ROLE, _TEAM, _EARS, _CREDIT = (
    _I[it] for it in ("state", "role", "team", "ears", "credit")
)
_SAFE, _PROTECTED = _I["safe_until"], _I["protected_until"]
_HIT_AT, _HIT_BY = _I["hit_at"], _I["hit_by"]


class Damage:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.dealt = np.zeros(len(run.kinds.bodies))
        """The health taken, by the kind that gets the credit."""

    def strike(self, sources: c.Rows, targets: c.Rows) -> c.Mask:
        """Each source deals its own damage. Says which found their targets open to a hit."""
        run, f, i = self._run, self._run.table.f, self._run.table.i
        amounts = f["damage"].take(sources)
        guarded = np.maximum(i["safe_until"].take(targets), i["protected_until"].take(targets))
        landed: c.Mask = guarded <= run.tick
        ears = i["ears"].take(sources) | i["ears"].take(targets)
        heard = (ears | i["ears"].take(i["owner"].take(sources))) & ATTACK != 0
        hurts = landed & (amounts > 0)
        at = (hurts & heard).nonzero()[0]
        if len(at):
            handle = run.population.handle
            for row, other, amount in zip(
                sources[at].tolist(), targets[at].tolist(), amounts[at].tolist(), strict=True
            ):
                self.attack(handle(row), handle(other), amount, False)
        # A target takes its hits in turn, so each round has at most one for it.
        at = (hurts & ~heard).nonzero()[0]
        while len(at):
            victims = targets.take(at)
            first = (
                np.unique(victims, return_index=True)[1] if len(at) > 1 else np.zeros(1, np.intp)
            )
            self._land_all(sources.take(at.take(first)), victims.take(first))
            waiting = (f["health"].take(victims) > 0) & (i["safe_until"].take(victims) <= run.tick)
            waiting[first] = False
            at = at[waiting]
        return landed

    def attack(self, source: Entity | None, target: Entity, amount: float, steady: bool) -> float:
        run, cells, flags = self._run, target._f, target._i
        if (
            not c.FREE < flags[_STATE] < c.LEAVING
            or flags[_ROLE] != c.FIGHTER
            or cells[_HEALTH] <= 0
            or run.tick < flags[_PROTECTED]
            or (run.tick < flags[_SAFE] and not steady)
        ):
            return 0.0
        parties, ears = [target], flags[_EARS]
        dx = dy = knockback = 0.0
        if source is not None:
            origin = source._f
            amount = min(amount * origin[_POWER], LARGEST)
            knockback = 0.0 if steady else origin[_KNOCKBACK]
            dx, dy = origin[_VX], origin[_VY]
            if source._i[_ROLE] != c.SHOT or not (dx or dy):
                dx, dy = cells[_X] - origin[_X], cells[_Y] - origin[_Y]
            for party in (source, source._fighter()):
                if party is not None and party not in parties:
                    parties.append(party)
                    ears |= party._i[_EARS]
        amount = max(0.0, amount)
        if ears & ATTACK:
            event = Attack(source, target, amount, knockback, dx, dy, steady)
            run.dispatch.fire("attack", event, parties)
            if event.cancelled:
                self._show("blocked", target, 0)
                return 0.0
            amount, knockback = event._amount, event._knockback
        if flags[_TEAM] == c.PLAYER:
            amount *= run.options.difficulty
        health = cells[_HEALTH]
        loss = max(0.0, min(amount * (1 - cells[_ARMOR]), health - cells[_FLOOR]))
        if knockback and (dx or dy):
            scale = knockback * PUSH_RATE / cells[_MASS] / math.sqrt(dx * dx + dy * dy)
            cells[_PUSH_X] += dx * scale
            cells[_PUSH_Y] += dy * scale
        if loss:
            cells[_HEALTH] = health - loss
            flags[_HIT_AT] = run.tick
            flags[_HIT_BY] = source._row if source is not None and source._i[_STATE] else c.NOBODY
            if cells[_SAFETY] and not steady:
                flags[_SAFE] = run.tick + round(cells[_SAFETY] * c.RATE)
            if source is not None:
                self.dealt.data[source._i[_CREDIT]] += loss  # type: ignore[call-overload]
            run.population.wounded |= loss >= health - 1e-6
            if run.listeners:
                self._show("hurt" if target is run.player else "hit", target, loss)
        return loss

    def _land_all(self, sources: c.Rows, targets: c.Rows) -> None:
        run, table, i = self._run, self._run.table, self._run.table.i
        origin = table.floats.take(sources, axis=1).astype(float)
        cells = table.floats.take(targets, axis=1).astype(float)
        amount = np.minimum(origin[_F["damage"]] * origin[_POWER], LARGEST)
        if run.options.difficulty != 1:
            amount[i["team"].take(targets) == c.PLAYER] *= run.options.difficulty
        # A listener to an earlier hit may have ended these, or made them safe.
        open = (cells[_HEALTH] > 0) & (i["state"].take(targets) == c.LIVE)
        open &= np.maximum(i["safe_until"][targets], i["protected_until"][targets]) <= run.tick
        loss = np.minimum(amount * (1 - cells[_ARMOR]), cells[_HEALTH] - cells[_FLOOR]) * open
        if np.count_nonzero(origin[_KNOCKBACK]):
            flying = (i["role"].take(sources) == c.SHOT) & ((origin[_VX] != 0) | (origin[_VY] != 0))
            dx = np.where(flying, origin[_VX], cells[_X] - origin[_X])
            dy = np.where(flying, origin[_VY], cells[_Y] - origin[_Y])
            length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-30)
            scale = origin[_KNOCKBACK] * PUSH_RATE / cells[_MASS] / length * open
            table.f["push_x"][targets] = cells[_PUSH_X] + dx * scale
            table.f["push_y"][targets] = cells[_PUSH_Y] + dy * scale
        at = (loss > 0).nonzero()[0]
        if len(at) < len(loss):
            sources, targets, loss, cells = sources[at], targets[at], loss[at], cells[:, at]
        table.f["health"][targets] = cells[_HEALTH] - loss
        i["hit_at"][targets], i["hit_by"][targets] = run.tick, sources
        if len(at := cells[_SAFETY].nonzero()[0]):
            i["safe_until"][targets[at]] = run.tick + np.rint(cells[_SAFETY, at] * c.RATE)
        np.add.at(self.dealt, i["credit"].take(sources), loss)
        run.population.wounded = True
        if run.listeners:
            for row, lost in zip(targets.tolist(), loss.tolist(), strict=True):
                target = run.population.handle(row)
                self._show("hurt" if target is run.player else "hit", target, lost)

    def _show(self, type: str, target: Entity, amount: float) -> None:
        effect = Effect(type, target.x, target.y, target._content.id, amount, entity=target.id)
        self._run.emit(effect)
