"""A mod's Lua coroutines as scripts of the run, woken many at a time where they can be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from prismcade.core.errors import FaultError
from prismcade.core.modding.lua.crossing import Function
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.modding.lua.sandbox import Sandbox
    from prismcade.core.sim.run import Run
    from prismcade.core.sim.runtime.scripts import Due

_LARGEST_BATCH = 256
_WATCHED = attrgetter("watched")

Watch = tuple[Callable[[Any, Any], float] | None, Any, Any, bool]
"""A function, its two arguments, and whether those are records to give it the rows of; or None,
an entity's record and the place of a field."""


class _Coroutine:
    __slots__ = ("key", "number", "pause", "watched")

    def __init__(self, number: int) -> None:
        self.number = number
        self.key = 0
        """The `id` of the generator that drives it."""
        self.watched: list[Watch] = []
        """What to read for it whenever it wakes."""
        self.pause: Sequence[Any] | None = None
        """How it stopped, if a batch has already woken it in this tick."""


class Coroutines:
    """Lua says how one stopped: None at its end, False for one tick, True for the steps that an
    operation returned, or the name of an operation that gives the steps, and its two arguments."""

    def __init__(self, sandbox: Sandbox, run: Run) -> None:
        self._sandbox = sandbox
        self._run = run
        self._last = 0
        self._by_number: dict[int, _Coroutine] = {}
        self._by_steps: dict[int, _Coroutine] = {}
        self._batch = 1

    def watch(self, number: int, watch: Watch) -> float:
        """Send a value along whenever a coroutine wakes. Gives what it is now."""
        self._by_number[number].watched.append(watch)
        return _read([watch])[0]

    def start(self, function: Function, *arguments: object) -> Steps:
        """Steps that run a function as a coroutine, and yield whatever it waits on."""
        self._last += 1
        coroutine = _Coroutine(self._last)
        steps = self._drive(coroutine, function, arguments)
        coroutine.key = id(steps)
        return steps

    def _drive(self, it: _Coroutine, function: Function, arguments: Sequence[object]) -> Steps:
        sandbox = self._sandbox
        self._by_number[it.number] = self._by_steps[it.key] = it
        try:
            pause: Sequence[Any] = (sandbox.begin(it.number, function, arguments),)
            while (state := pause[0]) is not None:
                try:
                    result = yield sandbox.awaited(*pause) if state else None
                except FaultError:
                    raise
                except Exception as error:
                    pause = (sandbox.go_on(it.number, error),)
                    continue
                if it.pause:
                    pause, it.pause = it.pause, None
                elif result is None and not sandbox.inside:
                    pause = sandbox.wake([it.number], _read(it.watched))[1:]
                else:
                    pause = (sandbox.go_on(it.number, result),)
        finally:
            del self._by_number[it.number], self._by_steps[it.key]
            sandbox.release(it.number)

    def wake_stretch(self, stretch: Iterable[Due], next_tick: list[Due]) -> Iterator[Due]:
        """Wake due scripts in their order, and hand back those that the run has to advance.

        A batch ends early at a script that changes more than plain fields, or waits for more than
        a tick. What was read for the rest is then wasted, so batches grow only while they finish.
        """
        due, at, find = list(stretch), 0, self._by_steps.get
        while at < len(due):
            batch, any_gone = [], self._run.kernel.sim.leaving
            for entity, routine, _ in due[at : at + self._batch]:
                # One that is in the middle of a verb has that on top of its stack.
                it = routine.stack and find(id(routine.stack[-1]))
                if not it or (any_gone and not entity.alive):
                    break
                batch.append(it)
            reply = batch and self._run.guard.call(due[at][2], self._wake, (batch,))
            if not reply:
                yield due[at]
                at += 1
                continue
            woken, *pause = reply
            resting = woken if pause[0] is False else woken - 1
            next_tick += due[at : at + resting]
            at += woken
            if resting < woken:
                batch[resting].pause = pause
                yield due[at - 1]
            if woken < len(batch):
                self._batch = woken
            elif resting == self._batch:
                self._batch = min(2 * resting, _LARGEST_BATCH)

    def _wake(self, batch: Sequence[_Coroutine]) -> Sequence[Any]:
        values = _read(chain.from_iterable(map(_WATCHED, batch)))
        return self._sandbox.wake([it.number for it in batch], values)


def _read(watches: Iterable[Watch]) -> list[float]:
    return [
        a.floats[b] if not read else read(a.row, b.row) if rows else read(a, b)
        for read, a, b, rows in watches
    ]
