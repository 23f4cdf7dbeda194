"""The broad phase: circles sorted so that those near any place form a few runs of the order."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from prismcade.core.sim.entities.columns import Floats, Points, Rows
from prismcade.core.sim.physics.arrays import Pairs, bounds, counting, expand, gather, points

#: Up to this many pairs, testing them all is quicker than any search.
_FEW_PAIRS = 8192

Chunk = Pairs | tuple[slice, slice]


class Circles(ABC):
    """Every index that these methods return counts in the sorted order."""

    order: Rows
    """Where each circle stood before it was sorted."""
    places: Points
    radius: Floats
    uniform = 0.0
    """The radius of all the circles, where it is known that they have just one."""

    def touching(self, places: Points, reach: Floats) -> Pairs:
        """The pairs of a probe and a circle whose edge is within the probe's reach."""
        if len(places) * len(self.places) <= _FEW_PAIRS:
            close = np.abs(places[:, None] - self.places) <= reach[:, None] + self.radius
            return np.divmod(close.ravel().nonzero()[0], len(self.places))
        probes, circles = self._near(places, reach)
        distance = np.abs(gather(places, probes) - gather(self.places, circles))
        distance -= self.uniform or gather(self.radius, circles)
        at = (distance <= gather(reach, probes)).nonzero()[0]
        return probes[at], circles[at]

    @abstractmethod
    def _near(self, places: Points, reach: Floats) -> Pairs:
        """Candidates for `touching`."""

    @abstractmethod
    def neighbours(self, most: int = 0) -> Iterator[Chunk]:
        """Candidate pairs among the circles, each once, in chunks.

        With `most`, a circle that has more candidates than that need start no pairs.
        """


class Sweep(Circles):
    """A few hundred circles, from left to right."""

    def __init__(self, x: Floats, y: Floats, radius: Floats) -> None:
        lefts = x - radius
        self.order = order = lefts.argsort(kind="stable")
        self.places, self.radius, self._lefts = points(x, y)[order], radius[order], lefts[order]

    def _near(self, places: Points, reach: Floats) -> Pairs:
        starts = self._lefts.searchsorted(places.real - reach - 2 * bounds(self.radius)[1])
        ends = self._lefts.searchsorted(places.real + reach, "right")
        return expand(starts, ends - starts)

    def neighbours(self, most: int = 0) -> Iterator[Chunk]:
        after = counting(len(self.places) + 1)[1:]
        ends = self._lefts.searchsorted(self.places.real + self.radius, "right")
        yield expand(after, ends - after)
