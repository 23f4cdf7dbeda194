"""The list of kept replays."""

from functools import partial

from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.page import MARK_WORDS, Page, Sheet
from prismcade.core.shell.widgets import Button, Heading, Row
from prismcade.core.storage.saves import Kept
from prismcade.core.storage.syncing import lacking
from prismcade.core.storage.wording import clock, ending, when

_SECTIONS = {"last": "Last runs", "best": "Best runs", "": "Other files in the folder"}
_OUTCOMES = {"won": "Won", "lost": "Lost", "cut off": "Cut off"}


class ReplaysPage(Page):
    accept = "Watch"

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Replays")
        self._arcade = arcade

    def rows(self) -> list[Row]:
        sections: dict[str, list[Row]] = {slot: [] for slot in _SECTIONS}
        for kept in self._arcade.saves.replays():
            watch = partial(self._arcade.watch, kept.path)
            if replay := kept.replay:
                label = self._arcade.name(replay.result.mode) if kept.slot else kept.path.stem
                marks = [MARK_WORDS.get(it, it) for it in replay.marks]
                row = Button(label, watch, "  ·  ".join([*marks, f"{replay.result.score:,}"]))
            else:
                row = Button(kept.path.name, watch, "Damaged", color=theme.BAD)
            sections[kept.slot].append(self.described(row, partial(self._describe, kept)))
        return [
            row
            for slot, rows in sections.items()
            if rows
            for row in (Heading(_SECTIONS[slot]), *rows)
        ]

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("No replays yet")
        sheet.text("Every run is recorded. The last and the best of each mode are kept here.")
        sheet.text("To watch someone else's, drop its file on this window.")
        sheet.text(f"They are kept in {self._arcade.saves.replay_folder}", theme.MUTED, 16)

    def _describe(self, kept: Kept, sheet: Sheet) -> None:
        if (replay := kept.replay) is None:
            sheet.heading("Damaged", theme.BAD)
            sheet.text(kept.problem)
            return
        result, name = replay.result, self._arcade.name
        sheet.heading(f"{result.score:,}", theme.GOLD, name(result.mode))
        sheet.text(result.cause, lines=2)
        sheet.fact("Outcome", _OUTCOMES.get(ending(replay), "Stopped"))
        sheet.fact("Time", clock(result.ticks))
        sheet.fact("Played as", name(result.character))
        if result.danger > 1:
            sheet.fact("Danger", str(result.danger))
        sheet.fact("Level", str(result.level) if result.level > 1 else "")
        sheet.fact("Seed", str(result.seed))
        sheet.fact("Date", when(replay.date))
        sheet.fact("Marked", ", ".join(MARK_WORDS.get(it, it) for it in replay.marks), theme.PINK)
        sheet.fact("Mods", ", ".join(replay.setup.mods))
        sheet.y += 16
        sheet.text(replay.why_unplayable, theme.GOLD, 17)
        if lacking(replay, self._arcade.library):
            sheet.text("It needs other packs. Open it to get them.", theme.GOLD, 17)
        sheet.text(str(kept.path), theme.MUTED, 15)
