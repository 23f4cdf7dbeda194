"""The player's profiles, and what can be done with one."""

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs

from prismcade.core.language import Verbatim
from prismcade.core.modding.profiles.bundle import LOCK
from prismcade.core.modding.profiles.exporting import export
from prismcade.core.modding.profiles.lock import SUFFIX
from prismcade.core.modding.profiles.manager import Profiles, Summary, fit_name, numbered
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.browser import BrowserPage, Wanted
from prismcade.core.shell.launcher.dialogs import MessageScene, TextScene
from prismcade.core.shell.launcher.importing import offer_import
from prismcade.core.shell.launcher.page import Page, Sheet
from prismcade.core.shell.launcher.waiting import Job, WaitingScene
from prismcade.core.shell.widgets import Button, Heading, Row
from prismcade.core.storage import replay

_MOST_PACKS = 10


class ProfilesPage(Page):
    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Profiles")
        self._arcade = arcade
        self._profiles: list[Summary] = []
        self._active = self._typed = ""

    def enter(self) -> None:
        super().enter()
        at, name = next((at, it.name) for at, it in enumerate(self._profiles) if it.active)
        if name != self._active:
            self._active, self._typed = name, ""
            self.menu.focus(at)

    def rows(self) -> list[Row]:
        self._profiles = Profiles(self._arcade.mods()).summaries()
        empty = "It starts with every pack off. Scores and progress are the same in all profiles."
        shared = "Look for a lock file, a bundle or a replay. You can also drop one on this window."
        return [
            *map(self._row, self._profiles),
            Heading("More"),
            Button("New profile", partial(self._ask_name, ""), hint=empty),
            Button("Import a profile", self._browse, hint=shared),
        ]

    def _row(self, profile: Summary) -> Row:
        def open() -> None:
            copy = partial(self._ask_name, profile.name)
            self.app.push(ProfilePage(self._arcade, profile, copy))

        value, color = ("In use", theme.GOOD) if profile.active else ("", "")
        row = Button(Verbatim(profile.name), open, value, color=color)
        return self.described(row, partial(_describe, self._arcade, profile))

    def _ask_name(self, copy_of: str) -> None:
        def make(name: str) -> None:
            # If it is refused, it is there to be corrected.
            self._typed = name
            self._arcade.change(
                lambda mods: Profiles(mods).new(name or ready, copy_of, use=True), "It was not made"
            )

        # A name is ready, so that one press does for a player with a pad.
        taken = {it.name.casefold() for it in self._profiles}
        ready = next(it for it in numbered(copy_of or "new") if it.casefold() not in taken)
        self.app.push(TextScene(self.app, "Name the profile", self._typed, make, example=ready))

    def _browse(self) -> None:
        wanted = Wanted("Import a profile", "Import", (SUFFIX, ".zip", replay.SUFFIX), LOCK)
        self.app.push(BrowserPage(self.app, partial(offer_import, self._arcade), wanted))


class ProfilePage(Page):
    def __init__(self, arcade: Arcade, profile: Summary, copy: Callable[[], object]) -> None:
        super().__init__(arcade.app, Verbatim(profile.name))
        self._arcade, self._profile, self._copy = arcade, profile, copy

    def rows(self) -> list[Row]:
        lock = "A small file that names each pack and its version, for a friend who can get them."
        bundle = "One zip with the packs themselves. Share only what their authors allow."
        copy = "A new profile with the same packs and settings."
        rows: list[Row] = [
            Button("Export a lock file", partial(self._export, False), hint=lock),
            Button("Export a bundle", partial(self._export, True), hint=bundle),
            Button("Copy", self._make_copy, hint=copy),
        ]
        if self._profile.active:
            return rows
        use = Button("Use this profile", self._use, color=theme.GOOD)
        hint = "Deletes it, and the packs that no other profile has. Scores and saved data stay."
        return [
            self.described(use, partial(_describe, self._arcade, self._profile)),
            *rows,
            Button("Remove", partial(self._ask_to_remove, hint), hint=hint),
        ]

    def _use(self) -> None:
        self.app.pop(self)
        self._arcade.change(lambda mods: Profiles(mods).use(self._profile.name), tell=True)

    def _make_copy(self) -> None:
        self.app.pop(self)
        self._copy()

    def _ask_to_remove(self, hint: str) -> None:
        name = self._profile.name

        def remove() -> None:
            self.app.pop(self)
            self._arcade.change(
                lambda mods: Profiles(mods).remove(name), "It was not removed", tell=True
            )

        self.app.push(MessageScene(self.app, f"Remove {name}?", [hint], ("Remove", remove)))

    def _export(self, bundled: bool) -> None:
        mods, name = self._arcade.mods(), self._profile.name
        folder = next(
            filter(os.path.isdir, (platformdirs.user_downloads_path(), mods.home)), Path()
        )
        stems = numbered(f"profile-{fit_name(name)}")
        files = (folder / f"{stem}{'.zip' if bundled else SUFFIX}" for stem in stems)
        file = next(itertools.filterfalse(os.path.lexists, files))

        def work(job: Job) -> list[str]:
            job.commit()
            return export(mods, file, bundled, name).done

        def tell(sentences: list[str]) -> None:
            self.app.push(MessageScene(self.app, "Exported", sentences, harmless=True))

        self.app.push(WaitingScene(self._arcade, "Exporting", work, tell, "It was not exported"))


def _describe(arcade: Arcade, profile: Summary, sheet: Sheet) -> None:
    names = {it.id: it.name for it in arcade.overview.packs}
    sheet.heading(Verbatim(profile.name))
    if not profile.packs:
        sheet.text("No pack is switched on.")
    for id, version in itertools.islice(profile.packs.items(), _MOST_PACKS):
        sheet.fact(names.get(id, id), version or "Damaged")
    if (count := len(profile.packs) - _MOST_PACKS) > 0:
        sheet.y += 6
        sheet.text(f"And {count} more.", theme.MUTED, 17)
