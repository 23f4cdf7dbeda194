"""Gathers the summary of a run, and sets it in columns."""

from collections.abc import Iterator
from typing import NamedTuple

from prismcade.core.language.english import worded
from prismcade.core.shell import theme
from prismcade.core.shell.badges import draw_badge
from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import arrow
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.words import measure
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import Body, Gear
from prismcade.core.sim.model.inputs import SEAT_COLORS
from prismcade.core.sim.model.locks import locked
from prismcade.core.sim.model.summary import Entry, Sections, Summary
from prismcade.core.sim.run import Run
from prismcade.core.storage.wording import clock

_HEADING, _LINE, _TILE, _TILE_ROW, _INSET, _TABS = 38, 29, 50, 62, 20, 40
_UNDER = 23
_MOST_WEAPONS, _MOST_EARNED = 7, 40


def summarize(run: Run, player: Entity, final: bool) -> Sections:
    """What holds for any game, as the `summary` hook has changed it."""
    sections: Sections = {"": []}
    summary = Summary(player, final, sections, run.prefabs.resolve)
    if final:
        _add_figures(run, summary)
    run.dispatch.observe("summary", summary)
    return {name: entries for name, entries in sections.items() if entries}


def _add_figures(run: Run, summary: Summary) -> None:
    result, content, player = run.result(), run.blueprint.content, summary.player
    cast = {it.content.id for it in run.world.party}
    summary.line("", "Time", clock(result["ticks"]))
    if player.level > 1:
        summary.line("", "Level", int(player.level))
    if kills := sum(count for id, count in result["killed"].items() if id not in cast):
        summary.line("", "Defeated", kills)
    if taken := result["damage_taken"][run.world.seat_of(player) - 1]:
        summary.line("", "Damage taken", max(1, round(taken)))
    _add_earned(run, summary)
    dealt = [
        (amount, body)
        for id, amount in result["damage"].items()
        if isinstance(body := content[id], Body)
        and (isinstance(body, Gear) or body.team == "player")
    ]
    dealt.sort(key=lambda entry: -entry[0])
    # A character that does all the damage itself has nothing to be compared with.
    if len(dealt) > 1 or any(isinstance(body, Gear) for _, body in dealt):
        total = sum(amount for amount, _ in dealt)
        title = "Damage dealt by all" if run.options.players > 1 else "Damage dealt"
        for amount, body in dealt[:_MOST_WEAPONS]:
            figure = f"{amount:,.0f}  ·  {amount / (total or 1):.0%}"
            summary.line(title, body.name, figure, body.id, amount / (dealt[0][0] or 1))


def _add_earned(run: Run, summary: Summary) -> None:
    content, fresh = run.blueprint.content, run.locks.fresh
    opened = [id for id, key in locked(content, run.locks.before).items() if key.id in fresh]
    for id in opened[:_MOST_EARNED]:
        summary.line("Unlocked", content[id].name, worded(content[id].kind), id)
    for id in [it for it in fresh if it in content][:_MOST_EARNED]:
        summary.line("Achievements", content[id].name)


def page_keys(devices: Devices) -> tuple[str, str]:
    """What turns the page back and on, on the device in use."""
    back, on = ("pad:left_shoulder", "pad:right_shoulder") if devices.pad else ("q", "e")
    return devices.label(back), devices.label(on)


class _Row(NamedTuple):
    height: float
    heading: str = ""
    entries: tuple[Entry, ...] = ()


class _Page(NamedTuple):
    seat: int
    columns: list[list[_Row]]


class SummaryView:
    """Each player's sections flow down columns, and on to further pages."""

    def __init__(
        self,
        run: Run,
        sheets: list[Sections],
        box: tuple[float, float, float, float],
        columns: int,
    ) -> None:
        """`sheets` has the sections of each seat."""
        self._run, self._sheets = run, sheets
        self.empty = not any(sheets) and len(sheets) < 2
        self._lay_out(box, columns)

    def move(self, box: tuple[float, float, float, float], columns: int) -> None:
        if (box, columns) != (self._box, self._columns):
            self._lay_out(box, columns)

    def _lay_out(self, box: tuple[float, float, float, float], columns: int) -> None:
        self._box, self._columns, sheets = box, columns, self._sheets
        self._width = (box[2] - _INSET) / columns - _INSET
        self._at = 0
        self._pages = self._paginate(sheets, box[3] - _INSET)
        if len(self._pages) > 1:
            self._pages = self._paginate(sheets, box[3] - _INSET - _TABS)

    @property
    def seat(self) -> int:
        """Whose page is showing, from 1."""
        return self._pages[self._at].seat

    def _paginate(self, sheets: list[Sections], height: float) -> list[_Page]:
        pages = []
        for seat, sections in enumerate(sheets, 1):
            columns = self._flow(sections, height)
            if len(columns) < self._columns:  # Shorter columns fill the page better.
                tallest = max((self._height(it) for it in sections.values()), default=height)
                trials = (self._flow(sections, it) for it in range(int(tallest), int(height), 30))
                columns = next((it for it in trials if len(it) <= self._columns), columns)
            starts = range(0, len(columns), self._columns)
            pages += [_Page(seat, columns[at : at + self._columns]) for at in starts]
        return pages

    def _flow(self, sections: Sections, height: float) -> list[list[_Row]]:
        """A section goes under those of the last column, or else of another on that page which has
        the room. It is split only if no column can hold it."""
        columns: list[list[_Row]] = [[]]

        def room(column: list[_Row]) -> float:
            return height - sum(row.height for row in column)

        for name, entries in sections.items():
            heading, needed = _Row(_HEADING, name), self._height(entries)
            page = columns[(len(columns) - 1) // self._columns * self._columns :]
            column = next((it for it in page[::-1] if not it or room(it) >= needed), None)
            if column is None:
                columns.append(column := [])
            column.append(heading)
            for row in self._rows(entries):
                if room(column) < row.height:
                    columns.append(column := [heading])
                column.append(row)
        return columns

    def _height(self, entries: list[Entry]) -> float:
        return _HEADING + sum(row.height for row in self._rows(entries))

    def _is_long(self, entry: Entry) -> bool:
        """Whether its value needs a line of its own."""
        needed = measure(entry.label, 17) + measure(entry.value, 16) + 32 * bool(entry.id)
        return bool(entry.label and entry.value) and needed > self._width

    def _rows(self, entries: list[Entry]) -> Iterator[_Row]:
        tiles, across = [it for it in entries if it.tile], int(self._width / _TILE)
        for at in range(0, len(tiles), across):
            yield _Row(_TILE_ROW, entries=tuple(tiles[at : at + across]))
        for entry in (it for it in entries if not it.tile):
            yield _Row(
                _LINE + 8 * (entry.share is not None) + _UNDER * self._is_long(entry),
                entries=(entry,),
            )

    def handle(self, event: Event) -> bool:
        """Returns whether the event turned the page."""
        x, y, width, height = self._box
        step = (event.command == "next") - (event.command == "previous")
        if event.click and event.inside(x, y + height - _TABS, width, _TABS):
            step = 1 if event.x > x + width / 2 else -1
        self._at = (self._at + step) % len(self._pages)
        return bool(step) and len(self._pages) > 1

    def draw(self, pen: Painter, keys: tuple[str, str], filled: float = 1) -> None:
        """`keys` turn the page back and on. Gauges are `filled` to a share of their values."""
        x, top, _, _ = self._box
        several = self._run.options.players > 1
        pen.panel(*self._box, SEAT_COLORS[self.seat - 1] if several else theme.LINE)
        for number, column in enumerate(self._pages[self._at].columns):
            left, y = x + _INSET + number * (self._width + _INSET), top + _INSET / 4
            for row in column:
                if not row.entries:
                    pen.text(row.heading.upper(), left, y + 24, 15, theme.PINK, width=self._width)
                elif row.entries[0].tile:
                    self._tiles(pen, row.entries, left, y)
                else:
                    self._line(pen, row.entries[0], left, y + _LINE / 2, filled)
                y += row.height
        if len(self._pages) > 1:
            self._tabs(pen, keys, several)

    def _body(self, id: str) -> Body | None:
        found = self._run.blueprint.content.get(id)
        return found if isinstance(found, Body) and found.sprite != "none" else None

    def _tiles(self, pen: Painter, entries: tuple[Entry, ...], x: float, y: float) -> None:
        for number, entry in enumerate(entries):
            middle = x + (number + 0.5) * _TILE - 3
            if body := self._body(entry.id):
                pen.picture(body, middle, y + 23, 36)
            pen.text(entry.label, middle, y + 52, 13, theme.GOLD, "center", _TILE - 4)

    def _line(self, pen: Painter, entry: Entry, x: float, y: float, filled: float) -> None:
        right, body = x + self._width, self._body(entry.id)
        if body:
            pen.picture(body, x + 12, y, 24)
            x += 32
        if self._is_long(entry):
            pen.text(entry.label, x, y, 17, width=right - x)
            y += _UNDER
            pen.text(entry.value, x, y, 15, theme.MUTED, width=right - x)
        else:
            used = pen.measure(entry.value, 16)
            pen.text(entry.label, x, y, 17, width=max(1, right - x - used - 6))
            pen.text(entry.value, right, y, 16, theme.MUTED, "right", right - x)
        if entry.share is not None:
            color = body.color if body else theme.ACCENT
            pen.bar(x, y + 12, right - x, 5, entry.share * filled, color)

    def _tabs(self, pen: Painter, keys: tuple[str, str], several: bool) -> None:
        x, y, width, height = self._box
        y += height - _TABS / 2 - 2
        words = f"{self._at + 1} / {len(self._pages)}"
        pen.rect(x + _INSET, y - _TABS / 2, width - 2 * _INSET, 1, theme.LINE)
        arrow(pen, x + _INSET + 6, y, -1, theme.MUTED)
        pen.text(keys[0], x + _INSET + 20, y, 16, theme.MUTED)
        arrow(pen, x + width - _INSET - 6, y, 1, theme.MUTED)
        pen.text(keys[1], x + width - _INSET - 20, y, 16, theme.MUTED, "right")
        if several:
            name = [it.content.name for it in self._run.world.party[self.seat - 1 : self.seat]]
            words = "  ·  ".join((*name, words))
            left = x + (width - min(pen.measure(words, pen.enlarged(17)), width / 2)) / 2
            draw_badge(pen, self.seat, left - 20, y, 20)
        pen.text(words, x + width / 2, y, 17, theme.TEXT, "center", width / 2)
