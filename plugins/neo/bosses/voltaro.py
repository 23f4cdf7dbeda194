"""Voltaro never stands still, and calls lightning down on whoever does."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.bosses.moves import bind, glide, harry, rings, spiral
from prismcade.plugins.neo.enemies.storm_whispling import throw_bolts


def script(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.phases(squall, tuning.phase_2_at, thunder, tuning.phase_3_at, tempest)


def squall(self: Actor) -> Steps:
    tuning = self.tuning
    yield glide(self, tuning.glide_haste)
    yield self.during(barrage, harry(self, "purple"))
    yield rings(self, "red")


def thunder(self: Actor) -> Steps:
    """Yellow from above, and purple from the front."""
    yield bind(self, "purple", "red")
    yield self.during(rings(self, "purple", "purple", "yellow"), lightning)
    yield glide(self, self.tuning.glide_haste)


def tempest(self: Actor) -> Steps:
    yield bind(self, "cyan", "purple")
    yield self.during(spiral(self, "yellow"), harry(self, "red", "purple"))
    yield glide(self, self.tuning.glide_haste)
    yield self.during(spiral(self, "purple", -1), lightning)
    yield glide(self, self.tuning.glide_haste)


def barrage(self: Actor) -> Steps:
    tuning = self.tuning
    for _ in range(tuning.volleys):
        throw_bolts(self, tuning.bolts, tuning.bolt_turn)
        yield self.wait(tuning.volley_every)


def lightning(self: Actor) -> Steps:
    tuning = self.tuning
    while True:
        if foe := self.nearest_foe():
            yield self.blast(tuning.strike_radius, foe.x, foe.y, warn=tuning.warning, shot="strike")
        yield self.wait(tuning.strike_every)
