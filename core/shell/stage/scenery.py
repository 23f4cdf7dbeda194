"""A map's layers in a frame. Each is one crowd, of only the tiles that are in view.

Every edge of a tile is rounded to a whole pixel, and the tile is baked to fill just that, so there
are no seams at any scale. Large tiles and pictures are shown in pieces.
"""

import bisect
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import POSE, Box, Crowd, Owner, Picture
from prismcade.core.shell.paint.pixels import rgba
from prismcade.core.shell.paint.sprites import LARGEST
from prismcade.core.shell.paint.tiles import Cut, bake, span
from prismcade.core.shell.stage import work
from prismcade.core.shell.stage.budget import PAINTING
from prismcade.core.sim.model import tilemap
from prismcade.core.sim.model.markers import body_of
from prismcade.core.sim.model.tilemap import Look, Stamp, Tile, TileMap
from prismcade.core.sim.run import Run

#: The side of a piece in the arena's pixels, and the most that a tile or a layer is cut into.
_PIECE, _MOST_PIECES, _MOST_IN_A_LAYER = 256, 32, 4096
#: With more than this in view, a layer is over any budget.
_MOST_IN_VIEW = 100_000
#: What is in view is found again when the view has moved on by this many of the arena's pixels.
_STRIDE = 32

Numbers = NDArray[Any]
Window = tuple[float, float, float, float]
"""Left, top, right and bottom, in the map's pixels."""
Found = tuple[Numbers, Numbers, Numbers]
"""Which of a layer's stamps stand where."""


class _Layout(NamedTuple):
    poses: NDArray[np.void]
    """From the layer's own corner."""
    bakes: list[tuple[Tile, Cut, int, int]]
    claim: float


class _Layer:
    """Stamps, any number of times each. A subclass says where."""

    def __init__(self, look: Look, stamps: Sequence[tuple[Tile, Stamp]], scale: float) -> None:
        self.look, self._scale = look, scale
        red, green, blue, alpha = (round(it * 255) for it in look.tint)
        self._tint = red, green, blue, alpha
        self._pieces: list[tuple[Tile, Cut]] = []
        self._boxes: list[tuple[float, ...]] = []
        self._firsts = np.array([0, *accumulate(self._cut(*it) for it in stamps)])
        self._table = np.array(self._boxes).reshape(-1, 7).T
        x, y, half_x, half_y = self._table[:4]
        self.reach = [it.max(initial=0) for it in (half_x - x, half_y - y, half_x + x, half_y + y)]
        """How far any stamp goes left, up, right and down from its place."""
        self._key: object = None
        self._layout = _Layout(np.empty(0, POSE), [], 0)
        self._moving: list[int] = []
        self._pictures: list[tuple[Picture, Owner]] = []
        self._corner = 0, 0

    def _cut(self, tile: Tile, stamp: Stamp) -> int:
        sides = tile.frames[0][0].part[2:]
        most = _MOST_PIECES if len(self._pieces) < _MOST_IN_A_LAYER and not stamp.angle % 90 else 1
        columns, lines = (
            max(1, min(math.ceil(size * self._scale / _PIECE), side, most))
            for size, side in zip((stamp.width, stamp.height), sides, strict=True)
        )
        cos, sin = (round(it(math.radians(stamp.angle)), 12) for it in (math.cos, math.sin))
        for line in range(lines):
            top, bottom = (it / sides[1] * stamp.height for it in span(sides[1], line, lines))
            for column in range(columns):
                left, right = (
                    it / sides[0] * stamp.width for it in span(sides[0], column, columns)
                )
                x = (left + right - stamp.width) / (-2 if stamp.flipped else 2)
                y, width, height = (top + bottom - stamp.height) / 2, right - left, bottom - top
                middle = stamp.x + x * cos - y * sin, stamp.y + x * sin + y * cos
                across, down = (
                    abs(width * cos) + abs(height * sin),
                    abs(width * sin) + abs(height * cos),
                )
                self._boxes.append(
                    (*middle, across / 2, down / 2, width, height, stamp.angle % 180)
                )
                cut = Cut(
                    column, columns, line, lines, stamp.flipped, stamp.angle % 360, self._tint
                )
                self._pieces.append((tile, cut))
        return columns * lines

    def find(self, window: Window) -> Found | None:
        """Those that have their places in a window, in the order of drawing. None if too many."""
        raise NotImplementedError

    def look_at(self, pen: Painter, x: float, y: float) -> float:
        """Get ready to be drawn with its corner at a place. Gives the work that this will be."""
        left, top = pen.at(x, y)
        self._corner = round(left), round(top)
        start = pen.origin[0] - x, pen.origin[1] - y
        edges = [math.floor((it - 1) / _STRIDE) for it in start]
        edges += [
            math.ceil((it + size + 1) / _STRIDE) for it, size in zip(start, pen.view, strict=True)
        ]
        if self._key != (key := (edges, pen.scale)):
            a, b, c, d = (it * _STRIDE / self._scale for it in edges)
            self._key, self._layout = key, self._lay_out((a, b, c, d), pen.scale * self._scale)
            self._pictures = []
        return self._layout.claim

    def _lay_out(self, window: Window, scale: float) -> _Layout:
        (left, top, right, bottom), reach = window, self.reach
        found = self.find((left - reach[2], top - reach[3], right + reach[0], bottom + reach[1]))
        if found is None or (counts := np.diff(self._firsts)[found[0]]).sum() > _MOST_IN_VIEW:
            return _Layout(np.empty(0, POSE), [], math.inf)
        which = np.repeat(self._firsts[found[0]] - (counts.cumsum() - counts), counts)
        which += np.arange(len(which))
        x, y, half_x, half_y, width, height, angle = self._table[:, which]
        x, y = x + np.repeat(found[1], counts), y + np.repeat(found[2], counts)
        # Two tiles must round the edge that they share alike, whatever their own errors.
        x1, y1, x2, y2 = (
            np.floor(it * scale + 0.5001) for it in (x - half_x, y - half_y, x + half_x, y + half_y)
        )
        width = np.select([angle == 0, angle == 90], [x2 - x1, y2 - y1], (width * scale).round())
        height = np.select([angle == 0, angle == 90], [y2 - y1, x2 - x1], (height * scale).round())
        seen = (
            (x + half_x > left) & (x - half_x < right) & (y + half_y > top) & (y - half_y < bottom)
        )
        seen &= (np.minimum(width, height) > 0) & (np.maximum(width, height) <= LARGEST)
        keys = ((which * 8192 + width) * 8192 + height)[seen].astype(np.int64)
        distinct, numbers = np.unique(keys, return_inverse=True)
        poses = np.zeros(len(keys), POSE)
        poses["picture"], poses["x"], poses["y"] = numbers, (x1 + x2)[seen] / 2, (y1 + y2)[seen] / 2
        poses["scale_x"], poses["scale_y"], poses["color"] = 1, 1, 0xFFFFFFFF
        bakes = [(*self._pieces[it >> 26], it >> 13 & 8191, it & 8191) for it in distinct.tolist()]
        return _Layout(poses, bakes, work.tiles(4 * (half_x * half_y)[seen] * self._scale**2))

    def draw(self, pen: Painter, milliseconds: int, owner: str) -> None:
        poses, bakes, _ = self._layout
        if not bakes:
            return

        def picture(tile: Tile, *rest: Any) -> tuple[Picture, Owner]:
            return (bake, pen.sprites, _frame(tile, milliseconds), *rest), owner

        if not self._pictures:
            self._pictures = [picture(*it) for it in bakes]
            self._moving = [at for at, it in enumerate(bakes) if len(it[0].frames) > 1]
        pictures = self._pictures.copy()
        for at in self._moving:
            pictures[at] = picture(*bakes[at])
        poses = np.frombuffer(bytearray(poses.data), POSE)  # NumPy would copy field by field.
        poses["x"] += self._corner[0]
        poses["y"] += self._corner[1]
        pen.add(Crowd(pictures, poses, tiled=True))


def _frame(tile: Tile, milliseconds: int) -> tilemap.Picture:
    ends = list(accumulate(time for _, time in tile.frames))
    return tile.frames[bisect.bisect(ends, milliseconds % ends[-1])][0]


class _Tiles(_Layer):
    def __init__(self, layer: tilemap.TileLayer, map: TileMap, scale: float) -> None:
        self._cells, self._map = layer.cells, map
        self._numbers = np.unique(layer.cells[layer.cells > 0])
        tiles = [(it, map.tiles[it & tilemap.TILE_BITS]) for it in self._numbers.tolist()]
        stamps = [(tile, tilemap.stamp_in_cell(it, tile, map.cell)) for it, tile in tiles]
        super().__init__(layer.look, stamps, scale)

    def find(self, window: Window) -> Found | None:
        (width, height), (across, down) = self._map.cell, self._map.order
        left, top, right, bottom = (
            max(0, math.ceil(it / size))
            for it, size in zip(window, (width, height) * 2, strict=True)
        )
        cells = self._cells[top:bottom, left:right]
        if cells.size > _MOST_IN_VIEW:
            return None
        lines, columns = cells.nonzero()
        if (across, down) != (1, 1):
            order = np.lexsort((columns * across, lines * down))
            lines, columns = lines[order], columns[order]
        stamps = self._numbers.searchsorted(cells[lines, columns])
        return stamps, (columns + left) * width, (lines + top) * height


class _Objects(_Layer):
    def __init__(self, look: Look, stamps: list[Stamp], map: TileMap, scale: float) -> None:
        kinds: dict[Stamp, int] = {}
        self._kinds = np.array(
            [kinds.setdefault(it._replace(x=0, y=0), len(kinds)) for it in stamps], np.intp
        )
        self._x, self._y = np.array([(it.x, it.y) for it in stamps]).reshape(-1, 2).T
        super().__init__(look, [(map.tiles[it.tile], it) for it in kinds], scale)

    def find(self, window: Window) -> Found:
        x, y = self._x, self._y
        inside = (x > window[0]) & (y > window[1]) & (x < window[2]) & (y < window[3])
        return self._kinds[inside], x[inside], y[inside]


class _Image(_Layer):
    def __init__(self, layer: tilemap.ImageLayer, scale: float) -> None:
        self._size, self._repeats = layer.picture.size, layer.repeats
        tile = Tile(((layer.picture, 1),), self._size, (0, 0), False)
        super().__init__(layer.look, [(tile, tilemap.stamp(0, tile, (0, 0, *self._size)))], scale)

    def find(self, window: Window) -> Found | None:
        across, down = (
            np.arange(math.ceil(start / size), math.ceil(end / size)) * size if repeats else [0]
            for start, end, size, repeats in zip(
                window, window[2:], self._size, self._repeats, strict=False
            )
        )
        if len(across) * len(down) > _MOST_IN_VIEW:
            return None
        x, y = np.tile(across, len(down)), np.repeat(down, len(across))
        return np.zeros(len(x), np.intp), x, y


class Scenery:
    """Call `look` in each frame, and then `draw` below and above the entities."""

    def __init__(self, run: Run, map: TileMap) -> None:
        mode, blueprint = run.mode, run.blueprint
        self.name = f"{mode.id}/map"
        """As a drawing of the painting budget."""
        self._scale = scale = mode.provenance.map_scale
        self._still = map.parallax_origin[0] * scale, map.parallax_origin[1] * scale
        self._color = "" if "backdrop" in mode.provenance.written else map.color
        self._layers: list[_Layer] = []
        for layer in map.layers:
            if isinstance(layer, tilemap.TileLayer):
                self._layers.append(_Tiles(layer, map, scale))
            elif isinstance(layer, tilemap.ImageLayer):
                self._layers.append(_Image(layer, scale))
            else:
                stamps = [
                    stamp
                    for stamp, type in layer.stamps
                    if type != tilemap.PLAYER
                    and not (type and body_of(type, mode, blueprint.content, blueprint.renamed))
                ]
                self._layers.append(_Objects(layer.look, stamps, map, scale))

    def look(self, pen: Painter) -> dict[str, float]:
        """Gives the work of drawing it with this pen."""
        away = [
            at + size / 2 - still
            for at, size, still in zip(pen.origin, pen.view, self._still, strict=True)
        ]
        claim = 0.0
        for layer in self._layers:
            look = layer.look
            x = look.x * self._scale + away[0] * (1 - look.parallax[0])
            y = look.y * self._scale + away[1] * (1 - look.parallax[1])
            claim += layer.look_at(pen, x, y)
            if claim > PAINTING:
                break
        return {self.name: claim}

    def fill(self, pen: Painter) -> bool:
        """Paint the map's background colour, if that takes the place of the backdrop."""
        if self._color:
            pen.add(Box(pen.edges, rgba(self._color)))
        return bool(self._color)

    def draw(self, pen: Painter, seconds: float, above: bool) -> None:
        for layer in self._layers:
            if layer.look.above == above:
                layer.draw(pen, int(seconds * 1000), self.name)
