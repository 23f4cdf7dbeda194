"""The broad phase for a crowd: a sorted grid, rebuilt each tick."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from prismcade.core.sim.entities.columns import Floats, Points, Rows
from prismcade.core.sim.physics.arrays import Pairs, bounds, counting, expand, gather, points
from prismcade.core.sim.physics.circles import Chunk, Circles, Sweep

#: Up to this many pairs, or this many circles, a grid takes longer to build than it saves.
_SWEPT_PAIRS, _SWEPT = 160_000, 48
#: NumPy sorts 16-bit keys by radix, in linear time.
_MOST_CELLS = 2**16
_MOST_LINES = 1024
#: A column's edge lies at one of up to this many places across the crowd.
_SLICES = 4096
#: A line is 16 strips high. The further above the next line a strip is, the smaller the share of
#: its circles' span that reaches into that line.
_STRIP_BITS, _STRIPS = 4, 16
_CHORDS = np.sqrt(1 - np.linspace(1 - 1 / _STRIPS, 0, _STRIPS) ** 2)
#: Candidates come about this many at a time, which bounds the memory that a pile takes.
_CHUNK = 120_000
#: The calls that a chunk takes cost as much as this many candidates.
_CALLS = 1000


def sort_circles(x: Floats, y: Floats, radius: Floats, probes: int = 0) -> Circles:
    """Sort circles in the way that suits their number, and that of the probes to come."""
    few = len(x) <= _SWEPT or len(x) * (len(x) + probes) <= _SWEPT_PAIRS
    return Sweep(x, y, radius) if few else Grid(x, y, radius)


class Grid(Circles):
    """A crowd, by lines as high as its circles, and within each line by column.

    The columns all hold about as many circles, so they are narrow where the crowd is dense.
    Circles much larger than the average would make the lines high: they come last in the order,
    sorted among themselves.
    """

    def __init__(self, x: Floats, y: Floats, radius: Floats) -> None:
        self._large: Circles | None = None
        least, self._reach = bounds(radius)
        if least == self._reach:
            self.uniform, self.order = least, self._sort(x, y)
        elif self._reach <= (limit := 1.75 * float(radius.sum()) / len(x) + 1):
            self.order = self._sort(x, y)
        else:
            small, large = (radius <= limit).nonzero()[0], (radius > limit).nonzero()[0]
            self._reach = bounds(radius[small])[1]
            self._large = sort_circles(x[large], y[large], radius[large])
            by_cell = self._sort(x[small], y[small])
            self.order = np.concatenate((small[by_cell], large[self._large.order]))
        self.places = gather(points(x, y), self.order)
        self.radius = radius if self.uniform else gather(radius, self.order)

    def _sort(self, x: Floats, y: Floats) -> Rows:
        """Lay out the cells for the small circles, and give their order."""
        (self._left, right), (self._top, bottom) = bounds(x), bounds(y)
        self._small = len(x)
        self._height = max(2 * self._reach, 4, (bottom - self._top) / _MOST_LINES)
        self._lines = int((bottom - self._top) / self._height) + 2
        self._columns = max(1, min(_MOST_CELLS, 5 * len(x)) // self._lines)
        self._per_pixel = min(_SLICES, len(x)) / (right - self._left + 1)
        slices, depths = self._slice(x), self._depth(y)
        so_far: Rows = np.add.accumulate(np.bincount(slices))
        self._column_of = so_far * self._columns // (len(x) + 1)
        cells = depths >> _STRIP_BITS
        cells *= self._columns
        cells += gather(self._column_of, slices)
        order = cells.astype(np.uint16).argsort(kind="stable")
        # An empty line at the bottom lets the last one look below itself.
        counts = np.bincount(cells + 1, minlength=(self._lines + 1) * self._columns + 1)
        self._starts: Rows = np.add.accumulate(counts, out=counts)
        self._slices, self._depths = gather(slices, order), gather(depths, order)
        return order

    def _slice(self, x: Floats) -> Rows:
        return ((x - self._left) * self._per_pixel).astype(np.intp)

    def _column(self, x: Floats) -> Rows:
        return gather(self._column_of, self._slice(x))

    def _depth(self, y: Floats) -> Rows:
        """How many strips down a place is."""
        return ((y - self._top) / (self._height / _STRIPS)).astype(np.intp)

    def _line(self, y: Floats) -> Rows:
        return gather(counting(self._lines), self._depth(y) >> _STRIP_BITS)

    def _near(self, places: Points, reach: Floats) -> Pairs:
        x, y, far = places.real, places.imag, reach + self._reach
        top = self._line(y - far)
        # Each line that a probe covers is one run of circles.
        probes, lines = expand(top, self._line(y + far) - top + 1)
        lines *= self._columns
        starts = gather(self._starts, lines + gather(self._column(x - far), probes))
        ends = gather(self._starts[1:], lines + gather(self._column(x + far), probes))
        runs, circles = expand(starts, ends - starts)
        probes = gather(probes, runs)
        if self._large is None:
            return probes, circles
        more, large = self._large.touching(places, reach)
        return np.concatenate((probes, more)), np.concatenate((circles, large + self._small))

    def neighbours(self, most: int = 0) -> Iterator[Chunk]:
        yield from self._small_neighbours(most)
        if self._large is not None:
            first, second = self.touching(self._large.places, self._large.radius)
            first += self._small
            yield first[second < first], second[second < first]

    def _small_neighbours(self, most: int) -> Iterator[Chunk]:
        own = counting(self._small)
        ahead, starts, ends = self._windows()
        beside = ahead - own - 1
        if most:
            calm = beside + ends - starts <= most
            beside, ends = beside * calm, ends * calm
        # Pairing every circle with the next, the next but one and so on takes no indices. That is
        # three times as quick, and so pays while a third of those pairs are candidates.
        wanting = len(own) - np.add.accumulate(np.bincount(beside))
        gaps = int(np.count_nonzero(wanting > len(own) // 3 + _CALLS))
        for gap in range(1, gaps + 1):
            yield slice(0, len(own) - gap), slice(gap, len(own))
        # Then the rest of each circle's own line, and of the line below.
        further = (beside > gaps).nonzero()[0]
        for first, second in _in_chunks(further + (gaps + 1), gather(beside, further) - gaps):
            yield gather(further, first), second
        np.maximum(starts, own + (gaps + 1), out=starts)
        yield from _in_chunks(starts, np.maximum(starts, ends) - starts)

    def _windows(self) -> tuple[Rows, Rows, Rows]:
        """Where each small circle's candidates end in its own line, and start and end below."""
        span = 2 * self._reach * self._per_pixel
        chord = gather(np.ceil(_CHORDS * span).astype(np.intp), self._depths & (_STRIPS - 1))
        lines, below = (self._depths >> _STRIP_BITS) * self._columns, self._starts[self._columns :]

        def look_up(table: Rows, shift: Rows | int) -> Rows:
            return gather(table, lines + gather(self._column_of, self._slices + shift))

        ahead = look_up(self._starts[1:], math.ceil(span))
        return ahead, look_up(below, -chord), look_up(below[1:], chord)


def _in_chunks(starts: Rows, counts: Rows) -> Iterator[Pairs]:
    """What `expand` gives, a part at a time."""
    if (total := int(counts.sum())) <= _CHUNK:
        yield expand(starts, counts)
        return
    cuts = counts.cumsum().searchsorted(np.arange(_CHUNK, total, _CHUNK)).tolist()
    for at, end in pairwise((0, *cuts, len(counts))):
        first, second = expand(starts[at:end], counts[at:end])
        yield first + at, second
