"""The files of saved data, one for each pack or plugin."""

import json
import os
import re
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content.files import FileError, read_text
from prismcade.core.disk.store import Store
from prismcade.core.errors import UserError
from prismcade.core.saved.merging import HIGHEST, TOTALS, Change, settle
from prismcade.core.saved.renaming import thaw, with_current_ids
from prismcade.core.saved.values import LIMIT, Table, Unstorable, check_size, checked, dump, freeze
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.journal import Entry, Journal, abandoned
from prismcade.core.storage.kept import MOST, KeptRuns
from prismcade.core.storage.lenient import Lenient
from prismcade.core.storage.recorder import AUTOSAVE, Recorder
from prismcade.core.storage.replay import Replay

FORMAT = 1
#: Beside its table, a file has a copy for each run that is kept.
_LARGEST_FILE = (MOST + 6) * LIMIT
#: Reading a large table holds up a frame, so that is done more seldom: this share of the time.
_AUTOSAVE_SHARE = 1 / 500


class _JsonStore(Store):
    def _parse(self, path: Path) -> Table:
        try:
            data = json.loads(read_text(path, _LARGEST_FILE))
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


def _receipts(data: Table) -> Table:
    return paid if isinstance(paid := data.get("paid"), dict) else {}


class SavedFiles:
    """For one run at a time: `start` or `take_up`, then `follow`, `autosave` and `finish`.

    Trouble with the disk is a warning, and the data is kept in memory until it can be saved.
    """

    def __init__(self, home: Path, warn: Callable[[str], object]) -> None:
        self.folder = home / "saved"
        self.kept = KeptRuns(home, warn)
        self._warn = warn
        self._recorder: Recorder | None = None
        self._paid: set[str] = set()
        """The sources that have had something of the run that was last taken up."""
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

    def edit(
        self, name: str, change: Callable[[dict[Any, Any]], object], renamed: Mapping[str, str]
    ) -> None:
        """Change a source's table between runs. `change` is called more than once, each time on a
        fresh copy, and last while no other process can write."""

        def edit(data: Table) -> None:
            change(table := thaw(with_current_ids(data.get("data", {}), renamed), renamed))
            data["data"] = freeze(table, "saved")

        self._rescue()
        self._file(name).change(edit)

    def take_up(self, replay: Replay, path: Path) -> bool:
        """Whether a replay is one of the kept runs. If it is, no other process can have it
        until `finish` or `put_down`. Raises UserError if one does now."""
        self._rescue()
        if not self.kept.path(replay.run):
            return False
        self._journal = Journal(self.folder, replay.run)
        try:
            self._journal.claim()
        except TimeoutError:
            self.put_down()
            raise UserError("That run is being played in another window.") from None
        except OSError:
            pass  # The merge will tell of a disk that is in trouble.
        if not (own := self.kept.holds(replay.run, path)):
            self.put_down()
        for name in self.names():
            self._read(name)
        self._paid = {name for name, it in self._files.items() if replay.run in _receipts(it.data)}
        return own

    def put_down(self) -> None:
        """Leave the run that was taken up as it was."""
        self._journal.close(keep=self._journal.path.exists())
        self._journal = Journal(self.folder)

    def follow(self, recorder: Recorder) -> None:
        """The present run is kept by this recorder, so it may be continued."""
        self._recorder, self._due = recorder, time.monotonic() + AUTOSAVE
        if self._journal.run != recorder.id:
            self._journal = Journal(self.folder, recorder.id)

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
        entry = self._entry(run, final=False)
        self._due = began + max(AUTOSAVE, (time.monotonic() - began) / _AUTOSAVE_SHARE)
        # Waiting for the disk would drop frames.
        self._saver = threading.Thread(target=self._journal.write, args=(entry,), name="autosave")
        self._saver.start()

    def finish(self, run: Run) -> None:
        """Merge what a run changed."""
        if self._saver:
            self._saver.join()
        entry, self._recorder = self._entry(run, final=True), None
        journal, self._journal = self._journal, Journal(self.folder)
        self._rescue()
        journal.write(entry)
        self._merge(journal, entry)

    def _entry(self, run: Run, final: bool) -> Entry:
        recorder = self._recorder
        if recorder and recorder.guest:
            return Entry({}, {}, open=not final)
        changes, resumed = (
            dict(run.saved.changes(report=final)),
            bool(recorder and recorder.resumed),
        )
        failed = run.guard.off.union(it.source for it in run.guard.faults)
        # A table that is back as the run began with it was not so when the run was left.
        for name in (self._paid & run.blueprint.requires.keys()) - failed if resumed else ():
            start = run.saved.at_start(name)
            changes.setdefault(name, Change(start, start))
        open = recorder is not None and not (final and run.outcome != "timeout")
        return Entry(changes, run.blueprint.renamed, open, resumed)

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
            self._merge_one(name, change, entry, journal.run)
        self._unmerged.append(journal)
        self._close_journals()

    def _close_journals(self, last: bool = False) -> None:
        """What no file has taken by the end is left in its journal, for the next start."""
        pending = any(file.pending for file in self._files.values())
        while self._unmerged and (last or not pending):
            self._unmerged.pop(0).close(keep=pending)

    def _merge_one(self, name: str, change: Change, entry: Entry, run: str) -> None:
        """The file says what it has had of each run that could be merged again: after a crash, or
        once the run is continued. That is the table as the run left it, or true for everything."""
        problem, (before, after) = "", change

        def edit(data: Table) -> None:
            nonlocal problem
            paid = _receipts(data)
            if (last := with_current_ids(paid.get(run), entry.renamed)) is True:
                return
            # What was once the highest stays so, though a crash has set the run back.
            since = dict(last if isinstance(last, dict) else before)
            since.pop(HIGHEST, None)
            since |= {HIGHEST: before[HIGHEST]} if HIGHEST in before else {}
            now = with_current_ids(data.get("data", {}), entry.renamed)
            try:
                merged = settle(since, after, now, entry.resumed)
                data["data"], problem = check_size(merged, "saved"), ""
            except Unstorable as error:
                problem = str(error)
                return
            data["paid"] = {id: it for id, it in paid.items() if self._may_return(id)}
            if entry.open or entry.resumed or TOTALS in after:
                data["paid"][run] = after if entry.open else True
            if not data["paid"]:
                del data["paid"]

        self._file(name).change(edit)
        if problem:
            self._refused = True
            self._warn(f"{name}: With another run's changes, {problem}. The earlier data stays.")

    def _may_return(self, run: str) -> bool:
        return bool(self.kept.path(run)) or os.path.lexists(Journal(self.folder, run).path)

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
