"""Ignara spins fire, which is safe in red, and Entropy makes her throw ice into it."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.bosses.moves import bind, glide, harry, rings, spiral


def script(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.phases(kindle, tuning.phase_2_at, blaze, tuning.phase_3_at, firestorm)


def kindle(self: Actor) -> Steps:
    yield glide(self, self.tuning.glide_haste)
    yield self.during(spiral(self, "red"), harry(self, "cyan"))


def blaze(self: Actor) -> Steps:
    """Rings that ask for one colour and then the other."""
    yield bind(self, "cyan")
    yield rings(self, "red", "red", "cyan", "cyan")
    yield glide(self, self.tuning.glide_haste)


def firestorm(self: Actor) -> Steps:
    yield bind(self, "red", "cyan")
    for way in (1, -1):
        yield self.during(spiral(self, "red", way), harry(self, "cyan"), meteors)
    yield glide(self, self.tuning.glide_haste)


def meteors(self: Actor) -> Steps:
    while True:
        self.fan("meteor", self.tuning.meteors, self.tuning.meteor_spread)
        yield self.wait(self.tuning.meteor_every)
