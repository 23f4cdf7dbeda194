"""What scenes are told of the player's doings."""

from typing import Literal, NamedTuple

Command = Literal["", "up", "down", "left", "right", "accept", "back", "pause", "next", "previous"]


class Event(NamedTuple):
    type: Literal["press", "release", "repeat", "move", "wheel", "drop", "text", "blur", "unplug"]
    control: str = ""
    """The key or button, as bindings name it: `w`, `mouse:left`, `pad:a`."""
    command: Command = ""
    """What it means in a menu, whichever device it came from."""
    x: float = 0
    y: float = 0
    """Where the pointer is, in the logical view."""
    amount: float = 0
    """How far the wheel turned; away from the player is positive."""
    text: str = ""
    """What was typed, or the path of a file dropped on the window."""
    steps: int = 0
    """The wheel's turn in steps: one for each notch of a mouse, or swipe of a trackpad."""
    pad: int | None = None
    """Which gamepad it came from, if any."""

    @property
    def click(self) -> bool:
        return self.type == "press" and self.control == "mouse:left"

    def inside(self, x: float, y: float, width: float, height: float) -> bool:
        return x <= self.x < x + width and y <= self.y < y + height
