"""The broad phase: a sorted uniform grid over circles, rebuilt each tick."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from prismcade.core.sim.columns import Floats, Points, Rows

#: Up to this many circles, testing all pairs is quicker than sorting.
_FEW = 48
#: Likewise for probes times circles.
_FEW_PAIRS = 4096
#: Candidates are expanded this many at a time, so that the temporaries stay in the cache.
_CHUNK = 16_384

Pairs = tuple[Rows, Rows]


def expand(owners: Rows, starts: Rows, counts: Rows) -> Pairs:
    """Pair each owner with the `count` consecutive indices from its start."""
    others = (starts - counts.cumsum() + counts).repeat(counts)
    others += np.arange(len(others))
    return owners.repeat(counts), others


def points(x: Floats, y: Floats) -> Points:
    """Places as complex numbers: one gather, subtraction or `abs` then serves both axes."""
    result = np.empty(len(x), np.complex64)
    result.real, result.imag = x, y
    return result


def _bounds(values: Floats) -> tuple[float, float]:
    return values.item(values.argmin()), values.item(values.argmax())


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
        self.places, self.radius = points(x, y), radius
        self.uniform = 0.0
        """The radius of all the circles, where it is known that they have just one."""
        if len(x) > _FEW:
            self._sort(x, y, radius)
            self.places = self.places.take(self.order)
            if not self.uniform:
                self.radius = radius.take(self.order)

    def _sort(self, x: Floats, y: Floats, radius: Floats) -> None:
        least, self.reach = _bounds(radius)
        small = tail = self.order
        if least == self.reach:
            self.uniform = least
        elif self.reach > (limit := 1.75 * float(radius.sum()) / len(x) + 1):
            big = radius > limit
            small, tail = (~big).nonzero()[0], big.nonzero()[0]
            self.large = Grid(x[tail], y[tail], radius[tail])
            x, y, self.small = x[small], y[small], len(small)
            self.reach = _bounds(radius[small])[1]
        (left, right), (top, bottom) = _bounds(x), _bounds(y)
        width, height = right - left, bottom - top
        # A thin crowd gets larger cells, since each empty one costs time too.
        most = min(max(32 * len(x), 2048), max(16_384, 8 * len(x)))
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
        self.starts = np.empty(total + 1, np.intp)
        self.starts[0] = 0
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
        cells = values - origin
        cells *= 1 / self.cell
        np.minimum(np.maximum(cells, 1, out=cells), count - 2, out=cells)
        return cells.astype(np.intp)

    def touching(self, places: Points, reach: Floats) -> Pairs:
        """The pairs of a probe and a circle whose edge is within the probe's reach."""
        if self.cells is None or len(places) * len(self.places) <= _FEW_PAIRS:
            close = np.abs(places[:, None] - self.places) <= reach[:, None] + self.radius
            return np.divmod(close.ravel().nonzero()[0], len(self.places))
        x, y, far = places.real, places.imag, reach + self.reach
        first, last = self._column(x - far), self._column(x + far) + 1
        top = self._line(y - far)
        # Each line of cells that a probe covers is one run of sorted circles.
        probes, lines = expand(np.arange(len(x)), top, self._line(y + far) - top + 1)
        lines *= self.columns
        starts, ends = (self.starts.take(lines + it.take(probes)) for it in (first, last))
        probes, circles = expand(probes, starts, ends - starts)
        distance = np.abs(places.take(probes) - self.places.take(circles))
        at = (distance <= reach.take(probes) + self.radius.take(circles)).nonzero()[0]
        probes, circles = probes.take(at), circles.take(at)
        if self.large is not None:
            more, large = self.large.touching(places, reach)
            return np.concatenate((probes, more)), np.concatenate((circles, large + self.small))
        return probes, circles

    def neighbours(self, most: int = 0) -> Iterator[Pairs]:
        """Candidate pairs among the circles, each once, in chunks.

        With `most`, a circle that has more candidates than that starts no pairs.
        """
        if self.cells is None:
            yield _all_pairs(len(self.places))
            return
        count, own = self.small, np.arange(self.small)
        # The rest of its own cell with the next one; then the three cells below.
        starts = np.concatenate((own + 1, self.starts.take(self.cells + (self.columns - 1))))
        counts = self.starts.take(np.concatenate((self.cells + 2, self.cells + (self.columns + 2))))
        counts -= starts
        if most:
            both = counts.reshape(2, count)
            both *= both[0] + both[1] <= most
        runs = counts.astype(bool).nonzero()[0]
        owners = np.concatenate((own, own)).take(runs)
        starts, counts = starts.take(runs), counts.take(runs)
        cuts = [0, len(runs)]
        if (total := counts.sum()) > _CHUNK:
            cuts[1:1] = counts.cumsum().searchsorted(np.arange(_CHUNK, total, _CHUNK)).tolist()
        for at, end in pairwise(cuts):
            yield expand(owners[at:end], starts[at:end], counts[at:end])
        if (large := self.large) is not None:
            first, second = self.touching(large.places, large.radius)
            first += count
            yield first[second < first], second[second < first]


@functools.cache
def _all_pairs(count: int) -> Pairs:
    first, second = np.triu_indices(count, 1)
    return first, second
