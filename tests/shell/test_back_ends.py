"""The GPU and the software painter show one picture, and the window picks between them.

The GPU here is Mesa's, through SDL's offscreen driver.
"""

import ctypes.util
import io
from pathlib import Path

import numpy as np
import pygame
import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell import screens, window
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.paint import DrawList, Painter, Sprites, atlas, pixels, sdl
from prismcade.core.shell.paint.drawlist import Stamp
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.play import PlayScene
from prismcade.core.shell.prompts import PromptView
from prismcade.core.shell.screens import GpuScreen, SoftwareScreen
from prismcade.core.shell.stage import Stage
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings, SettingsFile
from prismcade.core.tools.headless import drive

needs_mesa = pytest.mark.skipif(not ctypes.util.find_library("EGL_mesa"), reason="needs Mesa")
SIZE = 960, 540


@pytest.fixture
def offscreen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    pygame.display.quit()
    pygame.display.init()
    yield
    pygame.display.quit()


@pytest.fixture
def compare(offscreen):
    """Paints what a function draws on both, and asserts that nobody could tell them apart."""
    sprites, native, opened = Sprites(pytest.fail), pygame.Window(size=SIZE), []

    def compare(draw):
        opened[:] = opened or [GpuScreen(native, sprites.cache, real=False)]
        draw(pen := Painter(DrawList(*SIZE), sprites))
        opened[0].paint(pen.frame, pygame.Rect((0, 0), SIZE))
        pictures = opened[0].renderer.read(SIZE), Software(sprites.cache).picture(pen.frame)
        gpu, software = (pygame.surfarray.array3d(it).astype(np.int16) for it in pictures)
        apart = np.abs(gpu - software).max(axis=2)
        assert (gpu.max(axis=2) > 100).mean() > 0.002, "something is drawn"
        # They round the angles and places of turned sprites differently.
        assert apart.mean() < 2.5 and (apart > 100).mean() < 0.006
        return apart

    compare.sprites = sprites
    yield compare
    for screen in opened:
        screen.close()
    native.destroy()


def staged(library, sprites, options, seconds):
    run = Run(library.blueprint, options)
    stage = Stage(run, Settings(), sprites)
    run.listeners.append(stage.listen)
    for _ in drive(run, run.tick / 60 + seconds):
        stage.advance(1 / 60)
    return stage


@needs_mesa
def test_each_game_looks_the_same_on_both(library, compare):
    final = Options(mode="geowar", character="knight", start_at=598, invincible=True, level=30)
    for options, seconds in ((final, 9), (Options(mode="neo"), 8), (Options(mode="runner"), 4)):
        stage = staged(library, compare.sprites, options, seconds)
        compare(lambda pen, stage=stage: stage.draw(pen, 0.5))


@needs_mesa
def test_a_gliding_zoom_looks_the_same_on_both(library, compare):
    stage = staged(library, compare.sprites, Options(mode="runner"), 3)
    compare(stage.draw)
    stage.run.world.camera(zoom=1.25, seconds=0)
    stage.run.step({})
    compare(stage.draw)


@needs_mesa
def test_cards_and_an_inset_view_look_the_same_on_both(library, compare):
    run = Run(library.blueprint, Options(mode="geowar"))
    stage, cards = Stage(run, Settings(), compare.sprites), PromptView(run)
    cards.age = 1

    def draw(pen):
        pen.rect(0, 0, 1280, 720, "#202040")
        cards.draw(pen)
        with pen.inset(700, 400, 480, 270) as inset:
            stage.draw(inset)
        with pen.clip(0, 0, 0, 0):
            pen.dim(1)

    compare(draw)


@needs_mesa
def test_shapes_and_upright_pictures_agree_to_the_pixel(library, compare):
    def draw(pen):
        pen.rect(0, 0, 1280, 720, "#102030")
        pen.circle(300, 300, 250, "#ff800080")
        pen.circle(500, 300, 200, "#00ff80", 9)
        pen.line(-50, 20, 1400, 700, "#ffffffa0", 7)
        pen.polygon([(700, 100), (1200, 600), (1200, 100), (700, 600)], "#4080ffc0")
        pen.bar(100, 620, 400, 24, 0.4, "#5dff9b")
        pen.text("The same on both", 640.3, 680.6, 30, "#ffffff80")
        pen.picture(library.blueprint.content["geowar:lich"], 900.5, 350, 121, tint="#ff8040")

    assert (compare(draw) > 8).mean() < 0.001


@needs_mesa
def test_pixel_art_is_sharp_on_both_however_it_moves(make_library, compare):
    checks, data = pygame.Surface((8, 8)), io.BytesIO()
    pygame.surfarray.pixels_red(checks)[:] = np.indices((8, 8)).sum(0) % 2 * 255
    pygame.image.save(checks, data, "checks.png")
    toml = '[enemy.checks]\nextends = "red"\nsprite = "checks.png"\nspin = 50'
    run = Run(make_library(toml, {"checks.png": data.getvalue()}).blueprint, Options(mode="range"))
    stage = Stage(run, Settings(), compare.sprites)
    for n, radius in enumerate((3, 11, 37.5, 90)):
        run.world.spawn("range:checks", 1600.3 + 250 * n, 2000, radius=radius)
    for _ in range(40):
        run.step({})

    def draw(pen):
        pen.frame.for_gpu = True
        stage.draw(pen, 0.5, hud=False)
        pen.picture(run.blueprint.content["range:checks"], 640, 120, 99, angle=33)
        picture = Software(compare.sprites.cache).picture(pen.frame)
        reds = pygame.surfarray.array_red(picture)
        assert not ((reds > 10) & (reds < 255)).any()

    assert compare(draw).max() < 4


@needs_mesa
def test_lights_of_every_size_shine_on_both(compare):
    def draw(pen):
        pen.rect(0, 0, 1280, 720, "#000000")
        pen.rect(0, 600, 100, 100, "#ffffff")
        for size in range(3, 24):
            pen.add(Stamp((pixels.light, size), 40 * size, 100, light=True))

    assert compare(draw).max() <= 2


@needs_mesa
def test_pictures_that_overflow_the_atlas_are_still_drawn(library, compare, monkeypatch):
    monkeypatch.setattr(atlas, "SIDE", 512)
    monkeypatch.setattr(atlas, "LOOSE_BYTES", 50_000)
    monkeypatch.setattr(atlas, "_LEAST_LIFE", 2)
    run = Run(library.blueprint, Options(mode="range"))
    stage, chance = Stage(run, Settings(), compare.sprites), np.random.default_rng(0)
    x, y = chance.uniform(-330, 330, (2, 150)) + 2000
    crowd = [run.world.spawn("geowar:zombie", *at, speed=0) for at in zip(x, y, strict=True)]
    for _ in range(4):
        for enemy in crowd:
            enemy.radius = chance.uniform(4, 30)
        run.step({})
        compare(stage.draw)


class Plain(Scene):
    def draw(self, pen):
        pen.rect(0, 0, 1280, 720, "#000000")
        pen.rect(640, 0, 640, 360, "#ff0000")


def opened(**settings):
    app = App(Settings(**{"window_width": 320, "window_height": 180} | settings))
    app.push(Plain(app))
    app.frame(0)
    return app


def shows_the_scene(app):
    app.frame(0)
    surface = app.window.native.get_surface()
    x, y = surface.width // 2, surface.height // 2
    return [surface.get_at(at)[0] for at in ((x, y - 1), (x - 1, y - 1), (x, y))] == [255, 0, 0]


@needs_mesa
@pytest.mark.parametrize(("imitations", "screen"), [(None, SoftwareScreen), ((), GpuScreen)])
def test_a_gpu_is_chosen_unless_the_driver_only_imitates_one(
    offscreen, monkeypatch, imitations, screen
):
    monkeypatch.setattr(window, "_UNSEEN", ())
    monkeypatch.setattr(window.Window, "set_cursor", lambda *_: None)
    if imitations is not None:
        monkeypatch.setattr(sdl, "_IMITATIONS", imitations)
    with opened() as app:
        assert type(app.window.screen) is screen and not app.toasts.messages


@needs_mesa
def test_the_setting_switches_at_once_and_the_window_keeps_its_title(offscreen):
    with opened(drawing="software") as app:
        app.window.native.title = "Kept"
        for choice, screen in (("gpu", GpuScreen), ("software", SoftwareScreen)):
            app.settings.drawing = choice
            app.frame(0)
            assert (type(app.window.screen), app.window.native.title) == (screen, "Kept")
        assert shows_the_scene(app)


@needs_mesa
@pytest.mark.parametrize("how", ["lost", "refused"])
def test_when_the_gpu_fails_in_play_the_software_painter_goes_on(offscreen, monkeypatch, how):
    with opened(drawing="gpu") as app:
        assert type(app.window.screen) is GpuScreen
        if how == "lost":
            pygame.event.post(pygame.Event(pygame.RENDER_DEVICE_RESET))
        else:
            monkeypatch.setattr(sdl.library(), "SDL_RenderGeometryRaw", lambda *_: -1)
        app.frame(0)
        (toast,) = app.toasts.messages
        assert "drawing is now in software" in toast.text
        assert shows_the_scene(app) and app.settings.drawing == "gpu"


def test_a_gpu_that_is_asked_for_and_is_not_there_is_named(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()
    with opened(drawing="gpu") as app:
        assert "cannot be used" in app.toasts.messages[0].text and shows_the_scene(app)


def test_a_large_window_is_painted_small_and_enlarged(offscreen, monkeypatch):
    monkeypatch.setattr(screens, "MOST_PAINTED", 400 * 225)
    with opened(window_width=640, window_height=400) as app:
        frame = app.window.begin()
        assert (frame.width, frame.height) == (320, 180) and shows_the_scene(app)


def test_an_unknown_way_of_drawing_is_named_and_the_default_used(tmp_path):
    (tmp_path / "settings.toml").write_text('format = 1\ndrawing = ["vulkan"]\n')
    said = []
    assert SettingsFile(tmp_path / "settings.toml", said.append).settings.drawing == "auto"
    assert "'drawing' must be one of auto, gpu, software" in said[0]


def test_a_games_pictures_are_read_before_they_are_needed(library, seat):
    seat.app.push(scene := PlayScene(seat.app, library.blueprint, Options(mode="geowar")))
    pen = Painter(seat.app.window.begin(), seat.app.sprites)
    scene.draw(pen)
    expected = {body.id for _, body, *_ in pen.frame.soon}
    assert {"geowar:bat", "geowar:lich", "prismcade:bullet"} <= expected
    assert "neo:cinder_imp" not in expected
    seat.app.window.prepare(pen.frame, 60)
    world = scene.session.run.world
    scene.session.run.step({"choose": 0})
    seat.app.sprites.pictures.get = lambda file, *_: pytest.fail(f"{file} is read in play")
    for id in ("bat", "ghost", "slime", "gem"):
        world.spawn(f"geowar:{id}", world.player.x + 200, world.player.y)
    scene.session.run.step({})
    scene.session.stage.draw(pen := Painter(seat.app.window.begin(), seat.app.sprites), hud=False)
    pen.frame.items[:] = [it for it in pen.frame.items if hasattr(it, "poses")]
    seat.app.window.paint(pen.frame)
    assert scene.session.stage.entities.foes >= 3


@needs_mesa
def test_a_map_looks_the_same_on_both(compare):
    crypt = Selection(mods=(Path(__file__).parents[2] / "mods" / "the_crypt",), no_mods=True)
    options = Options(mode="the_crypt:crypt", character="knight")
    stage = staged(load_library(crypt), compare.sprites, options, 1)
    assert (compare(lambda pen: stage.draw(pen, 0.5, hud=False)) > 8).mean() < 0.01
