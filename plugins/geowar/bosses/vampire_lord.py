"""The Vampire Lord crosses the field as bats, forms again beside you, and drinks.

His bats are his weakness: a wide attack hurts him once for each that it catches.
"""

import math

from prismcade import Canvas, Entity, Steps, World, exact, hookimpl
from prismcade.plugins.kit import Actor, nearest_player

REACH = 160
"""The tether catches whoever is this near."""
BREAKS_AT = 260
SIP, SIP_EVERY = 1, 0.25
_VICTIM = "geowar:victim"


def script(self: Actor) -> Steps:
    yield self.phases(hunt, 0.5, frenzy)


def hunt(self: Actor) -> Steps:
    yield self.wait(1.5)
    yield turn_into_bats(self, 6, seconds=4)
    yield drain(self, seconds=4)


def frenzy(self: Actor) -> Steps:
    """A larger swarm, and he drinks twice, with a lunge between."""
    self.world.sound("prismcade:roar_sound")
    yield turn_into_bats(self, 12, seconds=3)
    yield drain(self, seconds=4)
    past_the_player = self.distance_to(nearest_player(self)) + 100
    yield self.dash(min(past_the_player, 600), speed=620, warn=1.2)
    yield drain(self, seconds=4)
    yield self.wait(1)


def turn_into_bats(self: Actor, count: int, seconds: float) -> Steps:
    yield self.warn(0.8, size=self.radius + 26)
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


def drain(self: Actor, seconds: float) -> Steps:
    """He slows as he drinks, so that even the Knight can walk the tether to its end."""
    yield self.warn(2, size=REACH)
    victim = self.nearest_foe(REACH)
    if victim is None:
        return
    self.world.sound("prismcade:laser_sound")
    self.state[_VICTIM] = victim
    sated = self.modify("speed", multiply=0.2)
    try:
        for _ in range(round(seconds / SIP_EVERY)):
            if self.distance_to(victim) > BREAKS_AT:
                break
            taken = self.attack(victim, SIP, steady=True)
            # A share of his victim's life restores a tenth of that share of his own.
            self.heal(0.1 * self.max_health * taken / victim.max_health)
            yield SIP_EVERY
    finally:
        sated.remove()
        del self.state[_VICTIM]


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    """The tether, the blood that runs up it, and the line at which it breaks."""
    for lord in world.find("vampire_lord"):
        if victim := lord.state.get(_VICTIM):
            (x, y), (far_x, far_y) = canvas.position(lord), canvas.position(victim)
            slack = max(0, 1 - exact.hypot(far_x - x, far_y - y) / BREAKS_AT)
            canvas.below.circle(x, y, BREAKS_AT, "#ff286880", 2)
            canvas.above.line(x, y, far_x, far_y, "#ff286870", 7 + 10 * slack)
            canvas.above.line(x, y, far_x, far_y, "#ffb0c4", 2)
            for drop in range(5):
                along = (drop / 5 - canvas.time * 1.2) % 1
                canvas.above.circle(x + (far_x - x) * along, y + (far_y - y) * along, 6, "#ff2848")
