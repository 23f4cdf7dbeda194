"""Tiled's two formats, XML and JSON, read into one: tables with the keys that its JSON has."""

import base64
import json
import math
import zlib
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from prismcade.core.content.files import MB, NESTING_LIMIT, FileError, read_text
from prismcade.core.content.shapes import shown

FILE_LIMIT = 32 * MB
MOST_ELEMENTS = 1_200_000
_FARTHEST = 1e7
#: Of a name, a path or a number. One value may be read for each of thousands of objects.
_LONGEST = 1000

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
_LAYERS |= {"group": "group"}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_IMAGE = {"source": "image", "width": "imagewidth", "height": "imageheight"}
_IMAGE |= {"trans": "transparentcolor"}


class Table:
    """One table of a file. Its methods give checked values, and raise FileError."""

    __slots__ = ("data", "file")

    def __init__(self, data: Any, file: Path) -> None:
        if not isinstance(data, dict):
            raise FileError(file, f"Expected a table, but got {shown(data)}.")
        self.data: dict[str, Any] = data
        self.file = file

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def error(self, reason: str) -> FileError:
        name = self.data.get("name")
        return FileError(self.file, f"In {shown(name)}: {reason}" if name else reason)

    def _wrong(self, key: str, wanted: str) -> FileError:
        if key not in self.data:
            return self.error(f"'{key}' is missing.")
        return self.error(f"'{key}' must be {wanted}, not {shown(self.data[key])}.")

    def number(
        self, key: str, default: float | None = 0, low: float = -_FARTHEST, high: float = _FARTHEST
    ) -> float:
        if default is not None and key not in self.data:
            return default
        value = _number(self.data.get(key))
        if not low <= value <= high:
            raise self._wrong(key, f"a number from {low:,.0f} to {high:,.0f}")
        return value

    def whole(self, key: str, default: int | None = 0, low: int = 0, high: int = 2**32 - 1) -> int:
        return int(self.number(key, default, low, high))

    def flag(self, key: str, default: bool = False) -> bool:
        return _truth(self.data.get(key, default))

    def text(self, key: str, default: str = "") -> str:
        value = self.data.get(key, default)
        if not isinstance(value, str):
            raise self._wrong(key, "text")
        return value[:_LONGEST]

    def color(self, key: str) -> tuple[str, float]:
        """As `#rrggbb`, or empty, and its opacity. Tiled writes that first."""
        digits = self.text(key).removeprefix("#").lower()
        if len(digits) not in (0, 6, 8) or digits.strip("0123456789abcdef"):
            raise self._wrong(key, "a colour")
        return digits and f"#{digits[-6:]}", int(digits[:-6] or "ff", 16) / 255

    def count(self, key: str) -> int:
        found = self.data.get(key)
        return len(found) if isinstance(found, list | dict) else 0

    def table(self, key: str) -> "Table":
        return Table(self.data.get(key, {}), self.file)

    def tables(self, key: str) -> list["Table"]:
        found = self.data.get(key, [])
        if not isinstance(found, list):
            raise self._wrong(key, "a list")
        return [Table(it, self.file) for it in found]

    @property
    def type(self) -> str:
        """The class of an object or a tile. Tiled 1.9 alone wrote it as `class`."""
        return (self.text("type") or self.text("class")).strip()

    def properties(self) -> dict[str, Any]:
        """By their names in lower case. Before Tiled 1.2, JSON had them as one table."""
        if isinstance(old := self.data.get("properties"), dict):
            return {name[:_LONGEST].lower(): value for name, value in old.items()}
        return {it.text("name").strip().lower(): _value(it) for it in self.tables("properties")}


def _number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, str) and len(value) > _LONGEST else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _truth(value: Any) -> bool:
    if isinstance(value, str):
        return value[:_LONGEST].strip().lower() not in ("false", "0", "no")
    return bool(value)


def _value(property: Table) -> Any:
    value = property.data.get("value", "")
    return _number(value) if property.text("type") in ("int", "float") else value


def is_set(properties: dict[str, Any], name: str, default: bool = False) -> bool:
    """Whether a property is there and not false. One with no value counts as true."""
    return _truth(properties.get(name, default))


def read_table(path: Path) -> Table:
    text = read_text(path, FILE_LIMIT).lstrip()
    if text.startswith("<"):
        return Table(_Xml(path).read(text), path)
    if not text.startswith("{"):
        raise FileError(path, "It is not one of Tiled's files, whatever its name says.")
    try:
        return Table(json.loads(text), path)
    except json.JSONDecodeError as error:
        raise FileError(path, f"This is not valid JSON: {error.msg}.", error.lineno) from None
    except (RecursionError, ValueError):
        raise FileError(path, "Its JSON is nested too deeply, or has too long a number.") from None


class _Xml:
    def __init__(self, path: Path) -> None:
        self._path, self._count = path, 0
        self._open: list[tuple[str, dict[str, Any], list[str]]] = [("", {}, [])]
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1][2].append(text)
        parser.StartDoctypeDeclHandler = self._doctype

    def read(self, text: str) -> dict[str, Any]:
        try:
            self._parser.Parse(text, True)
        except expat.ExpatError as error:
            reason = f"This is not valid XML: {expat.ErrorString(error.code)}."
            raise FileError(self._path, reason, error.lineno) from None
        return self._open[0][1]

    def _error(self, reason: str) -> FileError:
        return FileError(self._path, reason, self._parser.CurrentLineNumber)

    def _doctype(self, *parts: Any) -> None:
        if parts[3]:
            raise self._error("It declares XML entities or defaults, which Tiled never writes.")

    def _start(self, tag: str, attributes: dict[str, Any]) -> None:
        self._count += 1
        if self._count > MOST_ELEMENTS:
            raise self._error(f"It has over the limit of {MOST_ELEMENTS:,} elements. Use CSV.")
        if len(self._open) > 2 * NESTING_LIMIT:
            raise self._error(f"It is nested over the limit of {2 * NESTING_LIMIT} levels.")
        self._open.append((tag, attributes, []))

    def _end(self, tag: str) -> None:
        _, own, texts = self._open.pop()
        above, parent, _ = self._open[-1]

        def add(key: str, value: Any) -> None:
            if not isinstance(parent.get(key), list):
                parent[key] = []
            parent[key].append(value)

        if not above:
            parent |= {"type": tag} | own
        elif tag == "tile" and above in ("data", "chunk"):
            add("data", own.get("gid", 0))
        elif tag in ("data", "chunk"):
            own.setdefault("data", "".join(texts))
            add("chunks", own) if tag == "chunk" else parent.update(own)
        elif tag in _LAYERS and above != "tile":
            add("layers", own | {"type": _LAYERS[tag]})
        elif tag in _LISTS and above != "template":
            add(_LISTS[tag], own)
        elif tag in ("property", "frame"):
            add("list", {"value": "".join(texts)} | own)
        elif tag in ("properties", "animation"):
            parent[tag] = own.get("list", [])
        elif tag in ("polygon", "polyline"):
            points = (it.partition(",") for it in str(own.get("points", "")).split())
            parent[tag] = [{"x": x, "y": y} for x, _, y in points]
        elif tag == "image":
            if "data" in own:
                raise self._error("A picture is embedded in it. Save that as a PNG file.")
            parent |= {name: own[key] for key, name in _IMAGE.items() if key in own}
        else:
            parent[tag] = own


def read_cells(layer: Table, part: Table, width: int, height: int) -> NDArray[np.uint32]:
    """The tiles' numbers in a layer, or in one chunk of it."""
    data, count = part.data.get("data", []), width * height
    try:
        if isinstance(data, str) and layer.text("encoding") == "base64":
            cells = np.frombuffer(_unpacked(layer, base64.b64decode(data), count * 4), "<u4")
        else:
            if isinstance(data, str):
                data = data.strip().rstrip(",").split(",", count) if data.strip() else []
            # Some tools write a flipped tile's number as a negative one.
            cells = np.fromiter(map(int, data), np.int64).astype(np.uint32)
    except (ValueError, TypeError, OverflowError, zlib.error):
        raise layer.error("The tiles are damaged.") from None
    if len(cells) != count:
        amount = "more" if len(cells) > count else f"only {len(cells):,}"
        raise layer.error(f"{width} x {height} takes {count:,} tiles, but there are {amount}.")
    return cells.reshape(height, width)


def _unpacked(layer: Table, packed: bytes, size: int) -> bytes:
    method = layer.text("compression")
    if method in ("zlib", "gzip"):
        # One tile more than it should hold is enough to tell, however much more there is.
        return zlib.decompressobj(zlib.MAX_WBITS + 32).decompress(packed, size + 4)
    if method:
        advice = "In the map's properties, choose CSV, zlib or gzip as the tile layer format."
        raise layer.error(f"The compression {shown(method)} is not supported. {advice}")
    return packed
