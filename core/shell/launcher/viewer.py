"""Shows a replay, with pause, speed and a timeline."""

import time
from collections.abc import Callable, Mapping

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import (
    BACKDROP,
    SIDEWAYS,
    UPRIGHT,
    Box,
    Sheet,
    arrow,
    draw_button,
    draw_hints,
    pointed_at,
)
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.words import wrap
from prismcade.core.shell.session import Session
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.inputs import CHOOSE
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.setup import describe, differences
from prismcade.core.storage.wording import clock, ending

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
_SKIP = 10 * RATE
#: A run cannot jump, so it is hurried to the wanted tick for this long in each frame.
_HURRY_SECONDS = 0.03
_BAR_SECONDS = 3.0

_BAR: Box = (140, 612, 1000, 98)
_TOGGLE: Box = (156, 624, 56, 44)
_TIMELINE: Box = (286, 624, 490, 44)
_SLOWER: Box = (852, 624, 44, 44)
_FASTER: Box = (968, 624, 44, 44)
_CLOSE: Box = (1028, 624, 96, 44)
_ENDED_AT = {"won": "Won at", "lost": "Lost at", "cut off": "Cut off at"}


class ViewerScene(Scene):
    low = True

    def __init__(self, app: App, playback: Playback, library: Library) -> None:
        super().__init__(app)
        self.playback, self._library = playback, library
        self.session: Session | None = None
        self.problem = ""
        """Why it cannot be played, if it cannot."""
        self.speed: float = 1
        self.paused = False
        replay = playback.replay
        known = not replay.why_unplayable
        self._differences = (
            differences(replay.setup, describe(library), library.catalog.renamed) if known else []
        )
        self._length = max(1, replay.result.ticks)
        self._goal = 0
        self._idle = 0.0
        self._told = False
        self._floor = Floor(BACKDROP)
        self._restart()

    def playing(self) -> tuple[Mapping[str, Content], str] | None:
        session = self.session
        return (self._library.blueprint.content, session.run.mode.id) if session else None

    def _restart(self) -> None:
        def session(options: Options) -> Session:
            app = self.app
            return Session(
                self._library.blueprint, options, self.playback, app.settings, app.sprites
            )

        try:
            self.session = self.playback.begin(session)
        except UserError as error:
            self.problem = str(error)
            return
        self.session.stage.replay = True
        self.session.run.listeners.append(self._hear)

    def _hear(self, effect: Effect) -> None:
        if effect.type == "fault":
            self.app.toast(f"Switched off: {effect.text}", theme.BAD)
        elif self.session and not self._hurrying and self.speed <= 2:
            self.app.audio.hear(self.session.run.world, effect)

    def enter(self) -> None:
        self.app.audio.load(self._library.blueprint.content.values())
        if self.session:
            self.app.audio.follow(self.session.run)
            for line in self._differences[:2]:
                self.app.toast(line, theme.GOLD)

    def leave(self) -> None:
        self.app.audio.duck(False)
        self.app.audio.music("menu_music")

    @property
    def _place(self) -> int:
        return max(self._goal, self.session.run.tick) if self.session else 0

    @property
    def _hurrying(self) -> bool:
        if self.session is None or self.session.done:
            return False
        return self.session.run.tick < self._goal or self._goal == self._length

    def seek(self, tick: float) -> None:
        self._goal = min(max(0, round(tick)), self._length)
        if self.session and self._goal < self.session.run.tick:
            self._restart()

    def _toggle(self) -> None:
        if self.session and self.session.done:
            self._goal, self.paused = 0, False
            self._restart()
        else:
            self.paused = not self.paused

    def _shift(self, way: int) -> None:
        self.speed = SPEEDS[min(max(0, SPEEDS.index(self.speed) + way), len(SPEEDS) - 1)]

    def handle(self, event: Event) -> None:
        if event.type != "release":
            self._idle = 0
        if event.command == "back" or (self.problem and (event.click or event.command == "accept")):
            self.app.pop()
        elif event.click:
            self._click(event)
        elif event.command in ("accept", "pause"):
            self._toggle()
        elif event.command in ("up", "down") and event.type == "press":
            self._shift(1 if event.command == "up" else -1)
        elif event.command in ("left", "right"):
            self.seek(self._place + (_SKIP if event.command == "right" else -_SKIP))

    def _click(self, event: Event) -> None:
        share = (event.x - _TIMELINE[0]) / _TIMELINE[2]
        targets: dict[Box, Callable[[], object]] = {
            _CLOSE: self.app.pop,
            _SLOWER: lambda: self._shift(-1),
            _FASTER: lambda: self._shift(1),
            _TIMELINE: lambda: self.seek(share * self._length),
            _TOGGLE: self._toggle,
            _BAR: lambda: None,
        }
        next((it for box, it in targets.items() if event.inside(*box)), self._toggle)()

    def update(self, dt: float) -> None:
        if (session := self.session) is None:
            return
        self._idle += dt
        deadline = time.perf_counter() + _HURRY_SECONDS
        if self._hurrying:
            while self._hurrying and time.perf_counter() < deadline:
                session.step()
            session.stage.advance(dt, 20)
        else:
            session.speed, session.paused = self.speed, self.paused and not session.done
            session.stage.quality = self.app.pacing.quality
            session.advance(dt)
        if session.prompt:
            choice = self.playback.upcoming().get(CHOOSE)
            if isinstance(choice, int) and 0 <= choice < len(session.prompt.prompt.options):
                session.prompt.focus = choice
        if session.done:
            self.playback.finish(session.run, self._library)
        if self.playback.divergence and not self._told and not session.done:
            self._told = True
            self.app.toast(str(self.playback.divergence), theme.BAD)
        if not self._hurrying:
            self.app.audio.follow(session.run)
        self.app.audio.duck(self.paused or session.done)

    def draw(self, pen: Painter) -> None:
        session = self.session
        if session is None:
            self._floor.draw(pen, self.app.time)
        else:
            session.draw(pen, hud=not session.done)
        if session is None or session.done:
            self._draw_result(pen)
        if session is None:
            draw_button(pen, (560, 620, 160, 48), "Close", True)
        elif self.paused or session.done or self._idle < _BAR_SECONDS:
            self._draw_bar(pen, session)

    def _draw_result(self, pen: Painter) -> None:
        replay, problem = self.playback.replay, self.problem or self.playback.divergence
        result, content = replay.result, self._library.catalog.all
        ids = (self._library.catalog.renamed.get(it, it) for it in (result.mode, result.character))
        mode, who = (content[id].name if id in content else id for id in ids)
        lines = [(result.cause, theme.TEXT, 20)]
        # A replay of other rules is not at fault.
        color = theme.GOLD if replay.why_unplayable else theme.BAD
        if problem:
            lines += [
                (str(problem), color, 20),
                *((it, theme.GOLD, 17) for it in self._differences),
            ]
        else:
            lines.append(("It played exactly as it was recorded.", theme.GOOD, 20))
        lines = [(text, color, int(pen.enlarged(size))) for text, color, size in lines]
        needed = sum(len(wrap(it, size, 584)) * size * LEADING + 12 for it, _, size in lines if it)
        height = min(560, 202 + needed)
        box = 320, 320 - height / 2, 640, height
        pen.dim(0.6)
        pen.panel(*box, color if problem else theme.LINE)
        sheet = Sheet(pen, box)
        sheet.heading(f"Score {result.score:,}", theme.GOLD)
        sheet.fact("Mode", mode)
        sheet.fact("Played as", who)
        sheet.fact(_ENDED_AT.get(ending(replay), "Stopped at"), clock(result.ticks))
        sheet.y += 14
        sheet.pen = pen.with_text_size()
        for line in lines:
            sheet.text(*line)

    def _draw_bar(self, pen: Painter, session: Session) -> None:
        pen.panel(*_BAR)
        for box, label in ((_TOGGLE, ""), (_SLOWER, "–"), (_FASTER, "+"), (_CLOSE, "Close")):
            draw_button(pen, box, label, pointed_at(self.app, box))
        middle = _TOGGLE[1] + _TOGGLE[3] / 2
        if self.paused or session.done:
            arrow(pen, 184, middle, 1, theme.TEXT, 9)
        else:
            for left in (176, 187):
                pen.rect(left, middle - 9, 5, 18, theme.TEXT)
        x, _, width, _ = _TIMELINE
        pen.text(clock(session.run.tick), x - 16, middle, 18, theme.TEXT, "right", 54)
        pen.text(clock(self._length), x + width + 16, middle, 18, theme.MUTED, width=54)
        pen.bar(x, middle - 3, width, 6, session.run.tick / self._length, theme.ACCENT)
        if divergence := self.playback.divergence:
            at = x + width * min(1, max(0, divergence.tick / self._length))
            pen.rect(at - 1, middle - 11, 3, 22, theme.BAD)
        pen.circle(x + width * min(1, self._place / self._length), middle, 8, theme.TEXT)
        pen.text(f"{self.speed:g}×", 932, middle, 20, theme.ACCENT, "center")
        toggle = "Again" if session.done else "Play" if self.paused else "Pause"
        hints = [("space", "pad:a", toggle), (*SIDEWAYS, "Skip 10 s"), (*UPRIGHT, "Speed")]
        draw_hints(pen, self.app, [*hints, ("escape", "pad:b", "Close")], 689)

    def least_width(self) -> float:
        prompt = self.session and self.session.prompt
        return max(_BAR[2] + 24, prompt.least_width if prompt else 0)

    def view_within(self, size: Point) -> Point:
        return self.session.stage.view.within(size) if self.session else super().view_within(size)

    def cursor(self) -> int | None:
        playing = self.session and not (self.paused or self.session.done)
        return None if playing and self._idle > _BAR_SECONDS else super().cursor()
