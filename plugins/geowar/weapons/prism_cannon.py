"""The rays that wheel round the holder of the Prism Cannon."""

from prismcade import STEP, Steps
from prismcade.plugins.geowar.arms import shots
from prismcade.plugins.kit import Actor

#: The rays are made anew this often, in ticks, and so keep up with the holder's stats.
_RENEW = 120


def script(self: Actor) -> Steps:
    angle = 0.0
    while True:
        rays = self.ring("prism_ray", shots(self), angle, attach=True)
        for _ in range(_RENEW):
            angle = (angle + self.tuning.turn * self.attack_speed * STEP) % 360
            for place, ray in enumerate(rays):
                ray.angle = angle + 360 * place / len(rays)
            yield
        for ray in rays:
            ray.remove()
