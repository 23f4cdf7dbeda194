"""Lua scripts against the same scripts in Python."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import Figure
from benchmarks.workload import take_turns
from prismcade.testing import Arena

HERE = Path(__file__).parent / "dancers"


def scripts() -> Iterator[Figure]:
    arenas = {
        "dancers:dancer": Arena(plugins=[HERE / "dancers.py"]),
        "lua_dancers:dancer": Arena(mods=[HERE / "lua_pack"]),
    }
    for id, arena in arenas.items():
        arena.world.spawn_many(id, *np.random.default_rng(0).uniform(1000, 3000, (2, 200)))
        arena.step(10)
    python, lua = take_turns(
        {id: partial(it.step, 1) for id, it in arenas.items()}, 20, 20
    ).values()
    first, second = (arena.world.group("enemy")["x"] for arena in arenas.values())
    assert np.allclose(first, second, atol=1), "the two scripts must do the same"
    name = "200 enemies with Lua scripts that act every tick, over Python"
    yield Figure(name, lua / python, "×", "at most", 2, 1, f"{lua:.3g} and {python:.3g} ms a tick")
