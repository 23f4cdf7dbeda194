"""Shake and large flashes. Nothing else moves the whole view or lights it up."""

import math

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.pixels import WHITE, Rgba
from prismcade.core.sim.model.canvas import Point
from prismcade.core.storage.settings import Settings

#: Just over a third of a second, so that no second holds the start of four flashes.
FLASH_GAP = 0.34
_FLASH_SECONDS = 0.3
_SHAKE_PIXELS = 16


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
            glare = pen.sprites.cache.get(_glare, pen.surface.size)
            lit = pixels.multiplied(glare, self._color, brightness)
            pen.surface.blit(lit, special_flags=pygame.BLEND_RGB_ADD)


def _glare(size: tuple[int, int]) -> Surface:
    """Strongest at the edges, so that it never hides the player."""
    across, down = np.linspace(-1, 1, 128) ** 4, np.linspace(-1, 1, 72) ** 4
    small = pixels.blank(128, 72)
    edges = 1 - (1 - across[:, None]) * (1 - down)
    pygame.surfarray.pixels3d(small)[:] = (30 + 170 * edges)[..., None]
    return pygame.transform.smoothscale(small, size)
