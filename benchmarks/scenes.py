"""Scenes that both this Prismcade and the first release can play: `python scenes.py NAME [SIZE]`.

Each line of input is a number of ticks to play, and is answered with their milliseconds. It uses
nothing but what both have.
"""

import math
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from prismcade.testing import Arena

Scene = tuple[Arena, Callable[[], dict[str, object]]]
"""An arena, and what readies it for a tick and gives that tick's actions."""

HORDE = ("zombie", "skeleton", "ghost", "bat", "slime")
GEAR = ("sword", "spinning_axe", "auto_bow", "magic_wand", "laser_gun", "ring_of_haste")


def geo_war(size: str) -> Scene:
    """The eighth minute: every weapon, a player who walks in a circle, and a horde kept up.

    Nobody gains levels, since the two releases would draw different cards and do different work.
    """
    gear, rules = dict.fromkeys(GEAR, 5), ["levelling"]
    arena = Arena(
        "geowar", character="archer", give=gear, without=rules, start_at=460, invincible=True
    )
    world, rng = arena.world, np.random.default_rng(0)
    # The first release has no ramp. With it, fewer would die here, which would flatter this one.
    if hasattr(waves := dict(world.mode.verbs).get("waves"), "health_ramp"):
        object.__setattr__(waves, "health_ramp", ())

    def ready() -> dict[str, object]:
        while world.prompt:
            arena.choose()
        missing = max(0, int(size) - world.count("enemy"))
        for kind, count in zip(HORDE, rng.multinomial(missing, [0.2] * 5), strict=True):
            if count:
                world.spawn_many(kind, *rng.random((2, count)) * [[3200], [2400]])
        return {"move": (math.cos(world.tick / 120), math.sin(world.tick / 120))}

    return arena, ready


def lua() -> Scene:
    arena = Arena(mods=[Path(__file__).parent / "dancers" / "lua_pack"])
    places = np.random.default_rng(0).uniform(1000, 3000, (2, 200))
    arena.world.spawn_many("lua_dancers:dancer", *places)
    return arena, dict


def serve_frames(height: str, back_end: str) -> None:
    """As `serve`, but it answers with the processor time of painting each tick."""
    arena, ready = geo_war("350")
    run = arena._run
    run.listeners.clear()
    for _ in range(900):
        run.step(ready())
    paint = runpy.run_path(str(Path(__file__).with_name("frames.py")))["painter"]
    frame = paint(run, int(height), back_end == "gpu")
    for line in sys.stdin:
        times = []
        for _ in range(int(line)):
            run.step(ready())
            start = time.process_time()
            frame()
            times.append((time.process_time() - start) * 1000)
        assert not arena.faults and not arena.over, arena.faults
        print(*times, flush=True)


def serve(arena: Arena, ready: Callable[[], dict[str, object]]) -> None:
    run = arena._run
    run.listeners.clear()
    for line in sys.stdin:
        times = []
        for _ in range(int(line)):
            actions, start = ready(), time.perf_counter()
            run.step(actions)
            times.append((time.perf_counter() - start) * 1000)
        assert not arena.faults and not arena.over, arena.faults
        print(*times, flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "frames":
        serve_frames(*sys.argv[2:])
    else:
        serve(*globals()[sys.argv[1]](*sys.argv[2:]))
