"""The horde workload: `prismcade play horde:n10000 --plugin benchmarks/horde/horde.py`."""

import math

import attrs
import numpy as np

from prismcade import Attack, Count, Group, Registry, Verb, World, hookimpl

SIZES = (1_000, 5_000, 10_000, 50_000)
ORBIT, ORBIT_TURN = 200, 0.5
"""The player's circle: its radius, and radians a second."""
HITS = "horde:hits"


def side(enemies: int) -> float:
    return 50 * math.sqrt(enemies)


@attrs.frozen
class Upkeep(Verb):
    """Walks the player round the centre, and replaces dead enemies and spent shots."""

    enemies: Count

    def update(self, world: World, group: Group) -> None:
        size, rng, turn = world.mode.width, world.rng, world.time * ORBIT_TURN
        world.player.x = size / 2 + ORBIT * math.cos(turn)
        world.player.y = size / 2 + ORBIT * math.sin(turn)

        if missing := self.enemies - world.count("chaser"):
            world.spawn_many("chaser", *rng.uniform(12, size - 12, (2, missing)))

        shots = world.group("shot")
        off_centre = np.maximum(np.abs(shots["x"] - size / 2), np.abs(shots["y"] - size / 2))
        shots.where(off_centre > size / 2).remove()
        central = self.enemies // 50
        if missing := central - world.count("central_pellet"):
            far, around, heading = rng.random((3, missing))
            far, around = 300 * np.sqrt(far), around * math.tau
            x, y = size / 2 + far * np.cos(around), size / 2 + far * np.sin(around)
            world.spawn_many("central_pellet", x, y, angle=heading * 360)
        if missing := self.enemies // 5 - central - world.count("pellet"):
            x, y, heading = rng.random((3, missing))
            world.spawn_many("pellet", x * size, y * size, angle=heading * 360)

    @hookimpl
    def start(self, world: World) -> None:
        world.state[HITS] = 0

    @hookimpl
    def attack(self, world: World, event: Attack) -> None:
        """The one listener that hears every hit."""
        world.state[HITS] += 1


@hookimpl
def register(registry: Registry) -> None:
    registry.verb("upkeep", Upkeep)
    for count in SIZES:
        arena = {"width": side(count), "height": side(count)}
        registry.define(
            "mode", f"n{count}", {"extends": "base", "upkeep": {"enemies": count}, **arena}
        )
