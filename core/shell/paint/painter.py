"""The pen that everything but the crowd is drawn with. It adds to a draw list."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from prismcade.core.language import Verbatim, translate
from prismcade.core.shell import theme
from prismcade.core.shell.paint import fonts, lettering, pixels, plates
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.clips import resting_frame
from prismcade.core.shell.paint.drawlist import (
    Arc,
    Box,
    Clip,
    DrawList,
    Edges,
    Owner,
    Path,
    Picture,
    Polygon,
    Stamp,
    Stretch,
)
from prismcade.core.shell.paint.layout import Line, TextLayout, enlarged
from prismcade.core.shell.paint.pixels import WHITE, Rgba, faded, mix, rgba
from prismcade.core.shell.paint.sections import band, stroked
from prismcade.core.shell.paint.sprites import Sprites
from prismcade.core.sim.model.canvas import Align, Point
from prismcade.core.sim.model.definitions import VIEW, Body

#: Filled shapes up to this many pixels across are baked, and then cost one copy each.
_SMALL = 160
_SHIFT = {"left": 0.5, "center": 0.0, "right": -0.5}
LEADING = 1.3
LONGEST_FIGURE = 12
"""A title of so many digits or fewer is stamped one digit at a time."""
#: The height of a line's letters, against its size.
_LETTERS = 0.84


class Painter:
    """Draws in logical pixels. At first the whole frame shows a view of `width`."""

    def __init__(self, frame: DrawList, sprites: Sprites, width: float = VIEW[0]) -> None:
        self.frame, self.sprites = frame, sprites
        self.add = frame.items.append
        self.edges: Edges = 0, 0, frame.width, frame.height
        """The part of the frame that shows the view."""
        self.scale = frame.width / width
        self.origin: Point = 0, 0
        """The logical place at the view's top left."""
        self.owner: Owner = None
        """The drawing that pays for baking the pictures that follow."""
        self.text_size = 1.0
        """The player's setting."""
        self._layout: TextLayout | None = None
        self._translate: Callable[[str], str] = translate
        sprites.cache.suit(self.scale)

    @contextmanager
    def enlarging(self, text_size: float) -> Iterator[Painter]:
        """A pen that draws small text larger, as far as there is room."""
        pen = self.with_text_size(text_size)
        pen._layout = TextLayout(self.frame) if text_size > 1 else None
        yield pen
        pen.cover()

    def with_text_size(self, text_size: float = 1) -> Painter:
        """At 1, a pen for text that has been laid out at the size that it is to have."""
        pen = self._copy()
        pen.text_size = text_size
        return pen

    def verbatim(self) -> Painter:
        """A pen that translates nothing."""
        pen = self._copy()
        pen._translate = Verbatim
        return pen

    def enlarged(self, size: float) -> float:
        """The size that text has where there is room."""
        return enlarged(size, self.text_size)

    def cover(self) -> None:
        """What follows lies over all so far, so neither's text makes way for the other."""
        if self._layout:
            self._layout.finish()

    def _occupy(self, x: float, y: float, width: float, height: float) -> None:
        if self._layout:
            self._layout.shape((*self.at(x, y), *self.at(x + width, y + height)))

    @property
    def view(self) -> Point:
        """How much it shows, in logical pixels."""
        left, top, right, bottom = self.edges
        return (right - left) / self.scale, (bottom - top) / self.scale

    def moved(self, origin: Point, zoom: float = 1) -> Painter:
        """A pen for the same part of the frame, which shows another place in it."""
        pen = self._copy()
        pen.origin, pen.scale = origin, self.scale * zoom
        pen._layout = None  # Text that moves about must not change its size, or that of others.
        return pen

    def centred(self, size: Point = VIEW, least_width: float = 0, low: bool = False) -> Painter:
        """A pen for the same part of the frame, with a page of this size in its middle. The page
        is as large as fits, or so that at least `least_width` of it does. A `low` one is at the
        bottom."""
        pen, (left, top, right, bottom) = self._copy(), self.edges
        across, down = (right - left) / (least_width or size[0]), (bottom - top) / size[1]
        # A frame has whole pixels, so its shape is seldom just that of the page.
        fits = abs(across - down) * size[1] <= 1
        pen.scale = max(across if fits else min(across, down), 1e-3)
        width, height = (size[0], size[1]) if fits and least_width in (0, size[0]) else pen.view
        pen.origin = (size[0] - width) / 2, (size[1] - height) / (1 if low else 2)
        self.sprites.cache.suit(pen.scale)
        return pen

    def logical(self, x: float, y: float) -> Point:
        """The logical place at a place in the frame's pixels."""
        (left, top), edges, scale = self.origin, self.edges, self.scale
        return (x - edges[0]) / scale + left, (y - edges[1]) / scale + top

    @contextmanager
    def inset(
        self, x: float, y: float, width: float, height: float, shows: float = VIEW[0]
    ) -> Iterator[Painter]:
        """A pen whose whole view, `shows` wide, lies in a rectangle of this one's."""
        pen = self.moved((0, 0)).with_text_size()
        self._occupy(x, y, width, height)
        pen.edges = self.box(x, y, width, height)
        pen.scale = max(1, pen.edges[2] - pen.edges[0]) / shows
        with self.clip(x, y, width, height):
            yield pen

    def at(self, x: float, y: float) -> Point:
        """A logical place in the frame's pixels."""
        (left, top), edges, scale = self.origin, self.edges, self.scale
        return (x - left) * scale + edges[0], (y - top) * scale + edges[1]

    def box(self, x: float, y: float, width: float, height: float) -> Edges:
        """A logical rectangle in the frame's pixels, cut off far outside it."""
        (left, top), scale, frame = self.at(x, y), self.scale, self.frame
        right, bottom, margin = left + width * scale, top + height * scale, 64 * scale
        if not (0 <= left <= right <= frame.width and 0 <= top <= bottom <= frame.height):
            right = min(max(right, -margin), frame.width + margin)
            bottom = min(max(bottom, -margin), frame.height + margin)
            left, top = min(max(left, -margin), right), min(max(top, -margin), bottom)
        return round(left), round(top), round(right), round(bottom)

    @contextmanager
    def clip(self, x: float, y: float, width: float, height: float) -> Iterator[None]:
        frame, box = self.frame, self.box(x, y, width, height)
        before = frame.clip
        left, top = max(box[0], before[0]), max(box[1], before[1])
        frame.clip = left, top, max(left, min(box[2], before[2])), max(top, min(box[3], before[3]))
        self.add(Clip(frame.clip))
        try:
            yield
        finally:
            frame.clip = before
            self.add(Clip(before))

    def measure(self, text: str, size: float = 20) -> float:
        return typeset.measure(self._translate(text), size)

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
        text = self._translate(text)
        full, large = typeset.measure(text, size), size
        if full > width:
            size = large = max(size * 0.8, size * width / full)
            text = typeset.shorten(text, size, width)
        elif self.text_size > 1:
            large = min(self.enlarged(size), size * width / max(full, 1))
        if not (self._layout and text):
            self.add(self._line(text, x, y, large, color, align, self.owner))
            return
        across, down = min(full, width) * self.scale, size * _LETTERS * self.scale / 2
        before, after = across * (0.5 - _SHIFT[align]), across * (0.5 + _SHIFT[align])
        (left, middle), growth, owner = self.at(x, y), large / max(size, 1) - 1, self.owner
        bounds = left - before, middle - down, left + after, middle + down

        def redraw(share: float) -> Stamp:
            points = max(size, math.floor(size + (large - size) * share))
            return self._line(text, x, y, points, color, align, owner)

        reach = before * growth, down * growth, after * growth, down * growth
        frame = self.frame
        self._layout.line(Line(len(frame.items), bounds, reach, frame.clip, self.scale, redraw))
        self.add(redraw(0))

    def _line(
        self, text: str, x: float, y: float, size: float, color: str, align: Align, owner: Owner
    ) -> Stamp:
        # Not rounded to whole points, which in a small window would make a line too long.
        (solid, fading), exact = _apart(color), min(max(1, round(size * self.scale, 2)), 600)
        line = plates.line, self.sprites, typeset.printable(text), exact, solid, fonts.current()
        left, middle = self.at(x, y)
        left += typeset.rendered_width(text, exact) * _SHIFT[align]
        return Stamp(line, left, middle, fading, 0, False, owner)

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
        """Draw a line in neon capitals. Where those lack a letter, the font's are made to glow."""
        text = self._translate(text)
        capitals = text.upper()
        if len(capitals) > 80:
            self.text(text, x, y, size, color, align, width)
            return
        full = typeset.title_width(capitals, size)
        if full > width:
            size, full = size * width / max(1, full), width
        (solid, fading), points = _apart(color), min(max(1, round(size * self.scale)), 600)
        x += full * (_SHIFT[align] - 0.5)
        self._occupy(x, y - size * 0.38, full, size * 0.76)
        if not typeset.in_strokes(capitals):
            look = min(max(1, round(size * self.scale, 2)), 600), solid, glow, fonts.current()
            picture = plates.neon_line, self.sprites, capitals, *look
            self._stamp(picture, *self.at(x + full / 2, y), fading)
            return
        # A score changes all the time, and its figures do not.
        figure = len(capitals) <= LONGEST_FIGURE and capitals.replace(",", "").isdigit()
        for part in capitals if figure else (capitals,):
            across = lettering.lettered_width(part, size)
            line = plates.neon, self.sprites.cache, part, points, solid, glow
            self._stamp(line, *self.at(x + across / 2, y), fading)
            x += across + lettering.gap(size)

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
        """Draw wrapped text in a box with its top left at (x, y). Returns the height used.

        A larger size of text may take all the height of `lines`.
        """
        text, room = self._translate(text), lines * size
        for large in range(int(self.enlarged(size)), int(size), -1):
            if len(typeset.wrap(text, large, width)) * large <= room:
                size = large
                break
        wrapped, plain = list(typeset.wrap(text, size, width)), self.with_text_size().verbatim()
        if len(wrapped) > lines > 0:
            wrapped[lines - 1] = typeset.shorten(f"{wrapped[lines - 1]}…", size, width)
        x += width * (0.5 - _SHIFT[align])
        for number, line in enumerate(wrapped[: max(0, lines)]):
            plain.text(line, x, y + (number + 0.5) * size * LEADING, size, color, align)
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
        left, top, right, bottom = edges = self.box(x, y, width, height)
        if left == right or top == bottom:
            return
        self._occupy(x, y, width, height)
        if corner or stroke:
            line, (solid, fading) = (
                max(1, round(stroke * self.scale)) if stroke else 0,
                _apart(color),
            )
            picture = plates.rounded, right - left, bottom - top, solid, line, corner * self.scale
            self._stamp(picture, (left + right) / 2, (top + bottom) / 2, fading)
        else:
            self.add(Box(edges, rgba(color)))

    def circle(self, x: float, y: float, radius: float, color: str, stroke: float = 0) -> None:
        size, line = min(radius * self.scale, 8000), stroke * self.scale
        if size <= 0:
            return
        self._occupy(x - radius, y - radius, 2 * radius, 2 * radius)
        solid, fading = _apart(color)
        if size <= _SMALL / 2:
            disc = plates.disc, round(size * 2) / 2, solid, round(min(line, size), 1)
            self._stamp(disc, *self.at(x, y), fading)
        else:
            inner = max(0, size - max(1, line)) if stroke else 0
            self.add(Arc(*self.at(x, y), band(inner, size, solid, fading[3] / 255)))

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: str, stroke: float = 2
    ) -> None:
        section = stroked(max(1, stroke * self.scale), rgba(color))
        self.add(Path((self.at(x1, y1), self.at(x2, y2)), section))

    def polygon(self, points: Sequence[Point], color: str, stroke: float = 0) -> None:
        if len(points) < 2:
            return
        placed, channels = [self.at(x, y) for x, y in points], rgba(color)
        xs, ys = zip(*placed, strict=True)
        if self._layout:
            self._layout.shape((min(xs), min(ys), max(xs), max(ys)))
        line = round(stroke * self.scale, 1)
        left, top = min(xs) - line - 1, min(ys) - line - 1
        if max(max(xs) - left, max(ys) - top) <= _SMALL:
            own = tuple([(round(x - left, 1), round(y - top, 1)) for x, y in placed])
            width, height = (math.ceil(max(it) + line + 1) for it in zip(*own, strict=True))
            solid, fading = _apart(color)
            picture = plates.outline, width, height, own, solid, line
            self._stamp(picture, left + width / 2, top + height / 2, fading)
            return
        if not stroke:
            self.add(Polygon(placed, channels))
        # A hairline smooths a filling's edge, but would show through one that is translucent.
        if stroke or channels[3] == 255:
            self.add(Path(placed, stroked(max(1, line), channels), len(placed) > 2))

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
        self._occupy(x, y, width, height)
        size = round(width * self.scale), round(height * self.scale)
        plate = plates.plate, *size, rgba(color), lit, self.scale
        self._stamp(plate, *self.at(x + width / 2, y + height / 2), WHITE)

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
        self._occupy(x - size / 2, y - size / 2, size, size)
        frame, step = resting_frame(body, self.sprites.time), round(angle / 3) * 3 % 360
        picture, turn = self.sprites.turned(body, round(size * self.scale), 0, frame, step)
        color = faded(_apart(tint or "#ffffff")[0], opacity)
        self.add(Stamp(picture, *self.at(x, y), color, turn, False, self.owner))

    def glow(self, x: float, y: float, radius: float, color: str, strength: float = 1) -> None:
        """Add a soft round light."""
        size = min(max(1, round(radius * self.scale)), 1200)
        x, y = map(round, self.at(x, y))
        edges, shade = (x - size, y - size, x + size, y + size), faded(_apart(color)[0], strength)
        self.add(Stretch((pixels.light,), edges, shade, True, self.owner))

    def dim(self, alpha: float = 0.7) -> None:
        """Darken everything so far, by a share from 0 to 1."""
        self.cover()
        # A little blue reads as night, and not as grey.
        self.add(Box(self.edges, faded((0, 1, 8, 255), alpha)))

    def _copy(self) -> Self:
        """A frame makes several, and `copy.copy` takes five times as long."""
        pen = object.__new__(type(self))
        vars(pen).update(vars(self))
        return pen

    def _stamp(self, picture: Picture, x: float, y: float, color: Rgba) -> None:
        self.add(Stamp(picture, x, y, color, 0, False, self.owner))


@functools.lru_cache(maxsize=4096)
def _apart(color: str) -> tuple[Rgba, Rgba]:
    """The colour to bake a picture in, and the one that fades it."""
    red, green, blue, alpha = rgba(color)
    return (red, green, blue, 255), (255, 255, 255, alpha)
