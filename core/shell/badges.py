"""What tells the players apart: a colour, and for those who cannot see it a shape and a number."""

from prismcade.core.shell.paint import Painter
from prismcade.core.sim.model.inputs import SEAT_COLORS

_INK = "#05060f"
#: Corners, for a badge that is 2 across. The first seat's is a circle.
_SHAPES = (
    (),
    ((0, -1.4), (1.3, 0.85), (-1.3, 0.85)),
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
)


def draw_badge(pen: Painter, seat: int, x: float, y: float, size: float) -> None:
    """The mark of a seat, from 1, by its centre."""
    for radius, color in ((size / 2 + 2, _INK), (size / 2, SEAT_COLORS[seat - 1])):
        if corners := _SHAPES[seat - 1]:
            pen.polygon([(x + dx * radius, y + dy * radius) for dx, dy in corners], color)
        else:
            pen.circle(x, y, radius, color)
    pen.with_text_size().text(str(seat), x, y, size * 0.8, _INK, "center")
