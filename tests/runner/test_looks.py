import itertools

import numpy as np
import pygame
import pytest

from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.storage.settings import Settings
from prismcade.plugins.runner import hud, track
from prismcade.testing import Arena

PIECES = [
    ("mix", "field", ["red", "yellow", "blue", "orange", "mixed_green", "purple"]),
    ("mix", "barrier", ["orange", "mixed_green", "purple"]),
    ("classic", "field", ["red", "green", "blue"]),
    ("classic", "barrier", ["red", "green", "blue"]),
]


def picture(arena, size=None, **settings):
    camera = Snapshot(size, settings=Settings(**settings))
    pixels = pygame.surfarray.array3d(camera.frame(arena._run))
    assert not camera.problems
    assert not arena.faults
    return pixels


def outline(pixels, x, y):
    """What is light round a place, with colour and overall brightness both taken away."""
    grey = pixels[int(x) - 20 : int(x) + 20, int(y) - 10 : int(y) + 10] @ [0.3, 0.59, 0.11]
    return grey > grey.min() + 40


@pytest.mark.parametrize(("mode", "kind", "hues"), PIECES)
def test_pieces_can_be_told_apart_by_shape_alone(open_track, mode, kind, hues):
    arena = open_track(f"runner:{mode}")
    pieces = [arena.spawn(f"runner:{hue}_{kind}", 0, -100 - 80 * n) for n, hue in enumerate(hues)]
    arena.step()
    pixels = picture(arena)
    shapes = [outline(pixels, piece.x, piece.y) for piece in pieces]
    for one, other in itertools.combinations(shapes, 2):
        assert (one != other).mean() > 0.05


def test_symbols_can_be_switched_off(open_track):
    arena = open_track()
    field = arena.spawn("runner:blue_field", 0, -200)
    arena.step()
    assert outline(picture(arena), field.x, field.y).any()
    assert not outline(picture(arena, color_symbols=False), field.x, field.y).any()


def test_the_three_slots_are_shown_and_the_runner_wears_the_merged_colour(open_track, run_into):
    def shown(arena):
        pixels, x = picture(arena, color_symbols=False), 1078
        places = [(x - 72, 538), (x, 538), (x + 72, 538), (int(track.MIDDLE), track.RUNNER_Y + 8)]
        return np.array([pixels[place] for place in places])

    def colour(hue):
        return pygame.Color(arena.world.content(f"runner:{hue}").color)[:3]

    arena = open_track()
    assert shown(arena)[:3].max() < 30
    run_into(arena, "blue_field", "red_field")
    expected = [colour(hue) for hue in ("red", "blue", "purple", "purple")]
    assert np.abs(shown(arena) - expected).max() < 10


@pytest.mark.parametrize("mode", ["runner:mix", "runner:classic"])
def test_every_state_has_a_picture_of_its_own(mode):
    arena = Arena(mode)
    pictures = [picture(arena)]
    for seconds in (0.2, 5):
        arena.step(seconds=seconds)
        pictures.append(picture(arena))
    arena.choose()
    for seconds in (1, 60):
        arena.step(seconds=seconds)
        pictures.append(picture(arena))
    assert arena.over
    assert all(pixels.max() > 200 for pixels in pictures)
    assert len({pixels.tobytes() for pixels in pictures}) == 5


@pytest.mark.parametrize(
    ("size", "seen"), [((1280, 720), 720), ((960, 720), 720), ((600, 1080), 720), ((720, 720), 640)]
)
def test_the_hud_covers_nothing_of_the_track(size, seen, monkeypatch):
    """In a square window, the track ends just behind the runner."""
    arena = Arena("runner", seed=4, start_at=130, invincible=True)
    arena.step(seconds=5, bot=True)
    x, y = (size[0] - track.WIDTH) // 2, (size[1] - 720) // 2
    shown = picture(arena, size)
    monkeypatch.setattr(hud, "draw", lambda *_: None)
    changed = (shown != picture(arena, size)).any(axis=2)
    assert changed.sum() > 10_000
    assert not changed[x : x + track.WIDTH, y : y + seen].any()


def test_the_face_follows_the_run_and_keeps_off_a_picture_that_replaces_the_runner(
    open_track, pack
):
    def eyes(arena):
        x, y = round(arena.player.x), track.RUNNER_Y
        return picture(arena)[x - 16 : x + 16, y - 22 : y - 10].min(axis=2) > 230

    arena = open_track("runner:classic")
    calm = eyes(arena)
    arena.step(4, move=(1, 0))
    assert calm.any() and (eyes(arena) != calm).mean() > 0.1
    mod = pack('[patch."runner:runner"]\nsprite = "square"\n')
    assert not eyes(open_track("runner:classic", mods=[mod])).any()


def test_the_scenery_passes_by_at_the_speed_of_the_track(open_track):
    arena = open_track(start_at=200)
    arena.step(60)
    drift = arena._run.staging.drift
    assert drift.speed * track.IN_STEP == pytest.approx(500)
    before = picture(arena)[:80]
    arena.step(10)
    assert (picture(arena)[:80] != before).any(axis=2).mean() > 0.3


@pytest.mark.parametrize("side", [-1, 1])
def test_the_wall_does_not_cut_the_runner_off(open_track, side):
    arena = open_track()
    arena.step(40, move=(side, 0))
    x, y = round(arena.player.x + side * (arena.player.radius + 4)), round(arena.player.y) + 4
    assert abs(x - track.MIDDLE) > track.WIDTH / 2
    assert picture(arena)[x, y].min() > 200
