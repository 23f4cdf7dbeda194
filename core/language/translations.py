"""Finds the `locale/LANG.po` files of the core, the plugins and the packs."""

import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from prismcade.core.content.paths import fold, is_junk
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault
from prismcade.core.language.codes import AUTO, ENGLISH, code_of, family, nearest, system_languages
from prismcade.core.language.phrasebook import Phrasebook
from prismcade.core.language.po import read_po

FOLDER = "locale"
CORE = Source(name="prismcade", root=Path(__file__).resolve().parents[1], stock=True)


class File(NamedTuple):
    code: str
    """Empty if its name is no language's."""
    path: Path
    source: Source


def files_of(source: Source) -> Iterator[File]:
    with contextlib.suppress(OSError):
        for folder in (it for it in source.root.iterdir() if fold(it.name) == FOLDER):
            for path in sorted(folder.iterdir()):
                if path.suffix.lower() == ".po" and not is_junk(path.name):
                    yield File(code_of(path.stem), path, source)


class Translations:
    def __init__(self, sources: Iterable[Source], names: Iterable[str] = ()) -> None:
        self._sources, self._names = tuple(sources), tuple(names)
        self._made: dict[str, Phrasebook] = {}

    @functools.cached_property
    def _files(self) -> list[File]:
        return [it for source in self._sources for it in files_of(source) if it.code]

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys((ENGLISH, *sorted(it.code for it in self._files))))

    def phrasebook(self, choice: str) -> Phrasebook:
        code = nearest(system_languages() if choice == AUTO else [choice], self.codes) or ENGLISH
        if code not in self._made:
            self._made[code] = self._make(code)
        return self._made[code]

    def _make(self, code: str) -> Phrasebook:
        # Another region's words only fill gaps, and English has none. Among the rest, what loads
        # later wins, so a pack can mend a translation.
        close = {code, family(code)}
        files = [it for it in self._files if family(it.code) == family(code)]
        files = [it for it in files if it.code in close or code != ENGLISH]
        if not files:
            return Phrasebook(code)
        read = [(it, read_po(it.path)) for it in sorted(files, key=lambda it: it.code in close)]
        problems = [
            Fault(it.source.name, it.source.label(error.file), error.line, error.reason)
            for it, po in read
            for error in po.problems[:1]
        ]
        return Phrasebook(code, (it for _, po in read for it in po.phrases), self._names, problems)
