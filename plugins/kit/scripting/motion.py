"""Moving, dashing and teleporting."""

import math

from prismcade import STEP, Entity, Steps, exact
from prismcade.plugins.kit.geometry import along, direction
from prismcade.plugins.kit.scripting.shots import heading
from prismcade.plugins.kit.scripting.status import steering
from prismcade.plugins.kit.scripting.warnings import ARC_WARNING, BEAM_WARNING, announce


def move(self: Entity, x: float, y: float, speed: float | None = None) -> Steps:
    """Go to a place, by default at its own speed. If the way is blocked, it gives up in time."""
    pace = self.speed if speed is None else speed
    if pace <= 0:
        return
    with steering(self, moves=True):
        for _ in range(math.ceil(exact.hypot(x - self.x, y - self.y) / pace / STEP * 1.5) + 1):
            dx, dy = x - self.x, y - self.y
            if (distance := exact.hypot(dx, dy)) < 0.5:
                return
            scale = min(pace / distance, 1 / STEP)
            self.vx, self.vy = dx * scale, dy * scale
            self.angle = direction(dx, dy)
            yield


def dash(
    self: Entity,
    distance: float = 320,
    speed: float = 640,
    angle: float | None = None,
    warn: float | None = None,
) -> Steps:
    """Show the path for `warn` seconds, then charge along it: by default, at the nearest foe."""
    if speed <= 0:
        raise ValueError(f"a dash needs a speed above 0, not {speed}")
    self.angle = angle = heading(self, angle)
    path = {"angle": angle, "length": distance, "radius": self.radius}
    yield announce(self, warn, BEAM_WARNING, [path])
    with steering(self, moves=True):
        self.vx, self.vy = along(angle, speed)
        yield distance / speed


def teleport(self: Entity, x: float, y: float, warn: float | None = None) -> Steps:
    """Mark the nearest free place for `warn` seconds, then jump there."""
    world = self.world
    x, y = world.free_place(x, y, self.radius)
    spot = {"x": x, "y": y, "radius": self.radius}
    yield announce(self, warn, ARC_WARNING, [spot], attach=False)
    world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    self.x, self.y = x, y
    world.effect("ripple", x, y, self.radius * 3, self.content.color)
