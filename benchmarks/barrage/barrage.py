"""A screen of 5,000 shots, with a mode for each bullet pattern, such as `barrage:curve_shots`."""

from typing import Annotated

import attrs
import numpy as np

from prismcade import Group, Ref, Registry, Verb, World, exact, hookimpl

SHOTS = 5_000
#: A shot lives for 4 seconds, so this many a tick fill the screen.
EACH_TICK = 21


@attrs.frozen(kw_only=True)
class Barrage(Verb):
    """A gunner circles above the player, and replaces the shots that have gone."""

    shot: Annotated[str, Ref("projectile")]

    @hookimpl
    def start(self, world: World) -> None:
        world.player.x, world.player.y = 640, 560
        world.state["barrage:gunner"] = world.spawn("gunner", 640, 300)

    def update(self, world: World, group: Group) -> None:
        gunner = world.state["barrage:gunner"]
        gunner.vx, gunner.vy = 200 * exact.cos(world.time), 100 * exact.sin(world.time)
        if count := min(EACH_TICK, SHOTS - world.count(self.shot)):
            angles = world.tick * 7.0 + np.arange(count) * (360 / count)
            world.spawn_many(self.shot, gunner.x, gunner.y, gunner, angle=angles)


@hookimpl
def register(registry: Registry) -> None:
    registry.verb("barrage", Barrage)
