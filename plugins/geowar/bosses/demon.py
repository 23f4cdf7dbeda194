"""The Demon is slow, and fills the field instead: keep out of his breath, and find the gaps."""

from prismcade import Steps
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield self.phases(smoulder, self.tuning.phase_2_at, blaze, self.tuning.phase_3_at, inferno)


def smoulder(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.rest_before_breath)
    yield breathe_fire(self)
    yield self.wait(tuning.rest_after_breath)
    yield smash(self, tuning.smoulder_gaps)


def blaze(self: Actor) -> Steps:
    """Smashes in a row, so you must get from one gap to the next."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    for done in range(tuning.blaze_smashes):
        if done:
            yield self.stand(tuning.blaze_pause)
        yield smash(self, tuning.blaze_gaps)
    yield self.wait(tuning.rest_before_breath)
    yield breathe_fire(self)
    yield self.wait(tuning.rest_after_breath)


def inferno(self: Actor) -> Steps:
    """He breathes on one side and then the other, and smashes as soon as he has."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    sweep = tuning.inferno_sweep
    for _ in range(tuning.inferno_breaths):
        yield breathe_fire(self, sweep)
        sweep = -sweep
    yield smash(self, tuning.inferno_gaps)
    yield self.wait(tuning.inferno_rest)


def breathe_fire(self: Actor, sweep: float = 0) -> Steps:
    tuning = self.tuning
    reach, arc, warning = tuning.breath_reach, tuning.breath_arc, tuning.breath_warning
    yield self.during(
        self.cone(reach, arc, tuning.breath_seconds, sweep, warn=warning, shot="fire_breath"),
        flames(self, after=warning),
    )


def flames(self: Actor, after: float) -> Steps:
    yield after
    self.world.sound("prismcade:explosion_sound", 0.5)
    while True:
        angle = self.angle + self.world.random.uniform(-0.4, 0.4) * self.tuning.breath_arc
        self.fire("flame", angle)
        yield self.tuning.flame_every


def smash(self: Actor, gaps: int) -> Steps:
    tuning = self.tuning
    reach, speed = tuning.smash_reach, tuning.smash_speed
    yield self.shockwave(reach, speed, gaps, tuning.smash_gap_arc, warn=tuning.smash_warning)
    self.world.sound("prismcade:explosion_sound")
    self.world.effect("shake", size=0.5)
    self.world.effect("ripple", self.x, self.y, self.radius * 2, self.content.color)
