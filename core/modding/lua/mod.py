"""One mod's Lua in one run: joins its sandbox to the world."""

from __future__ import annotations

import contextlib
import functools
import weakref
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from prismcade.core.content import tuning
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, FaultError
from prismcade.core.modding.lua import api, limits, saved
from prismcade.core.modding.lua.coroutines import Coroutines
from prismcade.core.modding.lua.crossing import Function, Overrun
from prismcade.core.modding.lua.files import ModFiles
from prismcade.core.modding.lua.handles import Handles
from prismcade.core.modding.lua.listening import Hooks
from prismcade.core.modding.lua.operations import Operations
from prismcade.core.modding.lua.quotas import Quotas
from prismcade.core.modding.lua.sandbox import Sandbox
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.runtime.routine import Routine
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_running: weakref.WeakValueDictionary[tuple[int, str], Mod] = weakref.WeakValueDictionary()


def running(run: Run, name: str) -> Mod | None:
    """The Lua of a source in a run, as it was last started."""
    return _running.get((id(run), name))


class Mod:
    def __init__(self, run: Run, source: Source, loaded: Iterable[Source] = ()) -> None:
        self.run = run
        self.source = source
        self.author = attrs.evolve(run.blueprint.author(source.name), nesting=limits.NESTING - 1)
        self.looks = ""
        """The hook that is running, if it is one that may only look."""
        self.on_trial = False
        """Whether a line of the console is running, which answers for all that it sets off."""
        self.handles = Handles(run)
        self.quotas = Quotas(run, source.name)
        self.hooks = Hooks(run, self.author, self.quotas, self.looking)
        self._operations = Operations(self)
        table = {**self._operations.table, b"print": self.quotas.log}
        self.sandbox = Sandbox(ModFiles(source, loaded), run.options.seed, table, self)
        self.coroutines = Coroutines(self.sandbox, run)
        _running[id(run), source.name] = self

    @property
    def calls(self) -> list[str]:
        kinds = self._operations.kinds
        holders = {"game.": api.GAME, "self:": api.ENTITY}
        return [
            holder + name
            for holder, kind in holders.items()
            for name in kinds[kind.letter.decode()]["methods"]
            if ":" not in name
        ]

    def start(self, scripts: Mapping[tuple[str, int], Path]) -> None:
        """Run `main.lua`, and then the scripts of content, which come by its id and their place."""
        sandbox = self.sandbox
        self.run.scripts.batchers[self.source.name] = self.coroutines.wake_stretch
        sandbox.refill(limits.LOADING)
        sandbox.task(b"describe", self._operations.kinds, api.LENT)
        saved.attach(
            sandbox, self.run.saved, self.run.blueprint.renamed, shared=not self.source.pack
        )
        if self.source.main:
            self.call(sandbox.open(self.source.main))
        functions = {path: sandbox.run(path) for path in dict.fromkeys(scripts.values())}
        for (id, place), path in scripts.items():
            if (function := functions[path]) is None:
                problem = f"The script of '{id}' must return a function: `return function(self)`."
                raise FaultError(Fault(self.source.name, sandbox.files.name(path), 0, problem))
            # Whoever has raised a piece's tuning pays for what its own script makes of that.
            payer = "" if place else self.run.blueprint.content[id].provenance.packs.get(tuning.KEY)
            author = attrs.evolve(self.author, pack=payer) if payer else self.author
            script = functools.partial(self.script, function)
            self.run.scripts.by_content.setdefault(id, {})[place] = script, author

    def script(self, function: Function, *arguments: object) -> Steps:
        return self.coroutines.start(function, *arguments)

    def call(self, function: Function, *arguments: object, owner: Entity | None = None) -> None:
        """Run a function now. If it waits, it goes on as a script of `owner`, or of the run."""
        run = self.run
        routine = run.scripts.routine(self.coroutines.start(function, *arguments))
        try:
            if not routine.advance():
                return
        except FaultError:
            if self.on_trial:
                return  # The sandbox holds the fault, and stops the line with it.
            raise
        if self.looks or not (owner := owner or run.director).alive:
            routine.cancel()
        else:
            run.scripts.start(owner, lambda _: self._finish(routine), self.author)

    def _finish(self, routine: Routine) -> Steps:
        try:
            while routine.advance():
                yield (routine.wake - self.run.tick) * STEP
        finally:
            routine.cancel()

    @contextlib.contextmanager
    def looking(self, hook: str, listener: object) -> Iterator[None]:
        """Run a hook that must leave no trace in the run."""
        self.looks, lines = hook, self.quotas.lines
        self.quotas.lines = self.quotas.strokes = 0
        try:
            with self.sandbox.aside(2 if hook == "autoplay" else 1, listener):
                yield
        finally:
            self.looks, self.quotas.lines = "", lines
            self.handles.take_back()

    def next_tick(self) -> None:
        self.quotas.next_tick()
        if self.handles.sweep(self.sandbox.unheld) > limits.KEPT:
            raise Overrun(f"It holds on to more than {limits.KEPT:,} things that have gone.")
