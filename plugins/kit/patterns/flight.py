"""The time of a shot's flight, which is the same whoever fired it.

A shot that a verb fires has moved once before any verb sees it. So no pattern steers any shot in
its first tick, and each makes up for that in the second. Times here are in ticks.
"""

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import STEP, Group, Seconds, Verb

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

#: How far into its first tick a burst made it. Its flight is that much shorter than its clock.
DELAY = "prismcade:delay"
FOR_EVER = 1e6


@attrs.frozen(kw_only=True)
class Timed(Verb):
    """A pattern that acts for a part of the flight."""

    after: Seconds = 0
    """It begins this long into the flight."""
    seconds: Seconds = FOR_EVER
    """How long it goes on."""

    def acted(self, time: float) -> float:
        """The seconds for which it has acted, at a time in the flight."""
        return min(max(time * STEP - self.after, 0), self.seconds)

    def mean(self, time: float) -> float:
        """Of `acted`, over the tick that begins at a time."""
        early, late = self.acted(time), self.acted(time + 1)
        done = min(max((time + 1) * STEP - self.after - self.seconds, 0), STEP)
        return ((late - early) * (late + early) / 2 + done * self.seconds) / STEP

    def applied(self, clock: float, delay: float) -> float:
        """How much of it a shot has had, once it has been steered for the tick at a clock."""
        return self.mean(clock - delay) if clock > 0 else 0

    def acting(self, group: Group) -> tuple[Group, Places, Floats]:
        """Those that it may act on in this tick, for whom `mean` grows by a whole tick.

        Next to either end it grows by something else. The rest of the result is the places of those
        few, and their gains.
        """
        clock, start = group["clock"], self.after / STEP
        end = start + self.seconds / STEP
        if start >= 1 or self.seconds < FOR_EVER:
            inside = (clock > start - 1) & (clock < end + 2)
            group, clock = group.where(inside), clock[inside]
            near = ((clock < start + 2) | (clock > end - 1)).nonzero()[0]
        else:
            near = (clock < start + 2).nonzero()[0]
        moments = list(zip(clock[near].tolist(), group[DELAY][near].tolist(), strict=True))
        gains = {it: self.applied(*it) - self.applied(it[0] - 1, it[1]) for it in set(moments)}
        return group, near, np.array([gains[it] for it in moments])
