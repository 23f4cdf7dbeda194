"""The Necromancer hangs back, fences you in with zombies, and shoots through the fence."""

import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor, nearest_player

MOST_ZOMBIES = 24


def script(self: Actor) -> Steps:
    yield self.phases(gravedigger, 0.5, reaper)


def gravedigger(self: Actor) -> Steps:
    yield self.wait(1.5)
    yield raise_the_dead(self, 5)
    for _ in range(2):
        yield self.wait(1.2)
        yield self.volley("death_bolt", 3, spread=56, warn=1)


def reaper(self: Actor) -> Steps:
    """A full fence, and two wheels of bolts. The second fills the first one's gaps."""
    self.world.sound("prismcade:roar_sound")
    yield raise_the_dead(self, 10)
    yield self.wait(1)
    angle = self.aim()
    for turn in (0, 20):
        yield self.volley("death_bolt", 9, spread=360, angle=angle + turn, warn=1.1)
        yield self.wait(0.5)
    yield self.volley("death_bolt", 5, spread=120, warn=1)
    yield self.wait(2)


def raise_the_dead(self: Actor, count: int) -> Steps:
    """Graves open in a circle round the player."""
    world, player = self.world, nearest_player(self)
    if [zombie.owner for zombie in world.find("zombie")].count(self) + count > MOST_ZOMBIES:
        return
    turns = [math.tau * place / count for place in range(count)]
    graves = [
        world.free_place(player.x + 170 * exact.cos(turn), player.y + 170 * exact.sin(turn))
        for turn in turns
    ]
    yield self.during(self.stand(1.2), *(self.warn(1.2, size=18, x=x, y=y) for x, y in graves))
    world.sound("prismcade:summon_sound")
    for x, y in graves:
        world.spawn("zombie", x, y, by=self)
        world.effect("burst", x, y, 30, self.content.color)
