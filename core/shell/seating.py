"""Who sits where, from run to run: joining, and whose turn it is to choose."""

from collections.abc import Callable

from prismcade.core.shell import theme
from prismcade.core.shell.app import App
from prismcade.core.shell.badges import draw_badge
from prismcade.core.shell.controls.party import Party, share_out
from prismcade.core.shell.controls.person import Device
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.pause import confirm_restart
from prismcade.core.shell.prompts import PromptView
from prismcade.core.sim.model.definitions import VIEW, Mode
from prismcade.core.sim.model.inputs import SEAT_COLORS
from prismcade.core.sim.run import Run

_JOIN_KEY, _JOIN_BUTTON = "j", "pad:start"


class Seating:
    def __init__(self, app: App, reseat: Callable[[], object], leave: Callable[[], object]) -> None:
        """`reseat` is called when `seats` has changed."""
        self.seats: list[Device] = []
        self._app, self._reseat, self._leave = app, reseat, leave
        self._last = self._device(app.devices.last_pad)
        """What a lone player has last used. It is theirs once another joins."""

    @staticmethod
    def _device(pad: int | None) -> Device:
        return "left" if pad is None else pad

    def party(self, mode: Mode, count: int) -> Party:
        if len(self.seats) != count:
            self.seats = share_out(self._app.devices, min(count, len(SEAT_COLORS)))
        return Party(mode, self._app.settings, self._app.devices, self.seats)

    @staticmethod
    def _can_join(run: Run) -> bool:
        return run.mode.players > 1 and run.tick == 0 and bool(run.prompts)

    def handle(self, run: Run, event: Event) -> bool:
        """Returns whether the event was somebody asking to join."""
        if event.type != "press":
            return False
        if not (self._can_join(run) and event.control in (_JOIN_KEY, _JOIN_BUTTON)):
            self._last = self._device(event.pad)
            return False
        there = self._present()
        half: Device = "right" if "left" in there or "keys" in there else "left"
        self.open(run, half if event.pad is None else event.pad)
        return True

    def _present(self) -> list[Device]:
        return [self._last] if self.seats == ["all"] else self.seats

    def open(self, run: Run, *joining: Device) -> None:
        """Show the lobby. With as many players as before, the run goes on."""
        from prismcade.core.shell.lobby import LobbyScene

        def take(seats: list[Device]) -> None:
            self.seats = seats
            self._reseat()

        def start(seats: list[Device]) -> None:
            if len(seats) != len(self.seats) and run.tick:
                confirm_restart(self._app, lambda: take(seats))
            else:
                take(seats)

        there: list[Device] = [
            "left" if it == "keys" else it for it in self._present() if it != "vacant"
        ]
        seats = [*there, *(it for it in joining if it not in there)][: run.mode.players]
        cancel = self._leave if "vacant" in self.seats else self._app.pop
        self._app.push(LobbyScene(self._app, run.mode, seats, start, cancel))

    def hint(self, party: Party, view: PromptView | None) -> tuple[str, str]:
        """Tell a prompt of its player's keys. For a pad, gives those that accept and go back."""
        devices, seat = self._app.devices, view.prompt.seat if view else 0
        person = party.people[seat - 1] if seat else None
        if view and person and person.device in ("left", "right"):
            across = f"{devices.label('a')} / {devices.label('d')}"
            view.keys = (across, "Space") if person.device == "left" else ("Arrows", "Enter")
        on_pad = person.on_pad if person else devices.pad
        return (devices.label("pad:a"), devices.label("pad:b")) if on_pad else ("", "")

    def draw(self, pen: Painter, run: Run) -> None:
        if run.options.players > 1 and (prompt := run.world.prompt) and prompt.seat:
            color = SEAT_COLORS[prompt.seat - 1]
            pen.rect(3, 3, VIEW[0] - 6, VIEW[1] - 6, color, 5, 12)
            for x in (44, VIEW[0] - 44):
                draw_badge(pen, prompt.seat, x, 44, 36)
        if self._can_join(run) and run.options.players < run.mode.players:
            label = self._app.devices.label
            keys = f"{label(_JOIN_KEY)}, or {label(_JOIN_BUTTON)} on a pad"
            text = f"Up to {run.mode.players} can play. To join, press {keys}."
            pen.text(text, VIEW[0] / 2, VIEW[1] - 23, 17, theme.GOLD, "center", VIEW[0] - 40)
