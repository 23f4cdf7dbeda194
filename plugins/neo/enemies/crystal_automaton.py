"""The Crystal Automaton shows a line through Neo, and then fires an ice laser along it."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.motion import opening


def script(self: Actor) -> Steps:
    yield opening(self, 1, 4)
    while True:
        yield self.beam(1500, 16, seconds=0.35, warn=1, shot="neo:ice_laser")
        yield opening(self, 4.5, 7)
