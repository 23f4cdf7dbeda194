"""The maps that content names. A stock one is read only when it is played, to start sooner."""

import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path

from prismcade.core.content.files import FileError, read_bytes
from prismcade.core.content.source import Source
from prismcade.core.errors import UserError
from prismcade.core.sim.model.tilemap import MapFile, TileMap

_SIZES = (
    rb'<map [^>]* width="(\d+)" height="(\d+)" tilewidth="(\d+)" tileheight="(\d+)" infinite="0"'
)


class MapFiles:
    """Those of one load, by their paths."""

    def __init__(self) -> None:
        self.opened: dict[str, MapFile] = {}
        self._readers: dict[Source, Callable[[Path], TileMap]] = {}

    def open(self, path: Path, source: Source) -> None:
        """Raises UserError."""
        if str(path) in self.opened:
            return
        read = functools.cache(lambda: self._read(path, source))
        text = read_bytes(path) if source.stock else b""
        if found := re.search(_SIZES, text):
            columns, lines, width, height = map(int, found.groups())
            text += b"".join(map(read_bytes, sorted(path.parent.glob("*.tsx"))))
            digest = hashlib.blake2b(text.replace(b"\r\n", b"\n"), digest_size=4).hexdigest()
            size = columns * width, lines * height
        else:
            size, digest = read().size, read().digest
        self.opened[str(path)] = MapFile(str(path), size, digest, read)

    def _read(self, path: Path, source: Source) -> TileMap:
        from prismcade.core.content.tiled.maps import reader

        if source not in self._readers:
            self._readers[source] = reader(source)
        try:
            return self._readers[source](path)
        except FileError as error:
            place = Path(error.file).name + (f":{error.line}" if error.line else "")
            raise UserError(f"{place}: {error.reason}") from None
