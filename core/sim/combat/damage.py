"""All damage. A script's hits, or just a few, land one by one here; a tick's many, as a `Salvo`.

Both ways compute in the same precision, and so give the same result.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.combat.salvo import Salvo
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.model.events import Attack, Effect
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.physics.motion import PUSH_RATE
from prismcade.core.sim.runtime.dispatch import ATTACK

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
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

#: Up to this many hits, arrays cost more than they save.
_FEW = 12


class Damage:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.dealt = np.zeros(len(run.prefabs.bodies))
        """The health taken, by the kind that gets the credit."""

    def strike(self, sources: c.Rows, targets: c.Rows) -> c.Mask:
        """Each source deals its own damage. Says which found their targets open to a hit."""
        run, f, i = self._run, self._run.table.f, self._run.table.i
        amounts = f["damage"][sources]
        guarded = np.maximum(i["safe_until"][targets], i["protected_until"][targets])
        landed: c.Mask = guarded <= run.tick
        at = (landed & (amounts > 0)).nonzero()[0]
        if len(at) > _FEW:
            at = at[Salvo(run, sources[at], targets[at]).strike()]
        handle = run.population.handle
        for row, other, amount in zip(
            sources[at].tolist(), targets[at].tolist(), amounts[at].tolist(), strict=True
        ):
            self.attack(handle(row), handle(other), amount, False)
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
            values = [source, target, amount, knockback, dx, dy]
            event = Attack(run.population.handle, values, steady)
            run.dispatch.fire("attack", event, parties)
            if event.cancelled:
                self.show("blocked", target, 0)
                return 0.0
            amount, knockback = event.amount, event.knockback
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
            # A source that has gone may have left its row to another.
            striker = source and (source if source.alive else source.weapon or source.owner)
            flags[_HIT_BY] = striker._row if striker and striker.alive else c.NOBODY
            if cells[_SAFETY] and not steady:
                flags[_SAFE] = run.tick + round(cells[_SAFETY] * c.RATE)
            if source is not None:
                self.dealt.data[source._i[_CREDIT]] += loss  # type: ignore[call-overload]
            run.population.wounded |= cells[_HEALTH] <= 0
            if run.listeners:
                self.show("hurt" if target is run.player else "hit", target, loss)
        return loss

    def show(self, type: str, target: Entity, amount: float) -> None:
        effect = Effect(type, target.x, target.y, target._content.id, amount, entity=target.id)
        self._run.emit(effect)
