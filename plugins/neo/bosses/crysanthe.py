"""Crysanthe draws curtains of snow across the field, and cuts it with lasers."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.bosses.moves import bind, curtains, glide, harry, rings


def script(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.phases(snowfall, tuning.phase_2_at, lighthouse, tuning.phase_3_at, whiteout)


def snowfall(self: Actor) -> Steps:
    yield glide(self, self.tuning.glide_haste)
    yield self.during(curtains(self, "cyan", "cyan", "cyan"), harry(self, "yellow"))
    yield lasers(self)


def lighthouse(self: Actor) -> Steps:
    """A laser sweeps toward Neo while red rings spread: he is safe from only one of them."""
    tuning = self.tuning
    yield bind(self, "yellow", "red")
    sweep = tuning.sweep * self.world.random.choice((-1, 1))
    yield self.together(laser(self, self.aim() - sweep * 0.75, sweep), rings(self, "red", "red"))
    yield glide(self, tuning.glide_haste)


def whiteout(self: Actor) -> Steps:
    yield bind(self, "red", "yellow")
    yield self.during(curtains(self, "cyan", "cyan", "yellow", "yellow"), harry(self, "red"))
    yield lasers(self)
    yield glide(self, self.tuning.glide_haste)


def lasers(self: Actor) -> Steps:
    aim, count = self.aim(), min(self.tuning.lasers, 360)
    turns = ((place - (count - 1) / 2) * self.tuning.laser_turn for place in range(count))
    yield self.together(*(laser(self, aim + turn) for turn in turns))


def laser(self: Actor, angle: float, sweep: float = 0) -> Steps:
    tuning = self.tuning
    seconds = tuning.sweep_seconds if sweep else tuning.laser_seconds
    length, width = tuning.laser_length, tuning.laser_width
    yield self.beam(length, width, seconds, sweep, angle, warn=tuning.warning, shot="ice_laser")
