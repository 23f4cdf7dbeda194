"""What a lock file, a bundle or a replay asks for, and the ways to get it."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from prismcade.core.errors import UserError
from prismcade.core.modding.index.sources import Sources, scratch_folder
from prismcade.core.modding.packs.manager import Outcome
from prismcade.core.modding.profiles.bundle import Shared
from prismcade.core.modding.profiles.importing import Importer
from prismcade.core.modding.profiles.lock import Pin
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade, plainly
from prismcade.core.shell.launcher.dialogs import MessageScene
from prismcade.core.shell.launcher.page import Page, Sheet
from prismcade.core.shell.launcher.waiting import Job, WaitingScene
from prismcade.core.shell.widgets import Button, Heading, Row
from prismcade.core.storage.replay import SUFFIX
from prismcade.core.storage.syncing import lock_of

_FAILURE = "It was not imported"


def offer_import(arcade: Arcade, path: Path, watch: Callable[[], object] | None = None) -> None:
    """With `watch`, the file is a replay that the player wants to see."""
    try:
        arcade.app.push(ImportPage(arcade, path, watch))
    except UserError as error:
        arcade.refuse(_FAILURE, error)


class ImportPage(Page):
    """Nothing is fetched or changed until the player asks. Raises UserError."""

    def __init__(self, arcade: Arcade, path: Path, watch: Callable[[], object] | None) -> None:
        super().__init__(
            arcade.app, "This replay needs other packs" if watch else "Import a profile"
        )
        self._arcade, self._watch, self._file = arcade, watch, path.name
        self._shared = None if path.suffix.lower() == SUFFIX else Shared(path)
        lock, title = (
            (self._shared.lock, self._shared.title) if self._shared else (lock_of(path), "")
        )
        self._sources = Sources(arcade.mods().home)
        self._searched = False
        with contextlib.ExitStack() as stack:
            self._importer = Importer(
                arcade.mods(), lock, stack.enter_context(scratch_folder()), title
            )
            self._scratch = stack.pop_all()

    def leave(self) -> None:
        self._scratch.close()

    def rows(self) -> list[Row]:
        importer, rows = self._importer, list[Row]()
        if self._searched:
            for source in importer.suggested(self._sources):
                add = Button("Add its source", partial(self._ask_to_add, source), color=theme.GOLD)
                rows.append(self.described(add, partial(_describe_source, source)))
        first = "Get them and watch" if self._watch else "Import"
        go = Button("Try again" if self._searched else first, self._gather, color=theme.GOOD)
        rows.append(self.described(go, self._describe))
        if self._searched:
            hint = "Makes the profile without the packs that are missing."
            rows.append(Button("Go on without them", partial(self._gather, skip=True), hint=hint))
        if self._watch:
            hint = "With the packs that you have on now, it may not play as it was recorded."
            rows.append(Button("Watch anyway", self._go_watch, hint=hint))
        missing = dict(zip((it.id for it in importer.missing()), importer.reasons(), strict=True))
        pins = sorted(importer.lock.packs, key=lambda it: it.id not in missing)
        packs = [self._row(it, missing.get(it.id, "")) for it in pins]
        return [*rows, Heading("Mod packs"), *packs] if packs else rows

    def _row(self, pin: Pin, reason: str) -> Row:
        failed = bool(reason) and self._searched

        def describe(sheet: Sheet) -> None:
            sheet.heading(pin.id, under=pin.source)
            sheet.text(reason if failed else "", theme.BAD, 18)
            sheet.fact("Version", pin.version)

        value = "Missing" if failed else "To install" if reason else "Ready"
        row = Button(str(pin), lambda: None, value, color=theme.BAD if failed else "")
        return self.described(row, describe)

    def _describe(self, sheet: Sheet) -> None:
        if self._searched:
            sheet.heading("Packs are missing", theme.BAD, "Nothing was changed.")
            for reason in self._importer.reasons()[:4]:
                sheet.text(reason, size=18, lines=6)
            return
        sheet.heading("New profile", under=self._file)
        sheet.text("Makes a profile with these packs, and switches to it. Your others stay.")
        if self._importer.missing() and not (self._shared and self._shared.is_bundle):
            sheet.text("Packs that you lack are downloaded from your own sources.")

    def _ask_to_add(self, source: str) -> None:
        confirm = "Add", partial(self._gather, source)
        self.app.push(MessageScene(self.app, "Add this source?", [source, _TRUST], confirm))

    def _gather(self, source: str = "", skip: bool = False) -> None:
        importer = self._importer

        def work(job: Job) -> Outcome | None:
            if source:
                self._sources.add(source, job)
            if not skip:
                if self._shared:
                    importer.unpack(self._shared, job)
                importer.fetch(self._sources, job)
                if importer.missing():
                    return None
            job.commit()
            return importer.finish(skip_missing=skip)

        self.app.push(WaitingScene(self._arcade, "Importing", work, self._done, _FAILURE))

    def _done(self, outcome: Outcome | None) -> None:
        if not outcome:
            self._searched = True
            self.enter()
            self.menu.focus(0)
            return
        self.app.pop(self)
        self._arcade.change(lambda _: Outcome(outcome.id, outcome.done[-1:]), tell=True)
        for warning in outcome.warnings[:3]:
            self.app.toast(plainly(warning), theme.GOLD)
        if self._watch:
            self._watch()

    def _go_watch(self) -> None:
        assert self._watch
        self.app.pop(self)
        self._watch()


_TRUST = "The file suggests this source. Add it only if you trust whoever runs it."


def _describe_source(source: str, sheet: Sheet) -> None:
    sheet.heading("Packs are missing", theme.BAD, "Nothing was changed.")
    sheet.text(source, theme.GOLD)
    sheet.text(_TRUST)
