"""The mana cloud."""

import math
from typing import Annotated

import attrs
import numpy as np

from prismcade import STEP, Degrees, Group, Pixels, Range, Ref, Seconds, Verb, World, exact
from prismcade.plugins.neo.rules.hues import RAINBOW

_STREAM = "neo:stream"
#: Ticks, in which a particle grows by about a pixel.
_SWELL_EVERY = 4


@attrs.define
class _Stream:
    until: int = 0
    """The tick at which it runs dry."""
    owed: float = 0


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
        player, random = world.player, world.random
        stream: _Stream = world.state.setdefault(_STREAM, _Stream())
        if world.input.pressed("cast"):
            if world.tick > stream.until:
                stream.owed = 0
            stream.until = world.tick + max(1, round(self.puff / STEP))
        if world.input.held("cast"):
            stream.until = max(stream.until, world.tick + 1)
        if world.tick >= stream.until:
            return
        x, y = world.input.vector("aim")
        aim = exact.atan2(y - player.y, x - player.x)
        spread = self.rainbow_spread if player[RAINBOW] else self.spread
        thicker = max(1, spread / self.spread) if self.spread else 1
        stream.owed += self.rate * STEP * player.attack_speed * thicker
        world.sound("neo:cast_sound")
        while stream.owed > 1e-6:
            stream.owed -= 1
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
        if world.tick % _SWELL_EVERY == 0:
            group["radius"] = group["radius"] + self.growth * STEP * _SWELL_EVERY
            group["opacity"] = 1 - self.thinning * np.square(group["age"])
