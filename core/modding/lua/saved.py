"""`game.saved`. It is an ordinary table in Lua, which is filled once and read when it is wanted.

Neither runs any of the mod's code, nor counts against its instructions.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from lupa import lua54

from prismcade.core.modding.lua.sandbox import Sandbox
from prismcade.core.saved.merging import merge
from prismcade.core.saved.values import Contents, Table, Unstorable, freeze, plain_key
from prismcade.core.sim.runtime.saved import SavedData

_NOUNS = {"function": "a function", "thread": "a coroutine"}


def attach(sandbox: Sandbox, saved: SavedData, renamed: Mapping[str, str], shared: bool) -> None:
    """Fill a new sandbox's table. It is `shared` if its source has Python too."""
    start = saved.at_start(sandbox.name)
    # After a live reload, it goes on from what the sandbox before it had.
    with contextlib.suppress(KeyError, Unstorable):
        start = saved.readers[sandbox.name]()
    if start:
        _fill(sandbox, start, renamed)
    # Lua cannot tell an empty list from an empty table, and must not be taken to have changed one.
    as_filled = _read(sandbox) if shared else start

    def read() -> Table:
        if sandbox.fault:
            return dict(saved.at_start(sandbox.name))
        return merge(as_filled, _read(sandbox), start)

    saved.readers[sandbox.name] = read


def _fill(sandbox: Sandbox, start: Table, renamed: Mapping[str, str]) -> None:
    heirs = set(renamed.values())
    with sandbox.unlimited(b"saved") as (top, _, _, new_table, old_ids, take_old_keys):

        def fill(table: Any, stored: Table | list[Any]) -> Any:
            if isinstance(stored, list):
                for place, item in enumerate(stored, 1):
                    table[place] = value(item)
                return table
            for key, item in stored.items():
                table[_to_lua(plain_key(key))] = value(item)
            if not heirs.isdisjoint(stored):
                take_old_keys(table)
            return table

        def value(item: Any) -> Any:
            return fill(new_table(), item) if isinstance(item, dict | list) else _to_lua(item)

        fill(top, start)
        for old, id in renamed.items():
            old_ids[_to_lua(old)] = _to_lua(id)


def _to_lua(value: Any) -> Any:
    return value.encode(errors="surrogateescape") if type(value) is str else value


def _from_lua(value: Any) -> Any:
    return value.decode(errors="surrogateescape") if type(value) is bytes else value


def _read(sandbox: Sandbox) -> Table:
    with sandbox.unlimited(b"saved") as (table, keys_of, rawget, *_):

        def entries(table: Any, keys: list[Any]) -> Iterator[tuple[Any, Any]]:
            return ((_from_lua(key), _from_lua(rawget(table, key))) for key in keys)

        def opener(value: Any) -> Contents | str:
            if (kind := lua54.lua_type(value)) != "table":
                return _NOUNS.get(kind, "no plain value")
            identity, found = keys_of(value)
            if found is None:
                return "an entity" if identity == b"e" else "one of the game's objects"
            keys = sorted(found.values(), key=_order)
            is_list = all(type(key) is int and key == at for at, key in enumerate(keys, 1))
            return Contents(identity, is_list and bool(keys), entries(value, keys))

        return freeze(table, "game.saved", opener)


def _order(key: Any) -> tuple[int, Any]:
    """That of `pairs`."""
    rank = {int: 0, float: 0, bytes: 1, bool: 2}.get(type(key))
    return (3, 0) if rank is None else (rank, key)
