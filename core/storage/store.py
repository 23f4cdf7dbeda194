"""A TOML file that outlives crashes, damage, other versions and a home that cannot be written."""

import contextlib
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomli_w

from prismcade.core.content.files import FileError, read_text, read_toml
from prismcade.core.storage.files import locked, replace, sweep_drafts

Table = dict[str, Any]


class Store:
    """Each change is made to the file as it is on disk then, so nobody else's keys are lost."""

    def __init__(
        self,
        path: Path,
        format: int,
        is_sound: Callable[[Table], bool],
        warn: Callable[[str], object],
        *,
        only_grows: bool = False,
    ) -> None:
        """A file that `only_grows` counts as damaged if it is just the start of its backup."""
        self.path = path
        self._format, self._is_sound, self._warn = format, is_sound, warn
        self._only_grows = only_grows
        self._lock = path.with_name(f".{path.stem}.lock")
        self._damaged: list[Path] = []
        self._unsaved: list[Callable[[Table], object]] = []
        self.data = self._load()
        if self._damaged:
            self.change(lambda _: None)

    def change(self, edit: Callable[[Table], object]) -> bool:
        """Edit and save. If saving fails, `data` has the edit, and the next save tries it again."""
        edit(self.data)
        self._unsaved.append(edit)
        try:
            with locked(self._lock):
                data = self._load()
                for each in self._unsaved:
                    each(data)
                self._write(data)
        except OSError as error:
            reason = error.strerror or error
            self._warn(f"{self.path.name} cannot be saved in {self.path.parent}: {reason}.")
            return False
        self.data, self._unsaved = data, []
        return True

    def _write(self, data: Table) -> None:
        for path in self._damaged:
            names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
            path.rename(next(name for name in names if not os.path.lexists(name)))
        sweep_drafts(self.path.parent, f"{self.path.name}*")
        text = tomli_w.dumps(data).encode(errors="replace")
        replace(self.path, text)
        with contextlib.suppress(OSError):
            replace(_backup_of(self.path), text)

    def _load(self) -> Table:
        self._damaged = []
        data = self._read_either()
        if data["format"] <= self._format:
            return data
        newer = self.path
        self.path = newer.with_suffix(f".format-{self._format}.toml")
        self._warn(
            f"{newer.name} is from a newer Prismcade, so this one saves to {self.path.name}."
        )
        if os.path.lexists(self.path):
            return self._load()
        return {**(data if self._is_sound(data) else {}), "format": self._format}

    def _read_either(self) -> Table:
        data: Table = {"format": self._format}
        outcome = "There is no good backup, so it starts afresh."
        errors = []
        for path in (self.path, _backup_of(self.path)):
            if not os.path.lexists(path):
                continue
            try:
                data, outcome = self._read(path), "Its backup is used."
                break
            except FileError as error:
                self._damaged.append(path)
                errors.append(error)
        if errors:
            self._warn(f"{errors[0]} The file is set aside. {outcome}")
        return data

    def _read(self, path: Path) -> Table:
        data = read_toml(path)
        if not data or (self._only_grows and path == self.path and _is_cut_short(path)):
            raise FileError(path, "The file is cut short.")
        # A file that somebody wrote by hand may lack the key.
        format = data.setdefault("format", self._format)
        if type(format) is not int or (format <= self._format and not self._is_sound(data)):
            raise FileError(path, "Its keys are damaged.")
        return data


def _backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")


def _is_cut_short(path: Path) -> bool:
    try:
        text, backup = read_text(path).rstrip(), read_text(_backup_of(path)).rstrip()
    except FileError:
        return False
    return text != backup and backup.startswith(text)
