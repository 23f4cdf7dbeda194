"""What Neo's bosses have in common. Each move takes its numbers from the boss's `tuning`."""

import itertools
import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.campaign.absorbing import Absorb
from prismcade.plugins.neo.rules.lookup import rule
from prismcade.plugins.neo.rules.motion import has_bottom
from prismcade.plugins.neo.rules.shackles import shackle

_NARROWEST = 20


def glide(self: Actor, haste: float) -> Steps:
    """To a new place across the top, or where there is no top, round Neo."""
    world, foe, tuning = self.world, self.nearest_foe(), self.tuning
    side = world.random.choice((-1, 1))
    if has_bottom(world):
        reach = world.random.uniform(tuning.glide_shortest, tuning.glide_longest)
        if not tuning.glide_margin < self.x + side * reach < world.mode.width - tuning.glide_margin:
            side = -side
        x = self.x + side * reach * (self.y > 0)
        y = world.random.uniform(tuning.glide_highest, tuning.glide_lowest)
    elif foe is not None:
        turn = math.radians(foe.angle_to(self) + side * tuning.circle_turn)
        reach = self.radius + tuning.circle_distance
        x, y = foe.x + exact.cos(turn) * reach, foe.y + exact.sin(turn) * reach
    else:
        x, y = self.x, self.y
    hurry = self.modify("speed", multiply=haste)
    try:
        if haste > 0:  # or he would never arrive, and never attack again
            yield self.move(*world.free_place(x, y, self.radius))
    finally:
        hurry.remove()


def bind(self: Actor, *hues: str) -> Steps:
    """Once in each phase, Entropy tightens his hold: new shackles, to be broken first."""
    if self.state.get("neo:bound_in") != self["phase"]:
        self.state["neo:bound_in"] = self["phase"]
        shackle(self, self.tuning.shackles, *hues)
        self.world.effect("ripple", self.x, self.y, 320, self.content.color)
        self.world.sound("neo:shackle_sound")
        yield self.stand(self.tuning.shackle_seconds)


def thickness(self: Actor) -> float:
    """A pattern is thicker where Neo can absorb it than where he has to slip through it."""
    return max(0.1, float(self.tuning.thicker)) if rule(self.world, Absorb) else 1


def spiral(self: Actor, hue: str, way: int = 1) -> Steps:
    tuning = self.tuning
    arms, angle = round(tuning.spiral_arms * thickness(self)), self.aim()
    for step in range(tuning.spiral_steps):
        self.ring(f"neo:{hue}_shot", arms, angle + way * step * tuning.spiral_turn, tuning.speed)
        yield self.wait(tuning.spiral_every)


def rings(self: Actor, *hues: str) -> Steps:
    """One ring of each colour in turn, slow enough to change colour between them."""
    tuning = self.tuning
    shots = round(tuning.ring_shots * thickness(self))
    for hue in hues:
        self.ring(f"neo:{hue}_shot", shots, self.world.random.uniform(0, 360), tuning.speed)
        yield self.wait(tuning.ring_every)


def curtains(self: Actor, *hues: str) -> Steps:
    """A row of shots right across the top for each colour. Where there is no top, a ring."""
    world, tuning = self.world, self.tuning
    if not has_bottom(world):
        yield rings(self, *hues)
        return
    gap = max(_NARROWEST, tuning.curtain_gap / thickness(self))
    for hue in hues:
        start = world.random.uniform(0, gap)
        xs = [start + gap * place for place in range(int(world.mode.width / gap) + 1)]
        world.spawn_many(f"neo:{hue}_shot", xs, -10, self, angle=90, speed=tuning.speed)
        yield self.wait(tuning.ring_every)


def harry(self: Actor, *hues: str) -> Steps:
    """Fans at Neo without end, in colours that he cannot wear while he hurts the boss."""
    tuning = self.tuning
    for hue in itertools.cycle(hues):
        yield self.wait(tuning.fan_every)
        self.fan(f"neo:{hue}_shot", tuning.fan_shots, tuning.fan_spread, None, tuning.fan_speed)
