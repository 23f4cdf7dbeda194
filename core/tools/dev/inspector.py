"""Finds the entity at a place, and says what an author would ask about it."""

import inspect
import math
from pathlib import Path

import numpy as np

from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.physics import layout as c
from prismcade.core.sim.run import Run

#: A pointer this near to an entity is on it: a picture is often larger than its shape.
_SLACK = 20
#: These have lines of their own.
_APART = ("x", "y", "vx", "vy", "health", "max_health")


def entity_at(run: Run, x: float, y: float) -> Entity | None:
    """The smallest one whose shape covers a place. Gear and the mode have no place of their own."""
    table = run.table
    rows = (table.live() & (table.i["rank"][: table.top] == 0)).nonzero()[0]
    rows = rows[rows != run.kernel.sim.director]
    shape, dx, dy = table.i["shape"][rows], x - table.f["x"][rows], y - table.f["y"][rows]
    radius, width, height, length, angle = (
        table.f[it][rows] for it in ("radius", "width", "height", "length", "angle")
    )
    across, down = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    along = np.clip(dx * across + dy * down, 0, np.where(shape == c.BEAM, length, 0))
    gap = np.hypot(dx - along * across, dy - along * down) - radius
    gap = np.where(shape == c.RECT, np.maximum(abs(dx) - width / 2, abs(dy) - height / 2), gap)
    size = np.where(shape == c.RECT, np.maximum(width, height) / 2, radius)
    # One that the pointer is really on comes before one that it is only near.
    best = np.lexsort((gap, np.where(gap > 0, np.inf, size)))[:1]
    return run.records.handle(int(rows[best[0]])) if (gap[best] <= _SLACK).any() else None


def title(entity: Entity) -> str:
    return repr(entity)[1:-1]


def facts(run: Run, entity: Entity) -> list[tuple[str, str]]:
    """Labels and values. A field that has its default is left out."""
    body, owner = entity.content, entity.owner
    fields = [
        f"{name}={_figure(entity[name])}{_modified(run, entity, name)}"
        for name, field in run.table.fields.items()
        if name not in _APART and entity[name] != field.default
    ]
    flags = [it for it in ("hidden", "intangible", "phasing", "steered") if getattr(entity, it)]
    moving = entity.vx or entity.vy
    lasts = "" if math.isinf(entity.lifetime) else f", {_figure(entity.lifetime)} s to go"
    found = {
        "content": f"{body.name} ({body.kind})",
        "tags": ", ".join(body.tags),
        "role": ", ".join([entity.role, f"team {entity.team}", *flags]),
        "place": f"{entity.x:.0f}, {entity.y:.0f}",
        "velocity": f"{entity.vx:z.0f}, {entity.vy:z.0f}" if moving else "",
        "health": f"{_figure(entity.health)} of {_figure(entity.max_health)}",
        "age": f"{_figure(entity.age)} s{lasts}",
        "fields": ", ".join(fields),
        "owner": title(owner) if owner else "",
        "holds": ", ".join(f"{it.content.id} at rank {it.rank}" for it in entity.gear),
        "verbs": ", ".join(name.removeprefix(f"{STOCK}:") for name, _ in body.verbs) or "none",
        "script": ", ".join(_scripts(run, entity)) or "none",
    }
    return [(label, value) for label, value in found.items() if value]


def _figure(value: float) -> str:
    return f"{value:z.2f}".rstrip("0").rstrip(".")


def _modified(run: Run, entity: Entity, field: str) -> str:
    ratio = run.world.ratio(entity, field)
    return "" if math.isclose(ratio, 1) else f"(×{_figure(ratio)})"


def _scripts(run: Run, entity: Entity) -> list[str]:
    body = entity.content
    lua = [f"{Path(file).name} of {source}" for _, source, file in body.provenance.lua]
    if body.script or body.id not in run.blueprint.scripts:
        return lua
    script, author = run.blueprint.scripts[body.id]
    code = getattr(inspect.unwrap(script), "__code__", None)
    place = f"{Path(code.co_filename).name}:{code.co_firstlineno}" if code else "Python"
    return [f"{place} of {author.home}", *lua]
