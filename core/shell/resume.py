"""The wait while a run that was left is played up to where it was."""

import time
from collections.abc import Callable

from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import Box, draw_button, draw_hints, pointed_at
from prismcade.core.shell.paint import Painter
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.resuming import Resumption
from prismcade.core.storage.wording import clock

#: How long it plays between two frames.
_SLICE = 0.08
_CANCEL: Box = (560, 440, 160, 48)


class ResumeScene(Scene):
    def __init__(
        self,
        app: App,
        resumption: Resumption,
        play: Callable[[Recorder], Scene],
        fail: Callable[[UserError], object],
    ) -> None:
        """`play` makes the scene that takes this one's place."""
        super().__init__(app)
        self._resumption, self._play, self._fail = resumption, play, fail
        self._arrived = False

    def handle(self, event: Event) -> None:
        if event.command == "back" or (event.click and event.inside(*_CANCEL)):
            self.app.audio.play("menu_back")
            self.app.pop()

    def leave(self) -> None:
        if not self._arrived:
            self._resumption.cancel()

    def update(self, dt: float) -> None:
        resumption, deadline = self._resumption, time.perf_counter() + _SLICE
        try:
            while resumption.step():
                if time.perf_counter() > deadline:
                    return
            resumption.recorder.go_on()
        except UserError as error:
            self.app.pop()
            self._fail(error)
            return
        scene, self._arrived = self._play(resumption.recorder), True
        self.app.replace(scene)
        if not resumption.own:
            self.app.toast("This is not your kept run, so it earns and scores nothing.", theme.GOLD)

    def draw(self, pen: Painter) -> None:
        run, middle = self._resumption.recorder.run, VIEW[0] / 2
        pen.rect(0, 0, *VIEW, theme.BACKGROUND)
        pen.title("Back to where you were", middle, 250, 44)
        about = "  ·  ".join(filter(None, (run.mode.game, run.mode.name)))
        pen.text(about, middle, 304, 20, theme.MUTED, "center", 1000)
        pen.bar(middle - 320, 346, 640, 14, self._resumption.share, theme.ACCENT)
        far = f"{clock(run.tick)} of {clock(self._resumption.ticks)}"
        pen.text(far, middle, 392, 20, theme.TEXT, "center")
        draw_button(pen, _CANCEL, "Cancel", pointed_at(self.app, _CANCEL))
        draw_hints(pen, self.app, [("escape", "pad:b", "Cancel")])
