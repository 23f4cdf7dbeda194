"""The numbers that every entity has."""

from collections.abc import Mapping

import attrs

from prismcade.core.sim.model.values import LARGEST


@attrs.frozen
class Field:
    """A number that every entity has."""

    default: float = 0
    low: float = -LARGEST
    high: float = LARGEST
    shared: bool = False
    """Whether held gear multiplies its own value by its holder's."""
    description: str = ""


_PLACE = Field(0, -1e7, 1e7)
_SIZE = Field(0, 0, 1e5)
_AMOUNT = Field(0, 0)

FIELDS: Mapping[str, Field] = {
    "x": _PLACE,
    "y": _PLACE,
    "vx": _PLACE,
    "vy": _PLACE,
    "offset_x": _PLACE,
    "offset_y": _PLACE,
    "angle": Field(),
    "radius": _SIZE,
    "width": _SIZE,
    "height": _SIZE,
    "length": _SIZE,
    "arc": Field(360, 0, 360),
    "health": Field(1, 0),
    "max_health": Field(1, 0.001),
    "health_floor": _AMOUNT,
    "speed": _SIZE,
    "damage": _AMOUNT,
    "power": Field(1, 0, shared=True),
    "attack_speed": Field(1, 0.05, 100, shared=True),
    "armor": Field(0, -10, 1),
    "pickup_range": _SIZE,
    "knockback": _SIZE,
    "mass": Field(1, 0.01),
    "safety": Field(0, 0, 1e6),
    "rehit": Field(0, 0, 1e6),
    "pierce": Field(0, -1, 1e6),
    "value": Field(),
    "level": Field(1, 0, 1e6),
    "opacity": Field(1, 0, 1),
}
