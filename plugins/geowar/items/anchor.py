"""The Anchor drops when its holder stops, and is weighed when they walk on."""

from prismcade import Entity, Steps


def script(self: Entity) -> Steps:
    while holder := self.owner:
        stopped = self.world.time
        while not (holder.vx or holder.vy) and self.world.time - stopped < self.tuning.settle:
            yield 0.1
        if not (holder.vx or holder.vy):
            yield hold_fast(self, holder)
        yield 0.1


def hold_fast(self: Entity, holder: Entity) -> Steps:
    rank = self.rank
    boost = holder.modify("power", multiply=1 + self.tuning.power * rank, by=self)
    self.world.effect("ripple", holder.x, holder.y, 60, self.content.color)
    self.world.sound(self.content.sounds.pickup)
    try:
        while not (holder.vx or holder.vy) and self.rank == rank:
            yield 0.1
    finally:
        boost.remove()
