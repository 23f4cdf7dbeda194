"""The Assassin Lord strikes from wherever you are not looking, and is gone again."""

import math

from prismcade import Steps, exact
from prismcade.plugins.kit import Actor, nearest_player


def script(self: Actor) -> Steps:
    yield self.phases(stalk, self.tuning.phase_2_at, shadow_dance)


def stalk(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.stalk_rest)
    yield blink(self, tuning.stalk_blink_distance)
    yield throw_daggers(self, tuning.stalk_daggers, tuning.stalk_spread)
    yield self.wait(tuning.rest_before_shadows)
    yield cast_shadows(self, tuning.stalk_shadows)
    yield self.wait(tuning.rest_before_ambush)
    yield ambush(self)


def shadow_dance(self: Actor) -> Steps:
    """He hides behind his shadows, then throws from one side after another."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    yield cast_shadows(self, tuning.dance_shadows)
    yield ambush(self)
    for _ in range(tuning.dance_throws):
        yield blink(self, tuning.dance_blink_distance)
        yield throw_daggers(self, tuning.dance_daggers, tuning.dance_spread)
    yield self.wait(tuning.dance_rest)


def throw_daggers(self: Actor, count: int, spread: float) -> Steps:
    yield self.volley("dagger", count, spread, warn=self.tuning.dagger_warning)


def blink(self: Actor, distance: float) -> Steps:
    """Teleport to the far side of the player, more or less."""
    player, scatter = nearest_player(self), self.tuning.blink_scatter
    turn = math.radians(self.angle_to(player) + self.world.random.uniform(-scatter, scatter))
    x, y = player.x + distance * exact.cos(turn), player.y + distance * exact.sin(turn)
    yield self.teleport(x, y, warn=self.tuning.blink_warning)
    self.world.sound("prismcade:teleport_sound")


def cast_shadows(self: Actor, count: int) -> Steps:
    tuning = self.tuning
    yield self.warn(tuning.shadow_warning, size=self.radius + tuning.shadow_warning_margin)
    self.world.sound("prismcade:summon_sound")
    # They strike one after another, so that there is always a side to step to.
    for place, clone in enumerate(self.summon("shadow_clone", count, distance=0)):
        clone.value = place


def ambush(self: Actor) -> Steps:
    """Vanish, come round behind the player, and cut. Unseen, he hurts nobody by touch."""
    tuning = self.tuning
    self.world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    harmless = self.modify("damage", multiply=0)
    try:
        yield self.during(creep(self), self.hide(math.inf))
    finally:
        harmless.remove()
    yield self.cone(tuning.cut_reach, tuning.cut_arc, tuning.cut_seconds, warn=tuning.cut_warning)
    self.world.sound("prismcade:swing_sound")


def creep(self: Actor) -> Steps:
    """Only his footsteps give him away."""
    for _ in range(self.tuning.footsteps):
        yield self.wait(self.tuning.footstep_every)
        self.world.effect("ripple", self.x, self.y, self.radius, self.content.color)
    yield blink(self, self.tuning.ambush_distance)
