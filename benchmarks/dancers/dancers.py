"""An enemy whose script acts every tick. lua_pack/ has the same in Lua."""

import math

from prismcade import Entity, Registry, Steps, hookimpl


def dance(self: Entity) -> Steps:
    player = self.world.player
    while True:
        turn = math.radians(self.angle_to(player) + 80)
        self.vx, self.vy = math.cos(turn) * self.speed, math.sin(turn) * self.speed
        yield


@hookimpl
def register(registry: Registry) -> None:
    registry.define("enemy", "dancer", {"damage": 0}, script=dance)
