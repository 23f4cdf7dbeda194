"""Everything that one window keeps for the player."""

from __future__ import annotations

import contextlib
import re
from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from prismcade.core.disk.files import locked, replace, sweep_drafts
from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.sim.run import Run
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.replay import FORMAT, SUFFIX, Replay, read_header
from prismcade.core.storage.saved import Rehearsal, SavedFiles
from prismcade.core.storage.scores import Scores
from prismcade.core.storage.settings import FILE, SettingsFile

#: A player with this many scores in a mode is no longer new to it.
_NOVICE = 5


class Kept(NamedTuple):
    """A file in the replays folder: its header, or why that cannot be read."""

    path: Path
    replay: Replay | None
    problem: str = ""

    @property
    def slot(self) -> str:
        """`last` or `best`; empty for a file that the player put there."""
        found = re.match(r"(last|best)(-\w+)*\.[\w-]+\.[\w-]+\.replay$", self.path.name)
        return found[1] if found else ""


class Saves:
    """Settings, scores, replays and saved data. Trouble with the disk is only a warning."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.replay_folder = home / "replays"
        self._warnings: deque[str] = deque()
        self._warned: set[str] = set()
        self._recorders: list[Recorder] = []
        self._settings = SettingsFile(home / FILE, self._warn)
        self.settings = self._settings.settings
        self.scores = Scores(home / "scores.toml", self._warn)
        self.saved = SavedFiles(home, self._warn)
        self.kept = self.saved.kept
        self._rescue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.ExitStack() as stack:
            self._last_chance()
            for save in (self.scores.retry, self._settings.retry, self.save_settings):
                stack.callback(save)
            stack.callback(self.saved.retry)
            for recorder in self._recorders:
                stack.callback(recorder.close)

    def save_settings(self) -> None:
        self._settings.save()

    def rehearsal(self) -> Rehearsal:
        """The saved data, for runs that must not change it."""
        return Rehearsal(self.home, self._warn)

    def take_warnings(self) -> list[str]:
        """What has gone wrong since the last call. Each thing is told once."""
        return [self._warnings.popleft() for _ in range(len(self._warnings))]

    def record(
        self,
        run: Run,
        library: Library,
        copy: Path | None = None,
        resumes: Replay | None = None,
        guest: bool = False,
    ) -> Recorder:
        """Record a fresh run. Closing the recorder enters its score and keeps its replay."""
        renamed = library.catalog.renamed
        keep = partial(self._keep, [old for old, id in renamed.items() if id == run.mode.id])
        recorder = Recorder(
            run, library, copy=copy, settings=self.settings, keep=keep, resumes=resumes, guest=guest
        )
        recorder.best = self.scores.best(run.mode.id, recorder.marks, renamed, but=recorder.id)
        recorder.tutorial = self._tutorial(run)
        self._recorders = [*(it for it in self._recorders if it.live and not it.closed), recorder]
        return recorder

    def replays(self, pattern: str = "*") -> list[Kept]:
        """The files in the replays folder, the latest run first."""
        kept = []
        with contextlib.suppress(OSError):
            for path in sorted(self.replay_folder.glob(pattern + SUFFIX)):
                try:
                    kept.append(Kept(path, read_header(path)))
                except UserError as error:
                    kept.append(Kept(path, None, str(error)))
        return sorted(kept, key=lambda it: it.replay.date if it.replay else "", reverse=True)

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self._warnings.append(message)

    def _last_chance(self) -> None:
        """What fails from here on is lost, so it is told even if it has been told before."""
        self._warned = {
            it for it in set(self._warned) if "be saved" not in it or it in self._warnings
        }

    def _keep(self, old_ids: Sequence[str], replay: Replay, data: bytes, closed: bool) -> None:
        if closed:
            self._last_chance()
        self.kept.keep(replay, data)
        if scored := closed and not replay.guest:
            self.scores.add(replay.score())
        self._write(replay, data, last=True, best=scored, old_ids=old_ids)

    def _tutorial(self, run: Run) -> str:
        """A mode's tutorial, until that has been won or the mode has been played a few times."""
        mode, renamed = run.mode, run.blueprint.renamed
        if mode.tutorial not in run.blueprint.content or mode.tutorial in run.locks.locked:
            return ""
        taught = any(it.outcome == "won" for it in self.scores.of(mode.tutorial, renamed))
        return "" if taught or len(self.scores.of(mode.id, renamed)) >= _NOVICE else mode.tutorial

    def _rescue(self) -> None:
        """Count the runs of processes that were killed: each left its autosave as a last run."""
        for path, replay, _ in self.replays("last.*"):
            if replay is None or replay.complete or replay.guest:
                continue
            if all(it.run != replay.run for it in self.scores.of(replay.result.mode)):
                self.scores.add(replay.score())
            with contextlib.suppress(OSError):
                self._write(replay, path.read_bytes(), last=False, best=True)

    def _write(
        self, replay: Replay, data: bytes, *, last: bool, best: bool, old_ids: Sequence[str] = ()
    ) -> None:
        """A best run has to beat those that are filed under the mode's old ids too."""
        mode, slot = replay.result.mode, "-".join(("best", *replay.marks))
        holders = [self._path(slot, id) for id in (mode, *old_ids)]
        try:
            with locked(self.replay_folder / ".lock"):
                sweep_drafts(self.replay_folder, f"*{SUFFIX}")
                if best and all(_beats(replay, path) for path in holders):
                    replace(holders[0], data)
                if last:
                    replace(self._path("last", mode), data)
        except OSError as error:
            reason = error.strerror or error
            self._warn(f"Replays cannot be saved in {self.replay_folder}: {reason}.")

    def _path(self, slot: str, mode: str) -> Path:
        name = re.sub(r"[^\w-]", ".", f"{slot}.{mode}")
        return self.replay_folder / f"{name}{SUFFIX}"


def _beats(replay: Replay, path: Path) -> bool:
    try:
        holder = read_header(path)
    except UserError:
        return replay.result.score > 0
    if holder.run == replay.run:
        return replay.steps > holder.steps or replay.complete
    return holder.format <= FORMAT and replay.result.score > holder.result.score
