"""What the player sees, from real frames."""

import itertools

import numpy as np
import pygame
import pytest

from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.storage.settings import Settings
from prismcade.plugins.neo.campaign.director import JOURNEY
from prismcade.plugins.neo.rules.hues import apart, degrees_of
from prismcade.testing import Arena


def frame(arena, **settings):
    camera = Snapshot(settings=Settings(shake=0, flashes=0, **settings))
    picture = camera.frame(arena._run)
    assert not arena.faults and not camera.problems
    return pygame.surfarray.array3d(picture).astype(float)


def patch(pixels, x, y, reach):
    return pixels[round(x) - reach : round(x) + reach, round(y) - reach : round(y) + reach]


def hue_of(pixels):
    return degrees_of("#" + bytes(pixels.mean(axis=(0, 1)).astype(np.uint8)).hex())


def test_neo_and_the_pointer_wear_the_colour_and_its_symbol_reads_in_greyscale(field):
    neo, shapes = field.player, []
    for number, hue in enumerate((0, 60, 180, 280), 1):
        field.step(pick=number, aim=(300, 300))
        pixels = frame(field)
        assert apart(hue_of(patch(pixels, neo.x, neo.y + 12, 8)), hue) < 25
        assert apart(hue_of(patch(pixels, 300, 300, 16)), hue) < 25
        grey = patch(pixels, 300, 300, 9).mean(axis=2)
        shapes.append(grey > grey.max() / 2)
    assert all((a != b).mean() > 0.15 for a, b in itertools.combinations(shapes, 2))


def test_every_enemy_has_a_symbol_unless_they_are_switched_off(field):
    foes = [field.target("neo:cinder_imp", -200), field.target("geowar:zombie", 200)]
    field.step(30)
    difference = abs(frame(field) - frame(field, color_symbols=False))
    for foe in foes:
        assert patch(difference, foe.x, foe.y - foe.radius - 12, 10).max() > 100


@pytest.mark.parametrize("mode", ["neo:campaign", "neo:endless", "neo:classic", "neo:tutorial"])
def test_neo_is_whole_and_clear_of_the_gauges_in_every_corner(mode):
    arena = Arena(mode, without=["story"] * (mode != "neo:tutorial"))
    neo = arena.player
    for move in itertools.product((-1, 1), repeat=2):
        neo.x, neo.y = 640 + move[0] * 560, 380 + move[1] * 190
        arena.step(40, move=move, **{"dash": True} if mode == "neo:campaign" else {})
        # His ring, the bar over it and the symbol under it, against the HUD's edges.
        assert 36 <= neo.x <= 1280 - 36 and neo.y - 44 >= 92 and neo.y + 49 <= 676


@pytest.mark.parametrize("mode", ["neo:campaign", "neo:endless", "neo:classic", "neo:tutorial"])
def test_every_mode_draws_a_full_fight_and_drawing_changes_nothing(mode):
    arena = Arena(mode)
    arena.step(bot=True)
    for id, dx, dy in (("entropy", 0, -350), ("black_hole", 200, 0), ("cinder_imp", -400, 20)):
        arena.spawn(f"neo:{id}", dx, dy)
    arena.player["neo:elixirs"], arena.player.health = 7, 10
    frames = []
    for ultimate in (False, True):
        arena.step(45, ultimate=ultimate, cast=True, aim=(600, 100))
        before = arena.result()["state_hash"]
        frames.append(frame(arena))
        assert arena.result()["state_hash"] == before
    assert abs(frames[0] - frames[1])[24:260, 660:705].max() > 100, "the gauge shows it"


def test_the_words_on_the_controls_make_way_for_neo(field):
    bare = Arena("neo", without=["story", "levels", "drops", "hud"])
    for y, shown in ((400, True), (620, False)):
        for arena in (field, bare):
            arena.player.y = y
            arena.step(2)
        assert patch(abs(frame(field) - frame(bare)), 640, 620, 30).any() == shown


def test_a_formations_hint_is_clear_of_the_formation():
    arena = Arena("neo:campaign", without=["story"])
    arena.step(seconds=2.5)
    told = frame(arena)
    arena.world.state[JOURNEY].hint = ""
    (rows,) = abs(told - frame(arena)).max(axis=(0, 2)).nonzero()
    assert rows.min() > 640 and rows.max() < 678
