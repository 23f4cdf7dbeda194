"""Where a player's files are, and how to write them so that a crash loses nothing."""

import contextlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import platformdirs

from prismcade.core.exported import program

T = TypeVar("T")
#: Windows refuses to move, delete or even open a file that another program holds, as virus
#: scanners do with each new one. These are the seconds between tries.
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, *[0.3] * 9) if sys.platform == "win32" else ()


def user_home() -> Path:
    """The folder of the player's data. It may not exist yet."""
    if chosen := os.environ.get("PRISMCADE_HOME"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (this one never raises)
    return platformdirs.user_data_path(program().name, appauthor=False)


def _patiently(action: Callable[[], T]) -> T:
    for pause in PAUSES:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def wait_for(path: Path) -> None:
    """Wait a moment if another program keeps a file from being read."""
    with contextlib.suppress(OSError):
        if path.is_file():
            _patiently(lambda: path.open("rb")).close()


def move(path: Path, to: Path) -> None:
    """Rename a file or a folder in one step. Raises OSError."""
    _patiently(lambda: path.replace(to))


def discard(folder: Path) -> None:
    """Delete a folder, or as much of it as can be."""
    with contextlib.suppress(OSError):
        _patiently(lambda: shutil.rmtree(folder))
    shutil.rmtree(folder, ignore_errors=True)


def replace(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. Raises OSError, and then the file is as it was."""
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` unless the block raises."""
    draft = path.with_name(f"{path.name}.{os.getpid()}-{threading.get_native_id()}.new")
    try:
        yield draft
        flush(draft)
        move(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
    flush(path.parent)


def sweep_drafts(folder: Path, pattern: str) -> None:
    """Remove what killed writers left of these files. Hold the lock that their writers take."""
    for draft in folder.glob(f"{pattern}.*-*.new"):
        with contextlib.suppress(OSError):
            draft.unlink()


def flush(path: Path) -> None:
    """Get a file, or a folder's list of files, onto the disk."""
    if not path.is_dir():
        with _patiently(lambda: path.open("rb+")) as file:
            os.fsync(file.fileno())
        return
    # Windows and some network drives cannot do this for a folder.
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def locked(lock: Path) -> Iterator[None]:
    """Keep other processes out. The system lets go of the lock if this one is killed."""
    # It is slow to import, and most commands save nothing.
    from filelock import FileLock

    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        yield
