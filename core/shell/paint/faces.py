"""Typefaces, each of which measures and sets a run of letters. Sizes are in pixels to the em."""

import functools
import math
import struct
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content import decoder_process
from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.opentype import Header, check_font, read_headers, read_letters
from prismcade.core.shell.paint.pixels import WHITE, blank, ink, vector

MEASURED_AT = 80
"""Text is measured at one size, so that it breaks at the same words in every window."""
FONT_SECONDS = 3
"""How long a pack's font may take over one line, or fall behind over many."""
#: The seconds that it is allowed for each line, and for each letter.
_PER_LINE, _PER_LETTER = 0.02, 0.002
_PICTURE = struct.Struct(decoder_process.PICTURE)


class Face:
    thin = False
    """Whether it is thickened a little, to match the stock font beside it."""

    def has(self, letter: str) -> bool:
        raise NotImplementedError

    def works(self) -> bool:
        """Whether it can be drawn. That costs more to find out than its letters do."""
        return True

    def width(self, text: str, size: int) -> float:
        raise NotImplementedError

    def set(self, text: str, size: int) -> tuple[Surface, int]:
        """A picture whose opacity is the letters, and how far down their baseline is."""
        raise NotImplementedError


class FileFace(Face):
    """A font of the system, or the stock one."""

    def __init__(self, header: Header, scale: float = 1) -> None:
        self.header, self._scale = header, scale
        self.problem = ""
        """Why it cannot be drawn."""
        self.thin = 0 < header.weight < 500
        self._tried = False

    @functools.cached_property
    def letters(self) -> bytes:
        """A bit for each code."""
        try:
            return b"" if self.problem else read_letters(self.header)
        except FileError as error:
            self.problem = error.reason
            return b""

    def has(self, letter: str) -> bool:
        code, letters = ord(letter), self.letters
        return code < 8 * len(letters) and letters[code >> 3] >> (code & 7) & 1 > 0

    def works(self) -> bool:
        if not self._tried:
            self._tried = True
            self.width("x", MEASURED_AT)
        return not self.problem

    def width(self, text: str, size: int) -> float:
        answer = self._ask(decoder_process.text_width, text, size)
        return float(answer or 0)

    def set(self, text: str, size: int) -> tuple[Surface, int]:
        if not (answer := self._ask(decoder_process.text_picture, text, size)):
            return blank(1, 1), 0
        width, height, pitch, baseline = _PICTURE.unpack_from(answer)
        pixels = memoryview(answer)[_PICTURE.size :]
        return pygame.image.frombuffer(pixels, (width, height), "BGRA", pitch), baseline

    def _ask(self, job: Callable[..., bytes], text: str, size: int) -> bytes:
        try:
            points = max(1, round(size * self._scale))
            return b"" if self.problem else self._run(job, points, text)
        except (FileError, pygame.error, OSError, ValueError) as error:
            self.problem = getattr(error, "reason", f"{error}.")
            return b""

    def _run(self, job: Callable[..., bytes], points: int, text: str) -> bytes:
        return job(str(self.header.path), self.header.start, 0, points, text, _script(text))


class ContentFace(FileFace):
    """A font that a pack or a game brings. FreeType sees it only in another process."""

    def __init__(self, path: Path, scale: float, version: int) -> None:
        """`version` tells the file from what it was before an edit."""
        super().__init__(Header(path, 0, "", 0, False, (0, 0)), scale)
        self._version, self._behind = version, -math.inf
        try:
            self.header = check_font(path)
        except FileError as error:
            self.problem = error.reason

    def _run(self, job: Callable[..., bytes], points: int, text: str) -> bytes:
        path, began = self.header.path, time.perf_counter()
        font = str(path), self.header.start, self._version
        answer = _decoder().run(
            path, FONT_SECONDS, job.__name__, *font, points, text, _script(text)
        )
        # The first job, which may have to start the process, counts for nothing.
        late = time.perf_counter() - began - _PER_LINE - _PER_LETTER * len(text)
        self._behind = max(0, self._behind + min(late, FONT_SECONDS / 2))
        if self._behind > FONT_SECONDS:
            raise FileError(path, "Its letters take too long to draw.")
        return answer


_decoder = functools.cache(Decoder)


def _script(text: str) -> str:
    """The name of its script, if that runs from right to left."""
    kinds = () if text.isascii() else set(map(unicodedata.bidirectional, text))
    return "Arab" if "AL" in kinds else "Hebr" if "R" in kinds else ""  # untranslated


_STAR = "M45 27L54 52L81 53L60 70L67 96L45 81L23 96L30 70L9 53L36 52Z"
_HEART = "M45 95L15 62C0 42 30 20 45 46C60 20 90 42 75 62Z"
_DISC = "M20 65A25 25 0 1 0 70 65A25 25 0 1 0 20 65Z"
_CROSS = "M22 42L68 88M68 42L22 88"
#: Paths in a box of 90 by 110, whose baseline is at 98, each with whether it is filled.
_SIGNS = {
    "★": (_STAR, True),
    "☆": (_STAR, False),
    "♥": (_HEART, True),
    "♡": (_HEART, False),
    "●": (_DISC, True),
    "○": (_DISC, False),
    "✕": (_CROSS, False),
    "✗": (_CROSS, False),
}


class _Signs(Face):
    """What games like to show, and the stock font lacks."""

    def has(self, letter: str) -> bool:
        return letter in _SIGNS

    def width(self, text: str, size: int) -> float:
        return 0.9 * size * len(text)

    def set(self, text: str, size: int) -> tuple[Surface, int]:
        paths = "".join(
            f'<path transform="translate({90 * at})" d="{path}" {paint}/>'
            for at, (path, filled) in enumerate(map(_SIGNS.__getitem__, text))
            for paint in (ink(WHITE, 7), ink(WHITE))[: 1 + filled]
        )
        scaled = f'<g transform="scale({size / 100})">{paths}</g>'
        return vector(round(self.width(text, size)), round(1.1 * size), scaled), round(0.98 * size)


SIGNS = _Signs()
STOCK_FAMILY = "Source Sans Pro"


def stock_file() -> Path:
    import font_source_sans_pro

    return Path(font_source_sans_pro.font_directory, "SourceSansPro-Semibold.otf")


@functools.cache
def stock() -> Face:
    return FileFace(read_headers(stock_file())[0])
