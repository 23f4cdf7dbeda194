"""The runs that can be continued."""

from functools import partial

from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.dialogs import MessageScene
from prismcade.core.shell.launcher.page import MARK_WORDS, Page, Sheet
from prismcade.core.shell.widgets import Button, Row
from prismcade.core.sim.model.definitions import Body
from prismcade.core.storage.kept import MOST
from prismcade.core.storage.replay import Replay
from prismcade.core.storage.wording import clock, when


class KeptPage(Page):
    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Continue")
        self._arcade = arcade

    def rows(self) -> list[Row]:
        arcade, rows = self._arcade, []
        waiting = arcade.saves.kept.waiting()
        for path, replay in waiting:
            result = replay.result
            value = f"{clock(result.ticks)}  ·  {result.score:,}"
            row = Button(arcade.name(result.mode), partial(arcade.resume, path), value)
            rows.append(self.described(row, partial(self._describe, replay)))
        hint = "Their scores, and all that they have earned, stay yours."
        forget = partial(self._forget, [path.stem for path, _ in waiting])
        ask = partial(MessageScene, self.app, "Give them up?", [hint], ("Give up", forget))
        give_up = Button("Give up these runs", lambda: self.app.push(ask()), "", hint, theme.MUTED)
        return [*rows, give_up] if rows else []

    def _forget(self, runs: list[str]) -> None:
        for run in runs:
            self._arcade.saves.kept.discard(run)
        self.enter()

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("Nothing to continue")
        sheet.text(f"A run that you leave waits here. The latest {MOST} are kept.")

    def _describe(self, replay: Replay, sheet: Sheet) -> None:
        result, arcade = replay.result, self._arcade
        sheet.heading(arcade.name(result.mode))
        if isinstance(who := arcade.library.catalog.all.get(result.character), Body):
            sheet.picture(who, 96)
        sheet.fact("Played as", arcade.name(result.character))
        sheet.fact("Left at" if replay.complete else "Cut off at", clock(result.ticks))
        sheet.fact("Score", f"{result.score:,}")
        sheet.fact("Level", str(result.level) if result.level > 1 else "")
        sheet.fact("Begun", when(replay.date))
        sheet.fact("Marked", ", ".join(MARK_WORDS.get(it, it) for it in replay.marks), theme.PINK)
        sheet.y += 16
        sheet.text("It is not your own run, so it earns nothing." * replay.guest, theme.GOLD, 17)
        sheet.text(replay.why_unplayable, theme.GOLD, 17)
