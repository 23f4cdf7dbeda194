"""The pen that everything but the crowd is drawn with."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import pygame
from pygame import Surface

from prismcade.core.shell import theme
from prismcade.core.shell.paint import lettering, pixels
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.cache import Cache, NotReady
from prismcade.core.shell.paint.outlines import band, strip
from prismcade.core.shell.paint.pixels import OVER, Rgba, faded, ink, mix, rgba, stamp, vector
from prismcade.core.shell.paint.sprites import Look, Sprites
from prismcade.core.sim.model.canvas import Align, Point
from prismcade.core.sim.model.definitions import VIEW, Body

#: Shapes up to this many pixels across are baked with smooth edges; larger ones are drawn direct.
_SMALL = 160
_SHIFT = {"left": 0.5, "center": 0.0, "right": -0.5}
LEADING = 1.3
#: The work of setting a letter. The font keeps only the common ones drawn.
_LETTER, _RARE_LETTER, _NEON_LETTER = 10_000, 150_000, 300_000


class Painter:
    """Draws in logical pixels on a surface that shows the whole view, `origin` at its top left."""

    def __init__(self, surface: Surface, sprites: Sprites, origin: Point = (0, 0)) -> None:
        self.surface = surface
        self.sprites = sprites
        self.scale = surface.width / VIEW[0]
        self.origin = origin
        sprites.cache.suit(self.scale)
        self._get = sprites.cache.get

    def at(self, x: float, y: float) -> Point:
        """A logical place in the surface's pixels."""
        return (x - self.origin[0]) * self.scale, (y - self.origin[1]) * self.scale

    def box(self, x: float, y: float, width: float, height: float) -> pygame.Rect:
        """A logical rectangle in the surface's pixels, cut off far outside it."""
        (across, down), margin = self.surface.size, 64 * self.scale
        left, top = self.at(x, y)
        right = round(min(max(left + width * self.scale, -margin), across + margin))
        bottom = round(min(max(top + height * self.scale, -margin), down + margin))
        left = round(min(max(left, -margin), right))
        top = round(min(max(top, -margin), bottom))
        return pygame.Rect(left, top, right - left, bottom - top)

    def area(self, x: float, y: float, width: float, height: float) -> Surface:
        """A part of the surface, to draw on by other means."""
        return self.surface.subsurface(self.box(x, y, width, height).clip(self.surface.get_rect()))

    @contextmanager
    def clip(self, x: float, y: float, width: float, height: float) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.box(x, y, width, height).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def measure(self, text: str, size: float = 20) -> float:
        return typeset.measure(text, size)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 20,
        color: str = theme.TEXT,
        align: Align = "left",
        width: float = math.inf,
    ) -> None:
        """Draw a line whose middle is at `y`. To fit `width` it shrinks a little, then is cut."""
        if (full := typeset.measure(text, size)) > width:
            size = max(size * 0.8, size * width / full)
            text = typeset.shorten(text, size, width)
        # Not rounded to whole points, which in a small window would make a line too long.
        channels, exact = rgba(color), min(max(1, round(size * self.scale, 2)), 600)
        line = self._get(
            _line, self.sprites.cache, typeset.printable(text), exact, _solid(channels)
        )
        left, middle = self.at(x, y)
        self._stamp(line, left + line.width * _SHIFT[align], middle, channels[3])

    def title(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 48,
        color: str = theme.ACCENT,
        align: Align = "center",
        width: float = VIEW[0] - 80,
        glow: bool = True,
    ) -> None:
        """Draw a line in neon capitals, or as plain text if it has letters that those lack."""
        capitals = text.upper()
        if not lettering.can_letter(capitals) or len(capitals) > 80:
            self.text(text, x, y, size, color, align, width)
            return
        size *= min(1, width / max(1, lettering.lettered_width(capitals, size)))
        channels = rgba(color)
        line = self._get(
            _neon, self.sprites.cache, capitals, self._points(size), _solid(channels), glow
        )
        x += lettering.lettered_width(capitals, size) * _SHIFT[align]
        self._stamp(line, *self.at(x, y), channels[3])

    def paragraph(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        size: float = 20,
        color: str = theme.TEXT,
        align: Align = "left",
        lines: int = 40,
    ) -> float:
        """Draw wrapped text in a box with its top left at (x, y). Returns the height used."""
        wrapped = list(typeset.wrap(text, size, width))
        if len(wrapped) > lines > 0:
            wrapped[lines - 1] = typeset.shorten(f"{wrapped[lines - 1]}…", size, width)
        x += width * (0.5 - _SHIFT[align])
        for number, line in enumerate(wrapped[: max(0, lines)]):
            self.text(line, x, y + (number + 0.5) * size * LEADING, size, color, align)
        return min(len(wrapped), max(0, lines)) * size * LEADING

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: str,
        stroke: float = 0,
        corner: float = 0,
    ) -> None:
        box, channels = self.box(x, y, width, height), rgba(color)
        if not (box and channels[3]):
            return
        if corner or stroke:
            line = max(1, round(stroke * self.scale)) if stroke else 0
            picture = self._get(_rounded, *box.size, _solid(channels), line, corner * self.scale)
            self._stamp(picture, box.x + box.w / 2, box.y + box.h / 2, channels[3])
        elif channels[3] == 255:
            self.surface.fill(channels, box.clip(self.surface.get_rect()))
        elif box := box.clip(self.surface.get_rect()):
            shade = [part * channels[3] // 255 for part in channels[:3]]
            self.surface.fill([255 - channels[3]] * 3, box, pygame.BLEND_RGB_MULT)
            if any(shade):
                self.surface.fill(shade, box, pygame.BLEND_RGB_ADD)

    def circle(self, x: float, y: float, radius: float, color: str, stroke: float = 0) -> None:
        size, line = min(radius * self.scale, 8000), stroke * self.scale
        if size <= 0:
            return
        if size <= _SMALL / 2:
            disc = self._get(_disc, round(size * 2) / 2, rgba(color), round(min(line, size), 1))
            stamp(self.surface, disc, *self.at(x, y))
            return
        inner = max(0, size - max(1, line)) if stroke else 0
        pixels.wash(self.surface, band(*self.at(x, y), inner, size), rgba(color))

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: str, stroke: float = 2
    ) -> None:
        self._path([(x1, y1), (x2, y2)], rgba(color), max(stroke, 1 / self.scale), "polyline")

    def polygon(self, points: Sequence[Point], color: str, stroke: float = 0) -> None:
        if len(points) > 1:
            self._path(points, rgba(color), stroke, "polygon")

    def _path(self, points: Sequence[Point], color: Rgba, stroke: float, element: str) -> None:
        placed, stroke = [self.at(x, y) for x, y in points], round(stroke * self.scale, 1)
        xs, ys = zip(*placed, strict=True)
        left, top = min(xs) - stroke - 1, min(ys) - stroke - 1
        if max(max(xs) - left, max(ys) - top) <= _SMALL:
            own = tuple((round(x - left, 1), round(y - top, 1)) for x, y in placed)
            picture = self._get(_outline, element, own, color, stroke)
            stamp(self.surface, picture, left + picture.width / 2, top + picture.height / 2)
        elif not stroke:
            pixels.wash(self.surface, placed, color)
        else:
            ends = placed[1:] + placed[:1] if len(placed) > 2 else placed[1:]
            for start, end in zip(placed, ends, strict=False):
                pixels.wash(self.surface, strip(start, end, max(0, stroke - 1) / 2), color)

    def bar(
        self, x: float, y: float, width: float, height: float, share: float, color: str
    ) -> None:
        corner, channels = min(height / 2, 5), rgba(color)
        track = faded(mix(rgba(theme.BACKGROUND), channels, 0.16), 0.9 * channels[3] / 255)
        self.rect(x, y, width, height, pixels.code(track), 0, corner)
        if share > 0:
            with self.clip(x, y, width * min(1, share), height):
                self.rect(x, y, width, height, color, 0, corner)
                if height >= 8:
                    self.rect(x + 2, y + 1.5, width - 4, height * 0.3, "#ffffff50", 0, corner)
        if height >= 8:
            self.rect(x, y, width, height, pixels.fade(color, 0.55), 1, corner)

    def panel(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: str = theme.LINE,
        lit: bool = False,
    ) -> None:
        """Draw a dark plate with an edge of a colour, which glows if it is `lit`."""
        size = round(width * self.scale), round(height * self.scale)
        plate = self._get(_plate, *size, rgba(color), lit, self.scale)
        stamp(self.surface, plate, *self.at(x + width / 2, y + height / 2))

    def picture(
        self,
        body: Body,
        x: float,
        y: float,
        size: float,
        angle: float = 0,
        tint: str = "",
        opacity: float = 1,
    ) -> None:
        """Draw content's picture by its centre, `size` across."""
        look = Look(
            angle=round(angle / 3) * 3 % 360,
            tint=rgba(tint or "#ffffff"),
            opacity=round(min(1, max(0, opacity)) * 16) / 16,
        )
        with suppress(NotReady):
            picture = self.sprites.get(body, round(size * self.scale), 0, look)
            stamp(self.surface, picture, *self.at(x, y))

    def glow(self, x: float, y: float, radius: float, color: str, strength: float = 1) -> None:
        """Add a soft round light."""
        size = min(round(radius * self.scale), 1200)
        light = self._get(pixels.light, size, rgba(color), round(strength * 32) / 32)
        stamp(self.surface, light, *self.at(x, y), pygame.BLEND_RGB_ADD)

    def image(self, picture: Surface, x: float, y: float, width: float, height: float) -> None:
        """Draw a surface, stretched to a rectangle."""
        box = self.box(x, y, width, height)
        self.surface.blit(pygame.transform.smoothscale(picture, box.size), box)

    def dim(self, alpha: float = 0.7) -> None:
        """Darken everything so far, by a share from 0 to 1."""
        # Blue is spared a little, which reads as night and not as grey.
        shade = [round(255 * (1 - alpha * it)) for it in (1, 0.98, 0.8)]
        self.surface.fill(shade, None, pygame.BLEND_RGB_MULT)

    def _points(self, size: float) -> int:
        return min(max(1, round(size * self.scale)), 600)

    def _stamp(self, picture: Surface, x: float, y: float, alpha: int) -> None:
        if alpha < 255:
            picture = self._get(pixels.multiplied, picture, pixels.WHITE, round(alpha / 8) / 32)
        stamp(self.surface, picture, x, y, OVER)


def _line(cache: Cache, text: str, size: float, color: Rgba) -> Surface:
    cache.work += sum(_LETTER if letter.isascii() else _RARE_LETTER for letter in text)
    return typeset.render(text, size, color)


def _neon(cache: Cache, text: str, size: int, color: Rgba, glow: bool) -> Surface:
    cache.work += len(text) * _NEON_LETTER
    return lettering.letter(text, size, color, glow)


def _solid(color: Rgba) -> Rgba:
    return color[0], color[1], color[2], 255


def _frame(width: int, height: int, stroke: float, corner: float) -> str:
    inset = stroke / 2
    size = f'width="{max(0.1, width - stroke)}" height="{max(0.1, height - stroke)}"'
    return f'rect x="{inset}" y="{inset}" {size} rx="{min(corner, width / 2, height / 2)}"'


def _rounded(width: int, height: int, color: Rgba, stroke: int, corner: float) -> Surface:
    return vector(width, height, f"<{_frame(width, height, stroke, corner)} {ink(color, stroke)}/>")


def _disc(radius: float, color: Rgba, stroke: float) -> Surface:
    half = math.ceil(radius) + 1
    shape = f'circle cx="{half}" cy="{half}" r="{radius - stroke / 2}"'
    return vector(2 * half, 2 * half, f"<{shape} {ink(color, stroke)}/>")


def _outline(element: str, points: tuple[Point, ...], color: Rgba, stroke: float) -> Surface:
    width, height = (math.ceil(max(it) + stroke + 1) for it in zip(*points, strict=True))
    listed = " ".join(f"{x},{y}" for x, y in points)
    return vector(width, height, f'<{element} points="{listed}" {ink(color, stroke)}/>')


def _plate(width: int, height: int, color: Rgba, lit: bool, scale: float) -> Surface:
    stroke = max(1, round((2.2 if lit else 1.3) * scale))
    frame, base = _frame(width, height, stroke, 10 * scale), rgba(theme.PANEL)
    top, bottom = (
        pixels.code(mix(base, color, it))[:7] for it in ((0.14, 0.02) if lit else (0.1, 0))
    )
    plate = vector(
        width,
        height,
        f'<linearGradient id="face" gradientUnits="userSpaceOnUse" x1="0" y1="0" x2="0" '
        f'y2="{height}"><stop offset="0" stop-color="{top}"/><stop offset="1" '
        f'stop-color="{bottom}"/></linearGradient><{frame} fill="url(#face)" fill-opacity="0.97"/>'
        f"<{frame} {ink(color, stroke)}/>",
    )
    return pixels.halo(plate, max(2, round(16 * scale)), color, 0.7, 0.2) if lit else plate
