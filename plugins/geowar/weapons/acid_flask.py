"""Each flask is thrown to land where a foe will be."""

from prismcade import Steps
from prismcade.plugins.geowar.arms import foes_near, reload, shots
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield lob(self, "thrown_flask")


def lob(self: Actor, flask: str) -> Steps:
    world, flight = self.world, max(0.05, self.tuning.flight)
    while True:
        yield reload(self)
        foes = foes_near(self, self.tuning.range) or list(filter(None, [self.nearest_foe()]))
        for foe in world.random.choices(foes, k=shots(self)) if foes else ():
            if thrown := self.fire(flask):
                thrown.vx = (foe.x - self.x) / flight + foe.vx
                thrown.vy = (foe.y - self.y) / flight + foe.vy
        world.sound(self.content.sounds.spawn)
