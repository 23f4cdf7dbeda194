"""All damage. A tick's many hits land in bulk; a script's, or just a few, land one by one.

Both ways compute in the same precision, and so give the same result.
"""

from __future__ import annotations

import math
from sys import getrefcount as references
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim import columns as c
from prismcade.core.sim.dispatch import ATTACK, HOLDS, Listener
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

#: Up to this many hits, arrays cost more than they save.
_FEW = 12

Doubles = NDArray[np.float64]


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
        at = (landed & (amounts > 0)).nonzero()[0]
        # A target takes its hits in turn, so each round has at most one for it.
        while len(at) > _FEW:
            victims = targets.take(at)
            first = np.unique(victims, return_index=True)[1]
            if len(first) <= _FEW:
                break
            first.sort()
            self._strike_all(sources.take(at.take(first)), victims.take(first))
            waiting = f["health"].take(victims) > 0
            waiting[first] = False
            at = at[waiting]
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
            event = Attack(run.population.handle, source, target, amount, knockback, dx, dy, steady)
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
            # A source that has gone may have left its row to another.
            striker = source and (source if source.alive else source.weapon or source.owner)
            flags[_HIT_BY] = striker._row if striker and striker.alive else c.NOBODY
            if cells[_SAFETY] and not steady:
                flags[_SAFE] = run.tick + round(cells[_SAFETY] * c.RATE)
            if source is not None:
                self.dealt.data[source._i[_CREDIT]] += loss  # type: ignore[call-overload]
            run.population.wounded |= cells[_HEALTH] <= 0
            if run.listeners:
                self._show("hurt" if target is run.player else "hit", target, loss)
        return loss

    def _open(self, targets: c.Rows) -> c.Mask:
        table, i = self._run.table, self._run.table.i
        guarded = np.maximum(i["safe_until"].take(targets), i["protected_until"].take(targets))
        open: c.Mask = (table.f["health"].take(targets) > 0) & (guarded <= self._run.tick)
        open &= i["state"].take(targets) == c.LIVE
        return open

    def _strike_all(self, sources: c.Rows, targets: c.Rows) -> None:
        table, i = self._run.table, self._run.table.i
        # The rows of `hits` are the amount, the knockback, and the direction's x and y.
        hits = table.read(sources, "damage", "knockback", "vx", "vy")
        hits[0] = np.minimum(hits[0] * table.f["power"].take(sources), LARGEST)
        flying = (i["role"].take(sources) == c.SHOT) & np.logical_or(hits[2], hits[3])
        if len(at := (~flying).nonzero()[0]):
            hits[2:, at] = table.read(targets[at], "x", "y") - table.read(sources[at], "x", "y")
        if self._run.dispatch.anyone & ATTACK:
            self._announce(sources, targets, hits)
        self._land_all(sources, targets, hits)

    def _announce(self, sources: c.Rows, targets: c.Rows, hits: Doubles) -> None:
        """Fire `attack` for the hits that someone hears, and write the outcome into `hits`."""
        run, i = self._run, self._run.table.i
        owners = i["owner"].take(sources)
        owners *= i["id"].take(owners) == i["owner_id"].take(sources)
        owners *= (i["role"].take(sources) != c.FIGHTER) & (owners != targets)
        parties: c.Rows = np.array((targets, sources, owners))
        ears = np.bitwise_or.reduce(i["ears"].take(parties))
        heard = ((ears & ATTACK != 0) & self._open(targets)).nonzero()[0]
        kinds = i["kind"].take(parties).astype(np.int64)
        casts = (kinds[0] << 42 | kinds[1] << 21 | kinds[2]) * np.where(ears & HOLDS, -1, 1)
        callers: dict[int, list[Listener] | None] = {}
        world, call, handle = run.world, run.guard.call, run.population.handle
        for at, cast, target, source, amount, knockback, dx, dy in zip(
            heard.tolist(),
            casts.take(heard).tolist(),
            *parties[:2].take(heard, axis=1).tolist(),
            *hits.take(heard, axis=1).tolist(),
            strict=True,
        ):
            event = Attack(handle, source, target, amount, knockback, dx, dy, False)
            unheld = references(event)
            if cast not in callers:
                callers[cast] = self._without_handles(kinds[:, at].tolist()) if cast > 0 else None
            if (caller := callers[cast]) is None:
                handles = [handle(row) for row in parties[:, at].tolist() if row]
                run.dispatch.fire("attack", event, handles)
            else:
                for listener in caller:
                    call(listener.author, listener.function, *listener.pick((world, event)))
            if event.cancelled:
                hits[:2, at] = 0
                self._show("blocked", event.target, 0)
            elif event._amount is not amount or event._knockback is not knockback:
                hits[:2, at] = event._amount, event._knockback
            if references(event) > unheld:  # a listener keeps it, and its rows will be reused
                event._source, event._target = event.source, event.target

    def _without_handles(self, kinds: list[int]) -> list[Listener] | None:
        """The listeners to a hit between some kinds, unless one of them wants its `entity`."""
        cast = tuple((self._run.kinds.bodies[kind].id, False) for kind in kinds if kind)
        caller = [listener for listener, _ in self._run.dispatch.caller("attack", cast, len(cast))]
        return None if any("entity" in listener.arguments for listener in caller) else caller

    def _land_all(self, sources: c.Rows, targets: c.Rows, hits: Doubles) -> None:
        run, table, f, i = self._run, self._run.table, self._run.table.f, self._run.table.i
        health, floor, armor = table.read(targets, "health", "health_floor", "armor")
        (amount, knockback, dx, dy), open = hits, self._open(targets)
        if run.options.difficulty != 1:
            amount[i["team"].take(targets) == c.PLAYER] *= run.options.difficulty
        loss = np.minimum(amount * (1 - armor), health - floor) * open
        if np.count_nonzero(knockback):
            length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-30)
            scale = knockback * PUSH_RATE / f["mass"].take(targets) / length * open
            f["push_x"][targets] = f["push_x"].take(targets) + dx * scale
            f["push_y"][targets] = f["push_y"].take(targets) + dy * scale
        at = (loss > 0).nonzero()[0]
        if len(at) < len(loss):
            sources, targets, loss, health = sources[at], targets[at], loss[at], health[at]
        f["health"][targets] = health - loss
        i["hit_at"][targets], i["hit_by"][targets] = run.tick, sources
        safety = f["safety"].take(targets)
        if len(at := safety.nonzero()[0]):
            i["safe_until"][targets[at]] = run.tick + np.rint(safety[at].astype(float) * c.RATE)
        np.add.at(self.dealt, i["credit"].take(sources), loss)
        run.population.wounded |= bool(np.count_nonzero(f["health"].take(targets) <= 0))
        if run.listeners:
            player, bodies = run.world.player.id, run.kinds.bodies
            columns = (f["x"][targets], f["y"][targets], i["kind"][targets], loss, i["id"][targets])
            for x, y, kind, lost, id in zip(*(it.tolist() for it in columns), strict=True):
                type = "hurt" if id == player else "hit"
                run.emit(Effect(type, x, y, bodies[kind].id, lost, "", "", id))

    def _show(self, type: str, target: Entity, amount: float) -> None:
        effect = Effect(type, target.x, target.y, target._content.id, amount, entity=target.id)
        self._run.emit(effect)
