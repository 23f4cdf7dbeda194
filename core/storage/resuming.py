"""Brings a run that was left back to where it was, by playing its inputs again."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import attrs

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.sim.run import Run
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.replay import RULES
from prismcade.core.storage.saved import SavedFiles
from prismcade.core.storage.setup import Setup, describe, differences


def open_to_resume(path: Path) -> Playback:
    """Raises UserError if the file is damaged, or its run is over."""
    playback = Playback(path)
    if (outcome := playback.replay.result.outcome) != "timeout":
        raise UserError(
            f"The run in {path} was {'won' if outcome == 'won' else 'lost'}, so there is nothing "
            "to continue."
        )
    return playback


class Resumption:
    """Call `step` until it gives false, and then go on with `recorder`; or else `cancel`.

    Until then no file is written. Both this and `step` raise UserError if the run cannot be had.
    """

    def __init__(
        self,
        playback: Playback,
        library: Library,
        saved: SavedFiles | None = None,
        record: Callable[..., Recorder] = Recorder,
    ) -> None:
        """With no `saved`, any run is a guest. `record` is called as `Recorder` is."""
        self._playback, self._library, self._saved = playback, library, saved
        replay = playback.replay
        self._done, self.ticks = 0, replay.result.ticks
        kept = saved is not None and saved.take_up(replay, playback.path)
        self.own = kept and not replay.guest
        """Whether it is the player's kept run, which alone pays out."""
        if replay.why_unplayable:
            raise self._refusal(
                [
                    "The rules have changed: it was played under "
                    f"{'earlier' if replay.rules < RULES else 'later'} ones."
                ]
            )
        try:
            run = playback.begin(lambda options: Run(library.blueprint, options))
        except UserError as error:
            raise self._refusal([str(error)], True) from None
        earlier = replay if kept else attrs.evolve(replay, run="")
        self.recorder = record(run, library, resumes=earlier, guest=not self.own)
        if changes := self._changed_mods(self.recorder.setup):
            raise self._refusal(changes)

    @property
    def share(self) -> float:
        """How much of the way it has come."""
        return self._done / max(1, self._playback.replay.steps)

    def step(self, before: Callable[[], object] = int) -> bool:
        """Play one step, if any is left. `before` is called just ahead of it."""
        playback, run = self._playback, self.recorder.run
        actions = playback.actions(run)
        replay = playback.replay
        last = actions is None and (replay.left_at if replay.complete else replay.result.state_hash)
        if playback.divergence or run.over or (last and last != playback.state_hash(run)):
            where = playback.divergence or f"The run diverges by tick {run.tick}."
            raise self._refusal([f"It no longer plays as it did. {where}"], True)
        if actions is not None:
            before()
            self.recorder.step(actions)
            self._done += 1
        return actions is not None

    def cancel(self) -> None:
        if self._saved:
            self._saved.put_down()

    def _changed_mods(self, now: Setup) -> list[str]:
        """A changed pack may show only after the inputs end, so no hash could tell. Prismcade's own
        content is left to the hashes, or every update would end every run."""
        then = self._playback.replay.setup
        names = {*then.mods, *now.mods}
        one, other = (
            Setup(sources={name: part for name, part in it.sources.items() if name in names})
            for it in (then, now)
        )
        renamed = self._library.catalog.renamed
        off = sorted({id for id in now.off if ":" in id} - {renamed.get(i, i) for i in then.off})
        return differences(one, other) + [f"{id} is switched off now." for id in off]

    def _refusal(self, reasons: list[str], compare: bool = False) -> UserError:
        self.cancel()
        if compare:
            then, now = self._playback.replay.setup, describe(self._library)
            reasons += differences(then, now, self._library.catalog.renamed)[:3]
        paid = " What it had earned is yours." * self.own
        kept = f"{self._playback.path} is kept as it is.{paid}"
        return UserError("\n".join(["The run cannot be continued.", *reasons, kept]))
