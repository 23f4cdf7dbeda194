"""What all contenders share: the state that they start from, and how they are timed."""

import gc
import time
from collections.abc import Callable, Mapping
from typing import Protocol

import attrs
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class UnavailableError(Exception):
    """A contender that this machine cannot run."""


@attrs.frozen
class State:
    """A moment of the horde workload."""

    side: float
    health: float
    tick: int
    enemies: Array
    """Rows of x, y and health."""
    shots: Array
    """Rows of x, y, vx and vy. Every tenth is one that starts near the centre."""


class Contender(Protocol):
    @property
    def hits(self) -> int: ...

    def tick(self) -> None: ...

    def places(self) -> Array:
        """Rows of x and y."""


def take_turns(
    work: Mapping[str, Callable[[], object]], rounds: int, turn: int
) -> dict[str, float]:
    """The median milliseconds of each piece of work. They alternate, `turn` calls at a time, so
    that whatever else the machine does falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in work}
    gc.collect()
    for _ in range(rounds):
        for name, function in work.items():
            times[name] += [milliseconds(function) for _ in range(turn)]
    return {name: float(np.median(each)) for name, each in times.items()}


def milliseconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return (time.perf_counter() - start) * 1000


def neighbours(places: Array, within: float) -> NDArray[np.int64]:
    """For each place, how many others are within a distance."""
    order = places[:, 0].argsort()
    x, y = places[order, 0], places[order, 1]
    counts = np.zeros(len(x), np.int64)
    for gap in range(1, len(x)):
        dx = x[gap:] - x[:-gap]
        if dx.min() >= within:
            break
        close = np.hypot(dx, y[gap:] - y[:-gap]) < within
        counts[gap:] += close
        counts[:-gap] += close
    return counts
