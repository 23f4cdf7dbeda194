"""How hard a fight is to read, and the beacon by which a player is found in it."""

from pygame import Surface

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import Arc, Stamp
from prismcade.core.shell.paint.pixels import BLACK, WHITE, faded, ink, vector
from prismcade.core.shell.paint.sections import band
from prismcade.core.shell.stage.entities import Entities
from prismcade.core.sim.model.canvas import Point

#: So many of each in view make one part of turmoil. It begins at one part, and is whole at two.
_FOES, _AURAS, _WARNINGS = 100, 1.5, 10
_RISE_SECONDS, _FALL_SECONDS = 0.3, 2.5


class Turmoil:
    """Rises quickly and falls slowly, so that nothing flickers as attacks come and go."""

    def __init__(self) -> None:
        self._goal = 0.0
        self._level: float | None = None
        self.level = 0.0
        """From 0 to 1, in steps, since each is a set of pictures to the software painter."""

    def look(self, entities: Entities) -> None:
        parts = entities.foes / _FOES + entities.prominent / _AURAS
        self._goal = min(1, max(0, parts + len(entities.warnings) / _WARNINGS - 1))
        if self._level is None:
            self._settle(self._goal)

    def advance(self, seconds: float) -> None:
        if (level := self._level) is not None:
            least, most = level - seconds / _FALL_SECONDS, level + seconds / _RISE_SECONDS
            self._settle(min(max(self._goal, least), most))

    def _settle(self, level: float) -> None:
        self._level, self.level = level, round(level * 8) / 8


def draw_clearing(pen: Painter, place: Point, radius: float, strength: float) -> None:
    """Darkens what lies right behind a player, but not so that a shot is lost in it."""
    reach = (radius + 9) * pen.scale
    section = [(0, BLACK, 0.8 * strength), (reach, BLACK, 0.7 * strength), (reach * 1.7, BLACK, 0)]
    pen.add(Arc(*pen.at(*place), section))


def draw_beacon(pen: Painter, place: Point, radius: float, strength: float) -> None:
    """A ring and a pointer. Nothing else is as thick and as white."""
    (x, y), radius = place, radius + 9
    for color, width, opacity in ((BLACK, 4, 0.85), (WHITE, 1.75, 1)):
        inner, outer = ((radius + it) * pen.scale for it in (-width, width))
        pen.add(Arc(*pen.at(x, y), band(inner, outer, color, opacity * strength)))
    pointer = _pointer, round(pen.scale, 2)
    pen.add(Stamp(pointer, *pen.at(x, y - radius - 12), faded(WHITE, strength)))


def _pointer(scale: float) -> Surface:
    """White on a dark edge."""
    shape = f'<path transform="scale({scale})" d="M13 18L4 4H22Z"'
    return vector(
        round(26 * scale), round(22 * scale), f"{shape} {ink(BLACK, 6)}/>{shape} {ink(WHITE)}/>"
    )
