"""How crowds behave in play."""

import numpy as np
import pytest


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
