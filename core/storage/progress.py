"""The player's progress between runs, as plugins tell of it, and the daily run."""

import functools
import hashlib
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import attrs

from prismcade.core.errors import CONTAINED, Fault, fault_from
from prismcade.core.saved.renaming import thaw, with_current_ids
from prismcade.core.sim.model.blueprint import STOCK, Blueprint, Listener, Options
from prismcade.core.sim.model.cast import appearances, game_of
from prismcade.core.sim.model.definitions import Content, Mode
from prismcade.core.sim.model.locks import earned_in, locked
from prismcade.core.sim.model.progress import Progress, speak_for
from prismcade.core.storage.saved import SavedFiles
from prismcade.core.wrappers import unwind


def today() -> str:
    """In UTC, so that the whole world has the same at any moment."""
    return datetime.now(UTC).date().isoformat()


def as_daily(options: Options, date: str) -> Options:
    digest = hashlib.blake2b(date.encode(), digest_size=8).digest()
    return attrs.evolve(options, daily=date, seed=int.from_bytes(digest) % 1_000_000)


def _read(blueprint: Blueprint, files: SavedFiles, name: str) -> dict[Any, Any]:
    return thaw(with_current_ids(files.read(name), blueprint.renamed), blueprint.renamed)


def locks(blueprint: Blueprint, files: SavedFiles) -> dict[str, Content]:
    """Each id that the player has yet to open, with what opens it."""
    return locked(blueprint.content, earned_in(_read(blueprint, files, STOCK)))


def games(blueprint: Blueprint) -> dict[str, list[Mode]]:
    """The modes that share their progress, by the name of their game. Its default leads."""
    found: dict[str, list[Mode]] = {}
    for mode in blueprint.content.values():
        if isinstance(mode, Mode):
            found.setdefault(game_of(mode), []).append(mode)
    for game, modes in found.items():
        modes.sort(key=lambda it: (it.provenance.source != game, not it.default))
    return found


def gather(
    blueprint: Blueprint, files: SavedFiles, fail: Callable[[Fault], object]
) -> dict[str, Progress]:
    """Ask the plugins about each game."""
    read = functools.cache(functools.partial(_read, blueprint, files))
    closed, content, date = locks(blueprint, files), blueprint.content, today()
    listeners = [it for it in blueprint.listeners if it.hook == "progress"]
    listeners.sort(key=lambda it: it.order)

    def call(progress: Progress, it: Listener, function: Any, arguments: Any) -> Any:
        speak_for(progress, it.author.home)
        try:
            return function(*arguments)
        except CONTAINED as error:
            fail(fault_from(it.author.source, error, it.function))
            return None

    found = {}
    for game, modes in games(blueprint).items():
        cast = [it for it in content.values() if any(appearances(it, mode) for mode in modes)]
        progress = found[game] = Progress(game, content, [*modes, *cast], date, closed, read)
        tell = functools.partial(call, progress)
        unwind([(it, tell(it, it.call, it.pick((None, progress, None)))) for it in listeners], tell)
    return found
