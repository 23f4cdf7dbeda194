"""Writes a profile as a lock file or a bundle."""

import os
from pathlib import Path

from prismcade.core.disk.files import replacing
from prismcade.core.errors import UserError
from prismcade.core.exported import is_built_in
from prismcade.core.modding.index.format import refuse_python
from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.packs.discovery import Discovery
from prismcade.core.modding.packs.manager import Mods, Outcome
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import State, shareable
from prismcade.core.modding.profiles.bundle import (
    TOTAL_LIMIT,
    is_profile,
    size_of,
    too_large,
    write_bundle,
)
from prismcade.core.modding.profiles.lock import Lock, Pin, write_lock
from prismcade.core.modding.profiles.manager import enabled_packs, named


def export(mods: Mods, file: Path, bundled: bool, profile: str = "") -> Outcome:
    """Write the profile in use, or the one named: whole, or not at all. Raises UserError."""
    state = State(mods.home)
    state.use(name := named(state, profile or state.name))
    pins, packs = [], []
    # A pack that was installed from a file can be had from any source that lists those files.
    listed: dict[str, list[str]] = {}
    for release in Sources(mods.home).releases():
        listed.setdefault(release.hash, []).append(release.source)
    for found in enabled_packs(Discovery(state, mods.base.versions)):
        if not (pack := found.pack):
            id, cause = found.id, found.faults[0].message
            raise UserError(f"The pack {id} cannot be read, so switch it off first. {cause}")
        origins = [state.download(found.path, pack.hash).source, *listed.get(pack.hash, ())]
        source = next(filter(shareable, origins), "")
        chosen, values = state.settings(pack.id), pack.manifest.values(state.settings(pack.id))
        settings = {key: value for key, value in values.items() if key in chosen}
        stock = found.place == "stock"
        pins.append(Pin(pack.id, pack.manifest.version, pack.hash, source, stock, settings))
        if not is_built_in(pack.root):
            packs.append(pack)
    ids, outside = {it.id for it in pins}, [it for it in mods.base.sources if not it.stock]
    winners = {key: id for key, id in sorted(state.winners.items()) if id in ids}
    plugins = {it.name: it.version for it in outside if it.name not in state.off}
    lock = write_lock(Lock(name, pins, winners, sorted(state.off), plugins))
    if bundled:
        _check(packs)
    if os.path.isdir(file):  # noqa: PTH112 (this one never raises)
        raise UserError(f"{file} is a folder. Give the name of a file to write.")
    try:
        if file.exists() and file.stat().st_size and not is_profile(file):
            raise UserError(f"{file} is another kind of file, so it is not overwritten.")
        with replacing(file) as draft:
            if bundled:
                write_bundle(draft, lock, packs)
            else:
                draft.write_bytes(lock)
    except OSError as error:
        raise UserError(f"{file} cannot be written: {error.strerror}.") from None
    done = [f"Wrote {file}."]
    if not bundled and (lone := ", ".join(it.id for it in pins if not (it.source or it.stock))):
        done.append(f"It names no source for {lone}. A bundle would carry the packs themselves.")
    return Outcome(name, done, state.warnings)


def _check(packs: list[Pack]) -> None:
    """Refuse what an import would."""
    if sum(size_of(it.files.values()) for it in packs) > TOTAL_LIMIT:
        raise too_large()
    for pack in packs:
        try:
            refuse_python(pack)
        except UserError as error:
            raise UserError(f"{pack.id}: {error}") from None
