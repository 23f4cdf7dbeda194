"""The Storm Whispling darts from side to side, and throws barrages of bolts that fork."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.motion import has_bottom, opening


def script(self: Actor) -> Steps:
    while True:
        for _ in range(self.world.random.randint(1, 2)):
            yield opening(self, 0.6, 1.4)
            yield dart(self)
        yield opening(self, 0.3, 0.6)
        for _ in range(2):
            throw_bolts(self)
            yield self.wait(0.2)


def dart(self: Actor) -> Steps:
    """Sideways, never at Neo: a dash with no warning has to be a harmless one."""
    world, reach = self.world, self.world.random.uniform(80, 150)
    side = world.random.choice((-1, 1))
    if has_bottom(world):
        if not 80 < self.x + side * reach < world.mode.width - 80:
            side = 1 if self.x < world.mode.width / 2 else -1
        angle = 90 - side * world.random.uniform(60, 100)
    else:
        angle = self.aim() + side * world.random.uniform(60, 100)
    if foe := self.nearest_foe():
        reach = min(reach, max(0, self.distance_to(foe) - 70))
    yield self.dash(reach, 560, angle, warn=0)


def throw_bolts(self: Actor, abreast: int = 1, turn: float = 0, scatter: float = 9) -> None:
    wide = self.aim() + self.world.random.uniform(-scatter, scatter)
    self.fan("neo:forked_bolt", abreast, turn * (abreast - 1), wide)
