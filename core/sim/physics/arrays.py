"""Small operations on arrays, each in the form that NumPy does quickest."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from prismcade.core.sim.entities.columns import Floats, Ints, Points, Rows

Pairs = tuple[Rows, Rows]

_Array = TypeVar("_Array", bound=np.ndarray[Any, Any])
_COUNTING = np.arange(2**17)
_COUNTING.flags.writeable = False


def counting(count: int) -> Rows:
    """`np.arange(count)`, not to be written to."""
    return _COUNTING[:count] if count <= len(_COUNTING) else np.arange(count)


def gather(values: _Array, at: Rows) -> _Array:
    """`values[at]`, where an index beyond either end stands for that end."""
    found: _Array = values.take(at, mode="clip")  # type: ignore[assignment]
    return found


def expand(starts: Rows, counts: Rows) -> Pairs:
    """Pair each run's number with the `count` consecutive indices from its start."""
    ends = np.add.accumulate(counts)
    # A pair's run is the number of runs that have ended before it.
    runs = np.bincount(ends)[:-1]
    np.add.accumulate(runs, out=runs)
    others = gather(starts + counts - ends, runs)
    others += counting(len(others))
    return runs, others


def first_of_each(rows: Rows, limit: int) -> Rows:
    """For each of some numbers below a limit, where in the array it first occurs."""
    firsts = np.empty(limit, np.intp)
    firsts[rows] = len(rows)
    np.minimum.at(firsts, rows, counting(len(rows)))
    return firsts[rows]


def points(x: Floats, y: Floats) -> Points:
    """Places as complex numbers: one gather, subtraction or `abs` then serves both axes."""
    result = np.empty(len(x), np.complex64)
    result.real, result.imag = x, y
    return result


def bounds(values: np.ndarray[Any, Any]) -> tuple[float, float]:
    """The least and the most, NaN if there is one. On small arrays `min` and `max` are slower."""
    return values.item(values.argmin()), values.item(values.argmax())


def tally(values: Ints) -> list[tuple[int, int]]:
    """Each of some small numbers, with how often it occurs."""
    counts = np.bincount(values)
    return [(value, counts.item(value)) for value in counts.nonzero()[0].tolist()]
