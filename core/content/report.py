"""Gathers errors and warnings, each with the file, line and key that it is about."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import attrs

from prismcade.core.content.files import Keys, Lines
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault

#: Past this many errors in one source nobody reads on, and finding near spellings gets slow.
MOST_ERRORS = 100


@attrs.frozen(eq=False, slots=False)
class Origin:
    """The table that defines or patches something."""

    source: Source
    file: str
    keys: Keys
    line: int = 0
    """Given for Python; in TOML it is looked up from the keys."""


def dotted(keys: Keys) -> str:
    """Keys as one would write them, with places in arrays counted from 1."""
    return ".".join(
        str(key + 1) if isinstance(key, int) else f'"{key[:80]}"' if ":" in key else key[:80]
        for key in keys
    )


class Report:
    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        self.errors: Counter[str] = Counter()
        """How many errors each source has."""
        self._seen: set[Fault] = set()

    def error(self, origin: Origin, keys: Keys, message: str | Callable[[], str]) -> None:
        """Note an error. A message that is costly to word may be given as a function."""
        name = origin.source.name
        if self._quiet:
            return
        if self.errors[name] < MOST_ERRORS:
            self.add(self.fault(origin, keys, message if isinstance(message, str) else message()))
        elif self.errors[name] == MOST_ERRORS:
            self.add(Fault(name, "", 0, f"Only its first {MOST_ERRORS} errors are shown."))

    def add(self, fault: Fault) -> None:
        if fault not in self._seen:
            self._seen.add(fault)
            self.faults.append(fault)
            self.errors[fault.source] += 1

    def warn(self, origin: Origin, keys: Keys, message: str) -> None:
        self.warnings.append(self.fault(origin, keys, message))

    def fault(self, origin: Origin, keys: Keys, message: str) -> Fault:
        keys, line = origin.keys + keys, origin.line
        if not line and origin.file.lower().endswith(".toml"):
            line = Lines.of(Path(origin.file)).find(keys)
        text = f"{dotted(keys)}: {message}" if keys else message
        return Fault(origin.source.name, origin.file, line, text)
