"""The kernel's searches and sweeps, against slow versions that try everything."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.sim.physics.layout import (
    ASK_COLLIDE,
    ENEMY,
    FIGHTER,
    PLAYER,
    RECT,
    SHOT,
    SOLID,
)
from prismcade.core.sim.runtime.dispatch import COLLIDE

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
    sizes = [[12], [0], [0, 9, 12], [4, 4, 4, 4, 12, 12, 12, 40, 150], 3.0 ** np.arange(8)]
    return np.array([x, y, rng.choice(draw(st.sampled_from(sizes)), count)], np.float32).astype(
        float
    )


@settings(max_examples=40)
@given(crowds(), SEEDS)
def test_shots_meet_what_they_touch_once_the_oldest_and_nearest_first(field, crowd, seed):
    (x, y, radius), rng, it = crowd, np.random.default_rng(seed), field(separation=0)
    targets = it.add(FIGHTER, x, y, radius=radius)
    scatter = rng.normal(size=(2, 20)) * rng.choice([5, 100, 1e6], 20)
    reach, ids = rng.choice([0, 6, 30, 2000], 20), 5000 + rng.permutation(20)
    looks = {"radius": reach, "id": ids, "team": PLAYER, "pierce": -1, "hooks": COLLIDE}
    shots = it.add(SHOT, *(crowd[:2, rng.integers(len(x), size=20)] + scatter), **looks)
    met = [(source, target) for stop, source, target in it.tick() if stop == ASK_COLLIDE]

    apart = np.abs(it.places(shots)[:, None] - it.places(targets))
    touching = zip(*(apart <= reach[:, None] + radius).nonzero(), strict=True)
    order = sorted(touching, key=lambda pair: (ids[pair[0]], np.float32(apart[pair] ** 2), pair[1]))
    assert met == [(shots[shot], targets[target]) for shot, target in order]


@settings(max_examples=40)
@given(crowds())
def test_with_no_pressure_the_separation_is_that_of_all_pairs(field, crowd):
    x, y, radius = crowd[:, np.unique(crowd[:2].round(1), axis=1, return_index=True)[1]]
    it = field(separation=0.3, pressure=0)
    rows = it.add(FIGHTER, x, y, radius=radius)
    places = it.places(rows)
    it.tick()
    it.tick()  # The shoves of one tick are part of the next one's move.

    away, sizes = places[:, None] - places, radius[:, None] + radius
    distance = np.abs(away) + np.eye(len(x)) * 1e9
    pushes = away / distance * np.maximum(sizes - distance, 0) * radius / (sizes + 1e-30)
    expected, most = 0.3 * pushes.sum(axis=1), np.maximum(radius, 1)
    expected *= most / np.maximum(np.abs(expected), most)
    assert np.abs(it.places(rows) - places - expected).max() < 0.02


@settings(max_examples=15)
@given(SEEDS, st.sampled_from([3, 300, 3000]))
def test_a_huddle_moves_to_the_same_bits_whoever_else_is_in_the_world(field, seed, others):
    ends = []
    for bystanders in (0, others):
        rng, it = np.random.default_rng(seed), field()
        huddle = it.add(FIGHTER, *rng.uniform(0, 90, (2, 20)), radius=rng.choice([8, 12], 20))
        it.add(FIGHTER, *rng.uniform(1000, 30_000, (2, bystanders)), radius=12)
        for _ in range(10):
            it.tick()
        ends.append(it.places(huddle).tolist())
    assert ends[0] == ends[1]


@settings(max_examples=20)
@given(SEEDS)
def test_each_heads_for_its_nearest_foe(field, seed):
    rng, it = np.random.default_rng(seed), field()
    teams, hidden = rng.choice([PLAYER, ENEMY], 60), rng.random(60) < 0.3
    rows = it.add(FIGHTER, *rng.uniform(0, 900, (2, 60)), team=teams, hidden=hidden)
    ways = it.places(rows) - it.places(rows)[:, None]
    distances = np.where((teams[:, None] != teams) & ~hidden, np.abs(ways), np.inf)
    x, y, distance = it.kernel.toward_foes(rows)
    assert np.allclose((x + 1j * y) * distance, ways[range(60), distances.argmin(axis=1)])


def clearance(it, solids, places):
    """How far each place is from the nearest of some solids."""
    boxes, apart = it.columns["shape"][solids] == RECT, places[:, None] - it.places(solids)
    across = np.maximum(np.abs(apart.real) - it.columns["width"][solids] / 2 * boxes, 0)
    down = np.maximum(np.abs(apart.imag) - it.columns["height"][solids] / 2 * boxes, 0)
    return (np.hypot(across, down) - it.columns["radius"][solids] * ~boxes).min(axis=1)


@settings(max_examples=25)
@given(SEEDS, st.sampled_from([100, 3000, 1e5, 1e7]), st.sampled_from([0, 1, 16]))
def test_nobody_gets_out_of_a_room_or_into_its_furniture(field, seed, speed, thickness):
    rng, it = np.random.default_rng(seed), field("all")
    sides = {"width": [600, 600, thickness, thickness], "height": [thickness, thickness, 600, 600]}
    walls = it.add(SOLID, [300, 300, 0, 600], [0, 600, 300, 300], shape=RECT, **sides)
    sizes = dict(zip(("width", "height", "radius"), rng.uniform(1, 70, (3, 8)), strict=True))
    things = it.add(SOLID, *rng.uniform(0, 600, (2, 8)), shape=rng.integers(2, size=8), **sizes)
    solids, radius = np.concatenate([walls, things]), rng.choice([0, 3, 12, 25], 300)
    x, y = rng.uniform(40, 560, (2, 300))
    free = clearance(it, solids, x + 1j * y) > radius + 0.01
    looks = {"radius": radius[free], "detours": rng.integers(2, size=free.sum())}
    rows = it.add(FIGHTER, x[free], y[free], **looks)
    for _ in range(25):
        for name, scale in (("vx", 1), ("vy", 1), ("push_x", 0.01)):
            it.columns[name][rows] = rng.uniform(-speed, speed, len(rows)) * scale
        it.tick()
        places = it.places(rows)
        assert max(places.real.max(), places.imag.max()) < 600
        assert (clearance(it, solids, places) > radius[free] - 0.001).all()
