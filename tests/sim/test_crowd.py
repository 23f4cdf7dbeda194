"""The broad phase and the separation, against every pair; and how crowds behave in play."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.sim.model.definitions import Crowd
from prismcade.core.sim.physics import grid
from prismcade.core.sim.physics.arrays import points
from prismcade.core.sim.physics.circles import Sweep
from prismcade.core.sim.physics.crowd import separate

SEEDS = st.integers(0, 2**32)


@st.composite
def crowds(draw):
    """x, y and radius: even, clumped, in a row or on one spot, near the origin or far from it."""
    rng = np.random.default_rng(draw(SEEDS))
    count = draw(st.sampled_from([2, 30, 200, 700]))
    sides = draw(st.tuples(*[st.sampled_from([0, 40, 300, 3000, 1e5])] * 2))
    clumping = rng.random(count) ** draw(st.sampled_from([0, 4]))
    centre = draw(st.sampled_from([0, -20_000]))
    x, y = (centre + rng.uniform(-side, side, count) * clumping for side in sides)
    sizes = draw(st.sampled_from([[12], [0], [0, 9, 12], [4, 4, 4, 4, 12, 12, 12, 40, 150]]))
    return np.array([x, y, rng.choice(sizes, count)], np.float32)


def distances(x, y, other_x, other_y):
    return np.hypot(x[:, None].astype(float) - other_x, y[:, None].astype(float) - other_y)


@pytest.fixture(params=["sweep", "grid", "grid, as for a huge crowd"])
def sort(request, monkeypatch):
    if "huge" in request.param:
        monkeypatch.setattr(grid, "_CALLS", 0)
        monkeypatch.setattr(grid, "_CHUNK", 5000)
    return Sweep if request.param == "sweep" else grid.Grid


def test_every_overlapping_pair_is_offered_once(sort):
    @settings(max_examples=40)
    @given(crowds())
    def check(crowd):
        x, y, radius = crowd
        circles, offered = sort(x, y, radius), np.zeros((len(x), len(x)), int)
        for first, second in circles.neighbours():
            np.add.at(offered, (circles.order[first], circles.order[second]), 1)
        offered += offered.T
        overlap = distances(x, y, x, y) < radius[:, None] + radius - 0.05
        np.fill_diagonal(overlap, False)
        assert offered.max() <= 1
        assert offered[overlap].all()

    check()


def test_probes_find_what_is_in_their_reach_and_nothing_else(sort):
    @settings(max_examples=40)
    @given(crowds(), SEEDS)
    def check(crowd, seed):
        (x, y, radius), rng = crowd, np.random.default_rng(seed)
        scatter = rng.normal(size=(2, 300)) * rng.choice([5, 100, 1e6], 300)
        at_x, at_y = (crowd[:2, rng.integers(len(x), size=300)] + scatter).astype(np.float32)
        reach = rng.choice([0, 6, 30, 2000], 300).astype(np.float32)
        circles, found = sort(x, y, radius), np.zeros((300, len(x)), int)
        probes, touched = circles.touching(points(at_x, at_y), reach)
        np.add.at(found, (probes, circles.order[touched]), 1)
        gaps = distances(at_x, at_y, x, y) - reach[:, None] - radius
        assert (found[gaps < -0.05] == 1).all()
        assert not found[gaps > 0.05].any()

    check()


def test_with_no_pressure_the_separation_is_that_of_all_pairs(sort):
    @settings(max_examples=15)
    @given(SEEDS, st.sampled_from([[12], [8, 12, 14], [6] * 30 + [60]]), st.integers(150, 900))
    def check(seed, sizes, side):
        rng = np.random.default_rng(seed)
        x, y = rng.uniform(0, side, (2, 600)).astype(np.float32)
        circles = sort(x, y, rng.choice(sizes, 600).astype(np.float32))
        moves, _ = separate(circles, np.arange(600), Crowd(separation=0.3, pressure=0))

        places, radius = circles.places.astype(complex), circles.radius
        away, apart = places[:, None] - places, radius[:, None] + radius
        distance = np.abs(away) + np.eye(600) * 1e9
        pushes = away / distance * np.maximum(apart - distance, 0) * radius / apart
        expected = 0.3 * pushes.sum(axis=1)
        expected *= radius / np.maximum(np.abs(expected), radius)
        assert np.abs(moves - expected).max() < 0.01

    check()


@pytest.mark.parametrize("count", [30, 400, 401, 1500])
def test_a_pile_on_one_spot_spreads_out(lab, count):
    arena = lab()
    arena.world.spawn_many("lab:post", np.full(count, 1000), 1000)
    arena.step(seconds=5)
    pile = arena.world.group("lab:post")
    x, y = pile["x"], pile["y"]
    apart = np.hypot(x[:, None] - x, y[:, None] - y) + np.eye(len(x)) * 1e9
    assert (apart.min(axis=1) < 6).mean() < 0.1


@pytest.mark.parametrize("count", [300, 2000])
def test_a_crowd_that_keeps_pressing_in_neither_collapses_nor_jitters(lab, count):
    arena = lab(invincible=True)
    arena.world.spawn_many("lab:biter", *arena.world.rng.uniform(1500, 2500, (2, count)), speed=120)
    arena.step(seconds=8)
    places = []
    for _ in range(3):
        arena.step()
        crowd = arena.world.group("lab:biter")
        places.append(crowd["x"] + 1j * crowd["y"])
    apart = np.abs(places[0][:, None] - places[0]) + np.eye(count) * 1e9
    assert (apart.min(axis=1) < 6).mean() < 0.01
    assert np.median(np.abs(places[0] - 2 * places[1] + places[2])) < 0.3
    heading = np.degrees(np.arctan2(crowd["vy"], crowd["vx"]))
    assert np.abs((crowd["angle"] - heading + 180) % 360 - 180).max() < 0.01
