"""The mods screen: packs and plugins, their conflicts, and installing."""

import sys
from functools import partial

from prismcade.core.content.patches import Conflict
from prismcade.core.content.shapes import shown
from prismcade.core.language import Verbatim
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.browser import BrowserPage
from prismcade.core.shell.launcher.mod_rows import Folder
from prismcade.core.shell.launcher.page import SIDEWAYS, Hint, Page, Sheet
from prismcade.core.shell.launcher.source import SourcePage, Subject, subjects
from prismcade.core.shell.widgets import Button, Choice, Heading, Row
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Mode

_INSTALL = (
    "Drop a pack's zip or folder on this window, or choose this to look for one. A pack is data, "
    "art and sandboxed Lua: any Python in it is never run."
)
_PROFILES = "A profile is a set of packs with their settings. Keep several, or share one."
_SOURCES = "Add a web address or a folder, to find packs there and keep them up to date."


class ModsPage(Page):
    def __init__(self, arcade: Arcade, mode: Mode | None = None) -> None:
        """`mode` is the one that was chosen, which can be exported."""
        super().__init__(arcade.app, "Mods")
        # It is slow to import, and the launcher's first frame does without it.
        from prismcade.core.shell.launcher.fetcher import Fetcher

        self.arcade, self._fetcher = arcade, Fetcher(arcade)
        self._updates: dict[str, str] = {}
        self._mode = mode
        for warning in arcade.overview.warnings:
            self.app.toast(warning.message, theme.GOLD)

    def rows(self) -> list[Row]:
        everyone = subjects(self.arcade)
        self._updates = {id: it.version for id, it in self._fetcher.market().updates().items()}
        name = Verbatim(self.arcade.overview.profile)
        rows: list[Row] = [Button("Profile", self._open_profiles, name, _PROFILES)]
        rows += self._source_rows()
        rows += [Heading("Mod packs"), *(self._row(it) for it in everyone if it.pack)]
        browse = partial(BrowserPage, self.app, self.arcade.open)
        rows.append(Button("Install a pack", lambda: self.app.push(browse()), hint=_INSTALL))
        if conflicts := self.arcade.overview.conflicts:
            rows += [Heading("Conflicts: pick the winner"), *map(self._conflict, conflicts)]
        plugins = [self._row(it) for it in everyone if not it.pack]
        return [*rows, Heading("Games and plugins"), *plugins, *self._export()]

    def _export(self) -> list[Row]:
        if not (mode := self._mode) or getattr(sys, "frozen", False):
            return []
        from prismcade.core.shell.launcher.export import ExportPage

        hint = "Makes the chosen game a program for people who have no Python."
        return [Button("Export", lambda: self.app.push(ExportPage(self.arcade, mode)), hint=hint)]

    def _open_profiles(self) -> None:
        from prismcade.core.shell.launcher.profiles import ProfilesPage

        self.app.push(ProfilesPage(self.arcade))

    def _source_rows(self) -> list[Row]:
        from prismcade.core.shell.launcher.index_pages import BrowsePage, SourcesPage

        fetcher = self._fetcher
        count = len(fetcher.sources.addresses)
        sources = Button(
            "Sources", lambda: self.app.push(SourcesPage(fetcher)), str(count), _SOURCES
        )
        if not count:
            return [sources]
        find = partial(fetcher.refresh, lambda: self.app.push(BrowsePage(fetcher)))
        due, color = (str(len(self._updates)), theme.GOLD) if self._updates else ("", "")
        return [
            Button("Find packs", find, hint="Asks your sources what they offer."),
            Button("Updates", fetcher.update, due, "Asks your sources for newer versions.", color),
            sources,
        ]

    def _row(self, subject: Subject) -> Row:
        def open() -> None:
            self.app.push(SourcePage(self.arcade, subject))

        if subject.id == STOCK:
            return self.described(Button(subject.name, open), subject.describe)
        switch = partial(self.arcade.switch, subject.id)
        note = subject.note
        if (version := self._updates.get(subject.id)) and not subject.errors:
            note = f"New: {version}", theme.GOLD
        row = Folder(subject.name, subject.on, switch, open, note)
        return self.described(row, subject.describe)

    def _conflict(self, conflict: Conflict) -> Row:
        arcade = self.arcade
        names = {it.id: it.name for it in arcade.overview.packs}

        def prefer(winner: str) -> None:
            arcade.change(lambda mods: mods.prefer(winner, [conflict]))

        def describe(sheet: Sheet) -> None:
            sheet.heading("Conflict", theme.GOLD, conflict.id)
            sheet.text(
                f"These packs each set '{conflict.field}' of {name}, and only one value can stand."
            )
            history = arcade.overview.catalog.history(conflict.id)
            values = {it.source: it.value for it in history if it.field == conflict.field}
            for id in sorted(conflict.sources):
                color = theme.GOOD if id == conflict.winner else theme.MUTED
                value = shown(values[id]).removesuffix(".0") if id in values else "its own"
                value = f"{value} (wins)" if id == conflict.winner else value
                sheet.fact(names.get(id, id), value, color)

        name = arcade.overview.catalog.all[conflict.id].name
        row = Choice(
            f"{name}: {conflict.field}",
            sorted(conflict.sources),
            lambda: conflict.winner,
            prefer,
            show=lambda id: names.get(id) or str(id),
        )
        return self.described(row, describe)

    def hints(self) -> list[Hint]:
        if isinstance(self.menu.focused, Folder):
            return [(*SIDEWAYS, "Off, on"), ("enter", "pad:a", "Open"), super().hints()[-1]]
        return super().hints()
