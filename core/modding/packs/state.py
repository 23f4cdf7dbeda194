"""The file that says which packs are installed and on. Replacing it is what commits a change."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from prismcade.core.disk.store import Store, Table
from prismcade.core.errors import Fault, UserError
from prismcade.core.exported import program

FORMAT = 1
#: An installed pack's folder. An upgrade gets the next number, beside the old one.
FOLDER = re.compile(r"([a-z][a-z0-9_-]*)@([0-9]{1,9})")


@attrs.frozen
class Choices:
    """What the player chose for one pack."""

    settings: Mapping[str, Any] = attrs.field(factory=dict)
    wins: Collection[str] = ()
    """Keys of the conflicts that it is to win."""


class Download(NamedTuple):
    """Where an installed pack came from: an index, and the hash of its zip there."""

    source: str = ""
    sha256: str = ""


class State:
    """The player's choices. Keys that this version does not know are kept as they are."""

    def __init__(self, home: Path, *, blank: bool = False) -> None:
        """A `blank` state has no packs or choices, and reads nothing."""
        self.blank = blank
        self.file = home / "mods.toml"
        self.folder = home / "mods"
        self.warnings: list[Fault] = []
        self._store = Store(self.file, FORMAT, _is_sound)
        self._data: dict[str, Any] = {"format": FORMAT} if blank else self._load()
        if self._data["format"] > FORMAT:
            message = "It is from a newer Prismcade, so some of your choices may not apply."
            self.warnings.append(Fault("prismcade", str(self.file), 0, message))
        self.packs: dict[str, dict[str, Any]] = self._data.setdefault("packs", {})
        """By id: `folder` if it is installed, `enabled` and `settings`."""
        self.winners: dict[str, str] = self._data.setdefault("winners", {})
        self.off: list[str] = self._data.setdefault("off", [])
        """Ids of content, and names of plugins, that are switched off for good."""
        self.downloads: dict[str, dict[str, str]] = self._data.setdefault("downloads", {})
        """By folder: `source`, `sha256`, and the `hash` that the pack had as it came."""

    def enabled(self) -> list[str]:
        chosen = (id for id, entry in self.packs.items() if entry.get("enabled"))
        return sorted({*chosen, *program().packs})

    def settings(self, id: str) -> dict[str, Any]:
        return dict(self.packs.get(id, {}).get("settings", {}))

    def choices(self) -> dict[str, Choices]:
        wins: dict[str, list[str]] = {id: [] for id in self.packs}
        for key, winner in self.winners.items():
            wins.setdefault(winner, []).append(key)
        return {id: Choices(self.settings(id), keys) for id, keys in wins.items()}

    def installed(self) -> dict[str, Path]:
        return {id: self.folder / e["folder"] for id, e in self.packs.items() if "folder" in e}

    def download(self, folder: Path, hash: str) -> Download:
        """Empty unless the folder still holds what came from an index."""
        entry = self.downloads.get(folder.name, {})
        if entry.get("hash") != hash:
            return Download()
        return Download(entry.get("source", ""), entry.get("sha256", ""))

    def note_download(self, folder: Path, hash: str, download: Download) -> None:
        if any(download):
            self.downloads[folder.name] = {**download._asdict(), "hash": hash}

    def numbered_folders(self) -> list[tuple[str, int, Path]]:
        """Every folder that an install made, with its id and number, oldest first."""
        paths = self.folder.glob("*@*")
        return sorted((m[1], int(m[2]), p) for p in paths if (m := FOLDER.fullmatch(p.name)))

    def check_writable(self) -> None:
        if self._data["format"] > FORMAT:
            raise UserError(f"{self.file} is from a newer Prismcade, so this one leaves it alone.")

    def save(self) -> None:
        """Raises OSError, and then the state on disk is as it was."""
        for name in self.downloads.keys() - {path.name for path in self.installed().values()}:
            del self.downloads[name]
        self._store.write(self._data)

    def _load(self) -> Table:
        data = self._store.read()
        for error in self._store.damage[:1]:
            message = f"{error.reason} The list of packs was recovered without it."
            self.warnings.append(Fault("prismcade", error.file, error.line, message))
        # A newer format may have other keys under the same names.
        if not _is_sound(data):
            data = {"format": data["format"]}
        if self._store.origin == self.file:
            return data
        # The folders are the truth now: a pack that the backup missed must not be swept away.
        packs = data.setdefault("packs", {})
        for entry in packs.values():
            if entry.pop("folder", None) and not entry.get("enabled"):
                entry["enabled"] = False
        for id, _, path in self.numbered_folders():
            packs.setdefault(id, {"enabled": True})["folder"] = path.name
        return data


def _is_sound(data: Table) -> bool:
    packs, winners, off = data.get("packs", {}), data.get("winners", {}), data.get("off", [])
    return (
        _is_table_of(packs, _is_entry)
        and _is_texts(winners)
        and (isinstance(off, list) and all(isinstance(id, str) for id in off))
        and _is_table_of(data.get("downloads", {}), _is_texts)
    )


def _is_table_of(table: object, is_sound: Callable[[Any], bool]) -> bool:
    return isinstance(table, dict) and all(map(is_sound, table.values()))


def _is_texts(table: object) -> bool:
    return _is_table_of(table, lambda it: isinstance(it, str))


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and isinstance(entry.get("enabled", False), bool)
        and isinstance(entry.get("settings", {}), dict)
        and (
            "folder" not in entry
            or (isinstance(entry["folder"], str) and bool(FOLDER.fullmatch(entry["folder"])))
        )
    )
