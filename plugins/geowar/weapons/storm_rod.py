"""Lightning strikes the nearest foe, and leaps on to the nearest that it has not struck."""

from prismcade import Entity, Steps, exact
from prismcade.plugins.geowar.arms import foes_near, reload, shots
from prismcade.plugins.kit import Actor

#: How far each leap bends aside, as a share of its length.
_KINK = 0.16


def script(self: Actor) -> Steps:
    tuning = self.tuning
    while True:
        yield reload(self)
        struck: set[Entity] = set()
        for _ in range(shots(self)):
            start: Entity = self
            for _ in range(1 + int(tuning.leaps + self.pierce)):
                # The range counts to a foe's edge, so a boss's centre may lie well beyond it.
                reach = tuning.range + 100 if start is self else tuning.leap * self["area"]
                near = foes_near(start, reach)
                # Forks spread out, but with a lone boss they all go for him.
                again = near[0] if near and start is self else None
                foe = next((it for it in near if it not in struck), again)
                if foe is None:
                    break
                struck.add(foe)
                flash(self, start, foe)
                self.attack(foe, self.damage)
                start = foe
        self.world.sound(self.content.sounds.spawn)


def flash(self: Entity, start: Entity, end: Entity) -> None:
    dx, dy, kink = end.x - start.x, end.y - start.y, _KINK if end.id % 2 else -_KINK
    x, y = start.x + dx / 2 - dy * kink, start.y + dy / 2 + dx * kink
    for tip in (start, end):
        if half := self.world.spawn("lightning", x, y, self):
            half.angle, half.length = half.angle_to(tip), exact.hypot(tip.x - x, tip.y - y)
