"""Changes the player's packs so that a crash at any point leaves the old state or the new.

A new pack is put beside the old one under a new name. Nothing uses it until the state file, which
is replaced in one step, names it; and only then is the old one swept away.
"""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from prismcade.core.content.paths import system_name
from prismcade.core.disk.files import discard, flush, locked, move
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import State

_STAGING = ".staging"


@contextlib.contextmanager
def changing(home: Path) -> Iterator[State]:
    """The latest state, to change under the lock. It is saved unless the block raises."""
    try:
        with locked(home / "mods" / ".lock"):
            state = State(home)
            state.check_writable()
            if state.warnings or not state.file.exists():
                # With no state file, a folder left by a crash would pass for an installed pack.
                state.save()
            _sweep(state)
            try:
                yield state
                state.save()
            finally:
                _sweep(State(home))
    except OSError as error:
        cause = error.strerror or error
        raise UserError(f"Cannot write in {home}: {cause}. Nothing was changed.") from None


def staging_folder(state: State) -> Path:
    """An empty folder on the same disk as the packs."""
    (staging := state.folder / _STAGING).mkdir(exist_ok=True)
    (folder := staging / os.urandom(4).hex()).mkdir()
    return folder


def put_in_place(pack: Pack, staging: Path, state: State) -> Path:
    """Give a pack, which may be in the staging folder already, a folder of its own."""
    if pack.root != staging:
        for name, path in pack.files.items():
            copy = staging / system_name(name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
    for path in (*staging.rglob("*"), staging):
        flush(path)
    number = max((n for id, n, _ in state.numbered_folders() if id == pack.id), default=0) + 1
    folder = state.folder / f"{pack.id}@{number}"
    move(staging, folder)
    flush(state.folder)
    state.packs.setdefault(pack.id, {})["folder"] = folder.name
    return folder


def _sweep(state: State) -> None:
    """Delete what an interrupted or a finished change left over, and no profile uses."""
    kept = state.folders_in_use()
    unused = [path for _, _, path in state.numbered_folders() if path.name not in kept]
    for path in (state.folder / _STAGING, *unused):
        discard(path)
