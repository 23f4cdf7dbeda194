"""Finds the files that content names, in the same way on every system."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from prismcade.core.content.recordings import SUFFIXES
from prismcade.core.errors import UserError, nearest

#: Each hint searches the whole pack.
_MOST_HINTS = 100
FONTS = (".ttf", ".otf", ".ttc", ".otc")
#: The files that can stand in for each other.
_TYPES = ((".svg", ".png", ".json"), SUFFIXES, FONTS, (".lua",))
_ALL_TYPES = tuple(suffix for type in _TYPES for suffix in type)
TILED = (".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj")
"""The endings of maps, tilesets and templates."""
_JUNK = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r")

Spell = Callable[[str], str]
"""Puts the path of a file that is suggested as the author has to write it."""


def true_name(name: str) -> str:
    """A file's name as its author typed it, whatever the locale and the file system did to it."""
    if name.isascii():
        return name
    raw = name.encode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", raw.decode("utf-8", "replace"))


def fold(name: str) -> str:
    """What two names share if some system takes them for one file."""
    return true_name(name).casefold()


def system_name(name: str) -> str:
    """A name to create a file under: UTF-8 on disk, even where the locale knows only ASCII."""
    return os.fsdecode(name.encode())


def is_junk(name: str) -> bool:
    """Whether a file or folder is something that a system or a tool left behind."""
    return name.startswith(".") or name.lower() in _JUNK


class Finder:
    """Looks paths up without regard to case, accents' encoding or the direction of slashes."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._files: dict[tuple[Path, ...], dict[str, tuple[str, str]]] = {}
        self._misses = 0

    def find(
        self, written: str, folders: Sequence[Path], within: Path | None, spell: Spell = str
    ) -> Path:
        """The file in the first folder that has it, inside `within`. Raises UserError."""
        text = written.replace("\\", "/")
        leaves = UserError(f"'{written}' leaves the pack. Name a file inside the pack's folder.")
        if re.match(r"/|[A-Za-z]:", text):
            if within is None and Path(written).is_file():
                return Path(written)
            raise leaves
        parts = [part for part in text.split("/") if part not in ("", ".")]
        escaped = False
        for folder in folders:
            path: Path | None = folder
            for part in parts:
                if part == ".." and path == within:
                    escaped, path = True, None
                if path is None:
                    break
                path = path.parent if part == ".." else self._child(path, part)
            if path is not None and path.is_file():
                if within is not None and not path.resolve().is_relative_to(within.resolve()):
                    raise leaves
                return path
        if escaped:
            raise leaves
        hint = self._suggest(text, folders, within, spell)
        raise UserError(f"There is no file '{written}'.{hint}")

    def _child(self, folder: Path, name: str) -> Path | None:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                for entry in sorted(os.listdir(folder)):  # noqa: PTH208
                    if not is_junk(entry):
                        listing.setdefault(fold(entry), []).append(entry)
            except OSError:
                pass
        if not (found := self._listings[folder].get(fold(name))):
            return None
        return folder / (name if name in found else found[0])

    def _suggest(
        self, text: str, folders: Sequence[Path], within: Path | None, spell: Spell
    ) -> str:
        self._misses += 1
        if self._misses > _MOST_HINTS:
            return ""
        if (key := (within,) if within else tuple(folders)) not in self._files:
            self._files[key] = _files(folders, within)
        files, name = self._files[key], text.rpartition("/")[2]
        # Windows hides the ending that its editor adds.
        if hidden := files.get(f"{fold(name)}.txt"):
            return f" Take .txt off the name of '{hidden[0]}'."
        others = (*_ALL_TYPES, f".{fold(name).rpartition('.')[2]}")
        types = next((it for it in _TYPES if name.lower().endswith(it)), others)
        by_name = dict(file for folded, file in files.items() if folded.endswith(types))
        close = nearest(name, by_name)
        return f" Did you mean '{spell(by_name[close])}'?" if close else ""


def _files(folders: Sequence[Path], within: Path | None) -> dict[str, tuple[str, str]]:
    """Each file's name, and its path as one would write it, by its folded name."""
    # A plugin's root may be any folder at all, so only a pack's is searched to the bottom.
    found = sorted(within.rglob("*") if within else (p for f in folders for p in f.glob("*")))
    return {
        fold(it.name): (
            true_name(it.name),
            true_name(it.relative_to(within or it.parent).as_posix()),
        )
        for it in found
    }


def find_file(root: Path, written: str) -> Path:
    """One file of a pack, by its path from the pack's root. Raises UserError."""
    return Finder().find(written, [root], root)
