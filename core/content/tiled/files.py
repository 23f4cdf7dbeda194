"""Finds and reads the files that one source's maps name, and bounds the work that they take."""

from pathlib import Path

from prismcade.core.content.files import FileError
from prismcade.core.content.media import check_media
from prismcade.core.content.paths import Finder
from prismcade.core.content.png import png_size, size_problem
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import Source
from prismcade.core.content.tiled.formats import Table, read_table
from prismcade.core.errors import UserError
from prismcade.core.sim.model.tilemap import Picture

MOST_WORK = 100_000_000
"""For all the maps of a source, in cells that are unpacked or painted as wall."""
ITEM = 500
"""What a layer, chunk, object, corner or kind of tile counts for."""


class Files:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.used: dict[str, None] = {}
        """By the map that is being read."""
        self._finder, self._spent = Finder(), 0
        self._tables: dict[Path, Table] = {}
        self._sizes: dict[Path, tuple[int, int]] = {}

    def spend(self, table: Table, work: int) -> None:
        self._spent += work
        if self._spent > MOST_WORK:
            reason = f"The pack's maps come to over the limit of {MOST_WORK:,} cells of work."
            raise FileError(table.file, f"{reason} Use fewer or smaller layers and objects.")

    def find(self, table: Table, key: str) -> Path:
        """The file that a key names, from beside the file that has the key."""
        within = None if self.source.trusted else self.source.root
        try:
            path = self._finder.find(table.text(key), [table.file.parent], within)
        except FileError:
            raise
        except (UserError, OSError, ValueError) as error:
            raise FileError(table.file, str(error)) from None
        self.used[str(path)] = None
        return path

    def read(self, path: Path) -> Table:
        if path not in self._tables:
            self._tables[path] = read_table(path)
        return self._tables[path]

    def picture(self, table: Table) -> Picture:
        """The whole of the picture that a tileset, a tile or a layer names."""
        path = self.find(table, "image")
        if path.suffix.lower() not in (".png", ".svg"):
            raise table.error(f"{shown(table.text('image'))} must be a PNG or SVG file.")
        if path not in self._sizes:
            if not self.source.stock:
                check_media(path)
            self._sizes[path] = png_size(path)
        size = self._sizes[path]
        if not all(size):  # An SVG file is as large as Tiled took it to be.
            size = table.whole("imagewidth", None, 1), table.whole("imageheight", None, 1)
        if problem := size_problem(*size):
            raise FileError(path, problem)
        return Picture(str(path), size, (0, 0, *size), table.color("transparentcolor")[0])
