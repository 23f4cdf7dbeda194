"""Bounds what a pack multiplies as it loads: selectors by pieces, a parent by its children."""

from collections import Counter
from typing import Any

from prismcade.core.content.report import Origin, Report

MOST_VALUES = 2_000_000
"""How many values a pack's keys and patches may set, and its content inherit."""
EDIT = 5
"""What an edit counts for, besides the values that it leaves."""


class Overdrawn(Exception):
    """A pack is over the limit. That has been reported, and the attempt at loading is over."""


class Allowance:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._spent: Counter[str] = Counter()

    def spend(self, origin: Origin, count: int, data: Any = ()) -> None:
        """Count so many, and every value in some data, against whoever wrote a table."""
        source = origin.source
        if not source.pack:
            return
        self._spent[source.name] += count + size(data)
        if self._spent[source.name] > MOST_VALUES:
            message = f"The pack sets or inherits over the limit of {MOST_VALUES:,} values."
            advice = "Use fewer or narrower selectors, or smaller parents."
            self._report.error(origin, (), f"{message} {advice}")
            raise Overdrawn


def size(data: Any) -> int:
    if isinstance(data, dict):
        return sum(map(size, data.values()))
    return sum(map(size, data)) if isinstance(data, list | tuple) else 1
