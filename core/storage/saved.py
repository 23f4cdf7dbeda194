"""The files of saved data, one for each pack or plugin."""

import json
import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from prismcade.core.content.files import FileError, read_text
from prismcade.core.disk.store import Store
from prismcade.core.saved.merging import Change, merge
from prismcade.core.saved.renaming import with_current_ids
from prismcade.core.saved.values import Table, Unstorable, check_size, checked, dump
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.journal import Entry, Journal, abandoned
from prismcade.core.storage.lenient import Lenient
from prismcade.core.storage.recorder import AUTOSAVE

FORMAT = 1
#: Reading a large table holds up a frame, so that is done more seldom: this share of the time.
_AUTOSAVE_SHARE = 1 / 500


class _JsonStore(Store):
    def _parse(self, path: Path) -> Table:
        try:
            data = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise FileError(path, f"This is not valid JSON: {error.msg}.", error.lineno) from None
        except (ValueError, RecursionError):
            raise FileError(path, "A number is too long, or a table too deep.") from None
        if not isinstance(data, dict):
            raise FileError(path, "It holds no table.")
        return data

    def _text(self, data: Table) -> str:
        return f"{dump(data)}\n"

    def _flaw(self, data: Table) -> str:
        return _flaw(data)


def _flaw(data: Table) -> str:
    """A table that starts afresh has only its format."""
    try:
        checked(data.get("data") if len(data) > 1 else {}, "data")
    except Unstorable as error:
        return f"{error}."
    return ""


class SavedFiles:
    """For one run at a time: `start`, `autosave` and `finish`.

    Trouble with the disk is a warning, and the data is kept in memory until it can be saved.
    """

    def __init__(self, home: Path, warn: Callable[[str], object]) -> None:
        self.folder = home / "saved"
        self._warn = warn
        self._refused = False
        self._files: dict[str, Lenient] = {}
        self._journal = Journal(self.folder)
        self._unmerged: list[Journal] = []
        self._saver: threading.Thread | None = None
        self._due = 0.0

    @property
    def failed(self) -> bool:
        """Whether something that was to be saved is not on the disk."""
        return self._refused or any(file.pending for file in self._files.values())

    def names(self) -> list[str]:
        """The sources that have a file, whether they are installed or not."""
        self._rescue()
        found = (re.match(r"data\.([\w-]+)\.", it.name) for it in self.folder.glob("data.*.json*"))
        return sorted({it[1] for it in found if it})

    def read(self, name: str) -> Table:
        """A source's table as it is now."""
        self._rescue()
        return self._read(name)

    def reset(self, name: str) -> None:
        self._rescue()
        self._file(name).change(lambda data: data.update(data={}))

    def start(self, blueprint: Blueprint, options: Options) -> Options:
        """The options of a run that starts from the data as it is now."""
        self._rescue()
        self._due = time.monotonic() + AUTOSAVE
        tables = {name: self._read(name) for name in sorted(blueprint.requires)}
        return attrs.evolve(options, saved=tuple((k, dump(it)) for k, it in tables.items() if it))

    def autosave(self, run: Run) -> None:
        """Call it between ticks. Now and then it notes the changes so far, in case of a crash."""
        began = time.monotonic()
        if began < self._due or (self._saver and self._saver.is_alive()):
            return
        entry = Entry(run.saved.changes(report=False), run.blueprint.renamed)
        self._due = began + max(AUTOSAVE, (time.monotonic() - began) / _AUTOSAVE_SHARE)
        # Waiting for the disk would drop frames.
        self._saver = threading.Thread(target=self._journal.write, args=(entry,), name="autosave")
        self._saver.start()

    def finish(self, run: Run) -> None:
        """Merge what a run changed."""
        if self._saver:
            self._saver.join()
        entry = Entry(run.saved.changes(), run.blueprint.renamed)
        journal, self._journal = self._journal, Journal(self.folder)
        self._rescue()
        journal.write(entry)
        self._merge(journal, entry)

    def retry(self) -> None:
        """Save what could not be saved before. It is the last try."""
        for file in self._files.values():
            file.retry()
        self._close_journals(last=True)

    def _rescue(self) -> None:
        for journal, entry in abandoned(self.folder, self._warn):
            self._merge(journal, entry)

    def _merge(self, journal: Journal, entry: Entry) -> None:
        for name, change in entry.changes.items():
            self._merge_one(name, change, entry.renamed)
        self._unmerged.append(journal)
        self._close_journals()

    def _close_journals(self, last: bool = False) -> None:
        """What no file has taken by the end is left in its journal, for the next start."""
        pending = any(file.pending for file in self._files.values())
        while self._unmerged and (last or not pending):
            self._unmerged.pop(0).close(keep=pending)

    def _merge_one(self, name: str, change: Change, renamed: Mapping[str, str]) -> None:
        problem = ""

        def edit(data: Table) -> None:
            nonlocal problem
            merged = merge(*change, with_current_ids(data.get("data", {}), renamed))
            try:
                data["data"], problem = check_size(merged, "saved"), ""
            except Unstorable as error:
                problem = str(error)

        self._file(name).change(edit)
        if problem:
            self._refused = True
            self._warn(f"{name}: With another run's changes, {problem}. The earlier data stays.")

    def _read(self, name: str) -> Table:
        if name in self._files:
            self._files[name].reload()
        elif not any(os.path.lexists(f"{self._path(name)}{end}") for end in ("", ".bak")):
            return {}
        table: Table = self._file(name).data.get("data", {})
        return table

    def _path(self, name: str) -> Path:
        # Windows reserves some bare names, such as `aux`.
        return self.folder / f"data.{name}.json"

    def _file(self, name: str) -> Lenient:
        if name not in self._files:
            store = _JsonStore(self._path(name), FORMAT, lambda data: not _flaw(data))
            self._files[name] = Lenient(store, self._warn)
        return self._files[name]


class Rehearsal(SavedFiles):
    """Its runs start from the player's data and hand their changes on, but no file takes them."""

    def __init__(self, home: Path, warn: Callable[[str], object]) -> None:
        super().__init__(home, warn)
        self.changed: dict[str, Table] = {}

    def autosave(self, run: Run) -> None:
        pass

    def finish(self, run: Run) -> None:
        self.changed |= {name: it.after for name, it in run.saved.changes().items()}

    def _read(self, name: str) -> Table:
        return self.changed[name] if name in self.changed else super()._read(name)
