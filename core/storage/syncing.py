"""The profile that a replay was played with."""

from pathlib import Path
from typing import TYPE_CHECKING

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.modding.packs.discovery import stock_packs
from prismcade.core.storage.replay import FORMAT, Replay, read_header

if TYPE_CHECKING:
    from prismcade.core.modding.profiles.lock import Lock


def lacking(replay: Replay, library: Library) -> list[str]:
    """The packs that took part in a run, and that a sync would switch on or exchange."""
    setup = replay.setup

    def will_do(id: str) -> bool:
        pack, part = library.packs.get(id), setup.sources[id]
        if not pack or pack.hash == part.hash:
            return bool(pack)
        return not part.source and pack.root == stock_packs().get(id)

    packs = [id for id in setup.mods if setup.sources[id].kind == "pack"]
    return [] if replay.why_unplayable else [id for id in packs if not will_do(id)]


def lock_of(path: Path) -> "Lock":
    """Raises UserError."""
    from prismcade.core.modding.profiles.lock import Lock, Pin, from_table, to_table, write_lock

    replay = read_header(path)
    if replay.format > FORMAT:
        raise UserError(replay.why_unplayable)
    parts, stock = replay.setup.sources, stock_packs()
    packs = {id: part for id, part in parts.items() if part.kind == "pack"}
    lock = Lock(
        name=f"replay-{path.stem}",
        packs=[
            Pin(id, it.version, it.hash, it.source, id in stock and not it.source, it.settings)
            for id, it in packs.items()
        ],
        winners={key: id for id, part in packs.items() for key in part.wins},
        off=list(replay.setup.off),
        plugins={name: part.version for name, part in parts.items() if part.kind == "plugin"},
    )
    try:
        # It is as much a stranger's as a lock file is, so it meets the same checks.
        write_lock(lock := from_table(to_table(lock)))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return lock
