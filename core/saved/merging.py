"""Carries what one run changed into data that others may have changed too."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from prismcade.core.saved.values import Table, stored_key

#: Keys at the top of a table, under which numbers are merged in ways of their own.
TOTALS, HIGHEST = "totals", "highest"

Rule = Callable[[Any, Any, Any], Any]
"""What becomes of a number that was `before`, that a run left as `after`, and that is `now`."""


class Change(NamedTuple):
    """One table, as a run began with it and as the run left it."""

    before: Table
    after: Table


def same(one: Any, other: Any) -> bool:
    """Compared as text, since 1 equals 1.0 and True, and NaN equals nothing."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def settle(before: Table, after: Table, now: Table, resumed: bool = False) -> Table:
    """`now`, with a run's changes. One that was `resumed` may have begun long ago, so what it has
    added to any number is added to what others have made of that since."""
    merged = merge(before, after, now, _added if resumed else None)
    for key, rule in ((TOTALS, _added), (HIGHEST, _higher)):
        counted = _counted(before.get(key), after.get(key), now.get(key), rule)
        if isinstance(counted, dict):
            merged = {**merged, key: counted}
    return merged


def merge(before: Table, after: Table, now: Table, rule: Rule | None = None) -> Table:
    """`now`, with each key set or deleted that differs between `before` and `after`."""
    if same(before, now):
        return after
    merged = {key: value for key, value in now.items() if key in after or key not in before}
    for key, value in after.items():
        if key not in before or not same(before[key], value):
            merged[key] = _merged(before.get(key), value, now.get(key), rule)
    return merged


def _merged(before: Any, after: Any, now: Any, rule: Rule | None) -> Any:
    """A list is one value, since a mixture of two could have gaps or be out of order."""
    if same(before, now):
        return after
    if rule and all(type(it) in (int, float) for it in (before or 0, after, now)):
        return rule(before or 0, after, now)
    keyed = any(isinstance(it, dict) and it for it in (before, after, now))
    if not keyed or not all(isinstance(it, dict | list) for it in (after, now)):
        return after
    return merge(_by_key(before), _by_key(after), _by_key(now), rule)


def _counted(before: Any, after: Any, now: Any, rule: Rule) -> Any:
    """Here, what is missing counts as 0."""
    values = before, after, now
    if same(before, now) or same(before, after):
        return after if same(before, now) else now
    if all(isinstance(it, int | float | None) for it in values):
        return rule(*(it or 0 for it in values))
    if not all(isinstance(it, dict | list | None) for it in values):
        return after
    old, new, it = map(_by_key, values)
    found = {key: _counted(old.get(key), new.get(key), it.get(key), rule) for key in {**it, **new}}
    return {key: value for key, value in found.items() if value is not None}


def _added(before: float, after: float, now: float) -> float:
    total = now + (after - before)
    return total if abs(total) < 2**63 else float(total)


def _higher(_: float, after: float, now: float) -> float:
    return max(after, now)


def _by_key(value: Any) -> Table:
    """A Lua table with numbers for keys is a list whenever it happens to have no gap."""
    if isinstance(value, list):
        return {stored_key(place): item for place, item in enumerate(value, 1)}
    return value if isinstance(value, dict) else {}
