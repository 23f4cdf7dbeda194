"""A shadow circles until its turn, which is its `value`, then dashes through the player."""

from prismcade import Steps
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.first_strike + tuning.strike_every * self.value)
    yield self.dash(tuning.dash_distance, tuning.dash_speed, warn=tuning.dash_warning)
    self.world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    self.remove()
