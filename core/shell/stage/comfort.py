"""Shake and large flashes. Nothing else moves the whole view or lights it up."""

import math

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import Path
from prismcade.core.shell.paint.pixels import WHITE, Rgba
from prismcade.core.sim.model.canvas import Point
from prismcade.core.storage.settings import Settings

#: Just over a third of a second, so that no second holds the start of four flashes.
FLASH_GAP = 0.34
_FLASH_SECONDS = 0.3
_SHAKE_PIXELS = 16
#: How bright a flash is, from the middle of the view out to its edge.
_GLARE = (1, 0.12), (0.6, 0.14), (0.3, 0.28), (0.12, 0.5), (0, 0.78)


class Comfort:
    """Runs on the player's clock, so that a faster game does not flash faster."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._time = 0.0
        self._trauma = 0.0
        self._flashed = -math.inf
        self._strength = 0.0
        self._color = WHITE

    def shake(self, strength: float) -> None:
        self._trauma = max(self._trauma, min(1, strength))

    def flash(self, strength: float, color: Rgba) -> None:
        if strength > 0 and self._time - self._flashed >= FLASH_GAP:
            self._flashed, self._strength, self._color = self._time, min(1, strength), color

    def advance(self, seconds: float) -> None:
        self._time += seconds
        self._trauma = max(0, self._trauma - 2.2 * seconds)

    @property
    def offset(self) -> Point:
        size, time = _SHAKE_PIXELS * self._trauma**1.5 * self._settings.shake, self._time
        return size * math.sin(time * 71), size * math.sin(time * 89 + 1)

    @property
    def brightness(self) -> float:
        left = max(0, 1 - (self._time - self._flashed) / _FLASH_SECONDS)
        return self._strength * left**2 * self._settings.flashes

    def draw(self, pen: Painter) -> None:
        if (brightness := self.brightness) > 0.01:
            # Strongest at the edges, so that it never hides the player.
            left, top, right, bottom = pen.edges
            light, depth = (*self._color[:3], 0), min(right - left, bottom - top) / 2
            section = [(-depth * at, light, share * brightness) for at, share in _GLARE]
            pen.add(
                Path(((left, top), (right, top), (right, bottom), (left, bottom)), section, True)
            )
