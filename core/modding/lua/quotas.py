"""Bounds on what a mod makes Python allocate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prismcade.core.modding.lua import limits
from prismcade.core.modding.lua.crossing import Overrun

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


class Quotas:
    """Each check raises Overrun."""

    def __init__(self, run: Run, name: str) -> None:
        self._run = run
        self._name = name
        self._changes = self._logged = 0
        self.lines = self.strokes = 0

    def next_tick(self) -> None:
        self.lines = 0

    def changed(self) -> None:
        """The mod has done something to the world, which may have left something behind."""
        self._changes += 1
        if self._changes % (limits.KEPT // 10) == 0:
            self._audit()

    @property
    def has_acted(self) -> bool:
        """Whether the mod has done anything to the run, if only to listen."""
        return self._changes > 0

    def searched(self) -> None:
        """The run remembers every label that it is asked about."""
        labels = self._run.prefabs.masks
        if len(labels) > limits.KEPT // 10:
            mine = sum(home == self._name for _, home in labels)
            self.keep("labels", mine, limits.KEPT // 10)

    def _audit(self) -> None:
        run, name = self._run, self._name
        self.keep("modifiers", run.stats.count(name))
        self.keep("timers", run.timers.count(name))

    def keep(self, what: str, count: int, most: int = 0) -> None:
        if count > (most := most or limits.KEPT):
            raise Overrun(f"It has more than {most:,} {what} at once.")

    def log(self, line: str) -> None:
        self.lines += 1
        if self.lines > limits.LOG_LINES:
            raise Overrun(f"It printed more than {limits.LOG_LINES:,} lines in one tick.")
        self._logged = self._logged + 1 if self._run.log else 1  # `play --dev` empties the log.
        if self._logged <= limits.LOG_SHARE:
            self._run.world.log(line)
        elif self._logged == limits.LOG_SHARE + 1:
            self._run.world.log(f"{self._name}: its later lines are left out of the log.")

    def ask(self, options: int) -> None:
        self.keep("options in a question", options, limits.OPTIONS)

    def stroke(self) -> None:
        self.strokes += 1
        self.keep("shapes in a frame", self.strokes, limits.STROKES)
