"""Functions that are called once, later."""

import heapq
import itertools
from collections.abc import Callable

from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.clock import Clock, carry
from prismcade.core.sim.runtime.guard import Guard


class Timers:
    """Calls each function when it is due, in the name of whoever set it."""

    def __init__(self, clock: Clock, guard: Guard) -> None:
        self._clock = clock
        self._guard = guard
        self._queue: list[tuple[int, int, float, Author, Callable[[], object]]] = []
        self._order = itertools.count()

    def after(self, seconds: float, callback: Callable[[], object]) -> None:
        """It counts from the exact moment of the script or timer that sets it."""
        delay, lag = carry(seconds, self._clock.lag)
        entry = (self._clock.tick + delay, next(self._order), lag, self._guard.acting, callback)
        heapq.heappush(self._queue, entry)

    def run(self) -> None:
        while self._queue and self._queue[0][0] <= self._clock.tick:
            _, _, self._clock.lag, author, callback = heapq.heappop(self._queue)
            self._guard.call(author, callback)
        self._clock.lag = 0.0

    def count(self, source: str) -> int:
        return [entry[3].source for entry in self._queue].count(source)

    def drop(self, source: str) -> None:
        self._queue = [entry for entry in self._queue if entry[3].source != source]
        heapq.heapify(self._queue)
