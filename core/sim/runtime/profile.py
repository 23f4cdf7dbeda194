"""Where a run's time goes, by plugin and by mod."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, ParamSpec, TypeVar

from prismcade.core.sim.model.clock import Clock
from prismcade.core.sim.runtime.guard import Guard

ENGINE = "(engine)"
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Cost(NamedTuple):
    """The time that one plugin, mod or piece of content takes."""

    name: str
    milliseconds: float
    """For each tick, on average."""
    parts: list[Cost]
    """Its pieces of content, costliest first."""


class Profile:
    """Charges time to whoever's code is running. Nested calls are charged to the innermost."""

    def __init__(self, guard: Guard, clock: Clock, now: Callable[[], float]) -> None:
        self._guard = guard
        self._clock = clock
        self._now = now
        self._seconds: dict[str, float] = defaultdict(float)
        self._since: float | None = None
        self._first_tick = clock.tick
        guard.watcher = self._charge

    def timed(self, function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        """Wrap what drives the run, such as `run.step` or `run.draw`. Only that is counted."""

        def call(*args: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
            self._since = self._now()
            try:
                return function(*args, **named)
            finally:
                self._charge()
                self._since = None

        return call

    def _charge(self) -> None:
        if self._since is not None:
            now = self._now()
            self._seconds[self._guard.acting.source or ENGINE] += now - self._since
            self._since = now

    def take(self) -> list[Cost]:
        """The cost of each plugin and mod since the last call, costliest first."""
        scale = 1000 / max(1, self._clock.tick - self._first_tick)
        sources: dict[str, list[Cost]] = {}
        for name, seconds in sorted(self._seconds.items(), key=lambda entry: -entry[1]):
            sources.setdefault(name.partition(":")[0], []).append(Cost(name, seconds * scale, []))
        self._seconds.clear()
        self._first_tick = self._clock.tick
        costs = [
            Cost(
                name,
                math.fsum(it.milliseconds for it in parts),
                [it for it in parts if it.name != name],
            )
            for name, parts in sources.items()
        ]
        return sorted(costs, key=lambda cost: -cost.milliseconds)

    def close(self) -> None:
        self._guard.watcher = None
