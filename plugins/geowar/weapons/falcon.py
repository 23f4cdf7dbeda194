"""The falcon hunts whatever has the most health, and wheels round for pass after pass."""

import math
from functools import partial

from prismcade import STEP, Entity, Steps, exact
from prismcade.plugins.geowar.arms import foes_near, reload, shots
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield hunt(self, "diving_falcon")


def hunt(self: Actor, bird: str) -> Steps:
    while True:
        yield reload(self)
        for each in self.ring(bird, shots(self)):
            self.world.run(each, partial(dive, weapon=self))
        self.world.sound(self.content.sounds.spawn)


def dive(bird: Entity, weapon: Entity) -> Steps:
    most = weapon.tuning.turn * STEP
    while foes := foes_near(weapon, weapon.tuning.range):
        prey = max(foes, key=lambda it: it.health)
        while prey.alive and not prey.hidden:
            error = (bird.angle_to(prey) - bird.angle + 180) % 360 - 180
            bird.angle += max(-most, min(most, error))
            turn = math.radians(bird.angle)
            bird.vx, bird.vy = bird.speed * exact.cos(turn), bird.speed * exact.sin(turn)
            yield
        yield
