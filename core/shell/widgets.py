"""Menus that a keyboard, a mouse or a gamepad can each work alone."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from prismcade.core.shell import theme
from prismcade.core.shell.app import App
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.pixels import fade

_PAD = 20


class Row:
    """One line of a menu. Its label is on the left, and its control in the right part."""

    focusable = True
    icon: Callable[[Painter, float, float], object] | None = None
    """Draws a small picture ahead of the label, by its centre."""

    def __init__(self, label: str, hint: str = "", color: str = "") -> None:
        self.label, self.hint, self.color = label, hint, color

    def press(self) -> None:
        """It was accepted."""

    def nudge(self, step: int) -> bool:
        """Left or right was pressed. Returns whether that means anything to it."""
        return False

    def point(self, share: float, dragging: bool) -> None:
        """It was clicked, a share of the way along its control; negative on its label."""
        if not dragging:
            self.press()

    def control_width(self, pen: Painter, room: float) -> float:
        return 0

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        """Draw its control, which has its middle at `y`."""


class Heading(Row):
    focusable = False


class Button(Row):
    def __init__(
        self,
        label: str,
        on_press: Callable[[], object],
        value: str = "",
        hint: str = "",
        color: str = "",
    ) -> None:
        super().__init__(label, hint, color)
        self.on_press, self.value = on_press, value

    def press(self) -> None:
        self.on_press()

    def control_width(self, pen: Painter, room: float) -> float:
        return min(room, pen.measure(self.value, pen.enlarged(19)))

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        pen.text(self.value, x + width, y, 19, theme.ACCENT if lit else theme.MUTED, "right", width)


class Toggle(Row):
    def __init__(
        self,
        label: str,
        get: Callable[[], bool],
        set: Callable[[bool], object],
        hint: str = "",
        color: str = "",
    ) -> None:
        super().__init__(label, hint, color)
        self.get, self.set = get, set

    def press(self) -> None:
        self.set(not self.get())

    def nudge(self, step: int) -> bool:
        if self.get() != (step > 0):
            self.press()
        return True

    def control_width(self, pen: Painter, room: float) -> float:
        return 90

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        on, right = self.get(), x + width
        color = theme.GOOD if on else theme.MUTED
        pen.text("On" if on else "Off", right - 58, y, 17, color, "right")
        pen.rect(right - 46, y - 11, 46, 22, fade(color, 0.25), 0, 11)
        pen.circle(right - (11 if on else 35), y, 8, color)


class Slider(Row):
    #: The share of the control that is track; the figure stands after it.
    _TRACK = 0.72

    def __init__(
        self,
        label: str,
        get: Callable[[], float],
        set: Callable[[float], object],
        low: float = 0,
        high: float = 1,
        step: float = 0.1,
        show: Callable[[float], str] = "{:.0%}".format,
        hint: str = "",
        color: str = "",
    ) -> None:
        super().__init__(label, hint, color)
        self.get, self.set, self.show = get, set, show
        self.low, self.high, self.step = low, high, step

    def _move(self, value: float) -> None:
        value = round(self.low + round((value - self.low) / self.step) * self.step, 9)
        if (value := min(self.high, max(self.low, value))) != self.get():
            self.set(value)

    def nudge(self, step: int) -> bool:
        self._move(self.get() + step * self.step)
        return True

    def point(self, share: float, dragging: bool) -> None:
        if dragging or -0.06 <= share <= self._TRACK + 0.06:
            self._move(self.low + share / self._TRACK * (self.high - self.low))

    def control_width(self, pen: Painter, room: float) -> float:
        return min(room, 280)

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        color, track = theme.ACCENT if lit else theme.MUTED, width * self._TRACK
        share = min(1, max(0, (self.get() - self.low) / (self.high - self.low or 1)))
        pen.bar(x, y - 3, track, 6, share, color)
        pen.circle(x + track * share, y, 8, theme.TEXT if lit else color)
        pen.text(self.show(self.get()), x + width, y, 18, color, "right", width - track - 14)


class Choice(Row):
    def __init__(
        self,
        label: str,
        options: Sequence[Any],
        get: Callable[[], Any],
        set: Callable[[Any], object],
        hint: str = "",
        color: str = "",
        show: Callable[[Any], str] = str,
    ) -> None:
        super().__init__(label, hint, color)
        self.options, self.get, self.set, self.show = list(options), get, set, show

    def press(self) -> None:
        self.nudge(1)

    def nudge(self, step: int) -> bool:
        if self.options:
            now = self.options.index(self.get()) if self.get() in self.options else -1
            self.set(self.options[(now + step) % len(self.options)])
        return True

    def point(self, share: float, dragging: bool) -> None:
        if not dragging:
            self.nudge(-1 if -0.1 <= share < 0.3 else 1)

    def control_width(self, pen: Painter, room: float) -> float:
        return min(room, 280)

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        color = theme.ACCENT if lit else theme.MUTED
        pen.text(self.show(self.get()), x + width / 2, y, 19, color, "center", width - 44)
        for tip, base in ((x, x + 9), (x + width, x + width - 9)):
            pen.polygon([(tip, y), (base, y - 7), (base, y + 7)], color)


class Menu:
    """A column of rows that scrolls to keep the focus in view."""

    def __init__(
        self,
        app: App,
        rows: Sequence[Row],
        x: float,
        y: float,
        width: float,
        height: float,
        row_height: float = 48,
    ) -> None:
        self.app = app
        self.x, self.y, self.width, self.height, self.row_height = x, y, width, height, row_height
        self.active = True
        """Whether its focus is shown. Of two menus on a screen, only one is active."""
        self.index = 0
        self._top = 0
        self._dragged: Row | None = None
        self._controls: dict[Row, tuple[float, float]] = {}
        self._wheel = 0.0
        self.rows = list(rows)

    @property
    def rows(self) -> list[Row]:
        return self._rows

    @rows.setter
    def rows(self, rows: Sequence[Row]) -> None:
        self._rows = list(rows)
        self._controls.clear()
        self.focus(min(self._stops(), key=lambda at: abs(at - self.index - 0.1), default=0))

    @property
    def focused(self) -> Row | None:
        return self._rows[self.index] if self.index in self._stops() else None

    @property
    def _shown(self) -> int:
        return max(1, int(self.height / self.row_height + 0.01))

    def _stops(self) -> list[int]:
        return [at for at, row in enumerate(self._rows) if row.focusable]

    def focus(self, index: int) -> None:
        """Put the focus on a row, and scroll so that its neighbours show too."""
        self.index, margin = index, int(self._shown > 2)
        self._scroll(min(max(self._top, index + margin + 1 - self._shown), index - margin))

    def _scroll(self, top: int) -> None:
        self._top = max(0, min(top, len(self._rows) - self._shown))

    def handle(self, event: Event) -> bool:
        """Returns whether the event was for this menu."""
        if event.type in ("move", "wheel") or event.control == "mouse:left":
            return self._mouse(event)
        row, stops = self.focused, self._stops()
        if row is None:
            return False
        if event.command in ("up", "down"):
            at = stops.index(self.index) + (1 if event.command == "down" else -1)
            # A held key stops at the end; a fresh press goes round.
            if event.type == "press" or 0 <= at < len(stops):
                self.focus(stops[at % len(stops)])
                self.app.audio.play("menu_move")
        elif event.command == "accept":
            self.app.audio.play("menu_select")
            row.press()
        elif event.command in ("left", "right") and row.nudge(
            1 if event.command == "right" else -1
        ):
            self.app.audio.play("menu_move")
        else:
            return False
        return True

    def page(self, event: Event) -> bool:
        """Go ten rows on or back, if the event asks for that. Returns whether it did."""
        if event.command not in ("next", "previous"):
            return False
        way = event._replace(type="repeat", command="down" if event.command == "next" else "up")
        for _ in range(10):
            self.handle(way)
        return True

    def _mouse(self, event: Event) -> bool:
        if self._dragged and self.app.devices.held("mouse:left") and event.type == "move":
            self._dragged.point(self._share(self._dragged, event.x), True)
            return True
        self._dragged = None
        if not event.inside(self.x, self.y, self.width + 16, self._shown * self.row_height):
            return False
        if event.type == "wheel":
            steps, self._wheel = divmod(self._wheel - event.amount + 0.5, 1)
            self._wheel -= 0.5
            self._scroll(self._top + int(steps))
        elif event.x >= self.x + self.width:
            if event.type != "release" and self.app.devices.held("mouse:left"):
                share = (event.y - self.y) / (self._shown * self.row_height)
                self._scroll(round(share * len(self._rows) - self._shown / 2))
            return True
        at = self._top + int((event.y - self.y) / self.row_height)
        if at not in self._stops() or event.type == "release":
            return event.type == "wheel"
        if at != self.index and not event.click:
            self.app.audio.play("menu_move")
        self.index, row = at, self._rows[at]
        if event.click:
            share = self._share(row, event.x)
            self._dragged = row if share > -0.06 else None
            self.app.audio.play("menu_select")
            row.point(share, False)
        return True

    def _share(self, row: Row, x: float) -> float:
        left, width = self._controls.get(row, (self.x + self.width, 1))
        return (x - left) / max(width, 1)

    def draw(self, pen: Painter) -> None:
        step = self.row_height
        for at, row in list(enumerate(self._rows))[self._top : self._top + self._shown]:
            top, lit = self.y + (at - self._top) * step, at == self.index and self.active
            middle, inner = top + step / 2, self.width - 2 * _PAD
            if not row.focusable:
                color = row.color or theme.PINK
                pen.text(row.label, self.x + 4, middle + 5, 18, color, width=self.width - 8)
                continue
            pen.panel(
                self.x, top + 3, self.width, step - 6, theme.ACCENT if lit else theme.LINE, lit
            )
            room = max(inner * 0.55, inner - pen.measure(row.label, pen.enlarged(21)) - 24)
            width = row.control_width(pen, room)
            left = self.x + self.width - _PAD - width
            self._controls[row] = left, width
            color = row.color or (theme.TEXT if lit else "#c3cdec")
            if row.icon:
                row.icon(pen, self.x + _PAD + 12, middle)
            x = self.x + _PAD + 40 * bool(row.icon)
            pen.text(row.label, x, middle, 21, color, width=left - x - 12)
            row.draw(pen, left, middle, width, lit)
        if len(self._rows) > self._shown:
            left, height = self.x + self.width + 8, self._shown * step - 6
            each = height / len(self._rows)
            pen.rect(left, self.y + 3, 4, height, theme.PANEL, 0, 2)
            thumb = max(8, each * self._shown)
            pen.rect(left, self.y + 3 + each * self._top, 4, thumb, theme.MUTED, 0, 2)
