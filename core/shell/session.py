"""A run that keeps pace with a real clock, and is drawn between its ticks."""

import time
from collections.abc import Callable

from prismcade.core.shell.paint import Painter, Sprites
from prismcade.core.shell.prompts import PromptView
from prismcade.core.shell.sources import Source
from prismcade.core.shell.stage import Stage
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.inputs import CHOOSE, Actions
from prismcade.core.sim.run import Run
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.settings import Settings

Record = Callable[[Run], Recorder]

#: A longer frame counts as this long, so a slow machine slows the game and never falls behind.
_LONGEST_FRAME = 4 * STEP
#: A frame this long was a stall, in which the player could not react: none of it is made up.
_STALL = 0.25


class Session:
    """How often it is advanced or drawn makes no difference to the run."""

    def __init__(
        self,
        blueprint: Blueprint,
        options: Options,
        source: Source,
        settings: Settings,
        sprites: Sprites,
        record: Record | None = None,
        under_way: Recorder | None = None,
    ) -> None:
        """With `under_way`, it goes on with that one's run."""
        self.opening_effects: list[Effect] = []
        """What the run emitted before anything could listen."""
        self.run = (
            under_way.run if under_way else Run(blueprint, options, self.opening_effects.append)
        )
        self.stage = Stage(self.run, settings, sprites)
        self.run.listeners.clear()
        self.stage.follow()
        for effect in self.opening_effects:
            self.stage.listen(effect)
        self.source = source
        self.recorder = under_way or (record(self.run) if record else None)
        self.stage.best = self.recorder.best if self.recorder else 0
        self.drive = (self.recorder or self.run).step
        self.marks: set[str] = {"guest"} if under_way and under_way.guest else set()
        """What sets the run apart, besides what a recorder knows of."""
        self.speed = 1.0
        self.paused = False
        self.linger = 0.9
        """How long a prompt is shown before the source is asked to answer it."""
        self.exhausted = False
        """Whether the source has run out of actions."""
        self.prompt: PromptView | None = None
        self.tick_seconds = 0.0
        """How long the last tick took."""
        self._owed = STEP
        self._follow_prompt()

    @property
    def done(self) -> bool:
        return self.run.over or self.exhausted

    @property
    def least_width(self) -> float:
        """How much of the middle of the page its prompt needs."""
        return self.prompt.least_width if self.prompt else VIEW[0]

    @property
    def between(self) -> float:
        """How far the picture is from the last tick toward this one."""
        return 1 if self.done or self.paused or self.prompt else min(1, self._owed / STEP)

    def advance(self, seconds: float) -> None:
        """Run the ticks that fall in this much real time."""
        if self.paused:
            return
        seconds = STEP if seconds > _STALL else min(seconds, _LONGEST_FRAME)
        self.stage.advance(seconds, self.speed)
        self._follow_prompt()
        if self.prompt:
            self.prompt.age += seconds * max(1, self.speed)
            if self.prompt.age < self.linger:
                return
            self.step()
        self._owed += seconds * self.speed
        while self._owed >= STEP and not (self.done or self.prompt):
            self._owed -= STEP
            self.step()
        if self.done or self.prompt:
            # Play resumes from the picture that is showing, not from a part of a tick before it.
            self._owed = STEP

    def step(self) -> None:
        """Take one step from the source, whether or not the session is paused."""
        if self.done:
            return
        actions = self.source.actions(self.run)
        if actions is None:
            self.exhausted = True
        elif CHOOSE in actions or not self.run.prompts:
            self.apply(actions)

    def apply(self, actions: Actions) -> None:
        began = time.perf_counter()
        answered = self.prompt if CHOOSE in actions else None
        if answered:
            self.prompt = None
        self.drive(actions)
        self.tick_seconds = time.perf_counter() - began
        self._follow_prompt()
        if answered and self.prompt:
            self.prompt.follow(answered)

    def _follow_prompt(self) -> None:
        prompt = self.run.world.prompt
        if prompt is None:
            self.prompt = None
        elif self.prompt is None or self.prompt.prompt is not prompt:
            self.prompt = PromptView(self.run)

    def draw(self, pen: Painter, hud: bool = True, pad: tuple[str, str] = ("", "")) -> None:
        """Without `hud`, only the field."""
        self.stage.draw(pen, self.between, hud)
        if self.prompt and hud:
            self.prompt.draw(pen, pad)

    def close(self) -> None:
        """End the run if it is undecided, and save its recording."""
        if self.recorder:
            self.recorder.close()
        else:
            self.run.stop()
