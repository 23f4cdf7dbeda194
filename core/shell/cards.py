"""How one option of a prompt looks: as a card, a row of a list, or a button."""

import math
import re

import attrs

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.paint.text import measure, wrap
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.inputs import Option

Box = tuple[float, float, float, float]
_PAD, _RULE, _LABEL = 18, 18, 27
#: The room for a picture and the size of the words. A card takes the first pair that fits.
_FITS = (160, 18), (160, 16), (110, 16), (110, 14), (84, 14)
#: Words that fit in no way scroll by at this speed, with a rest at each end.
_SCROLL, _REST = 26, 2.5
_PENALTY = re.compile(r"(^|\s)[-−]\d[\d.,]*%?$")
_DULL = "#66739f"


@attrs.frozen
class Face:
    """An option, with the content whose picture it shows and the digit that picks it."""

    option: Option
    body: Body | None
    key: int = 0

    def height(self, width: float, picture: float = 160, size: float = 18) -> float:
        """What a card of this width needs, to show everything."""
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

    def _figures(self, size: float, width: float) -> list[tuple[str, str]]:
        return [
            (line, theme.BAD if _PENALTY.search(detail[-40:]) else theme.GOOD)
            for detail in self.option.details
            for line in wrap(detail, size, width - 2 * _PAD)
        ]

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

    def card(self, pen: Painter, box: Box, lit: bool, time: float) -> None:
        """`time` is how long it has had the focus."""
        option, body, (x, y, width, height) = self.option, self.body, box
        picture, size = next((it for it in _FITS if self.height(width, *it) <= height), _FITS[-1])
        color = _DULL if option.disabled else body.color if body else theme.ACCENT
        middle, head = x + width / 2, self._head(picture)
        pen.panel(x, y, width, height, color if lit else theme.LINE, lit)
        self._digit(pen, x + 27, y + 27, lit)
        if body:
            level, across = y + picture * 0.6, picture * 0.65
            pen.glow(middle, level, across * 0.88, color, 0.34 if lit else 0.16)
            level += 3 * math.sin(time * 3) * lit
            pen.picture(body, middle, level, across, opacity=0.45 if option.disabled else 1)
        if option.badge:
            wide = min(pen.measure(option.badge, 15) + 20, width - 70)
            pen.rect(x + width - wide - 14, y + 15, wide, 24, theme.GOLD, 0, 12)
            at = x + width - wide / 2 - 14
            pen.text(option.badge, at, y + 27, 15, theme.BACKGROUND, "center", wide - 10)
        room = height - head - self._foot(width)
        over = max(0, self.height(width, picture, size) - height)
        scrolled = min(over, max(0, time % (over / _SCROLL + 2 * _REST) - _REST) * _SCROLL) * lit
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
        for number, (line, color) in enumerate(figures):
            pen.text(line, middle, top + (number + 0.5) * step, size, color, "center")

    def _digit(self, pen: Painter, x: float, y: float, lit: bool) -> None:
        if self.key:
            pen.rect(x - 13, y - 13, 26, 26, theme.MUTED if lit else theme.LINE, 1.5, 6)
            pen.text(str(self.key), x, y, 16, theme.MUTED, "center")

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
        pen.text(note, centre, middle + 14, 14, tone, "center", room)
