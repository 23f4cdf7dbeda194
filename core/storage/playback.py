"""Plays a replay's inputs into a fresh run, and notices where the run stops matching."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import attrs

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection
from prismcade.core.modding.packs.state import Choices
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.replay import Check, Hold, read_replay

T = TypeVar("T")
_COMPARED = ("ticks", "outcome", "score", "state_hash")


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
        self._rewind()

    def _rewind(self) -> None:
        self.divergence: Divergence | None = None
        self.finished = False
        self._ahead = deque(self._track)
        self._hold = Hold(0, {})
        self._left = 0
        self._matched: int | None = None

    def begin(self, make: Callable[[Options], T]) -> T:
        """Start over, with a fresh run from `make`. Raises UserError if it cannot be set up."""
        replay = self.replay
        if replay.options is None:
            raise UserError(
                f"It is in format {replay.format}, and needs a newer Prismcade to play."
            )
        self._rewind()
        try:
            return make(attrs.evolve(replay.options, strikes=replay.strikes))
        except (UserError, ValueError, OverflowError) as error:
            raise UserError(f"It cannot be played here. {error}") from None

    def narrow(self, selection: Selection) -> Selection:
        """What the user chose to load, less what the recording lacked. A replay comes from
        anyone, so it may switch things off but never on."""
        setup = self.replay.setup
        packs = {
            name: Choices(part.settings, frozenset(part.wins))
            for name, part in setup.sources.items()
            if part.kind == "pack"
        }
        return attrs.evolve(selection, recorded=packs, switched_off=setup.off)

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

    def upcoming(self) -> Actions:
        """What `actions` will give next."""
        holds = (self._hold,) if self._left else self._ahead
        return next((it.actions for it in holds if isinstance(it, Hold)), {})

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
