"""The Hourglass stops the horde, on a clock that attack speed does not hurry."""

from prismcade import Steps
from prismcade.plugins.geowar.arms import foes_near
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    tuning, world = self.tuning, self.world
    while True:
        yield tuning.every
        horde = [it for it in foes_near(self, tuning.range) if not it.matches("boss")]
        if horde and self.owner in world.players:
            for enemy in horde:
                self.slow(enemy, 0, tuning.seconds * self.rank)
            world.effect("ripple", self.x, self.y, tuning.range, self.content.color)
            world.sound(self.content.sounds.pickup)
