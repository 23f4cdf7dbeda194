"""Reads an orthogonal map: its layers, its objects and its walls."""

import hashlib
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prismcade.core.content.files import NESTING_LIMIT
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import Source
from prismcade.core.content.tiled import walls
from prismcade.core.content.tiled.files import ITEM, Files
from prismcade.core.content.tiled.formats import Table, is_set, read_cells
from prismcade.core.content.tiled.tilesets import Tilesets
from prismcade.core.sim.model import tilemap
from prismcade.core.sim.model.tilemap import MOST_CELLS, TALL, WALL, Look, Marker, Stamp, TileMap

MOST_LAYERS = 256
MOST_OBJECTS = 10_000

Patch = tuple[int, int, NDArray[np.uint32]]
"""Tiles, with the column and the line of the first."""


class _Layer(NamedTuple):
    """A layer with all that it takes from its groups."""

    table: Table
    look: Look
    visible: bool
    properties: dict[str, Any]


def reader(source: Source) -> Callable[[Path], TileMap]:
    """What reads the maps of one source. It raises FileError."""
    return partial(_read_map, Files(source))


def _read_map(files: Files, path: Path) -> TileMap:
    files.used = {str(path): None}
    table = files.read(path)
    if table.text("type", "map") != "map" or "orientation" not in table:
        raise table.error("This is not a Tiled map.")
    if (orientation := table.text("orientation")) != "orthogonal":
        raise table.error(f"The map is {shown(orientation)}. Only orthogonal maps are supported.")
    return _Reader(table, files).read()


def _wall(properties: dict[str, Any]) -> int:
    if not is_set(properties, "solid"):
        return 0
    return WALL if is_set(properties, "low") else WALL | TALL


def _kept(properties: dict[str, Any]) -> dict[str, Any]:
    return {name: properties[name] for name in ("solid", "low", "above") if name in properties}


def _either(layer: dict[str, Any], own: dict[str, Any]) -> int:
    """A tile or an object is wall if it or its layer says so."""
    return _wall(layer | _kept(own) | ({"solid": True} if is_set(layer, "solid") else {}))


class _Reader:
    def __init__(self, table: Table, files: Files) -> None:
        self._table, self._files = table, files
        self._cell = (
            table.whole("tilewidth", None, 1, 4096),
            table.whole("tileheight", None, 1, 4096),
        )
        self._tilesets = Tilesets(table, files, self._cell)
        self._solids: list[walls.Solid] = []
        self._markers: list[Marker] = []
        self._layers = self._objects = 0

    def _spend(self, work: int) -> None:
        self._files.spend(self._table, work)

    def read(self) -> TileMap:
        table, cell = self._table, self._cell
        layers = list(self._flatten(_Layer(table, Look(), True, {}), 0))
        patches = [self._patches(it.table) for it in layers]
        left, top, columns, lines = self._bounds([it for each in patches for it in each])
        shown_layers: list[tilemap.Layer] = []
        for layer, own in zip(layers, patches, strict=True):
            type, look = layer.table.text("type"), layer.look
            moved = look._replace(x=look.x - left * cell[0], y=look.y - top * cell[1])
            made: tilemap.Layer | None = None
            if type == "tilelayer":
                made = self._tiles(layer, self._joined(own, left, top, columns, lines))
            elif type == "objectgroup":
                made = self._object_layer(layer._replace(look=moved))
            elif type == "imagelayer" and layer.table.text("image"):
                repeats = layer.table.flag("repeatx"), layer.table.flag("repeaty")
                made = tilemap.ImageLayer(moved, self._files.picture(layer.table), repeats)
            if made and layer.visible and look.tint[3]:
                shown_layers.append(made)
        self._spend(columns * lines)
        grid = walls.paint(self._solids, (columns, lines), cell, self._spend)
        size, order = (columns * cell[0], lines * cell[1]), table.text("renderorder")
        facts = repr((size, grid.shape, self._markers)).encode() + grid.tobytes()
        return TileMap(
            size=size,
            cell=cell,
            tiles={number: it.tile for number, it in self._tilesets.entries.items()},
            layers=tuple(shown_layers),
            order=(-1 if order.startswith("left") else 1, -1 if order.endswith("up") else 1),
            parallax_origin=(
                table.number("parallaxoriginx") - left * cell[0],
                table.number("parallaxoriginy") - top * cell[1],
            ),
            color=table.color("backgroundcolor")[0],
            markers=tuple(self._markers),
            walls=grid,
            source=self._files.source.name,
            files=tuple(self._files.used),
            digest=hashlib.blake2b(facts, digest_size=4).hexdigest(),
        )

    def _flatten(self, group: _Layer, depth: int) -> Iterator[_Layer]:
        for table in group.table.tables("layers"):
            self._layers += 1
            if self._layers > MOST_LAYERS or depth >= NESTING_LIMIT:
                limit = f"{MOST_LAYERS} layers, in groups {NESTING_LIMIT} deep"
                raise self._table.error(f"It has over the limit of {limit}.")
            outer, properties = group.look, group.properties | _kept(table.properties())
            color, alpha = table.color("tintcolor")
            red, green, blue = (it / 255 for it in bytes.fromhex(color[1:] or "ffffff"))
            alpha *= table.number("opacity", 1, 0, 1)
            tint = outer.tint
            look = Look(
                outer.x + table.number("offsetx"),
                outer.y + table.number("offsety"),
                (tint[0] * red, tint[1] * green, tint[2] * blue, tint[3] * alpha),
                (
                    outer.parallax[0] * table.number("parallaxx", 1, -1000, 1000),
                    outer.parallax[1] * table.number("parallaxy", 1, -1000, 1000),
                ),
                is_set(properties, "above"),
            )
            layer = _Layer(table, look, group.visible and table.flag("visible", True), properties)
            yield from self._flatten(layer, depth + 1) if table.text("type") == "group" else [layer]

    def _fit(self, columns: int, lines: int) -> None:
        if columns * lines > MOST_CELLS:
            limit = f"over the limit of {MOST_CELLS:,} (such as 1024 x 1024)"
            raise self._table.error(f"It is {columns:,} x {lines:,} tiles, {limit}.")

    def _patches(self, layer: Table) -> list[Patch]:
        if layer.text("type") != "tilelayer":
            return []
        patches, endless = [], self._table.flag("infinite")
        for part in layer.tables("chunks") if endless or "chunks" in layer else [layer]:
            width, height = (part.whole(it, self._table.whole(it)) for it in ("width", "height"))
            self._fit(width, height)
            self._spend(ITEM + width * height)
            cells = read_cells(layer, part, width, height)
            patches.append((int(part.number("x")), int(part.number("y")), cells))
        return patches

    def _bounds(self, patches: list[Patch]) -> tuple[int, int, int, int]:
        """In tiles. An infinite map ends where its tiles do."""
        xs: list[int] = []
        ys: list[int] = []
        for left, top, cells in patches if self._table.flag("infinite") else ():
            if cells.any():
                xs += (np.flatnonzero(cells.any(0))[[0, -1]] + [left, left + 1]).tolist()
                ys += (np.flatnonzero(cells.any(1))[[0, -1]] + [top, top + 1]).tolist()
        xs = xs or [0, self._table.whole("width", None, 1)]
        ys = ys or [0, self._table.whole("height", None, 1)]
        self._fit(max(xs) - min(xs), max(ys) - min(ys))
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

    def _joined(
        self, patches: list[Patch], left: int, top: int, columns: int, lines: int
    ) -> NDArray[np.uint32]:
        self._spend(columns * lines)
        whole = np.zeros((lines, columns), np.uint32)
        for x, y, cells in patches:
            x, y = x - left, y - top
            room = whole[max(y, 0) :, max(x, 0) :]
            part = cells[max(-y, 0) :, max(-x, 0) :][: room.shape[0], : room.shape[1]]
            room[: part.shape[0], : part.shape[1]] = part
        whole[whole & tilemap.TILE_BITS == 0] = 0
        return whole

    def _tiles(self, layer: _Layer, cells: NDArray[np.uint32]) -> tilemap.TileLayer:
        used = np.sort(cells, axis=None)
        # Tiles whose walls have one outline are painted together.
        alike: dict[tuple[bytes, int], tuple[walls.Points, list[int]]] = {}
        for number in used[np.diff(used, prepend=0) > 0].tolist():
            entry = self._tilesets[number]
            if kind := _either(layer.properties, entry.properties):
                stamp = tilemap.stamp_in_cell(number, entry.tile, self._cell)
                for points in self._outlines(stamp, layer.look):
                    alike.setdefault((points.tobytes(), kind), (points, []))[1].append(number)
        for (_, kind), (points, numbers) in alike.items():
            self._spend(cells.size // 4)
            lines, columns = np.isin(cells, numbers).nonzero()
            self._solids.append(walls.Solid(points, kind, columns, lines))
        return tilemap.TileLayer(layer.look, cells)

    def _outlines(self, stamp: Stamp, look: Look) -> Iterator[walls.Points]:
        entry = self._tilesets[stamp.tile]
        self._spend(ITEM * len(entry.shapes))
        for points in walls.outlines(entry, stamp):
            self._spend(ITEM + 20 * len(points))
            yield points + np.array([look.x, look.y])

    def _completed(self, own: Table) -> tuple[Table, dict[str, Any]]:
        """An object with what its template gives it, and its properties."""
        if "template" not in own:
            return own, own.properties()
        template = self._files.read(self._files.find(own, "template"))
        base = template.table("object")
        self._spend(len(base.data) + 20 * base.count("properties"))
        data = base.data | own.data | {"type": own.type or base.type}
        if "gid" in base and "gid" not in own:
            data["gid"] = self._tilesets.adopt(base.whole("gid"), template.table("tileset"))
        return Table(data, own.file), base.properties() | own.properties()

    def _stamp(self, shape: Table, number: int) -> Stamp:
        """A tile object hangs from its place, most often by its bottom left, and turns about it."""
        entry, angle = self._tilesets[number], shape.number("rotation")
        width = shape.number("width", low=0) or entry.tile.frames[0][0].part[2]
        height = shape.number("height", low=0) or entry.tile.frames[0][0].part[3]
        box = -entry.anchor[0] * width, -entry.anchor[1] * height, width, height
        stamp = tilemap.stamp(number, entry.tile, box)
        x, y = walls.turned(np.array([[stamp.x, stamp.y]]), angle)[0].tolist()
        x, y = x + shape.number("x"), y + shape.number("y")
        return stamp._replace(x=x, y=y, angle=stamp.angle + angle)

    def _object_layer(self, layer: _Layer) -> tilemap.ObjectLayer | None:
        stamps, look = [], layer.look
        for each in layer.table.tables("objects"):
            self._objects += 1
            if self._objects > MOST_OBJECTS:
                raise self._table.error(f"It has over the limit of {MOST_OBJECTS:,} objects.")
            shape, properties = self._completed(each)
            type, number = shape.type, shape.whole("gid", low=-(2**31)) % 2**32
            if number & tilemap.TILE_BITS:
                entry, stamp = self._tilesets[number], self._stamp(shape, number)
                type, properties = type or entry.type, entry.properties | properties
                x, y, outlines = stamp.x, stamp.y, self._outlines(stamp, look)
                if shape.flag("visible", True):
                    stamps.append((shape.number("y"), stamp, type))
            else:
                points = walls.outline(shape)
                self._spend(20 * len(points))
                x, y = ((points.min(0) + points.max(0)) / 2).tolist()
                outlines = iter([points + np.array([look.x, look.y])] * (len(points) > 1))
            self._spend(ITEM + 20 * len(properties))
            if kind := _either(layer.properties, properties):
                self._solids += [walls.Solid(it, kind) for it in outlines]
            if type or shape.text("name"):
                numbers = [
                    (name, it)
                    for name, it in sorted(properties.items())
                    if isinstance(it, float) and math.isfinite(it)
                ]
                place = x + look.x, y + look.y
                self._markers.append(Marker(type, shape.text("name"), *place, tuple(numbers)))
        if layer.table.text("draworder") != "index":
            stamps.sort(key=lambda it: it[0])
        return tilemap.ObjectLayer(look, tuple(it[1:] for it in stamps)) if stamps else None
