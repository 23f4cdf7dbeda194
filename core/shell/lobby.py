"""The screen on which players take their seats."""

from collections.abc import Callable, Sequence

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.badges import draw_badge
from prismcade.core.shell.controls.person import Device, Person
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.rebind import action_label
from prismcade.core.shell.widgets import Button, Menu
from prismcade.core.sim.model.definitions import VIEW, Mode
from prismcade.core.sim.model.inputs import SEAT_COLORS

_MIDDLE = VIEW[0] / 2
_TOP, _WIDTH, _HEIGHT, _GAP = 140, 280, 300, 20
#: No menu uses these, so joining cannot be mistaken for choosing.
_JOINS: dict[str, Device] = {"left_shift": "left", "right_shift": "right"}
_NAMES = {"keys": "Keyboard", "left": "Left half", "right": "Right half", "bot": "Bot"}


class LobbyScene(Scene):
    overlay = True

    def __init__(
        self,
        app: App,
        mode: Mode,
        seats: Sequence[Device],
        start: Callable[[list[Device]], object],
        cancel: Callable[[], object],
    ) -> None:
        super().__init__(app)
        self._mode, self._on_start, self._cancel = mode, start, cancel
        present = (it for it in seats if it != "vacant" and it not in app.devices.unplugged)
        self.seats: list[Device] = ["left" if it == "keys" else it for it in present]
        self._begin = Button("Play", self._start)
        rows = [
            self._begin,
            Button("Add a bot", lambda: self._join("bot")),
            Button("Remove a bot", lambda: self._leave("bot")),
            Button("Back", cancel),
        ]
        self.menu = Menu(app, rows, _MIDDLE - 200, _TOP + _HEIGHT + 20, 400, 48 * len(rows))

    def _join(self, device: Device) -> None:
        if len(self.seats) < self._mode.players:
            self.seats.append(device)
            self.app.audio.play("menu_select")
        else:
            self.app.toast(f"All {self._mode.players} seats are taken.", theme.GOLD)

    def _leave(self, device: Device) -> None:
        if device in self.seats:
            self.seats.remove(device)
            self.app.audio.play("menu_back")

    def _devices(self) -> list[Device]:
        """Whoever is alone at the keyboard has all of it."""
        alone = not {"left", "right"} <= set(self.seats)
        return ["keys" if alone and it in ("left", "right") else it for it in self.seats]

    def _start(self) -> None:
        if set(self.seats) <= {"bot"}:
            self.app.toast("Somebody has to join first.", theme.GOLD)
        else:
            self._on_start(self._devices() if len(self.seats) > 1 else ["all"])

    def handle(self, event: Event) -> None:
        pressed = event.control if event.type == "press" else ""
        if half := _JOINS.get(pressed):
            (self._leave if half in self.seats else self._join)(half)
        elif event.pad is not None and event.pad in self.seats and pressed == "pad:b":
            self._leave(event.pad)
        elif event.command == "back":
            self._cancel()
        elif event.pad is not None and event.pad not in self.seats:
            if pressed and "stick" not in pressed:
                self._join(event.pad)
        elif pressed == "pad:start":
            self._start()
        else:
            self.menu.handle(event)

    def draw(self, pen: Painter) -> None:
        count, devices = self._mode.players, self._devices()
        pen.dim(0.92)
        pen.title("Who is playing?", _MIDDLE, 76, 52)
        for seat in range(count):
            x = _MIDDLE + (seat - count / 2) * (_WIDTH + _GAP) + _GAP / 2
            if seat < len(devices):
                self._draw_seat(pen, seat, devices[seat], x)
            else:
                self._draw_vacant(pen, x, first=seat == len(devices))
        self._begin.value = f"{len(devices)} player{'s' * (len(devices) != 1)}"
        self.menu.draw(pen)
        back = self.app.devices.label("pad:b")
        hint = f"To leave a seat, press your Shift again, or {back} on a pad."
        pen.text(hint, _MIDDLE, 684, 17, theme.MUTED, "center")

    def _draw_seat(self, pen: Painter, seat: int, device: Device, x: float) -> None:
        middle, app = x + _WIDTH / 2, self.app
        pen.panel(x, _TOP, _WIDTH, _HEIGHT, SEAT_COLORS[seat], True)
        draw_badge(pen, seat + 1, middle, _TOP + 52, 44)
        name = app.devices.name(device) if isinstance(device, int) else _NAMES[device]
        pen.text(name, middle, _TOP + 104, 23, SEAT_COLORS[seat], "center", _WIDTH - 30)
        person = Person(self._mode, app.settings, app.devices, device)
        actions = list(self._mode.actions.items())[:6] if device != "bot" else []
        for line, (name, action) in enumerate(actions):
            y = _TOP + 144 + line * 26
            pen.text(action_label(name, action), x + 20, y, 16, theme.MUTED, width=125)
            pen.text(person.describe(name), x + _WIDTH - 20, y, 16, theme.TEXT, "right", 110)

    def _draw_vacant(self, pen: Painter, x: float, first: bool) -> None:
        pen.panel(x, _TOP, _WIDTH, _HEIGHT)
        keys = [self.app.devices.label(key) for key, it in _JOINS.items() if it not in self.seats]
        lines = ["Join with", "any button of a pad", *(f"or {it}" for it in keys)]
        for line, text in enumerate(lines if first else ["Free"]):
            color = theme.GOLD if first else theme.MUTED
            pen.text(text, x + _WIDTH / 2, _TOP + 110 + line * 32, 21, color, "center", _WIDTH - 30)
