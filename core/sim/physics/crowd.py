"""Keeps enemies out of each other.

Exact pairs undo overlaps. Alone they cannot hold up a large crowd that keeps walking inward, so
with `pressure` the squeezed also stop walking, and a pile too dense for pairs flows downhill.
"""

from __future__ import annotations

import math

import numpy as np

from prismcade.core.sim.entities.columns import Floats, Ints, Points, Rows, real
from prismcade.core.sim.model.definitions import Crowd
from prismcade.core.sim.physics.arrays import bounds, gather
from prismcade.core.sim.physics.circles import Circles
from prismcade.core.sim.physics.overlaps import Overlaps, nudge

#: A crowd of up to this many can afford all its pairs, however it is piled.
_FEW = 400
#: In a larger one, an enemy with more candidates than this is left to pressure alone.
_MOST_CANDIDATES = 32
#: How many enemies a cell of their own size holds before pressure builds.
_COMFORT = 1.5
#: An enemy's overlaps, as shares of its size, at which it starts to slow, and at which it stops.
_SQUEEZED, _STUCK = 0.4, 1.4
_ZERO, _ONE = real(0), real(1)


def separate(circles: Circles, ids: Ints, crowd: Crowd) -> tuple[Points, Floats] | None:
    """How far to move each circle, and the share of its own step to take back; None for nothing.

    `ids` are in the sorted order too.
    """
    overlaps = Overlaps(circles, ids, crowd.pressure > 0)
    flowing = crowd.pressure > 0 and len(ids) > _FEW
    for first, second in circles.neighbours(_MOST_CANDIDATES if flowing else 0):
        overlaps.add(first, second)
    if not (overlaps.found or flowing):
        return None
    moves, squeeze = overlaps.moves(crowd.separation), overlaps.squeeze
    if flowing:
        _flow(circles, ids, crowd.pressure, moves, squeeze)
    # Many pushes at once must not throw anyone further than its own size.
    length = np.abs(moves)
    if len(far := (length > circles.radius).nonzero()[0]):
        limit = np.maximum(circles.radius[far], 1)
        moves[far] *= limit / np.maximum(length[far], limit)
    if crowd.pressure:
        share = (squeeze * crowd.pressure - _SQUEEZED) / (_STUCK - _SQUEEZED)
        squeeze = np.minimum(np.maximum(share, _ZERO), _ONE)
    return moves, squeeze


def _flow(circles: Circles, ids: Ints, strength: float, moves: Points, squeeze: Floats) -> None:
    """Add the pressure of a density grid to `moves` and `squeeze`."""
    size = 2 * max(circles.uniform or float(circles.radius.mean()), 2)
    cells, across, side = _cells(circles.places, size)
    counts = np.bincount(cells, minlength=int(bounds(cells)[1]) + across + 1)
    comfort, own = _COMFORT * (side / size) ** 2, gather(counts, cells)
    dense = (own > min(comfort + 2, _MOST_CANDIDATES / 5)).nonzero()[0]
    if not len(dense):
        return
    cells, crowding = cells[dense], own[dense] / comfort
    downhill = counts[cells - 1] - counts[cells + 1]
    downhill = downhill + 1j * (counts[cells - across] - counts[cells + across])
    shake = np.maximum(crowding - 4, 0)
    moves[dense] += (downhill * (0.3 / comfort) + nudge(ids[dense]) * shake) * strength
    squeeze[dense] += crowding - 1


def _cells(places: Points, size: float) -> tuple[Rows, int, float]:
    """Each place's cell in a grid with an empty border; the cells in a line; and their side."""
    x, y = places.real.copy(), places.imag.copy()
    (left, right), (top, bottom) = bounds(x), bounds(y)
    # A thin crowd gets larger cells, since each empty one costs time too.
    width, height, most = right - left, bottom - top, max(16_384, 8 * len(x))
    side = max(size, math.sqrt(width * height / most), (width + height) / most)
    across = int(width / side) + 4
    cells = ((y - top) / side + 1).astype(np.intp) * across
    cells += ((x - left) / side + 1).astype(np.intp)
    return cells, across, side
