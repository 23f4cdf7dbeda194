"""The file that says which packs are installed and on. Replacing it is what commits a change.

The profile in use lies at the top, where format 1 has its only one, so a Prismcade from before
profiles plays with it too.
"""

import itertools
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from prismcade.core.content.files import TOML_LIMIT
from prismcade.core.disk.store import Store, Table
from prismcade.core.errors import Fault, UserError
from prismcade.core.exported import program

#: Format 2 adds the profiles that are not in use. A file with none is still written in format 1.
#: An older Prismcade leaves format 2 alone, and so cannot sweep away those profiles' packs.
FORMAT = 2
#: The name of the profile that every player starts with.
FIRST = "default"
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


def shareable(source: str) -> str:
    """A source that may pass between players, or else nothing: no folder, password or query."""
    plain = len(source) <= 2000 and source.isascii() and source.isprintable()
    return source if plain and re.fullmatch(r"https?://[^/\\@?# ]+(/[^?# ]*)?", source) else ""


class Profile:
    """A set of packs and choices, in the table that stores it."""

    def __init__(self, table: Table) -> None:
        self.packs: dict[str, dict[str, Any]] = table.setdefault("packs", {})
        """By id: `folder` if it is installed, `enabled` and `settings`."""
        self.winners: dict[str, str] = table.setdefault("winners", {})
        self.off: list[str] = table.setdefault("off", [])
        """Ids of content, and names of plugins, that are switched off for good."""

    def table(self) -> Table:
        return {"packs": self.packs, "winners": self.winners, "off": self.off}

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

    def folders(self) -> dict[str, str]:
        return {id: entry["folder"] for id, entry in self.packs.items() if "folder" in entry}


class State(Profile):
    """The profile in use, and the others. Keys that this version does not know are kept."""

    def __init__(self, home: Path, *, blank: bool = False) -> None:
        """A `blank` state has no packs or choices, and reads nothing."""
        self.blank = blank
        self.file = home / "mods.toml"
        self.folder = home / "mods"
        self.warnings: list[Fault] = []
        self._store = Store(self.file, FORMAT, _is_sound, limit=TOML_LIMIT)
        self._data: dict[str, Any] = {"format": FORMAT} if blank else self._load()
        if self._data["format"] > FORMAT:
            message = "It is from a newer Prismcade, so some of your choices may not apply."
            self.warnings.append(Fault("prismcade", str(self.file), 0, message))
        super().__init__(self._data)
        self.name: str = self._data.setdefault("profile", FIRST)
        self._others: dict[str, Table] = self._data.setdefault("profiles", {})
        self.downloads: dict[str, dict[str, str]] = self._data.setdefault("downloads", {})
        """By folder: `source`, `sha256`, and the `hash` that the pack had as it came."""
        if not blank and self._store.origin != self.file:
            self._recover()

    def profiles(self) -> dict[str, Profile]:
        return {**{name: Profile(it) for name, it in self._others.items()}, self.name: self}

    def add(self, name: str, table: Table) -> None:
        self._others[name] = table

    def drop(self, name: str) -> None:
        del self._others[name]

    def use(self, name: str) -> None:
        if name != self.name:
            self._others[self.name] = self.table()
            self._data.update(Profile(self._others.pop(name)).table(), profile=name)
            self.name = name
            super().__init__(self._data)

    def installed(self) -> dict[str, Path]:
        return {id: self.folder / name for id, name in self.folders().items()}

    def versions(self) -> dict[str, list[Path]]:
        """The folders of each pack that any profile has installed."""
        named = {pair for each in self.profiles().values() for pair in each.folders().items()}
        versions: dict[str, list[Path]] = {}
        for id, name in sorted(named):
            versions.setdefault(id, []).append(self.folder / name)
        return versions

    def folders_in_use(self) -> set[str]:
        return {path.name for paths in self.versions().values() for path in paths}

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
        for name in self.downloads.keys() - self.folders_in_use():
            del self.downloads[name]
        self._data["format"] = FORMAT if self._others else 1
        self._store.write(self._data)

    def _load(self) -> Table:
        data = self._store.read()
        for error in self._store.damage[:1]:
            message = f"{error.reason} The list of packs was recovered without it."
            self.warnings.append(Fault("prismcade", error.file, error.line, message))
        # A newer format may have other keys under the same names.
        return data if _is_sound(data) else {"format": data["format"]}

    def _recover(self) -> None:
        """The folders are the truth now: a pack that the backup missed must not be swept away."""
        folders = self.numbered_folders()
        there, named = {path.name for _, _, path in folders}, self.folders_in_use()
        newest = {id: path.name for id, _, path in folders}
        for profile in self.profiles().values():
            for id in [id for id, name in profile.folders().items() if name not in there]:
                del profile.packs[id]["folder"]
                if id in newest:
                    profile.packs[id]["folder"] = newest[id]
        for id, _, path in folders:
            if path.name not in named:
                self.packs.setdefault(id, {"enabled": True})["folder"] = path.name
        # There is no telling which profile had the other versions, so they get new ones.
        kept = self.folders_in_use()
        for id, _, path in reversed(folders):
            if path.name not in kept:
                names = (f"recovered-{number}" for number in itertools.count(1))
                name = next(it for it in names if it != self.name and self._has_room(it, id))
                spare = Profile(self._others.setdefault(name, {}))
                spare.packs[id] = {"folder": path.name, "enabled": True}

    def _has_room(self, name: str, id: str) -> bool:
        return id not in self._others.get(name, {}).get("packs", {})


def _is_sound(data: Table) -> bool:
    name, others = data.get("profile", FIRST), data.get("profiles", {})
    return (
        _is_profile(data)
        and _is_table_of(others, _is_profile)
        and (isinstance(name, str) and name not in others)
        and _is_table_of(data.get("downloads", {}), _is_texts)
    )


def _is_profile(table: object) -> bool:
    if not isinstance(table, dict):
        return False
    off = table.get("off", [])
    return (
        _is_table_of(table.get("packs", {}), _is_entry)
        and _is_texts(table.get("winners", {}))
        and (isinstance(off, list) and all(isinstance(id, str) for id in off))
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
