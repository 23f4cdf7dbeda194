"""What the player has to show for each game, on pages that plugins fill in."""

from functools import partial

from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.games import is_offered, title_of
from prismcade.core.shell.launcher.page import Hint, Page, Sheet
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.widgets import Button, Heading, Row
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.progress import Entry, pages_of
from prismcade.core.storage.progress import games

_SHADOW = "#27315c"
_INKS = {"done": theme.GOOD, "hidden": theme.MUTED}
_GLIMPSE, _ACROSS = 48, 8


class ProgressPage(Page):
    menu_width = 520
    accept = "Open"

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Progress")
        self._arcade = arcade

    def rows(self) -> list[Row]:
        arcade, rows = self._arcade, list[Row]()
        modes = games(arcade.library.blueprint)
        for game, progress in arcade.progress().items():
            if not any(map(is_offered, modes[game])):
                continue
            pages, title = pages_of(progress), title_of(modes[game][0])
            rows += [Heading(title)] * bool(pages)
            for name, (summary, entries) in pages.items():
                row = Button(name, partial(self._open, game, name), summary)
                rows.append(self.described(row, partial(self._describe, name, title, entries)))
        return rows

    def _open(self, game: str, name: str) -> None:
        self.app.push(EntriesPage(self._arcade, game, name))

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("Nothing to earn")

    def _describe(self, name: str, title: str, entries: list[Entry], sheet: Sheet) -> None:
        sheet.heading(name, under=title)
        step = sheet.width / _ACROSS
        # Not all may fit, so what the player has to show comes first.
        ranked = sorted(entries, key=lambda it: (it.state != "done", it.state == "hidden"))
        shown = [it for it in ranked if it.id or not it.action][:_GLIMPSE]
        for place, entry in enumerate(shown):
            row, column = divmod(place, _ACROSS)
            x, y = sheet.x + (column + 0.5) * step, sheet.y + (row + 0.5) * step
            edge = theme.GOOD if entry.state == "done" else theme.LINE
            sheet.pen.rect(x - step / 2 + 3, y - step / 2 + 3, step - 6, step - 6, edge, 1.5, 8)
            draw_icon(sheet.pen, self._arcade, entry, x, y, step * 0.64)
        sheet.y += -(-len(shown) // _ACROSS) * step + 8


class EntriesPage(Page):
    def __init__(self, arcade: Arcade, game: str, name: str) -> None:
        super().__init__(arcade.app, name)
        self._arcade, self._game = arcade, game
        self._summary = ""
        self._entries: dict[Row, Entry] = {}

    def rows(self) -> list[Row]:
        progress = self._arcade.progress().get(self._game)
        self._summary, entries = (pages_of(progress) if progress else {}).get(self.title, ("", []))
        rows, section = list[Row](), ""
        self._entries.clear()
        for entry in entries:
            if section != (section := entry.section):
                rows.append(Heading(section))
            ink = _INKS.get(entry.state, theme.MUTED if entry.action and not entry.edit else "")
            row = Button(entry.label, partial(self._do, entry), entry.value, color=ink)
            row.icon = partial(self._icon, entry)
            self._entries[row] = entry
            rows.append(self.described(row, partial(self._describe, entry)))
        return rows

    def _icon(self, entry: Entry, pen: Painter, x: float, y: float) -> None:
        draw_icon(pen, self._arcade, entry, x, y, 30)

    def _do(self, entry: Entry) -> None:
        if entry.edit:
            self._arcade.edit(entry)
            self.app.audio.play("prismcade:pickup_sound")
            self.enter()

    def hints(self) -> list[Hint]:
        entry = self._entries.get(self.menu.focused) if self.menu.focused else None
        action = [("enter", "pad:a", entry.action)] if entry and entry.edit else []
        return [*action, super().hints()[-1]]

    def draw(self, pen: Painter) -> None:
        super().draw(pen)
        pen.title(self._summary, 1232, 58, 28, theme.GOLD, "right", 300)

    def _describe(self, entry: Entry, sheet: Sheet) -> None:
        sheet.heading(entry.label, _INKS.get(entry.state, theme.ACCENT))
        draw_icon(sheet.pen, self._arcade, entry, sheet.x + sheet.width / 2, sheet.y + 62, 104)
        sheet.y += 136
        sheet.text(entry.text, lines=5)
        if entry.share is not None:
            sheet.pen.bar(sheet.x, sheet.y, sheet.width, 8, entry.share, theme.GOLD)
            sheet.y += 24
        for label, value in entry.facts:
            sheet.fact(label, value)


def draw_icon(pen: Painter, arcade: Arcade, entry: Entry, x: float, y: float, size: float) -> None:
    """The picture of an entry's content, or else a medal."""
    body = arcade.library.blueprint.content.get(entry.id)
    if isinstance(body, Body) and body.sprite != "none":
        pen.picture(body, x, y, size, tint=_SHADOW if entry.state == "hidden" else "")
        return
    color = theme.GOLD if entry.state == "done" or entry.edit else "#66739f"
    pen.circle(x, y, size * 0.42, color, max(1.5, size * 0.06))
    points = [(0, -5), (1.2, -1.6), (4.8, -1.5), (1.9, 0.6), (2.9, 4), (0, 2)]
    points += [(-dx, dy) for dx, dy in points[-2:0:-1]]
    pen.polygon([(x + dx * size * 0.055, y + dy * size * 0.055) for dx, dy in points], color)
