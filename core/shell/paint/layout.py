"""The setting for text size. Small text grows as far as what is round it leaves room.

Screens and HUDs lay themselves out for the usual size. Once a frame is drawn, each line is drawn
again as large as it can be, so none needs to know of the setting, and no line comes to overlap.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prismcade.core.shell.paint.drawlist import DrawList, Item

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom, in the frame's pixels."""

#: Text of this size can be read as it is. Smaller text is brought toward it.
LARGE = 32
#: With more lines and shapes than this on a screen, the rest are left as they are.
_MOST_LINES, _MOST_SHAPES = 300, 1500
_MARGIN = 3


def enlarged(size: float, setting: float) -> float:
    """At the largest setting, 1.5, a size of 16 is 24."""
    return size + (setting - 1) * max(0, LARGE - size)


class Line(NamedTuple):
    item: int
    """Its place in the draw list."""
    bounds: Bounds
    reach: Bounds
    """How far each of those would move out, if it grew all that it may."""
    clip: Bounds
    scale: float
    redraw: Callable[[float], Item]
    """Given a share of that growth."""


class TextLayout:
    """Notes what a frame holds. Call `finish` before it is painted."""

    def __init__(self, frame: DrawList) -> None:
        self._frame = frame
        self._lines: list[Line] = []
        self._shapes: list[tuple[float, ...]] = []

    def line(self, line: Line) -> None:
        if len(self._lines) < _MOST_LINES and self._shows():
            self._lines.append(line)
        else:
            self.shape(line.bounds)

    def shape(self, bounds: Bounds) -> None:
        """Text stays inside it if it is inside, and outside if it is outside."""
        if len(self._shapes) < _MOST_SHAPES and self._shows():
            self._shapes.append((*bounds, 0, 0, 0, 0, len(self._frame.items)))

    def _shows(self) -> bool:
        left, top, right, bottom = self._frame.clip
        return left < right and top < bottom

    def finish(self) -> None:
        """Enlarge the lines so far. What is drawn later is not in their way, nor they in its."""
        lines, shapes = self._lines, self._shapes
        self._lines, self._shapes = [], []
        for line, share in zip(lines, _shares(lines, shapes) if lines else (), strict=True):
            if share > 0:
                self._frame.items[line.item] = line.redraw(share)


def _shares(lines: list[Line], shapes: list[tuple[float, ...]]) -> list[float]:
    """With left and top negated, every side's number rises outward, and one rule serves all."""
    outward = np.array([-1, -1, 1, 1])
    table = np.array([*((*it.bounds, *it.reach, it.item) for it in lines), *shapes])
    sides, reach, order = table[:, :4] * outward, table[:, 4:8] + 1e-9, table[:, 8]
    own, grows = sides[: len(lines), None], reach[: len(lines), None]
    margin = _MARGIN * np.array([it.scale for it in lines])[:, None, None]

    holds = (sides >= own).all(axis=2) & (order <= order[: len(lines), None])
    holds[:, : len(lines)] = False
    clips = np.array([it.clip for it in lines])[:, None] * outward
    inside = np.where(holds, ((sides - own - margin) / grows).min(axis=2), 1).min(axis=1)
    inside = np.minimum(inside, ((clips - own - margin) / grows).min(axis=(1, 2)))

    # Two lines share the gap between them. Whatever lies under a line's plate is hidden.
    facing = [2, 3, 0, 1]
    gaps = -sides[:, facing] - own
    near = (gaps.max(axis=2) >= 0) & (order >= np.where(holds, order, -1).max(axis=1)[:, None])
    room = np.where(gaps >= 0, (gaps - margin * (2, 0.5, 2, 0.5)) / (grows + reach[:, facing]), 0)
    apart = np.where(near, room.max(axis=2), 1).min(axis=1)
    shares: list[float] = np.clip(np.minimum(inside, apart), 0, 1).tolist()
    return shares
