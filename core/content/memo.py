"""Remembers stock content from one load to the next in a process.

The launcher, reloading and tests load the same stock games again and again under different packs.
Nothing outside can change how a stock definition reads, except by patching it.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from prismcade.core.content.documents import Definition
from prismcade.core.content.edits import Edit
from prismcade.core.content.names import Names

if TYPE_CHECKING:
    from prismcade.core.content.resolve import Piece


class Memo:
    """Results that were free of errors, each with the very objects that it was made from."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[Definition, str, list[Edit]]] = {}
        self._built: dict[str, tuple[list[Edit], Piece | None, Piece]] = {}

    def edits(self, definition: Definition) -> tuple[str, list[Edit]] | None:
        """A definition's parent and edits. Its data is one object until its file changes."""
        if found := self._read.get(definition.id):
            old, parent, edits = found
            if old.data is definition.data and old.code == definition.code:
                return parent, edits
        return None

    def keep_edits(self, definition: Definition, parent: str, edits: list[Edit]) -> None:
        if definition.origin.source.stock:
            self._read[definition.id] = definition, parent, edits

    def piece(self, id: str, edits: list[Edit], parent: Piece | None) -> Piece | None:
        """A piece as it is when no patch reaches it."""
        found = self._built.get(id)
        return found[2] if found and found[0] is edits and found[1] is parent else None

    def keep_piece(self, id: str, edits: list[Edit], parent: Piece | None, piece: Piece) -> None:
        if id in self._read:
            self._built[id] = edits, parent, piece


def memo_for(names: Names) -> Memo:
    """The memo for these stock ids, classes and assets. A change in any starts a new one."""
    stock = {name: source for name, source in names.sources.items() if source.stock}

    def is_stock(name: str) -> bool:
        return ":" not in name or name.partition(":")[0] in stock

    folders = {os.path.dirname(file) for each in stock.values() for file in each.files}  # noqa: PTH120
    folders.update(str(folder) for each in stock.values() for folder in (each.root, *each.assets))
    listings = set()
    for folder in folders:
        with contextlib.suppress(OSError):
            listings.add((folder, frozenset(os.listdir(folder))))  # noqa: PTH208
    classes = (*names.kinds.items(), *names.verbs.items())
    return _memo(
        (
            tuple((id, each.kind) for id, each in names.definitions.items() if is_stock(id)),
            tuple((name, cls) for name, cls in classes if is_stock(name)),
            frozenset(filter(is_stock, names.fields)),
            frozenset(listings),
            frozenset(names.implied),
        )
    )


_memo: Callable[[object], Memo] = functools.lru_cache(maxsize=4)(lambda key: Memo())
