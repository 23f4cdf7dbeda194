"""Announcing danger in its own shape."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from prismcade import STEP, Entity, Steps
from prismcade.plugins.kit.scripting.checks import not_negative
from prismcade.plugins.kit.scripting.shots import heading
from prismcade.plugins.kit.scripting.status import steering

#: The seconds for which an enemy announces an attack, unless its script says otherwise.
NOTICE = 0.9
ARC_WARNING, BEAM_WARNING = "prismcade:warning", "prismcade:beam_warning"


@contextmanager
def lasting(entities: list[Entity | None]) -> Iterator[list[Entity]]:
    """Entities that go when the block ends, even if the script is cut short."""
    there = [entity for entity in entities if entity is not None]
    try:
        yield there
    finally:
        for entity in there:
            entity.remove()


def announce(
    self: Entity, seconds: float | None, id: str, zones: list[dict[str, float]], attach: bool = True
) -> Steps:
    """Show zones while standing still. The player's own side gives no warning by default."""
    if seconds is None:
        seconds = 0 if self.team == "player" else NOTICE
    self.world.wind_up(self, max(0, seconds))
    if seconds <= 0:
        return
    marks = []
    for zone in zones:
        fields = {"x": self.x, "y": self.y, **zone}
        x, y = fields.pop("x"), fields.pop("y")
        marks.append(self.world.spawn(id, x, y, self, attach, **fields))
    with lasting(marks) as shown:
        for mark in shown:
            mark.lifetime = seconds + STEP
        if attach:
            with steering(self):
                yield seconds
        else:
            yield seconds


def warn(
    self: Entity,
    seconds: float = NOTICE,
    shape: Literal["circle", "beam", "cone"] = "circle",
    size: float | None = None,
    width: float | None = None,
    angle: float | None = None,
    x: float | None = None,
    y: float | None = None,
) -> Steps:
    """Stand still and mark a zone of danger. Returns the angle that it showed.

    `size` is a radius, or a beam's length; `width` is a beam's thickness, or a cone's opening in
    degrees. With `x` and `y` the zone is there, and the entity keeps moving. `dash`, `volley`,
    `beam`, `cone`, `blast` and `shockwave` warn by themselves.
    """
    not_negative("warn", seconds=seconds, size=size, width=width)
    zone = {"angle": heading(self, angle)}
    if shape == "beam":
        zone |= {"length": size or 600, "radius": (width or 20) / 2}
    elif shape in ("circle", "cone"):
        opening = 360 if shape == "circle" else width or 60
        zone |= {"radius": size or self.radius + 50, "arc": opening}
    else:
        raise ValueError(f"a warning's shape is 'circle', 'beam' or 'cone', not {shape!r}")
    zone |= {name: value for name, value in (("x", x), ("y", y)) if value is not None}
    id = BEAM_WARNING if shape == "beam" else ARC_WARNING
    yield announce(self, seconds, id, [zone], attach=x is None and y is None)
    return zone["angle"]
