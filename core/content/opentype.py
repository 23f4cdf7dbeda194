"""Reads what a TrueType or OpenType file says of itself: its names, weight and letters.

pygame cannot tell whether a font has a letter, and fontTools takes longer to import than the
launcher does to open.
"""

import contextlib
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from prismcade.core.content.files import MB, FileError, size_text

FONT_LIMIT = 32 * MB
#: Beyond these planes lie only tags and private letters, which are never drawn.
_CODES = 0x40000
_MOST_FACES, _LARGEST_TABLE = 64, 2 * MB
_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true")


class Header(NamedTuple):
    """One face of a file. A collection has several."""

    path: Path
    start: int
    """Where in the file its list of tables begins."""
    family: str
    weight: int
    slanted: bool
    cmap: tuple[int, int]
    """The place and length of its table of letters."""


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise FileError(path, f"The file cannot be read: {error.strerror}.") from None
    except (struct.error, ValueError, IndexError, KeyError):
        raise FileError(path, "The font is damaged or cut short.") from None


def _table(file: BinaryIO, start: int, length: int) -> bytes:
    file.seek(start)
    return file.read(min(length, _LARGEST_TABLE))


def read_headers(path: Path) -> list[Header]:
    """Raises FileError."""
    with _opened(path) as file:
        signature, starts = file.read(4), (0,)
        if signature == b"ttcf":
            count = max(1, min(_MOST_FACES, *struct.unpack(">4xI", file.read(8))))
            starts = struct.unpack(f">{count}I", file.read(4 * count))
        elif signature in (b"wOFF", b"wOF2"):
            raise FileError(path, "This is a web font. Use the font's .ttf or .otf file.")
        elif signature not in _SIGNATURES:
            raise FileError(path, "This is not a TrueType or OpenType font.")
        return [_header(path, file, start) for start in starts]


def _header(path: Path, file: BinaryIO, start: int) -> Header:
    (count,) = struct.unpack(">4xH6x", _table(file, start, 12))
    listed = struct.iter_unpack(">4s4xII", file.read(16 * min(count, 256)))
    tables = {tag: (place, length) for tag, place, length in listed}
    if max(map(sum, tables.values())) > file.seek(0, 2):
        raise ValueError
    if not any(tables.get(it, (0, 0))[1] for it in (b"glyf", b"CFF ", b"CFF2")):
        raise FileError(path, "The font has no outlines, so it cannot be drawn at every size.")
    weight, style = 400, 0
    if b"OS/2" in tables:
        weight, style = struct.unpack_from(">4xH56xH", _table(file, *tables[b"OS/2"]))
    family = _family(_table(file, *tables[b"name"])) if b"name" in tables else ""
    return Header(path, start, family, weight, bool(style & 1), tables[b"cmap"])


def _family(table: bytes) -> str:
    """Its English name, where it has one."""
    count, strings = struct.unpack_from(">2xHH", table)
    records = struct.iter_unpack(">6H", table[6 : 6 + 12 * count])
    names = [
        (language in (0, 0x409), platform, strings + place, length)
        for platform, _, language, id, length, place in records
        if id == 1
    ]
    _, platform, place, length = max(names, default=(0, 0, 0, 0))
    return table[place : place + length].decode(
        "latin-1" if platform == 1 else "utf-16-be", "ignore"
    )


def read_letters(face: Header) -> bytes:
    """A set of letters: a bit for each code, from the lowest. Raises FileError."""
    with _opened(face.path) as file:
        table = _table(file, *face.cmap)
        (count,) = struct.unpack_from(">2xH", table)
        places = {
            table[place : place + 2]: place
            for platform, encoding, place in struct.iter_unpack(">HHI", table[4 : 4 + 8 * count])
            if platform == 0 or (platform, encoding) in ((3, 1), (3, 10))
        }
        for kind, read in ((b"\0\x0c", _groups), (b"\0\4", _segments)):
            if kind in places:
                return np.packbits(read(table[places[kind] :]), bitorder="little").tobytes()
    raise FileError(face.path, "The font has no table of Unicode letters.")


def _groups(table: bytes) -> np.ndarray:
    """Format 12: runs of letters, each with its first glyph. Glyph 0 is the empty box."""
    (count,) = struct.unpack_from(">12xI", table)
    first, last, glyph = np.frombuffer(table, ">u4", 3 * count, 16).astype(int).reshape(-1, 3).T
    first, end = np.minimum(first + (glyph == 0), _CODES), np.minimum(last + 1, _CODES)
    edges = np.maximum.accumulate(np.stack([first, end], axis=1).ravel())
    return np.repeat(np.arange(len(edges)) % 2 > 0, np.diff(edges, prepend=0))


def _segments(table: bytes) -> np.ndarray:
    """Format 4: runs of letters, whose glyphs either count up or are listed."""
    words = np.frombuffer(table, ">u2", min(len(table) // 2, 0x30000)).astype(int)
    count = words[3] // 2
    last = words[7 : 7 + count]
    first, shift, listed = words[8 + count : 8 + 4 * count].reshape(3, count)
    # Runs may not overlap, so there are no more codes than exist.
    start = np.maximum(first, np.maximum.accumulate(np.append(0, last[:-1] + 1)))
    lengths = np.maximum(0, last + 1 - start)
    run = np.repeat(np.arange(count), lengths)
    codes = np.arange(len(run)) + (start - np.cumsum(lengths) + lengths)[run]
    place = 8 + 3 * count + run + listed[run] // 2 + codes - first[run]
    glyph = np.where(listed[run] > 0, words.take(place, mode="clip"), codes)
    found = np.zeros(0x10000, bool)
    found[codes] = (glyph > 0) & ((glyph + shift[run]) % 0x10000 > 0)
    return found


def check_font(path: Path) -> Header:
    """The first face of a font that content names. Raises FileError."""
    with _opened(path) as file:
        if file.seek(0, 2) > FONT_LIMIT:
            raise FileError(path, f"The font is larger than the limit of {size_text(FONT_LIMIT)}.")
    return read_headers(path)[0]
