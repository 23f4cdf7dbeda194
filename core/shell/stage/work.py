"""What each thing costs to paint, in pixels copied. The weights are measured ratios."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from prismcade.core.shell.paint.painter import LONGEST_FIGURE
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW

_SCREEN = VIEW[0] * VIEW[1]
_CALL, _CORNER, _FIGURE = 8_000, 4_000, 50_000
#: For a pixel of a translucent polygon, and for each of its rows, in view or not.
_WASHED, _ROW = 6, 300
#: A picture of more pixels than this is as good as made afresh each time: the cache holds few.
LARGE, _AFRESH = 1_500_000, 40
_TILE = 2_000
_MOST_ROWS = 32_000
ENTITIES = np.array([1, _AFRESH, _FIGURE, 2 * _WASHED, _ROW], float)
"""For what c/poses.c measures: the area of small and of large sprites, and the number, area and
rows of figures, which are a few layers deep."""


def picture(width: float, height: float) -> float:
    area = width * height
    return _CALL + area * (_AFRESH if area > LARGE else 1)


def tiles(areas: NDArray[np.float64]) -> float:
    return float((_TILE + areas * np.where(areas > LARGE, _AFRESH, 1)).sum())


def text(length: int, size: float, neon: bool) -> float:
    stamps = length if neon and length <= LONGEST_FIGURE else 1
    return _CALL * stamps + picture(min(length, 400) * size * 0.7, size * 1.5)


def box(width: float, height: float) -> float:
    if width <= 0 or height <= 0:
        return _CALL
    return _CALL + 2 * min(width, VIEW[0]) * min(height, VIEW[1])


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
