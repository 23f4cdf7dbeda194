"""The narrow phase: whether a shape touches a circle, at any moment of the tick."""

from __future__ import annotations

import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.columns import Floats, Mask, Points, Rows, Table
from prismcade.core.sim.physics.arrays import points

_TINY, _ROUNDING = c.real(1e-9), c.real(0.005)
_ZERO, _HALF, _ONE = c.real(0), c.real(0.5), c.real(1)


def extents(table: Table) -> Floats:
    """For every row in use, no less than how far its shape reaches from its place."""
    f, top = table.f, table.top
    result = f["width"][:top] + f["height"][:top]
    result *= _HALF
    result += f["radius"][:top]
    result += f["length"][:top]
    return result


def paths(table: Table) -> tuple[Points, Floats]:
    """For every row in use: the middle of this tick's move, and at least half its length."""
    f, top = table.f, table.top
    x, y = f["x"][:top], f["y"][:top]
    half_x, half_y = (x - f["prev_x"][:top]) * _HALF, (y - f["prev_y"][:top]) * _HALF
    sway: Floats = np.abs(half_x) + np.abs(half_y) + _ROUNDING
    return points(x - half_x, y - half_y), sway


def touches(table: Table, probes: Rows, targets: Rows) -> tuple[Mask, Floats]:
    """Which pairs touch, and how far apart they began (squared).

    Motion is taken relative to the probe, so nothing tunnels however fast either one is. An arc
    is tested only where the tick ends.
    """
    f = table.f
    apart = table.moves.take(targets, 1) - table.moves.take(probes, 1)
    x0, y0, x1, y1 = apart[0], apart[1], apart[2], apart[3]  # unpacking an array is slower
    size = f["radius"][targets]
    limit = size + f["radius"][probes]
    squares = _to_segment(x0, y0, x1, y1)
    shapes = table.i["shape"][probes]
    for shape in set(shapes[shapes.nonzero()].tolist()):
        at = (shapes == shape).nonzero()[0]
        if shape == c.RECT:
            half = f["width"][probes[at]] * _HALF, f["height"][probes[at]] * _HALF
            squares[at], limit[at] = _to_box(x0[at], y0[at], x1[at], y1[at], *half), size[at]
        elif shape == c.BEAM:
            squares[at] = _to_beam(table, probes[at], x0[at], y0[at], x1[at], y1[at], limit[at])
        else:
            squares[at], limit[at] = _to_arc(table, probes[at], x1[at], y1[at]), size[at]
    return squares <= limit * limit, x0 * x0 + y0 * y0


def _to_segment(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """The squared distance from the origin to a segment."""
    dx, dy = x0 - x1, y0 - y1
    along = np.minimum(np.maximum((x0 * dx + y0 * dy) / (dx * dx + dy * dy + _TINY), _ZERO), _ONE)
    x, y = x0 - along * dx, y0 - along * dy
    squares: Floats = x * x + y * y
    return squares


def _to_box(
    x0: Floats, y0: Floats, x1: Floats, y1: Floats, half_x: Floats, half_y: Floats
) -> Floats:
    """The squared distance from a segment to a box round the origin."""
    # Unless they cross, the closest points are an end and the box, or a corner and the segment.
    ends_x = np.maximum(np.abs(np.array((x0, x1))) - half_x, _ZERO)
    ends_y = np.maximum(np.abs(np.array((y0, y1))) - half_y, _ZERO)
    corner_x = np.array((half_x, half_x, -half_x, -half_x))
    corner_y = np.array((half_y, -half_y, half_y, -half_y))
    squares: Floats = np.minimum(
        (ends_x * ends_x + ends_y * ends_y).min(axis=0),
        _to_segment(x0 - corner_x, y0 - corner_y, x1 - corner_x, y1 - corner_y).min(axis=0),
    )
    dx, dy = np.abs(x1 - x0), np.abs(y1 - y0)
    crosses = (np.abs(x0 + x1) <= 2 * half_x + dx) & (np.abs(y0 + y1) <= 2 * half_y + dy)
    crosses &= np.abs(x0 * (y1 - y0) - y0 * (x1 - x0)) <= half_x * dy + half_y * dx
    squares[crosses] = 0
    return squares


def _to_beam(
    table: Table, beams: Rows, x0: Floats, y0: Floats, x1: Floats, y1: Floats, limit: Floats
) -> Floats:
    """Seen along its own direction, a beam is a box with no height. Exact only near `limit`."""
    turn, half = np.radians(table.f["angle"][beams]), table.f["length"][beams] * _HALF
    cos, sin = np.cos(turn), np.sin(turn)
    end = x1 * cos + y1 * sin - half, y1 * cos - x1 * sin
    # Where the tick ends mostly settles it: either they touch, or the whole move is too short.
    gap: Floats = np.hypot(np.maximum(np.abs(end[0]) - half, _ZERO), end[1])
    beyond = gap - limit
    if not np.count_nonzero((beyond > -0.01) & (beyond < np.hypot(x1 - x0, y1 - y0) + 0.01)):
        return gap * gap
    start = x0 * cos + y0 * sin - half, y0 * cos - x0 * sin
    return _to_box(*start, *end, half, np.zeros_like(half))


def _to_arc(table: Table, arcs: Rows, x: Floats, y: Floats) -> Floats:
    """Turned back by as much as it lies outside the opening, a point is measured to one edge."""
    f = table.f
    outer, band = f["radius"][arcs], f["width"][arcs]
    inner = np.where(band > 0, np.maximum(outer - band, _ZERO), _ZERO)
    off = np.abs((np.degrees(np.arctan2(y, x)) - f["angle"][arcs] + 180) % 360 - 180)
    outside = np.radians(np.maximum(off - f["arc"][arcs] * _HALF, _ZERO))
    distance = np.hypot(x, y)
    along, across = distance * np.cos(outside), distance * np.sin(outside)
    gap = along - np.minimum(np.maximum(along, inner), outer)
    squares: Floats = gap * gap + across * across
    return squares
