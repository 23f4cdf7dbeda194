"""Runs plugins' code, and switches off whatever fails."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from prismcade.core.errors import Fault, fault_from
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.runtime.mistakes import explain

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

#: A plugin that calls `sys.exit` has failed; Ctrl-C is the user's.
CONTAINED = (Exception, SystemExit)


class Guard:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.acting = Author("", run.mode.provenance.source)
        self.faults: list[Fault] = list(run.blueprint.faults)
        self.off: set[str] = set()
        """Sources and content ids that failed in this run, or needed one that did."""
        self.makers: dict[str, int] = {"": 0}

    def call(
        self, author: Author, function: Callable[..., Any], *args: Any, culprit: object = None
    ) -> Any:
        """Call a plugin's function in its name. Gives None if it is off, or fails.

        Where the function is ours, `culprit` is the plugin's function to point at.
        """
        if author.source in self.off:
            return None
        outer, self.acting = self.acting, author
        try:
            return function(*args)
        except CONTAINED as error:
            self.blame(author, error, culprit or function)
            return None
        finally:
            self.acting = outer

    def blame(self, author: Author, error: BaseException, function: object) -> None:
        """Switch off an author whose function has raised."""
        clearer = explain(error, self._run.blueprint.script_verbs)
        self.fail(fault_from(author.source, clearer, function))

    def maker(self) -> int:
        """A number for whoever is acting, to mark the entities that they spawn."""
        return self.makers.setdefault(self.acting.source, len(self.makers))

    def report(self, fault: Fault) -> None:
        """Tell of a fault, and change nothing in the world."""
        if fault not in self.faults:
            self.faults.append(fault)
            self._run.emit(Effect("fault", text=str(fault)))

    def fail(self, fault: Fault) -> None:
        """Switch off a source with whatever needs it, and take away what they left behind."""
        if fault.source in self.off:
            return
        self.report(fault)
        gone = self._dependants(fault.source)
        self.off |= gone
        self._run.stats.drop_sources(gone)
        self._run.population.remove_sources(gone)

    def _dependants(self, source: str) -> set[str]:
        run = self._run
        # The run goes on, so its mode and its player outlast what they needed.
        spared = {run.mode.id, run.player.content.id if run.player else ""}
        gone = {source}
        while more := {
            content.id
            for content in run.blueprint.content.values()
            if content.id not in gone
            and content.id not in spared
            and (
                content.provenance.source in gone
                or not gone.isdisjoint(content.provenance.needs)
                or any(name.rpartition(":")[0] in gone for name, _ in content.verbs)
            )
        } | {
            name
            for name, needed in run.blueprint.requires.items()
            if name not in gone and not gone.isdisjoint(needed)
        }:
            gone |= more
        return gone
