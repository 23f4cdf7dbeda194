"""The player as a source of actions."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import Any

from prismcade.core.content.controls import PAD_STICKS
from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.controls.labels import describe, on_pad
from prismcade.core.shell.controls.wheel import FREE_STEP
from prismcade.core.shell.events import Event
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import Action, Mode
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

#: The way that each key of a binding points, by how many keys it has.
WAYS = {4: (-1j, -1, 1j, 1), 2: (-1, 1)}
#: How far from the player a stick puts the pointer.
_AIM = 220
_MOST_WAITING = 4


class Person:
    """Whatever is pressed between two ticks is kept for the next, however briefly it was down."""

    def __init__(self, mode: Mode, settings: Settings, devices: Devices) -> None:
        self.to_world: Callable[[float, float], Point] = lambda x, y: (x, y)
        self._mode, self._settings, self._devices = mode, settings, devices
        self._tapped: set[str] = set()
        self._presses: Counter[str] = Counter()
        self._turned: defaultdict[str, float] = defaultdict(float)
        self._numbers: defaultdict[str, deque[int]] = defaultdict(deque)
        self._down: set[str] = set()
        self._spent = ""
        self._aims: dict[str, complex] = {}

    @property
    def _actions(self) -> dict[str, Action]:
        return self._settings.actions(self._mode)

    def uses(self, control: str) -> bool:
        return any(control in it.split() for action in self._actions.values() for it in action.bind)

    def describe(self, action: str) -> str:
        return describe(self._actions[action].bind, self._devices.label, self._devices.pad)

    def forget(self) -> None:
        """A menu has closed. Neither the presses before it nor the one that closed it count."""
        self._spent = self._devices.last_pressed
        for waiting in (self._tapped, self._presses, self._turned, self._numbers):
            waiting.clear()

    def handle(self, event: Event) -> None:
        if event.type == "wheel":
            free = self._settings.free_scrolling
            steps = event.amount * FREE_STEP if free else event.steps
            for name, action in self._actions.items():
                if "wheel" in action.bind and action.type == "dial":
                    self._turned[name] += steps
                elif "wheel" in action.bind and steps:
                    self._presses[name] = 1
        elif event.type == "press":
            self._tapped.add(event.control)
            self._spent = "" if event.control == self._spent else self._spent
            for name, action in self._actions.items():
                self._press(name, action, event.control)

    def _press(self, name: str, action: Action, control: str) -> None:
        for binding in action.bind:
            controls = binding.split()
            if control not in controls and binding != "any":
                continue
            place = controls.index(control) if control in controls else 0
            if action.type == "button":
                self._presses[name] = min(self._presses[name] + 1, _MOST_WAITING)
            elif action.type == "dial":
                self._turned[name] += 1 if place == len(controls) - 1 else -1
            elif action.type == "number" and len(self._numbers[name]) < _MOST_WAITING:
                self._numbers[name].append(place + 1)
            return

    def actions(self, run: Run) -> Actions:
        if run.prompts or run.player is None:
            return {}
        player = complex(run.player.x, run.player.y)
        found = {name: self._read(name, it, player) for name, it in self._actions.items()}
        self._tapped.clear()
        return {name: value for name, value in found.items() if value}

    def _read(self, name: str, action: Action, player: complex) -> Any:
        """Values are rounded to what a hand can tell apart, which keeps replays small."""
        match action.type:
            case "button":
                return self._button(name, action)
            case "dial":
                return round(self._turned.pop(name, 0), 4)
            case "number":
                return self._numbers[name].popleft() if self._numbers[name] else 0
            case "stick":
                way = self._direction(action)
                if not way and "mouse" in action.bind and not self._devices.pad:
                    way = (self._pointer() - player) / 40
                way /= max(1, abs(way))
                return (round(way.real, 2), round(way.imag, 2)) if way else None
            case "pointer":
                if way := self._direction(action):
                    self._aims[name] = way / abs(way)
                by_pad = self._devices.pad and any(map(on_pad, action.bind))
                by_mouse = "mouse" in action.bind and not by_pad and not way
                place = self._pointer() if by_mouse else player + self._aims.get(name, -1j) * _AIM
                return math.floor(place.real + 0.5), math.floor(place.imag + 0.5)

    def _pointer(self) -> complex:
        return complex(*self.to_world(*self._devices.pointer))

    def _button(self, name: str, action: Action) -> bool:
        if self._presses[name]:
            # The run sees a new press only after a tick in which the button was up.
            down = name not in self._down
            self._presses[name] -= down
        else:
            controls = set(" ".join(action.bind).split()) - {self._spent}
            down = any(map(self._devices.held, controls))
        (self._down.add if down else self._down.discard)(name)
        return down

    def _direction(self, action: Action) -> complex:
        ways: set[complex] = set()
        for binding in action.bind:
            if binding in PAD_STICKS:
                ways.add(complex(*self._devices.stick(binding)))
            controls = binding.split()
            for control, way in zip(controls, WAYS.get(len(controls), ()), strict=False):
                if control in self._tapped or self._devices.held(control):
                    ways.add(way)
        return sum(ways, 0j)
