"""A path, as straight legs with a turn at the end of each."""

import math

import attrs
import numpy as np

from prismcade import exact
from prismcade.plugins.kit.patterns.flight import Floats

Points = tuple[tuple[float, float], ...]

#: A smooth path has legs of about this length, but only so many from one point to the next.
_LEG, _FEWEST, _MOST = 12, 4, 32


@attrs.frozen
class Legs:
    """Leg 0 leads up to the path, along x. A path that does not loop ends in an endless leg."""

    start: tuple[float, float]
    corners: Floats
    """Rows with a column for the end of each leg: the turn there in degrees, and the next leg with
    its length."""


def _smoothed(points: Floats, loop: bool) -> Floats:
    """The Catmull-Rom spline through some points. A loop's ends meet with no corner."""
    first, last = points[1] - points[0], points[-1] - points[-2]
    before, after = (last, first) if loop else (first, last)
    around = np.vstack([points[0] - before, points, points[-1] + after])[:, None]
    a, b, c, d = around[:-3], around[1:-2], around[2:-1], around[3:]
    widest = exact.hypot(*np.diff(points, axis=0).T).max()
    pieces = min(max(math.ceil(widest / _LEG), _FEWEST), _MOST)
    t = (np.arange(pieces) / pieces)[:, None]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([curve.reshape(-1, 2), points[-1]])


def _distinct(points: Floats) -> Floats:
    moves = abs(np.diff(points, axis=0)).max(axis=1) > 1e-6
    kept: Floats = points[np.append(True, moves)]
    return kept


def legs_of(path: Points, smooth: bool, loop: bool) -> Legs:
    """Raises ValueError for a path that goes nowhere."""
    points = _distinct(np.array(path, float))
    if len(points) < 2:
        raise ValueError("The path goes nowhere: it needs a point away from where it starts.")
    if smooth:
        points = _distinct(_smoothed(points, loop))
    dx, dy = np.diff(points, axis=0).T
    lengths = np.append(0, exact.hypot(dx, dy))
    headings = np.append(0, exact.atan2(dy, dx))
    next = np.append(np.arange(1, len(lengths)), 1 if loop else len(dx))
    if not loop:
        lengths[-1] = 1e11
    turns = (headings[next] - headings + np.pi) % (2 * np.pi) - np.pi
    corners = np.degrees(turns), next, lengths[next]
    return Legs((points[0, 0], points[0, 1]), np.array(corners))
