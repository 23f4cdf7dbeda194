"""How long frames take, and how many effects that leaves room for."""

from collections import deque

#: Frames that take longer than the first shed effects; below the second they come back.
_TIGHT, _ROOMY = 0.0155, 0.0115
#: So much costs next to nothing, and without it hits would not be felt at all.
LEAST = 0.15


class Pacing:
    def __init__(self) -> None:
        self.quality = 1.0
        """The share of the effects to draw, from `LEAST` to 1."""
        self.frames: deque[float] = deque(maxlen=240)
        """The seconds of work in each recent frame."""
        self.draw_seconds = 0.0
        """The part of the last frame that went on drawing."""
        self._typical = 0.0

    def note(self, seconds: float) -> None:
        self.frames.append(seconds)
        # Capped, so that one stall does not count as a slow machine.
        self._typical += (min(seconds, 2 * _TIGHT) - self._typical) / 8
        if self._typical > _TIGHT:
            self.quality = max(LEAST, self.quality - 0.04)
        elif self._typical < _ROOMY:
            self.quality = min(1, self.quality + 0.01)
