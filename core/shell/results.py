"""How a run went, and the way into the next."""

from collections.abc import Callable
from typing import NamedTuple

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.cards import Box
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.prompts import GRACE
from prismcade.core.shell.session import Session
from prismcade.core.shell.stage.view import NARROW
from prismcade.core.shell.summary import SummaryView, page_keys, summarize
from prismcade.core.sim.model.definitions import VIEW

_MIDDLE = VIEW[0] / 2
_BUTTON_HEIGHT = 56
_HEADLINES = {"won": ("Victory", theme.GOLD), "lost": ("Game over", theme.BAD)}
_MARKS = {
    "console": "with the console",
    "mods": "with mods",
    "cheats": "with cheats",
    "unlocked": "with everything unlocked",
    "daily": "as the daily run",
    "guest": "from another's replay, for nothing",
    "eased": "on eased settings",
    **{f"{count}p": f"by {count} players" for count in (2, 3, 4)},
}
_MOST_FIGURES = 10


class _Layout(NamedTuple):
    headline: float
    score: Box
    summary: Box
    buttons: float
    button_width: float


_WIDE = _Layout(70, (60, 160, 360, 416), (440, 160, 780, 416), 598, 250)
_ALONE = _WIDE._replace(score=(430, 160, 420, 416))
_UPRIGHT = _Layout(-44, (320, 40, 640, 360), (320, 412, 640, 280), 706, 200)


class ResultsScene(Scene):
    overlay = True

    def __init__(
        self,
        app: App,
        session: Session,
        again: Callable[[], object],
        change_character: Callable[[], object] | None,
        leave: Callable[[], object],
        again_label: str = "Play again",
    ) -> None:
        super().__init__(app)
        self._session = session
        self._result = session.run.result()
        choices = (again_label, again), ("Change character", change_character), ("Quit", leave)
        self._buttons = [(label, action) for label, action in choices if action]
        self._focus = 0
        self._age = 0.0
        run = session.run
        self.sheets = [summarize(run, player, final=True) for player in run.world.party] or [{}]
        """The sections of each seat."""
        named = [{name: it for name, it in sheet.items() if name} for sheet in self.sheets]
        self._summary = SummaryView(run, named, _WIDE.summary, 2)

    @property
    def _layout(self) -> _Layout:
        if self._summary.empty:
            return _ALONE._replace(button_width=200) if self.app.upright else _ALONE
        return _UPRIGHT if self.app.upright else _WIDE

    def least_width(self) -> float:
        return NARROW if self.app.upright else VIEW[0]

    def _button(self, index: int) -> Box:
        top, width = self._layout.buttons, self._layout.button_width
        left = _MIDDLE + (index - len(self._buttons) / 2) * (width + 20) + 10
        return left, top, width, _BUTTON_HEIGHT

    def handle(self, event: Event) -> None:
        count, before = len(self._buttons), self._focus
        under = next((it for it in range(count) if event.inside(*self._button(it))), None)
        if self._age < GRACE or event.type not in ("press", "move"):
            return
        if self._summary.handle(event):
            self.app.audio.play("menu_move")
            return
        if event.type == "move" or event.click:
            # A click anywhere else plays again, so that a mouse needs no aiming for it.
            self._focus = under or 0
        self._focus = (self._focus + (event.command == "right") - (event.command == "left")) % count
        if event.control == "escape" or event.control == "pad:b":
            self._choose(count - 1)
        elif event.command == "accept" or event.click:
            self._choose(self._focus)
        elif event.control in ("r", "pad:start"):
            self._choose(0)
        elif self._focus != before:
            self.app.audio.play("menu_move")

    def _choose(self, index: int) -> None:
        self.app.audio.play("menu_select")
        self._buttons[index][1]()

    def update(self, dt: float) -> None:
        self._age += dt
        self._session.advance(dt)

    def draw(self, pen: Painter) -> None:
        headline, color = _HEADLINES.get(self._result["outcome"], ("The end", theme.ACCENT))
        pen.dim(min(0.76, 0.3 + self._age * 3))
        layout, room = self._layout, pen.view[0] - 40
        pen.title(headline, _MIDDLE, layout.headline, 64, color, width=room)
        cause = self._result["cause"]
        pen.text(cause, _MIDDLE, layout.headline + 58, 23, theme.TEXT, "center", room)
        self._score(pen, layout.score)
        if not self._summary.empty:
            self._summary.move(layout.summary, 2)
            self._summary.draw(pen, page_keys(self.app.devices), self._counted)
        for index, (label, _) in enumerate(self._buttons):
            (x, y, width, height), lit = self._button(index), index == self._focus
            edge = theme.ACCENT if lit else theme.LINE
            pen.panel(x, y, width, height, edge, lit)
            middle = x + width / 2, y + height / 2
            pen.text(label, *middle, 23, theme.TEXT if lit else theme.MUTED, "center", width - 16)
        run, recorder = self._session.run, self._session.recorder
        earned = *(recorder.marks if recorder else ()), *sorted(self._session.marks)
        marks = [_MARKS.get(it, it) for it in earned]
        about = [run.mode.game, run.mode.name, f"Seed {run.options.seed}"]
        about.append(f"Played {', '.join(marks)}" if marks else "")
        line = "  ·  ".join(filter(None, about))
        pen.text(line, _MIDDLE, layout.buttons + 88, 16, theme.MUTED, "center", room)

    @property
    def _counted(self) -> float:
        """Figures count up to their values as the screen opens."""
        return 1 - (1 - min(1, self._age / 0.7)) ** 3

    def _score(self, pen: Painter, box: Box) -> None:
        x, top, width, height = box
        score, best, middle = self._result["score"], int(self._session.stage.best), x + width / 2
        record = (
            score > best and bool(self._session.recorder) and "guest" not in self._session.marks
        )
        pen.panel(x, top, width, height, theme.GOLD if record else theme.LINE, record)
        pen.text("SCORE", middle, top + 36, 17, theme.MUTED, "center")
        shown = f"{round(score * self._counted):,}"
        pen.title(shown, middle, top + 96, 62, theme.GOLD if record else theme.ACCENT, width=320)
        if record:
            line = f"New best! It was {best:,}" if best else "New best!"
            pen.text(line, middle, top + 158, 21, theme.GOLD, "center", width - 40)
        else:
            pen.text(f"Best {best:,}", middle, top + 158, 21, theme.MUTED, "center", width - 40)
        pen.rect(x + 30, top + 196, width - 60, 1, theme.LINE)
        figures = self.sheets[self._summary.seat - 1].get("", [])[:_MOST_FIGURES]
        step = min(42, (height - 216) / max(1, len(figures)))
        for number, figure in enumerate(figures):
            y, size = top + 204 + (number + 0.5) * step, min(21, step * 0.8)
            pen.text(figure.label, x + 34, y, size, theme.MUTED, width=width / 2)
            pen.text(figure.value, x + width - 34, y, size + 1, theme.TEXT, "right", width / 2 - 72)
