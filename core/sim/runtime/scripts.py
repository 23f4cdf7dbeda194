"""Timers, and scripts: generators that drive one entity each."""

from __future__ import annotations

import heapq
import inspect
import itertools
import operator
import sys
import weakref
from collections.abc import Callable, Generator, Iterable
from types import GeneratorType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from prismcade.core.errors import Fault, FaultError, fault_from
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.clock import ticks
from prismcade.core.sim.model.definitions import Script
from prismcade.core.sim.runtime.guard import CONTAINED

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run
    from prismcade.core.sim.world import World

Steps = Generator[Any, Any, Any]
"""What a script, or a verb that takes time, is. It yields another such generator to run that to
its end and get its result, a number to sleep for those seconds, or nothing to sleep one tick."""

_PATIENCE = 10_000
_UNCLAIMED = 100
_SWEEP = 256
_NUMBERS = (float, int, np.floating, np.integer)


class _Made(NamedTuple):
    """Steps that a verb returned, with who asked for them and where."""

    steps: Steps
    author: Author
    file: str
    line: int


def _misuse(step: object) -> Exception | None:
    """What is wrong with yielding something that is neither steps nor a time."""
    if callable(step):
        return TypeError("a function was yielded: call it, as in `yield self.wait(1)`")
    if isinstance(step, list | tuple) and any(isinstance(it, GeneratorType) for it in step):
        return TypeError("to do several things at once, write `yield self.together(a, b)`")
    return None


class Task:
    """Steps in progress. A verb that runs several things at once keeps a task for each."""

    __slots__ = ("_run", "_script", "_stack", "_wake")

    def __init__(self, world: World, steps: Steps) -> None:
        if not isinstance(steps, GeneratorType):
            raise TypeError(
                f"expected something that takes time, such as wait(1) or a function with a "
                f"`yield` in it, but got {steps!r}"
            )
        self._run = world._run
        self._script: object = None
        self._stack: list[Steps] = [steps]
        self._wake = self._run.tick

    def advance(self) -> bool:
        """Run whatever is due in this tick, and say whether there is more to come."""
        run, stack = self._run, self._stack
        if run.tick < self._wake:
            return bool(stack)
        unclaimed = run.scripts.unclaimed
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
            elif not isinstance(step, _NUMBERS) or step is run.scripts.last_number:
                if step is None or not (error := _misuse(step)):
                    self._wake = run.tick + 1
                    return True
            elif step >= 0:
                self._wake = run.tick + ticks(float(step))
                return True
            else:
                error = ValueError(f"a time must be 0 seconds or more, not {step}")
        raise error or RuntimeError("this loop never waits")

    def cancel(self) -> None:
        """Stop at once. Its `finally` blocks run, innermost first."""
        while self._stack:
            self._stack.pop().close()


Due = tuple["Entity", Task, Author]


class Scripts:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.by_content: dict[str, tuple[Script, Author]] = dict(run.blueprint.scripts)
        self.unclaimed: list[_Made] = []
        self.last_number: float | None = None
        self._swept = 0
        self._timers: list[tuple[int, int, Author, Callable[[], object]]] = []
        self._due: dict[int, list[Due]] = {}
        self.batchers: dict[str, Callable[[Iterable[Due], list[Due]], Iterable[Due]]] = {}
        """By source: a script runtime that wakes a stretch of its due scripts in one go. It adds
        those that sleep for a tick to the list, and hands back the others to be advanced."""
        self._order = itertools.count()

    def verb(self, name: str) -> Callable[..., Any] | None:
        """A script verb by its name; a plugin's own may leave out the namespace."""
        verbs = self._run.blueprint.script_verbs
        return verbs.get(f"{self._run.guard.acting.home}:{name}") or verbs.get(name)

    def perform(self, verb: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """Call a verb, and note steps that the script then has to yield."""
        result = verb(*args, **named)
        if isinstance(result, float):
            self.last_number = result = result + 0.0  # an object of its own, to be known again
        elif isinstance(result, GeneratorType):
            caller = sys._getframe(1)
            place = caller.f_code.co_filename, caller.f_lineno
            self.unclaimed.append(_Made(result, self._run.guard.acting, *place))
            # A loop with no `yield` at all never comes back to a task, so it is caught here.
            if len(self.unclaimed) > _UNCLAIMED and (faults := self._forgotten()):
                raise FaultError(faults[0])
        return result

    def _forgotten(self) -> list[Fault]:
        """A fault for each verb whose steps were made, never started, and kept nowhere."""
        unstarted = [
            (getattr(steps, "__name__", ""), weakref.ref(steps), author.source, file, line)
            for steps, author, file, line in self.unclaimed
            if author.source and inspect.getgeneratorstate(steps) == inspect.GEN_CREATED
        ]
        self.unclaimed.clear()
        advice = "in a script write `yield self.{0}(...)`, and in a hook use `world.run`"
        return [
            Fault(source, file, line, f"{name}() takes time: {advice.format(name)}")
            for name, steps, source, file, line in unstarted
            if steps() is None
        ]

    def after(self, delay: int, callback: Callable[[], object]) -> None:
        run = self._run
        entry = (run.tick + delay, next(self._order), run.guard.acting, callback)
        heapq.heappush(self._timers, entry)

    def start(self, entity: Entity, script: Script, author: Author) -> None:
        """Run a script for an entity from the next tick, until either of them ends."""
        task = self._run.guard.call(author, self._make_task, entity, script, culprit=script)
        if task:
            entity._undo[task] = lambda: self._cancel(task, author)
            self._due.setdefault(self._run.tick + 1, []).append((entity, task, author))

    def _make_task(self, entity: Entity, script: Script) -> Task | None:
        steps = script(entity)
        if steps is None:  # a plain function has done all that it had to
            return None
        task = Task(self._run.world, steps)
        task._script = script
        return task

    def run_timers(self) -> None:
        while self._timers and self._timers[0][0] <= self._run.tick:
            _, _, author, callback = heapq.heappop(self._timers)
            self._run.guard.call(author, callback)

    def run_scripts(self) -> None:
        run, guard = self._run, self._run.guard
        if self._swept != len(guard.off) or run.tick % _SWEEP == 0:
            self._sweep()
        for entry in self._batched(self._due.pop(run.tick, [])):
            entity, task, author = entry
            if not entity.alive:
                continue
            if guard.call(author, task.advance, culprit=task._script):
                self._due.setdefault(task._wake, []).append(entry)
            else:
                self._cancel(task, author)
                entity._undo.pop(task, None)
        if self.unclaimed:
            for fault in self._forgotten():
                guard.fail(fault)

    def _batched(self, due: list[Due]) -> Iterable[Due]:
        if not self.batchers:
            return due
        return itertools.chain.from_iterable(
            batcher(stretch, self._due.setdefault(self._run.tick + 1, []))
            if (batcher := self.batchers.get(author.source))
            else stretch
            for author, stretch in itertools.groupby(due, operator.itemgetter(2))
        )

    def _sweep(self) -> None:
        """Drop sleeping scripts whose entities have gone, and undo those of failed authors."""
        off = self._run.guard.off
        self._swept = len(off)
        for tick, entries in list(self._due.items()):
            for _, task, author in [entry for entry in entries if entry[2].source in off]:
                self._cancel(task, author)
            entries[:] = [it for it in entries if it[0].alive and it[2].source not in off]
            if not entries:
                del self._due[tick]

    def _cancel(self, task: Task, author: Author) -> None:
        # Not through the guard: what a script that is switched off began must still be undone.
        guard = self._run.guard
        outer, guard.acting = guard.acting, author
        try:
            task.cancel()
        except CONTAINED as error:
            guard.fail(fault_from(author.source, error))
        finally:
            guard.acting = outer
