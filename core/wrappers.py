"""Listeners marked `wrapper=True`: generators that run round all the others of their hook."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

import pluggy

from prismcade.core.errors import CONTAINED

_Who = TypeVar("_Who")


class Wrapper:
    """Calling it runs a wrapper up to its `yield`. `old_style` is pluggy's `hookwrapper`."""

    def __init__(self, function: Callable[..., Any], old_style: bool) -> None:
        # As in `functools.partial`, so that a fault points at the author's function.
        self.func, self.__module__ = function, function.__module__
        self._old_style = old_style

    def __call__(self, *arguments: object) -> _Waiting:
        steps = self.func(*arguments)
        try:
            next(steps)
        except StopIteration:
            raise RuntimeError("a wrapper must yield once, and this one did not") from None
        return _Waiting(steps, self._old_style)


class _Waiting:
    """A wrapper at its `yield`. Calling it runs the rest, and gives its result in a tuple."""

    def __init__(self, steps: Generator[Any, Any, Any], old_style: bool) -> None:
        self.steps, self._old_style = steps, old_style

    def __call__(self, results: object) -> tuple[Any]:
        outcome = pluggy.Result(results, None)
        try:
            self.steps.send(outcome if self._old_style else results)
        except StopIteration as end:
            return (outcome.get_result() if self._old_style else end.value,)
        raise RuntimeError("a wrapper must yield once, and this one yields again")


def unwind(left: Sequence[tuple[_Who, Any]], call: Callable[[_Who, Any, Any], Any]) -> None:
    """Finish a hook's wrappers, the innermost first.

    `left` is what its listeners returned. `call(who, function, arguments)` contains faults, and
    gives None for one who fails or is switched off.
    """
    results: object = [it for _, it in left if it is not None and type(it) is not _Waiting]
    for who, waiting in reversed(left):
        if type(waiting) is _Waiting:
            (results,) = call(who, waiting, (results,)) or (results,)
            # One that is still open has failed or gone off, and that has been reported.
            with contextlib.suppress(*CONTAINED):
                waiting.steps.close()
