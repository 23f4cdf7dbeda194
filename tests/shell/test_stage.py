"""What is drawn, read back from the pixels."""

import io
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.paint.text import measure, render, wrap
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage import Stage
from prismcade.core.shell.stage.budget import Budget
from prismcade.core.shell.stage.canvas import Layer
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings
from prismcade.testing import Arena

RED, GREEN, BLUE = range(3)


class View:
    """A run and its picture. Places are from the middle of the view, where the player stands."""

    def __init__(self, library, width=1280, mode="range", **settings):
        self.run = Run(library.blueprint, Options(mode=mode))
        self.world, self.problems = self.run.world, []
        self.sprites = Sprites(self.problems.append)
        self.stage = Stage(self.run, Settings(**settings), self.sprites)
        self.size, self.software = (width, width * 9 // 16), Software(self.sprites.cache)

    def spawn(self, id, x, y, **fields):
        return self.world.spawn(f"range:{id}", 2000 + x, 2000 + y, **fields)

    def show_effects(self):
        self.run.listeners.append(self.stage.listen)

    def look(self, ticks=20):
        for _ in range(ticks):
            self.run.step({})
            self.stage.advance(1 / 60)
        self.stage.draw(pen := Painter(DrawList(*self.size), self.sprites))
        self.surface = self.software.picture(pen.frame)
        return pygame.surfarray.array3d(self.surface).astype(int)

    def at(self, x, y):
        return self.surface.get_at((640 + x, 360 + y))[:3]

    def shows(self, x, y, channel):
        color = self.at(x, y)
        return color[channel] > 40 and color[channel] == max(color)


@pytest.fixture
def view(library):
    return View(library)


def extent(pixels):
    """The left, top, right and bottom of what is lit."""
    xs, ys = (pixels.max(axis=2) > 60).nonzero()
    return np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])


@pytest.mark.parametrize("width", [640, 1280, 1920])
def test_a_picture_is_where_its_entity_is_and_as_large_as_it_is_now(library, width):
    view = View(library, width)
    view.spawn("red", 200, -100).radius = 30
    assert np.abs(extent(view.look()) * 1280 / width - (810, 230, 870, 290)).max() <= 2


def test_a_higher_layer_is_on_top_whichever_came_first(view):
    for x, order in ((200, ("red", "blue")), (-200, ("blue", "red"))):
        for id in order:
            view.spawn(id, x, 0)
    view.look()
    assert view.shows(215, 0, BLUE) and view.shows(-215, 0, BLUE)


def test_what_is_hidden_or_held_is_not_drawn(view):
    view.spawn("red", 200, 0).hidden = True
    view.spawn("red", -200, 0, opacity=0)
    view.run.player.give("range:charm")
    assert not view.look().any()


def test_tint_multiplies_and_opacity_fades(view):
    view.spawn("white", 200, 0).tint = "#ff8000"
    view.spawn("white", -200, 0, opacity=0.5)
    view.look()
    assert view.at(200, 0) == pytest.approx((255, 128, 0), abs=6)
    assert view.at(-200, 0) == pytest.approx((128, 128, 128), abs=6)


def test_an_arriving_enemy_fades_in_inside_a_marker(view):
    view.show_effects()
    view.spawn("red", 200, 0)
    left, _, right, _ = extent(view.look(2))
    faint = view.at(200, 0)[RED]
    assert right - left > 90
    view.look(30)
    assert faint < view.at(200, 0)[RED] * 0.6


@pytest.mark.parametrize(
    ("id", "fields", "inside", "outside"),
    [
        ("ray", {"length": 300, "radius": 6, "angle": 90}, (0, 280), (0, -40)),
        ("sweep", {"radius": 200, "arc": 90, "angle": 180}, (-150, 50), (-50, 150)),
        ("sweep", {"radius": 200, "width": 30}, (0, 185), (0, 120)),
        ("slab", {"width": 400, "height": 20}, (190, 0), (0, 30)),
        ("pool", {"radius": 150}, (0, 140), (130, 130)),
    ],
)
def test_geometry_is_drawn_where_it_hits(view, id, fields, inside, outside):
    view.spawn(id, 0, 0, **fields)
    view.look(2)
    assert view.shows(*inside, GREEN) and not any(view.at(*outside))


def test_a_warning_fills_up_as_its_time_runs_out(view):
    view.spawn("omen", 300, 0)
    view.look(20)
    early = view.at(370, 0)[GREEN]
    view.look(35)
    assert 0 < early < view.at(370, 0)[GREEN] - 30


def test_a_warnings_outline_shows_over_a_crowd(view):
    for y in range(-120, 121, 30):
        view.spawn("blue", 400, y)
    view.spawn("omen", 300, 0)
    view.look()
    assert view.shows(400, 0, GREEN) and view.shows(414, 0, BLUE)


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_an_arrow_points_to_a_boss_out_of_view_unless_it_is_hidden(view, way):
    boss = view.spawn("chief", way[0] * 1500, way[1] * 1500)
    left, top, right, bottom = extent(view.look())
    offset = np.array([(left + right) / 2 - 640, (top + bottom) / 2 - 360])
    assert np.dot(offset, way) > 0.99 * np.hypot(*offset) > 100
    boss.hidden = True
    assert not view.look(1).any()


def test_ten_thousand_enemies_leave_no_gap_where_any_stands(view):
    x, y = np.random.default_rng(0).uniform(150, 500, (2, 10_000))
    view.world.spawn_many("range:red", [*(2000 + x), 1700], [*(1700 + y), 2000])
    pixels = view.look(1)
    assert (pixels[(640 + x).astype(int), (60 + y).astype(int), RED] > 20).all()
    assert view.shows(-300, 0, RED)


@pytest.mark.parametrize(("setting", "expected"), [(1, 3), (0, 0)])
def test_there_are_at_most_three_large_flashes_a_second(library, setting, expected):
    view = View(library, 160, flashes=setting)
    view.show_effects()
    light = [view.look().mean()]
    for _ in range(60):
        view.world.effect("flash")
        light.append(view.look(1).mean())
    assert np.count_nonzero(np.diff(light) > 2) == expected


def test_a_crowd_that_is_hit_all_at_once_is_not_a_strobe(library):
    view = View(library, 320, damage_numbers=False)
    crowd = [view.spawn("blue", x, y) for x in range(-400, 400, 50) for y in (-80, -40, 40, 80)]
    calm = view.look()[..., RED].mean()
    for enemy in crowd:
        view.world.hurt(enemy, 1)
    assert view.look(1)[..., RED].mean() < calm + 1


@pytest.mark.parametrize("setting", [1, 0])
def test_a_hit_flashes_its_target_unless_flashes_are_off(library, setting):
    view = View(library, flashes=setting)
    enemy = view.spawn("blue", 200, 0)
    view.look()
    view.world.hurt(enemy, 1)
    view.look(0)
    assert (view.at(214, 0)[RED] > 150) == bool(setting)


@pytest.mark.parametrize("setting", [1, 0])
def test_shake_moves_the_view_unless_it_is_off(library, setting):
    view = View(library, 320, shake=setting)
    view.show_effects()
    view.world.effect("shake")
    view.look(1)
    assert (view.stage.corner != (1360, 1640)) == bool(setting)
    view.look(60)
    assert view.stage.corner == (1360, 1640)


@pytest.mark.parametrize("setting", [True, False])
def test_damage_numbers_can_be_switched_off(library, setting):
    view = View(library, damage_numbers=setting)
    enemy = view.spawn("blue", 200, 0)
    view.look()
    view.show_effects()
    view.world.hurt(enemy, 42)
    assert (view.look(24)[800:880, 300:336].min(axis=2) > 200).any() == setting


def test_a_flood_of_effects_is_thinned_and_the_more_so_on_a_slow_machine(library):
    def sparks(quality):
        view = View(library, 160)
        view.show_effects()
        view.stage.quality = quality
        for _ in range(2000):
            view.world.effect("burst", 2000, 2000, 100)
        view.look(1)
        return len(view.stage.effects.sparks)

    assert 0 < sparks(0.2) < sparks(1) / 3 < 600


def png(color, size):
    surface, file = pygame.Surface(size), io.BytesIO()
    surface.fill(color)
    pygame.image.save(surface, file, "x.png")
    return file.getvalue()


SVG = '<svg viewBox="0 0 8 8"><rect width="8" height="8" fill="#00ff00"/></svg>'


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.PNG", png("green", (7, 7))), ("a.svg", SVG.encode()), ("é.svg", SVG.encode("utf-16"))],
    ids=["png", "svg", "utf-16"],
)
def test_a_picture_file_is_drawn_and_one_that_breaks_is_named_once(make_library, name, data):
    toml = f"""
        [enemy.pictured]
        extends = "red"
        sprite = "{name}"
    """
    view = View(make_library(toml, {name: data}))
    enemy = view.spawn("pictured", 200, 0)
    assert tuple(extent(view.look())) == (820, 340, 860, 380)
    assert (view.at(200, 0), view.problems) == ((0, 255, 0), [])

    Path(enemy.content.sprite).write_bytes(b"no longer a picture")
    view.sprites.clear()
    view.spawn("pictured", -200, 0, radius=30)
    view.look()
    (problem,) = view.problems
    assert "range:pictured" in problem and name in problem
    assert view.shows(212, 0, RED)


def test_the_sprite_cache_stays_within_its_budget(library):
    sprites, body = Sprites(pytest.fail, megabytes=1), library.blueprint.content["range:red"]
    for size in range(100, 160):
        assert sprites.get(body, size).width == size
        assert sprites.cache.used <= 2**20


def test_a_draw_hook_reaches_under_and_over_the_entities_and_the_screen(view):
    def draw(canvas):
        canvas.rect(850, 350, 5, 5, "#ffffff")
        canvas.above.rect(2210, 1980, 40, 40, "#0000ff")
        canvas.below.rect(2100, 1900, 200, 200, "#00ff00")

    view.stage.draw_hooks = draw
    view.spawn("red", 200, 0)
    view.look()
    assert view.shows(150, 0, GREEN) and view.shows(186, 0, RED) and view.shows(215, 5, BLUE)
    assert view.at(212, -8) == (255, 255, 255)


WILD = st.sampled_from([0, 1, -1, 0.01, 37.5, 300, -5000, 1e5, 1e12, -1e12])


@given(st.lists(WILD, min_size=6, max_size=6), st.text(max_size=30) | st.just("W" * 5000))
@example([0, 0, 300, 300, 0, 0], "\0\ud800\u200b")
def test_whatever_the_canvas_accepts_can_be_painted(paint, numbers, text):
    a, b, c, d, e, f = numbers
    run = SimpleNamespace(
        blueprint=SimpleNamespace(content={"range:red": Body()}),
        prefabs=SimpleNamespace(resolve=str),
        guard=SimpleNamespace(acting=SimpleNamespace(source="range")),
    )
    layer, sprites = Layer(run, defaultdict(float)), Sprites(pytest.fail)
    layer.text(text, a, b, c)
    layer.rect(a, b, c, d, "#ff000080", e, f)
    layer.circle(a, b, c, "#ff0000", d)
    layer.line(a, b, c, d, "#ff0000", e)
    layer.polygon([(a, b), (c, d), (e, f)], "#ff000080", a)
    layer.bar(a, b, c, d, e, "#ff0000")
    layer.sprite("range:red", a, b, c, d, "#00ff00", e)
    layer.rect(0, 0, 1280, 720, "#010203")
    surface = paint(lambda pen: layer.paint(pen, Budget(sprites)), sprites, (160, 90))
    assert surface.get_at((80, 45))[:3] == (1, 2, 3)


@pytest.mark.parametrize(
    "sizes", np.random.default_rng(1).choice([0, 0.01, 40, 359, 3000, 1e5], (12, 5)).tolist()
)
def test_entities_of_any_size_can_be_drawn(library, sizes):
    view = View(library, 160)
    fields = dict(zip(("radius", "width", "height", "length", "angle"), sizes, strict=True))
    for id in ("ray", "sweep", "slab", "pool", "omen"):
        view.spawn(id, 100, 0, **fields)
    view.look(1)
    assert view.stage.entities.in_view == 5


@given(st.text("ab W/→\n", max_size=200), st.integers(12, 40), st.integers(60, 400))
def test_wrapped_text_fits_and_loses_nothing(text, size, width):
    lines = wrap(text, size, width)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(measure(line, size) <= width for line in lines)
    assert all(render(line, size, (255,) * 4).width <= width + size / 8 + 2 for line in lines)


@given(st.integers(320, 2000), st.integers(80, 600))
def test_a_line_keeps_within_its_width_in_any_window(paint, window, width):
    def draw(pen):
        pen.text("A rather long label that has to shrink, or be cut", 0, 20, 21, width=width)

    surface = paint(draw, Sprites(pytest.fail), (window, 100))
    assert extent(pygame.surfarray.array3d(surface))[2] <= width * window / 1280 + 3


def test_a_snapshot_shows_recent_effects_but_not_old_ones(library, tmp_path):
    camera = Snapshot()
    run = Run(library.blueprint, Options(mode="range"), camera.listen)
    camera.watch(run)
    for x, ticks in ((1700, 200), (2300, 6)):
        run.world.effect("burst", x, 2000, 60)
        for _ in range(ticks):
            run.step({})
    camera.save(run, tmp_path / "a.png")
    left, _, right, _ = extent(pygame.surfarray.array3d(pygame.image.load(tmp_path / "a.png")))
    assert 800 < left < 940 < right
    with pytest.raises(UserError, match="cannot be saved"):
        camera.save(run, tmp_path)


def test_the_player_shows_through_whatever_is_on_top_of_them(tmp_path):
    arena = Arena()
    arena.player.tint = "#0000ff"
    arena.spawn("prismcade:beam_warning", -100, 0, length=300, radius=2)
    arena.spawn("prismcade:beam", -100, 0, length=300, radius=20, damage=0).lifetime = 9
    arena.step(20)
    arena.screenshot(tmp_path / "covered.png")
    picture = pygame.image.load(tmp_path / "covered.png")
    assert picture.get_at((640, 360))[RED] < 30 and picture.get_at((740, 360))[RED] > 200


@pytest.mark.parametrize("how", ['sprite = "none"', "fields.opacity = 0"])
def test_what_is_invisible_gives_no_light(tmp_path, how):
    (tmp_path / "dark.py").touch()
    (tmp_path / "dark.toml").write_text(
        f"""
        [mode.range]
        backdrop = {{ color = "#000000", grid = 0 }}
        [character.ghost]
        appears = {{ mode = "range" }}
        {how}
        [boss.shade]
        trail = true
        {how}
        """
    )
    library = load_library(Selection(plugins=(tmp_path / "dark.py",)))
    view = View(library, mode="dark:range")
    view.show_effects()
    view.world.spawn("dark:shade", 300, 300, vx=300)
    assert view.look(5).max() == 0


def test_shots_that_show_nothing_as_they_spawn_leave_room_for_hits(view):
    enemy = view.spawn("blue", 200, 0)
    view.look()
    view.show_effects()
    view.world.spawn_many("range:green", [2000] * 500, [2000] * 500)
    view.run.settle()
    view.world.hurt(enemy, 42)
    view.stage.advance(1 / 60)
    assert len(view.stage.effects.sparks) > 0


def test_a_followed_run_tells_only_so_many_hits_in_a_tick_but_all_of_the_players(view):
    crowd, heard = [view.spawn("blue", 200, y) for y in range(100)], []
    view.stage.follow()
    view.run.listeners.append(lambda effect: heard.append(effect.type))
    for _ in range(2):
        view.look(40)
        heard.clear()
        for target in (*crowd, view.run.player):
            view.world.hurt(target, 1)
        assert heard == ["hit"] * 60 + ["hurt"]
    assert {it.health for it in crowd} == {98}
