"""Pictures of a run, with no window and no display."""

from collections import deque
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.paint import DrawList, Painter, Sprites, fonts
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.prompts import PromptView
from prismcade.core.shell.stage import Stage
from prismcade.core.shell.stage.banners import Toasts
from prismcade.core.shell.stage.view import NARROW
from prismcade.core.sim.model.clock import RATE, STEP
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

#: No spark or number lasts for more ticks than this.
_MEMORY = 2 * RATE


class Snapshot:
    """An off-screen camera. For recent effects to show, pass `listen` to the run as a listener,
    and call `watch` before its first step."""

    def __init__(
        self, size: tuple[int, int] | None = None, settings: Settings | None = None
    ) -> None:
        """With no size, a picture has that of the mode's view."""
        self.problems: list[str] = []
        """What could not be drawn."""
        self._size = size
        self._settings = settings or Settings(shake=0, flashes=0)
        self._sprites = Sprites(self._note)
        self._software = Software(self._sprites.cache)
        self._run: Run | None = None
        self._recent: deque[tuple[int, Effect]] = deque(maxlen=20_000)
        self._notices: deque[tuple[int, Effect]] = deque(maxlen=8)

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def watch(self, run: Run) -> None:
        """Date effects by this run's clock."""
        self._run = run

    def listen(self, effect: Effect) -> None:
        kept = self._notices if effect.type == "notice" else self._recent
        kept.append((self._run.tick if self._run else 0, effect))

    def frame(self, run: Run) -> Surface:
        """The run as a player would see it now."""
        self._sprites.pictures.begin_frame()
        fonts.use(run.blueprint.content, run.mode.id, self._note)
        stage = self._restage(run)
        width, height = self._size or map(round, stage.view.within(VIEW))
        page = Painter(DrawList(width, height), self._sprites).centred()
        with page.enlarging(self._settings.text_size) as pen:
            stage.draw(pen)
            if run.prompts:
                view = PromptView(run)
                view.age = 1
                view.draw(pen.centred(VIEW, view.least_width))
        surface = self._software.picture(pen.frame)
        fonts.use(run.blueprint.content, run.mode.id, self._note)  # One may have just failed.
        for file in sorted(self._sprites.pictures.late)[:1]:
            self._note(f"The pictures take too long to draw, so {Path(file).name} is left out.")
        toasts = Toasts()
        for problem in (*map(str, run.guard.faults), *self.problems):
            toasts.add(problem, theme.BAD)
        toasts.advance(1)
        pen = Painter(DrawList(width, height), self._sprites).centred(VIEW, NARROW)
        toasts.draw(pen)
        self._software.paint(pen.frame, surface)
        return surface

    def save(self, run: Run, path: Path | str) -> None:
        """Write the frame as a PNG file."""
        surface = self.frame(run)
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with Path(path).open("wb") as file:
                pygame.image.save(surface, file, "frame.png")
        except OSError as error:
            raise UserError(f"The picture cannot be saved as {path}: {error.strerror}.") from None

    def _restage(self, run: Run) -> Stage:
        """A stage that has seen the last moments, and so has their sparks in the air."""
        stage = Stage(run, self._settings, self._sprites)
        start = max(0, run.tick - _MEMORY)
        stage.time = start * STEP
        by_tick: dict[int, list[Effect]] = {}
        for tick, effect in self._recent:
            by_tick.setdefault(tick, []).append(effect)
        for tick in range(start, run.tick + 1):
            for effect in by_tick.get(tick, ()):
                stage.listen(effect)
            stage.advance(STEP)
        for tick, notice in self._notices:
            if (left := notice.amount - (run.tick - tick) * STEP) > 0:
                stage.listen(notice._replace(amount=left + 1))
        stage.notices.advance(0.5)
        return stage
