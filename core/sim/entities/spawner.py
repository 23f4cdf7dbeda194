"""Fills rows for new entities. They enter play when the population next settles."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from prismcade.core.errors import UsageError
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.group import safe
from prismcade.core.sim.model.definitions import Gear
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.runtime.verbs import verb_author

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

_I, _F = c.INT_AT, c.FLOAT_AT


class Spawner:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.serial = 0

    def one(
        self, kind: int, values: Mapping[str, float], by: Entity | None = None, attach: bool = False
    ) -> Entity | None:
        run, table = self._run, self._run.table
        numbers = {run.stats.name(name): checked(name, value) for name, value in values.items()}
        if not kind or (attach and by is not None and not by.alive) or not (row := table.claim()):
            return None
        table.floats[:, row], table.ints[:, row] = run.prefabs.template(kind)
        table.clock[row] = 0
        entity = run.population.handle(row)
        cells, self.serial = entity._f, self.serial + 1
        entity._i[_I["id"]] = self.serial
        links, factors = self._inheritance(kind, by, attach)
        for name, link in links.items():
            entity._i[_I[name]] = link
        if "health" in numbers:
            most = max(numbers.pop("max_health", entity.max_health), numbers["health"])
            numbers = {"max_health": most, **numbers}
        for name, value in numbers.items():
            run.stats.assign(entity, name, value)
        for name, factor in factors.items():
            run.stats.assign(entity, name, entity[name] * factor)
        if "anchor" in links:
            cells[_F["offset_x"]] = entity.x - float(table.f["x"][links["anchor"]])
            cells[_F["offset_y"]] = entity.y - float(table.f["y"][links["anchor"]])
        elif entity._i[_I["role"]] == c.SHOT and "vx" not in numbers and "vy" not in numbers:
            turn = math.radians(entity.angle)
            cells[_F["vx"]] = entity.speed * math.cos(turn)
            cells[_F["vy"]] = entity.speed * math.sin(turn)
        run.population.arriving.append(row)
        return entity

    def many(self, kind: int, values: Mapping[str, ArrayLike], by: Entity | None) -> c.Rows:
        run, table = self._run, self._run.table
        arrays = {}
        for given, value in values.items():
            name = run.stats.name(given)
            arrays[name] = safe(name, value, table.fields[name])
        together = np.broadcast(*arrays.values())
        if together.ndim > 1:
            raise ValueError("give each field as one number, or as a flat array")
        claimed = table.claim_many(together.size if kind else 0)
        rows = np.fromiter(claimed, np.intp, len(claimed))
        if not claimed:
            return rows
        # The new rows are made up side by side, then stored in one go.
        floats, ints = (it[:, None].repeat(len(rows), 1) for it in run.prefabs.template(kind))
        links, factors = self._inheritance(kind, by, attach=False)
        for name, link in links.items():
            ints[_I[name]] = link
        ints[_I["id"]] = np.arange(self.serial + 1, self.serial + 1 + len(rows))
        self.serial += len(rows)
        at = table.at
        for name, array in arrays.items():
            floats[at[name]] = array[: len(rows)] if array.ndim else array
        for name, factor in factors.items():
            floats[at[name]] = np.minimum(floats[at[name]] * factor, table.fields[name].high)
        if "health" in arrays:
            floats[at["max_health"]] = np.maximum(floats[at["max_health"]], floats[at["health"]])
            run.population.wounded = True
        elif "max_health" in arrays:
            floats[at["health"]] = floats[at["max_health"]]
        floats[at["prev_x"]], floats[at["prev_y"]] = floats[at["x"]], floats[at["y"]]
        if ints[_I["role"], 0] == c.SHOT and "vx" not in arrays and "vy" not in arrays:
            turn, speed = np.radians(floats[at["angle"]]), floats[at["speed"]]
            floats[at["vx"]], floats[at["vy"]] = speed * np.cos(turn), speed * np.sin(turn)
        table.floats[:, rows], table.ints[:, rows], table.clock[rows] = floats, ints, 0
        run.population.arriving += claimed
        return rows

    def _inheritance(
        self, kind: int, by: Entity | None, attach: bool
    ) -> tuple[dict[str, int], dict[str, float]]:
        """What a new entity takes from the moment and from its spawner: cells, and factors."""
        run, body = self._run, self._run.prefabs.bodies[kind]
        cells = {
            "born": run.tick,
            "maker": run.guard.maker(),
            "ears": run.dispatch.ears_for(kind),
        }
        if body.lifetime:
            cells["expires"] = run.tick + c.ticks(body.lifetime)
        if by is None or by is run.director:
            return cells, {}
        anchor = (by.owner if by.held else by) if attach else None
        for link, other in (("owner", by._fighter()), ("weapon", by.weapon), ("anchor", anchor)):
            if other is not None:
                cells[link], cells[f"{link}_id"] = other._row, other.id
        if body.role in ("shot", "fighter", "none"):
            cells["team"] = by._i[_I["team"]]
        if body.role != "fighter" or by.weapon:
            cells["credit"] = by._i[_I["credit"]]
        return cells, {"power": by.power}

    def give(self, holder: Entity, id: str, ranks: int) -> Entity | None:
        run = self._run
        content = run.prefabs.find(id)
        if content is None or not holder.alive:
            return None
        if not isinstance(content, Gear):
            raise UsageError(f"'{content.id}' is a {content.kind}, which cannot be held")
        ranks = int(checked("ranks", ranks))
        gear = next((it for it in holder.gear if it.content is content), None)
        before = gear.rank if gear else 0
        if gear is None and ranks > 0:
            gear = self._hand_over(holder, content)
        if gear is None:
            return None
        rank = max(0, min(content.max_rank, before + ranks))
        if rank == 0:
            gear.remove()
        elif rank != before:
            gear._i[_I["rank"]] = rank
            for name, step in content.per_rank.items():
                run.stats.track(gear, name).base += step * (rank - max(1, before))
                run.stats.refresh(gear, name)
            for name, verb in content.verbs:
                run.guard.call(verb_author(content, name), verb.equip, run.world, gear)
        return gear

    def _hand_over(self, holder: Entity, content: Gear) -> Entity | None:
        run = self._run
        gear = self.one(run.prefabs.index[content.id], {"x": holder.x, "y": holder.y})
        if gear is None:
            return None
        cells = {"role": c.NO_ROLE, "rank": 1, "team": holder._i[_I["team"]], "expires": c.NEVER}
        if run.guard.acting.source.startswith(f"{run.mode.id}/"):
            cells["maker"] = 0  # what the player has earned outlasts the rule that dealt it
        cells |= dict.fromkeys(("owner", "anchor"), holder._row)
        cells |= dict.fromkeys(("owner_id", "anchor_id"), holder.id)
        for name, value in cells.items():
            gear._i[_I[name]] = value
        holder._gear += (gear,)
        run.dispatch.lend_ears(gear)
        for name in run.stats.shared:
            run.stats.refresh(gear, name)
        return gear
