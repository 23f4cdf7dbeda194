"""Sums up, for each circle of a crowd, what its overlaps with the others do to it."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from prismcade.core.sim.entities.columns import Floats, Ints, Points, Rows
from prismcade.core.sim.physics.arrays import gather
from prismcade.core.sim.physics.circles import Circles

_Array = TypeVar("_Array", bound=np.ndarray[Any, Any])
_DIRECTIONS: Points = np.exp(2j * np.pi * 0.6180339887498949 * np.arange(1021)).astype(np.complex64)


def nudge(ids: Ints) -> Points:
    """A direction for each id: bodies on exactly one spot have no other way to part."""
    return _DIRECTIONS.take(ids % len(_DIRECTIONS))


class Overlaps:
    def __init__(self, circles: Circles, ids: Ints, squeezing: bool) -> None:
        self._circles, self._ids, self._squeezing = circles, ids, squeezing
        self._pushes = np.zeros(len(ids), np.complex64)
        self.squeeze = np.zeros(len(ids), np.float32)
        """Its overlaps, as shares of their pairs' sizes; counted only with `squeezing`."""
        self.found = False

    def moves(self, share: float) -> Points:
        """How far each must move to undo a share of its overlaps."""
        return self._pushes * (share / 2 if self._circles.uniform else share)

    def add(self, first: Rows | slice, second: Rows | slice) -> None:
        """Count in some candidate pairs."""
        places, radius, uniform = self._circles.places, self._circles.radius, self._circles.uniform
        if isinstance(first, slice) or isinstance(second, slice):
            # Picking out those that overlap would cost more than pushing the rest with no force.
            offset, depth = places[second] - places[first], radius[first] + radius[second]
            distance = np.abs(offset)
            depth -= np.minimum(distance, depth)
            self._push(first, second, offset, distance, depth)
            return
        offset = gather(places, second)
        offset -= gather(places, first)
        distance = np.abs(offset)
        sizes = 2 * uniform or gather(radius, first) + gather(radius, second)
        if len(close := (distance < sizes).nonzero()[0]):
            distance = gather(distance, close)
            sizes = sizes if isinstance(sizes, float) else gather(sizes, close)
            first, second = gather(first, close), gather(second, close)
            self._push(first, second, gather(offset, close), distance, np.subtract(sizes, distance))

    def _push(
        self,
        first: Rows | slice,
        second: Rows | slice,
        offset: Points,
        distance: Floats,
        depth: Floats,
    ) -> None:
        self.found = True
        if distance.item(distance.argmin()) < 1e-4:
            same, ids = distance < 1e-4, self._ids
            offset[same], distance[same] = nudge(ids[first][same] * 31 + ids[second][same]), 1
        if self._squeezing:
            share = depth / (depth + distance)
            _apply(np.add, self.squeeze, first, share)
            _apply(np.add, self.squeeze, second, share)
        offset *= depth / distance
        part = offset
        if not self._circles.uniform:  # the larger body gives way less
            part = offset * (self._circles.radius[first] / (depth + distance))
            offset -= part
        _apply(np.add, self._pushes, second, part)
        _apply(np.subtract, self._pushes, first, offset)


def _apply(operation: np.ufunc, totals: _Array, where: Rows | slice, values: _Array) -> None:
    if isinstance(where, slice):
        operation(totals[where], values, out=totals[where])
    else:
        operation.at(totals, where, values)
