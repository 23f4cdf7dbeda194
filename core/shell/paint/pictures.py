"""Picture files at the size that they are asked for. Each is decoded once, and then scaled."""

import contextlib
import functools
import io
import time
from concurrent.futures import Future
from pathlib import Path

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.content.files import FileError, read_bytes
from prismcade.core.content.png import PICTURE_LIMIT, png_size
from prismcade.core.shell.paint.cache import Cache, NotReady
from prismcade.core.shell.paint.decoding import KEPT_AT, decode
from prismcade.core.shell.paint.pixels import OVER, blank, premultiplied, resized
from prismcade.core.sim.model.animation import Sheet
from prismcade.core.sim.model.definitions import Body

_PIXEL_ART_SIDE, _PIXEL_ART_COLORS, _PIXEL_ART_OPACITIES = 128, 256, 8
#: Megabytes of whole sheets. The largest would fill the cache that their frames are kept in.
_SHEETS = 272
_SIDES = 128, 256, 512, KEPT_AT
_STOCK = [Path(__file__).parents[3] / name for name in ("plugins", "assets")]


class Pictures:
    def __init__(self, cache: Cache) -> None:
        self.patience = 10.0
        """The seconds that a frame waits for files. What is late is left out of that frame."""
        self.late: set[str] = set()
        """The files that this frame has gone without."""
        self._cache = cache
        self._sheets = Cache(_SHEETS)
        self._pixel_art: dict[tuple[str, object], bool] = {}
        self._size = functools.cache(png_size)
        self._waited = 0.0
        self._coming: dict[tuple[str, int], Future[Surface]] = {}
        self._refused: dict[tuple[str, int], str] = {}

    def clear(self) -> None:
        for future in self._coming.values():
            future.cancel()
        self._coming.clear()
        self._refused.clear()
        self._sheets.clear()
        self._size.cache_clear()
        self._pixel_art.clear()

    def begin_frame(self) -> None:
        self._waited = 0
        self.late.clear()
        # The cache bounds their memory, also where nobody asks for them again.
        for key in [key for key, future in self._coming.items() if future.done()]:
            with contextlib.suppress(FileError):
                (self._sheets if key[1] > KEPT_AT else self._cache).get(self._decoded, *key)

    def get(
        self, file: str, width: int, height: int, sheet: Sheet | None = None, frame: int = 0
    ) -> Surface:
        """As `Sprites.get`. Raises FileError, or NotReady."""
        side = max(width, height)
        picture = self._cut(sheet, frame, side) if sheet else self._whole(file, side)
        fit = side / max(picture.size)
        size = (width, height) if height else [max(1, round(it * fit)) for it in picture.size]
        key = file, sheet and sheet.frames[frame]
        if key not in self._pixel_art:
            self._pixel_art[key] = not _is_svg(file) and _looks_like_pixel_art(picture)
        # Any bitmap that is much enlarged may be pixel art, which smoothing would ruin.
        crisp = self._pixel_art[key] or (fit >= 2 and not _is_svg(file))
        return (pygame.transform.scale if crisp else resized)(picture, size)

    def scenery(self, file: str, width: int, height: int) -> Surface:
        """As `get`, for a picture that may fill the window, and is stretched to its size."""
        side = max(width, height)
        if _is_svg(file):
            picture = self._whole(file, side)
            if side > max(picture.size) == KEPT_AT:
                with contextlib.suppress(FileError):
                    picture = self._sheets.get(self._decoded, file, 2 * KEPT_AT)
            return resized(picture, (width, height))
        picture = self._sheets.get(self._decoded, file, PICTURE_LIMIT)
        self._cache.work += picture.width * picture.height
        crisp = width >= picture.width and _has_few_colors(picture)
        return (pygame.transform.scale if crisp else resized)(picture, (width, height))

    def may_be_pixel_art(self, body: Body) -> bool:
        """By its size, which is known before it is decoded."""
        sheet = body.provenance.sheet
        file = sheet.image if sheet else body.sprite
        if not file.lower().endswith(".png"):
            return False
        return max(sheet.canvas if sheet else self._size(Path(file))) <= _PIXEL_ART_SIDE

    def is_pixel_art(self, body: Body, frame: int) -> bool:
        """Of a frame that has been got."""
        sheet = body.provenance.sheet
        return self._pixel_art.get((body.sprite, sheet and sheet.frames[frame]), False)

    def _whole(self, file: str, side: int) -> Surface:
        if not _is_svg(file):
            return self._cache.get(self._decoded, file, KEPT_AT)
        if any(map(Path(file).is_relative_to, _STOCK)):
            return draw_stock(Path(file), side)
        return self._drawn(file, side)

    def _cut(self, sheet: Sheet, number: int, side: int) -> Surface:
        """One frame, in its place on the canvas."""
        frame = sheet.frames[number]
        if _is_svg(sheet.image):
            image = self._whole(sheet.image, min(side * max(sheet.size), KEPT_AT))
        else:
            image = self.sheet(sheet.image, PICTURE_LIMIT)
        across, down = image.width / sheet.size[0], image.height / sheet.size[1]
        canvas = blank(sheet.canvas[0] * across, sheet.canvas[1] * down)
        part = [round(it * by) for it, by in zip(frame[:4], (across, down) * 2, strict=True)]
        canvas.blit(image, (frame.left, frame.top), part, OVER)
        # A small picture of a huge frame is dear too.
        self._cache.work += 4 * canvas.width * canvas.height
        return canvas

    def _drawn(self, file: str, side: int) -> Surface:
        """Well above the size that is wanted, since reducing by a little blurs."""
        large = next((it for it in _SIDES if it >= 1.5 * side), KEPT_AT)
        # The smallest alone decides whether it is refused, so `mod check` and any window agree.
        small = self._cache.get(self._decoded, file, _SIDES[0])
        try:
            return self._cache.get(self._decoded, file, large)
        except FileError:
            return small

    def sheet(self, file: str, side: int) -> Surface:
        """A sheet to cut from: a bitmap as it is, or an SVG file drawn to fit a square."""
        if not _is_svg(file):
            side = PICTURE_LIMIT
        elif any(map(Path(file).is_relative_to, _STOCK)):
            return self._sheets.get(draw_stock, Path(file), side)
        return (self._sheets if side > KEPT_AT else self._cache).get(self._decoded, file, side)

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


def _is_svg(file: str) -> bool:
    return file.lower().endswith(".svg")


def _looks_like_pixel_art(picture: Surface) -> bool:
    """Small, in few colours, and with no soft edge."""
    return max(picture.size) <= _PIXEL_ART_SIDE and _has_few_colors(picture)


def _has_few_colors(picture: Surface) -> bool:
    sample = pygame.transform.scale(picture, [min(it, _PIXEL_ART_SIDE) for it in picture.size])
    return (
        len(np.unique(pygame.surfarray.array_alpha(sample))) <= _PIXEL_ART_OPACITIES
        and len(np.unique(pygame.surfarray.array2d(sample))) <= _PIXEL_ART_COLORS
    )


def draw_stock(path: Path, side: int) -> Surface:
    """Our own pictures keep to the part of SVG that SDL draws as resvg does, which a test sees to.
    SDL is eight times as fast and needs no process, so no game starts later or stutters."""
    try:
        return premultiplied(
            pygame.image.load_sized_svg(io.BytesIO(read_bytes(path)), (side, side))
        )
    except pygame.error as error:
        raise FileError(path, f"{error}.") from None
