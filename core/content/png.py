"""Reads a stranger's PNG file without decoding it."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from prismcade.core.content.files import MB, FileError, read_bytes

PICTURE_LIMIT = 4096
"""The most pixels along either side."""
MOST_CHUNKS = 100_000

_START = b"\x89PNG\r\n\x1a\n"
_HEADER = _START + b"\0\0\0\rIHDR"
#: The rest is metadata, some of which is compressed and can unpack to gigabytes.
_NEEDED = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_DAMAGED = "The picture is damaged or cut short."


def png_size(path: Path) -> tuple[int, int]:
    """The size that a file declares; zeros if it is too damaged to say."""
    try:
        head = read_bytes(path, 24)
    except FileError:
        return 0, 0
    if not head.startswith(_HEADER) or len(head) < 24:
        return 0, 0
    width, height = struct.unpack(">II", head[16:])
    return width, height


def size_problem(width: int, height: int) -> str:
    if max(width, height) <= PICTURE_LIMIT:
        return ""
    return (
        f"The picture is {width} x {height}, over the limit of {PICTURE_LIMIT} x {PICTURE_LIMIT}."
    )


def png_chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """The chunks that drawing needs, each with its name. Raises FileError."""
    data = read_bytes(path)
    if not data.startswith(_START):
        raise FileError(path, "It is not a PNG file, whatever its name says.")
    if not data.startswith(_HEADER):
        raise FileError(path, _DAMAGED)
    start = len(_START)
    for _ in range(MOST_CHUNKS):
        name, end = data[start + 4 : start + 8], start + 8 + int.from_bytes(data[start : start + 4])
        if zlib.crc32(data[start + 4 : end]).to_bytes(4) != data[end : end + 4]:
            raise FileError(path, _DAMAGED)
        if name in _NEEDED:
            yield name, data[start : end + 4]
        if name == b"IEND":
            return
        start = end + 4
    raise FileError(path, f"It has over the limit of {MOST_CHUNKS:,} chunks.")


def read_png(path: Path) -> bytes:
    """The file in a form that is no more work to decode than its size says. Raises FileError."""
    chunks, (width, height) = list(png_chunks(path)), png_size(path)
    if problem := size_problem(width, height):
        raise FileError(path, problem)
    # A pixel takes 8 bytes at most. A decoder unpacks whatever follows them, to check its sum.
    room, unpacker = (width + 1) * height * 8 + MB, zlib.decompressobj()
    packed = b"".join(chunk[8:-4] for name, chunk in chunks if name == b"IDAT")
    try:
        for start in range(0, len(packed), 8192):
            room -= len(unpacker.decompress(packed[start : start + 8192]))
            if room < 0:
                raise FileError(path, "It holds far more data than a picture of its size.")
            if unpacker.eof:
                break
    except zlib.error:
        raise FileError(path, _DAMAGED) from None
    return _START + b"".join(chunk for _, chunk in chunks)
