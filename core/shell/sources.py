"""Where a session's actions come from: a person, a bot or a replay."""

from random import Random
from typing import Protocol

from prismcade.core.sim.model.inputs import Actions, Bot
from prismcade.core.sim.run import Run


class Source(Protocol):
    def actions(self, run: Run) -> Actions | None:
        """The next step's actions, or None when there will be no more."""


class BotSource:
    """The game's own bot, which plays a seed as it does in `sim`."""

    def __init__(self) -> None:
        self._seat: tuple[Run, Bot] | None = None

    def actions(self, run: Run) -> Actions:
        if self._seat is None or self._seat[0] is not run:
            self._seat = run, Bot(Random(run.options.seed))
        return run.autoplay(self._seat[1])
