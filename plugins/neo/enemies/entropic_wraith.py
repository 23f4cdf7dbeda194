"""The Entropic Wraith opens black holes near Neo, never on him."""

import math

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.motion import opening

#: However many wraiths there are, Neo is never fenced in.
_MOST_HOLES = 2


def script(self: Actor) -> Steps:
    yield opening(self, 2, 4.5)
    while True:
        if self.world.count("black_hole") < _MOST_HOLES:
            open_hole(self)
            yield self.stand(0.8)
        yield opening(self, 5, 7)


def open_hole(self: Actor) -> None:
    world, foe = self.world, self.nearest_foe()
    if foe is None:
        return
    start, reach = world.random.uniform(0, math.tau), world.random.uniform(170, 230)
    others = world.find("neo:black_hole")
    for eighth in range(8):
        turn = start + eighth * math.tau / 8
        x, y = foe.x + math.cos(turn) * reach, foe.y + math.sin(turn) * reach
        inside = 50 < x < world.mode.width - 50 and 90 < y < world.mode.height - 50
        if inside and all(math.dist((x, y), (it.x, it.y)) > 150 for it in others):
            world.spawn("neo:black_hole", x, y, by=self)
            return
