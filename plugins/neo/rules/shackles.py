"""The shackles that Entropy keeps on a mind."""

import math
from functools import partial

import attrs

from prismcade import STEP, Attack, Canvas, Death, Entity, Steps, Verb, World, exact, hookimpl
from prismcade.plugins.neo.rules.hues import wear
from prismcade.plugins.neo.rules.lookup import flies

_SHACKLES = "neo:shackles"
_REACH, _TURN = 78, 0.8


def shackles_of(boss: Entity) -> list[Entity]:
    return [it for it in boss.state.get(_SHACKLES, ()) if it.alive]


def shackle(boss: Entity, count: int, *hues: str) -> None:
    """Ring a boss with shackles, which take some colours by turns."""
    boss.state[_SHACKLES] = ring = shackles_of(boss)
    for place in range(min(count, 36)):
        if new := boss.world.spawn("neo:shackle", boss.x, boss.y, boss):
            wear(new, f"neo:{hues[place % len(hues)]}")
            boss.world.run(new, partial(_circle, boss=boss, start=math.tau * place / count))
            ring.append(new)


def _circle(self: Entity, boss: Entity, start: float) -> Steps:
    self.steered = True
    while boss.alive:
        turn, reach = start + self.age * _TURN, (boss.radius + _REACH) * min(1, self.age * 2)
        self.vx = (boss.x + exact.cos(turn) * reach - self.x) / STEP
        self.vy = (boss.y + exact.sin(turn) * reach - self.y) / STEP
        yield
    self.remove()


@attrs.frozen(kw_only=True)
class Shackled(Verb):
    """For a boss: nothing hurts it while one of its shackles holds, and its shots go with it."""

    @hookimpl
    def attack(self, event: Attack, entity: Entity) -> None:
        if event.target is entity and shackles_of(entity):
            event.cancel()

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death, entity: Entity) -> None:
        if event.entity is entity and not event.cancelled:
            for shot in world.find("projectile", entity.team):
                if shot.owner is entity and flies(shot):
                    shot.remove()

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for boss in world.find("boss"):
            x, y = canvas.position(boss)
            if held := shackles_of(boss):
                canvas.above.circle(x, y, boss.radius + 22, "#d8d0ff26")
                canvas.above.circle(x, y, boss.radius + 22, "#e8e0ff", 3)
            for it in held:
                canvas.below.line(x, y, *canvas.position(it), "#b8b0d8b0", 4)
