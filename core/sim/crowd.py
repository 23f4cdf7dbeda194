"""Keeps enemies out of each other: exact pairs, helped by pressure where they are dense."""

from __future__ import annotations

import numpy as np

from prismcade.core.sim.columns import Floats, Ints
from prismcade.core.sim.definitions import Crowd
from prismcade.core.sim.grid import Grid

#: With more candidates than this, an enemy is left to pressure alone.
_MOST_CANDIDATES = 32
#: How many enemies a cell holds before pressure builds.
_COMFORT = 1.5


def separate(grid: Grid, ids: Ints, crowd: Crowd) -> tuple[Floats, Floats]:
    """How far to move each circle of the grid. `ids` are in the grid's order."""
    count = len(grid.x)
    move_x, move_y = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for first, second in grid.neighbours(_MOST_CANDIDATES if crowd.pressure else 0):
        dx = grid.x.take(second) - grid.x.take(first)
        dy = grid.y.take(second) - grid.y.take(first)
        squares = dx * dx + dy * dy
        apart = grid.radius.take(first) + grid.radius.take(second)
        close = (squares < apart * apart).nonzero()[0]
        if not len(close):
            continue
        first, second, apart = first.take(close), second.take(close), apart.take(close)
        dx, dy, distance = dx.take(close), dy.take(close), np.sqrt(squares.take(close))
        if np.count_nonzero(distance) < len(distance):
            same = distance == 0
            dx[same], dy[same] = _nudge(ids[first[same]] * 31 + ids[second[same]])
            distance[same] = 1
        push = (apart - distance) * np.float32(crowd.separation) / distance
        # The larger body gives way less.
        share = grid.radius.take(first) / apart
        for move, delta in ((move_x, dx * push), (move_y, dy * push)):
            part = delta * share
            np.add.at(move, second, part)
            np.add.at(move, first, part - delta)
    if crowd.pressure and grid.cells is not None:
        _add_pressure(grid, ids, crowd.pressure, move_x, move_y)
    # Many pushes at once must not throw anyone further than its own size.
    limit = np.maximum(grid.radius, np.float32(1))
    scale = limit / np.maximum(np.sqrt(move_x * move_x + move_y * move_y), limit)
    move_x *= scale
    move_y *= scale
    return move_x, move_y


def _add_pressure(grid: Grid, ids: Ints, strength: float, move_x: Floats, move_y: Floats) -> None:
    assert grid.cells is not None
    comfort = _COMFORT * (grid.cell / (2 * max(grid.reach, 2))) ** 2
    own = grid.counts.take(grid.cells)
    dense = (own > comfort + 1).nonzero()[0]
    if not len(dense):
        return
    cells, counts = grid.cells.take(dense), grid.counts
    shake = np.maximum(own.take(dense) / comfort - 4, 0) * strength
    nudge_x, nudge_y = _nudge(ids.take(dense))
    slope = 0.3 * strength / comfort
    move_x[dense] += (counts[cells - 1] - counts[cells + 1]) * slope + nudge_x * shake
    across = grid.columns
    move_y[dense] += (counts[cells - across] - counts[cells + across]) * slope + nudge_y * shake


def _nudge(ids: Ints) -> tuple[Floats, Floats]:
    """A direction for each id: bodies on exactly one spot have no other way to part."""
    turn = ((ids * 0.6180339887498949 % 1) * (2 * np.pi)).astype(np.float32)
    return np.cos(turn), np.sin(turn)
