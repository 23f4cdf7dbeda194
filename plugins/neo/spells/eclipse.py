"""Everything but a boss turns purple: shots to absorb, and foes for one long chain."""

from prismcade import Steps
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.hues import ALSO, is_grey, wear
from prismcade.plugins.neo.rules.lookup import enemy_shots, foes, in_arena


def script(self: Actor) -> Steps:
    world = self.world
    for size in (300, 600, 900):
        world.effect("ripple", self.x, self.y, size, self.content.color)
    for shot in enemy_shots(world):
        if new := world.spawn("purple_shot", shot.x, shot.y):
            new.vx, new.vy = shot.vx, shot.vy
        shot.remove()
    for foe in foes(world):
        if in_arena(foe) and not foe.matches("boss"):
            foe.state.pop(ALSO, None)
            wear(foe, "purple")
            if not is_grey(foe.content.color) and world.content("void_mote"):
                # A tint would only muddy a picture that has colours of its own.
                foe.tint, foe.sprite = "", "neo:void_mote"
    yield
