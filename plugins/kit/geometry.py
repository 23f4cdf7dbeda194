"""Between angles in degrees and vectors."""

import math

from prismcade import exact


def along(angle: float, length: float = 1) -> tuple[float, float]:
    """The vector with a direction and a length."""
    turn = math.radians(angle)
    return exact.cos(turn) * length, exact.sin(turn) * length


def direction(x: float, y: float) -> float:
    """The angle of a vector."""
    return math.degrees(exact.atan2(y, x))
