"""Plays a replay's inputs into a fresh run, and notices where the run stops matching."""

from collections import deque
from pathlib import Path

import attrs

from prismcade.core.sim.blueprint import Options
from prismcade.core.sim.faults import UserError
from prismcade.core.sim.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.replay import Check, Hold, read_replay


@attrs.frozen
class Divergence:
    tick: int
    """The first tick at which the run is known to differ."""
    matched: int | None
    """The last tick at which it is known to match, if there is one."""
    reason: str = ""

    def __str__(self) -> str:
        since = "" if self.matched is None else f"; it still matched at tick {self.matched}"
        return f"The run diverges at tick {self.tick}{since}. {self.reason}".rstrip()


class Playback:
    """A source of actions for one run. Call `finish` once they end, or the run does."""

    def __init__(self, path: Path) -> None:
        """Raises UserError if the file is damaged."""
        self.path = path
        self.replay, self._track = read_replay(path)
        self.rewind()

    def rewind(self) -> None:
        """Start over, for another fresh run."""
        self.divergence: Divergence | None = None
        self.finished = False
        self._ahead = deque(self._track)
        self._hold = Hold(0, {})
        self._left = 0
        self._matched: int | None = None

    @property
    def options(self) -> Options:
        """How to set the run up. Raises UserError for a replay that this version cannot play."""
        if self.replay.options is None:
            raise UserError(
                f"It is in format {self.replay.format}, and needs a newer Prismcade to play."
            )
        return attrs.evolve(self.replay.options, strikes=self.replay.strikes)

    def actions(self, run: Run) -> Actions | None:
        """The next step's actions; None when there are no more."""
        self._compare(run)
        if not self._left:
            if not self._ahead:
                return None
            hold = self._ahead.popleft()
            assert isinstance(hold, Hold)
            try:
                run.world.input._clean(hold.actions)
            except (TypeError, ValueError):
                self._diverge(run.tick + 1, "Its inputs do not fit this mode's actions.")
                hold = Hold(hold.steps, {})
            self._hold, self._left = hold, hold.steps
        self._left -= 1
        return self._hold.actions

    def finish(self, run: Run) -> None:
        """End the run as the recording ended, and compare the results."""
        if self.finished:
            return
        self.finished = True
        self._compare(run)
        then = self.replay.result
        if self._left or self._ahead:
            self._diverge(run.tick, "It ends there, while the recording goes on.")
        if self.replay.complete:
            run.stop()
        # A run that was cut off in mid-tick has no last state to compare.
        if then.state_hash:
            now = run.result()
            if any(now[key] != getattr(then, key) for key in _COMPARED):
                self._diverge(run.tick, "Its result is not the recorded one.")
        if self.divergence and (struck := set(run.strikes) - set(self.replay.strikes)):
            source, tick, _ = min(struck, key=lambda strike: strike[1])
            reason = f"{source} was stopped at tick {tick} for being too slow on this machine."
            self.divergence = attrs.evolve(self.divergence, reason=reason)

    def _compare(self, run: Run) -> None:
        while not self._left and self._ahead and isinstance(check := self._ahead[0], Check):
            self._ahead.popleft()
            if self.divergence:
                continue
            if check == (run.tick, run.state_hash()[: len(check.hash)]):
                self._matched = check.tick
            else:
                self._diverge(check.tick)

    def _diverge(self, tick: int, reason: str = "") -> None:
        matched = self._matched if self._matched != tick else None
        self.divergence = self.divergence or Divergence(tick, matched, reason)


_COMPARED = ("ticks", "outcome", "score", "state_hash")
