"""A shield that has to be broken, or got round."""

from typing import Annotated

import attrs

from prismcade import Attack, Count, Entity, Range, SoundId, Verb, World, hookimpl

_BLOWS = "prismcade:blows on the shield"


@attrs.frozen(kw_only=True)
class Shield(Verb):
    """For a fighter: block hits from the front, and stop even a shot that pierces.

    Damage over time, such as burning, gets past it.
    """

    hits: Count = 4
    """How many it takes before it breaks."""
    arc: Annotated[float, Range(0, 360)] = 150
    """The angle that it covers."""
    broken: str = ""
    """The animation that the fighter has from when it breaks."""
    sound: SoundId = ""
    """Played when it breaks."""

    @hookimpl
    def attack(self, world: World, event: Attack, entity: Entity) -> None:
        if event.target is not entity or event.steady or event.cancelled:
            return
        blows, source = entity.state.get(_BLOWS, 0), event.source
        off_the_front = abs((event.direction - entity.angle) % 360 - 180)
        if blows >= self.hits or source is None or off_the_front > self.arc / 2:
            return
        event.cancel()
        if source.role == "shot" and (source.vx or source.vy) and source.lifetime < 1e6:
            source.remove()
        entity.state[_BLOWS] = blows + 1
        if blows + 1 == self.hits:
            world.effect("burst", entity.x, entity.y, entity.radius * 2, entity.content.color)
            if self.broken:
                entity.animation = self.broken
            if self.sound:
                world.sound(self.sound)
