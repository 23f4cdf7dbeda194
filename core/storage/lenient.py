"""Keeps a store for a game that must go on: trouble with the disk is only a warning."""

import os
from collections.abc import Callable

from prismcade.core.disk.files import locked
from prismcade.core.disk.store import Store, Table


class Lenient:
    """Each change is made to the file as it is on disk then, so nobody else's keys are lost."""

    def __init__(self, store: Store, warn: Callable[[str], object]) -> None:
        self._store, self._warn = store, warn
        self._lock = store.path.with_name(f".{store.path.stem}.lock")
        self._unsaved: list[Callable[[Table], object]] = []
        self.reload()

    def reload(self) -> None:
        """Take in what others have saved since."""
        self.data = self._load()
        for each in self._unsaved:
            each(self.data)
        if self._store.damage:
            self._save()

    @property
    def pending(self) -> bool:
        """Whether a change could not be saved yet."""
        return bool(self._unsaved)

    def change(self, edit: Callable[[Table], object]) -> None:
        """Edit and save. If saving fails, `data` has the edit, and the next save tries it again."""
        edit(self.data)
        self._unsaved.append(edit)
        self._save()

    def retry(self) -> None:
        """Save the changes that could not be saved before, if there are any."""
        if self._unsaved:
            self._save()

    def _save(self) -> None:
        try:
            with locked(self._lock):
                data = self._load()
                for each in self._unsaved:
                    each(data)
                self._store.write(data)
        except OSError as error:
            path, reason = self._store.path, error.strerror or error
            self._warn(f"{path.name} cannot be saved in {path.parent}: {reason}.")
        else:
            self.data, self._unsaved = data, []

    def _load(self) -> Table:
        store = self._store
        data = store.read()
        if store.damage:
            afresh = "There is no good backup, so it starts afresh."
            outcome = "Its backup is used." if store.origin else afresh
            self._warn(f"{store.damage[0]} The file is set aside. {outcome}")
        if data["format"] <= store.format:
            return data
        newer = store.path
        store.path = newer.with_suffix(f".format-{store.format}{newer.suffix}")
        self._warn(
            f"{newer.name} is from a newer Prismcade, so this one saves to {store.path.name}."
        )
        if os.path.lexists(store.path):
            return self._load()
        return {**(data if store.is_sound(data) else {}), "format": store.format}
