"""Where a player's files are, and how to write them so that a crash loses nothing."""

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

import platformdirs


def user_home() -> Path:
    """The folder of the player's data. It may not exist yet."""
    if chosen := os.environ.get("PRISMCADE_HOME"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (this one never raises)
    return platformdirs.user_data_path("prismcade", appauthor=False)


def replace(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. Raises OSError, and then the file is as it was."""
    draft = path.with_name(f"{path.name}.{os.getpid()}-{threading.get_native_id()}.new")
    try:
        draft.write_bytes(data)
        flush(draft)
        draft.replace(path)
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
        with path.open("rb+") as file:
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
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("ab") as file:
        if sys.platform == "win32":
            import errno
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as error:
                    # It gives up after ten seconds, and a large install may take longer.
                    if error.errno != errno.EDEADLOCK:
                        raise
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
