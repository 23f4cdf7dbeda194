"""What a run has changed in the saved data, on disk until it is merged.

If its process is killed, another finds the journal with nobody holding its lock, and merges it. So
too where that happens between the files of two packs, of which one was paid by the other.
"""

import contextlib
import json
import uuid
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prismcade.core.content.documents import NAME
from prismcade.core.content.files import MB, read_text
from prismcade.core.disk.files import move, replace, sweep_drafts
from prismcade.core.errors import UserError
from prismcade.core.saved.merging import Change
from prismcade.core.saved.values import checked, dump

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1


class Entry(NamedTuple):
    changes: Mapping[str, Change]
    renamed: Mapping[str, str]
    open: bool = False
    """Whether the run may be continued, and so may have more to merge."""
    resumed: bool = False


class Journal:
    """It leaves no file until there is something to write."""

    def __init__(self, folder: Path, run: str = "") -> None:
        self.run = run or uuid.uuid4().hex[:12]
        self.path = folder / f"run.{self.run}.json"
        self._lock: BaseFileLock | None = None

    def claim(self) -> None:
        """Raises OSError, as when the run is still being played."""
        # It is slow to import, and most runs save nothing.
        from filelock import FileLock

        if self._lock is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path.with_suffix(".lock"), timeout=0, thread_local=False)
            lock.acquire()
            self._lock = lock

    def write(self, entry: Entry) -> None:
        """If the disk is in trouble, the merge will tell of it."""
        if entry.changes or entry.open or self._lock:
            with contextlib.suppress(OSError):
                self.claim()
                data = {"format": FORMAT, "changes": entry.changes, "renamed": dict(entry.renamed)}
                data |= {"open": entry.open, "resumed": entry.resumed}
                replace(self.path, dump(data).encode())

    def read(self) -> Entry | None:
        """None if its format is newer. Raises UserError if it is damaged."""
        try:
            data = json.loads(read_text(self.path, 512 * MB))
            if data["format"] > FORMAT:
                return None
            changes = {name: Change(*map(checked, it)) for name, it in data["changes"].items()}
            if all(map(NAME.fullmatch, changes)):
                renamed = {old: str(id) for old, id in data["renamed"].items()}
                return Entry(changes, renamed, bool(data.get("open")), bool(data.get("resumed")))
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            pass
        raise UserError(f"{self.path}: Its keys are damaged.")

    def close(self, keep: bool = False) -> None:
        if self._lock is None:
            return
        sweep_drafts(self.path.parent, self.path.name)
        with contextlib.suppress(OSError):
            if not keep:
                self.path.unlink()
        self._lock.release()
        self._lock = None
        with contextlib.suppress(OSError):
            if not keep:
                self.path.with_suffix(".lock").unlink()


def in_play(folder: Path, run: str) -> bool:
    """Whether some process holds the journal of a run."""
    journal = Journal(folder, run)
    try:
        if journal.path.with_suffix(".lock").exists():
            journal.claim()
            journal.close(keep=journal.path.exists())
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def abandoned(folder: Path, warn: Callable[[str], object]) -> Iterator[tuple[Journal, Entry]]:
    """The journals of runs that were killed, oldest first. Close each once it is merged."""
    try:
        paths = sorted(folder.glob("run.*.json"), key=lambda path: path.stat().st_mtime_ns)
    except OSError:
        return
    for path in paths:
        journal, entry = Journal(folder, path.stem.removeprefix("run.")), None
        try:
            journal.claim()
            # Its run may have ended since the folder was listed.
            if path.exists() and not (entry := journal.read()):
                warn(f"{path.name} is from a newer Prismcade, and is left for that one to merge.")
        except UserError as error:
            warn(f"{error} The file is set aside.")
            with contextlib.suppress(OSError):
                move(path, path.with_name(f"{path.name}.damaged"))
        except OSError:
            continue
        if entry:
            yield journal, entry
        else:
            journal.close(keep=path.exists())
