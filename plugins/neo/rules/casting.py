"""The mana cloud."""

import math
from typing import Annotated

import attrs
import numpy as np

from prismcade import STEP, Degrees, Entity, Group, Pixels, Range, Ref, Seconds, Verb, World, exact
from prismcade.plugins.neo.rules.hues import RAINBOW
from prismcade.plugins.neo.rules.tally import tally_of

_STREAM = "neo:stream"


@attrs.define
class _Stream:
    left: float = 0
    """The seconds until it runs dry."""
    ahead: float = 0
    """The part of a particle that it has sent before it was due."""


@attrs.frozen(kw_only=True)
class Cast(Verb):
    """For a mode: the button `cast` sends a cloud from the player toward the pointer `aim`.

    There is one stream, which a click keeps open for a moment and holding keeps open for good.
    So there is no cooldown, and clicking fast cannot beat holding.
    """

    particle: Annotated[str, Ref("projectile")] = "neo:mana"
    """What the cloud is made of."""
    rate: Annotated[float, Range(1, 600)] = 60
    """Particles a second, before attack speed."""
    puff: Seconds = 0.15
    """How long one click streams for."""
    spread: Degrees = 16
    """How wide the cloud fans out."""
    rainbow_spread: Degrees = 25
    """The same for a rainbow, which is as much thicker as it is wider."""

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            self._stream(world, player)

    def _stream(self, world: World, player: Entity) -> None:
        given, random = world.input_of(player), world.random
        stream: _Stream = player.state.setdefault(_STREAM, _Stream())
        if given.held("cast"):
            stream.left = max(stream.left, STEP, self.puff * given.pressed("cast"))
        spread = self.rainbow_spread if player[RAINBOW] else self.spread
        thicker = max(1, spread / self.spread) if self.spread else 1
        rate = self.rate * player.attack_speed * thicker
        if stream.left < 1e-7:
            stream.ahead = max(0, stream.ahead - rate * STEP)
            return
        span = min(stream.left, STEP)
        stream.left -= span
        stream.ahead -= rate * span
        x, y = given.vector("aim")
        aim = exact.atan2(y - player.y, x - player.x)
        world.sound("neo:cast_sound")
        while stream.ahead < -1e-6:
            stream.ahead += 1
            tally_of(player).cast += 1
            turn = aim + math.radians(random.triangular(-spread, spread) / 2)
            dx, dy = exact.cos(turn), exact.sin(turn)
            side = random.uniform(-7, 7)
            start = player.x + dx * 12 - dy * side, player.y + dy * 12 + dx * side
            if mote := world.spawn(self.particle, *start, by=player, angle=math.degrees(turn)):
                speed = mote.speed * random.uniform(0.85, 1.15)
                mote.vx, mote.vy = dx * speed, dy * speed


@attrs.frozen(kw_only=True)
class Billow(Verb):
    """For a particle: it swells and thins as it flies."""

    growth: Pixels = 14
    """What its radius gains in a second."""
    thinning: Annotated[float, Range(0, 100)] = 1
    """How fast it fades."""

    def update(self, world: World, group: Group) -> None:
        group["radius"] = group["radius"] + self.growth * STEP
        group["opacity"] = 1 - self.thinning * np.square(group["age"])
