"""One window's life: a stack of scenes, and the loop that feeds and draws them."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Self

import pygame

from prismcade.core import language
from prismcade.core.shell import theme
from prismcade.core.shell.audio import Audio
from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.events import Event
from prismcade.core.shell.pacing import Pacing
from prismcade.core.shell.paint import DrawList, Painter, Sprites, fonts
from prismcade.core.shell.paint.text import printable
from prismcade.core.shell.stage.banners import Toasts
from prismcade.core.shell.stage.view import NARROW
from prismcade.core.shell.window import Window
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW, Content
from prismcade.core.storage.interrupts import deferred_interrupt
from prismcade.core.storage.settings import Settings

#: In play a picture had better come a frame late than hold the frame up.
_PATIENCE = 0.003
#: The seconds of each frame that go on pictures which are not needed yet.
_PREPARING = 0.002


class Scene:
    """One screen. Only the scene on top gets events and time."""

    overlay = False
    """Whether the scene under it is drawn first."""
    typing = False
    """Whether it takes text."""
    low = False
    """Whether its page lies at the bottom of a tall view, and not in the middle."""

    def __init__(self, app: App) -> None:
        self.app = app

    def enter(self) -> None:
        """It is on top, for the first time or again."""

    def leave(self) -> None:
        """It is taken off the stack, however the program ends."""

    def handle(self, event: Event) -> None:
        """The player did something."""

    def update(self, dt: float) -> None:
        """`dt` seconds have passed."""

    def draw(self, pen: Painter) -> None:
        """Draw the whole view, unless it is an overlay."""

    def least_width(self) -> float:
        """How much of the middle of its page it needs. In a tall view, the rest is cut off."""
        return VIEW[0]

    def view_within(self, size: Point) -> Point:
        """The logical size that it shows in a window, unless it is an overlay."""
        return VIEW

    def playing(self) -> tuple[Mapping[str, Content], str] | None:
        """The content and the id of the mode that it shows. Scenes over it share their fonts."""
        return None

    def cursor(self) -> int | None:
        """The system cursor to show, if any."""
        return None if self.app.devices.pad else pygame.SYSTEM_CURSOR_ARROW


class App:
    def __init__(
        self,
        settings: Settings,
        save_settings: Callable[[], object] = lambda: None,
        warnings: Callable[[], Iterable[str]] = list,
    ) -> None:
        """`warnings` is asked each frame for messages to show. Raises NoDisplayError."""
        self.settings = settings
        self.save_settings = save_settings
        self.settings_scene: Callable[[], Scene] | None = None
        """Makes the screen that the pause menu offers."""
        self.scenes: list[Scene] = []
        self.gadgets: list[Scene] = []
        """Tools that get every event and frame, and are drawn over whichever scene is on top."""
        self.content: Mapping[str, Content] = {}
        """What is loaded, for the fonts of the scenes that show no run."""
        self.time = 0.0
        self.pacing = Pacing()
        self.toasts = Toasts()
        self._complaints: set[str] = set()
        self.sprites = Sprites(self._complain)
        self.window = Window(settings, self.sprites, self._complain)
        self.audio = Audio(self._complain)
        self.devices = Devices(self._to_page, self.toast)
        self._pen = Painter(DrawList(*VIEW), self.sprites)
        """That of the scene on top."""
        self._warnings = warnings
        self._phrasebook: object = None
        self._frames = 0
        self._waited = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.ExitStack() as stack:
            stack.callback(pygame.display.quit)
            for close in (self.window.close, self.devices.close, self.audio.close):
                stack.callback(close)
            stack.callback(self.save_settings)
            self.quit()

    def push(self, scene: Scene) -> None:
        self.scenes.append(scene)
        scene.enter()

    def pop(self, scene: Scene | None = None) -> None:
        """Take off the top scene; or a given one, and all that are over it."""
        self._drop(self.scenes.index(scene) if scene else len(self.scenes) - 1)
        if self.scenes:
            self.scenes[-1].enter()

    def replace(self, scene: Scene) -> None:
        self._drop(len(self.scenes) - 1)
        self.push(scene)

    def quit(self) -> None:
        self._drop(0)

    def _drop(self, depth: int) -> None:
        with contextlib.ExitStack() as stack:
            for scene in self.scenes[depth:]:
                stack.callback(scene.leave)
            del self.scenes[depth:]

    def toast(self, text: str, color: str = "") -> None:
        self.toasts.add(text, color)

    def _complain(self, text: str) -> None:
        """What cannot be drawn or played also goes to the terminal, where it can be copied."""
        self.toast(text, theme.BAD)
        if text not in self._complaints:
            self._complaints.add(text)
            print(printable(text, len(text)), file=sys.stderr)

    def run(self) -> None:
        """Go on until no scene is left."""
        self.sprites.pictures.patience = _PATIENCE
        last = due = time.perf_counter()
        with deferred_interrupt() as interrupted:
            while self.scenes and not interrupted():
                began = time.perf_counter()
                self.frame(began - last)
                last, now = began, time.perf_counter()
                self.pacing.note(now - began - self._waited)
                # With vsync the screen sets the pace, unless it does not wait for a hidden window.
                period = (0.75 if self.window.screen.vsync else 1) / self.window.refresh_rate
                due = max((began if self.window.screen.vsync else due) + period, now)
                time.sleep(due - now)

    def frame(self, dt: float) -> None:
        """Take the events that are waiting, let `dt` seconds pass, and draw."""
        self.time += dt
        for raw in pygame.event.get():
            if raw.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            elif raw.type == pygame.WINDOWFOCUSGAINED:
                self.window.focused()
            elif raw.type == pygame.RENDER_DEVICE_RESET:
                self.window.give_up_gpu("its device was lost.")
            for event in self.devices.translate(raw):
                self._handle(event)
        for event in self.devices.repeats(dt):
            self._handle(event)
        for scene in (*self.scenes[-1:], *self.gadgets):
            scene.update(dt)
        self.window.set_typing(any(scene.typing for scene in self.scenes[-1:]))
        # A window that is closing would show no toast, so its warnings are left for the terminal.
        for warning in self._warnings() if self.scenes else ():
            self.toast(warning, theme.GOLD)
        if self._phrasebook is not (phrasebook := language.current()):
            self._phrasebook = phrasebook
            for problem in map(str, phrasebook.problems):
                if problem not in self._complaints:
                    self._complain(problem)
        self.toasts.advance(min(dt, 0.1))
        self.audio.set_volumes(self.settings.effects_volume, self.settings.music_volume)
        self.audio.update()
        if self.scenes:
            self._draw()
        self._frames += 1
        if self._frames == 1:
            # Looking for gamepads can take a while, so the first frame is shown before it.
            self.devices.open_pads()

    @property
    def upright(self) -> bool:
        """Whether the view is so tall that a page `NARROW` wide shows from y = -90 to 810."""
        frame = self._pen.frame
        return frame.height * NARROW >= frame.width * 900

    def _to_page(self, x: float, y: float) -> Point:
        (across, down), frame = self.window.share_of(x, y), self._pen.frame
        return self._pen.logical(across * frame.width, down * frame.height)

    def _handle(self, event: Event) -> None:
        alt = self.devices.held("left_alt") or self.devices.held("right_alt")
        if event.type == "press" and (event.control == "f11" or (event.control == "enter" and alt)):
            self.settings.fullscreen = not self.settings.fullscreen
            self.save_settings()
            return
        for scene in (*self.gadgets, *self.scenes[-1:]):
            scene.handle(event)

    def _draw(self) -> None:
        began = time.perf_counter()
        self.sprites.pictures.begin_frame()
        self.sprites.time = time.perf_counter()
        shown = next(filter(None, (it.playing() for it in self.scenes[::-1])), (self.content, ""))
        fonts.use(*shown, self.sprites.report_once)
        first = max((at for at, scene in enumerate(self.scenes) if not scene.overlay), default=0)
        pen = Painter(self.window.begin(self.scenes[first].view_within), self.sprites)
        self._pen = pen
        with pen.enlarging(self.settings.text_size) as large:
            for scene in self.scenes[first:]:
                self._pen = large.centred(VIEW, scene.least_width(), scene.low)
                scene.draw(self._pen)
                large.cover()
            for gadget in self.gadgets:
                gadget.draw(large.centred(low=True).verbatim())
            large.cover()
            self.toasts.draw(large.centred(VIEW, NARROW))
        self.window.paint(pen.frame)
        painted = time.perf_counter()
        self.pacing.draw_seconds = painted - began
        self.window.set_cursor(self.scenes[-1].cursor())
        self.window.show()
        if self._frames:
            self.window.prepare(pen.frame, _PREPARING)
        self._waited = time.perf_counter() - painted if self.window.screen.vsync else 0
