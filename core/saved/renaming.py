"""Keeps old ids, from `renamed_from`, working in saved data.

A run finds today's id in place of each old one. Code that still writes the old id as a key has to
reach the same entry, so a table with such a key answers to both.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from prismcade.core.saved.values import Table, plain_key


def with_current_ids(value: Any, renamed: Mapping[str, str]) -> Any:
    """A stored value with today's id for each old one. A key stays if the new one is taken."""
    if not renamed:
        return value
    if isinstance(value, dict):
        table: Table = {}
        for key, item in value.items():
            new = renamed.get(key, key)
            table[key if new in value or new in table else new] = with_current_ids(item, renamed)
        return table
    if isinstance(value, list):
        return [with_current_ids(item, renamed) for item in value]
    return renamed.get(value, value) if isinstance(value, str) else value


def thaw(stored: Table, renamed: Mapping[str, str] = {}) -> dict[Any, Any]:
    """A stored table as Python has it."""
    heirs = set(renamed.values())

    def plain(value: Any) -> Any:
        if not isinstance(value, dict):
            return [plain(item) for item in value] if isinstance(value, list) else value
        table = {plain_key(key): plain(item) for key, item in value.items()}
        return table if heirs.isdisjoint(value) else _WithOldKeys(table.items(), renamed)

    table: dict[Any, Any] = plain(stored)
    return table


class _WithOldKeys(dict[Any, Any]):
    _renamed: Mapping[str, str] = {}

    def __init__(self, entries: Iterable[tuple[Any, Any]], renamed: Mapping[str, str]) -> None:
        super().__init__(entries)
        self._renamed = renamed

    def _key(self, key: Any) -> Any:
        return key if super().__contains__(key) else self._renamed.get(key, key)

    def __contains__(self, key: object) -> bool:
        return super().__contains__(self._key(key))

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self._key(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(self._key(key), value)

    def __delitem__(self, key: Any) -> None:
        super().__delitem__(self._key(key))

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(self._key(key), default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        return super().setdefault(self._key(key), default)

    def pop(self, key: Any, *default: Any) -> Any:
        return super().pop(self._key(key), *default)
