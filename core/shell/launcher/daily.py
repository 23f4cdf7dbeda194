"""Today's run of each game."""

from functools import partial

from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.shell.launcher.page import Page, Sheet
from prismcade.core.shell.widgets import Button, Row
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.cast import game_of
from prismcade.core.sim.model.definitions import Body, Mode
from prismcade.core.sim.model.progress import Progress
from prismcade.core.storage.progress import as_daily


class DailyPage(Page):
    menu_width = 520
    accept = "Play"

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app, "Daily run")
        self._arcade = arcade

    def rows(self) -> list[Row]:
        arcade, rows = self._arcade, []
        blueprint, found = arcade.library.blueprint, arcade.progress()
        for game in games_in(blueprint.content):
            mode = game.modes[0]
            today = found[game_of(mode)]
            seed = as_daily(Options(mode=mode.id), today.date).seed
            scores = arcade.saves.scores.of(mode.id, blueprint.renamed)
            fair = (it for it in scores if "daily" in it.marks and "cheats" not in it.marks)
            best = next((f"{it.score:,}" for it in fair if it.seed == seed), "")
            row = Button(game.title, partial(arcade.play, mode, today.date), best)
            rows.append(self.described(row, partial(self._describe, mode, today, best)))
        return rows

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("Every game is switched off")

    def _describe(self, mode: Mode, today: Progress, best: str, sheet: Sheet) -> None:
        sheet.heading(today.date, theme.GOLD, self._arcade.name(mode.id))
        sheet.text(
            "Everybody has the same run until midnight, UTC. Nothing is locked in it, upgrades "
            "stay at home, and what you earn is yours.",
            size=18,
        )
        pen, x, width = sheet.pen, sheet.x, sheet.width
        for twist in today.twists[:3]:
            pen.rect(x, sheet.y, width, 1, theme.LINE)
            if isinstance(twist, Body) and twist.sprite != "none":
                pen.picture(twist, x + 28, sheet.y + 44, 48)
            pen.text(twist.name, x + 72, sheet.y + 22, 21, theme.ACCENT, width=width - 72)
            pen.paragraph(twist.description, x + 72, sheet.y + 38, width - 72, 17, lines=2)
            sheet.y += 88
        sheet.fact("Your best today", best, theme.GOLD)
