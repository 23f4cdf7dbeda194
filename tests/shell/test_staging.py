"""Backdrops, the camera, and views of a mode's own size."""

import io

import numpy as np
import pygame
import pytest

from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage import Stage
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

CONTENT = """
[mode.tiled]
extends = "range"
backdrop.layers.far = { picture = "checks.png", width = 80, height = 80, parallax = 0.5 }

[backdrop.river]
grid = 0
color = "#000000"
layers.water = { picture = "checks.png", width = 80, height = 80, drift_x = 60 }

[backdrop.fog]
grid = 0
color = "#000000"
[backdrop.fog.layers.mist]
picture = "green.svg"
width = 100
height = 100
x = 2000
y = 2000
repeat = "none"
front = true

[backdrop.lawn]
grid = 0
layers.grass = { picture = "green.svg", parallax = 0 }

[mode.tower]
extends = "range"
width = 400
height = 800
view_width = 400
view_height = 800
badge = { x = 360, y = 760 }
backdrop.color = "#0000ff"

[mode.watched]
extends = "runner:mix"
badge = true
"""
GREEN = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">
<path d="M0 0H8V8H0Z" fill="#0f0"/></svg>"""
PLUGIN = b"""
import attrs
from prismcade import Verb, hookimpl

@attrs.frozen
class Badge(Verb):
    x: float = 0
    y: float = 0

    @hookimpl
    def draw(self, canvas):
        canvas.rect(self.x, self.y, 40, 40, "#ff00ff")

@hookimpl
def register(registry):
    registry.verb("badge", Badge)
    registry.content("range.toml")
"""
RED, GREENS, BLUE, PINK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)


@pytest.fixture(scope="module")
def library(make_library):
    checks, file = pygame.Surface((2, 2)), io.BytesIO()
    checks.fill(BLUE)
    checks.fill("white", (0, 0, 1, 2))
    pygame.image.save(checks, file, "a.png")
    files = {"checks.png": file.getvalue(), "green.svg": GREEN, "range.py": PLUGIN}
    return make_library(CONTENT, files)


class Show:
    def __init__(self, library, mode="range"):
        self.run = Run(library.blueprint, Options(mode=mode))
        self.world, self.problems = self.run.world, []
        self.sprites = Sprites(self.problems.append)
        self.stage = Stage(self.run, Settings(shake=0), self.sprites)
        self.software = Software(self.sprites.cache)
        self.step(20)

    def step(self, ticks=1):
        for _ in range(ticks):
            self.run.step({"choose": 0} if self.run.prompts else {})

    def pixels(self, size=(640, 360)):
        self.stage.draw(pen := Painter(DrawList(*size), self.sprites))
        return pygame.surfarray.array3d(self.software.picture(pen.frame))


def where(pixels, color):
    """The left, top, right and bottom of a colour."""
    xs, ys = (np.abs(pixels.astype(int) - color).sum(axis=2) < 90).nonzero()
    return (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) if len(xs) else None


def test_the_camera_moves_and_zooms_with_the_pointer_and_leaves_the_hash(library):
    show, plain = Show(library), Show(library)
    for each in (show, plain):
        each.world.spawn("range:red", 3000, 1000)
    show.world.camera(3040, 1000, zoom=2, seconds=0.5)
    show.step(14)
    show.pixels()
    assert show.stage.to_world(640, 360) == pytest.approx((2520, 1500), abs=2)
    show.step(20)
    assert where(show.pixels(), RED) == pytest.approx((260, 160, 300, 200), abs=3)
    assert show.stage.to_world(560, 360) == pytest.approx((3000, 1000), abs=1)
    show.world.effect("burst", 3000, 1000, 50)
    show.run.listeners.append(show.stage.listen)
    for x, expected in ((2000, False), (3000, True)):
        show.world.effect("burst", x, 1000, 50)
        show.stage.advance(0.01)
        assert bool(len(show.stage.effects.sparks)) == expected
    plain.step(34)
    assert show.run.state_hash() == plain.run.state_hash()
    show.world.camera(seconds=0)
    show.step()
    show.pixels()
    assert show.stage.to_world(640, 360) == (2000, 2000)


def test_the_camera_follows_an_entity_and_a_glide_can_be_cut_short(library):
    show = Show(library)
    show.world.camera(follow=(red := show.world.spawn("range:red", 3000, 2000)), seconds=1)
    places = []
    for tick in range(70):
        if tick == 30:
            show.world.camera(x=1000, seconds=0.5)
        show.step()
        show.stage.plan(Painter(DrawList(1280, 720), show.sprites))
        places.append(show.stage.camera.x)
    assert 2400 < max(places) < red.x
    assert places[-1] == 1000
    assert np.abs(np.diff(places)).max() < 120


def test_a_glide_of_the_zoom_bakes_little_and_draws_things_in_their_places(library):
    show = Show(library, "range:tiled")
    for number in range(12):
        show.world.spawn("range:red", 1900 + number, 2000, radius=20 + number)
    show.world.spawn("range:omen", 2100, 2000)
    show.step(20)
    show.pixels()
    bakes, real = [], show.sprites.pictures.scenery
    show.sprites.pictures.scenery = lambda *it: (bakes.append(it), real(*it))[1]
    show.world.camera(zoom=2, seconds=0.5)
    for _ in range(30):
        show.step()
        left, _, right, _ = where(show.pixels(), RED)
        assert (left + right) / 2 == pytest.approx(320 - 44.5 * show.stage.camera.zoom, abs=1.5)
    assert len(bakes) == 1
    assert not show.problems and not show.stage.budget.muted


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda it: it.camera(zoom=0), "zoom must be from 0.25 to 4"),
        (lambda it: it.camera(float("nan")), "a place"),
        (lambda it: it.camera(follow="boss"), "must be an entity"),
        (lambda it: it.backdrop("range:red"), "is no backdrop"),
        (lambda it: it.backdrop("range:rivr"), "range:river"),
    ],
)
def test_a_mistake_is_named(library, call, words):
    with pytest.raises(Exception, match=words):
        call(Show(library).world)


def stripes(pixels):
    """Where white begins, in the first 40 pixels of a row."""
    white = pixels[:, 5, 0] == 255
    return int((white & ~np.roll(white, 1)).nonzero()[0][1]) % 40


def test_a_layer_repeats_sharply_and_lags_behind_the_camera(library):
    show = Show(library, "range:tiled")
    pixels = show.pixels()
    assert {tuple(it) for it in pixels[:, 130].tolist()} == {BLUE, (255, 255, 255)}
    before = stripes(pixels[:, 125:])
    show.world.camera(x=2040, seconds=0)
    show.step()
    assert (before - stripes(show.pixels()[:, 125:])) % 40 == 10


def test_drift_takes_a_speed_without_a_jump(library):
    show, places = Show(library), []
    for speed in (1, 1, 3, 0):
        show.world.after(0, lambda speed=speed: show.world.backdrop("range:river", 0, speed))
        show.step(8)
        places.append(stripes(show.pixels()[:, 125:]))
    assert (np.diff(places) % 40).tolist() == [4, 12, 0]


def test_a_backdrop_fades_in_and_out_and_a_late_stage_shows_the_same(library):
    show, greens = Show(library), []
    show.world.backdrop("range:lawn", 1)
    for _ in range(3):
        show.step(20)
        greens.append(show.pixels()[300, 170, 1])
    assert 50 < greens[0] < greens[1] < greens[2] >= 254
    assert Snapshot().frame(show.run).get_at((600, 340))[:3] == pytest.approx(GREENS, abs=1)
    show.world.backdrop(fade=0)
    show.step()
    assert not where(show.pixels(), GREENS)


def test_a_front_layer_covers_entities(library):
    show = Show(library)
    show.world.spawn("range:red", 2050, 2050)
    show.world.backdrop("range:fog", 0)
    show.step(20)
    pixels = show.pixels()
    assert where(pixels, GREENS) == (320, 180, 370, 230)
    assert not where(pixels, RED)


def test_a_tall_mode_has_its_own_screenshot_and_is_boxed_in_a_wide_frame(library):
    show = Show(library, "range:tower")
    shot = pygame.surfarray.array3d(Snapshot().frame(show.run))
    assert shot.shape[:2] == (400, 800)
    assert where(shot, PINK) == (360, 760, 400, 800)
    assert where(show.pixels(), BLUE) == (230, 0, 410, 360)
    assert show.stage.to_world(640, 720) == pytest.approx((200, 800))


def tall(seat, mode):
    seat.app.window.native.size = 360, 648
    seat.play(mode)
    while not seat.run.prompts:
        seat.run.step({})
    seat.frames(2)
    return pygame.surfarray.array3d(seat.app.window.native.get_surface())


def test_hue_runner_fills_a_tall_window_and_the_pointer_follows(seat):
    pixels = tall(seat, "runner:mix")
    assert seat.scene.session.stage.view.within((360, 648)) == (600, 1080)
    assert seat.app.window.begin(seat.scene.view_within).height == 648 == pixels.shape[1]
    seat.post(pygame.MOUSEMOTION, pos=(12, 108), rel=(1, 1))
    seat.frames()
    assert seat.scene.session.stage.to_world(*seat.app.devices.pointer) == pytest.approx((360, 0))


def test_a_tall_views_pause_and_results_are_large_and_take_clicks(seat):
    def click(x, y):
        scale = 360 / 680
        place = 180 + (x - 640) * scale, 324 + (y - 360) * scale
        for type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            seat.post(type, button=1, pos=place)
        seat.frames()

    tall(seat, "runner:mix")
    seat.scene.pause()
    seat.frames()
    click(640, 68)
    assert seat.top == "PlayScene"
    seat.run.world.lose()
    seat.scene.finished()
    seat.wait(0.5)
    click(750, 620)
    assert seat.top is None


def test_a_plugin_that_draws_for_the_usual_screen_still_gets_all_of_it(seat):
    assert where(tall(seat, "range:watched"), PINK) == pytest.approx((0, 223, 11, 234), abs=1)
