"""The dash."""

from typing import Annotated

import attrs

from prismcade import (
    STEP,
    Canvas,
    Entity,
    Group,
    Pixels,
    Range,
    Seconds,
    Verb,
    World,
    exact,
    hookimpl,
)
from prismcade.plugins.neo.rules.bounds import Bounds
from prismcade.plugins.neo.rules.lookup import rule
from prismcade.plugins.neo.rules.wheel import worn

#: In a player's state: the tick that the last dash began in, its way, and where it began.
_DASH = "neo:last_dash"
_GHOSTS, _GHOST_SECONDS = 4, 0.35


@attrs.frozen(kw_only=True)
class Dash(Verb):
    """For a mode: the button `dash` throws the player the way of the stick `move`, or else toward
    the pointer `aim`. Nothing hurts them on the way."""

    distance: Pixels = 170
    """How far it goes."""
    seconds: Annotated[float, Range(0.02, 10)] = 0.15
    """How long that takes."""
    safety: Seconds = 0.25
    """How long nothing hurts them, from its start."""
    cooldown: Seconds = 1
    """From the start of one to the next."""

    def ready(self, player: Entity) -> bool:
        return _since(player) >= self.cooldown - 1e-7

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            if world.input_of(player).pressed("dash") and self.ready(player):
                self._begin(world, player)
            if (left := self.seconds - _since(player)) > 1e-7:
                x, y = player.state[_DASH][1]
                speed = self.distance / self.seconds * min(1, left / STEP)
                player.vx, player.vy = x * speed, y * speed
                if bounds := rule(world, Bounds):
                    bounds.update(world, group)

    def _begin(self, world: World, player: Entity) -> None:
        given = world.input_of(player)
        x, y = given.vector("move")
        if not (x or y) and "aim" in given:
            x, y = given.vector("aim")[0] - player.x, given.vector("aim")[1] - player.y
        if length := exact.hypot(x, y):
            player.state[_DASH] = world.tick, (x / length, y / length), (player.x, player.y)
            player.protect(self.safety)
            world.sound("neo:dash_sound")

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for player in world.players:
            (x, y), since = canvas.position(player), _since(player)
            if since < _GHOST_SECONDS:
                from_x, from_y = player.state[_DASH][2]
                size = player.radius * 2 * player.content.sprite_scale
                for share in (ghost / _GHOSTS for ghost in range(_GHOSTS)):
                    spot = from_x + (x - from_x) * share, from_y + (y - from_y) * share
                    opacity = (0.3 + 0.5 * share) * (1 - since / _GHOST_SECONDS)
                    tint = worn(player, canvas)
                    canvas.below.sprite(player.content.id, *spot, size, 0, tint, opacity)
            if since < self.cooldown:
                canvas.above.rect(x - 22, y - 38, 44 * since / self.cooldown, 2, "#c8d4ff")


def _since(player: Entity) -> float:
    """The seconds since the last dash began."""
    last = player.state.get(_DASH)
    return float((player.world.tick - last[0]) * STEP) if last else float("inf")
