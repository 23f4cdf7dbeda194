"""Entropy fights as each of his elementals in turn, in its colour, and last as all of them."""

import math

from prismcade import Death, Entity, Steps, World, exact, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.enemies.crystal_automaton import ice_laser
from prismcade.plugins.neo.enemies.entropic_wraith import open_hole
from prismcade.plugins.neo.enemies.storm_whispling import barrage
from prismcade.plugins.neo.rules.hues import wear
from prismcade.plugins.neo.rules.motion import has_bottom


def script(self: Actor) -> Steps:
    yield self.phases(fire, 0.8, ice, 0.6, storm, 0.42, void, 0.24, chaos)


def fire(self: Actor) -> Steps:
    yield become(self, "red")
    yield self.warn(0.6, size=self.radius + 40)
    for ring in range(3):
        self.ring("flame_bullet", 14, self.aim() + ring % 2 * 180 / 14, speed=135)
        yield self.wait(0.7)
    yield glide(self)


def ice(self: Actor) -> Steps:
    yield become(self, "cyan")
    yield ice_laser(self, width=34)
    aim = self.aim()
    yield self.together(*(ice_laser(self, aim + turn, 22) for turn in (-44, -22, 0, 22, 44)))
    call(self, "cinder_imp")
    yield glide(self)


def storm(self: Actor) -> Steps:
    yield become(self, "yellow")
    for _ in range(2):
        yield self.warn(0.5, "cone", 200, 100)
        yield barrage(self, 3, abreast=3)
        yield glide(self, 4)


def void(self: Actor) -> Steps:
    yield become(self, "purple")
    for _ in range(2):
        open_hole(self)
        yield self.wait(1)
    call(self, "storm_whispling")
    yield self.warn(0.6, size=self.radius + 40)
    self.ring("flame_bullet", 10)
    yield glide(self)
    yield self.wait(1)


def chaos(self: Actor) -> Steps:
    """No colour lasts: each gets one round of its attacks."""
    for elemental in self.world.random.sample([fire, ice, storm], 3):
        yield elemental(self)
    yield void(self)


def become(self: Actor, hue: str) -> Steps:
    """Take on a colour with a roar, which gives Neo time to turn the wheel."""
    world, before = self.world, self.tint
    wear(self, hue)
    if self.tint == before:
        return
    world.effect("ripple", self.x, self.y, 320, self.tint)
    if not before:
        yield glide(self, 1.5)
        return
    world.effect("shake", size=0.4)
    world.sound("prismcade:roar_sound")
    yield self.stand(0.6)


def glide(self: Actor, haste: float = 1.4) -> Steps:
    """To a new place across the top, or where there is no top, round Neo."""
    world, foe = self.world, self.nearest_foe()
    side = world.random.choice((-1, 1))
    if has_bottom(world):
        reach = world.random.uniform(180, 320)
        side = side if 200 < self.x + side * reach < world.mode.width - 200 else -side
        x, y = self.x + side * reach * (self.y > 0), world.random.uniform(190, 270)
    elif foe is not None:
        turn = math.radians(foe.angle_to(self) + side * 45)
        # Close enough for a sword.
        reach = self.radius + 120
        x, y = foe.x + exact.cos(turn) * reach, foe.y + exact.sin(turn) * reach
    else:
        x, y = self.x, self.y
    hurry = self.modify("speed", multiply=haste)
    try:
        yield self.move(*world.free_place(x, y, self.radius))
    finally:
        hurry.remove()


def call(self: Actor, elemental: str) -> None:
    """Two servants of another colour, so that holding one colour on him is not enough."""
    if [it.owner for it in self.world.find("enemy")].count(self) < 3:
        self.summon(elemental, 2)


@hookimpl(trylast=True)
def death(world: World, event: Death, entity: Entity) -> None:
    """What he called up goes with him."""
    if event.entity is entity and not event.cancelled:
        for servant in world.find(team="enemy"):
            if servant.owner is entity:
                world.effect("burst", servant.x, servant.y, 16, servant.content.color)
                servant.remove()
        for ring, color in enumerate(("#ff4438", "#ffe23a", "#30e8ff", "#b050ff")):
            world.effect("ripple", entity.x, entity.y, 200 + ring * 110, color)
            world.effect("burst", entity.x, entity.y, 140, color)
