"""Patterns: short stretches of track, drawn as text, and the search for the ways through them.

A pattern names its colours `a`, `b` and `c`, and holds every field that it takes to pass it. So
patterns can follow each other in any order, in any colours, whatever the runner comes in with.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Annotated, ClassVar, NamedTuple

import attrs

from prismcade import Content, Ref
from prismcade.plugins.runner.hues import Slots
from prismcade.plugins.runner.track import LANES

LETTERS = "abc"
EMPTY = "."
BARRIER = "="
SHUFFLE = "~"
CHANGES = "?"
PRISM, POWER_UP = "*", "+"
SLIDES = {"<": -1, ">": 1}
_MOST_ROWS = 64

#: Whatever the runner may hold; "" is an empty slot, or a colour that the pattern does not use.
EVERY_HAND = frozenset(
    Slots(first, second)
    for first in ("", *LETTERS)
    for second in ("", *LETTERS)
    if first != second or not first
)


class Line(NamedTuple):
    """One row of a pattern: a cell for each lane, its marks, and the prize in each lane."""

    cells: tuple[str, ...]
    marks: str = ""
    prizes: tuple[str, ...] = ("",) * LANES


@lru_cache(maxsize=4096)
def meet(slots: Slots, cell: str) -> Slots | None:
    """The slots after running through a cell, or None if that ends the run."""
    if cell == EMPTY:
        return slots
    if len(cell) == 1:
        return slots.take(cell)
    return slots if slots.passes(cell.removeprefix(BARRIER)) else None


@lru_cache(maxsize=1024)
def survivors(rows: tuple[frozenset[str], ...]) -> tuple[frozenset[Slots], ...] | None:
    """For each row, the slots with which a runner can leave it and still pass all the rest.

    None if there is any hand that cannot get through.
    """
    after = [EVERY_HAND]
    for cells in reversed(rows):
        after.append(
            frozenset(s for s in EVERY_HAND if any(meet(s, cell) in after[-1] for cell in cells))
        )
    return tuple(reversed(after[:-1])) if after[-1] == EVERY_HAND else None


def _read_line(text: str) -> Line:
    words = text.split()
    prizes = [it[-1] if it[-1] in (PRISM, POWER_UP) else "" for it in words[:LANES]]
    cells = [it.removesuffix(prize) or EMPTY for it, prize in zip(words, prizes, strict=False)]
    marks = words[LANES:]
    if len(cells) < LANES or not set(marks) <= {SHUFFLE, CHANGES, *SLIDES}:
        raise ValueError(
            f"rows has {text.strip()[:60]!r}: expected {LANES} cells, and then only ~, ?, < or >"
        )
    for cell in cells:
        if not re.fullmatch(r"\.|=?([abc])(?!\1)[abc]?", cell):
            raise ValueError(
                f"rows has the cell {cell[:20]!r}: expected '.', a field such as 'a' or 'ab', or "
                "a barrier such as '=a' or '=ab'. It may end in * or +"
            )
    return Line(tuple(cells), "".join(marks), tuple(prizes))


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Pattern(Content):
    """A stretch of track. Its colours are drawn anew each time, and it may be mirrored."""

    pool: ClassVar[str] = "runner:patterns"

    rows: str
    """As it looks on the screen, so the runner meets the last line first. Each line has five
    cells: `.` is empty, `a`, `b` and `c` are fields of the primaries, `ab` is a field of their
    mixture, and `=a` or `=ab` is a barrier. `*` adds a prism to a cell, and `+` a power-up. After
    the cells, `~` shuffles the line, `<` or `>` slides it sideways, and `?` shows it one lane out
    until it is close."""
    zone: Annotated[str, Ref("runner:zone")] = ""
    """The zone that it belongs to. With none, it is familiar in all."""

    def __attrs_post_init__(self) -> None:
        lines = self.lines
        if not 0 < len(lines) <= _MOST_ROWS:
            raise ValueError(f"rows must have 1 to {_MOST_ROWS} lines, not {len(lines)}")
        if survivors(tuple(frozenset(line.cells) for line in lines)) is None:
            raise ValueError(
                "rows cannot always be passed: the runner may arrive in any colour, so put the "
                "fields that each barrier needs on lines below it"
            )

    @property
    def lines(self) -> tuple[Line, ...]:
        """In the order that the runner meets them."""
        return _read_lines(self.rows)


@lru_cache(maxsize=1024)
def _read_lines(rows: str) -> tuple[Line, ...]:
    return tuple(_read_line(text) for text in reversed(rows.splitlines()) if text.strip())
