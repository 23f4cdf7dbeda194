"""Small screens over another: a message, a question, and a line of text to enter."""

import string
from collections.abc import Callable, Sequence

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import Box, Sheet, draw_button, draw_hints, try_sheet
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
    ) -> None:
        super().__init__(app)
        more = [f"And {len(paragraphs) - 4} more."] if len(paragraphs) > 5 else paragraphs[4:]
        self.title, self.paragraphs = title, [*paragraphs[:4], *more]
        self._color = theme.GOLD if confirm else theme.BAD
        rows = [Button("Cancel" if confirm else "OK", app.pop)]
        if confirm:
            rows.append(Button(confirm[0], lambda: self._go_on(confirm[1]), color=theme.BAD))
        size = int(enlarged(20, app.settings.text_size))
        text = sum(len(wrap(it, size, _WIDTH - 56)) * size * LEADING + 12 for it in self.paragraphs)
        self._height = min(480, text + 92)
        self._top = (VIEW[1] - self._height - 48 * len(rows) - 20) / 2
        below = self._top + self._height - 4
        self.menu = Menu(app, rows, _LEFT + 28, below, _WIDTH - 56, 48 * len(rows))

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
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + ".-#"
_KEYS = [
    *(_LETTERS[at : at + _COLUMNS] for at in range(0, len(_LETTERS), _COLUMNS)),
    ("Space", "Delete", "Cancel", "Done"),
]


class TextScene(Scene):
    """Takes typing, and has keys on the screen for a mouse or a gamepad."""

    overlay = True
    typing = True

    def __init__(self, app: App, title: str, text: str, done: Callable[[str], object]) -> None:
        super().__init__(app)
        self._title, self.text, self._done = title, text, done
        self._row, self._column = len(_KEYS) - 1, len(_KEYS[-1]) - 1
        self._ready = False

    def update(self, dt: float) -> None:
        # The space that opened this screen may arrive as typing too, in the same frame.
        self._ready = True

    def _box(self, row: int, column: int) -> Box:
        width = _COLUMNS * _CELL / len(_KEYS[row])
        return _LEFT + 31 + column * width, 268 + row * _CELL, width - 5, _CELL - 5

    def handle(self, event: Event) -> None:
        typed = len(event.control) == 1 or event.control == "space"
        if event.type == "text" and self._ready:
            self._press(event.text, literal=True)
        elif event.type == "move" or event.click:
            for row, keys in enumerate(_KEYS):
                for column, key in enumerate(keys):
                    if event.inside(*self._box(row, column)):
                        self._row, self._column = row, column
                        if event.click:
                            self._press(key)
        elif typed or not event.command:
            return
        elif event.command == "back":
            self._press("Delete" if event.control == "backspace" else "Cancel")
        elif event.command == "accept":
            self._press(_KEYS[self._row][self._column])
        else:
            self._steer(event.command)

    def _steer(self, way: str) -> None:
        across = (self._column + 0.5) / len(_KEYS[self._row])
        self._row = (self._row + (way == "down") - (way == "up")) % len(_KEYS)
        count = len(_KEYS[self._row])
        self._column = (int(across * count) + (way == "right") - (way == "left")) % count

    def _press(self, key: str, literal: bool = False) -> None:
        if literal or len(key) == 1 or key == "Space":
            self.text = (self.text + (key if literal else key.replace("Space", " ")))[:200]
        elif key == "Delete":
            self.text = self.text[:-1]
        else:
            self.app.pop()
            if key == "Done":
                self._done(self.text)

    def draw(self, pen: Painter) -> None:
        pen.dim(0.85)
        pen.panel(_LEFT, 120, _WIDTH, 478, theme.ACCENT)
        pen.title(self._title, VIEW[0] / 2, 162, 28, width=_WIDTH - 60)
        pen.rect(_LEFT + 31, 198, _WIDTH - 62, 52, theme.BACKGROUND, 0, 8)
        pen.text(f"{self.text[-44:]}_", _LEFT + 47, 224, 24, width=_WIDTH - 94)
        for row, keys in enumerate(_KEYS):
            for column, key in enumerate(keys):
                lit = (row, column) == (self._row, self._column)
                draw_button(pen, self._box(row, column), key, lit)
        draw_hints(pen, self.app, [("enter", "pad:a", "Press"), ("escape", "pad:b", "Cancel")], 628)
