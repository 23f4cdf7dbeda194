"""Checks pictures and sounds by their bytes, without decoding them."""

import re
import struct
import zlib
from pathlib import Path
from xml.parsers import expat

from prismcade.core.content.files import MB, FileError, read_text

PICTURE_LIMIT = 4096
"""The most pixels along either side."""
SVG_LIMIT = 16 * MB

_PNG = b"\x89PNG\r\n\x1a\n"
_PIXELS_PER = {"in": 96, "cm": 37.8, "mm": 3.78, "pt": 4 / 3, "pc": 16, "px": 1, "": 1}


def picture_size(path: Path) -> tuple[float, float]:
    """The size that a PNG or SVG file declares; zeros if it is too damaged to say."""
    try:
        if path.suffix.lower() == ".svg":
            return _svg_size(_read_svg(path)[0])
        head = _read(path, 24)
    except FileError:
        return 0, 0
    if not head.startswith(_PNG) or len(head) < 24:
        return 0, 0
    width, height = struct.unpack(">II", head[16:])
    return width, height


def check_media(path: Path) -> str:
    """Raise FileError for a file that is not what its name says. Returns a warning, if any."""
    match path.suffix.lower():
        case ".svg":
            blank = [f"<{name}>" for name in ("use", "text") if name in _read_svg(path)[1]]
            if blank:
                return f"{path.name} has {' and '.join(blank)}, which draw blank. Convert to paths."
        case ".png":
            _check_png(path)
        case ".wav" if not re.match(b"RIFF....WAVE", _read(path, 12), re.DOTALL):
            raise FileError(path, "It is not a WAV file, whatever its name says.")
        case ".ogg" if _read(path, 4) != b"OggS":
            raise FileError(path, "It is not an OGG file, whatever its name says.")
    return ""


def _read(path: Path, size: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise FileError(path, f"The file cannot be read: {error.strerror}.") from None


def _check_png(path: Path) -> None:
    data = _read(path)
    if data[: len(_PNG)] != _PNG:
        raise FileError(path, "It is not a PNG file, whatever its name says.")
    start = len(_PNG)
    while start + 12 <= len(data):
        end = start + 8 + int.from_bytes(data[start : start + 4])
        if zlib.crc32(data[start + 4 : end]).to_bytes(4) != data[end : end + 4]:
            break
        if data[start + 4 : start + 8] == b"IEND":
            return
        start = end + 4
    raise FileError(path, "The picture is damaged or cut short.")


def _read_svg(path: Path) -> tuple[dict[str, str], set[str]]:
    """The attributes of the outermost element, and the names of all elements."""
    outer: dict[str, str] = {}
    elements: set[str] = set()

    def start(name: str, attributes: dict[str, str]) -> None:
        if not elements:
            outer.update(attributes)
        elements.add(name.rpartition(":")[2])

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start
    try:
        parser.Parse(read_text(path, SVG_LIMIT).lstrip(), True)
    except expat.ExpatError as error:
        raise FileError(path, f"It is not valid SVG: {error}.") from None
    if "svg" not in elements:
        raise FileError(path, "It is not an SVG file, whatever its name says.")
    return outer, elements


def _svg_size(attributes: dict[str, str]) -> tuple[float, float]:
    box = attributes.get("viewBox", "").replace(",", " ").split()
    width, height = box[2:] if len(box) == 4 else ("", "")
    return (
        _pixels(attributes.get("width", "")) or _pixels(width),
        _pixels(attributes.get("height", "")) or _pixels(height),
    )


def _pixels(length: str) -> float:
    found = re.fullmatch(r"\+?(\d++\.?\d*+(?:[eE][+-]?\d++)?)\s*([a-z]*)", length.strip())
    return float(found[1]) * _PIXELS_PER.get(found[2], 0) if found else 0
