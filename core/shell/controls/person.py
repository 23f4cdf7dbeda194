"""One player as a source of actions."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import Any, Literal

import attrs

from prismcade.core.content.controls import PAD_STICKS
from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.controls.halves import HALVES, Half, half_actions, half_of
from prismcade.core.shell.controls.labels import describe, on_pad
from prismcade.core.shell.controls.wheel import FREE_STEP
from prismcade.core.shell.events import Event
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import Action, Mode
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

Device = Literal["all", "keys", "bot", "vacant"] | Half | int
"""What a seat is played with: everything, keyboard and mouse, a half of those, or one pad."""

#: The way that each key of a binding points, by how many keys it has.
WAYS = {4: (-1j, -1, 1j, 1), 2: (-1, 1)}
#: How far from the player a stick puts the pointer.
_AIM = 220
_MOST_WAITING = 4


class Person:
    """Whatever is pressed between two ticks is kept for the next, however briefly it was down."""

    def __init__(
        self,
        mode: Mode,
        settings: Settings,
        devices: Devices,
        device: Device = "all",
        seat: int = 0,
    ) -> None:
        self.device, self._seat = device, seat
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
        return self._actions_on(self.device)

    def _actions_on(self, device: Device) -> dict[str, Action]:
        if device == "left" or device == "right":
            return half_actions(self._settings, self._mode, device)
        actions = {} if device in ("bot", "vacant") else self._settings.actions(self._mode)
        return actions if device == "all" else {name: self._own(it) for name, it in actions.items()}

    def _own(self, action: Action) -> Action:
        kept = (it for it in action.bind if it == "any" or on_pad(it) == self.on_pad)
        return attrs.evolve(action, bind=tuple(kept))

    @property
    def on_pad(self) -> bool:
        return self._devices.pad if self.device == "all" else isinstance(self.device, int)

    def owns(self, pad: int | None, control: str) -> bool:
        """Whether a control is this player's. A key is the half's that has it bound, if one has."""
        if self.device not in HALVES or pad is not None:
            return self.device in ("all", "keys" if pad is None else pad)
        users = [it for it in HALVES if _binds(self._actions_on(it), control)]
        return self.device in (users or [half_of(control)])

    def _held(self, control: str) -> bool:
        return self._devices.held(control, self.owns)

    def uses(self, control: str) -> bool:
        return _binds(self._actions, control)

    def describe(self, action: str) -> str:
        return describe(self._actions[action].bind, self._devices.label, self.on_pad)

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
        player = run.players.seated[self._seat].entity
        place, suffix = complex(player.x, player.y), run.players.controls[self._seat].suffix
        found = {name + suffix: self._read(name, it, place) for name, it in self._actions.items()}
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
                if not way and "mouse" in action.bind and not self.on_pad:
                    way = (self._pointer() - player) / 40
                way /= max(1, abs(way))
                return (round(way.real, 2), round(way.imag, 2)) if way else None
            case "pointer":
                if way := self._direction(action):
                    self._aims[name] = way / abs(way)
                by_pad = self.on_pad and any(map(on_pad, action.bind))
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
            down = any(map(self._held, controls))
        (self._down.add if down else self._down.discard)(name)
        return down

    def _direction(self, action: Action) -> complex:
        ways: set[complex] = set()
        for binding in action.bind:
            if binding in PAD_STICKS:
                pad = self.device if isinstance(self.device, int) else None
                ways.add(complex(*self._devices.stick(binding, pad)))
            controls = binding.split()
            for control, way in zip(controls, WAYS.get(len(controls), ()), strict=False):
                if control in self._tapped or self._held(control):
                    ways.add(way)
        return sum(ways, 0j)


def _binds(actions: dict[str, Action], control: str) -> bool:
    return any(control in it.split() for action in actions.values() for it in action.bind)
