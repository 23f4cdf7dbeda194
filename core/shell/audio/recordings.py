"""Checks a WAV or OGG file before it is decoded, since a small file can unpack to gigabytes."""

from __future__ import annotations

import os
import struct
from pathlib import Path
from typing import BinaryIO

from prismcade.core.errors import UserError

_LARGEST_OGG_PAGE = 65_307
_OPUS_RATE = 48_000


def check_recording(path: Path, longest: float) -> None:
    """Refuse a file that is no recording, or one of more than `longest` seconds."""
    with path.open("rb") as file:
        head = file.read(512)
        try:
            if head[:4] == b"RIFF" and head[8:12] == b"WAVE":
                seconds = _wav_seconds(file)
            elif head[:4] == b"OggS":
                seconds = _ogg_seconds(file, head)
            else:
                raise UserError("it is not a WAV or OGG file, whatever its name says")
        except (struct.error, ValueError, ZeroDivisionError):
            raise UserError("it is damaged or cut short") from None
    # SDL frees memory twice, and so crashes, when a file comes to no samples.
    if seconds < 0.001:
        raise UserError("it holds no sound")
    if seconds > longest:
        raise UserError(f"it is {seconds:.0f} s long, and the most is {longest:.0f} s")


def _wav_seconds(file: BinaryIO) -> float:
    size = file.seek(0, os.SEEK_END)
    start, bits_a_second = 12, 0
    while True:
        file.seek(start)
        name, length = struct.unpack("<4sI", file.read(8))
        if name == b"fmt ":
            _, channels, rate, _, block, bits = struct.unpack("<HHIIHH", file.read(16))
            bits_a_second = channels * rate * bits
        elif name == b"data":
            length = min(length, size - file.tell())
            return float(length * 8 / bits_a_second * (length >= block))
        start += 8 + length + length % 2


def _ogg_seconds(file: BinaryIO, head: bytes) -> float:
    rate = _OPUS_RATE
    if b"OpusHead" not in head:
        (rate,) = struct.unpack_from("<I", head, head.index(b"\x01vorbis") + 12)
    file.seek(max(0, file.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE))
    tail = file.read()
    # The last page says how many samples there have been.
    page = tail[tail.rindex(b"OggS\0") :]
    samples, segments = struct.unpack_from("<6xq12xB", page)
    if len(page) < 27 + segments + sum(page[27 : 27 + segments]):
        raise ValueError("the last page is cut short")
    return float(samples / rate)
