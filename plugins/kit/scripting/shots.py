"""Aiming, and patterns of shots. None of these takes time."""

from collections.abc import Iterator

from prismcade import Entity
from prismcade.plugins.kit.geometry import direction
from prismcade.plugins.kit.kinds import Weapon
from prismcade.plugins.kit.scripting.checks import not_negative

BULLET = "prismcade:bullet"


def heading(self: Entity, angle: float | None) -> float:
    """The angle given, or else the way to the nearest foe."""
    if angle is not None:
        return angle
    foe = self.nearest_foe()
    return self.angle_to(foe) if foe else self.angle


def arm(self: Entity, shot: Entity) -> None:
    """Give a weapon's shot its damage. If it sets none, what it has gained adds to the shot's."""
    weapon = self.content
    if isinstance(weapon, Weapon):
        own = "damage" in weapon.provenance.written
        shot.damage = self.damage if own else shot.content.damage + self.damage - weapon.damage


def aim(self: Entity, lead: float = 0) -> float:
    """Face the nearest foe, or where it will be in `lead` seconds, and return that angle."""
    if foe := self.nearest_foe():
        dx, dy = foe.x + foe.vx * lead - self.x, foe.y + foe.vy * lead - self.y
        self.angle = direction(dx, dy)
    return self.angle


def fire(
    self: Entity,
    shot: str = BULLET,
    angle: float | None = None,
    speed: float | None = None,
    attach: bool = False,
) -> Entity | None:
    """Fire one shot, by default at the nearest foe. With `attach` it moves with the shooter."""
    fields = {"angle": heading(self, angle)} | ({} if speed is None else {"speed": speed})
    new = self.world.spawn(shot, self.x, self.y, self, attach, **fields)
    if new is not None:
        self.world.wind_up(self)
        arm(self, new)
        if (area := self["area"]) != 1:
            new.radius, new.length = new.radius * area, new.length * area
        if self.held and self.pierce >= 1 and new.pierce >= 0:
            new.pierce += int(self.pierce + 1e-3)
    return new


def ring(
    self: Entity,
    shot: str = BULLET,
    count: int = 12,
    angle: float | None = None,
    speed: float | None = None,
    attach: bool = False,
) -> list[Entity]:
    """Fire shots evenly all round. The first goes along `angle`, by default at the nearest foe."""
    not_negative("ring", count=count)
    spread = 360 - 360 / max(1, count)
    return fan(self, shot, count, spread, heading(self, angle) + spread / 2, speed, attach)


def fan(
    self: Entity,
    shot: str = BULLET,
    count: int = 3,
    spread: float = 30,
    angle: float | None = None,
    speed: float | None = None,
    attach: bool = False,
) -> list[Entity]:
    """Fire shots across `spread` degrees, centred on `angle`: by default, on the nearest foe."""
    not_negative("fan", count=count)
    shots = []
    for lane in lanes(heading(self, angle), count, spread):
        if (new := fire(self, shot, lane, speed, attach)) is None:
            break
        shots.append(new)
    return shots


def lanes(middle: float, count: int, spread: float) -> Iterator[float]:
    """The angles of a fan. One that goes all round has no two shots in the same lane."""
    spread = min(spread, 360 - 360 / max(1, count))
    for place in range(count):
        yield middle + (spread * (place / (count - 1) - 0.5) if count > 1 else 0)
