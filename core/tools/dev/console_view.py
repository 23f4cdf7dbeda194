"""How the console, an entity's card and the latest prints look."""

import itertools
from collections.abc import Reversible, Sequence
from typing import NamedTuple

from prismcade.core.shell import theme
from prismcade.core.shell.line_editor import LineEditor
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.text import measure, wrap
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.tools.dev.transcript import Entry

ROWS, FOLDED = 10, 1
_TEXT, _ROW, _MARGIN = 16, 19, 16
_BOTTOM, _INPUT = VIEW[1] - 24, 30
_WIDTH = VIEW[0] - 2 * _MARGIN
#: Of one entry. The terminal has the rest.
_LONGEST, _MOST_LINES = 10_000, 200
_INDENT, _TAB = 8, 140
_CARD, _LABEL, _CARD_TOP = 400, 76, 96
_FEED_WIDTH, _FEED_ROWS, _FEED_SECONDS = 460, 8, 8


class Row(NamedTuple):
    label: str
    """What came before a tab, in a table."""
    indent: float
    text: str
    color: str


def top_of(rows: int) -> float:
    """Where a console that shows so many rows begins."""
    return _BOTTOM - _INPUT - rows * _ROW - 12


def _rows(entry: Entry, width: float) -> list[Row]:
    rows = []
    whole = entry.text[:_LONGEST] + f"   (×{entry.count:,})" * (entry.count > 1)
    for line in whole.split("\n")[:_MOST_LINES]:
        label, tab, text = ("", "", line) if entry.printed else line.rpartition("\t")
        indent = _TAB if tab else min(len(text) - len(text.lstrip(" ")), 20) * _INDENT
        # Wrapping makes one space of many, so what `print` puts between values has to be seen.
        for place, part in enumerate(
            wrap(text.replace("\t", " · "), _TEXT, width - indent) or [""]
        ):
            rows.append(Row("" if place else label, indent, part, entry.color))
    return rows


def last_rows(entries: Reversible[Entry], count: int, width: float = _WIDTH) -> list[Row]:
    backwards = (row for entry in reversed(entries) for row in reversed(_rows(entry, width)))
    return list(itertools.islice(backwards, count))[::-1]


def _draw_rows(pen: Painter, rows: Sequence[Row], left: float, bottom: float) -> None:
    for place, row in enumerate(rows):
        y = bottom - (len(rows) - place - 0.5) * _ROW
        pen.text(row.label, left, y, _TEXT, theme.TEXT, width=_TAB - 8)
        pen.text(row.text, left + row.indent, y, _TEXT, row.color)


def draw_transcript(pen: Painter, entries: Reversible[Entry], count: int, scrolled: int) -> None:
    top = top_of(count)
    pen.rect(0, top, VIEW[0], VIEW[1] - top, f"{theme.BACKGROUND}ee")
    pen.rect(0, top, VIEW[0], 2, theme.LINE)
    rows = last_rows(entries, count + scrolled + 1)
    hidden = len(rows) > count + scrolled
    _draw_rows(pen, rows[hidden:][:count], _MARGIN, _BOTTOM - _INPUT - 4)
    hints = ["Page Up"] * hidden + ["Page Down"] * bool(scrolled)
    hints.append("F2 Unfold" if count == FOLDED else "F2 Fold")
    pen.text("   ".join(hints), VIEW[0] - _MARGIN, top - 10, 13, theme.MUTED, "right")


def draw_line(pen: Painter, prompt: str, line: LineEditor, caret: bool) -> None:
    top = _BOTTOM - _INPUT
    middle, left = top + _INPUT / 2, _MARGIN + measure(prompt, _TEXT) + 8
    pen.rect(0, top, VIEW[0], _INPUT, theme.PANEL)
    pen.text(prompt, _MARGIN, middle, _TEXT, theme.GOLD)
    before = line.before[-250:]
    while measure(before, _TEXT) > _WIDTH - left - 40:
        before = before[8:]
    pen.text(before + line.after[:250], left, middle, _TEXT)
    if caret:
        pen.rect(left + measure(before, _TEXT) + 1, top + 6, 2, _INPUT - 12, theme.GOLD)


def draw_card(pen: Painter, title: str, facts: Sequence[tuple[str, str]], avoid: float) -> None:
    """It keeps to the right, unless it would cover the place `avoid` there."""
    rows = [
        ("" if place else label, part)
        for label, value in facts
        for place, part in enumerate(wrap(value, 15, _CARD - _LABEL - 28)[:4])
    ]
    step = min(18, (top_of(ROWS) - _CARD_TOP - 72) / len(rows))
    left = VIEW[0] - _CARD - _MARGIN
    left = _MARGIN if avoid > left - 40 else left
    pen.panel(left, _CARD_TOP, _CARD, 50 + len(rows) * step)
    pen.text(title, left + 14, _CARD_TOP + 22, 18, theme.ACCENT, width=_CARD - 28)
    for place, (label, text) in enumerate(rows):
        y = _CARD_TOP + 48 + place * step
        pen.text(label, left + 14, y, 15, theme.MUTED)
        pen.text(text, left + 14 + _LABEL, y, 15)


def draw_feed(pen: Painter, entries: Reversible[Entry], now: float) -> None:
    """What has lately been printed or answered, while the console is closed."""
    latest = itertools.islice(reversed(entries), _FEED_ROWS)
    recent = [it for it in latest if now - it.time < _FEED_SECONDS][::-1]
    if rows := last_rows(recent, _FEED_ROWS, _FEED_WIDTH - 20):
        width = max(it.indent + measure(it.text, _TEXT) for it in rows) + 20
        left, bottom, height = VIEW[0] - _MARGIN - width, VIEW[1] - 96, len(rows) * _ROW + 10
        pen.rect(left, bottom - height, width, height, f"{theme.BACKGROUND}d0")
        _draw_rows(pen, rows, left + 10, bottom - 5)
