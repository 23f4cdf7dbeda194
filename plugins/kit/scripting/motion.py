"""Moving, dashing and teleporting."""

from prismcade import STEP, Entity, Steps, exact
from prismcade.plugins.kit.geometry import along, direction
from prismcade.plugins.kit.scripting.checks import not_negative
from prismcade.plugins.kit.scripting.shots import heading
from prismcade.plugins.kit.scripting.status import steering
from prismcade.plugins.kit.scripting.warnings import ARC_WARNING, BEAM_WARNING, announce
from prismcade.plugins.kit.timing import slices


def move(self: Entity, x: float, y: float, speed: float | None = None) -> Steps:
    """Go to a place, by default at its own speed. If the way is blocked, it gives up in time.

    A fighter goes round walls. What slows or hastens it does the same to a `speed` that is given.
    """
    world = self.world
    if speed is not None and speed <= 0:
        return
    if world.has_walls and self.role == "fighter" and not self.phasing:
        for corner in world.find_path(self.x, self.y, x, y, self.radius)[:-1]:
            yield from _go_straight(self, *corner, speed, self.radius / 2)
    yield from _go_straight(self, x, y, speed, 0.5)


def _go_straight(self: Entity, x: float, y: float, speed: float | None, near: float) -> Steps:
    world = self.world
    patience = exact.hypot(x - self.x, y - self.y) * 1.5
    with steering(self, moves=True):
        while patience >= 0:
            dx, dy, ratio = x - self.x, y - self.y, world.ratio(self, "speed")
            pace = self.speed if speed is None else speed * ratio
            # One that is frozen waits for the thaw, but one with no speed would wait for ever.
            if (distance := exact.hypot(dx, dy)) < max(near, 0.5) or (ratio and not pace):
                return
            scale = min(pace / distance, 1 / STEP)
            self.vx, self.vy = dx * scale, dy * scale
            self.angle = direction(dx, dy)
            patience -= pace * STEP
            yield


def dash(
    self: Entity,
    distance: float = 320,
    speed: float = 640,
    angle: float | None = None,
    warn: float | None = None,
) -> Steps:
    """Show the path for `warn` seconds, then charge along it: by default, at the nearest foe.

    A slowed dash takes its usual time and falls short. A hastened one reaches the end sooner.
    """
    if speed <= 0:
        raise ValueError(f"a dash needs a speed above 0, not {speed}")
    if not distance >= 0:
        raise ValueError(f"a dash needs a distance of 0 or more, not {distance}")
    not_negative("dash", warn=warn)
    self.angle = angle = heading(self, angle)
    path = {"angle": angle, "length": distance, "radius": self.radius}
    yield announce(self, warn, BEAM_WARNING, [path])
    x, y = along(angle, 1 / STEP)
    with steering(self, moves=True):
        for span in slices(distance / speed, STEP):
            stride = min(distance, speed * self.world.ratio(self, "speed") * span)
            self.vx, self.vy = x * stride, y * stride
            yield
            if (distance := distance - stride) <= 0:
                return


def teleport(self: Entity, x: float, y: float, warn: float | None = None) -> Steps:
    """Mark the nearest free place for `warn` seconds, then jump there."""
    not_negative("teleport", warn=warn)
    world = self.world
    x, y = world.free_place(x, y, self.radius)
    spot = {"x": x, "y": y, "radius": self.radius}
    yield announce(self, warn, ARC_WARNING, [spot], attach=False)
    world.effect("burst", self.x, self.y, self.radius * 2, self.content.color)
    self.x, self.y = x, y
    world.effect("ripple", x, y, self.radius * 3, self.content.color)
