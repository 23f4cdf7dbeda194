"""Keyboard, mouse and gamepads: SDL's events in, the shell's events out, and what is held."""

import contextlib
import math
from collections.abc import Callable, Iterator

import pygame
from pygame._sdl2 import controller

from prismcade.core.content.controls import (
    MOUSE_BUTTONS,
    PAD_BUTTONS,
    PAD_STICKS,
    PAD_TRIGGERS,
    SCANCODES,
)
from prismcade.core.shell.controls.labels import layout_labels, on_pad, pad_labels, us_label
from prismcade.core.shell.controls.wheel import Wheel
from prismcade.core.shell.events import Command, Event
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW

_KEYS = {code: name for name, code in SCANCODES.items()}
_MOUSE = {code: name for name, code in MOUSE_BUTTONS.items()}
_BUTTONS = {code: name for name, code in PAD_BUTTONS.items()}
_TRIGGERS = {axis: name for name, axis in PAD_TRIGGERS.items()}
_STICKS = {axis: name for name, axes in PAD_STICKS.items() for axis in axes}
_MEANINGS: dict[Command, str] = {
    "up": "up w pad:dpad_up",
    "down": "down s pad:dpad_down",
    "left": "left a pad:dpad_left",
    "right": "right d pad:dpad_right",
    "accept": "enter keypad_enter space pad:a",
    "back": "escape backspace mouse:right mouse:back pad:b",
    "pause": "p pause pad:start",
    "next": "tab page_down e pad:right_shoulder",
    "previous": "page_up q pad:left_shoulder",
}
_COMMANDS = {it: command for command, controls in _MEANINGS.items() for it in controls.split()}
DEAD_ZONE = 0.2
#: A stick or trigger counts as pressed past the first, until it is back inside the second.
_PRESSED, _RELEASED = 0.6, 0.35
_REPEAT_AFTER, _REPEAT_EVERY = 0.38, 0.09


class Devices:
    """Each gamepad has a number. SDL gives a new one to a pad that is plugged back, so here a
    pad that arrives takes over that of one which has gone, and with it its player."""

    def __init__(self, to_view: Callable[[float, float], Point], tell: Callable[[str], object]):
        self.pointer: Point = VIEW[0] / 2, VIEW[1] / 3
        self.pad = False
        """Whether the last thing touched was a gamepad."""
        self.last_pressed = ""
        self.last_pad: int | None = None
        """The gamepad of the last press, if it was on one."""
        self.unplugged: dict[int, str] = {}
        """The number and name of each gamepad that has gone, the latest last."""
        self._numbers: dict[int, int] = {}
        self._to_view, self._tell = to_view, tell
        self._held: set[tuple[int | None, str]] = set()
        self._axes: dict[tuple[int, int], float] = {}
        self._leaning: set[tuple[int, str]] = set()
        self._pads: dict[int, controller.Controller] = {}
        self._repeating: Event | None = None
        self._repeat_in = self._time = 0.0
        self._wheel = Wheel()
        self._key_labels: dict[str, str] | None = None
        self._pad_labels: dict[str, str] = {}

    def open_pads(self) -> None:
        """Start listening for gamepads. Those that are plugged in announce themselves."""
        try:
            pygame.joystick.init()
            controller.init()
        except pygame.error as error:
            self._tell(f"Gamepads cannot be used: {error}")
            return
        for index in range(controller.get_count()):
            self._plug(index)

    def close(self) -> None:
        self._pads.clear()
        controller.quit()

    @property
    def pads(self) -> list[int]:
        return list(self._pads)

    def name(self, pad: int) -> str:
        return (self._pads[pad].name if pad in self._pads else "") or "Gamepad"

    def held(
        self, control: str, counts: Callable[[int | None, str], bool] = lambda *_: True
    ) -> bool:
        return any(control in (name, "any") and counts(pad, name) for pad, name in self._held)

    def stick(self, name: str, pad: int | None = None) -> Point:
        """The tilt of one pad's stick, or else the furthest of all, with no dead zone."""
        across, down = PAD_STICKS[name]
        pads = {it for it, _ in self._axes if pad in (None, it)}
        tilts = [(self._axes.get((it, across), 0), self._axes.get((it, down), 0)) for it in pads]
        x, y = max(tilts, key=lambda tilt: math.hypot(*tilt), default=(0, 0))
        if (length := math.hypot(x, y)) <= DEAD_ZONE:
            return 0, 0
        scale = min(1, (length - DEAD_ZONE) / (0.95 - DEAD_ZONE)) / length
        return x * scale, y * scale

    def label(self, control: str) -> str:
        """What is printed on a control."""
        if self._key_labels is None:
            self._key_labels = layout_labels()
        return self._key_labels.get(control) or self._pad_labels.get(control) or us_label(control)

    def repeats(self, seconds: float) -> Iterator[Event]:
        """A direction that is held in a menu repeats, from any device."""
        self._time += seconds
        self._repeat_in -= seconds
        if self._repeating and self._repeat_in <= 0:
            self._repeat_in = _REPEAT_EVERY
            yield self._repeating._replace(type="repeat")

    def translate(self, event: pygame.Event) -> Iterator[Event]:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP if event.scancode in _KEYS:
                yield from self._change(None, _KEYS[event.scancode], event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in _MOUSE:
                self.pointer, down = self._to_view(*event.pos), event.type == pygame.MOUSEBUTTONDOWN
                yield from self._change(None, _MOUSE[event.button], down)
            case pygame.MOUSEMOTION:
                self.pointer = self._to_view(*event.pos)
                if any(event.rel):
                    self.pad = False
                    yield Event("move", "", "", *self.pointer)
            case pygame.MOUSEWHEEL if event.precise_y:
                steps = self._wheel.steps(event.precise_y, self._time)
                yield Event("wheel", "wheel", "", *self.pointer, event.precise_y, steps=steps)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if (
                event.button in _BUTTONS
            ):
                down = event.type == pygame.CONTROLLERBUTTONDOWN
                yield from self._change(self._number(event), _BUTTONS[event.button], down)
            case pygame.CONTROLLERAXISMOTION:
                yield from self._tilt(self._number(event), event.axis, event.value / 32767)
            case pygame.CONTROLLERDEVICEADDED:
                self._plug(event.device_index)
            case pygame.JOYDEVICEADDED:
                self._mention_unmapped(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                yield from self._unplug(self._number(event))
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWMINIMIZED:
                yield from self._let_go(lambda _: True)
                yield Event("blur")
            case pygame.KEYMAPCHANGED:
                self._key_labels = None
            case pygame.DROPFILE:
                yield Event("drop", text=event.file)
            case pygame.TEXTINPUT:
                yield Event("text", text=event.text)

    def _number(self, event: pygame.Event) -> int:
        id: int = event.instance_id
        return self._numbers.get(id, id)

    def _change(self, pad: int | None, control: str, down: bool) -> Iterator[Event]:
        if down != ((pad, control) in self._held):
            self._held ^= {(pad, control)}
            command = _COMMANDS.get(control, "")
            if control == "tab" and (self.held("left_shift") or self.held("right_shift")):
                command = "previous"
            yield self._event(pad, control, command, down)

    def _event(self, pad: int | None, control: str, command: Command, down: bool) -> Event:
        if not down:
            if self._repeating and (self._repeating.pad, self._repeating.control) == (pad, control):
                self._repeating = None
            return Event("release", control, "", *self.pointer, pad=pad)
        self.pad, self.last_pressed, self.last_pad = on_pad(control), control, pad
        event = Event("press", control, command, *self.pointer, pad=pad)
        self._repeating = event if command in ("up", "down", "left", "right") else None
        self._repeat_in = _REPEAT_AFTER
        return event

    def _tilt(self, pad: int, axis: int, value: float) -> Iterator[Event]:
        self._axes[pad, axis] = value
        if axis in _TRIGGERS and not _RELEASED < value < _PRESSED:
            yield from self._change(pad, _TRIGGERS[axis], value >= _PRESSED)
        elif axis in _STICKS:
            yield from self._lean(pad, _STICKS[axis])

    def _lean(self, pad: int, stick: str) -> Iterator[Event]:
        x, y = self.stick(stick, pad)
        length, before = math.hypot(x, y), (pad, stick) in self._leaning
        self.pad = self.pad or length > _RELEASED
        if before and length < _RELEASED:
            self._leaning.remove((pad, stick))
            yield self._event(pad, stick, "", False)
        elif not before and length > _PRESSED:
            self._leaning.add((pad, stick))
            across: Command = "right" if x > 0 else "left"
            way: Command = across if abs(x) > abs(y) else "down" if y > 0 else "up"
            yield self._event(pad, stick, way if stick == "pad:left_stick" else "", True)

    def _plug(self, index: int) -> None:
        try:
            pad = controller.Controller(index)
            id = pad.as_joystick().get_instance_id()
        except (pygame.error, RuntimeError):
            return  # not a gamepad, or gone again already
        if id not in self._numbers:
            gone = sorted(
                self.unplugged, key=lambda it: self.unplugged[it] == (pad.name or "Gamepad")
            )
            number = self._numbers[id] = gone[-1] if gone else id
            self.unplugged.pop(number, None)
            self._pads[number] = pad
            self._pad_labels = pad_labels(pad.name or "")
            self._tell(f"Gamepad connected: {pad.name}")

    def _mention_unmapped(self, index: int) -> None:
        with contextlib.suppress(pygame.error):
            if not controller.is_controller(index):
                name = pygame.joystick.Joystick(index).get_name()
                self._tell(
                    f"{name} has no gamepad mapping, so it cannot be used. "
                    "Try its XInput mode, or set SDL_GAMECONTROLLERCONFIG."
                )

    def _unplug(self, id: int) -> Iterator[Event]:
        self.unplugged[id] = self.name(id)
        if pad := self._pads.pop(id, None):
            pad.quit()
        self._tell("Gamepad disconnected")
        yield from self._let_go(lambda pad: pad == id)
        if self.pad:
            self.pad = False
            yield Event("blur")
        yield Event("unplug", pad=id)

    def _let_go(self, applies: Callable[[int | None], bool]) -> Iterator[Event]:
        for pad, control in list(self._held):
            if applies(pad):
                yield from self._change(pad, control, False)
        self._axes = {key: value for key, value in self._axes.items() if not applies(key[0])}
        for leaning in list(self._leaning):
            yield from self._lean(*leaning)
