"""The Vampire Lord crosses the field as bats, forms again beside you, and drinks.

His bats are his weakness: a wide attack hurts him once for each that it catches.
"""

import math

from prismcade import Canvas, Entity, Steps, World, exact, hookimpl
from prismcade.plugins.kit import Actor, nearest_player

_VICTIM = "geowar:victim"


def script(self: Actor) -> Steps:
    yield self.phases(hunt, self.tuning.phase_2_at, frenzy)


def hunt(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.hunt_rest)
    yield turn_into_bats(self, tuning.hunt_bats, tuning.hunt_swarm_seconds)
    yield drain(self)


def frenzy(self: Actor) -> Steps:
    """A larger swarm, and he drinks twice, with a lunge between."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    yield turn_into_bats(self, tuning.frenzy_bats, tuning.frenzy_swarm_seconds)
    yield drain(self)
    yield lunge(self)
    yield drain(self)
    yield self.wait(tuning.frenzy_rest)


def lunge(self: Actor) -> Steps:
    tuning = self.tuning
    past_the_player = self.distance_to(nearest_player(self)) + tuning.lunge_overshoot
    distance = max(0, min(past_the_player, tuning.lunge_reach))
    yield self.dash(distance, tuning.lunge_speed, warn=tuning.lunge_warning)


def turn_into_bats(self: Actor, count: int, seconds: float) -> Steps:
    yield self.warn(self.tuning.swarm_warning, size=self.radius + self.tuning.swarm_warning_margin)
    self.world.sound("prismcade:summon_sound")
    bats = self.summon("vampire_bat", count, distance=0)
    try:
        if bats:
            yield self.during(self.hide(seconds, intangible=True), share_health(self, bats))
    finally:
        for bat in bats:
            bat.remove()
    self.world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)


def share_health(self: Actor, bats: list[Entity]) -> Steps:
    """His health is the sum of theirs, and he is wherever the last in the line is."""
    # The mode scales them as they arrive, so they get their shares a tick later.
    for bat in bats:
        bat.protect(0.1)
    yield
    for bat in bats:
        bat.health = bat.max_health = self.health / len(bats)
    while True:
        flying = [bat for bat in bats if bat.alive]
        self.health = max(self.health_floor, math.fsum(bat.health for bat in flying))
        if flying:
            last = max(flying, key=nearest_player(self).distance_to)
            self.x, self.y = last.x, last.y
        yield


def drain(self: Actor) -> Steps:
    """He slows as he drinks, so that even the Knight can walk the tether to its end."""
    tuning = self.tuning
    yield self.warn(tuning.drain_warning, size=tuning.drain_reach)
    victim = self.nearest_foe(tuning.drain_reach)
    if victim is None:
        return
    self.world.sound("prismcade:laser_sound")
    self.state[_VICTIM] = victim
    sated = self.modify("speed", multiply=tuning.drain_pace)
    try:
        for _ in range(tuning.sips):
            if self.distance_to(victim) > tuning.drain_breaks_at:
                break
            taken = self.attack(victim, tuning.sip_damage, steady=True)
            self.heal(tuning.sip_healing * self.max_health * taken / victim.max_health)
            yield tuning.sip_every
    finally:
        sated.remove()
        del self.state[_VICTIM]


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    """The tether, the blood that runs up it, and the line at which it breaks."""
    for lord in world.find("vampire_lord"):
        if victim := lord.state.get(_VICTIM):
            (x, y), (far_x, far_y) = canvas.position(lord), canvas.position(victim)
            breaks_at = max(1, lord.tuning.drain_breaks_at)
            slack = max(0, 1 - exact.hypot(far_x - x, far_y - y) / breaks_at)
            canvas.below.circle(x, y, breaks_at, "#ff286880", 2)
            canvas.above.line(x, y, far_x, far_y, "#ff286870", 7 + 10 * slack)
            canvas.above.line(x, y, far_x, far_y, "#ffb0c4", 2)
            for drop in range(5):
                along = (drop / 5 - canvas.time * 1.2) % 1
                canvas.above.circle(x + (far_x - x) * along, y + (far_y - y) * along, 6, "#ff2848")
