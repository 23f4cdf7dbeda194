"""Which program this is: Prismcade itself, or a game that `export` made of it."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

#: Only an exported program has this folder. It holds the record, and the game's own files.
FOLDER = Path(__file__).resolve().parents[1] / "exported"
RECORD, ICON, PACKS = "program.json", "icon.png", "packs"


class Program(NamedTuple):
    name: str = "prismcade"
    """Of its command, and of its folder of saves."""
    title: str = "Prismcade"
    mode: str = ""
    """What it opens on, and plays where GAME is left out."""
    plugins: tuple[tuple[str, str, str, str], ...] = ()
    """Each one's name, its file from `FOLDER`, the module to import, and its version."""
    packs: tuple[str, ...] = ()
    """Those that are part of it, and always on."""
    hidden: tuple[str, ...] = ()
    """The stock games and packs that it does not offer. It may still build on those games."""


def program() -> Program:
    return _read(FOLDER)


@functools.cache
def _read(folder: Path) -> Program:
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except FileNotFoundError:
        return Program()
    record |= {key: tuple(it) for key, it in record.items() if isinstance(it, list)}
    return Program(**record)


def own_packs() -> dict[str, Path]:
    return {id: FOLDER / PACKS / id for id in program().packs}


def own_icon() -> Path | None:
    return path if (path := FOLDER / ICON).is_file() else None


def is_built_in(root: Path) -> bool:
    """Whether a plugin or pack came with the program. A player's copy of one did not."""
    return root.is_relative_to(FOLDER)
