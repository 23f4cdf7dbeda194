"""The Necromancer hangs back, fences you in with zombies, and shoots through the fence."""

import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor, nearest_player

#: One for each degree of the circle, however he is tuned.
MOST_GRAVES = 360


def script(self: Actor) -> Steps:
    yield self.phases(gravedigger, self.tuning.phase_2_at, reaper)


def gravedigger(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.gravedigger_rest)
    yield raise_the_dead(self, tuning.gravedigger_zombies)
    for _ in range(tuning.gravedigger_volleys):
        yield self.wait(tuning.gravedigger_pause)
        yield shoot(self, tuning.gravedigger_bolts, tuning.gravedigger_spread)


def reaper(self: Actor) -> Steps:
    """A full fence, and wheels of bolts. Each fills the gaps of the one before."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    yield raise_the_dead(self, tuning.reaper_zombies)
    yield self.wait(tuning.reaper_pause)
    aim = self.aim()
    for wheel in range(tuning.wheels):
        angle = aim + wheel * tuning.wheel_turn
        yield self.volley("death_bolt", tuning.wheel_bolts, 360, angle, warn=tuning.wheel_warning)
        yield self.wait(tuning.wheel_pause)
    yield shoot(self, tuning.reaper_bolts, tuning.reaper_spread)
    yield self.wait(tuning.reaper_rest)


def shoot(self: Actor, bolts: int, spread: float) -> Steps:
    yield self.volley("death_bolt", bolts, spread, warn=self.tuning.volley_warning)


def raise_the_dead(self: Actor, count: int) -> Steps:
    """Graves open in a circle round the player."""
    world, player, tuning = self.world, nearest_player(self), self.tuning
    count, reach, warning = min(count, MOST_GRAVES), tuning.grave_distance, tuning.grave_warning
    if [zombie.owner for zombie in world.find("zombie")].count(self) + count > tuning.most_zombies:
        return
    turns = [math.tau * place / count for place in range(count)]
    graves = [
        world.free_place(player.x + reach * exact.cos(turn), player.y + reach * exact.sin(turn))
        for turn in turns
    ]
    marks = (self.warn(warning, size=tuning.grave_radius, x=x, y=y) for x, y in graves)
    yield self.during(self.stand(warning), *marks)
    world.sound("prismcade:summon_sound")
    for x, y in graves:
        world.spawn("zombie", x, y, by=self)
        world.effect("burst", x, y, 30, self.content.color)
