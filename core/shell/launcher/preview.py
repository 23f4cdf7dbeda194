"""A mode, played live and in silence by its bot."""

import time
from random import Random

import attrs

from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.page import Box
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.session import Session
from prismcade.core.shell.sources import BotSource
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.model.cast import appearances, characters
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import VIEW, Body, Gear, Mode

#: A run's first minute is its dullest, so the preview joins one that is well under way.
_START_AT, _LEVEL, _GEAR, _RANK = 262, 6, 5, 2
#: A large arena takes minutes to fill, so it starts with this many foes for each further screen.
_CROWD = 36
#: These ticks, in which the field fills, are hurried through in the spare time of each frame.
_WARM_UP, _SPARE_SECONDS = 12 * RATE, 0.007
_LENGTH = 75 * RATE
_FADE_SECONDS = 0.4


class Preview:
    def __init__(self, app: App, blueprint: Blueprint, mode: Mode, seed: int) -> None:
        self._app, self._blueprint, self._mode = app, blueprint, mode
        self._random = Random(seed)
        self._age = 0.0
        self._start_at = _START_AT
        self.session: Session | None = None
        self.problem = ""

    def _begin(self) -> None:
        content, mode, chance = self._blueprint.content, self._mode, self._random
        cast = characters(content, mode)
        bodies = [it for it in content.values() if isinstance(it, Body) and appearances(it, mode)]
        gear = [it.id for it in bodies if isinstance(it, Gear)]
        foes = [it.id for it in bodies if it.matches("enemy")]
        unseen = min(10, mode.width * mode.height / (VIEW[0] * VIEW[1]) - 1)
        each = int(unseen * _CROWD / max(1, len(foes)))
        options = Options(
            mode=mode.id,
            seed=chance.randrange(1_000_000),
            character=chance.choice(cast).id if cast else "",
            give=tuple((id, _RANK) for id in chance.sample(gear, min(_GEAR, len(gear)))),
            spawn=tuple((id, each) for id in foes if each > 0),
            level=_LEVEL,
            start_at=self._start_at,
        )
        calm = attrs.evolve(self._app.settings, shake=0, flashes=0)
        try:
            self.session = Session(self._blueprint, options, BotSource(), calm, self._app.sprites)
        except UserError as error:
            self.session, self.problem = None, str(error)
        self._age = 0

    def advance(self, seconds: float) -> None:
        if self.problem:
            return
        session = self.session
        if session and session.run.over and session.run.tick < RATE and self._start_at:
            session, self._start_at = None, 0  # The whole mode is shorter than that.
        if session is None or (self._age > 3 and (session.done or session.run.tick > _LENGTH)):
            self._begin()
            return
        self._age += seconds
        session.stage.quality = self._app.pacing.quality
        session.advance(seconds)
        deadline = time.perf_counter() + _SPARE_SECONDS
        while (session.prompt or session.run.tick < _WARM_UP) and not session.done:
            session.step()
            if time.perf_counter() > deadline:
                break

    def draw(self, pen: Painter, box: Box) -> None:
        x, y, width, height = box
        if self.session is None:
            pen.rect(*box, theme.BACKGROUND)
            top = y + height / 2 - 40
            pen.paragraph(self.problem, x + 60, top, width - 120, 22, theme.BAD, "center", 4)
            return
        with pen.inset(*box) as inset:
            self.session.stage.draw(inset, self.session.between)
            if self._age < _FADE_SECONDS:
                inset.dim(1 - self._age / _FADE_SECONDS)
