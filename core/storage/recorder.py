"""Records a run as it is played."""

from __future__ import annotations

import contextlib
import json
import threading
import time
import uuid
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Self

import attrs

from prismcade.core.disk.files import replace
from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.replay import (
    FORMAT,
    HASH_DIGITS,
    RULES,
    Replay,
    Result,
    pack_header,
    pack_lines,
    pack_saved,
    to_json,
)
from prismcade.core.storage.settings import Settings
from prismcade.core.storage.setup import describe, marks_of, marks_of_start

#: A process that is killed loses at most this many seconds of its run.
AUTOSAVE = 10.0
_CHECK_EVERY = 60
_LINES_TO_A_PIECE = 2000

Keep = Callable[[Replay, bytes, bool], object]
"""Takes a header, the whole file, and whether the recording is closed."""


@attrs.define
class _Line:
    """Steps and their actions, or a tick and its hash."""

    number: int
    text: str
    check: bool = False


class Recorder:
    """Drives a fresh run: call `step` in place of the run's, and `close` however it ends."""

    def __init__(
        self,
        run: Run,
        library: Library,
        *,
        copy: Path | None = None,
        settings: Settings | None = None,
        keep: Keep | None = None,
        resumes: Replay | None = None,
        guest: bool = False,
    ) -> None:
        """`copy` is a file to write. If that cannot be done, this raises UserError at once.

        One that `resumes` a replay is given its steps again, and saves nothing before `go_on`.
        """
        self.run = run
        self.best = 0
        """The score to beat, for whoever shows one."""
        self.tutorial = ""
        """The mode to offer first, to a player who is new to the game."""
        self.closed = False
        self.setup = describe(library, run)
        self._copy, self._keep = copy, keep
        self._settings = settings or Settings()
        self._slowest = self._settings.game_speed
        self.id = uuid.uuid4().hex[:12]
        self.guest, self.resumed = guest, resumes is not None
        self._date = datetime.now().astimezone().isoformat(timespec="seconds")
        if resumes:
            speed = resumes.settings.get("game_speed")
            self._slowest = speed if isinstance(speed, int | float) and speed > 0 else 1
        if resumes and resumes.run:
            self.id, self._date = resumes.run, resumes.date
        self.live = False
        """Whether its steps are new ones."""

        # Ctrl-C can come between any two lines, so no count is kept apart from what it counts.
        self._pieces: list[tuple[int, bytes]] = [(0, pack_saved(run.options))]
        """Packed lines, with the number of steps in them."""
        self._lines: list[_Line] = []
        self._text = self._left_at = ""
        self._actions: Actions = {}
        self._changes = 0
        self._mid_step = False
        self._saver: threading.Thread | None = None
        self._saved_at = time.monotonic()
        self._check()
        if not resumes:
            self.go_on()

    def go_on(self) -> None:
        """From here on, the steps are new. Raises UserError if `copy` cannot be written."""
        if self._copy:
            self._write_copy(self._snapshot(complete=False)[1])
        self.live, self._saved_at = True, time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def marks(self) -> tuple[str, ...]:
        options = self.run.options
        return marks_of(
            self.setup, cheats=options.cheats, difficulty=options.difficulty, speed=self._slowest
        ) + marks_of_start(options)

    def step(self, actions: Actions) -> None:
        run = self.run
        if run.over or self.closed:
            return
        # Compared as text, since 0.0 equals -0.0 and True equals 1, and a run can tell them apart.
        text = to_json(actions if isinstance(actions, dict) else dict(actions))
        tick, self._mid_step = run.tick, True
        if text != self._text:
            self._text, self._actions = text, json.loads(text)
            self._changes += 1
        if self._lines and self._lines[-1].text == text:
            self._lines[-1].number += 1
        else:
            self._lines.append(_Line(1, text))
        run.step(self._actions)
        if run.tick != tick and (run.tick == 1 or run.tick % _CHECK_EVERY == 0):
            self._check()
        self._mid_step = False
        if not self.live:
            return
        self._slowest = min(self._slowest, self._settings.game_speed)
        if time.monotonic() - self._saved_at > AUTOSAVE:
            self._autosave()

    def close(self) -> None:
        """End the run if it is undecided, and save it. Raises UserError if `copy` fails."""
        if self.closed or not self.live:
            return
        self.closed = True
        try:
            if not self._mid_step:
                self._mid_step = True
                self._left_at = "" if self.run.outcome else self.run.state_hash()
                self.run.stop()
                self._mid_step = False
            if self._saver:
                self._saver.join()
        finally:
            replay, data = self._snapshot(complete=not self._mid_step)
            if self._keep and self._was_played():
                self._keep(replay, data, True)
            self._write_copy(data)

    def _was_played(self) -> bool:
        """A run that was only opened and left must not take the place of the last real one."""
        run = self.run
        return run.tick > 0 and bool(
            self.resumed or self._changes > 1 or run.world.score or run.outcome != "timeout"
        )

    def _check(self) -> None:
        digest = to_json(self.run.state_hash()[:HASH_DIGITS])
        self._lines.append(_Line(self.run.tick, digest, check=True))
        if len(self._lines) > _LINES_TO_A_PIECE:
            self._pack()

    def _pack(self) -> None:
        steps = sum(line.number for line in self._lines if not line.check)
        packed = pack_lines([f"[{line.number},{line.text}]" for line in self._lines])
        self._pieces, self._lines = [*self._pieces, (steps, packed)], []

    def _snapshot(self, complete: bool) -> tuple[Replay, bytes]:
        self._pack()
        found = self.run.result()
        result = Result(**{key: found[key] for key in attrs.fields_dict(Result)})
        replay = Replay(
            format=FORMAT if self.run.options.saved else 1,
            rules=RULES,
            result=attrs.evolve(result, state_hash="") if self._mid_step else result,
            run=self.id,
            date=self._date,
            complete=complete,
            guest=self.guest,
            left_at=self._left_at,
            steps=sum(steps for steps, _ in self._pieces),
            options=self.run.options,
            settings={"game_speed": self._slowest, "free_scrolling": self._settings.free_scrolling},
            marks=self.marks,
            setup=self.setup,
        )
        return replay, pack_header(replay) + b"".join(packed for _, packed in self._pieces)

    def _autosave(self) -> None:
        self._saved_at = time.monotonic()
        if not self.run.tick or (self._saver and self._saver.is_alive()):
            return
        replay, data = self._snapshot(complete=False)

        def save() -> None:
            if self._keep:
                self._keep(replay, data, False)
            # The last save will report it, if the trouble lasts.
            with contextlib.suppress(UserError):
                self._write_copy(data)

        # Waiting for the disk would drop frames.
        self._saver = threading.Thread(target=save, name="autosave")
        self._saver.start()

    def _write_copy(self, data: bytes) -> None:
        if self._copy is None:
            return
        try:
            path = self._copy.resolve()
            if path.exists() and not path.is_file():
                raise UserError(f"The replay cannot be saved as {self._copy}: it is not a file.")
            path.parent.mkdir(parents=True, exist_ok=True)
            replace(path, data)
        except OSError as error:
            reason = error.strerror or error
            raise UserError(f"The replay cannot be saved as {self._copy}: {reason}.") from None
