"""One pack or plugin: its errors, its settings and each piece of its content."""

import itertools
from collections.abc import Callable
from functools import partial

import attrs

from prismcade.core import language
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import SettingValue
from prismcade.core.errors import Fault, stack_lines
from prismcade.core.exported import program
from prismcade.core.language.english import in_plural, worded
from prismcade.core.modding.packs.manager import Listing
from prismcade.core.modding.packs.manifest import Setting
from prismcade.core.saved.wording import amount, entries
from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade, plainly
from prismcade.core.shell.launcher.dialogs import MessageScene, TextScene
from prismcade.core.shell.launcher.games import title_of
from prismcade.core.shell.launcher.mod_rows import icon_body, setting_row
from prismcade.core.shell.launcher.page import Page, Sheet
from prismcade.core.shell.widgets import Button, Heading, Row, Toggle
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Body, Content, Mode

#: A slider is saved once it has rested this long, since each save checks all content again.
_REST = 0.5
#: The order of the kinds that players care most about. Others follow.
_FIRST = ("mode", "character", "boss", "enemy", "weapon", "item")
_SAVED_ROWS = 11
_PLACES = {
    "stock": "comes with Prismcade",
    "copied": "copied into the mods folder",
    "elsewhere": "From another profile",
}


@attrs.frozen(kw_only=True)
class Subject:
    """A pack or a plugin, as the mods screens show it."""

    id: str
    name: str
    on: bool
    pack: Listing | None
    pieces: list[Content]
    pieces_off: int
    errors: list[Fault]
    warnings: list[Fault]
    say: Callable[[str], str] = str
    """Translates the words of a pack that is off."""

    @property
    def note(self) -> tuple[str, str]:
        if count := len(self.errors):
            return f"{count} error{'s' * (count > 1)}", theme.BAD
        if count := len(self.warnings):
            return f"{count} warning{'s' * (count > 1)}", theme.GOLD
        if self.on and self.pieces_off:
            return f"{self.pieces_off} off", theme.GOLD
        return self.pack.version if self.pack else "", ""

    def describe(self, sheet: Sheet) -> None:
        manifest = self.pack.manifest if self.pack else None
        about = [self.id]
        if self.pack:
            about += [self.pack.version, _PLACES.get(self.pack.place, "")]
        if manifest and manifest.authors:
            about.append(f"by {', '.join(manifest.authors)}")
        sheet.heading(self.name.partition(": ")[0], under="  ·  ".join(filter(None, about)))
        if self.pack and self.pack.icon and not self.errors:
            sheet.picture(icon_body(self.id, self.pack.icon), 84)
        sheet.text(
            self.say(manifest.description if manifest else ""), lines=4 if self.errors else 8
        )
        if self.id == STOCK:
            sheet.text("The sounds, shots and rules that all games build on.")
        for faults, color in ((self.errors, theme.BAD), (self.warnings, theme.GOLD)):
            for fault in faults[:3]:
                sheet.text(plainly(fault), color, 18, lines=5)
        sheet.fact("Needs", ", ".join(manifest.requires) if manifest else "")
        self._show_cast(sheet)
        for kind, pieces in self.by_kind().items():
            sheet.fact(in_plural(kind), str(len(pieces)))

    def _show_cast(self, sheet: Sheet) -> None:
        everyone = (piece for pieces in self.by_kind().values() for piece in pieces)
        cast = [it for it in everyone if isinstance(it, Body) and "." in it.sprite][:8]
        if cast and sheet.y + 64 < sheet.bottom:
            for number, body in enumerate(cast):
                sheet.pen.picture(
                    body, sheet.x + (number + 0.5) * sheet.width / 8, sheet.y + 26, 46
                )
            sheet.y += 68

    def by_kind(self) -> dict[str, list[Content]]:
        kinds: dict[str, list[Content]] = {kind: [] for kind in _FIRST}
        for piece in self.pieces:
            kinds.setdefault(piece.kind, []).append(piece)
        return {kind: pieces for kind, pieces in kinds.items() if pieces}


def subjects(arcade: Arcade) -> list[Subject]:
    """Every pack, and then every plugin, whether it is on, off or broken."""
    overview, library = arcade.overview, arcade.library
    packs = {it.id: it for it in overview.packs}
    faults = [*library.faults, *arcade.faults]
    named = (*overview.catalog.all, *overview.off, *(it.source for it in library.faults))
    ids = [*(it.name for it in library.catalog.sources), *(it.partition(":")[0] for it in named)]
    # A switch that outlived its pack names no plugin.
    gone = {it.partition(":")[0] for it in overview.off if ":" in it}
    gone -= {it.provenance.source for it in overview.catalog.all.values()}
    gone.update(program().hidden)
    found = []
    for id in (*packs, *sorted({*ids} - {*packs} - gone, key=lambda it: (it == STOCK, it))):
        pack = packs.get(id)
        pieces = [it for it in overview.catalog.all.values() if it.provenance.source == id]
        title = next((title_of(it) for it in pieces if isinstance(it, Mode) and it.default), "")
        own = [it for it in faults if it.source.partition(":")[0] == id]
        say = language.of_pack(id, pack.path).whole if pack and not pack.enabled else str
        found.append(
            Subject(
                id=id,
                name=say(pack.name) if pack else "Shared kit" if id == STOCK else title or id,
                on=pack.enabled if pack else id not in overview.off,
                pack=pack,
                pieces=pieces,
                pieces_off=sum(it.id in overview.catalog.off for it in pieces),
                errors=list(dict.fromkeys([*(pack.errors if pack else ()), *own])),
                warnings=list(pack.warnings if pack else ()),
                say=say,
            )
        )
    return found


class SourcePage(Page):
    def __init__(self, arcade: Arcade, subject: Subject) -> None:
        super().__init__(arcade.app, subject.name)
        self.arcade = arcade
        self._subject = subject
        self._unsaved: dict[str, SettingValue] = {}
        self._rested = 0.0

    def rows(self) -> list[Row]:
        old = self._subject
        subject = self._subject = next((it for it in subjects(self.arcade) if it.id == old.id), old)
        self.title = subject.name
        rows: list[Row] = []
        if subject.id != STOCK:
            switch = Toggle(
                "Switched on", lambda: subject.on, partial(self.arcade.switch, subject.id)
            )
            rows.append(self.described(switch, subject.describe))
        if subject.pack and subject.pack.place == "installed":
            hint = "Deletes the pack. Its settings, scores and saved data are kept."
            rows.append(Button("Remove", partial(self._ask_to_remove, hint), hint=hint))
        if table := self.arcade.saves.saved.read(subject.id):
            reset = Button("Reset saved data", self._ask_to_reset, amount(table))
            first = list(itertools.islice(entries(table), _SAVED_ROWS + 1))
            rows.append(self.described(reset, partial(_describe_saved, first)))
        for faults, word, color in (
            (subject.errors, "Error", theme.BAD),
            (subject.warnings, "Warning", theme.GOLD),
        ):
            rows += [Heading(f"{word}s", color=color)] * bool(faults)
            for fault in faults:
                row = Row(fault.message, color=color)
                rows.append(self.described(row, partial(_describe_fault, fault, word, color)))
        if subject.pack and subject.pack.manifest and subject.pack.manifest.settings:
            settings = subject.pack.manifest.settings.items()
            rows += [Heading("Settings"), *(self._setting(subject.pack, *it) for it in settings)]
        for kind, pieces in subject.by_kind().items() if subject.on else ():
            rows += [Heading(in_plural(kind)), *map(self._piece, pieces)]
        return rows

    def _piece(self, piece: Content) -> Row:
        overview = self.arcade.overview
        on, reason = piece.id not in overview.off, overview.catalog.off.get(piece.id, "")

        def describe(sheet: Sheet) -> None:
            sheet.heading(piece.name, under=piece.id)
            if isinstance(piece, Body):
                sheet.picture(piece)
            sheet.text(piece.description, lines=5)
            if on and reason:
                sheet.text(f"It is off all the same: {reason}.", theme.GOLD)
            users = [id for id, why in overview.catalog.off.items() if why == f"needs {piece.id}"]
            if users:
                sheet.text(f"Off with it: {', '.join(users)}.", theme.GOLD, 18)

        color = theme.GOLD if on and reason else ""
        row = Toggle(piece.name, lambda: on, partial(self.arcade.switch, piece.id), color=color)
        return self.described(row, describe)

    def _setting(self, pack: Listing, name: str, setting: Setting) -> Row:
        label = self._subject.say(setting.label or worded(name))

        def get() -> SettingValue:
            return self._unsaved.get(name, pack.settings[name])

        def put(value: SettingValue) -> None:
            self._unsaved[name], self._rested = value, 0

        def describe(sheet: Sheet) -> None:
            sheet.heading(label)
            sheet.text(self._subject.say(setting.description), lines=10)
            default = setting.default
            words = ("On" if default else "Off") if isinstance(default, bool) else shown(default)
            sheet.fact("Default", words)

        row = setting_row(label, setting, get, put) or Button(
            label, lambda: self.app.push(TextScene(self.app, label, str(get()), put)), str(get())
        )
        return self.described(row, describe)

    def _ask_to_remove(self, hint: str) -> None:
        id = self._subject.id

        def remove() -> None:
            self.app.pop(self)
            self.arcade.change(lambda mods: mods.remove(id), "It was not removed", tell=True)

        title = f"Remove {self._subject.name}?"
        self.app.push(MessageScene(self.app, title, [hint], ("Remove", remove)))

    def _ask_to_reset(self) -> None:
        def reset() -> None:
            self.arcade.saves.saved.reset(self._subject.id)
            self.app.toast("Its saved data is reset.", theme.GOOD)
            self.enter()

        title = f"Reset {self._subject.name}?"
        warning = "It forgets all that it has kept from your runs, for good. Your scores stay."
        self.app.push(MessageScene(self.app, title, [warning], ("Reset", reset)))

    def update(self, dt: float) -> None:
        self._rested += dt
        if self._rested > _REST and not self.app.devices.held("mouse:left"):
            self._save()

    def leave(self) -> None:
        self._save()

    def _save(self) -> None:
        values, self._unsaved = self._unsaved, {}
        if values:
            id = self._subject.id
            self.arcade.change(lambda mods: mods.configure(id, values), "It was not saved")


def _describe_saved(first: list[tuple[str, str]], sheet: Sheet) -> None:
    sheet.heading("Saved data", under="What it remembers from one run to the next.")
    for path, value in first[:_SAVED_ROWS]:
        sheet.fact(language.Verbatim(path[:100]), language.Verbatim(value[:100]))
    sheet.y += 6
    sheet.text("And more." * (len(first) > _SAVED_ROWS), theme.MUTED, 17)


def _describe_fault(fault: Fault, word: str, color: str, sheet: Sheet) -> None:
    sheet.heading(word, color, fault.source)
    sheet.text(fault.message, lines=12)
    sheet.text(f"{fault.file}, line {fault.line}" if fault.line else fault.file, theme.MUTED, 16)
    sheet.text("\n".join(stack_lines(fault)), theme.MUTED, 16, lines=8)
