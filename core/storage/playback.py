"""Plays a replay's inputs into a fresh run, and notices where the run stops matching."""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import attrs

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library, Selection
from prismcade.core.modding.packs.state import Choices
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.claims import false_marks, false_result
from prismcade.core.storage.replay import Check, Hold, read_replay
from prismcade.core.storage.setup import describe

T = TypeVar("T")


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
        self._steps_left = self.replay.steps
        self._before_last_step: dict[str, Any] = {}

    def begin(self, make: Callable[[Options], T]) -> T:
        """Start over, with a fresh run from `make`. Raises UserError if it cannot be set up."""
        replay = self.replay
        if replay.why_unplayable or replay.options is None:
            raise UserError(replay.why_unplayable)
        self._rewind()
        try:
            return make(replay.options)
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
        if run.tick > self.replay.result.ticks:
            self._diverge(run.tick, "Its inputs go on after its recorded end.")
        if self._steps_left == 1:
            self._before_last_step = self._result(run)
        if not self._left:
            if not self._ahead:
                return None
            hold = self._ahead.popleft()
            assert isinstance(hold, Hold)
            try:
                for controls in run.players.controls:
                    controls.clean(hold.actions, controls.suffix)
            except (TypeError, ValueError):
                self._diverge(run.tick + 1, "Its inputs do not fit this mode's actions.")
                hold = Hold(hold.steps, {})
            self._hold, self._left = hold, hold.steps
        self._left -= 1
        self._steps_left -= 1
        return self._hold.actions

    def upcoming(self) -> Actions:
        """What `actions` will give next."""
        holds = (self._hold,) if self._left else self._ahead
        return next((it.actions for it in holds if isinstance(it, Hold)), {})

    def finish(self, run: Run, library: Library) -> None:
        """End the run as the recording ended, and check all that the header says of it."""
        if self.finished:
            return
        self.finished = True
        self._compare(run)
        if self._left or self._ahead:
            self._diverge(run.tick, "It ends there, while the recording goes on.")
        if self.replay.complete:
            run.stop()
        played = self._result(run)
        wrong = false_result(self.replay, played, self._before_last_step or played)
        here = describe(library, run)
        if wrong := wrong or false_marks(self.replay, here):
            self._diverge(run.tick, wrong)

    def _known_as(self, run: Run) -> dict[str, str]:
        """The ids that content had in the recording, where it has been renamed since."""
        recorded = self.replay.setup.content
        return {id: old for old, id in run.blueprint.renamed.items() if old in recorded}

    def state_hash(self, run: Run) -> str:
        """The run's, as the recording would have it."""
        return run.state_hash(self._known_as(run))

    def _result(self, run: Run) -> dict[str, Any]:
        result, known_as = run.result(), self._known_as(run)
        ids = {key: known_as.get(result[key], result[key]) for key in ("mode", "character")}
        return result | ids | {"state_hash": run.state_hash(known_as)}

    def _compare(self, run: Run) -> None:
        while not self._left and self._ahead and isinstance(check := self._ahead[0], Check):
            self._ahead.popleft()
            if self.divergence:
                continue
            if check == (run.tick, self.state_hash(run)[: len(check.hash)]):
                self._matched = check.tick
            else:
                self._diverge(check.tick)

    def _diverge(self, tick: int, reason: str = "") -> None:
        matched = self._matched if self._matched != tick else None
        self.divergence = self.divergence or Divergence(tick, matched, reason)
