"""Paints what is solid in a map into a grid. That decides runs, so its arithmetic is exact."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prismcade.core.content.tiled.files import ITEM
from prismcade.core.content.tiled.formats import Table
from prismcade.core.content.tiled.tilesets import Entry
from prismcade.core.sim.model.tilemap import Stamp
from prismcade.core.sim.physics import library

Points = NDArray[np.float64]
"""A row of x and y for each corner of an outline."""

#: Where walls do not keep to the tiles, each is cut into at most this many cells each way.
_SPLITS = (1, 2, 4, 8)
_FINEST, _MOST_FINE_CELLS = 2, 512 * 512
_SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
_SIDES = 24


class Solid(NamedTuple):
    """An outline, which stands once in each of some cells of the map."""

    points: Points
    kind: int
    columns: NDArray[np.intp] = np.zeros(1, np.intp)
    lines: NDArray[np.intp] = np.zeros(1, np.intp)


def turned(points: Points, degrees: float) -> Points:
    if not degrees:
        return points
    cos, sin = library.cos(math.radians(degrees)), library.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cos, sin = round(cos), round(sin)
    x, y = points.T
    return np.stack([x * cos - y * sin, x * sin + y * cos], axis=1)


def outline(shape: Table) -> Points:
    """Of an object that is no tile. A line's goes there and back, and a point's is one corner."""
    size = np.array([shape.number("width", low=0), shape.number("height", low=0)])
    corners = shape.tables("polygon") or shape.tables("polyline")
    if corners:
        points = np.array([[it.number("x"), it.number("y")] for it in corners], float)
        points = points if "polygon" in shape else np.concatenate([points, points[-2:0:-1]])
    elif shape.flag("ellipse"):
        turns = np.arange(_SIDES) * (math.tau / _SIDES)
        circle = np.stack([library.each(it, turns) for it in (library.cos, library.sin)], axis=1)
        points = (circle + 1) * size / 2
    else:
        points = _SQUARE * size if size.any() else np.zeros((1, 2))
    place: Points = np.array([shape.number("x"), shape.number("y")])
    return turned(points, shape.number("rotation")) + place


def outlines(entry: Entry, stamp: Stamp) -> Iterator[Points]:
    """Of a tile where it is shown: its collision shapes, or else its whole picture."""
    own = np.array(entry.tile.frames[0][0].part[2:], float)
    size = np.array([-stamp.width if stamp.flipped else stamp.width, stamp.height])
    shapes = [it for it in map(outline, entry.shapes) if len(it) > 1]
    for points in [it / own for it in shapes] or [_SQUARE]:
        yield turned((points - 0.5) * size, stamp.angle) + np.array([stamp.x, stamp.y])


def paint(
    solids: list[Solid], size: tuple[int, int], cell: tuple[int, int], spend: Callable[[int], None]
) -> NDArray[np.uint8]:
    """`size` is the map's in tiles. The grid is the coarsest that has every wall on its lines."""
    splits = [
        it
        for it in _SPLITS
        if it == 1
        or (min(cell) >= _FINEST * it and size[0] * size[1] * it * it <= _MOST_FINE_CELLS)
    ]
    tiles = [it.points / cell for it in solids]
    split = next((it for it in splits if all(_on_lines(each * it) for each in tiles)), splits[-1])
    grid = np.zeros((size[1] * split, size[0] * split), np.uint8)
    for solid, points in zip(solids, tiles, strict=True):
        columns, lines = solid.columns * split, solid.lines * split
        # Only the part that some copy puts on the map is worked out.
        low = -np.array([columns.max(), lines.max()])
        high = np.array(grid.shape[::-1]) - [columns.min(), lines.min()]
        down, across = _covered(points * split, low, high, spend)
        spend(len(down) * len(lines))
        for start in range(0, len(lines), step := 1 + 1_000_000 // (1 + len(down))):
            y = (lines[start : start + step, None] + down).ravel()
            x = (columns[start : start + step, None] + across).ravel()
            inside = (x >= 0) & (y >= 0) & (x < grid.shape[1]) & (y < grid.shape[0])
            grid[y[inside], x[inside]] |= solid.kind
    return grid


def _on_lines(points: Points) -> bool:
    sides = points - np.roll(points, 1, axis=0)
    return bool(
        (np.abs(points - points.round()) < 0.01).all() and (np.abs(sides) < 0.02).any(1).all()
    )


def _covered(
    points: Points, low: Any, high: Any, spend: Callable[[int], None]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The lines and columns of the cells, between two corners, whose middles an outline holds.
    One that is too thin to be sure of holding any has all the cells that its sides cross."""
    left, top = np.clip(np.floor(points.min(0)), low, high).astype(int).tolist()
    right, bottom = np.clip(np.floor(points.max(0)) + 1, low, high).astype(int).tolist()
    spend((ITEM + (right - left) * (bottom - top) // 8) * len(points))
    x, y = np.arange(left, right) + 0.5, np.arange(top, bottom)[:, None] + 0.5
    inside = np.zeros((bottom - top, right - left), bool)
    sides = list(zip(points.tolist(), np.roll(points, 1, axis=0).tolist(), strict=True))
    area = length = 0.0
    for (x1, y1), (x2, y2) in sides:
        area += x1 * y2 - x2 * y1
        length += max(abs(x2 - x1), abs(y2 - y1))
        if abs(y2 - y1) > 1e-9:
            inside ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * ((x2 - x1) / (y2 - y1)))
    if abs(area) < length * 0.49 or (abs(area) < length * 1.5 and not _on_lines(points.round())):
        for (x1, y1), (x2, y2) in sides:
            dx, dy = x2 - x1, y2 - y1
            near = np.abs((x - x1) * dy - (y - y1) * dx) <= max(abs(dx), abs(dy)) / 2
            near &= (x >= min(x1, x2) - 0.5) & (x <= max(x1, x2) + 0.5)
            inside |= near & (y >= min(y1, y2) - 0.5) & (y <= max(y1, y2) + 0.5)
    down, across = inside.nonzero()
    return down + top, across + left
