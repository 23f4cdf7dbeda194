"""Shapes as the software painter fills them, against their geometry; and with wild numbers."""

import math

import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.drawlist import (
    POSE,
    WHITE,
    Arc,
    Box,
    Clip,
    DrawList,
    Grid,
    Path,
    Polygon,
    Ribbon,
    Rings,
)
from prismcade.core.shell.paint.mesh import SLOT, Distinct, Mesh
from prismcade.core.shell.paint.sections import band, stroked
from prismcade.core.shell.paint.software import Software, new_surface

SIDE = 101
X, Y = np.meshgrid(*[np.arange(SIDE) + 0.5] * 2, indexing="ij")
SOFTWARE = Software(Cache(1))
PLACES = st.floats(-20, 120)


def painted(*items):
    """How much of each pixel is covered. Nothing may be painted round the frame."""
    frame, whole = DrawList(SIDE, SIDE), new_surface(SIDE + 8, SIDE + 2)
    frame.items += items
    SOFTWARE.paint(frame, whole.subsurface(4, 1, SIDE, SIDE))
    red = pygame.surfarray.array_red(whole) / 255
    assert red.sum() == pytest.approx(red[4:-4, 1:-1].sum())
    return red[4:-4, 1:-1]


def covers(distance):
    """What a smooth edge makes of a signed distance."""
    return np.clip(0.5 - distance, 0, 1)


@given(PLACES, PLACES, st.floats(3, 90), st.sampled_from([0, 0.3, 0.6]))
def test_a_ring_has_smooth_edges_and_no_seam(x, y, outer, hole):
    away = np.hypot(X - x, Y - y)
    inner = outer * hole if outer * hole > 1 else 0
    distance = np.maximum(away - outer, inner - away if inner else -1)
    result = painted(Arc(x, y, band(inner, outer, WHITE, 0.5)))
    assert np.abs(result - covers(distance) / 2).max() < 0.15
    assert np.abs(result[distance < -1] - 0.5).max(initial=0) < 0.01


@given(PLACES, PLACES, PLACES, PLACES, st.floats(2, 40))
def test_a_line_has_round_ends_and_is_painted_once(x1, y1, x2, y2, width):
    dx, dy = x2 - x1, y2 - y1
    along = np.clip(((X - x1) * dx + (Y - y1) * dy) / max(dx * dx + dy * dy, 1e-9), 0, 1)
    distance = np.hypot(X - x1 - along * dx, Y - y1 - along * dy) - width / 2
    result = painted(Path([(x1, y1), (x2, y2)], stroked(width, (255, 255, 255, 128))))
    assert np.abs(result - covers(distance) / 2).max() < 0.15


@pytest.mark.parametrize("seed", range(20))
def test_a_polygon_is_filled_by_the_even_odd_rule(seed):
    points = np.random.default_rng(seed).uniform(-20, 120, (3 + seed % 7, 2)).tolist()
    inside = np.zeros((SIDE, SIDE), bool)
    for (x1, y1), (x2, y2) in zip(points, points[1:] + points[:1], strict=True):
        inside ^= ((y1 > Y) != (y2 > Y)) & (x1 + (Y - y1) * (x2 - x1) / (y2 - y1) > X)
    assert (painted(Polygon(points, WHITE)) != inside).mean() < 0.002


def test_light_adds_up_to_white_and_paint_covers():
    light = Arc(50, 50, band(0, 30, (200, 0, 0, 0), 1))
    assert painted(light)[50, 50] == 200 / 255 and painted(light, light)[50, 50] == 1
    assert painted(light, Box((0, 0, 99, 99), (0, 0, 0, 128)))[50, 50] == pytest.approx(0.39, 0.02)


WILD = st.sampled_from(
    [0, -1, 1e-9, 0.5, 50, 360, -3000, 1e7, -1e30, 1e30, math.inf, -math.inf, math.nan]
)


@settings(max_examples=150)
@given(st.lists(WILD, min_size=9, max_size=9))
def test_no_number_makes_a_shape_paint_outside_its_clip(numbers):
    a, b, c, d, e, f, g, h, i = numbers
    points, section = [(a, b), (c, d), (e, f), (50, 50)], [(g, WHITE, h), (i, WHITE, 1)] * 9
    result = painted(
        Clip((10, 20, 63, 71)),
        Box((a, b, c, d), WHITE),
        Polygon(points, WHITE),
        Arc(a, b, section, c, d, e),
        Rings([numbers[:8], numbers[1:]]),
        Path(points, section),
        Path(points, section, True),
        Ribbon(np.array([numbers[:5], numbers[4:]], float), section),
        Grid((a, b), (c, d), (5, 5), e, f, g, WHITE, WHITE, [numbers]),
    )
    assert result.sum() == pytest.approx(result[10:63, 20:71].sum())

    poses, mesh = np.array([(n - 1, a, b, c, d, e, 2**32 - 1) for n in range(3)], POSE), Mesh()
    mesh.begin(SIDE, SIDE)
    assert mesh.sprites(poses.tobytes(), 0, 3, SLOT.pack(0, 0, 1, 1, f, g, 0), 0, False) == 3
    assert mesh.state.count <= 1 and Distinct().number_variants(poses).tolist() == [0, 1, 2]
