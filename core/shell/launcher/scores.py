"""The best scores of each mode, also of those whose mod has gone."""

from functools import partial

from prismcade.core.shell import theme
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.shell.launcher.page import MARK_WORDS, Hint, Page, Sheet
from prismcade.core.shell.widgets import Button, Heading, Row
from prismcade.core.sim.model.definitions import Body, Mode
from prismcade.core.storage.scores import Score
from prismcade.core.storage.wording import clock, when

_LINES, _STEP = 12, 35


class ScoresPage(Page):
    menu_width = 364
    accept = "Watch the best run"

    def __init__(self, arcade: Arcade, mode: Mode | None = None) -> None:
        super().__init__(arcade.app, "Scores")
        self._arcade = arcade
        self._first = mode.id if mode else ""
        self._watchable: set[Row] = set()

    def rows(self) -> list[Row]:
        arcade = self._arcade
        content, renamed = arcade.library.blueprint.content, arcade.library.catalog.renamed
        sections = {game.title: [it.id for it in game.modes] for game in games_in(content)}
        if gone := [id for id in arcade.saves.scores.modes(renamed) if id not in content]:
            sections["Switched off or removed"] = gone
        replays = {it.replay.run: it.path for it in arcade.saves.replays("best*") if it.replay}
        rows: list[Row] = []
        for title, ids in sections.items():
            rows.append(Heading(title))
            for id in ids:
                scores = _table(arcade.saves.scores.of(id, renamed))
                path = replays.get(scores[0].run) if scores else None
                row = Button(
                    content[id].name if id in content else id,
                    partial(arcade.watch, path) if path else lambda: None,
                    _best(scores[0]) if scores else "",
                )
                if path:
                    self._watchable.add(row)
                if id == self._first:
                    self.menu.index, self._first = len(rows), ""
                rows.append(self.described(row, partial(self._describe, id, scores)))
        return rows

    def hints(self) -> list[Hint]:
        return super().hints()[0 if self.menu.focused in self._watchable else -1 :]

    def describe_nothing(self, sheet: Sheet) -> None:
        sheet.heading("No scores yet")

    def _describe(self, id: str, scores: list[Score], sheet: Sheet) -> None:
        pen, x = sheet.pen, sheet.x
        sheet.heading(self._arcade.name(id).replace(" · ", ": "))
        if not scores:
            sheet.text("No scores yet. Your ten best runs will stand here.", theme.MUTED)
            return
        y = sheet.y + 12
        for label, at in (("SCORE", 144), ("TIME", 214), ("LEVEL", 278)):
            pen.text(label, x + at, y, 14, theme.MUTED, "right")
        for label, at in (("AS", 302), ("DATE", 446)):
            pen.text(label, x + at, y, 14, theme.MUTED)
        for rank, score in enumerate(scores, 1):
            y += _STEP
            ink = theme.MUTED if score.marks else theme.GOLD if rank == 1 else theme.TEXT
            if rank % 2:
                pen.rect(x - 10, y - _STEP / 2, sheet.width + 20, _STEP, "#141c42", 0, 6)
            pen.text("" if score.marks else str(rank), x + 22, y, 17, theme.MUTED, "right")
            pen.text(f"{score.score:,}", x + 144, y, 21, ink, "right", 112)
            pen.text(clock(score.ticks), x + 214, y, 18, ink, "right", 60)
            pen.text(str(score.level), x + 278, y, 18, ink, "right", 54)
            if isinstance(who := self._arcade.library.catalog.all.get(score.character), Body):
                pen.picture(who, x + 314, y, 25)
            name = who.name if who else score.character.partition(":")[2].replace("_", " ").title()
            pen.text(name, x + 334, y, 18, ink, width=96)
            pen.text(when(score.date)[:10], x + 446, y, 17, theme.MUTED)
            notes = ["Won"] * (score.outcome == "won")
            notes += [f"Danger {score.danger}"] * (score.danger > 1) + [
                MARK_WORDS.get(it, it) for it in score.marks
            ]
            color = theme.PINK if score.marks else theme.GOOD
            pen.text(" · ".join(notes), x + sheet.width, y, 16, color, "right", 188)
        sheet.y = y + _STEP / 2 + 4


def _best(score: Score) -> str:
    """Where a mode has only marked runs, its row must not pass one off as a plain best."""
    return " · ".join((*(MARK_WORDS.get(it, it) for it in score.marks), f"{score.score:,}"))


def _table(scores: list[Score]) -> list[Score]:
    """Plain runs first: marked ones share the table, but never crowd them out."""
    plain, marked = ([it for it in scores if bool(it.marks) == kind] for kind in (False, True))
    return (plain[: max(_LINES - len(marked), _LINES * 2 // 3)] + marked)[:_LINES]
