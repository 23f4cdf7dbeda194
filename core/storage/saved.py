"""The files of saved data, one for each pack or plugin."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content.files import FileError, read_text
from prismcade.core.disk.store import Store
from prismcade.core.saved.merging import Change, merge, with_current_ids
from prismcade.core.saved.values import Table, Unstorable, checked, dump
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.lenient import Lenient

FORMAT = 1


class _JsonStore(Store):
    def _parse(self, path: Path) -> Table:
        try:
            data = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise FileError(path, f"This is not valid JSON: {error.msg}.", error.lineno) from None
        except (ValueError, RecursionError):
            raise FileError(
                path, "A number is too long, or tables are nested too deeply."
            ) from None
        if not isinstance(data, dict):
            raise FileError(path, "Its keys are damaged.")
        return data

    def _text(self, data: Table) -> str:
        return f"{dump(data)}\n"


def _is_sound(data: Table) -> bool:
    try:
        # A fresh table has only its format.
        checked(data.get("data") if len(data) > 1 else {})
    except Unstorable:
        return False
    return True


class SavedFiles:
    """Trouble with the disk is a warning, and the data is kept in memory until it can be saved."""

    def __init__(self, home: Path, warn: Callable[[str], object]) -> None:
        self.folder = home / "saved"
        self._warn = warn
        self._refused = False
        self._files: dict[str, Lenient] = {}

    def path(self, name: str) -> Path:
        # Windows reserves some bare names, such as `aux`.
        return self.folder / f"data.{name}.json"

    def read(self, name: str) -> Table:
        """A source's table as it is now."""
        if name in self._files:
            self._files[name].reload()
        elif not any(os.path.lexists(f"{self.path(name)}{end}") for end in ("", ".bak")):
            return {}
        table: Table = self._file(name).data.get("data", {})
        return table

    def start(self, blueprint: Blueprint, options: Options) -> Options:
        """The options of a run that starts from the data as it is now."""
        tables = {name: self.read(name) for name in sorted(blueprint.requires)}
        return attrs.evolve(options, saved=tuple((k, dump(it)) for k, it in tables.items() if it))

    def finish(self, run: Run) -> None:
        """Merge what a run changed. Call it once."""
        for name, change in run.saved.changes().items():
            self._merge(name, change, run.blueprint.renamed)

    @property
    def failed(self) -> bool:
        """Whether something that was to be saved is not on the disk."""
        return self._refused or any(file.pending for file in self._files.values())

    def retry(self) -> None:
        for file in self._files.values():
            file.retry()

    def _merge(self, name: str, change: Change, renamed: Mapping[str, str]) -> None:
        def edit(data: dict[str, Any]) -> None:
            try:
                data["data"] = checked(
                    merge(*change, with_current_ids(data.get("data", {}), renamed))
                )
            except Unstorable as error:
                self._refused = True
                self._warn(f"{name}: with another run's changes, {error}. The earlier data stays.")

        self._file(name).change(edit)

    def _file(self, name: str) -> Lenient:
        if name not in self._files:
            self._files[name] = Lenient(_JsonStore(self.path(name), FORMAT, _is_sound), self._warn)
        return self._files[name]
