"""The verbs of scripts, as methods of an entity."""

from __future__ import annotations

import inspect
import sys
import weakref
from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any, NamedTuple

from prismcade.core.errors import Fault, FaultError
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.runtime.guard import Guard

Steps = Generator[Any, Any, Any]
"""What a script, or a verb that takes time, is. It yields another such generator to run that to
its end and get its result, a number to sleep for those seconds, or nothing to sleep one tick."""

_UNCLAIMED = 100


class _Made(NamedTuple):
    """Steps that a verb returned, with who asked for them and where."""

    steps: Steps
    author: Author
    file: str
    line: int


class Vocabulary:
    """Finds and calls script verbs, and notices one that takes time but is never yielded."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.unclaimed: list[_Made] = []
        self.last_number: float | None = None

    def verb(self, name: str) -> Callable[..., Any] | None:
        """A script verb by its name; a plugin's own may leave out the namespace."""
        verbs = self._guard.blueprint.script_verbs
        return verbs.get(f"{self._guard.acting.home}:{name}") or verbs.get(name)

    def perform(self, verb: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """Call a verb, and note steps that the script then has to yield."""
        result = verb(*args, **named)
        if isinstance(result, float):
            self.last_number = result = result + 0.0  # an object of its own, to be known again
        elif isinstance(result, GeneratorType):
            caller = sys._getframe(1)
            place = caller.f_code.co_filename, caller.f_lineno
            self.unclaimed.append(_Made(result, self._guard.acting, *place))
            # A loop with no `yield` at all never comes back to a task, so it is caught here.
            if len(self.unclaimed) > _UNCLAIMED and (faults := self.forgotten()):
                raise FaultError(faults[0])
        return result

    def forgotten(self) -> list[Fault]:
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
