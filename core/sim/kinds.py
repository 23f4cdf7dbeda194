"""A run's content, numbered for the `kind` column, and the look-ups by id, label and pool."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim import columns as c
from prismcade.core.sim.blueprint import STOCK
from prismcade.core.sim.definitions import Appearance, Body, Character, Content, Mode
from prismcade.core.sim.faults import UsageError, did_you_mean

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


def appearances(content: Content, mode: Mode) -> list[Appearance]:
    """The entries of `appears` that apply in a mode."""
    lineage = (mode.id, *mode.provenance.parents)
    names = {*lineage, *(id.partition(":")[0] for id in lineage)}
    return [entry for entry in content.appears if entry.mode in names and entry.weight > 0]


def characters(content: Mapping[str, Content], mode: Mode) -> list[Character]:
    """Who can be played in a mode, in the order of the selection screen."""
    found = [it for it in content.values() if isinstance(it, Character) and appearances(it, mode)]
    return sorted(found, key=lambda character: character.order)


class Kinds:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._content = run.blueprint.content
        self.bodies = [Body(), *(it for it in self._content.values() if isinstance(it, Body))]
        self.index = {body.id: kind for kind, body in enumerate(self.bodies) if kind}
        self._masks: dict[tuple[str, str], c.Mask] = {}
        self._templates: dict[int, tuple[c.Floats, c.Ints]] = {}
        self._pools: dict[str, list[tuple[Content, Appearance]]] = {}
        for content in self._content.values():
            for entry in () if isinstance(content, Mode) else appearances(content, run.mode):
                self._pools.setdefault(entry.pool or content.pool, []).append((content, entry))

    def resolve(self, id: str) -> str:
        """The full id for what the acting code wrote. It may be switched off."""
        if id in self._content:
            return id
        off = self._run.blueprint.off
        for full in self._spellings(id, self._run.guard.acting.home):
            if full in self._content or full in off:
                return full
        raise UsageError(f"there is no '{id}'.{did_you_mean(str(id), self._content)}")

    def find(self, id: str) -> Content | None:
        """The content with this id; None if it is switched off."""
        full = self.resolve(id)
        return None if full in self._run.guard.off else self._content.get(full)

    def spawnable(self, id: str) -> int:
        """The kind to spawn for an id; 0 if it is switched off."""
        content = self.find(id)
        if content is None:
            return 0
        if not isinstance(content, Body) or isinstance(content, Mode):
            raise UsageError(f"'{content.id}' is a {content.kind}, which cannot be spawned")
        return self.index[content.id]

    def _spellings(self, name: str, home: str) -> Iterable[str]:
        homes = (home, self._run.mode.provenance.source, STOCK)
        return (name, *(f"{namespace}:{name}" for namespace in homes))

    def mask(self, label: str, home: str) -> c.Mask:
        """Which kinds have a label as their id, kind or tag. An empty label selects all."""
        mask = self._masks.get((label, home))
        if mask is None:
            for spelling in self._spellings(label, home):
                mask = np.array([not label or body.matches(spelling) for body in self.bodies])
                if mask.any():
                    break
            assert mask is not None
            mask[0] = False
            self._masks[label, home] = mask
        return mask

    def pool(self, name: str, time: float) -> list[tuple[Content, float]]:
        """What may be drawn from a pool at a time, with the weights."""
        weights: dict[Content, float] = {}
        for content, entry in self._pools.get(name, ()):
            if entry.after <= time < entry.until and content.id not in self._run.guard.off:
                weights[content] = weights.get(content, 0) + entry.weight
        return list(weights.items())

    def template(self, kind: int) -> tuple[c.Floats, c.Ints]:
        """The row that a new entity of a kind starts from."""
        if kind not in self._templates:
            self._templates[kind] = self._make_template(kind)
        return self._templates[kind]

    def _make_template(self, kind: int) -> tuple[c.Floats, c.Ints]:
        body, table = self.bodies[kind], self._run.table
        values = {name: field.default for name, field in table.fields.items()}
        values |= {name: getattr(body, name) for name in table.fields if hasattr(body, name)}
        values |= {"max_health": body.health, **body.fields}
        if isinstance(body, Character):
            values |= {name: values[name] * unit for name, unit in self._run.mode.units.items()}
        floats = np.zeros(len(table.at), np.float32)
        for name, field in table.fields.items():
            floats[table.at[name]] = min(field.high, max(field.low, values[name]))
        start = {
            "state": c.ARRIVING,
            "kind": kind,
            "credit": kind,
            "role": c.ROLES.index(body.role),
            "team": c.TEAMS.index(body.team),
            "shape": c.CIRCLE if body.role == "fighter" else c.SHAPES.index(body.shape),
            "phasing": body.phasing,
            "expires": c.NEVER,
            "hit_at": -c.RATE * 60,
        }
        return floats, np.array([start.get(name, 0) for name in c.INTS], np.int32)
