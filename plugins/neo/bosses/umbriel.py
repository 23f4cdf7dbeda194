"""Umbriel steps from shadow to shadow, and opens black holes, which no colour absorbs."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.bosses.moves import bind, curtains, glide, harry, rings, spiral
from prismcade.plugins.neo.enemies.entropic_wraith import open_hole


def script(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.phases(dusk, tuning.phase_2_at, midnight, tuning.phase_3_at, eclipse)


def dusk(self: Actor) -> Steps:
    yield step_aside(self)
    yield self.during(spiral(self, "purple"), harry(self, "yellow", "cyan"))


def midnight(self: Actor) -> Steps:
    """Rings in the wheel's own order, a notch for each."""
    yield bind(self, "red", "cyan")
    open_hole(self, self.tuning.holes)
    yield rings(self, "purple", "red", "yellow", "cyan")
    yield step_aside(self)


def eclipse(self: Actor) -> Steps:
    yield bind(self, "yellow", "cyan")
    open_hole(self, self.tuning.holes)
    yield self.during(spiral(self, "purple", -1), harry(self, "red"))
    yield curtains(self, "yellow", "purple")
    yield step_aside(self)


def step_aside(self: Actor) -> Steps:
    """She fades as she goes, and mana passes through her."""
    self.opacity, self.intangible = 0.3, True
    try:
        yield glide(self, self.tuning.glide_haste)
    finally:
        self.opacity, self.intangible = 1, False
