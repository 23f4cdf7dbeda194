"""A run's content, numbered for the `kind` column, and the look-ups by id, label and pool."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.model.blueprint import STOCK, Blueprint
from prismcade.core.sim.model.cast import appearances, figures, starting_values
from prismcade.core.sim.model.definitions import Appearance, Body, Character, Content, Mode

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


def unknown_id(blueprint: Blueprint, id: str, choices: Iterable[str], what: str = "") -> UserError:
    """The error for an id that is neither on nor off. Its source may be what is missing."""
    source, colon, name = id.rpartition(":")
    loaded = source in blueprint.requires or any(
        it.startswith(source + colon) for it in blueprint.off
    )
    if colon and not loaded and any(fault.source == source for fault in blueprint.faults):
        return UserError(f"'{id}' is off, because '{source}' failed to load.")
    hint = did_you_mean(id, choices)
    if colon and not loaded:
        same = hint if hint.endswith(f":{name}'?") else ""
        hint = f" No plugin or pack called '{source}' is loaded.{same}"
    return UsageError(f"There is no '{id}'{what}.{hint}")


class Prefabs:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._content = run.blueprint.content
        self.bodies = [Body(), *(it for it in self._content.values() if isinstance(it, Body))]
        self.index = {body.id: kind for kind, body in enumerate(self.bodies) if kind}
        self._masks: dict[tuple[str, str], c.Mask] = {}
        self._resolved: dict[tuple[str, str], str] = {}
        self._templates: dict[int, tuple[c.Floats, c.Ints]] = {}
        self._pools: dict[str, list[tuple[Content, Appearance]]] = {}
        for content in self._content.values():
            for entry in () if isinstance(content, Mode) else appearances(content, run.mode):
                self._pools.setdefault(entry.pool or content.pool, []).append((content, entry))

    def resolve(self, id: str) -> str:
        """The full id for what the acting code wrote. It may be switched off."""
        if id in self._content:
            return id
        home = self._run.guard.acting.home
        if known := self._resolved.get((id, home)):
            return known
        for full in self._spellings(id, home):
            if full in self._content or full in self._run.blueprint.off:
                self._resolved[id, home] = full
                return full
        error = unknown_id(self._run.blueprint, str(id), self._content)
        raise type(error)(str(error).replace("There", "there", 1))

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
        values = starting_values(body, table.fields)
        if isinstance(body, Character):
            values |= figures(body, self._run.mode, self._content)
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
