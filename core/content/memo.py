"""Remembers what the stock content came to, between loads and between processes.

Nothing outside can change how a stock definition reads, except by patching it. On disk the memo is
treated as bytecode is: it lies among the package's own, so whoever could forge it could as well
change the code; it goes by the times and sizes of the files; and it may be lost at any moment.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import os
import pickle
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import attrs
import cattrs

from prismcade.core.content.documents import ContentFile, Definition
from prismcade.core.content.edits import Edit
from prismcade.core.content.source import Source

if TYPE_CHECKING:
    from prismcade.core.content.resolve import Piece

_Value = TypeVar("_Value", bound=Sized)

_CORE = Path(__file__).parents[1]
#: Python that is newer than this, in nanoseconds, may not be what this process has imported.
_SETTLED = time.time_ns() - 5 * 10**9


class _Stamp(NamedTuple):
    path: str
    changed: int
    size: int


class Memo:
    """Results that were free of errors, for one state of the stock sources."""

    def __init__(self) -> None:
        self.files: dict[str, ContentFile] = {}
        self._read: dict[str, tuple[Definition, str, list[Edit]]] = {}
        self._built: dict[str, tuple[list[Edit], Piece]] = {}

    def __len__(self) -> int:
        return len(self.files) + len(self._read) + len(self._built)

    def edits(self, definition: Definition) -> tuple[str, list[Edit]] | None:
        """A definition's parent and edits."""
        found = self._read.get(definition.id)
        return found[1:] if found and found[0].data is definition.data else None

    def keep_edits(self, definition: Definition, parent: str, edits: list[Edit]) -> None:
        if definition.origin.source.stock:
            self._read[definition.id] = definition, parent, edits

    def piece(self, id: str, edits: list[Edit], parent: Piece | None) -> Piece | None:
        """A piece as it is when no patch reaches it."""
        found = self._built.get(id)
        return found[1] if found and found[0] is edits and found[1].parent is parent else None

    def keep_piece(self, id: str, edits: list[Edit], piece: Piece) -> None:
        """The child of a patched piece is no longer all stock."""
        if id in self._read and (not piece.parent or self.holds(piece.parent)):
            self._built[id] = edits, piece

    def holds(self, piece: Piece) -> bool:
        """Whether a piece is all stock."""
        found = self._built.get(piece.content.id)
        return found is not None and found[1] is piece


class _Key(NamedTuple):
    """All that stock content depends on, besides the core."""

    sources: tuple[str, ...]
    implied: tuple[tuple[str, str], ...]
    names: tuple[object, ...]
    stamps: tuple[_Stamp, ...]


@contextlib.contextmanager
def recall(
    sources: Collection[Source], classes: Iterable[tuple[str, type]], fields: Iterable[str]
) -> Iterator[tuple[Memo, Callable[..., dict[str, str]]]]:
    """The memo for loading these sources with these kinds and verbs, and `_Shelf.digests`."""
    stock = {source.name: source for source in sources if source.stock}

    def is_stock(name: str) -> bool:
        return ":" not in name or name.partition(":")[0] in stock

    files = tuple(str(file) for each in stock.values() for file in each.files)
    folders = {str(folder) for each in stock.values() for folder in (each.root, *each.assets)}
    folders.update(map(os.path.dirname, files))
    key = _Key(
        sources=tuple(stock),
        implied=tuple(pair for source in sources for pair in source.implied),
        names=(
            files,
            tuple((it.kind, it.name) for each in stock.values() for it in each.inline),
            tuple((name, cls) for name, cls in classes if is_stock(name)),
            tuple(sorted(filter(is_stock, fields))),
        ),
        stamps=_stamps(folders),
    )
    shelf = _shelf(key)
    yield shelf.memo.value, shelf.digests
    shelf.memo.save()
    shelf.memo.place = None  # After the first load, content may hold what runs have worked out.


class _Shelf:
    """All that is kept for one state of the stock sources."""

    def __init__(self, key: _Key) -> None:
        place = _place(key)
        self.memo = _Kept(Memo(), place, "content")
        self._digests = _Kept[dict[str, str]]({}, place, "digests")

    def digests(
        self, stock: Collection[str], work: Mapping[str, Callable[[], str]]
    ) -> dict[str, str]:
        """The results of some work, of which those with a name in `stock` are kept."""
        kept = self._digests.value
        kept |= {name: it() for name, it in work.items() if name in stock and name not in kept}
        self._digests.save()
        return {name: kept[name] if name in stock else it() for name, it in work.items()}


_shelf = functools.lru_cache(maxsize=4)(_Shelf)


class _Place(NamedTuple):
    file: Path
    version: bytes


def _place(key: _Key) -> _Place | None:
    """Where on disk things are kept, if they can be."""
    with contextlib.suppress(Exception):
        others = (*_CORE.parent.glob("*.py"), attrs.__file__, cattrs.__file__)
        code = (*_stamps([str(_CORE)]), *sorted(_stamp(str(it)) for it in others))
        if key.sources and all(it.changed < _SETTLED for it in (*key.stamps, *code)):
            name = hashlib.sha256(ascii((key.sources, key.implied)).encode()).hexdigest()[:8]
            bytecode = Path(importlib.util.cache_from_source(__file__))
            version = hashlib.sha256(ascii((key, code)).encode()).digest()
            return _Place(bytecode.with_suffix(f".{name}.pickle"), version)
    return None


class _Kept(Generic[_Value]):
    """A collection that only grows, and its file."""

    def __init__(self, empty: _Value, place: _Place | None, name: str) -> None:
        self.value = empty
        self.place = place and place._replace(file=place.file.with_suffix(f".{name}.pickle"))
        if self.place:
            # Whatever is wrong with the file or its folder, everything is then worked out again.
            with contextlib.suppress(Exception), self.place.file.open("rb") as file:
                if file.read(len(self.place.version)) == self.place.version:
                    self.value = pickle.load(file)
        self._stored = len(self.value)

    def save(self) -> None:
        if self.place is None or len(self.value) == self._stored or sys.dont_write_bytecode:
            return
        self._stored, part = len(self.value), self.place.file.with_suffix(f".{os.getpid()}.pickle")
        with contextlib.suppress(Exception):
            try:
                with part.open("wb") as stream:
                    stream.write(self.place.version)
                    pickle.dump(self.value, stream, pickle.HIGHEST_PROTOCOL)
                part.replace(self.place.file)
            finally:
                part.unlink(missing_ok=True)


def _stamp(path: str) -> _Stamp:
    status = os.stat(path)  # noqa: PTH116
    return _Stamp(path, status.st_mtime_ns, status.st_size)


def _stamps(folders: Iterable[str]) -> tuple[_Stamp, ...]:
    """Of every file in these folders, and below them."""
    waiting, stamps = sorted(folders), []
    for folder in waiting:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file():
                    stamps.append(_stamp(entry.path))
                elif entry.is_dir() and entry.name != "__pycache__" and entry.path not in waiting:
                    waiting.append(entry.path)
    return tuple(sorted(stamps))
