"""Picture files at the size that they are asked for. Each is decoded once, and then scaled."""

import contextlib
import io
import time
from concurrent.futures import Future
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.files import FileError, read_bytes
from prismcade.core.shell.paint.cache import Cache, NotReady
from prismcade.core.shell.paint.decoding import KEPT_AT, decode
from prismcade.core.shell.paint.pixels import premultiplied, resized

_SIDES = 128, 256, 512, KEPT_AT
_STOCK = [Path(__file__).parents[3] / name for name in ("plugins", "assets")]


class Pictures:
    def __init__(self, cache: Cache) -> None:
        self.patience = 10.0
        """The seconds that a frame waits for files. What is late is left out of that frame."""
        self.late: set[str] = set()
        """The files that this frame has gone without."""
        self._cache = cache
        self._waited = 0.0
        self._coming: dict[tuple[str, int], Future[Surface]] = {}
        self._refused: dict[tuple[str, int], str] = {}

    def clear(self) -> None:
        for future in self._coming.values():
            future.cancel()
        self._coming.clear()
        self._refused.clear()

    def begin_frame(self) -> None:
        self._waited = 0
        self.late.clear()
        # The cache bounds their memory, also where nobody asks for them again.
        for key in [key for key, future in self._coming.items() if future.done()]:
            with contextlib.suppress(FileError):
                self._cache.get(self._decoded, *key)

    def get(self, file: str, width: int, height: int) -> Surface:
        """As `Sprites.get`. Raises FileError, or NotReady."""
        side, is_svg = max(width, height), file.lower().endswith(".svg")
        if not is_svg:
            picture = self._cache.get(self._decoded, file, KEPT_AT)
        elif any(map(Path(file).is_relative_to, _STOCK)):
            picture = draw_stock(Path(file), side)
        else:
            picture = self._drawn(file, side)
        fit = side / max(picture.size)
        size = (width, height) if height else [max(1, round(it * fit)) for it in picture.size]
        # A small bitmap that is much enlarged is pixel art, which smoothing would ruin.
        crisp = fit >= 2 and not is_svg
        return (pygame.transform.scale if crisp else resized)(picture, size)

    def _drawn(self, file: str, side: int) -> Surface:
        """Well above the size that is wanted, since reducing by a little blurs."""
        large = next((it for it in _SIDES if it >= 1.5 * side), KEPT_AT)
        # The smallest alone decides whether it is refused, so `mod check` and any window agree.
        small = self._cache.get(self._decoded, file, _SIDES[0])
        try:
            return self._cache.get(self._decoded, file, large)
        except FileError:
            return small

    def _decoded(self, file: str, side: int) -> Surface:
        key = file, side
        if key in self._refused:
            raise FileError(file, self._refused[key])
        future = self._coming[key] = self._coming.get(key) or decode(Path(file), side)
        began = time.perf_counter()
        try:
            error = future.exception(max(0, self.patience - self._waited))
        except TimeoutError:
            self.late.add(file)
            raise NotReady from None
        finally:
            self._waited += time.perf_counter() - began
        del self._coming[key]
        if isinstance(error, FileError):
            self._refused[key] = error.reason
        return future.result()


def draw_stock(path: Path, side: int) -> Surface:
    """Our own pictures keep to the part of SVG that SDL draws as resvg does, which a test sees to.
    SDL is eight times as fast and needs no process, so no game starts later or stutters."""
    try:
        return premultiplied(
            pygame.image.load_sized_svg(io.BytesIO(read_bytes(path)), (side, side))
        )
    except pygame.error as error:
        raise FileError(path, f"{error}.") from None
