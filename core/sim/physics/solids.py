"""Solids and the arena's edge: what blocks, and the nearest place that is free."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.physics import shapes
from prismcade.core.sim.physics.arrays import points
from prismcade.core.sim.physics.grid import sort_circles

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_RECT = c.whole(c.RECT)
_ZERO, _HALF, _STEP = c.real(0), c.real(0.5), c.real(c.STEP)


def way_out(
    table: c.Table, solids: c.Rows, x: c.Floats, y: c.Floats, radius: c.Floats
) -> tuple[c.Floats, c.Floats, c.Floats]:
    """For pairs of a solid and a circle: the unit vector out, and the depth (negative if clear).

    A solid is a rectangle, or else a circle.
    """
    f = table.f
    boxes = table.i["shape"][solids] == _RECT
    dx, dy = x - f["x"][solids], y - f["y"][solids]
    past_x, past_y, rounding = np.abs(dx), np.abs(dy), f["radius"][solids]
    if np.count_nonzero(boxes):
        half, rounding = boxes * _HALF, rounding * ~boxes
        past_x, past_y = past_x - f["width"][solids] * half, past_y - f["height"][solids] * half
    out_x, out_y = np.maximum(past_x, _ZERO), np.maximum(past_y, _ZERO)
    gap = np.sqrt(out_x * out_x + out_y * out_y)
    if np.count_nonzero(gap) < len(gap):
        # A centre that is inside leaves by the nearest side.
        inside, sideways = gap == 0, past_x >= past_y
        length = np.where(inside, np.float32(1), gap)
        gap[inside] = np.maximum(past_x, past_y)[inside]
        out_x[inside], out_y[inside] = sideways[inside], ~sideways[inside]
    else:
        length = gap
    depth = radius + rounding - gap
    return np.copysign(out_x / length, dx), np.copysign(out_y / length, dy), depth


def block(run: Run, solids: c.Rows, fighters: c.Rows) -> None:
    """Push fighters out of the solids that they overlap. Enemies that walk into one go round it."""
    table, f, player = run.table, run.table.f, run.world.player
    x, y = f["x"][fighters], f["y"][fighters]
    out_x, out_y, depth = way_out(table, solids, x, y, f["radius"][fighters])
    at = (depth > _ZERO).nonzero()[0]
    if not len(at):
        return
    solids, fighters, x, y = solids[at], fighters[at], x[at], y[at]
    out_x, out_y, depth = out_x[at], out_y[at], depth[at]
    vx, vy = f["vx"][fighters], f["vy"][fighters]
    # They pass on the side where the line to the player misses the solid's centre, and going that
    # way only confirms the choice. Their own steering would hold them behind a flat side.
    side = (player.x - x) * (f["y"][solids] - y) - (player.y - y) * (f["x"][solids] - x)
    slide = np.copysign(np.hypot(vx, vy), side) - (vy * out_x - vx * out_y)
    walking = (vx * out_x + vy * out_y < _ZERO) & (table.i["steered"][fighters] == 0)
    slide *= (walking & (fighters != player._row)) * _STEP
    np.add.at(f["x"], fighters, out_x * depth - out_y * slide)
    np.add.at(f["y"], fighters, out_y * depth + out_x * slide)


def confine(run: Run, held: c.Mask) -> None:
    """Hold entities inside the arena."""
    f, top = run.table.f, len(held)
    radius = f["radius"][:top]
    for place, size in ((f["x"][:top], run.mode.width), (f["y"][:top], run.mode.height)):
        inside = np.minimum(np.maximum(place, radius), size - radius)
        if len(rows := ((inside != place) & held).nonzero()[0]):
            place[rows] = inside[rows]


def free_places(
    run: Run, x: c.Floats, y: c.Floats, radius: c.Floats, walled: bool
) -> tuple[c.Floats, c.Floats]:
    """The nearest places where circles overlap no solid and, if `walled`, lie in the arena."""
    table, top = run.table, run.table.top
    in_use = table.i["state"][:top] != c.FREE
    solids = ((table.i["role"][:top] == c.SOLID) & in_use).nonzero()[0]
    x, y = x.copy(), y.copy()
    # Leaving one solid may lead into another, or out of the arena: later tries step further.
    for attempt in range(12):
        if walled:
            x = np.minimum(np.maximum(x, radius), run.mode.width - radius)
            y = np.minimum(np.maximum(y, radius), run.mode.height - radius)
        if not len(solids):
            break
        circles = sort_circles(x, y, radius, len(solids))
        centres = points(table.f["x"][solids], table.f["y"][solids])
        near, at = circles.touching(centres, shapes.extents(table)[solids])
        if not len(at):
            break
        at = circles.order[at]
        out_x, out_y, depth = way_out(table, solids[near], x[at], y[at], radius[at])
        stuck = depth > 0.01
        if not stuck.any():
            break
        at, depth = at[stuck], depth[stuck]
        if attempt < 2:
            x[at], y[at] = x[at] + out_x[stuck] * depth, y[at] + out_y[stuck] * depth
        else:
            step = (radius[at] + depth) * (attempt - 1)
            x[at], y[at] = (
                x[at] + step * np.cos(attempt * 2.4),
                y[at] + step * np.sin(attempt * 2.4),
            )
    return x, y


def make_room(run: Run, rows: c.Rows) -> None:
    """Move arriving fighters and pickups to the nearest free place."""
    table, f = run.table, run.table.f
    role = table.i["role"][rows]
    rows = rows[((role == c.FIGHTER) | (role == c.PICKUP)) & (table.i["phasing"][rows] == 0)]
    if len(rows):
        walled = run.mode.walls == "all"
        x, y = free_places(run, f["x"][rows], f["y"][rows], f["radius"][rows], walled)
        f["x"][rows] = f["prev_x"][rows] = x
        f["y"][rows] = f["prev_y"][rows] = y
