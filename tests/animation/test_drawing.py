"""What a player sees of frames and motion."""

import numpy as np
import pygame
import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

STUDIO = """
[mode.studio]
game = "Studio"
backdrop = { color = "#000000", grid = 0 }

[character.eye]
appears = { mode = "studio" }
sprite = "none"
color = "#000000"
health = 1e6
safety = 0

[enemy.moth]
team = "neutral"
sprite = "moth.json"
color = "#000000"
radius = 64
glow = 0
health = 100
damage = 0

[projectile.dud]
sprite = "none"
role = "none"
"""
#: What each piece adds to the moth.
PIECES = {
    "timed": 'sprite = "timed.json"',
    "turning": 'sprite = "turning.json"',
    "trimmed": 'sprite = "trimmed.json"',
    "grid": """sprite = "grid.png"
    frames = { columns = 3, rows = 2, animations.a = { first = 3, last = 5, seconds = 0.2 } }""",
    "drawn": 'sprite = "drawn.svg"\nframes = { columns = 2 }',
    "slab": 'sprite = "timed.json"\nrole = "none"\nshape = "rect"\nwidth = 90\nheight = 60',
    "biter": 'team = "enemy"\ndamage = 1\nrehit = 5',
    "shooter": 'team = "enemy"\nspeed = 0\nshoot = { shot = "dud", every = 1, range = 2000 }',
    "checks": 'sprite = "checks.png"\nturns = "rotate"\nmotion = { gait = "walk", squash = 0.2 }',
    "block": 'sprite = "block.svg"',
}
HOOK = """
from prismcade import hookimpl

@hookimpl
def draw(world, canvas):
    if "card" in world.state:
        canvas.sprite("studio:timed", 300, 360, 128)
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d 10">%s</svg>'
SQUARE = '<rect x="%d" width="10" height="10" fill="%s"/>'
X, Y = 300, 360
IDLE, MOVE, ATTACK, HURT, DEATH, ROAR = range(6)


@pytest.fixture(scope="module")
def library(tmp_path_factory, art):
    names = "Idle", "move", "attack", "hurt", "death", "roar"
    once = "once", ROAR, ROAR, {"repeat": "2"}
    ways = "forward", "reverse", "pingpong", "pingpong_reverse"
    turns = [(way, 1, 4, {"direction": way}) for way in ways]
    turns += [(f"{way} 3", 1, 3, {"direction": way, "repeat": "3"}) for way in ways]
    trimmed = art.export(count=1)
    trimmed["frames"][0] |= {
        "spriteSourceSize": {"x": 8, "y": 0, "w": 8, "h": 8},
        "sourceSize": {"w": 16, "h": 16},
    }
    checks = pygame.Surface((8, 8))
    pygame.surfarray.pixels3d(checks)[:] = np.take(art.colors, np.indices((8, 8)).sum(0) % 2, 0)
    pieces = (f'[enemy.{name}]\nextends = "moth"\n{keys}\n' for name, keys in PIECES.items())
    files = {
        "studio.toml": STUDIO + "".join(pieces),
        "studio.py": HOOK,
        "moth.png": art.strip(),
        "grid.png": art.strip(rows=2),
        "checks.png": art.png(checks),
        "moth.json": art.export(*((name, n, n) for n, name in enumerate(names)), once),
        "timed.json": art.export(count=3, durations=[100, 300, 50]),
        "turning.json": art.export(("idle", 0, 0), *turns),
        "trimmed.json": trimmed,
        "drawn.svg": SVG % (20, SQUARE % (0, "#f00") + SQUARE % (10, "#0f0")),
        "block.svg": SVG % (10, SQUARE % (0, "#f00")),
    }
    folder = art.write(tmp_path_factory.mktemp("studio"), files)
    library = load_library(Selection(plugins=(folder / "studio.py",), no_mods=True))
    assert not library.faults
    return library


class Shoot:
    """One piece in front of a camera."""

    def __init__(self, library, colors, name, size=(320, 180), **fields):
        self.colors, self.size = colors, size
        self.camera = Snapshot(size, Settings(shake=0, flashes=0, damage_numbers=False))
        options = Options(mode="studio:studio", character="studio:eye")
        self.run = Run(library.blueprint, options, self.camera.listen)
        self.camera.watch(self.run)
        self.world = self.run.world
        self.it = self.world.spawn(f"studio:{name}", X, Y, **fields)
        self.run.settle()

    def wait(self, ticks):
        for _ in range(ticks):
            self.run.step({})

    def picture(self):
        return pygame.surfarray.array3d(self.camera.frame(self.run)).astype(int)

    def frame(self, after=0, dx=0, dy=0):
        """Which of the sheet's frames is there, if any."""
        self.wait(after)
        scale = self.size[0] / 1280
        pixel = self.picture()[round((self.it.x + dx) * scale), round((Y + dy) * scale)]
        color = tuple((pixel > 50) * 255)
        return self.colors.index(color) if color in self.colors else None

    def outline(self, after=0):
        """The left, top, right and bottom of what is red."""
        self.wait(after)
        across, down = (self.picture()[..., 0] > 100).nonzero()
        return across.min(), down.min(), across.max(), down.max()


@pytest.fixture
def shoot(library, art):
    return lambda *arguments, **keywords: Shoot(library, art.colors, *arguments, **keywords)


@pytest.mark.parametrize("name", ["timed", "slab"])
def test_the_only_animation_loops_at_its_own_times(shoot, name):
    take = shoot(name)
    assert [take.frame(it) for it in (5, 1, 17, 1, 2, 1)] == [0, 1, 1, 2, 2, 0]


def test_grids_play_and_trimmed_frames_keep_their_place(shoot):
    take = shoot("grid")
    assert [take.frame(it) for it in (11, 1, 12, 12)] == [2, 3, 4, 2]
    take = shoot("drawn")
    assert [take.frame(6) for _ in range(2)] == [1, 0]
    take = shoot("trimmed")
    corners = [take.frame(0, dx, dy) for dx in (-32, 32) for dy in (-32, 32)]
    assert corners == [None, None, 0, None]


@pytest.mark.parametrize(
    ("name", "frames"),
    [
        ("forward", "1234123"),
        ("reverse", "4321432"),
        ("pingpong", "12343212"),
        ("pingpong_reverse", "43212343"),
        ("reverse 3", "3213213210"),
        ("pingpong 3", "12321230"),
        ("pingpong_reverse 3", "32123210"),
    ],
)
def test_each_direction_and_repeat_count_plays_as_in_aseprite(shoot, name, frames):
    take = shoot("turning")
    take.it.animation = name
    assert "".join(str(take.frame(6 * bool(n))) for n in range(len(frames))) == frames


def test_idle_move_hurt_and_death_play_by_themselves(shoot):
    take = shoot("moth")
    assert take.frame(1) == IDLE
    take.it.vx = 30
    assert take.frame(1) == MOVE
    take.world.player.attack(take.it, 1)
    assert [take.frame(1), take.frame(6)] == [HURT, MOVE]
    take.world.player.attack(take.it, 1000)
    assert take.frame(2) == DEATH and not take.it.alive
    assert take.frame(60) is None


def test_attack_plays_for_a_touch_a_warning_and_a_shot(shoot):
    take = shoot("biter")
    take.wait(30)
    take.it.x, take.it.y = take.world.player.x - 40, Y
    assert [take.frame(1, -30), take.frame(7, -30)] == [ATTACK, IDLE]
    take.world.run(take.it, lambda it: it.warn(0.5, x=1000, y=100))
    assert [take.frame(it, -30) for it in (3, 30, 7)] == [ATTACK, ATTACK, IDLE]

    take = shoot("shooter")
    while not take.world.count("studio:dud"):
        take.wait(1)
    assert [take.frame(it) for it in (2, 20, 25)] == [ATTACK, IDLE, ATTACK]
    assert take.world.count("studio:dud") == 1


def test_a_script_sets_the_animation(shoot):
    take = shoot("moth")
    take.it.animation = "ROAR"
    assert take.frame(40) == ROAR
    take.it.animation = "once"
    assert [take.frame(11), take.frame(1)] == [ROAR, IDLE]
    take.it.animation = "once"
    assert take.frame(1) == ROAR
    take.it.animation = "raor"
    assert take.frame(1) == IDLE
    assert take.camera.problems == [
        "studio:moth: moth.json has no animation 'raor'. Did you mean 'roar'?"
    ]


def test_a_script_swaps_the_sprite_and_a_rows_next_tenant_has_its_own(shoot):
    take = shoot("block")
    for sprite, frame in (("grid", 2), ("timed.json", 1), ("none", None), ("", 0)):
        take.it.sprite = sprite
        assert take.frame(4) == frame, sprite
    take.it.sprite = "tmed.json"
    assert take.frame() == 0 and "Did you mean 'timed.json'?" in take.camera.problems[0]
    take.it.sprite = "moth.json"
    take.it.health = 0
    assert take.frame(2) == DEATH
    take.wait(60)
    take.it = take.world.spawn("studio:block", X, Y)
    assert take.frame(1) == 0


def test_canvas_sprite_plays(shoot):
    take = shoot("block")
    take.it.hidden = take.world.state["card"] = True
    assert {take.frame(4) for _ in range(7)} == {0, 1, 2}


@pytest.mark.parametrize(("radius", "angle"), [(3, 0), (7, 0), (10.5, 30), (45, 200)])
def test_pixel_art_is_never_smoothed(shoot, radius, angle):
    take = shoot("checks", (1280, 720), radius=radius, angle=angle, vx=7)
    take.wait(5)
    near = take.picture()[X - 90 : X + 90, Y - 90 : Y + 90].reshape(-1, 3)
    assert {*map(tuple, near.tolist())} == {(0, 0, 0), *take.colors[:2]}


def test_a_single_picture_walks_winds_up_and_topples_with_no_help(shoot):
    take = shoot("block", (640, 360))
    take.it.vy = 1.5
    assert len({take.outline(3) for _ in range(5)}) >= 4
    take.it.vy = 0
    left, top, right, _ = take.outline(1)
    take.world.wind_up(take.it, 0.5)
    drawn_back, struck = take.outline(28), take.outline(2)
    assert drawn_back[0] < left - 4 and drawn_back[1] > top and struck[2] > right + 4
    take.it.health = 0
    assert take.outline(10)[0] < left - 8
    assert take.frame(60) is None
