"""Wheel events as steps: one for each notch of a mouse, one for each swipe of a trackpad."""

import math

#: A pause this long ends a swipe. One that has yet to make a step is given longer to add up.
_PAUSE, _SLOW_PAUSE = 0.18, 1
#: A swipe that has gone this far is meant, and not a resting finger.
_MEANT = 0.3
#: With free scrolling, this much of a step for each notch.
FREE_STEP = 0.25


class Wheel:
    """A mouse sends whole numbers. A trackpad sends a flood of fractions that swells and fades."""

    def __init__(self) -> None:
        self._last = -math.inf
        self._begin(0)

    def _begin(self, direction: float) -> None:
        self._direction = direction
        self._swiping = self._stepped = False
        self._travelled = self._peak = 0.0
        self._lately = math.inf

    def steps(self, amount: float, now: float) -> int:
        size, direction = abs(amount), math.copysign(1, amount)
        pause = _SLOW_PAUSE if self._swiping and not self._stepped else _PAUSE
        paused, self._last = now - self._last > pause, now
        # A swipe coasts on for a second or more, so the next may begin before it has ended.
        renewed = self._lately < self._peak / 5 and size > max(self._lately * 3, self._peak / 3)
        if paused or (self._swiping and renewed):
            self._begin(direction)
            self._swiping = not paused
        elif direction != self._direction:
            if self._swiping and size < self._peak / 4:
                return 0  # a finger rolls back a little as it lifts
            self._begin(direction)
        self._swiping = self._swiping or not float(amount).is_integer()
        if size > self._peak:
            self._peak, self._lately = size, math.inf
        # An average, so that one slight event in mid swipe is not taken for its end.
        self._lately = size if self._lately == math.inf else 0.6 * self._lately + 0.4 * size
        self._travelled += size
        if self._swiping and (self._stepped or self._travelled < _MEANT):
            return 0
        self._stepped = True
        return int(direction if self._swiping else amount)
