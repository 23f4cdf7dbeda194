"""What each thing costs to paint, in pixels copied. The weights are measured ratios."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.physics import layout as c
from prismcade.core.sim.physics.layout import Floats

_SCREEN = VIEW[0] * VIEW[1]
_CALL, _CORNER, _FIGURE = 8_000, 4_000, 50_000
#: For a pixel of a translucent polygon, and for each of its rows, in view or not.
_WASHED, _ROW = 6, 300
#: A picture of more pixels than this is as good as made afresh each time: the cache holds few.
_LARGE, _AFRESH = 1_500_000, 40
_MOST_ROWS = 32_000


def picture(width: float, height: float) -> float:
    area = width * height
    return _CALL + area * (_AFRESH if area > _LARGE else 1)


def text(length: int, size: float) -> float:
    return _CALL + picture(min(length, 400) * size * 0.7, size * 1.5)


def box(width: float, height: float) -> float:
    return _CALL + 2 * min(max(width, 0), VIEW[0]) * min(max(height, 0), VIEW[1])


def circle(radius: float, stroke: float) -> float:
    side = 2 * max(radius, 0)
    area = min(side * side, _SCREEN, 4 * side * (stroke + 1) if stroke else math.inf)
    return _CALL + area * _WASHED + min(side, _MOST_ROWS) * _ROW


def polygon(points: Sequence[Point], stroke: float) -> float:
    if not points:
        return 0
    edges = zip(points, (*points[1:], *points[:1]), strict=True)
    lengths = [min(math.dist(*edge), _MOST_ROWS) for edge in edges]
    if stroke:
        area = sum(min(length * stroke, _SCREEN) for length in lengths)
    else:
        xs, ys = zip(*points, strict=True)
        area = min(max(xs) - min(xs), VIEW[0]) * min(max(ys) - min(ys), VIEW[1])
    # Filling sorts the edges that cross each row, and looks at all the others.
    crossing = sum(lengths) * (_ROW / 10 + (0 if stroke else len(points) / 20))
    return _CALL + len(points) * _CORNER + area * _WASHED + crossing


def sprites(radius: Floats) -> Floats:
    """For entities that are drawn as pictures in a batch, glow and all."""
    area = np.minimum(2.2 * radius + 20, 2200) ** 2
    work: Floats = np.where(area > _LARGE, area * _AFRESH, area)
    return work


def figures(
    shape: NDArray[np.integer], radius: Floats, width: Floats, height: Floats, length: Floats
) -> Floats:
    """For entities that are drawn as geometry, a few layers deep."""
    side = 2 * radius + 4
    across = np.select([shape == c.RECT, shape == c.BEAM], [width, length + side], side)
    down = np.where(shape == c.RECT, height, side)
    area = np.minimum(across, math.hypot(*VIEW)) * np.minimum(down, math.hypot(*VIEW))
    area = np.where((shape == c.ARC) & (width > 0), np.minimum(area, 4 * side * (width + 4)), area)
    rows = np.minimum(np.maximum(across, down), _MOST_ROWS)
    work: Floats = _FIGURE + np.minimum(area, _SCREEN) * (2 * _WASHED) + rows * _ROW
    return work
