"""The Cinder Imp stops, flares up, and looses a ring of slow flames."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.motion import opening


def script(self: Actor) -> Steps:
    yield opening(self, 1, 5.5)
    while True:
        yield self.warn(0.5, size=self.radius + 14)
        self.ring("flame_bullet", 7)
        yield opening(self, 5, 8)
