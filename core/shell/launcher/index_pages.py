"""The pages on which a player keeps sources, and looks through what they offer."""

from collections.abc import Callable
from functools import partial

from prismcade.core.errors import UserError
from prismcade.core.language import Verbatim
from prismcade.core.modding.index.format import Release
from prismcade.core.modding.index.market import Market, Offer
from prismcade.core.modding.index.transfer import amount
from prismcade.core.modding.packs.manifest import API
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.dialogs import MessageScene, TextScene
from prismcade.core.shell.launcher.fetcher import Fetcher
from prismcade.core.shell.launcher.icons import Icons
from prismcade.core.shell.launcher.page import Hint, Page, Sheet
from prismcade.core.shell.widgets import Button, Heading, Row

#: A menu looks at each of its rows in every frame.
MOST_SHOWN = 500
_ADD = (
    "A source is a web address or a folder with an index of packs. Prismcade comes with none: "
    "add those of people that you trust."
)
_INDEX = "Makes a folder of packs' zips a source, which you can add here or put on any web host."


class SourcesPage(Page):
    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__(fetcher.arcade.app, "Sources")
        self._fetcher = fetcher
        self._typed = self._folder = ""

    def rows(self) -> list[Row]:
        rows: list[Row] = [Button("Add a source", self._ask_to_add, hint=_ADD)]
        for address in self._fetcher.sources.addresses:
            label = address if len(address) <= 44 else f"{address[:24]}…{address[-19:]}"
            row = Button(Verbatim(label), partial(self._ask_to_remove, address), "Remove")
            count = len({it.id for it in self._fetcher.sources.index(address)})
            rows.append(self.described(row, partial(_describe_source, address, count)))
        return [*rows, Heading("More"), Button("Index a folder", self._ask_to_index, hint=_INDEX)]

    def _ask_to_index(self) -> None:
        def index(folder: str) -> None:
            self._folder = folder
            if folder.strip():
                self._fetcher.publish(folder)

        self.app.push(TextScene(self.app, "Index a folder", self._folder, index, 1000))

    def _ask_to_add(self) -> None:
        example = "https://example.org/packs"
        self.app.push(TextScene(self.app, "Add a source", self._typed, self._add, 1000, example))

    def _add(self, address: str) -> None:
        def browse() -> None:
            self._typed = ""
            self.app.push(BrowsePage(self._fetcher))

        # If it fails, it is there to be corrected.
        self._typed = address
        if address.strip():
            self._fetcher.add(address, browse)

    def _ask_to_remove(self, address: str) -> None:
        def remove() -> None:
            try:
                self._fetcher.sources.remove(address)
            except UserError as error:
                self._fetcher.arcade.refuse("It was not removed", error)
            self.enter()

        words = [Verbatim(address), "The packs that came from it stay installed."]
        self.app.push(MessageScene(self.app, "Remove this source?", words, ("Remove", remove)))


def _describe_source(address: str, count: int, sheet: Sheet) -> None:
    sheet.heading("Source")
    sheet.text(Verbatim(address), size=18, lines=8)
    sheet.fact("Packs", str(count))


class BrowsePage(Page):
    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__(fetcher.arcade.app, "Find packs")
        self._fetcher, self._words = fetcher, ""
        self._icons = Icons(fetcher.sources)
        self._verbs: dict[Row | None, str] = {}

    def leave(self) -> None:
        self._icons.close()

    def rows(self) -> list[Row]:
        hint = "Looks in names, descriptions and authors."
        rows: list[Row] = [Button("Search", self._ask_for_words, Verbatim(self._words), hint)]
        self._verbs.clear()
        offers = (market := self._fetcher.market()).search(self._words)
        rows += [self._row(it, market) for it in offers[:MOST_SHOWN]]
        if not offers:
            rows.append(Heading("No pack matches.", color=theme.MUTED))
        elif (count := len(offers) - MOST_SHOWN) > 0:
            rows.append(Heading(f"And {count} more.", color=theme.MUTED))
        return rows

    def _ask_for_words(self) -> None:
        def search(words: str) -> None:
            self._words, self.menu.index = words.strip(), 1
            self.enter()

        self.app.push(TextScene(self.app, "Search", self._words, search))

    def _row(self, offer: Offer, market: Market) -> Row:
        release, value, color = offer.release, offer.release.version, ""
        verb, press = _best(offer, self._fetcher)
        if len(market.releases(release.id, release.source)) > 1:
            verb, press = "Open", partial(self._open, release)
        if offer.update:
            value, color = "Update", theme.GOLD
        elif offer.here and offer.here.version == release.version:
            value, color = "Installed", theme.GOOD
        row = Button(release.manifest.name, press, value, color=color)
        row.icon = lambda pen, x, y: pen.picture(self._icons.get(release), x, y, 30)
        self._verbs[row] = verb
        return self.described(row, partial(_describe, offer, self._icons))

    def _open(self, release: Release) -> None:
        self.app.push(VersionsPage(self._fetcher, release, self._icons))

    def hints(self) -> list[Hint]:
        self.accept = self._verbs.get(self.menu.focused, "Select")
        return super().hints()


class VersionsPage(Page):
    """Each version of a pack that one source has, so that a player can also go back."""

    def __init__(self, fetcher: Fetcher, best: Release, icons: Icons) -> None:
        super().__init__(fetcher.arcade.app, best.manifest.name)
        self._fetcher, self._best, self._icons = fetcher, best, icons

    def rows(self) -> list[Row]:
        market, id, source = self._fetcher.market(), self._best.id, self._best.source
        here, update = market.packs.get(id), market.updates().get(id)
        offer = Offer(self._best, here, bool(update and update.source == source))
        verb, press = _best(offer, self._fetcher)
        newest = here and here.version == self._best.version
        best = Button("Installed" if newest else verb, press, color=theme.GOOD)
        rows = [self.described(best, partial(_describe, offer, self._icons)), Heading("Version")]
        for release in market.releases(id, source)[:MOST_SHOWN]:
            have = here and here.version == release.version
            value, color = ("Installed", theme.GOOD) if have else ("Install", "")
            install = partial(self._fetcher.install, release, exactly=True)
            row = Button(Verbatim(release.version), install, value, color=color)
            describe = partial(_describe, Offer(release, here, False), self._icons)
            rows.append(self.described(row, describe))
        return rows


def _best(offer: Offer, fetcher: Fetcher) -> tuple[str, Callable[[], None]]:
    """What gets the best version that fits, and the word for that."""
    if offer.update:
        return "Update", partial(fetcher.update, offer.release.id)
    return "Install", partial(fetcher.install, offer.release)


def _describe(offer: Offer, icons: Icons, sheet: Sheet) -> None:
    release, pack = offer.release, offer.release.manifest
    sheet.heading(pack.name, under=f"{pack.id}  ·  {pack.version}")
    if pack.api > API:
        sheet.text("It needs a newer Prismcade.", theme.BAD)
    if release.icon:
        sheet.picture(icons.get(release), 84)
    sheet.text(pack.description, size=19, lines=5 if release.icon else 9)
    sheet.fact("Installed", offer.here.version if offer.here else "", theme.GOOD)
    sheet.fact("Authors", ", ".join(pack.authors))
    sheet.fact("Needs", ", ".join(pack.requires))
    sheet.fact("Size", amount(release.zip.size))
    sheet.fact("Source", Verbatim(release.source))
    sheet.fact("Licence", pack.license)
