"""The Entropic Wraith opens black holes near Neo, never on him."""

import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.motion import opening

#: However many wraiths there are, Neo is never fenced in.
_MOST_HOLES = 2
_HOLES = "neo:holes"


def script(self: Actor) -> Steps:
    yield opening(self, 1.2, 3)
    while True:
        if open_hole(self):
            yield self.stand(0.8)
        yield opening(self, 5, 7)


def open_hole(self: Actor, most: int = _MOST_HOLES, near: float = 170, far: float = 230) -> bool:
    """Open one if there is room for it, and say whether there was."""
    world, foe = self.world, self.nearest_foe()
    # Kept in a list, since a query would miss one that another wraith opened in this very tick.
    holes = world.state[_HOLES] = [it for it in world.state.get(_HOLES, ()) if it.alive]
    if foe is None or len(holes) >= most:
        return False
    start, reach = world.random.uniform(0, math.tau), world.random.uniform(near, far)
    for eighth in range(8):
        turn = start + eighth * math.tau / 8
        x, y = foe.x + exact.cos(turn) * reach, foe.y + exact.sin(turn) * reach
        inside = 50 < x < world.mode.width - 50 and 90 < y < world.mode.height - 70
        clear = all(exact.hypot(it.x - x, it.y - y) > 220 for it in holes)
        if inside and clear and (hole := world.spawn("neo:black_hole", x, y, by=self)):
            holes.append(hole)
            return True
    return False
