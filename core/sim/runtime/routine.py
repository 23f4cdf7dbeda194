"""Generators that sleep and wake with the ticks."""

from __future__ import annotations

from types import GeneratorType
from typing import Any

import numpy as np

from prismcade.core.sim.model.clock import Clock, carry
from prismcade.core.sim.runtime.vocabulary import Steps, Vocabulary

_PATIENCE = 10_000
_NUMBERS = (float, int, np.floating, np.integer)


def _misuse(step: object) -> Exception | None:
    """What is wrong with yielding something that is neither steps nor a time."""
    if callable(step):
        return TypeError("a function was yielded: call it, as in `yield self.wait(1)`")
    if isinstance(step, list | tuple) and any(isinstance(it, GeneratorType) for it in step):
        return TypeError("to do several things at once, write `yield self.together(a, b)`")
    return None


class Routine:
    """Steps in progress, with the steps that they are waiting on stacked above them."""

    __slots__ = ("_clock", "_lag", "_vocabulary", "script", "stack", "wake")

    def __init__(self, clock: Clock, vocabulary: Vocabulary, steps: Steps) -> None:
        if not isinstance(steps, GeneratorType):
            raise TypeError(
                f"expected something that takes time, such as wait(1) or a function with a "
                f"`yield` in it, but got {steps!r}"
            )
        self._clock = clock
        self._vocabulary = vocabulary
        self._lag = clock.lag
        self.script: object = None
        """The function that the steps came from, to point at if they fail."""
        self.stack: list[Steps] = [steps]
        self.wake = clock.tick

    def advance(self) -> bool:
        """Run whatever is due in this tick, and say whether there is more to come."""
        clock, vocabulary, stack = self._clock, self._vocabulary, self.stack
        if clock.tick < self.wake:
            return bool(stack)
        # One that ends leaves its lag to the routine that was waiting for it.
        outer, clock.lag = clock.lag, self._lag
        unclaimed = vocabulary.unclaimed
        result: Any = None
        error: Exception | None = None
        for turn in range(_PATIENCE + len(stack) + 2):
            if not stack:
                if error:
                    raise error
                return False
            if turn == _PATIENCE:
                error = RuntimeError("this loop never waits: add `yield self.wait(...)` to it")
            try:
                # An error is thrown up through the callers, so the script's own line is named.
                step = stack[-1].throw(error) if error else stack[-1].send(result)
            except StopIteration as stop:
                stack.pop()
                result, error = stop.value, None
                continue
            except Exception as failure:
                stack.pop()
                error = failure
                continue
            result = error = None
            if unclaimed and unclaimed[-1].steps is step:
                unclaimed.pop()
            if isinstance(step, GeneratorType):
                stack.append(step)
            # What an instant verb gives, such as the angle from `aim`, is no time to sleep for.
            elif not isinstance(step, _NUMBERS) or step is vocabulary.last_number:
                if step is None or not (error := _misuse(step)):
                    self.wake, self._lag, clock.lag = clock.tick + 1, clock.lag, outer
                    return True
            elif step >= 0:
                delay, self._lag = carry(float(step), clock.lag)
                self.wake, clock.lag = clock.tick + delay, outer
                return True
            else:
                error = ValueError(f"a time must be 0 seconds or more, not {step}")
        raise error or RuntimeError("this loop never waits")

    def cancel(self) -> None:
        """Stop at once. Its `finally` blocks run, innermost first."""
        while self.stack:
            self.stack.pop().close()
