"""A TOML file with a format version and a backup, which outlives crashes and damage."""

import contextlib
import errno
import itertools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs
import tomli_w

from prismcade.core.content.files import FileError, read_text, read_toml, size_text
from prismcade.core.disk.files import move, replace, sweep_drafts, wait_for

Table = dict[str, Any]
_DAMAGED = "Its keys are damaged."


@attrs.define
class Store:
    """To lose nobody's keys, `read`, edit and `write` under one lock."""

    path: Path
    format: int
    is_sound: Callable[[Table], bool]
    only_grows: bool = False
    """Such a file counts as damaged if it is just the start of its backup."""
    limit: int = 0
    """If set, the most bytes that it writes, since a larger file could not be read again."""
    damage: list[FileError] = attrs.field(factory=list, init=False)
    """What the last `read` found wrong. The next `write` sets those files aside."""
    origin: Path | None = attrs.field(default=None, init=False)
    """Whether the last `read` gave the file or its backup. None if neither."""

    @property
    def _backup(self) -> Path:
        return self.path.with_name(f"{self.path.name}.bak")

    def read(self) -> Table:
        """The file, or else its backup, or else a fresh table. A newer format is not checked."""
        self.damage, self.origin = [], None
        for path in filter(os.path.lexists, (self.path, self._backup)):
            try:
                data = self._read(path)
            except FileError as error:
                self.damage.append(error)
            else:
                self.origin = path
                return data
        return {"format": self.format}

    def write(self, data: Table) -> None:
        """Raises OSError, and then the next `read` gives what it would have given before."""
        text = self._text(data).encode(errors="replace")
        if 0 < self.limit < len(text):
            reason = f"{self.path.name} would be over the limit of {size_text(self.limit)}"
            raise OSError(errno.EFBIG, reason)
        while self.damage:
            path = Path(self.damage.pop(0).file)
            names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
            move(path, next(name for name in names if not os.path.lexists(name)))
        sweep_drafts(self.path.parent, f"{self.path.name}*")
        replace(self.path, text)
        with contextlib.suppress(OSError):
            replace(self._backup, text)

    def _text(self, data: Table) -> str:
        return tomli_w.dumps(data)

    def _parse(self, path: Path) -> Table:
        return read_toml(path)

    def _read(self, path: Path) -> Table:
        wait_for(path)
        data = self._parse(path)
        if not data or (self.only_grows and path == self.path and self._is_cut_short()):
            raise FileError(path, "The file is cut short.")
        # A file that somebody wrote by hand may lack the key.
        format = data.setdefault("format", self.format)
        if type(format) is not int:
            raise FileError(path, _DAMAGED)
        if format <= self.format and (flaw := self._flaw(data)):
            raise FileError(path, flaw)
        return data

    def _flaw(self, data: Table) -> str:
        return "" if self.is_sound(data) else _DAMAGED

    def _is_cut_short(self) -> bool:
        try:
            text, backup = read_text(self.path).rstrip(), read_text(self._backup).rstrip()
        except FileError:
            return False
        return text != backup and backup.startswith(text)
