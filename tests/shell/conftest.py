import ctypes
import textwrap
from pathlib import Path

import pygame
import pytest

from prismcade.core.content.controls import MOUSE_BUTTONS, PAD_BUTTONS, SCANCODES
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.app import App
from prismcade.core.shell.paint import DrawList, Painter
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.storage.settings import Settings

RANGE = """
[mode.range]
game = "Range"
width = 4000
height = 4000
backdrop = { color = "#000000", grid = 0 }
crowd = { separation = 0, pressure = 0 }

[mode.range.actions]
move = { type = "stick", bind = ["w a s d", "up left down right", "pad:left_stick"] }
aim = { type = "pointer", bind = ["mouse", "pad:right_stick"] }
fire = { type = "button", bind = ["mouse:left", "space", "pad:right_trigger"] }
turn = { type = "dial", bind = ["wheel", "q e"] }
pick = { type = "number", bind = ["1 2 3"] }

[mode.party]
extends = "range"
players = 4

[character.dot]
appears = { mode = "range" }
sprite = "none"
color = "#000000"

[enemy.red]
sprite = "square"
color = "#ff0000"
radius = 20
glow = 0
health = 100
damage = 0
speed = 0
layer = 1

[enemy.blue]
extends = "red"
color = "#0000ff"
layer = 2

[enemy.white]
extends = "red"
color = "#ffffff"

[enemy.chief]
extends = "red"
color = "#00ff00"
tags = ["boss"]

[projectile.green]
role = "none"
color = "#00ff00"
glow = 0
trail = false
speed = 0
damage = 0
lifetime = 0
sprite = "square"

[projectile.ray]
extends = "green"
shape = "beam"

[projectile.sweep]
extends = "green"
shape = "arc"

[projectile.slab]
extends = "green"
shape = "rect"

[projectile.pool]
extends = "green"
sprite = "circle"

[projectile.omen]
extends = "green"
tags = ["warning"]
radius = 100
lifetime = 1
layer = 0

[item.charm]
color = "#00ff00"
"""


@pytest.fixture(scope="session")
def make_library(tmp_path_factory):
    """Loads the stock games, and a plugin `range` with plain pieces and any more TOML."""

    def make(toml="", files=None):
        folder = tmp_path_factory.mktemp("range")
        (folder / "range.toml").write_text(RANGE + textwrap.dedent(toml), "utf-8")
        for name, data in {"range.py": b"", **(files or {})}.items():
            (folder / name).write_bytes(data)
        library = load_library(Selection(plugins=(folder / "range.py",), no_mods=True))
        assert not library.faults
        return library

    return make


@pytest.fixture(scope="session")
def library(make_library):
    return make_library()


@pytest.fixture(scope="session")
def paint():
    """Gives a function a pen, and returns what it drew."""

    def paint(draw, sprites, size=(1280, 720)):
        draw(pen := Painter(DrawList(*size), sprites))
        return Software(sprites.cache).picture(pen.frame)

    return paint


class Seat:
    """A window, and the events that SDL would send it."""

    def __init__(self, app, library):
        self.app, self.library, self.settings = app, library, app.settings
        self.sent = []

    def play(self, mode="range", record=None, **options):
        self.scene = PlayScene(
            self.app, self.library.blueprint, Options(mode=mode, **options), record=record
        )
        self.app.push(self.scene)
        drive = self.scene.session.drive
        self.scene.session.drive = lambda actions: (self.sent.append(actions), drive(actions))
        self.frames()

    @property
    def run(self):
        return self.scene.session.run

    @property
    def top(self):
        return type(self.app.scenes[-1]).__name__ if self.app.scenes else None

    def frames(self, count=1, dt=1 / 60):
        for _ in range(count):
            self.app.frame(dt)

    def wait(self, seconds):
        self.frames(round(seconds * 15), 1 / 15)

    def values(self, action, ticks=1):
        """What the run gets for an action in each of the next ticks."""
        self.sent.clear()
        while len(self.sent) < ticks:
            assert self.top == "PlayScene"
            self.frames()
        return [actions.get(action) for actions in self.sent[:ticks]]

    def post(self, type, **fields):
        pygame.event.post(pygame.Event(type, fields))

    def set(self, control, down, at=(0, 0), pad=99):
        if control in SCANCODES:
            self.post(pygame.KEYDOWN if down else pygame.KEYUP, scancode=SCANCODES[control], key=0)
        elif control in MOUSE_BUTTONS:
            type = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
            self.post(type, button=MOUSE_BUTTONS[control], pos=self.pixel(*at))
        else:
            type = pygame.CONTROLLERBUTTONDOWN if down else pygame.CONTROLLERBUTTONUP
            self.post(type, button=PAD_BUTTONS[control], instance_id=pad)

    def tap(self, *controls, at=(0, 0), pad=99):
        """Down and up again, with no frame between."""
        for control in controls:
            self.set(control, True, at, pad)
            self.set(control, False, at, pad)

    def press(self, *controls, at=(0, 0), pad=99):
        for control in controls:
            self.tap(control, at=at, pad=pad)
            self.frames()

    def pixel(self, x, y):
        scale = self.app.window.native.size[0] / 1280
        return x * scale, y * scale

    def point(self, x, y):
        self.post(pygame.MOUSEMOTION, pos=self.pixel(x, y), rel=(1, 1))

    def wheel(self, amount):
        self.post(pygame.MOUSEWHEEL, precise_y=float(amount))

    def tilt(self, axis, value, pad=99):
        self.post(pygame.CONTROLLERAXISMOTION, axis=axis, value=value * 32767, instance_id=pad)


@pytest.fixture
def open_seat(library):
    """Opens a small window with whichever video driver the environment picks."""
    apps = []

    def open():
        pygame.display.quit()
        apps.append(App(Settings(window_width=320, window_height=180)))
        return Seat(apps[-1], library)

    yield open
    for app in apps:
        app.__exit__()


@pytest.fixture
def seat(open_seat, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    return open_seat()


@pytest.fixture
def sdl(seat):
    """The SDL that pygame has loaded, which can make virtual gamepads."""
    lines = Path("/proc/self/maps").read_text().splitlines()
    library = ctypes.CDLL(next(it.split(None, 5)[5] for it in lines if "libSDL2-2" in it))
    library.SDL_JoystickFromInstanceID.restype = ctypes.c_void_p
    library.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
    return library
