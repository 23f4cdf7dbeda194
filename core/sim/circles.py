"""The broad phase: a sorted uniform grid over circles, rebuilt each tick."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeVar, cast

import numpy as np

from prismcade.core.sim.columns import Floats, Points, Rows

#: Up to this many circles, testing all pairs is quicker than sorting.
_FEW = 48
#: Likewise for probes times circles.
_FEW_PAIRS = 4096
#: Up to this many, all candidates go in one piece, since each NumPy call counts.
_SMALL_CROWD = 1500
#: Candidates are expanded this many at a time, so that the temporaries stay in the cache.
_CHUNK = 49_152

Pairs = tuple[Rows, Rows]


_Array = TypeVar("_Array", bound=np.ndarray[Any, Any])
_COUNTING = np.arange(2 * _CHUNK)


def gather(values: _Array, at: Rows) -> _Array:
    """`values[at]` for indices that are known to be in range, which spares NumPy a check."""
    return cast(_Array, values.take(at, mode="clip"))


def _counting(count: int) -> Rows:
    return _COUNTING[:count] if count <= len(_COUNTING) else np.arange(count)


def _expand(starts: Rows, counts: Rows) -> Pairs:
    """Pair each run's number with the `count` consecutive indices from its start."""
    runs = _counting(len(counts)).repeat(counts)
    others = gather(starts - counts.cumsum() + counts, runs)
    others += _counting(len(others))
    return runs, others


def points(x: Floats, y: Floats) -> Points:
    """Places as complex numbers: one gather, subtraction or `abs` then serves both axes."""
    result = np.empty(len(x), np.complex64)
    result.real, result.imag = x, y
    return result


def bounds(values: np.ndarray[Any, Any]) -> tuple[float, float]:
    """The least and the most, NaN if there is one. On small arrays `min` and `max` are slower."""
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
            self.places = gather(self.places, self.order)
            if not self.uniform:
                self.radius = radius.take(self.order)

    def _sort(self, x: Floats, y: Floats, radius: Floats) -> None:
        least, self.reach = bounds(radius)
        small = tail = self.order
        if least == self.reach:
            self.uniform = least
        elif self.reach > (limit := 1.75 * float(radius.sum()) / len(x) + 1):
            big = radius > limit
            small, tail = (~big).nonzero()[0], big.nonzero()[0]
            self.large = Grid(x[tail], y[tail], radius[tail])
            x, y, self.small = x[small], y[small], len(small)
            self.reach = bounds(radius[small])[1]
        (left, right), (top, bottom) = bounds(x), bounds(y)
        width, height = right - left, bottom - top
        # A thin crowd gets larger cells, since each empty one costs time too.
        most = min(max(32 * len(x), 2048), max(16_384, 8 * len(x)))
        self.cell = max(
            2 * self.reach, 4, math.sqrt(width * height / most), (width + height) / most
        )
        # A border of empty cells lets neighbours be read with no test for the edge.
        self.left, self.top = left - 1.5 * self.cell, top - 1.5 * self.cell
        self.columns, self.lines = int(width / self.cell) + 5, int(height / self.cell) + 5
        # The circles all lie within the border, so their cells need no clamping.
        cells = ((y - self.top) * (1 / self.cell)).astype(np.intp)
        cells *= self.columns
        cells += ((x - self.left) * (1 / self.cell)).astype(np.intp)
        total = self.columns * self.lines
        # NumPy sorts 16-bit keys by radix, in linear time.
        by_cell = (cells.astype(np.uint16) if total <= 65_536 else cells).argsort(kind="stable")
        self.cells = gather(cells, by_cell)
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
        probes, lines = _expand(top, self._line(y + far) - top + 1)
        lines *= self.columns
        starts, ends = (gather(self.starts, lines + gather(it, probes)) for it in (first, last))
        runs, circles = _expand(starts, ends - starts)
        probes = gather(probes, runs)
        distance = np.abs(gather(places, probes) - gather(self.places, circles))
        at = (distance <= gather(reach, probes) + gather(self.radius, circles)).nonzero()[0]
        probes, circles = gather(probes, at), gather(circles, at)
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
        count, own = self.small, _counting(self.small)
        # The rest of its own cell with the next one; then the three cells below.
        beside, below = own + 1, gather(self.starts[self.columns - 1 :], self.cells)
        runs = [
            (beside, gather(self.starts[2:], self.cells) - beside),
            (below, gather(self.starts[self.columns + 2 :], self.cells) - below),
        ]
        if most:
            calm = runs[0][1] + runs[1][1] <= most
            runs = [(starts, counts * calm) for starts, counts in runs]
        if count <= _SMALL_CROWD:
            starts, counts = (np.concatenate(halves) for halves in zip(*runs, strict=True))
            first, second = _expand(starts, counts)
            yield gather(np.concatenate((own, own)), first), second
        else:
            for starts, counts in runs:
                ends = counts.cumsum()
                cuts = ends.searchsorted(np.arange(_CHUNK, ends[-1], _CHUNK)).tolist()
                bases = starts - ends + counts
                for at, end in pairwise((0, *cuts, count)):
                    first = own[at:end].repeat(counts[at:end])
                    second = gather(bases + (ends[at] - counts[at]), first)
                    second += _counting(len(second))
                    yield first, second
        if (large := self.large) is not None:
            first, second = self.touching(large.places, large.radius)
            first += count
            yield first[second < first], second[second < first]


@functools.cache
def _all_pairs(count: int) -> Pairs:
    first, second = np.triu_indices(count, 1)
    return first, second
