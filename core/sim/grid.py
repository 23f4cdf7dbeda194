"""The broad phase: a sorted uniform grid over circles, rebuilt each tick."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from prismcade.core.sim.columns import Floats, Rows

#: Up to this many circles, testing all pairs is quicker than sorting.
_FEW = 48
#: Likewise for probes times circles.
_FEW_PAIRS = 4096
#: Candidates are expanded this many at a time: larger temporaries page-fault.
CHUNK = 8192

Pairs = tuple[Rows, Rows]


def expand(owners: Rows, starts: Rows, counts: Rows) -> Pairs:
    """Pair each owner with the `count` consecutive indices from its start."""
    ends = counts.cumsum()
    others = (starts - ends + counts).repeat(counts)
    others += np.arange(len(others))
    return owners.repeat(counts), others


class Grid:
    """Circles sorted by cell. Every index that it returns counts in that order, `order`.

    Circles much larger than the average would make the cells coarse, so they come last in the
    order and have a grid of their own.
    """

    def __init__(self, x: Floats, y: Floats, radius: Floats) -> None:
        self.large: Grid | None = None
        self.cells: Rows | None = None
        self.small = len(x)
        self.order: Rows = np.arange(len(x))
        if len(x) > _FEW:
            self._sort(x, y, radius)
            x, y, radius = x.take(self.order), y.take(self.order), radius.take(self.order)
        self.x, self.y, self.radius = x, y, radius

    def _sort(self, x: Floats, y: Floats, radius: Floats) -> None:
        self.reach = float(radius.max())
        limit = 1.75 * float(radius.mean()) + 1
        small = tail = self.order
        if self.reach > limit:
            big = radius > limit
            small, tail = (~big).nonzero()[0], big.nonzero()[0]
            self.large = Grid(x[tail], y[tail], radius[tail])
            x, y, self.small = x[small], y[small], len(small)
            self.reach = float(radius[small].max())
        left, top = float(x.min()), float(y.min())
        width, height = float(x.max()) - left, float(y.max()) - top
        most = max(16_384, 8 * len(x))
        self.cell = max(
            2 * self.reach, 4, math.sqrt(width * height / most), (width + height) / most
        )
        # A border of empty cells lets neighbours be read with no test for the edge.
        self.left, self.top = left - 1.5 * self.cell, top - 1.5 * self.cell
        self.columns, self.lines = int(width / self.cell) + 5, int(height / self.cell) + 5
        cells = self._line(y) * self.columns + self._column(x)
        total = self.columns * self.lines
        # NumPy sorts 16-bit keys by radix, in linear time.
        by_cell = (cells.astype(np.uint16) if total <= 65_536 else cells).argsort(kind="stable")
        self.cells = cells.take(by_cell)
        self.counts = np.bincount(self.cells, minlength=total)
        self.starts = np.zeros(total + 1, np.intp)
        self.counts.cumsum(out=self.starts[1:])
        if self.large is None:
            self.order = by_cell
        else:
            self.order = np.concatenate((small[by_cell], tail[self.large.order]))

    def _column(self, x: Floats) -> Rows:
        return self._cell_of(x, self.left, self.columns)

    def _line(self, y: Floats) -> Rows:
        return self._cell_of(y, self.top, self.lines)

    def _cell_of(self, values: Floats, origin: float, count: int) -> Rows:
        cells = (values - np.float32(origin)) * np.float32(1 / self.cell)
        return np.minimum(np.maximum(cells, 1), count - 2).astype(np.intp)

    def touching(self, x: Floats, y: Floats, reach: Floats) -> Pairs:
        """Pairs of a probe and a circle that include all within `reach` of each other's edge."""
        if self.cells is None or len(x) * len(self.x) <= _FEW_PAIRS:
            dx, dy = x[:, None] - self.x, y[:, None] - self.y
            limit = reach[:, None] + self.radius
            probes, circles = (dx * dx + dy * dy <= limit * limit).nonzero()
            return probes, circles
        far = reach + np.float32(self.reach)
        first, last = self._column(x - far), self._column(x + far) + 1
        top = self._line(y - far)
        # Each line of cells that a probe covers is one run of sorted circles.
        probes, lines = expand(np.arange(len(x)), top, self._line(y + far) - top + 1)
        lines *= self.columns
        starts = self.starts.take(lines + first.take(probes))
        probes, circles = expand(
            probes, starts, self.starts.take(lines + last.take(probes)) - starts
        )
        dx, dy = x.take(probes) - self.x.take(circles), y.take(probes) - self.y.take(circles)
        limit = reach.take(probes) + self.radius.take(circles)
        close = (dx * dx + dy * dy <= limit * limit).nonzero()[0]
        probes, circles = probes.take(close), circles.take(close)
        if self.large is not None:
            more, large = self.large.touching(x, y, reach)
            return np.concatenate((probes, more)), np.concatenate((circles, large + self.small))
        return probes, circles

    def neighbours(self, most: int = 0) -> Iterator[Pairs]:
        """Candidate pairs among the circles, each once, in chunks.

        With `most`, a circle that has more candidates than that starts no pairs.
        """
        if self.cells is None:
            index = self.order
            first, second = (index[:, None] < index).nonzero()
            yield first, second
            return
        own = np.arange(self.small)
        below = self.cells + (self.columns - 1)
        # The rest of its own cell with the next one; then the three cells below.
        beside = self.starts.take(self.cells + 2) - own - 1
        under_start = self.starts.take(below)
        under = self.starts.take(below + 3) - under_start
        if most:
            calm = beside + under <= most
            beside, under = beside * calm, under * calm
        owners = np.concatenate((own, own))
        starts, counts = np.concatenate((own + 1, under_start)), np.concatenate((beside, under))
        ends = counts.cumsum()
        cuts = [0, *ends.searchsorted(np.arange(CHUNK, ends[-1], CHUNK)).tolist(), len(counts)]
        for at, end in pairwise(cuts):
            if end > at:
                yield expand(owners[at:end], starts[at:end], counts[at:end])
        if (large := self.large) is not None:
            first, second = self.touching(large.x, large.y, large.radius)
            first += self.small
            yield first[second < first], second[second < first]
