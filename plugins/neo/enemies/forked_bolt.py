"""A forked bolt flies whole for a moment, then parts in two."""

from prismcade import Steps
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield self.wait(0.7)
    self.fan("spark", 2, 26, self.angle)
    self.remove()
