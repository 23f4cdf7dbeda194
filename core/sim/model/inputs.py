"""Named actions, the questions that pause a run, and the bot's seat."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from random import Random
from typing import TYPE_CHECKING, Any, Literal

import attrs

from prismcade.core.errors import did_you_mean
from prismcade.core.sim.model.definitions import Action
from prismcade.core.sim.model.events import checked

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

Actions = Mapping[str, Any]
"""One step's input, by action: a pair for a stick or pointer, a bool for a button, a number for
a dial or number, and an option's index for `choose`. What is absent is at rest. The second
player's `move` is `move@2`, and so on."""

CHOOSE = "choose"
SEAT_COLORS = "#4de1ff", "#ffb13d", "#ff7be5", "#a6ff5c"


class Controls:
    """One seat's actions in this tick and the last."""

    def __init__(self, declared: Mapping[str, Action], seat: int) -> None:
        self.declared = declared
        self.suffix = f"@{seat + 1}" if seat else ""
        self.now: dict[str, Any] = {}
        self.before: dict[str, Any] = {}
        self.input = Input(self)

    def take(self, actions: Actions) -> None:
        self.before, self.now = self.now, self.clean(actions, self.suffix)
        for name, action in self.declared.items():
            if action.type == "pointer" and name in self.before:
                self.now.setdefault(name, self.before[name])

    def clean(self, actions: Actions, suffix: str = "") -> dict[str, Any]:
        """The mode's actions among these, as a run takes them. What cannot be one raises."""
        clean: dict[str, Any] = {}
        for name, action in self.declared.items():
            if (value := actions.get(name + suffix)) is None:
                continue
            if action.type == "button":
                clean[name] = bool(value)
            elif action.type in ("dial", "number"):
                clean[name] = checked(name, value)
            elif not hasattr(value, "__len__") or len(value) != 2:
                raise TypeError(f"the action '{name}' takes a pair, x and y, not {value!r}")
            else:
                x, y = value
                x, y = checked(name, x), checked(name, y)
                length = max(1.0, math.sqrt(x * x + y * y)) if action.type == "stick" else 1.0
                clean[name] = (x / length, y / length)
        return clean


class Input:
    """What a player is doing in this tick. An action that the mode lacks is an error."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls

    def __contains__(self, action: str) -> bool:
        return action in self._controls.declared

    def vector(self, action: str) -> tuple[float, float]:
        """A stick's direction, at most 1 long; or where in the world a pointer last was."""
        x, y = self._read(action) or (0.0, 0.0)
        return x, y

    def held(self, action: str) -> bool:
        """Whether a button is down."""
        return bool(self._read(action))

    def pressed(self, action: str) -> bool:
        """Whether a button went down in this tick."""
        return bool(self._read(action)) and not self._controls.before.get(action)

    def number(self, action: str) -> float:
        """The steps that a dial turned in this tick, or which number was pressed; else 0."""
        if isinstance(value := self._read(action) or 0, tuple):
            raise TypeError(f"the action '{action}' is a pair, so read it with `vector`")
        return float(value)

    def _read(self, action: str) -> Any:
        if action not in self._controls.declared:
            hint = did_you_mean(action, self._controls.declared)
            raise ValueError(f"this mode has no action '{action}'.{hint}")
        return self._controls.now.get(action)


def _lines(lines: Iterable[object]) -> tuple[str, ...]:
    return (lines,) if isinstance(lines, str) else tuple(map(str, lines))


def _reason(reason: object) -> str:
    return "Not available" if reason is True else str(reason or "")


def _color(color: str) -> str:
    if color and not re.fullmatch(r"#[0-9a-fA-F]{6}", str(color)):
        raise ValueError(f"a colour is written '#rrggbb', not {color!r}")
    return color or ""


@attrs.frozen
class Option:
    """One answer to a prompt."""

    label: str = attrs.field(converter=str)
    """Its heading."""
    text: str = attrs.field(default="", converter=str)
    """A sentence under the heading."""
    id: str = attrs.field(default="", converter=str)
    """The content whose picture it shows."""
    details: tuple[str, ...] = attrs.field(default=(), converter=_lines)
    """Short lines of figures, under the text. One that starts with `▼` or ends in a negative figure
    is a penalty, and one that starts with `★` or `☆` is a hint."""
    badge: str = attrs.field(default="", converter=str)
    """A word in the corner, such as `New`."""
    price: str = attrs.field(default="", converter=str)
    """What it costs, such as `25 coins`. It is only shown: whoever asks takes the payment."""
    disabled: str | bool = attrs.field(default="", converter=_reason)
    """Why it cannot be chosen; empty or false if it can."""
    button: bool = attrs.field(default=False, converter=bool)
    """Whether it is a button under the others, as `Reroll` is."""
    ribbon: str = attrs.field(default="", converter=str)
    """A word on a card's top edge, such as `Rare`."""
    color: str = attrs.field(default="", converter=_color)
    """Of that ribbon and the card's frame: `#rrggbb`, or empty for the usual look."""


PromptStyle = Literal["cards", "story", "start", "shop"]


@attrs.frozen
class Prompt:
    """A question that pauses the run until the `choose` action answers it.

    `cards` lays the options out side by side; `story` is a page of text with the options under
    it; `start` leaves the field in view, and any key or click answers it; `shop` is a list.
    """

    title: str
    """The question."""
    options: tuple[Option, ...]
    """The answers."""
    text: str = ""
    """More words, under the title."""
    style: PromptStyle = "cards"
    """How it is shown."""
    can_leave: bool = False
    """Whether its last option is `Leave`, which only closes it."""
    seat: int = 0
    """The number of the player who is to answer it; 0 for anyone."""
    prize: tuple[Option, ...] = ()
    """What the cards burst out of, such as a chest, and then whatever else is shown beside it."""


def default_choice(prompt: Prompt) -> int:
    """`Leave`, or else the first option that is not disabled."""
    enabled = [index for index, option in enumerate(prompt.options) if not option.disabled]
    return enabled[-1 if prompt.can_leave else 0]


@attrs.define
class Bot:
    """The seat of a player that is a program."""

    random: Random
    """Its own randomness: using the world's would make its replays differ."""
    actions: dict[str, Any] = attrs.field(factory=dict)
    """What it does in this step. Empty at the start of each."""
    memory: dict[str, Any] = attrs.field(factory=dict)
    """Kept from step to step."""
    player: Entity = attrs.field(init=False)
    """Whom it plays."""
