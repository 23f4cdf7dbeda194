"""The corners of round and thick shapes."""

import math
from functools import lru_cache

from prismcade.core.sim.model.canvas import Point


def sector(
    x: float, y: float, inner: float, outer: float, angle: float = 0, opening: float = 360
) -> list[Point]:
    """The outline of a slice of a ring."""
    rim = curve(x, y, outer, angle, opening)
    if inner > 0:
        return rim + curve(x, y, inner, angle, opening)[::-1]
    return rim if opening >= 360 else [*rim, (x, y)]


def curve(x: float, y: float, radius: float, angle: float, opening: float) -> list[Point]:
    steps = max(2, min(96, round(math.sqrt(max(0, radius)) * opening / 80)))
    cos, sin = radius * math.cos(math.radians(angle)), radius * math.sin(math.radians(angle))
    return [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in _fan(opening, steps)]


@lru_cache(maxsize=512)
def _fan(opening: float, steps: int) -> list[Point]:
    turns = [math.radians(opening * (step / steps - 0.5)) for step in range(steps + 1)]
    return [(math.cos(turn), math.sin(turn)) for turn in turns]
