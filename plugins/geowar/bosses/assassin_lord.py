"""The Assassin Lord strikes from wherever you are not looking, and is gone again."""

import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor, nearest_player


def script(self: Actor) -> Steps:
    yield self.phases(stalk, 0.5, shadow_dance)


def stalk(self: Actor) -> Steps:
    yield self.wait(1.5)
    yield blink(self, distance=190)
    yield self.volley("dagger", 3, spread=44, warn=0.9)
    yield self.wait(1)
    yield cast_shadows(self, 2)
    yield self.wait(1.5)
    yield ambush(self)


def shadow_dance(self: Actor) -> Steps:
    """He hides behind four shadows, then throws from three sides in turn."""
    self.world.sound("prismcade:roar_sound")
    yield cast_shadows(self, 4)
    yield ambush(self)
    for _ in range(3):
        yield blink(self, distance=170)
        yield self.volley("dagger", 5, spread=100, warn=0.9)
    yield self.wait(2)


def blink(self: Actor, distance: float) -> Steps:
    """Teleport to the far side of the player, more or less."""
    player = nearest_player(self)
    turn = math.radians(self.angle_to(player) + self.world.random.uniform(-60, 60))
    yield self.teleport(
        player.x + distance * exact.cos(turn), player.y + distance * exact.sin(turn), warn=0.8
    )
    self.world.sound("prismcade:teleport_sound")


def cast_shadows(self: Actor, count: int) -> Steps:
    yield self.warn(0.6, size=self.radius + 20)
    self.world.sound("prismcade:summon_sound")
    # They strike one after another, so that there is always a side to step to.
    for place, clone in enumerate(self.summon("shadow_clone", count, distance=0)):
        clone.value = place


def ambush(self: Actor) -> Steps:
    """Vanish, come round behind the player, and cut. Unseen, he hurts nobody by touch."""
    self.world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    harmless = self.modify("damage", multiply=0)
    try:
        yield self.during(creep(self), self.hide(math.inf))
    finally:
        harmless.remove()
    yield self.cone(170, arc=80, seconds=0.25, warn=1.4)
    self.world.sound("prismcade:swing_sound")


def creep(self: Actor) -> Steps:
    """Only his footsteps give him away."""
    for _ in range(4):
        yield self.wait(0.5)
        self.world.effect("ripple", self.x, self.y, self.radius, self.content.color)
    yield blink(self, distance=110)
