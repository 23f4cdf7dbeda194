import itertools

import numpy as np
import pygame
import pytest

from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.storage.settings import Settings
from prismcade.plugins.runner import track
from prismcade.testing import Arena

PIECES = [
    ("mix", "field", ["red", "yellow", "blue", "orange", "mixed_green", "purple"]),
    ("mix", "barrier", ["orange", "mixed_green", "purple"]),
    ("classic", "field", ["red", "green", "blue"]),
    ("classic", "barrier", ["red", "green", "blue"]),
]


def picture(arena, **settings):
    camera = Snapshot(settings=Settings(**settings))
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
        pixels, x = picture(arena, color_symbols=False), int(track.MIDDLE)
        places = [(x - 96, 672), (x, 672), (x + 96, 672), (x, track.RUNNER_Y)]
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
