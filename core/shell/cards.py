"""How one option of a prompt looks: as a card, a tile, a row of a list, or a button."""

import math
import re
from typing import NamedTuple

import attrs

from prismcade.core.language import Verbatim, translate
from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.paint.words import measure, wrap
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.inputs import Option

Box = tuple[float, float, float, float]
_PAD, _RULE, _LABEL = 18, 18, 27
#: The room for a picture and the size of the words. A card takes the first pair that fits.
_FITS = (160, 18), (130, 18), (130, 16), (104, 16), (104, 14), (84, 14)
#: Words that fit in no way scroll by at this speed, with a rest at each end.
_SCROLL, _REST = 26, 2.5
_PENALTY = re.compile(r"(^|\s)[-−]\d[\d.,]*%?$")
_GAIN = re.compile(r"(^|\s)\+\d[\d.,]*%?$")
_DULL = "#66739f"
#: Marks are drawn, to look the same in any font. They tell the lines apart where colour cannot.
_STAR = [
    (math.sin(n * math.pi / 5) * reach, -math.cos(n * math.pi / 5) * reach)
    for n, reach in enumerate([1.15, 0.5] * 5)
]
_MARKS = {
    "▲": ([(-0.8, 0.65), (0, -0.75), (0.8, 0.65)], theme.GOOD),
    "▼": ([(-0.8, -0.65), (0, 0.75), (0.8, -0.65)], "#ff8fa0"),
    "★": (_STAR, theme.GOLD),
    "☆": (_STAR, theme.MUTED),
}


class _Line(NamedTuple):
    text: str
    mark: str
    first: bool
    """Whether its detail starts here."""


def ease(share: float) -> float:
    """From 0 to 1, fast at first."""
    return 1 - (1 - min(1, max(0, share))) ** 3


@attrs.frozen
class Face:
    """An option, with the content whose picture it shows and the digit that picks it."""

    option: Option
    body: Body | None
    key: int = 0
    scale: float = 1
    """By the player's size of text. A card makes room for its words, so its pen adds nothing."""

    def fit(self, width: float, height: float, most: float = math.inf) -> tuple[float, float]:
        """The room for its picture, up to `most`, and the size of its words."""
        fits = [(min(picture, most), size * self.scale) for picture, size in _FITS]
        return next((it for it in fits if self.height(width, *it) <= height), fits[-1])

    def height(self, width: float, picture: float = 160, size: float = 0) -> float:
        """What a card of this width needs, to show everything."""
        size = size or 18 * self.scale
        lines = len(wrap(self.option.text, size, width - 2 * _PAD)) + len(
            figures := self._figures(size, width)
        )
        words = lines * size * LEADING + _RULE * bool(figures)
        return self._head(picture) + self._label(width)[2] + words + self._foot(width)

    def _head(self, picture: float) -> float:
        return picture if self.body else max(46, picture - 72)

    def _label(self, width: float) -> tuple[tuple[str, ...], float, float]:
        """Its lines, their size, and the height of them all."""
        label, room = self.option.label, width - 2 * _PAD
        if measure(label, _LABEL * 0.8) <= room:
            return (label,), _LABEL, 46
        lines = wrap(label, 20, room)
        return lines, 20, 20 + len(lines) * 20 * LEADING

    def _figures(self, size: float, width: float) -> list[_Line]:
        lines = []
        for detail in self.option.details:
            end, mark = detail[-40:], detail[:1]
            if mark in _MARKS:
                detail = Verbatim(translate(detail).removeprefix(mark))
            else:
                mark = "▼" if _PENALTY.search(end) else "▲" if _GAIN.search(end) else ""
            wrapped = wrap(detail, size, width - 2 * _PAD - size * bool(mark))
            lines += [_Line(text, mark, not at) for at, text in enumerate(wrapped)]
        return lines

    def _terms(self, width: float) -> list[tuple[str, float, str]]:
        """The price and the reason against it, as lines with their sizes and colours."""
        price, reason, room = self.option.price, str(self.option.disabled), width - 2 * _PAD
        return [
            *((line, 22, theme.GOLD) for line in wrap(price, 22, room)[:2]),
            *((line, 17, theme.BAD) for line in wrap(reason, 17, room)[:6]),
        ]

    def _foot(self, width: float) -> float:
        terms = self._terms(width)
        return 16 + 12 * bool(terms) + sum(size * LEADING for _, size, _ in terms)

    def card(self, pen: Painter, box: Box, lit: bool, time: float, most: float = math.inf) -> None:
        """`time` is how long it has had the focus, and `most` the most room for its picture."""
        option, body, (x, y, width, height) = self.option, self.body, box
        (picture, size), pen = self.fit(width, height, most), pen.with_text_size()
        color = _DULL if option.disabled else body.color if body else theme.ACCENT
        middle, head = x + width / 2, self._head(picture)
        pen.panel(x, y, width, height, option.color or (color if lit else theme.LINE), lit)
        self._digit(pen, x + 27, y + 27, lit)
        if body:
            level, across = y + picture * 0.6, picture * 0.65
            pen.glow(middle, level, across * 0.88, color, 0.34 if lit else 0.16)
            level += 3 * math.sin(time * 3) * lit
            pen.picture(body, middle, level, across, opacity=0.45 if option.disabled else 1)
        if option.badge:
            wide = self._pill_width(option.badge, width - 70)
            self._pill(pen, option.badge, x + width - wide / 2 - 10, y + 27, wide, theme.GOLD)
        if option.ribbon:
            wide = self._pill_width(option.ribbon, width - 70)
            self._pill(pen, option.ribbon, middle, y, wide, option.color or theme.ACCENT)
        room = height - head - self._foot(width)
        over = max(0, self.height(width, picture, size) - height)
        scrolled = _scrolled(over, time) * lit
        with pen.clip(x, y + head, width, room + 2):
            self._words(pen, (x, y + head - scrolled, width, room + over), size)
        if over:
            thumb = room * room / (room + over)
            top = y + head + (room - thumb) * scrolled / over
            pen.rect(x + width - 10, top, 3, thumb, theme.MUTED, 0, 1.5)
        top = y + head + room + 14
        for line, points, tone in self._terms(width):
            pen.text(line, middle, top + points * LEADING / 2, points, tone, "center")
            top += points * LEADING

    @property
    def _small(self) -> float:
        """The size of badges and notes. Any larger, and they would cover the picture."""
        return 15 * min(self.scale, 1.1)

    def _pill_width(self, text: str, most: float) -> float:
        return min(measure(text, self._small) + 18, most)

    def _pill(self, pen: Painter, text: str, x: float, y: float, width: float, color: str) -> None:
        half = 0.8 * self._small
        pen.rect(x - width / 2, y - half, width, 2 * half, color, 0, half)
        pen.text(text, x, y, self._small, theme.BACKGROUND, "center", width - 10)

    def tile(self, pen: Painter, box: Box, lit: bool, time: float) -> None:
        """Only its picture and label: `sheet` has the rest."""
        option, body, (x, y, width, height) = self.option, self.body, box
        color = _DULL if option.disabled else body.color if body else theme.ACCENT
        middle, level, across = x + width / 2, y + height * 0.45, min(width * 0.62, 104)
        pen.panel(*box, color if lit else theme.LINE, lit)
        if body:
            pen.glow(middle, level, across * 0.85, color, 0.34 if lit else 0.12)
            level += 3 * math.sin(time * 3) * lit
            pen.picture(body, middle, level, across, opacity=0.3 if option.disabled else 1)
        self._digit(pen, x + 22, y + 22, lit)
        tone = _DULL if option.disabled else theme.TEXT
        pen.text(option.label, middle, y + height - 24, 21 * self.scale, tone, "center", width - 12)

    def sheet(self, pen: Painter, box: Box, time: float) -> None:
        """A card on its side: its words on the left, and its figures on the right."""
        option, (x, y, width, height) = self.option, box
        color = _DULL if option.disabled else self.body.color if self.body else theme.ACCENT
        pen = pen.with_text_size()
        pen.panel(*box, color)
        left, across, column = x + 36, width * 0.62 - 60, width * 0.38
        pen.title(option.label, left, y + 44, 36, color, "left", across)
        text = "\n".join(filter(None, (str(option.disabled), option.price, option.text)))
        for size in (it * self.scale for it in (21, 18, 16, 14)):
            figures, step = self._figures(size, column), size * LEADING
            over = max(len(wrap(text, size, across)) * step + 40, len(figures) * step) + 54 - height
            if over <= 0:
                break
        top = y - _scrolled(max(0, over), time)
        pen.rect(x + width - column, y + 28, 1, height - 56, theme.LINE)
        with pen.clip(x, y + 74, width, height - 82):
            pen.paragraph(text, left, top + 80, across, size, theme.TEXT, "left", 99)
        with pen.clip(x, y + 8, width, height - 16):
            top += max(20, (height - len(figures) * step) / 2)
            _draw_figures(pen, figures, x + width - column, top, column, size)

    def _words(self, pen: Painter, box: Box, size: float) -> None:
        """The label and description from the top, and the figures from the bottom."""
        x, y, width, height = box
        middle, inner, step = x + width / 2, width - 2 * _PAD, size * LEADING
        lines, points, used = self._label(width)
        color = theme.MUTED if self.option.disabled else theme.TEXT
        for number, line in enumerate(lines):
            pen.text(
                line, middle, y + 22 + number * points * LEADING, points, color, "center", inner
            )
        pen.paragraph(self.option.text, x + _PAD, y + used, inner, size, theme.MUTED, "center", 99)
        figures = self._figures(size, width)
        top = y + height - len(figures) * step
        if figures:
            pen.rect(x + _PAD + 10, round(top - _RULE / 2), inner - 20, 1, theme.LINE)
        _draw_figures(pen, figures, x, top, width, size)

    def _digit(self, pen: Painter, x: float, y: float, lit: bool) -> None:
        if self.key:
            pen.rect(x - 13, y - 13, 26, 26, theme.MUTED if lit else theme.LINE, 1.5, 6)
            pen.with_text_size().text(str(self.key), x, y, 16 * self.scale, theme.MUTED, "center")

    def _plate(self, pen: Painter, box: Box, lit: bool) -> str:
        """Draw what is under a row or button, and give the colour of its label."""
        off = self.option.disabled
        pen.panel(*box, (theme.MUTED if off else theme.ACCENT) if lit else theme.LINE, lit)
        return _DULL if off else theme.TEXT if lit else "#c3cdec"

    def row(self, pen: Painter, box: Box, lit: bool) -> None:
        option, (x, y, width, height) = self.option, box
        color, middle = self._plate(pen, box, lit), y + height / 2
        self._digit(pen, x + 26, middle, lit)
        if self.body:
            pen.picture(self.body, x + 72, middle, 38, opacity=0.45 if option.disabled else 1)
        cost = min(170, pen.measure(option.price, 20))
        gold = fade(theme.GOLD, 0.5) if option.disabled else theme.GOLD
        pen.text(option.price, x + width - _PAD, middle, 20, gold, "right", 170)
        note, room = str(option.disabled or option.badge), width - 104 - cost - 2 * _PAD
        pen.text(option.label, x + 104, middle - 9 * bool(note), 21, color, width=room)
        tone = fade(theme.BAD, 0.85) if option.disabled else theme.MUTED
        pen.text(note, x + 104, middle + 13, 14, tone, width=room)

    def button(self, pen: Painter, box: Box, lit: bool) -> None:
        option, (x, y, width, height) = self.option, box
        color, middle = self._plate(pen, box, lit), y + height / 2
        self._digit(pen, x + 26, middle, lit)
        note = str(option.disabled or option.price or option.badge)
        centre, room = x + width / 2, width - (92 if self.key else 24)
        pen.text(option.label, centre, middle - 9 * bool(note), 22, color, "center", room)
        tone = theme.BAD if option.disabled else theme.GOLD
        pen.text(note, centre, middle + 13, self._small - 1, tone, "center", room)


def _scrolled(over: float, time: float) -> float:
    return min(over, max(0, time % (over / _SCROLL + 2 * _REST) - _REST) * _SCROLL)


def _draw_figures(
    pen: Painter, lines: list[_Line], x: float, top: float, width: float, size: float
) -> None:
    step = size * LEADING
    for number, (text, mark, first) in enumerate(lines):
        shape, color = _MARKS.get(mark, ([], theme.GOOD))
        middle, level = x + width / 2 + size / 2 * bool(mark), top + (number + 0.5) * step
        if mark == "▼":
            pen.rect(x + _PAD - 6, level - step / 2, width - 2 * _PAD + 12, step, "#4a1024", 0, 4)
        if first:
            left, reach = middle - measure(text, size) / 2 - size * 0.7, size * 0.4
            points = [(left + dx * reach, level + dy * reach) for dx, dy in shape]
            pen.polygon(points, color, 1.2 * (mark == "☆"))
        pen.text(text, middle, level, size, color, "center")
