"""Pylon: the Tinker is at his best inside its ring. The next is planted when it runs out."""

from prismcade import Entity, Steps

_BEAT = 0.2


def script(self: Entity) -> Steps:
    while True:
        standing = self in self.world.players
        if pylon := standing and self.world.spawn("pylon", self.x, self.y, self):
            yield draw_power(self, pylon)
        yield _BEAT


def draw_power(self: Entity, pylon: Entity) -> Steps:
    while pylon.alive:
        if self.distance_to(pylon) <= pylon.radius and self in self.world.players:
            self.modify("attack_speed", multiply=1 + self.tuning.pylon_haste, seconds=_BEAT)
            self.health += self.tuning.pylon_mends * _BEAT * bool(self.health)
        yield _BEAT
