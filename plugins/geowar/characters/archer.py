"""Momentum: the longer the Archer runs, the faster she shoots."""

from prismcade import Canvas, Entity, Steps, World, hookimpl
from prismcade.plugins.geowar.arms import gauge, players_like

_MOMENTUM = "geowar:momentum"
_BEAT = 0.25


def script(self: Entity) -> Steps:
    boost, tuning = None, self.tuning
    while True:
        yield _BEAT
        before = self.state.get(_MOMENTUM, 0)
        now = min(1, before + _BEAT / max(_BEAT, tuning.run_up)) if self.vx or self.vy else 0
        if now != before:
            self.state[_MOMENTUM] = now
            if boost:
                boost.remove()
            boost = self.modify("attack_speed", multiply=1 + tuning.momentum * now)
            if now == 1:
                self.world.sound("momentum_sound")


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for archer in players_like(world, "momentum"):
        gauge(canvas, archer, archer.state.get(_MOMENTUM, 0))
