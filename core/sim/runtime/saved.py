"""A run's copy of the saved data."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from prismcade.core.errors import Fault
from prismcade.core.saved.merging import Change, merge, same
from prismcade.core.saved.renaming import thaw, with_current_ids
from prismcade.core.saved.values import Table, Unstorable, freeze
from prismcade.core.sim.runtime.guard import Guard


class SavedData:
    """The table of each pack and plugin, which is checked when the run ends."""

    def __init__(self, guard: Guard, start: Iterable[tuple[str, str]]) -> None:
        self._guard, self._start = guard, dict(start)
        self.tables: dict[str, dict[Any, Any]] = {}
        """Python's, by the name of the plugin."""
        self.readers: dict[str, Callable[[], Table]] = {}
        """Each reads the table that a script runtime keeps for a source."""
        self.final: dict[str, Change] | None = None

    def at_start(self, name: str) -> Any:
        stored = json.loads(self._start.get(name, "{}"))
        return with_current_ids(stored, self._guard.blueprint.renamed)

    def table(self, name: str) -> dict[Any, Any]:
        if name not in self.tables:
            self.tables[name] = thaw(self.at_start(name), self._guard.blueprint.renamed)
        return self.tables[name]

    def changes(self, report: bool = True) -> dict[str, Change]:
        """What the run has to save. A source that is off may have stopped halfway, so has none."""
        if self.final is not None:
            return self.final
        found, guard = {}, self._guard
        for name in sorted({*self.tables, *self.readers} & {*guard.blueprint.requires} - guard.off):
            before = self.at_start(name)
            try:
                after = self.readers[name]() if name in self.readers else before
                if name in self.tables:
                    after = merge(before, freeze(self.tables[name]), after)
            except Unstorable as error:
                if report:
                    guard.report(Fault(name, "", 0, f"{error}. The earlier data stays."))
                continue
            if not same(before, after := with_current_ids(after, guard.blueprint.renamed)):
                found[name] = Change(before, after)
        return found
