"""Small screens over another: a message, a question, and a line of text to enter."""

import string
from collections.abc import Callable, Sequence

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import Box, Sheet, draw_button, draw_hints, try_sheet
from prismcade.core.shell.line_editor import LineEditor
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.layout import enlarged
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.words import wrap
from prismcade.core.shell.widgets import Button, Menu
from prismcade.core.sim.model.definitions import VIEW

_WIDTH = 720
_LEFT = (VIEW[0] - _WIDTH) / 2


class MessageScene(Scene):
    """Some paragraphs and a way out; with `confirm`, also a way on."""

    overlay = True

    def __init__(
        self,
        app: App,
        title: str,
        paragraphs: Sequence[str],
        confirm: tuple[str, Callable[[], object]] | None = None,
        harmless: bool = False,
    ) -> None:
        """A `harmless` way on has the focus from the start."""
        super().__init__(app)
        more = [f"And {len(paragraphs) - 4} more."] if len(paragraphs) > 5 else paragraphs[4:]
        self.title, self.paragraphs = title, [*paragraphs[:4], *more]
        self._color = theme.GOLD if confirm else theme.BAD
        rows = [Button("Cancel" if confirm else "OK", app.pop)]
        if confirm:
            color = theme.GOOD if harmless else theme.BAD
            rows.append(Button(confirm[0], lambda: self._go_on(confirm[1]), color=color))
        size = int(enlarged(20, app.settings.text_size))
        text = sum(len(wrap(it, size, _WIDTH - 56)) * size * LEADING + 12 for it in self.paragraphs)
        self._height = min(480, text + 92)
        self._top = (VIEW[1] - self._height - 48 * len(rows) - 20) / 2
        below = self._top + self._height - 4
        self.menu = Menu(app, rows, _LEFT + 28, below, _WIDTH - 56, 48 * len(rows))
        if harmless:
            self._color = theme.ACCENT
            self.menu.focus(len(rows) - 1)

    def least_width(self) -> float:
        return _WIDTH + 40

    def _go_on(self, action: Callable[[], object]) -> None:
        self.app.pop()
        action()

    def handle(self, event: Event) -> None:
        if event.command == "back":
            self.app.pop()
        else:
            self.menu.handle(event)

    def draw(self, pen: Painter) -> None:
        pen.dim(0.75)
        pen.panel(_LEFT, self._top, _WIDTH, self._height + self.menu.height + 20, self._color)
        box = _LEFT, self._top, _WIDTH, self._height
        self._describe(Sheet(try_sheet(pen, box, self._describe).pen, box))
        self.menu.draw(pen)

    def _describe(self, sheet: Sheet) -> None:
        sheet.heading(self.title, self._color)
        for paragraph in self.paragraphs:
            sheet.text(paragraph)


_COLUMNS, _CELL = 13, 51
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + ".-#/:_~\\%+@=<>,*"
_KEYS = [
    *(_LETTERS[at : at + _COLUMNS] for at in range(0, len(_LETTERS), _COLUMNS)),
    ("Space", "Erase", "Paste", "Cancel", "Done"),
]
_TOP, _ROOM = 84, _WIDTH - 100


class TextScene(Scene):
    """Takes typing and pasting, and has keys on the screen for a mouse or a gamepad."""

    overlay = True
    typing = True

    def __init__(
        self,
        app: App,
        title: str,
        text: str,
        done: Callable[[str], object],
        longest: int = 200,
        example: str = "",
    ) -> None:
        """The `example` shows while nothing is typed."""
        super().__init__(app)
        self._title, self._done, self._example = title, done, example
        self.line = LineEditor(longest)
        self.line.insert(text)
        self._row, self._column = len(_KEYS) - 1, len(_KEYS[-1]) - 1
        self._ready = False

    def update(self, dt: float) -> None:
        # The space that opened this screen may arrive as typing too, in the same frame.
        self._ready = True
        self.line.repeat(dt, self.app.devices)

    def _box(self, row: int, column: int) -> Box:
        width = _COLUMNS * _CELL / len(_KEYS[row])
        return _LEFT + 31 + column * width, _TOP + 148 + row * _CELL, width - 5, _CELL - 5

    def handle(self, event: Event) -> None:
        if event.type == "text" and self._ready:
            self.line.insert(event.text)
        elif event.type == "move" or event.click:
            for row, keys in enumerate(_KEYS):
                for column, key in enumerate(keys):
                    if event.inside(*self._box(row, column)):
                        self._row, self._column = row, column
                        if event.click:
                            self._press(key)
        elif event.type not in ("press", "repeat"):
            return
        elif event.control in ("enter", "keypad_enter"):
            self._press("Done")
        elif event.control != "escape" and not event.control.startswith(("pad:", "mouse:")):
            self.line.edit(event.control, self.app.devices)
        elif event.command == "back":
            self._press("Cancel")
        elif event.command == "accept":
            self._press(_KEYS[self._row][self._column])
        elif event.command:
            self._steer(event.command)

    def _steer(self, way: str) -> None:
        across = (self._column + 0.5) / len(_KEYS[self._row])
        self._row = (self._row + (way == "down") - (way == "up")) % len(_KEYS)
        count = len(_KEYS[self._row])
        self._column = (int(across * count) + (way == "right") - (way == "left")) % count

    def _press(self, key: str) -> None:
        if len(key) == 1 or key == "Space":
            self.line.insert(key.replace("Space", " "))
        elif key == "Erase":
            self.line.press("backspace")
        elif key == "Paste":
            self.line.paste()
        else:
            self.app.pop()
            if key == "Done":
                self._done(self.line.text)

    def draw(self, pen: Painter) -> None:
        pen.dim(0.85)
        pen.panel(_LEFT, _TOP, _WIDTH, 172 + len(_KEYS) * _CELL, theme.ACCENT)
        pen.title(self._title, VIEW[0] / 2, _TOP + 42, 28, width=_WIDTH - 60)
        self._draw_line(pen.with_text_size().verbatim())
        for row, keys in enumerate(_KEYS):
            for column, key in enumerate(keys):
                lit = (row, column) == (self._row, self._column)
                draw_button(pen, self._box(row, column), key, lit)
        accept = "Press" if self.app.devices.pad else "Done"
        draw_hints(pen, self.app, [("enter", "pad:a", accept), ("escape", "pad:b", "Cancel")], 644)

    def _draw_line(self, pen: Painter) -> None:
        left, middle = _LEFT + 47, _TOP + 104
        pen.rect(_LEFT + 31, middle - 26, _WIDTH - 62, 52, theme.BACKGROUND, 0, 8)
        before, typed = self.line.before[-120:], pen.verbatim()
        while typed.measure(before, 24) > _ROOM:
            before = before[1:]
        with pen.clip(left, middle - 26, _ROOM + 6, 52):
            typed.text(before + self.line.after[:120], left, middle, 24)
        if not self.line.text:
            pen.text(self._example, left + 8, middle, 22, theme.MUTED, width=_ROOM)
        if self.app.time % 1 < 0.65:
            pen.rect(left + typed.measure(before, 24) + 1, middle - 14, 2, 28, theme.ACCENT)
