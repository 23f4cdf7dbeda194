"""A bolt that leaps from foe to foe, and counts as every colour."""

from itertools import pairwise

from prismcade import Canvas, Entity, Steps, World, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW
from prismcade.plugins.neo.rules.lookup import foes, in_arena

_PATH = "neo:path"


def script(self: Actor) -> Steps:
    tuning = self.tuning
    self[HUE], self[RAINBOW] = 0, 1
    self.state[_PATH] = path = [(self.x, self.y)]
    struck: list[Entity] = [self]
    for _ in range(tuning.leaps):
        near = [it for it in foes(self.world) if it not in struck and in_arena(it)]
        foe = min(near, key=struck[-1].distance_to, default=None)
        if foe is None or foe.distance_to(struck[-1]) > tuning.reach:
            break
        struck.append(foe)
        path.append((foe.x, foe.y))
        self.attack(foe, tuning.damage)
        yield tuning.every
    self.lifetime = 0.3


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for bolt in world.find("neo:forked_lightning"):
        alpha = f"{int(255 * min(1, bolt.lifetime / 0.3)):02x}"
        for (x, y), (to_x, to_y) in pairwise(bolt.state.get(_PATH, ())):
            dx, dy = to_x - x, to_y - y
            kinks = ((0, 0), (0.3, 0.09), (0.45, -0.06), (0.72, 0.07), (1, 0))
            points = [(x + dx * on - dy * off, y + dy * on + dx * off) for on, off in kinks]
            for start, end in pairwise(points):
                canvas.above.line(*start, *end, "#ffe23a" + alpha, 8)
                canvas.above.line(*start, *end, "#ffffff" + alpha, 3)
