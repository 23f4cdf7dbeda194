"""Carries what one run changed into data that others may have changed too."""

import json
from typing import Any, NamedTuple

from prismcade.core.saved.values import Table, stored_key

#: Keys at the top of a table, under which numbers are merged in ways of their own.
TOTALS, HIGHEST = "totals", "highest"


class Change(NamedTuple):
    """One table, as a run began with it and as the run left it."""

    before: Table
    after: Table


def same(one: Any, other: Any) -> bool:
    """Compared as text, since 1 equals 1.0 and True, and NaN equals nothing."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def merge(before: Table, after: Table, now: Table) -> Table:
    """`now`, with each key set or deleted that differs between `before` and `after`."""
    if same(before, now):
        return after
    merged = {key: value for key, value in now.items() if key in after or key not in before}
    for key, value in after.items():
        if key not in before or not same(before[key], value):
            merged[key] = _merged(before.get(key), value, now.get(key))
    return merged


def _merged(before: Any, after: Any, now: Any) -> Any:
    """A list is one value, since a mixture of two could have gaps or be out of order."""
    keyed = any(isinstance(it, dict) and it for it in (before, after, now))
    if (
        same(before, now)
        or not keyed
        or not all(isinstance(it, dict | list) for it in (after, now))
    ):
        return after
    return merge(_by_key(before), _by_key(after), _by_key(now))


def _by_key(value: Any) -> Table:
    """A Lua table with numbers for keys is a list whenever it happens to have no gap."""
    if isinstance(value, list):
        return {stored_key(place): item for place, item in enumerate(value, 1)}
    return value if isinstance(value, dict) else {}
