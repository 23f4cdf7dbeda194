"""All that was printed, typed and answered in `play --dev`, for the window and the terminal."""

import math
from collections import deque
from collections.abc import Callable

import attrs

from prismcade.core.shell import theme
from prismcade.core.sim.run import Run

_KEPT = 1000
#: A log that has passed this many lines is emptied, so that it never reaches its limit.
_BACKLOG = 500


@attrs.define
class Entry:
    text: str
    color: str
    time: float
    """When it was last added."""
    printed: bool = False
    """Whether it came from the run's log."""
    count: int = 1
    """How many times in a row."""


class Transcript:
    def __init__(self, say: Callable[[str], object], now: Callable[[], float]) -> None:
        self.entries: deque[Entry] = deque(maxlen=_KEPT)
        self._say, self._now = say, now
        self._log: list[str] = []
        self._read = 0

    def follow(self, run: Run) -> None:
        """Take in what has been logged: the last words of the run before, and then this one's."""
        if run.log is not self._log:
            self.catch_up()
            self._log, self._read = run.log, 0
        self.catch_up()

    def catch_up(self) -> None:
        fresh = self._log[self._read :]
        if len(self._log) > _BACKLOG:
            self._log.clear()
        self._read = len(self._log)
        for line in fresh:
            self._keep(Entry(line, theme.TEXT, self._now(), printed=True))
        if fresh:
            self._say("\n".join(fresh))

    def add(self, text: str, color: str, terminal: bool = True) -> None:
        """Add to the window, after whatever was printed before."""
        self.catch_up()
        self._keep(Entry(text, color, self._now()))
        if terminal:
            self._say(text)

    def mark_seen(self) -> None:
        """Make all that is here too old to be shown over the game."""
        for entry in self.entries:
            entry.time = -math.inf

    def _keep(self, entry: Entry) -> None:
        last = self.entries[-1] if self.entries else None
        if last and entry.printed and last.printed and last.text == entry.text:
            last.count, last.time = last.count + 1, entry.time
        else:
            self.entries.append(entry)
