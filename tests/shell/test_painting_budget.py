"""Whatever paints too much is muted and named; the largest honest scenes are drawn whole."""

import random

import pygame
import pytest

from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.paint.text import wrap
from prismcade.core.shell.stage import Stage, budget
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

PIECES = """
[enemy.blob]
sprite = "geowar:zombie.svg"
color = "#00ff00"
[projectile.pellet]
team = "enemy"
color = "#00ff00"
turns = "rotate"
trail = true
[projectile.lance]
extends = "pellet"
shape = "beam"
[projectile.plank]
extends = "pellet"
shape = "rect"
[projectile.portent]
extends = "pellet"
tags = ["warning"]
"""


@pytest.fixture(scope="module")
def library(make_library):
    return make_library(PIECES)


class Scene:
    """A red square in the middle of the view, and whatever a test adds."""

    def __init__(self, library, width=1280):
        self.run, self.said = Run(library.blueprint, Options(mode="range")), []
        self.sprites, self.size = Sprites(self.said.append), (width, width * 9 // 16)
        self.stage = Stage(self.run, Settings(), self.sprites)
        self.run.world.spawn("range:red", 2000, 2000)

    def scatter(self, id, count, **fields):
        chance = random.Random(count)
        for _ in range(count):
            x, y = 2000 + chance.uniform(-620, 620), 2000 + chance.uniform(-340, 340)
            self.run.world.spawn(f"range:{id}", x, y, angle=chance.uniform(0, 360), **fields)

    def draw(self):
        self.run.settle()
        before = self.run.state_hash()
        self.stage.draw(pen := Painter(DrawList(*self.size), self.sprites))
        surface = Software(self.sprites.cache).picture(pen.frame)
        assert self.run.state_hash() == before and not self.run.guard.faults
        return pygame.image.tobytes(surface, "RGB")


FLOODS = {
    "circles": lambda pen, n: pen.circle(640, 360, 800, "#00ff0008"),
    "rects": lambda pen, n: pen.below.rect(0, 0, 9000, 9000, "#00ff0008"),
    "bars": lambda pen, n: pen.bar(0, 0, 1280, 720, 0.5, "#00ff00"),
    "lines": lambda pen, n: pen.line(-9000, -9000, 9000, 9000, "#00ff0008", 300),
    "polygons": lambda pen, n: pen.polygon([(k, k % 2 * 9000) for k in range(30)], "#00ff00"),
    "texts": lambda pen, n: pen.above.text(f"some large words {n}", 2000, 2000, 500),
    "sprites": lambda pen, n: pen.sprite("range:blob", 640, 360, 1000, n),
}


@pytest.mark.parametrize("call", FLOODS.values(), ids=FLOODS)
def test_a_hook_that_paints_too_much_is_left_out_and_named_once(library, call):
    scene = Scene(library)
    plain = scene.draw()
    scene.stage.draw_hooks = lambda canvas: [call(canvas, n) for n in range(1500)]
    assert scene.draw() == scene.draw() == plain
    (said,) = scene.said
    assert "Its draw hooks are not drawn, since it paints too much" in said


@pytest.mark.parametrize(
    ("id", "fields"),
    [
        ("blob", {"radius": 900}),
        ("pellet", {"radius": 900}),
        ("lance", {"radius": 200, "length": 3000}),
        ("plank", {"width": 2000, "height": 2000}),
        ("portent", {"radius": 900}),
    ],
)
def test_a_crowd_of_huge_things_is_left_out_and_the_rest_is_drawn(library, id, fields):
    scene = Scene(library)
    plain = scene.draw()
    scene.scatter(id, 150, **fields)
    assert scene.draw() == plain
    assert [said.partition(" ")[0] for said in scene.said] == [f"range:{id}:"]


def test_a_hook_that_never_reuses_a_picture_is_muted_and_later_tried_again(library, monkeypatch):
    monkeypatch.setattr(budget, "BAKING", 20_000_000)
    monkeypatch.setattr(budget, "MUTED_FRAMES", 3)
    scene = Scene(library)
    plain, count = scene.draw(), 100
    scene.stage.draw_hooks = lambda it: [
        it.sprite("range:blob", 9, 9, 300 + n) for n in range(count)
    ]
    scene.draw()
    assert "too many new pictures" in scene.said[0]
    count = 1
    assert [scene.draw() == plain for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize(("letters", "size"), [("8" * 40, 26), ("→" * 300, 2), ("жюя" * 30, 2)])
def test_text_counts_by_its_letters_however_small(library, monkeypatch, letters, size):
    monkeypatch.setattr(budget, "BAKING", 40_000_000)
    scene = Scene(library)
    scene.stage.draw_hooks = lambda it: [it.text(f"{n}{letters}", 9, 9, size) for n in range(4)]
    scene.draw()
    assert "too many new pictures" in scene.said[0]


@pytest.mark.parametrize(
    ("id", "fields", "width"),
    [("pellet", {"radius": 9}, 2560), ("lance", {"radius": 4, "length": 40}, 640)],
)
def test_a_horde_of_10_000_under_5_000_shots_is_drawn_whole(library, id, fields, width):
    scene = Scene(library, width)
    scene.scatter("blob", 10_000, radius=24)
    scene.scatter(id, 5_000, **fields)
    scene.draw()
    assert (scene.said, scene.stage.entities.in_view) == ([], 15_001)


def test_effects_by_the_thousand_make_few_pictures(library):
    scene = Scene(library)
    scene.draw()
    cache = scene.sprites.cache
    before = cache.work
    for n in range(5000):
        for type in ("heal", "hurt", "text", "notice", "level_up", "ripple", "burst"):
            words = f"{n} {'W' * 5000}"
            scene.stage.listen(Effect(type, x=2000, y=2000, amount=n + 1, entity=n, text=words))
    scene.stage.advance(1 / 60)
    scene.draw()
    assert cache.work - before < budget.BAKING / 4
    assert len(wrap("W" * 20_000, 18, 100)) < 70
