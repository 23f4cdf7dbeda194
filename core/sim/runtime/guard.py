"""Runs plugins' code, and switches off whatever fails."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from prismcade.core.errors import CONTAINED, Fault, fault_from
from prismcade.core.sim.model.blueprint import Author, Blueprint
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.events import Effect, Effects
from prismcade.core.sim.runtime.mistakes import explain


class Guard:
    """Knows whose code is running. Every call from a run into a plugin goes through `call`."""

    def __init__(
        self, blueprint: Blueprint, mode: Mode, effects: Effects, properties: Sequence[str]
    ) -> None:
        """`properties` are those of an entity, for putting a misspelt one right."""
        self.blueprint = blueprint
        self.acting = Author("", mode.provenance.source)
        self.faults: list[Fault] = list(blueprint.faults)
        self.off: set[str] = set()
        """Sources and content ids that failed in this run, or needed one that did."""
        self.spared = {mode.id}
        """The run goes on, so its mode and its characters outlast what they needed."""
        self.makers: dict[str, int] = {"": 0}
        self.clean_ups: list[Callable[[set[str]], None]] = []
        """Each takes away what some sources left behind, when those go off."""
        self.watcher: Callable[[], None] | None = None
        """Called just before `acting` changes."""
        self._effects = effects
        self._properties = properties

    def call(
        self,
        author: Author,
        function: Callable[..., Any],
        args: Sequence[Any] = (),
        culprit: object = None,
        on_fault: Callable[[Fault], object] | None = None,
        even_off: bool = False,
    ) -> Any:
        """Call a plugin's function in its name. Gives None if it is off, or fails.

        Where the function is ours, `culprit` is the plugin's function to point at. A failure
        switches the author off, unless there is an `on_fault` to take it.
        """
        if author.source in self.off and not even_off:
            return None
        if self.watcher:
            self.watcher()
        outer, self.acting = self.acting, author
        try:
            return function(*args)
        except CONTAINED as error:
            clearer = explain(error, self.blueprint.script_verbs, self._properties)
            (on_fault or self.fail)(fault_from(author.source, clearer, culprit or function))
            return None
        finally:
            if self.watcher:
                self.watcher()
            self.acting = outer

    def maker(self) -> int:
        """A number for whoever is acting, to mark the entities that they spawn."""
        return self.makers.setdefault(self.acting.source, len(self.makers))

    def report(self, fault: Fault) -> None:
        """Tell of a fault, and change nothing in the world."""
        if fault not in self.faults:
            self.faults.append(fault)
            self._effects.emit(Effect("fault", text=str(fault)))

    def fail(self, fault: Fault) -> None:
        """Switch off a source with whatever needs it, and take away what they left behind."""
        if fault.source in self.off:
            return
        *culprits, fault = self.blueprint.blame(fault)
        for culprit in culprits:
            self.fail(culprit)
        self.report(fault)
        causes = self._dependants(fault.source)
        for name, cause in causes.items():
            # A piece that goes with others of its own plugin or pack is no news to their author.
            home = name.partition(":")[0]
            if home != cause.partition(":")[0] and (home == name or home not in causes):
                self.report(Fault(name, "", 0, f"It requires {cause}, which is switched off."))
        self.off.update(causes)
        for clean_up in self.clean_ups:
            clean_up(set(causes))

    def _dependants(self, source: str) -> dict[str, str]:
        """A source and all that goes off with it, each with what it cannot do without."""
        needers: dict[str, list[str]] = {}
        needs = {name: tuple(needed) for name, needed in self.blueprint.requires.items()}
        for id, content in self.blueprint.content.items():
            verbs = (name.rpartition(":")[0] for name, _ in content.verbs)
            needs[id] = (content.provenance.source, *sorted(content.provenance.needs), *verbs)
        for name, needed in needs.items():
            for each in () if name in self.spared or name in self.off else needed:
                needers.setdefault(each, []).append(name)
        causes, gone = {source: source}, [source]
        for cause in gone:
            for name in needers.get(cause, ()):
                if name not in causes:
                    causes[name] = cause
                    gone.append(name)
        return causes
