"""Saved data as a person reads it."""

from collections.abc import Iterator
from typing import Any

from prismcade.core.saved.values import Table, dump, path_of, plain_key, size


def entries(table: Table, path: tuple[Any, ...] = ()) -> Iterator[tuple[str, str]]:
    """The way to each value, and the value. A list is one value."""
    for key, value in table.items():
        here = *path, plain_key(key)
        if isinstance(value, dict) and value:
            yield from entries(value, here)
        else:
            yield path_of(here).removeprefix("."), dump(value)


def amount(table: Table) -> str:
    count = size(table)
    return f"{count:,} bytes" if count < 10_000 else f"{count / 1024:,.0f} KB"
