"""Runs the lines of the author's console, in a sandbox of its own or in a pack's."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, UserError, stack_lines
from prismcade.core.modding.lua import api
from prismcade.core.modding.lua.crossing import Function
from prismcade.core.modding.lua.mod import Mod, running
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.runtime.routine import Routine
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: What errors call a line. No file has this name, since those end in `.lua`.
_CHUNK = "console"
_PLACE = re.compile(rf"^({_CHUNK}:\d+: )+")


class _Scratch(Mod):
    """The console's own Lua."""

    def call(self, function: Function, *arguments: object, owner: Entity | None = None) -> None:
        # A reload switches everybody on again, but renews only the Lua of packs.
        if not self.sandbox.fault:
            super().call(function, *arguments, owner=owner)


class Interpreter:
    """For one run. `answer` gets what a line returned, and `complain` why it failed.

    `pack` is the name of one whose Lua is running, or empty for the console's own sandbox.
    """

    def __init__(
        self, run: Run, answer: Callable[[str], object], complain: Callable[[str], object]
    ) -> None:
        self._run, self._answer, self._complain = run, answer, complain
        self._scratch: Mod | None = None
        self._numbers = itertools.count(1)

    def execute(self, line: str, pack: str, it: Entity | None) -> bool:
        """Run a line now; if it waits, it goes on with the run. False if it does not compile."""
        run, mod = self._run, self._mod(pack)
        compiled = self._attempt(mod, lambda: mod.sandbox.task(b"compile", _CHUNK, line)[0])
        if not isinstance(compiled, Function):
            return False
        routine = run.scripts.routine(mod.script(compiled, it))
        if self._advance(mod, routine):
            self._answer("It is waiting, and goes on as the game does.")
            run.scripts.start(run.director, lambda _: self._finish(mod, routine), mod.author)
        return True

    def names(self, path: Sequence[str], pack: str, it: Entity | None) -> list[str]:
        """What may follow a path such as `game.player`. The run does not change."""
        mod = self._mod(pack)
        found = self._run.player if list(path) == ["game", "player"] else None
        if list(path) == ["it"]:
            found = it
        subject = found or self._attempt(mod, lambda: mod.sandbox.task(b"names", list(path))[0])
        if isinstance(subject, str):
            return subject.split()
        if isinstance(subject, Content):
            kind: type = type(subject)
            return list(api.members(api.CONTENT, kind))
        names = [name for it in api.KINDS if it.python is type(subject) for name in api.members(it)]
        verbs = [it.removeprefix("self:") for it in mod.calls if it.startswith("self:")]
        return names + verbs if isinstance(subject, Entity) else names

    def take_faults(self) -> None:
        """Tell of what a line left behind, such as a listener, if that has failed since."""
        faults, name = self._run.guard.faults, self._scratch and self._scratch.source.name
        for fault in [it for it in faults if it.source == name]:
            faults.remove(fault)
            self._scratch = None
            self._complain(f"{_worded(fault)} (The console's Lua starts afresh.)")

    def _mod(self, pack: str) -> Mod:
        run = self._run
        if pack:
            if pack in run.guard.off or (mod := running(run, pack)) is None:
                raise UserError(f"The Lua of '{pack}' is not running. Type 'in' to leave it.")
            return mod
        self.take_faults()
        if self._scratch is None:
            # No pack can have this name. One that has failed stays off, so each gets another.
            name = f"(console {next(self._numbers)})"
            # A file has no files in it, so `require` finds none.
            self._scratch = mod = _Scratch(run, Source(name=name, root=Path(__file__)))
            mod.start({})
        return self._scratch

    def _finish(self, mod: Mod, routine: Routine) -> Steps:
        try:
            while self._advance(mod, routine):
                yield (routine.wake - self._run.tick) * STEP
        finally:
            routine.cancel()

    def _advance(self, mod: Mod, routine: Routine) -> bool:
        def advance() -> bool:
            if routine.advance():
                return True
            if results := mod.sandbox.task(b"results")[0]:
                self._answer(results)
            return False

        return bool(self._attempt(mod, advance))

    def _attempt(self, mod: Mod, work: Callable[[], object]) -> object:
        """Do some work in a mod's name. If it fails, the mod goes on, unless its memory is full."""
        guard, faults = self._run.guard, list[Fault]()
        with _on_trial(mod):
            result = guard.call(mod.author, work, on_fault=faults.append)
        if mod.sandbox.fault:
            guard.fail(attrs.evolve(mod.sandbox.fault, source=mod.source.name))
        elif faults:
            self._complain(_worded(faults[0]))
        return result


@contextlib.contextmanager
def _on_trial(mod: Mod) -> Iterator[None]:
    lines, mod.quotas.lines, mod.on_trial = mod.quotas.lines, 0, True
    try:
        with mod.sandbox.aside(0, _CHUNK):
            yield
    finally:
        mod.quotas.lines, mod.on_trial = lines, False
        mod.sandbox.let_go()  # No tick may come to do it, and a failed line's stack can be huge.


def _worded(fault: Fault) -> str:
    message = " ".join(_PLACE.sub("", fault.message).split())
    if fault.file in ("", _CHUNK):
        return message
    stack = [it for it in fault.stack if not it.startswith(f"{_CHUNK}:")]
    calls = stack_lines(attrs.evolve(fault, stack=stack))
    return "\n  ".join((f"{fault.file}:{fault.line}: {message}", *calls))
