"""The Demon is slow, and fills the field instead: keep out of his breath, and find the gaps."""

from prismcade import Steps
from prismcade.plugins.kit import Actor

BREATH_REACH, BREATH_ARC = 290, 40


def script(self: Actor) -> Steps:
    yield self.phases(smoulder, 0.6, blaze, 0.25, inferno)


def smoulder(self: Actor) -> Steps:
    yield self.wait(2)
    yield breathe_fire(self)
    yield self.wait(1.5)
    yield smash(self, gaps=3)


def blaze(self: Actor) -> Steps:
    """Two smashes in a row, so you must get from one gap to the next."""
    self.world.sound("prismcade:roar_sound")
    yield smash(self, gaps=3)
    yield self.stand(1)
    yield smash(self, gaps=3)
    yield self.wait(2)
    yield breathe_fire(self)
    yield self.wait(1.5)


def inferno(self: Actor) -> Steps:
    """He breathes on one side and then the other, and smashes as soon as he has."""
    self.world.sound("prismcade:roar_sound")
    for sweep in (70, -70):
        yield breathe_fire(self, sweep)
    yield smash(self, gaps=2)
    yield self.wait(2)


def breathe_fire(self: Actor, sweep: float = 0) -> Steps:
    warning = 1.6
    yield self.during(
        self.cone(BREATH_REACH, BREATH_ARC, 1.4, sweep, warn=warning, shot="fire_breath"),
        flames(self, after=warning),
    )


def flames(self: Actor, after: float) -> Steps:
    yield after
    self.world.sound("prismcade:explosion_sound", 0.5)
    while True:
        angle = self.angle + self.world.random.uniform(-0.4, 0.4) * BREATH_ARC
        self.fire("flame", angle)
        yield 0.03


def smash(self: Actor, gaps: int) -> Steps:
    yield self.shockwave(480, speed=230, gaps=gaps, gap=44, warn=1.4)
    self.world.sound("prismcade:explosion_sound")
    self.world.effect("shake", size=0.5)
    self.world.effect("ripple", self.x, self.y, self.radius * 2, self.content.color)
