"""A map's tilesets: what each tile's number stands for."""

import bisect
from typing import Any, NamedTuple

from prismcade.core.content.tiled.files import ITEM, Files
from prismcade.core.content.tiled.formats import Table
from prismcade.core.sim.model.tilemap import TILE_BITS, Picture, Tile


class Entry(NamedTuple):
    """A tile, with what only the reader needs to know of it."""

    tile: Tile
    type: str
    properties: dict[str, Any]
    shapes: list[Table]
    """From Tiled's collision editor."""
    anchor: tuple[float, float]
    """The point of it that a tile object's place gives, in shares of its size."""


class _Tileset:
    def __init__(self, table: Table, files: Files) -> None:
        self.table, self._files = table, files
        self._sheet = files.picture(table) if table.text("image") else None
        tiles = table.data.get("tiles")
        if isinstance(tiles, dict):  # As JSON had them before Tiled 1.2.
            old = table.table("tileproperties").data
            listed = [
                {"id": id, "properties": old.get(id, [])} | table.table("tiles").table(id).data
                for id in {**tiles, **old}
            ]
            table = Table({"tiles": listed}, table.file)
        self._tiles = {it.whole("id", None): it for it in table.tables("tiles")}
        self._properties = self.table.properties()
        files.spend(table, ITEM + 20 * (table.count("tiles") + self.table.count("properties")))

    def _picture(self, id: int) -> Picture:
        table, sheet = self.table, self._sheet
        if sheet is None and id in self._tiles and (own := self._tiles[id]).text("image"):
            whole = self._files.picture(own)
            x, y = own.whole("x", high=whole.size[0] - 1), own.whole("y", high=whole.size[1] - 1)
            width, height = whole.size[0] - x, whole.size[1] - y
            width = min(width, own.whole("width") or width)
            return whole._replace(part=(x, y, width, min(height, own.whole("height") or height)))
        if sheet is not None:
            width, height = table.whole("tilewidth", None, 1), table.whole("tileheight", None, 1)
            margin, spacing = table.whole("margin"), table.whole("spacing")
            columns = (sheet.size[0] - margin + spacing) // (width + spacing)
            line, column = divmod(id, max(columns, 1))
            x, y = margin + column * (width + spacing), margin + line * (height + spacing)
            if columns > 0 and y + height <= sheet.size[1]:
                return sheet._replace(part=(x, y, width, height))
        raise table.error(f"The map uses tile {id}, which this tileset does not have.")

    def entry(self, id: int, cell: tuple[int, int]) -> Entry:
        table, own = self.table, self._tiles.get(id) or Table({}, self.table.file)
        steps = own.tables("animation")
        self._files.spend(
            table, ITEM * (1 + len(steps)) + len(self._properties) + 20 * own.count("properties")
        )
        still = self._picture(id)
        frames = [(self._picture(it.whole("tileid")), it.whole("duration")) for it in steps]
        offset, side = table.table("tileoffset"), table.text("objectalignment", "unspecified")
        side = "bottomleft" if side == "unspecified" else side
        tile = Tile(
            frames=tuple(it for it in frames if it[1]) or ((still, 1),),
            size=cell if table.text("tilerendersize") == "grid" else still.part[2:],
            offset=(offset.number("x"), offset.number("y")),
            fits=table.text("fillmode") == "preserve-aspect-fit",
        )
        anchor = (
            (1 + ("right" in side) - ("left" in side)) / 2,
            (1 + ("bottom" in side) - ("top" in side)) / 2,
        )
        shapes = own.table("objectgroup").tables("objects")
        self._files.spend(table, 20 * len(shapes))
        return Entry(tile, own.type, self._properties | own.properties(), shapes, anchor)


class Tilesets:
    """A tileset is read when a tile of it is first needed, so an unused one costs nothing."""

    def __init__(self, map: Table, files: Files, cell: tuple[int, int]) -> None:
        self._map, self._files, self._cell = map, files, cell
        files.spend(map, ITEM * map.count("tilesets"))
        self._listed = {it.whole("firstgid", 1, 1): it for it in map.tables("tilesets")}
        self._by_file = {
            files.find(it, "source"): first for first, it in self._listed.items() if "source" in it
        }
        self._firsts = sorted(self._listed)
        self._read: dict[int, _Tileset] = {}
        self.entries: dict[int, Entry] = {}

    def __getitem__(self, number: int) -> Entry:
        number &= TILE_BITS
        if number not in self.entries:
            if not (at := bisect.bisect(self._firsts, number)):
                raise self._map.error(f"It uses tile {number}, which is in none of its tilesets.")
            first, files = self._firsts[at - 1], self._files
            if first not in self._read:
                table = self._listed[first]
                table = files.read(files.find(table, "source")) if "source" in table else table
                self._read[first] = _Tileset(table, files)
            self.entries[number] = self._read[first].entry(number - first, self._cell)
        return self.entries[number]

    def adopt(self, number: int, tileset: Table) -> int:
        """The map's number for a tile that a template numbers by a tileset of its own."""
        path = self._files.find(tileset, "source")
        if path not in self._by_file:
            first = self._by_file[path] = max([TILE_BITS // 2, *self._firsts[-1:]]) + (1 << 18)
            self._listed[first] = tileset
            self._firsts.append(first)
        return number - tileset.whole("firstgid", 1) + self._by_file[path]
