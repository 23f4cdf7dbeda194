"""Keeps enemies out of each other.

Exact pairs undo overlaps. Alone they cannot hold up a large crowd that keeps walking inward, so
with `pressure` the squeezed also stop walking, and a pile too dense for pairs flows downhill.
"""

from __future__ import annotations

import numpy as np

from prismcade.core.sim.columns import Floats, Ints, Points
from prismcade.core.sim.definitions import Crowd
from prismcade.core.sim.grid import Grid, gather

#: With more candidates than this, an enemy is left to pressure alone.
_MOST_CANDIDATES = 32
#: How many enemies a cell of their own size holds before pressure builds.
_COMFORT = 1.5
#: An enemy's overlaps, as shares of its size, at which it starts to slow, and at which it stops.
_SQUEEZED, _STUCK = 0.4, 1.4


def separate(grid: Grid, ids: Ints, crowd: Crowd) -> tuple[Points, Floats] | None:
    """How far to move each circle, and the share of its own step to take back; None for nothing.

    `ids` are in the grid's order too.
    """
    places, radius = grid.places, grid.radius
    moves, moved = np.zeros(len(places), np.complex64), False
    squeeze = np.zeros(len(places), np.float32)
    for first, second in grid.neighbours(_MOST_CANDIDATES if crowd.pressure else 0):
        offset = gather(places, second)
        offset -= gather(places, first)
        distance = np.abs(offset)
        apart = 2 * grid.uniform or gather(radius, first) + gather(radius, second)
        close = (distance < apart).nonzero()[0]
        if not len(close):
            continue
        moved, first, second = True, gather(first, close), gather(second, close)
        offset, distance = gather(offset, close), gather(distance, close)
        if distance.item(distance.argmin()) < 1e-4:
            same = distance < 1e-4
            offset[same], distance[same] = _nudge(ids[first[same]] * 31 + ids[second[same]]), 1
        apart = apart if isinstance(apart, float) else gather(apart, close)
        if crowd.pressure:
            overlap = 1 - distance / apart
            np.add.at(squeeze, first, overlap)
            np.add.at(squeeze, second, overlap)
        if isinstance(apart, float):
            offset *= (apart * crowd.separation / 2) / distance - crowd.separation / 2
            np.add.at(moves, second, offset)
            np.subtract.at(moves, first, offset)
        else:
            # The larger body gives way less.
            offset *= (apart - distance) * crowd.separation / distance
            part = offset * (gather(radius, first) / apart)
            np.add.at(moves, second, part)
            np.add.at(moves, first, part - offset)
    if crowd.pressure and grid.cells is not None:
        moved |= _add_pressure(grid, ids, crowd.pressure, moves, squeeze)
    if not moved:
        return None
    # Many pushes at once must not throw anyone further than its own size.
    length = np.abs(moves)
    if len(far := (length > radius).nonzero()[0]):
        limit = np.maximum(radius[far], 1)
        moves[far] *= limit / np.maximum(length[far], limit)
    if crowd.pressure:
        share = (squeeze * crowd.pressure - _SQUEEZED) / (_STUCK - _SQUEEZED)
        squeeze = np.minimum(np.maximum(share, 0), 1)
    return moves, squeeze


def _add_pressure(grid: Grid, ids: Ints, strength: float, moves: Points, squeeze: Floats) -> bool:
    assert grid.cells is not None
    comfort = _COMFORT * (grid.cell / (2 * max(grid.reach, 2))) ** 2
    own = grid.counts.take(grid.cells)
    dense = (own > min(comfort + 2, _MOST_CANDIDATES / 5)).nonzero()[0]
    if not len(dense):
        return False
    cells, counts, across = grid.cells.take(dense), grid.counts, grid.columns
    downhill = counts[cells - 1] - counts[cells + 1]
    downhill = downhill + 1j * (counts[cells - across] - counts[cells + across])
    shake = np.maximum(own.take(dense) / comfort - 4, 0)
    moves[dense] += (downhill * (0.3 / comfort) + _nudge(ids.take(dense)) * shake) * strength
    squeeze[dense] += own.take(dense) / comfort - 1
    return True


def _nudge(ids: Ints) -> Points:
    """A direction for each id: bodies on exactly one spot have no other way to part."""
    return _DIRECTIONS.take(ids % len(_DIRECTIONS))


_DIRECTIONS: Points = np.exp(2j * np.pi * 0.6180339887498949 * np.arange(1021)).astype(np.complex64)
