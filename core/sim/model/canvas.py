"""What a `draw` hook draws on. It needs no window library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

Point = tuple[float, float]
Align = Literal["left", "center", "right"]


class Pen(Protocol):
    """Draws shapes, bars and text. Colours are `#rrggbb` or `#rrggbbaa`; a `stroke` of 0 fills."""

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 20,
        color: str = "#ffffff",
        align: Align = "left",
        width: float = 0,
    ) -> None:
        """Draw one line of text, in the player's language. `y` is its middle. To fit a `width`, it
        shrinks a little and then is cut short."""

    def paragraph(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        size: float = 20,
        color: str = "#ffffff",
        align: Align = "left",
    ) -> int:
        """Draw `text` in lines that fit a width, with the first at `x`, `y`. Returns how many."""

    def measure(self, text: str, size: float = 20) -> float:
        """How wide `text` would draw it, in the player's language."""

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: str,
        stroke: float = 0,
        corner: float = 0,
    ) -> None:
        """Draw a rectangle from its top left corner."""

    def circle(self, x: float, y: float, radius: float, color: str, stroke: float = 0) -> None:
        """Draw a circle."""

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: str, stroke: float = 2
    ) -> None:
        """Draw a line."""

    def polygon(self, points: Sequence[Point], color: str, stroke: float = 0) -> None:
        """Draw a closed shape."""

    def bar(
        self, x: float, y: float, width: float, height: float, share: float, color: str
    ) -> None:
        """Draw a gauge from its top left corner, filled to a share from 0 to 1."""

    def sprite(
        self,
        id: str,
        x: float,
        y: float,
        size: float,
        angle: float = 0,
        tint: str = "",
        opacity: float = 1,
    ) -> None:
        """Draw the picture of the content with this full id, centred, `size` across."""


class Canvas(Pen, Protocol):
    """The screen, with the origin at the top left, over everything else. It is 1280 by 720, unless
    the mode has a view of its own and the hook is that mode's, or reads `width` or `height`."""

    @property
    def width(self) -> float:
        """Of the view, in this frame."""

    @property
    def height(self) -> float:
        """Of the view, in this frame."""

    @property
    def below(self) -> Pen:
        """Draws in the world's coordinates, under the entities."""

    @property
    def above(self) -> Pen:
        """Draws in the world's coordinates, over the entities."""

    @property
    def time(self) -> float:
        """Seconds on a clock that also runs while a prompt is open. For animation only."""

    @property
    def symbols(self) -> bool:
        """Whether the player wants each colour marked with its symbol."""

    @property
    def best(self) -> float:
        """The player's best score in this mode."""

    @property
    def replay(self) -> bool:
        """Whether a replay is being watched: nobody needs a hint at the controls, and the
        viewer's bar lies over the foot of the view."""

    def position(self, entity: Entity) -> Point:
        """Where the entity is drawn in this frame, which falls between two ticks."""

    def badge(self, player: Entity, x: float, y: float, size: float = 24) -> None:
        """Draw the mark of a player's seat, centred: its colour, shape and number."""

    def control(self, action: str) -> str:
        """What the player presses for an action, as it is printed on their keyboard or pad."""
