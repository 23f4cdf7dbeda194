"""Every shot shatters, enemies freeze, and a boss slows down."""

from prismcade import Canvas, Steps, World, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.lookup import enemy_shots, foes
from prismcade.plugins.neo.rules.motion import FROZEN_UNTIL


def script(self: Actor) -> Steps:
    world, tuning = self.world, self.tuning
    for size in (300, 600, 900):
        world.effect("ripple", self.x, self.y, size, self.content.color)
    for shot in enemy_shots(world):
        world.effect("burst", shot.x, shot.y, 6, "#c8fbff")
        shot.remove()
    for foe in foes(world):
        if foe.matches("boss"):
            foe.modify("attack_speed", multiply=tuning.boss_pace, seconds=tuning.seconds)
        else:
            self.slow(foe, 0, tuning.seconds)
            foe.state[FROZEN_UNTIL] = world.time + tuning.seconds
    self.lifetime = tuning.seconds
    yield


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for foe in foes(world):
        if foe.state.get(FROZEN_UNTIL, 0) > world.time:
            (x, y), size = canvas.position(foe), foe.radius * 1.5
            corners = ((0, -1), (0.9, -0.5), (0.9, 0.5), (0, 1), (-0.9, 0.5), (-0.9, -0.5))
            ice = [(x + across * size, y + down * size) for across, down in corners]
            canvas.above.polygon(ice, "#e0f8ff30")
            canvas.above.polygon(ice, "#e0f8ffc0", 2)
