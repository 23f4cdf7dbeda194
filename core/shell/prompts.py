"""The questions that pause a run: cards, a page of story, or a start screen."""

import math

from prismcade.core.shell import theme
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.paint.text import wrap
from prismcade.core.sim.model.definitions import VIEW, Body
from prismcade.core.sim.model.inputs import Option
from prismcade.core.sim.run import Run

Box = tuple[float, float, float, float]
#: A player who is still fighting when a prompt opens must not answer it by accident.
GRACE = 0.3
_MIDDLE = VIEW[0] / 2
_SHOWN = 5
_CARD_MIDDLE, _SHORTEST, _TALLEST, _GAP = 400, 330, 430, 24
_PAGE, _TEXT_HEIGHT = 760, 400
#: Cards keep one height while the player pages through this many.
_MEASURED = 12


class PromptView:
    """One open prompt: which option has the focus, how it looks, and what answers it."""

    def __init__(self, run: Run) -> None:
        self.prompt = run.prompts[0][0]
        self.focus = 0
        self.age = 0.0
        self._content = run.blueprint.content
        self._veil = 0.72 if run.player else 0.2
        self._first = 0

    def handle(self, event: Event) -> int | None:
        """The index of the option that the event picks, if any."""
        count = len(self.prompt.options)
        under = next((index for index, box in self._boxes().items() if event.inside(*box)), None)
        if event.type == "repeat":
            return None  # of a key that was held to move when the prompt opened
        if event.type == "move" and under is not None:
            self.focus = under
        if self.age < GRACE:
            return None
        if self.prompt.style == "start":
            return 0 if event.type == "press" else None
        paging = event.click and count > _SHOWN and abs(event.x - _MIDDLE) > 590
        if event.click and not paging:
            return 0 if count == 1 else under
        if event.command == "accept":
            return self.focus
        digit = event.control.removeprefix("keypad_")
        if event.type == "press" and digit.isdigit() and 1 <= int(digit) <= count:
            return int(digit) - 1
        step = (event.command in ("right", "down")) - (event.command in ("left", "up"))
        if event.type == "wheel" and count > _SHOWN:
            step = -event.steps
        if paging:
            self.focus, step = (self._first, -1) if event.x < _MIDDLE else (self._first, _SHOWN)
        self.focus = (self.focus + step) % count
        self._first = min(max(self._first, self.focus - _SHOWN + 1), self.focus)
        return None

    def _boxes(self) -> dict[int, Box]:
        shown = range(len(self.prompt.options))[self._first : self._first + _SHOWN]
        width = min(300, (VIEW[0] - 100 + _GAP) / len(shown) - _GAP)
        left = _MIDDLE - (len(shown) * (width + _GAP) - _GAP) / 2
        lines = max(
            sum(len(wrap(text, 18, width - 36)) for text in (option.text, *option.details))
            for option in (
                *self.prompt.options[:_MEASURED],
                *self.prompt.options[shown.start : shown.stop],
            )
        )
        height = min(max(_SHORTEST, 246 + lines * 18 * LEADING), _TALLEST)
        top = _CARD_MIDDLE - height / 2
        if self.prompt.style != "cards":
            _, page_top, page_height = self._page()
            top, height = page_top + page_height + 24, 54
        return {it: (left + n * (width + _GAP), top, width, height) for n, it in enumerate(shown)}

    def _page(self) -> tuple[float, float, float]:
        """The size of a story's text, and the top and height of its page."""
        room = _TEXT_HEIGHT - self._portrait
        for size in (24, 21, 18, 15):
            height = len(wrap(self.prompt.text, size, _PAGE)) * size * LEADING
            if height <= room:
                break
        height = min(height, room) + self._portrait + (150 if self.prompt.text else 110)
        return size, (VIEW[1] - height - 120) / 2, height

    @property
    def _portrait(self) -> float:
        """The room above a story's title for the picture of the option in focus."""
        return 130 if any(map(self._body, self.prompt.options)) else 0

    def _body(self, option: Option) -> Body | None:
        body = self._content.get(option.id)
        return body if isinstance(body, Body) and body.sprite != "none" else None

    def draw(self, pen: Painter, pad_button: str = "") -> None:
        """With the label of the button that accepts, the hints are worded for a gamepad."""
        if self.prompt.style == "start":
            self._start(pen, bool(pad_button))
            return
        pen.dim(self._veil * min(1, 0.3 + self.age * 6))
        boxes, count = self._boxes(), len(self.prompt.options)
        if self.prompt.style == "story":
            self._story(pen, boxes)
        else:
            top = boxes[self._first][1]
            pen.title(self.prompt.title, _MIDDLE, top - (80 if self.prompt.text else 62), 50)
            pen.text(self.prompt.text, _MIDDLE, top - 32, 20, theme.MUTED, "center", 1100)
            for order, (index, box) in enumerate(boxes.items()):
                self._card(pen, index, box, min(1, max(0, self.age * 5 - order * 0.15)))
        y = boxes[self._first][1] + boxes[self._first][3] / 2
        for way, more in ((-1, self._first > 0), (1, self._first + _SHOWN < count)):
            if more:
                x = _MIDDLE + way * 606
                pen.polygon([(x, y - 14), (x + way * 16, y), (x, y + 14)], theme.ACCENT)
        hint = f"{pad_button or 'Enter or click'} to continue"
        if count > 1:
            keys = f"Arrows and Enter, 1–{min(count, 9)}, or click"
            hint = f"Stick to choose, {pad_button} to take" if pad_button else keys
        _, top, _, height = boxes[self._first]
        pen.text(hint, _MIDDLE, min(696, top + height + 40), 17, theme.MUTED, "center")

    def _start(self, pen: Painter, pad: bool) -> None:
        height = len(wrap(self.prompt.text, 21, _PAGE)[:6]) * 21 * LEADING
        top = 250 - height / 2
        pen.rect(0, top - 64, VIEW[0], height + 178, fade(theme.BACKGROUND, 0.78))
        for y in (top - 64, top + height + 114):
            pen.rect(0, y, VIEW[0], 1.5, theme.LINE)
        pen.title(self.prompt.title, _MIDDLE, top - 6, 64)
        pen.paragraph(
            self.prompt.text, _MIDDLE - _PAGE / 2, top + 44, _PAGE, 21, align="center", lines=6
        )
        call = "Press any button" if pad else "Press any key or click"
        color = fade(theme.GOLD, 0.8 + 0.2 * math.sin(self.age * 4))
        pen.text(call, _MIDDLE, top + height + 78, 22, color, "center")

    def _story(self, pen: Painter, boxes: dict[int, Box]) -> None:
        size, top, height = self._page()
        pen.panel(_MIDDLE - _PAGE / 2 - 50, top, _PAGE + 100, height)
        if body := self._body(self.prompt.options[self.focus]):
            pen.glow(_MIDDLE, top + 86, 84, body.color, 0.25)
            pen.picture(body, _MIDDLE, top + 86 + 3 * math.sin(self.age * 2), 110)
        top += self._portrait
        pen.title(self.prompt.title, _MIDDLE, top + 56, 44, width=_PAGE)
        left, lines = _MIDDLE - _PAGE / 2, int((_TEXT_HEIGHT - self._portrait) / size / LEADING)
        pen.paragraph(self.prompt.text, left, top + 112, _PAGE, size, align="center", lines=lines)
        for index, (x, y, width, height) in boxes.items():
            lit = index == self.focus
            pen.panel(x, y, width, height, theme.ACCENT if lit else theme.LINE, lit)
            label, color = self.prompt.options[index].label, theme.TEXT if lit else theme.MUTED
            pen.text(label, x + width / 2, y + height / 2, 22, color, "center", width - 24)

    def _card(self, pen: Painter, index: int, box: Box, arrived: float) -> None:
        option, lit = self.prompt.options[index], index == self.focus
        x, y, width, height = box
        y += 70 * (1 - arrived) ** 3 - 8 * lit
        body = self._body(option)
        color = body.color if body else theme.ACCENT
        middle = x + width / 2
        pen.panel(x, y, width, height, color if lit else theme.LINE, lit)
        if index < 9:
            pen.rect(x + 14, y + 14, 26, 26, theme.MUTED if lit else theme.LINE, 1.5, 6)
            pen.text(str(index + 1), x + 27, y + 27, 16, theme.MUTED, "center")
        if body:
            pen.glow(middle, y + 96, 92, color, 0.34 if lit else 0.16)
            pen.picture(body, middle, y + 96 + 3 * math.sin(self.age * 3) * lit, 104)
        if option.badge:
            wide = min(pen.measure(option.badge, 15) + 20, width - 70)
            pen.rect(x + width - wide - 14, y + 15, wide, 24, theme.GOLD, 0, 12)
            at = x + width - wide / 2 - 14
            pen.text(option.badge, at, y + 27, 15, theme.BACKGROUND, "center", wide - 10)
        top = y + (182 if body else 110)
        pen.text(option.label, middle, top, 27, theme.TEXT, "center", width - 28)
        self._particulars(pen, option, (x + 18, top + 24, width - 36, y + height - top - 40))

    def _particulars(self, pen: Painter, option: Option, box: Box) -> None:
        """The description from the top and the figures from the bottom, as large as both fit."""
        x, y, width, height = box
        for size in (18, 16, 14, 12):
            figures = [line for detail in option.details for line in wrap(detail, size, width)]
            line = size * LEADING
            room = int((height - 18 * bool(figures)) / line)
            if len(wrap(option.text, size, width)) + len(figures) <= room:
                break
        figures = figures[: max(room - 2, room - len(wrap(option.text, size, width)))]
        pen.paragraph(option.text, x, y, width, size, theme.MUTED, "center", room - len(figures))
        if figures:
            top = y + height - len(figures) * line
            pen.rect(x + 10, top - 9, width - 20, 1, theme.LINE)
            pen.paragraph("\n".join(figures), x, top, width, size, theme.GOOD, "center")
