"""Packs choose the numbers that the kernel sees. `run.py sanitize` runs this under sanitizers."""

import contextlib

import numpy as np
import pytest

from prismcade.core.sim.physics import layout, library
from prismcade.core.sim.physics.kernel import UnfitError

WILD = [0, -0.0, 5e-324, 1e-9, 1e5, 1e7, -1e7, 1e12, 3e38, 1e300, -1.7e308, np.inf, -np.inf, np.nan]
WHOLE = [-(2**31), -1, 0, 1, 5, layout.SPARE, layout.ROWS - 1, layout.ROWS, 2**31 - 1]
SMALL = {"state": 5, "role": 6, "team": 3, "shape": 4, "kind": 4, "hooks": 8, "seat": 2}


def mixed(rng, tame, wild, share):
    return np.where(rng.random(len(tame)) < share, rng.choice(wild, len(tame)), tame)


def scramble(it, rng, count, share):
    for name, column in it.table.f.items():
        tame = rng.uniform(0, 300 if name in ("x", "y") else 40, count)
        column[1 : count + 1] = mixed(rng, tame, WILD, share)
    for name, column in it.table.i.items():
        tame = rng.integers(SMALL.get(name, count), size=count)
        tame *= rng.random(count) < (1 if name in SMALL or name == "id" else 0.2)
        column[1 : count + 1] = mixed(rng, tame, WHOLE, share)
    it.table.i["state"][1 : count + 1][rng.random(count) < 0.7] = layout.LIVE
    it.kernel.sim.top = max(it.kernel.sim.top, count + 1)


@pytest.mark.parametrize("seed", range(36))
def test_no_values_make_it_crash_hang_or_hand_out_a_wild_row(field, seed):
    rng, count = np.random.default_rng(seed), [3, 40, 250][seed % 3]
    shape, solid = [(9, 9), (1, 70), (60, 75), (3, 1)][seed % 4], [0.1, 0.4, 1][seed // 4 % 3]
    grid = (
        None
        if seed < 24
        else (rng.choice([1, 3], shape) * (rng.random(shape) < solid)).astype(np.uint8)
    )
    it = field(layout.WALLS[seed // 3 % 3], grid, pressure=[0, 1, 10, 1e-300][seed % 4])
    kernel, sim, share = it.kernel, it.kernel.sim, [0.01, 0.1, 0.6, 1][seed // 6 % 4]
    kernel.keep_tallies(np.zeros((3, len(layout.TALLIES))))
    sim.watched, sim.players[:] = True, rng.choice(WHOLE, layout.SEATS).tolist()
    sim.players[:2] = sim.players[:2] if grid is None else (1, 2)
    for _ in range(6):
        scramble(it, rng, count, share)
        it.tick()
        rows = mixed(rng, rng.integers(count, size=30), [*WHOLE, -(2**63), 2**63 - 1], 0.3)
        numbers = mixed(rng, rng.uniform(-500, 500, 30), WILD, share / 10)
        odd, index = float(rng.choice(WILD)), int(rng.choice(WHOLE))
        prefab = rng.choice(WILD, sim.fields), rng.choice(WHOLE, len(layout.INTS)).astype(np.int32)
        found = [
            kernel.select(b"\1\0\1", index, index),
            kernel.take_turns(rows, odd),
            kernel.make_room(),
            kernel.admit(rows, b"\0\1"),
            kernel.in_state(index),
            kernel.dying(),
            [kernel.nearest_foe(index)],
        ]
        with contextlib.suppress(UnfitError):
            kernel.store_many(rows, int(rng.choice([index, rng.integers(sim.fields)])), numbers)
            pair = numbers, numbers[::-1]
            kernel.steer("steer", rows, 3, *pair)
            kernel.steer("turn", rows, int(rng.choice([3, 5])), *pair)
            kernel.steer("head_for", rows, 3, *pair, odd, float(rng.choice(WILD)))
            row = prefab[0].tobytes(), prefab[1].tobytes()
            found.append(kernel.spawn(row, [0, 12, 6], [numbers] * 3, 30, odd))
        assert all(0 <= row < layout.ROWS for each in found for row in each)
        kernel.toward_foes(rows)
        kernel.toward_foes(rows, round_walls=True)
        assert 0 <= kernel.foe_in_sight(index, odd) < layout.ROWS
        for ends in mixed(rng, rng.uniform(0, 300, 50), WILD, share / 2).reshape(-1, 5).tolist():
            assert np.isfinite(kernel.find_path(*ends)).all() and kernel.in_sight(*ends[:4]) in (
                0,
                1,
            )
            assert 0 <= kernel.free_shares(1, *ends)[0] <= 1
        kernel.store(index, int(rng.choice(WHOLE)), odd)
        assert np.isfinite(kernel.free_place(odd, *rng.choice(WILD, 2).tolist())).all()
        for source, target in rows.astype(np.int32).reshape(-1, 2).tolist():
            hit = layout.Hit(source=source, target=target, amount=odd)
            while kernel.land(hit):
                hit.amount, hit.knockback = rng.choice(WILD, 2).tolist()
        kernel.dismiss_many(rows)
        kernel.release()
        kernel.move_cooldowns(1024)
        assert 1 <= sim.top <= layout.SPARE


@pytest.mark.parametrize("name", ["sin", "cos", "exp", "log", "atan2", "pow"])
def test_any_bits_at_all_can_be_given_to_the_exact_functions(name):
    first, second = np.random.default_rng(0).integers(2**64, size=(2, 20_000), dtype=np.uint64)
    first, second = (np.concatenate([it.view(float), WILD]) for it in (first, second))
    arguments = (first, second) if name in ("atan2", "pow") else (first,)
    results = library.each(getattr(library, name), *arguments)
    if most := {"sin": 1, "cos": 1, "atan2": np.pi}.get(name):
        assert (np.abs(results[np.isfinite(first) & np.isfinite(second)]) <= most).all()
    assert np.isnan(results[np.isnan(first) & (second != 0)]).all()
