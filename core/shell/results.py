"""How a run went, and the way into the next."""

from collections.abc import Callable

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.prompts import GRACE
from prismcade.core.shell.session import Session
from prismcade.core.sim.model.definitions import VIEW, Body, Gear
from prismcade.core.storage.wording import clock

_MIDDLE = VIEW[0] / 2
_TOP, _HEIGHT = 186, 350
_BUTTON_TOP, _BUTTON_WIDTH, _BUTTON_HEIGHT = 572, 250, 56
_HEADLINES = {"won": ("Victory", theme.GOLD), "lost": ("Game over", theme.BAD)}
_MARKS = {
    "console": "with the console",
    "mods": "with mods",
    "cheats": "with cheats",
    "eased": "on eased settings",
}
_MOST_WEAPONS = 7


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
        self._result = result = session.run.result()
        choices = ("Play again", again), ("Change character", change_character), ("Quit", leave)
        self._buttons = [(label, action) for label, action in choices if action]
        self._focus = 0
        self._age = 0.0
        content = session.run.blueprint.content
        dealt = [
            (body, amount)
            for id, amount in result["damage"].items()
            if isinstance(body := content[id], Body)
            and (isinstance(body, Gear) or body.team == "player")
        ]
        self.weapons = sorted(dealt, key=lambda entry: -entry[1])
        kills = sum(count for id, count in result["killed"].items() if id != result["character"])
        self.figures = {"Time": clock(result["ticks"])}
        if result["level"] > 1:
            self.figures["Level"] = str(result["level"])
        if kills:
            self.figures["Defeated"] = f"{kills:,}"

    def _left(self, index: int) -> float:
        return _MIDDLE + (index - len(self._buttons) / 2) * (_BUTTON_WIDTH + 20) + 10

    def handle(self, event: Event) -> None:
        count, before = len(self._buttons), self._focus
        box = _BUTTON_TOP, _BUTTON_WIDTH, _BUTTON_HEIGHT
        under = next((it for it in range(count) if event.inside(self._left(it), *box)), None)
        if self._age < GRACE or event.type not in ("press", "move"):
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
        pen.title(headline, _MIDDLE, 88, 68, color)
        pen.text(self._result["cause"], _MIDDLE, 150, 23, theme.TEXT, "center", 1100)
        self._score(pen, _MIDDLE - (470 if self.weapons else 210), 420)
        if self.weapons:
            self._damage(pen, _MIDDLE - 30, 500)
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
        pen.text("  ·  ".join(filter(None, about)), _MIDDLE, 668, 16, theme.MUTED, "center", 1100)

    @property
    def _counted(self) -> float:
        """Figures count up to their values as the screen opens."""
        return 1 - (1 - min(1, self._age / 0.7)) ** 3

    def _score(self, pen: Painter, x: float, width: float) -> None:
        score, best, middle = self._result["score"], int(self._session.stage.best), x + width / 2
        record = score > best and self._session.recorder is not None
        pen.panel(x, _TOP, width, _HEIGHT, theme.GOLD if record else theme.LINE, record)
        pen.text("SCORE", middle, _TOP + 36, 17, theme.MUTED, "center")
        shown = f"{round(score * self._counted):,}"
        pen.title(shown, middle, _TOP + 96, 62, theme.GOLD if record else theme.ACCENT, width=360)
        if record:
            line = f"New best! It was {best:,}" if best else "New best!"
            pen.text(line, middle, _TOP + 158, 21, theme.GOLD, "center", width - 40)
        else:
            pen.text(f"Best {best:,}", middle, _TOP + 158, 21, theme.MUTED, "center", width - 40)
        pen.rect(x + 30, _TOP + 196, width - 60, 1, theme.LINE)
        for number, (label, value) in enumerate(self.figures.items()):
            y = _TOP + 272 + (number - (len(self.figures) - 1) / 2) * 42
            pen.text(label, x + 44, y, 21, theme.MUTED)
            pen.text(value, x + width - 44, y, 23, theme.TEXT, "right")

    def _damage(self, pen: Painter, x: float, width: float) -> None:
        pen.panel(x, _TOP, width, _HEIGHT)
        pen.text("DAMAGE DEALT", x + width / 2, _TOP + 36, 17, theme.MUTED, "center")
        shown, total = self.weapons[:_MOST_WEAPONS], sum(it for _, it in self.weapons)
        step = min(56, (_HEIGHT - 76) / len(shown))
        for number, (body, amount) in enumerate(shown):
            y = _TOP + 60 + (number + 0.5) * step
            pen.picture(body, x + 44, y, min(36, step - 8))
            pen.text(body.name, x + 78, y - 8, 18, width=230)
            figure = f"{amount:,.0f}  ·  {amount / (total or 1):.0%}"
            pen.text(figure, x + width - 28, y - 8, 17, theme.MUTED, "right", 160)
            share = amount / (shown[0][1] or 1) * self._counted
            pen.bar(x + 78, y + 7, width - 106, 7, share, body.color)
