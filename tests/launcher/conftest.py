import contextlib
import itertools
from types import SimpleNamespace

import pygame
import pytest

from prismcade.core.content.controls import PAD_BUTTONS, SCANCODES
from prismcade.core.modding.library import load_library
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher import preview, viewer
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.home import HomeScene
from prismcade.core.shell.paint import DrawList, Painter
from prismcade.core.storage.saves import Saves

#: A small window draws quickly. Places in these tests are in the logical view all the same.
WINDOW = 320, 180


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Previews and seeking play as many ticks as a frame has time for. Here each takes 2 ms."""
    for module in (preview, viewer):
        clock = SimpleNamespace(perf_counter=itertools.count(0, 0.002).__next__)
        monkeypatch.setattr(module, "time", clock)


class Visitor:
    """Works a launcher through SDL's own event queue."""

    def __init__(self, app, saves):
        self.app, self.saves = app, saves
        self.arcade = Arcade(app, saves, load_library())
        self.home = HomeScene(self.arcade)
        app.push(self.home)
        self.wait()

    @property
    def scene(self):
        return self.app.scenes[-1]

    @property
    def screen(self):
        return type(self.scene).__name__

    @property
    def labels(self):
        return [row.label for row in self.scene.menu.rows]

    @property
    def toasts(self):
        return "\n".join(message.text for message in self.app.toasts.messages)

    def wait(self, seconds=1 / 60):
        for _ in range(max(1, round(seconds * 15))):
            self.app.frame(min(seconds, 1 / 15))

    def post(self, *types, **details):
        for type in types:
            pygame.event.post(pygame.Event(type, details))
        self.wait()

    def press(self, *controls):
        for control in controls:
            if control in PAD_BUTTONS:
                types = pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP
                self.post(*types, button=PAD_BUTTONS[control], instance_id=0)
            else:
                self.post(pygame.KEYDOWN, pygame.KEYUP, scancode=SCANCODES[control])

    def click(self, x, y):
        place = x * WINDOW[0] / 1280, y * WINDOW[1] / 720
        self.post(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, button=1, pos=place)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))

    def open(self, link, up="up", accept="enter"):
        for _ in range(20):
            if self.home.link != link:
                self.press(up)
        self.press(accept)

    def on(self, label, *controls):
        """Put the focus on a row of the menu, and press."""
        self.scene.menu.focus(self.labels.index(label))
        self.press(*controls)

    def read(self):
        """All the text on the screen."""
        lines = []

        class Reader(Painter):
            def text(self, text, *place, **style):
                lines.append(text)

            title = text

        self.scene.draw(Reader(DrawList(*WINDOW), self.app.sprites))
        return " ".join(lines)


@pytest.fixture
def launch(home, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    # Synthesising the music would take longer than the tests do.
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    with contextlib.ExitStack() as stack:

        def launch():
            saves = stack.enter_context(Saves(home))
            saves.settings.window_width, saves.settings.window_height = WINDOW
            app = App(saves.settings, saves.save_settings, saves.take_warnings)
            return Visitor(stack.enter_context(app), saves)

        yield launch


@pytest.fixture
def pack(tmp_path):
    def write(id, content="", manifest=""):
        folder = tmp_path / "packs" / id
        (folder / "content").mkdir(parents=True, exist_ok=True)
        (folder / "mod.toml").write_text(f'id = "{id}"\nversion = "1.0.0"\napi = 1\n{manifest}')
        (folder / "content" / "all.toml").write_text(content)
        return folder

    return write
