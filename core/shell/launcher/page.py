"""What the launcher's screens share: a menu on the left, and a sheet about its row on the right."""

from collections.abc import Callable, Sequence

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.words import wrap
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.widgets import Menu, Row
from prismcade.core.sim.model.definitions import VIEW, Backdrop, Body

Box = tuple[float, float, float, float]
Hint = tuple[str, str, str]
"""A key, a gamepad's button, and what they do."""

MARGIN = 48
TOP, HEIGHT = 112, 552
BACKDROP = Backdrop(grid_color="#121a3e", scroll=10)
MARK_WORDS = {"mods": "Mods", "cheats": "Cheats", "eased": "Eased"}
MARK_WORDS |= {"unlocked": "Unlocked", "daily": "Daily"}
MARK_WORDS |= {f"{count}p": f"{count} players" for count in (2, 3, 4)}
BACK: Box = (MARGIN, 36, 108, 44)
_INSET = 28


class Sheet:
    """Writes down a panel from its top. What does not fit is cut short."""

    def __init__(self, pen: Painter, box: Box) -> None:
        self.pen = pen
        self.cut = False
        """Whether anything did not fit."""
        self.x, self.y = box[0] + _INSET, box[1] + _INSET - 4
        self.width, self.bottom = box[2] - 2 * _INSET, box[1] + box[3] - _INSET + 8

    def heading(self, text: str, color: str = theme.ACCENT, under: str = "") -> None:
        self.pen.title(text, self.x, self.y + 18, 28, color, "left", self.width)
        self.y += 46
        if under:
            self.text(under, theme.MUTED, 17, lines=2)

    def text(self, text: str, color: str = theme.TEXT, size: float = 20, lines: int = 20) -> None:
        if text:
            room = min(lines, int((self.bottom - self.y) / (size * LEADING)))
            self.y += self.pen.paragraph(text, self.x, self.y, self.width, size, color, lines=room)
            self.cut |= room < min(lines, len(wrap(text, size, self.width)))
            self.y += 12

    def fact(self, label: str, value: str, color: str = theme.TEXT) -> None:
        self.cut |= bool(value) and self.y + 34 > self.bottom
        if value and self.y + 34 <= self.bottom:
            self.pen.rect(self.x, self.y, self.width, 1, "#1a2450")
            self.pen.text(label, self.x, self.y + 18, 18, theme.MUTED, width=self.width * 0.45)
            room = self.width - min(self.width * 0.45, self.pen.measure(label, 18)) - 16
            self.pen.text(value, self.x + self.width, self.y + 18, 18, color, "right", room)
            self.y += 34

    def picture(self, body: Body, size: float = 120) -> None:
        if body.sprite != "none":
            x, y = self.x + self.width / 2, self.y + size / 2 + 8
            self.pen.glow(x, y, size * 0.75, body.color, 0.25)
            self.pen.picture(body, x, y, size)
            self.y += size + 28


Describe = Callable[[Sheet], object]


def try_sheet(pen: Painter, box: Box, describe: Describe) -> Sheet:
    """Write a sheet unseen. Its pen has the largest size of text at which nothing is cut."""
    for size in dict.fromkeys(1 + (pen.text_size - 1) * it for it in (1, 0.6, 0.3, 0)):
        with pen.clip(0, 0, 0, 0):
            describe(sheet := Sheet(pen.with_text_size(size), box))
        if not sheet.cut:
            break
    return sheet


class Page(Scene):
    """Subclasses give `rows`, which is asked again each time that the page comes on top."""

    menu_width: float = 620
    accept = "Select"

    def __init__(self, app: App, title: str) -> None:
        super().__init__(app)
        self.title = title
        self.menu = Menu(app, [], MARGIN, TOP - 3, self.menu_width, HEIGHT + 6, (HEIGHT + 6) / 12)
        self._floor = Floor(BACKDROP)
        self._sheets: dict[Row, Describe] = {}

    def rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def described(self, row: Row, describe: Describe) -> Row:
        """Give a row a sheet of its own, in place of its label and hint."""
        self._sheets[row] = describe
        return row

    def describe_nothing(self, sheet: Sheet) -> None:
        """Fill the sheet of a page with no rows."""

    def enter(self) -> None:
        self._sheets.clear()
        self.menu.rows = list(self.rows())

    def handle(self, event: Event) -> None:
        if event.command == "back" or (event.click and event.inside(*BACK)):
            self.app.audio.play("menu_back")
            self.app.pop()
        elif not self.menu.page(event):
            self.menu.handle(event)

    def draw(self, pen: Painter) -> None:
        self._floor.draw(pen, self.app.time)
        draw_back(pen, self.app)
        pen.title(self.title, VIEW[0] / 2, 58, 42, width=880)
        self.menu.draw(pen)
        left = MARGIN + self.menu_width + 32 if self.menu.rows else 340
        width = VIEW[0] - left - (MARGIN if self.menu.rows else left)
        # The sheet is written twice: first unseen, to learn how tall its panel must be.
        trial = try_sheet(pen, box := (left, TOP, width, HEIGHT), self._describe_row)
        pen.panel(left, TOP, width, min(HEIGHT, trial.y - TOP + 16))
        self._describe_row(Sheet(trial.pen, box))
        draw_hints(pen, self.app, self.hints())

    def _describe_row(self, sheet: Sheet) -> None:
        row = self.menu.focused
        if row is None:
            self.describe_nothing(sheet)
        elif row in self._sheets:
            self._sheets[row](sheet)
        else:
            sheet.heading(row.label)
            sheet.text(row.hint)

    def hints(self) -> list[Hint]:
        accept = [("enter", "pad:a", self.accept)] if self.menu.focused else []
        return [*accept, ("escape", "pad:b", "Back")]


SIDEWAYS = "left right", "pad:dpad_left pad:dpad_right"
UPRIGHT = "up down", "pad:dpad_up pad:dpad_down"
_WAYS = {"left": -1 + 0j, "right": 1 + 0j, "up": -1j, "down": 1j}


def pointed_at(app: App, box: Box) -> bool:
    x, y = app.devices.pointer
    return not app.devices.pad and Event("move", x=x, y=y).inside(*box)


def arrow(pen: Painter, x: float, y: float, way: complex, color: str, size: float = 6) -> None:
    corners = (complex(x, y) + way * size * it for it in (0.9, -0.7 + 1j, -0.7 - 1j))
    pen.polygon([(it.real, it.imag) for it in corners], color)


def draw_button(
    pen: Painter, box: Box, label: str, lit: bool, color: str = theme.ACCENT, indent: float = 0
) -> None:
    x, y, width, height = box
    pen.panel(*box, color if lit else theme.LINE, lit)
    ink = theme.TEXT if lit else "#c3cdec"
    pen.text(label, x + width / 2 + indent, y + height / 2, 20, ink, "center", width - 20)


def draw_back(pen: Painter, app: App) -> None:
    draw_button(pen, BACK, "Back", pointed_at(app, BACK), indent=10)
    arrow(pen, MARGIN + 22, 58, -1, theme.MUTED)


def draw_hints(pen: Painter, app: App, hints: Sequence[Hint], y: float = 693) -> None:
    """A line of key caps with their meanings, for the device in use."""
    small, size = min(pen.enlarged(14), 19), min(pen.enlarged(16), 22)
    pen = pen.with_text_size()

    def cap(control: str) -> tuple[complex | str, float]:
        if way := _WAYS.get(control.removeprefix("pad:dpad_")):
            return way, 24
        label = app.devices.label(control)
        return label, max(24, pen.measure(label, small) + 14)

    parts = [
        ([cap(it) for it in (pad if app.devices.pad else key).split()], meaning)
        for key, pad, meaning in hints
    ]
    widths = [sum(it + 4 for _, it in caps) + pen.measure(text, size) + 32 for caps, text in parts]
    x = (VIEW[0] - sum(widths) + 28) / 2
    for caps, meaning in parts:
        for face, width in caps:
            pen.rect(x, y - small / 2 - 4, width, small + 8, "#1a2450", 0, 5)
            if isinstance(face, str):
                pen.text(face, x + width / 2, y, small, theme.TEXT, "center")
            else:
                arrow(pen, x + width / 2, y, face, theme.TEXT, 5)
            x += width + 4
        pen.text(meaning, x + 4, y, size, theme.MUTED)
        x += pen.measure(meaning, size) + 32
