"""Who is in play. Arrivals, deaths and removals take effect here, between phases of the tick."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import Gear
from prismcade.core.sim.model.events import Death, Effect
from prismcade.core.sim.physics.arrays import tally
from prismcade.core.sim.physics.solids import make_room
from prismcade.core.sim.runtime.dispatch import DEATH, SPAWN

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: Listeners may spawn and kill in turn. What is left after this many rounds waits for next time.
_ROUNDS = 8
_FEW_LEAVING = 50
_STATE = c.INT_AT["state"]
_STAYING = np.isin(range(4), (c.ARRIVING, c.LIVE))


class Population:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.handles: dict[int, Entity] = {}
        self.arriving: list[int] = []
        self.wounded = False
        self.leaving: list[int] = []
        count = len(run.prefabs.bodies)
        self.active = [0] * count
        """How many of each kind are in play, not counting gear on the ground."""
        self.changed: set[int] = set()
        self.spawned = [0] * count
        self.killed = [0] * count
        self._is_gear = [isinstance(body, Gear) for body in run.prefabs.bodies]

    def handle(self, row: int) -> Entity:
        entity = self.handles.get(row)
        if entity is None:
            entity = self.handles[row] = Entity(self._run, row)
        return entity

    def remove(self, rows: c.Rows) -> None:
        if not len(rows):
            return
        state = self._run.table.i["state"]
        rows = rows[_STAYING.take(state[rows]) & (rows != self._run.director._row)]
        state[rows] = c.LEAVING
        self.leaving += rows.tolist()

    def count(self, kinds: list[int]) -> int | None:
        """How many of some kinds are in play; None where only a look at every row can tell."""
        if any(map(self._is_gear.__getitem__, kinds)) or len(self.leaving) > _FEW_LEAVING:
            return None
        i = self._run.table.i
        gone = [i["kind"].item(row) for row in self.leaving if i["counted"].item(row)]
        return sum(self.active[kind] - gone.count(kind) for kind in kinds)

    def remove_sources(self, sources: set[str]) -> None:
        """Remove the entities of these sources, and those that they spawned."""
        run, table = self._run, self._run.table
        kinds = np.array([body.id in sources for body in run.prefabs.bodies])
        makers = np.array([source in sources for source in run.guard.makers])
        doomed = kinds[table.i["kind"][: table.top]] | makers[table.i["maker"][: table.top]]
        if run.player is not None and run.player.alive:
            doomed[run.player._row] = False
        self.remove(doomed.nonzero()[0])

    def settle(self) -> None:
        for _ in range(_ROUNDS):
            if not (self.arriving or self.wounded or self.leaving):
                return
            if self.arriving:
                self._admit()
            if self.wounded:
                self._bury()
            if self.leaving:
                self._release()
            self._run.queries.forget()

    def _admit(self) -> None:
        run, i = self._run, self._run.table.i
        rows, self.arriving = np.fromiter(self.arriving, np.intp, len(self.arriving)), []
        make_room(run, rows)
        for row in rows[(i["ears"][rows] & SPAWN).nonzero()].tolist():
            entity = self.handle(row) if i["state"][row] == c.ARRIVING else None
            if entity is not None:
                run.dispatch.fire("spawn", None, [entity])
        rows = rows[i["state"][rows] == c.ARRIVING]
        i["state"][rows] = c.LIVE
        kinds = i["kind"][rows]
        arrivals = tally(kinds)
        for kind, count in arrivals:
            self.spawned[kind] += count
        active = rows
        if any(self._is_gear[kind] for kind, _ in arrivals):
            active = rows[(i["rank"][rows] > 0) | ~np.take(self._is_gear, kinds)]
        self._count(active, 1)
        bodies, scripts = run.prefabs.bodies, run.scripts.by_content
        if any(bodies[kind].id in scripts for kind, _ in arrivals):
            for row, kind in zip(active.tolist(), i["kind"][active].tolist(), strict=True):
                if script := scripts.get(bodies[kind].id):
                    run.scripts.start(self.handle(row), *script)
        self._announce("spawn", rows[i["rank"][rows] == 0] if run.listeners else rows)

    def _count(self, rows: c.Rows, change: int) -> None:
        i = self._run.table.i
        i["counted"][rows] = change > 0
        for kind, count in tally(i["kind"][rows]):
            self.active[kind] += change * count
            self.changed.add(kind)

    def _bury(self) -> None:
        run, table, i = self._run, self._run.table, self._run.table.i
        self.wounded = False
        rows = ((table.f["health"][: table.top] <= 0) & table.live()).nonzero()[0]
        if not len(rows):
            return
        killers = i["hit_by"][rows].astype(np.intp)
        ears = i["ears"][rows] | i["ears"][killers]
        ears |= i["ears"].take(i["owner"][killers])
        heard = ears & DEATH != 0
        spared = [run.director._row]
        for row, hit_by in zip(rows[heard].tolist(), killers[heard].tolist(), strict=True):
            entity = self.handle(row)
            if entity.health > 0:
                spared.append(row)
            if entity._i[_STATE] != c.LIVE or entity.health > 0:
                continue
            source = self.handle(hit_by) if i["state"][hit_by] != c.FREE else None
            event = Death(entity, source)
            run.dispatch.fire("death", event, [entity], gear_of=event.killer)
            entity.health = (entity.health or 1) if event.cancelled else 0
            if event.cancelled:
                spared.append(row)
            elif entity is run.player:
                entity._i[c.INT_AT["hit_by"]] = hit_by
        # One that was spared and then hurt again dies in the next round, where that is heard.
        rows = rows[table.f["health"][rows] <= 0]
        for row in spared:
            rows = rows[rows != row]
        for kind in i["kind"][rows].tolist():
            self.killed[kind] += 1
        self._announce("death", rows)
        if run.player is not None and run.player.alive and run.player._row in rows.tolist():
            culprit = run.prefabs.bodies[i["credit"][i["hit_by"][run.player._row]]]
            run.finish("lost", f"Defeated by {culprit.name}" if culprit.name else "")
        self.remove(rows)

    def _release(self) -> None:
        run, table, i = self._run, self._run.table, self._run.table.i
        leaving, self.leaving = sorted(self.leaving), []
        rows = np.fromiter(leaving, np.intp, len(leaving))
        self._count(rows[i["counted"][rows].nonzero()], -1)
        self._retire(list(filter(None, map(self.handles.get, leaving))))
        table.release(rows)
        attached = (i["anchor"][: table.top] != c.NOBODY).nonzero()[0]
        if len(attached):
            ids = i["id"]
            loose = ids.take(i["anchor"][attached]) != i["anchor_id"][attached]
            loose |= ids.take(i["weapon"][attached]) != i["weapon_id"][attached]
            i["anchor"][rows] = c.NOBODY
            self.remove(attached[loose])
        if run.player is not None and not run.player.alive:
            run.finish("lost", "")

    def _retire(self, entities: list[Entity]) -> None:
        """End what hangs on these handles, and leave each with a copy of its last values."""
        if not entities:
            return
        for entity in entities:
            while entity._undo:
                entity._undo.popitem()[1]()
            if entity.held and (holder := entity.owner) and holder.alive:
                holder._gear = tuple(gear for gear in holder._gear if gear is not entity)
        table, rows = self._run.table, [entity._row for entity in entities]
        floats, ints = (it.take(rows, axis=1).reshape(-1).data for it in (table.floats, table.ints))
        for at, entity in enumerate(entities):
            entity._f = cast("list[float]", floats[at :: len(rows)])
            entity._i = cast("list[int]", ints[at :: len(rows)])
            del self.handles[entity._row]

    def _announce(self, type: str, rows: c.Rows) -> None:
        run, table = self._run, self._run.table
        if not run.listeners:
            return
        columns = (table.f["x"], table.f["y"], table.f["radius"], table.i["kind"], table.i["id"])
        for x, y, radius, kind, id in zip(*(it[rows].tolist() for it in columns), strict=True):
            run.emit(Effect(type, x, y, run.prefabs.bodies[kind].id, radius, entity=id))
