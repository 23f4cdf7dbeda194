"""A flock of firebirds, which pass through every colour but their own."""

import math
from functools import partial

from prismcade import STEP, Entity, Steps, exact
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.hues import HUE
from prismcade.plugins.neo.rules.lookup import foes, in_arena
from prismcade.plugins.neo.rules.shackles import shackles_of


def script(self: Actor) -> Steps:
    tuning, hue = self.tuning, self.owner[HUE] if self.owner else 0
    for number in range(tuning.birds):
        if bird := self.fire("firebird", -90 + (50 + number * 6) * (-1 if number % 2 else 1)):
            bird[HUE] = hue
            self.world.run(bird, partial(seek, number=number, turn=tuning.turn))
        yield tuning.every


def seek(bird: Entity, number: int, turn: float) -> Steps:
    """Each has a prey of its own, and touches nothing until it is upon that."""
    prey: Entity | None = None
    while True:
        if not (prey and prey.alive and prey[HUE] == bird[HUE]):
            kin = [it for it in foes(bird.world) if it[HUE] == bird[HUE] and in_arena(it)]
            kin = [it for it in kin if not shackles_of(it)]
            prey = kin[number % len(kin)] if kin else None
        bird.intangible = not prey or bird.distance_to(prey) > prey.radius + 30
        if prey:
            most = turn * STEP * (1 + bird.age * 2)
            bird.angle += min(
                max((bird.angle_to(prey) - bird.angle + 180) % 360 - 180, -most), most
            )
            way = math.radians(bird.angle)
            bird.vx, bird.vy = exact.cos(way) * bird.speed, exact.sin(way) * bird.speed
        yield
