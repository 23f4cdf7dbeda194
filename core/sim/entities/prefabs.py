"""A run's content, numbered for the `kind` column, and the look-ups by id, label and pool."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from typing import NamedTuple

from prismcade.core.errors import UsageError, UserError, did_you_mean, not_loaded
from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.model.blueprint import STOCK, Blueprint
from prismcade.core.sim.model.cast import appearances, figures, starting_values
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Appearance, Body, Character, Content, Gear, Mode
from prismcade.core.sim.physics import layout
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.locks import Locks


class Prefab(NamedTuple):
    """The row that a new entity of some kind starts from."""

    floats: array[float]
    ints: array[int]


def unknown_id(blueprint: Blueprint, id: str, choices: Iterable[str], what: str = "") -> UserError:
    """The error for an id that is neither on nor off. Its source may be what is missing."""
    source, colon, _ = id.rpartition(":")
    loaded = source in blueprint.requires or any(
        it.startswith(source + colon) for it in blueprint.off
    )
    if colon and not loaded and any(fault.source == source for fault in blueprint.faults):
        return UserError(f"'{id}' is off, because '{source}' failed to load.")
    hint = (not_loaded if colon and not loaded else did_you_mean)(id, choices)
    return UsageError(f"There is no '{id}'{what}.{hint}")


class Prefabs:
    """What can be spawned in a run. A piece's number here is its `kind`."""

    def __init__(self, table: Table, guard: Guard, mode: Mode, locks: Locks) -> None:
        self._table = table
        self._guard = guard
        self._locks = locks
        self.load(mode)

    def load(self, mode: Mode) -> None:
        """Number the blueprint's content afresh."""
        self.mode = mode
        self._locks.load()
        self._content = self._guard.blueprint.content
        self.bodies = [Body(), *(it for it in self._content.values() if isinstance(it, Body))]
        self.index = {body.id: kind for kind, body in enumerate(self.bodies) if kind}
        self.gear = bytes(isinstance(body, Gear) for body in self.bodies)
        self.masks: dict[tuple[str, str], bytes] = {}
        """For each label that has been asked about, with the asker's namespace."""
        self._resolved: dict[tuple[str, str], str] = {}
        self._prefabs: dict[int, Prefab] = {}
        self._pools: dict[str, list[tuple[Content, Appearance]]] = {}
        for content in self._content.values():
            for entry in () if isinstance(content, Mode) else appearances(content, mode):
                self._pools.setdefault(entry.pool or content.pool, []).append((content, entry))

    def resolve(self, id: str) -> str:
        """The full id for what the acting code wrote. It may be switched off."""
        if id in self._content:
            return id
        home, blueprint = self._guard.acting.home, self._guard.blueprint
        if known := self._resolved.get((id, home)):
            return known
        for full in map(blueprint.current_id, self.spellings(id, home)):
            if full in self._content or full in blueprint.off or full in blueprint.absent:
                self._resolved[id, home] = full
                return full
        error = unknown_id(blueprint, str(id), self._content)
        raise type(error)(str(error).replace("There", "there", 1))

    def find(self, id: str) -> Content | None:
        """The content with this id; None if it is switched off, or locked to whoever asks.

        No lock holds against an option, a tool or a test, which act in no plugin's name.
        """
        full = self.resolve(id)
        out = full in self._guard.off or (full in self._locks.locked and self._guard.acting.source)
        return None if out else self._content.get(full)

    def bring(self, id: str) -> Content | None:
        """The same, to put into play. What those bring in is open for the rest of the run."""
        if not self._guard.acting.source:
            self._locks.lift(self.resolve(id))
        return self.find(id)

    def spawnable(self, id: str) -> int:
        """The kind to spawn for an id; 0 if it is switched off."""
        content = self.bring(id)
        if content is None:
            return 0
        if not isinstance(content, Body) or isinstance(content, Mode):
            raise UsageError(f"'{content.id}' is a {content.kind}, which cannot be spawned")
        return self.index[content.id]

    def spellings(self, name: str, home: str) -> Iterable[str]:
        """What a name may mean, with old ids last."""
        homes = (home, self.mode.provenance.source, STOCK)
        spellings = (name, *(f"{namespace}:{name}" for namespace in homes))
        return sorted(spellings, key=self._guard.blueprint.renamed.__contains__)

    def mask(self, label: str, home: str) -> bytes:
        """Which kinds have a label as their id, kind or tag. An empty label selects all."""
        mask = self.masks.get((label, home), b"")
        for spelling in () if mask else self.spellings(label, home):
            mask = bytes([0, *(not label or it.matches(spelling) for it in self.bodies[1:])])
            self.masks[label, home] = mask
            if any(mask):
                break
        return mask

    def labelled(self, label: str) -> bytes:
        """The same, for a label that the acting code wrote."""
        return self.mask(label, self._guard.acting.home)

    def pool(self, name: str, time: float) -> list[tuple[Content, float]]:
        """What may be drawn from a pool at a time, with the weights."""
        weights: dict[Content, float] = {}
        for content, entry in self._pools.get(name, ()):
            out = content.id in self._guard.off or content.id in self._locks.locked
            if entry.after <= time < entry.until and not out:
                weights[content] = weights.get(content, 0) + entry.weight
        return list(weights.items())

    def prefab(self, kind: int) -> Prefab:
        if kind not in self._prefabs:
            self._prefabs[kind] = self._make(kind)
        return self._prefabs[kind]

    def _make(self, kind: int) -> Prefab:
        body, table = self.bodies[kind], self._table
        values = starting_values(body, table.fields)
        if isinstance(body, Character):
            values |= figures(body, self.mode, self._content)
            values |= {name: values[name] * unit for name, unit in self.mode.units.items()}
        floats = {
            name: min(it.high, max(it.low, values[name])) for name, it in table.fields.items()
        }
        floats["prev_clock"] = -floats["attack_speed"]
        ints = {
            "kind": kind,
            "credit": kind,
            "role": layout.ROLES.index(body.role),
            "team": layout.TEAMS.index(body.team),
            "shape": layout.CIRCLE if body.role == "fighter" else layout.SHAPES.index(body.shape),
            "phasing": body.phasing,
            "detours": True,
            "hit_at": -RATE * 60,
        }
        return Prefab(
            array("d", [floats.get(name, 0) for name in table.at]),
            array("i", [ints.get(name, 0) for name in layout.INTS]),
        )
