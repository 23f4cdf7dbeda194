"""How a run went, and the way into the next."""

from collections.abc import Callable

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.prompts import GRACE
from prismcade.core.shell.session import Session
from prismcade.core.shell.summary import SummaryView, page_keys, summarize
from prismcade.core.sim.model.definitions import VIEW

_MIDDLE = VIEW[0] / 2
_TOP, _HEIGHT = 160, 416
_SUMMARY = 440, _TOP, 780, _HEIGHT
_BUTTON_TOP, _BUTTON_WIDTH, _BUTTON_HEIGHT = 598, 250, 56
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


class ResultsScene(Scene):
    overlay = True

    def __init__(
        self,
        app: App,
        session: Session,
        again: Callable[[], object],
        change_character: Callable[[], object] | None,
        leave: Callable[[], object],
    ) -> None:
        super().__init__(app)
        self._session = session
        self._result = session.run.result()
        choices = ("Play again", again), ("Change character", change_character), ("Quit", leave)
        self._buttons = [(label, action) for label, action in choices if action]
        self._focus = 0
        self._age = 0.0
        run = session.run
        self.sheets = [summarize(run, player, final=True) for player in run.world.party] or [{}]
        """The sections of each seat."""
        named = [{name: it for name, it in sheet.items() if name} for sheet in self.sheets]
        self._summary = SummaryView(run, named, _SUMMARY, 2)

    def _left(self, index: int) -> float:
        return _MIDDLE + (index - len(self._buttons) / 2) * (_BUTTON_WIDTH + 20) + 10

    def handle(self, event: Event) -> None:
        count, before = len(self._buttons), self._focus
        box = _BUTTON_TOP, _BUTTON_WIDTH, _BUTTON_HEIGHT
        under = next((it for it in range(count) if event.inside(self._left(it), *box)), None)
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
        pen.title(headline, _MIDDLE, 70, 64, color)
        pen.text(self._result["cause"], _MIDDLE, 128, 23, theme.TEXT, "center", 1100)
        if self._summary.empty:
            self._score(pen, _MIDDLE - 210, 420)
        else:
            self._score(pen, 60, 360)
            self._summary.draw(pen, page_keys(self.app.devices), self._counted)
        for index, (label, _) in enumerate(self._buttons):
            x, lit = self._left(index), index == self._focus
            edge = theme.ACCENT if lit else theme.LINE
            pen.panel(x, _BUTTON_TOP, _BUTTON_WIDTH, _BUTTON_HEIGHT, edge, lit)
            middle = x + _BUTTON_WIDTH / 2, _BUTTON_TOP + _BUTTON_HEIGHT / 2
            pen.text(label, *middle, 23, theme.TEXT if lit else theme.MUTED, "center")
        run, recorder = self._session.run, self._session.recorder
        earned = *(recorder.marks if recorder else ()), *sorted(self._session.marks)
        marks = [_MARKS.get(it, it) for it in earned]
        about = [run.mode.game, run.mode.name, f"Seed {run.options.seed}"]
        about.append(f"Played {', '.join(marks)}" if marks else "")
        pen.text("  ·  ".join(filter(None, about)), _MIDDLE, 686, 16, theme.MUTED, "center", 1100)

    @property
    def _counted(self) -> float:
        """Figures count up to their values as the screen opens."""
        return 1 - (1 - min(1, self._age / 0.7)) ** 3

    def _score(self, pen: Painter, x: float, width: float) -> None:
        score, best, middle = self._result["score"], int(self._session.stage.best), x + width / 2
        record = (
            score > best and bool(self._session.recorder) and "guest" not in self._session.marks
        )
        pen.panel(x, _TOP, width, _HEIGHT, theme.GOLD if record else theme.LINE, record)
        pen.text("SCORE", middle, _TOP + 36, 17, theme.MUTED, "center")
        shown = f"{round(score * self._counted):,}"
        pen.title(shown, middle, _TOP + 96, 62, theme.GOLD if record else theme.ACCENT, width=320)
        if record:
            line = f"New best! It was {best:,}" if best else "New best!"
            pen.text(line, middle, _TOP + 158, 21, theme.GOLD, "center", width - 40)
        else:
            pen.text(f"Best {best:,}", middle, _TOP + 158, 21, theme.MUTED, "center", width - 40)
        pen.rect(x + 30, _TOP + 196, width - 60, 1, theme.LINE)
        figures = self.sheets[self._summary.seat - 1].get("", [])[:_MOST_FIGURES]
        step = min(42, (_HEIGHT - 216) / max(1, len(figures)))
        for number, figure in enumerate(figures):
            y, size = _TOP + 204 + (number + 0.5) * step, min(21, step * 0.8)
            pen.text(figure.label, x + 34, y, size, theme.MUTED, width=width / 2)
            pen.text(figure.value, x + width - 34, y, size + 1, theme.TEXT, "right", width / 2 - 72)
