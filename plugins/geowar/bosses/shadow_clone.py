"""A shadow circles until its turn, which is its `value`, then dashes through the player."""

from prismcade import Steps
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield self.wait(0.8 + 1.1 * self.value)
    yield self.dash(420, speed=800, warn=1)
    self.world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    self.remove()
