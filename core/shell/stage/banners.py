"""A game's notices, and the shell's own messages."""

import math
from collections import deque

import attrs

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import code, fade, rgba, vivid
from prismcade.core.shell.paint.words import wrap

#: A notice of more letters than this is a sentence, and reads better in plain type.
_HEADLINE = 30
#: More than any plate has room for.
_LONGEST = 600


@attrs.define
class _Message:
    text: str
    color: str
    seconds: float
    age: float = 0

    @property
    def strength(self) -> float:
        return min(1, 0.2 + self.age * 6, (self.seconds - self.age) * 3)


class _Board:
    def __init__(self) -> None:
        self.messages: deque[_Message] = deque(maxlen=3)

    def post(self, text: str, color: str, seconds: float) -> None:
        """One that is up already stays longer, in place of showing twice."""
        text = type(text)(text[:_LONGEST])  # What is `Verbatim` stays so.
        for message in self.messages:
            if message.text == text:
                message.seconds = message.age + seconds
                return
        self.messages.append(_Message(text, color, seconds))

    def advance(self, seconds: float) -> None:
        for message in list(self.messages):
            message.age += seconds
            if message.age >= message.seconds:
                self.messages.remove(message)


class Notices(_Board):
    """Banners across the upper part of the field."""

    def draw(self, pen: Painter) -> None:
        y, middle = 150.0, pen.view[0] / 2
        room = min(900, 2 * middle - 64)
        size, pen = pen.enlarged(24), pen.with_text_size()
        most = math.ceil(3 * 900 / room * size / 24)
        for message in self.messages:
            color = fade(code(vivid(rgba(message.color or theme.ACCENT))), message.strength)
            if len(message.text) <= _HEADLINE:
                pen.title(message.text, middle, y + 20, 36, color, width=2 * middle - 40)
                y += 50
                continue
            lines = wrap(message.text, size, room)[:most]
            width = max((pen.measure(line, size) for line in lines), default=0) + 48
            height = len(lines) * size * LEADING + 16
            shade = fade(theme.BACKGROUND, 0.7 * message.strength)
            pen.rect(middle - width / 2, y, width, height, shade, 0, 12)
            pen.paragraph(message.text, middle - room / 2, y + 8, room, size, color, "center", most)
            y += height + 8


class Toasts(_Board):
    """Small plates at the bottom right: a fault, a gamepad, a file that could not be saved."""

    def add(self, text: str, color: str = "") -> None:
        self.post(text, color or theme.ACCENT, min(10, 2.5 + len(text) / 20))

    def draw(self, pen: Painter) -> None:
        right, bottom = pen.logical(*pen.edges[2:])
        bottom -= 112  # Above the players' panels, and the bar of a replay.
        size, pen = pen.enlarged(16), pen.with_text_size()
        room = min(460 * size / 16, pen.view[0] - 64)
        for message in reversed(self.messages):
            lines = wrap(message.text, size, room)[:5]
            width = max((pen.measure(line, size) for line in lines), default=0) + 32
            height = len(lines) * size * LEADING + 20
            left = right - (width + 16) * (1 - (1 - message.strength) ** 2)
            bottom -= height
            pen.panel(left, bottom, width, height, message.color)
            pen.paragraph(message.text, left + 16, bottom + 10, room, size, lines=5)
            bottom -= 8
