"""The runs that were left or cut off, and can be continued. Each is a replay, named by its id."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path

from prismcade.core.disk.files import locked, replace, sweep_drafts
from prismcade.core.errors import UserError
from prismcade.core.storage.journal import in_play
from prismcade.core.storage.replay import SUFFIX, Replay, read_header

#: Beyond this many, the oldest is dropped.
MOST = 10


class KeptRuns:
    def __init__(self, home: Path, warn: Callable[[str], object]) -> None:
        self.folder = home / "kept"
        self._journals, self._warn = home / "saved", warn

    def path(self, run: str) -> Path | None:
        """Where a run is kept, if it is. The id may be a stranger's text."""
        path = self.folder / f"{run}{SUFFIX}"
        with contextlib.suppress(OSError):
            return path if re.fullmatch("[0-9a-f]{12}", run) and path.is_file() else None
        return None

    def _paths(self) -> list[Path]:
        """The latest first."""
        with contextlib.suppress(OSError):
            paths = filter(None, (self.path(it.stem) for it in self.folder.glob(f"*{SUFFIX}")))
            return sorted(paths, key=lambda path: -path.stat().st_mtime_ns)
        return []

    def waiting(self) -> list[tuple[Path, Replay]]:
        """Those that nobody is playing, the latest first."""
        found = []
        for path in self._paths():
            try:
                if not in_play(self._journals, path.stem):
                    found.append((path, read_header(path)))
            except UserError as error:
                self._warn(str(error))
        return found

    def holds(self, run: str, path: Path) -> bool:
        """Whether a file is a kept run just as it was left, or a copy of that."""
        with contextlib.suppress(OSError):
            return (own := self.path(run)) is not None and own.read_bytes() == path.read_bytes()
        return False

    def keep(self, replay: Replay, data: bytes, closed: bool = False) -> None:
        """Take the latest recording of a run. Once that is won or lost, it goes."""
        if replay.result.outcome != "timeout":
            self.discard(replay.run)
            return
        try:
            with locked(self.folder / ".lock"):
                sweep_drafts(self.folder, f"*{SUFFIX}")
                replace(self.folder / f"{replay.run}{SUFFIX}", data)
                for path in self._paths()[MOST:]:
                    self.discard(path.stem)
        except OSError as error:
            self._warn(f"The run cannot be saved in {self.folder}: {error.strerror or error}.")

    def discard(self, run: str) -> None:
        with contextlib.suppress(OSError):
            if path := self.path(run):
                path.unlink()
