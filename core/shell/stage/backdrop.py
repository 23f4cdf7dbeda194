"""The floor: a gradient, far stars, a grid that waves run through, and the arena's edge."""

import math
from collections import deque
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.drawlist import POSE, Box, Crowd, Grid, Path, Stretch, pack_pose
from prismcade.core.shell.paint.pixels import WHITE, Rgba, mix, rgba
from prismcade.core.shell.paint.sections import band, glow
from prismcade.core.sim.model.definitions import VIEW, Backdrop

_WAVE_SECONDS = 0.7
_MOST_WAVES = 8
_STARS = np.random.default_rng(7).random((90, 3)).T
_DEPTHS = 0.15 + 0.4 * _STARS[2]
_NEAR = _DEPTHS > 0.45
#: The grid bends at points this far apart, at most.
_JOINT = 32


class _Wave(NamedTuple):
    x: float
    y: float
    reach: float
    color: Rgba
    began: float


class Floor:
    def __init__(self, backdrop: Backdrop, arena: tuple[float, float] = VIEW) -> None:
        self.backdrop = backdrop
        self._arena = arena
        self._waves: deque[_Wave] = deque(maxlen=_MOST_WAVES)
        self._time = 0.0

    def disturb(self, x: float, y: float, reach: float, color: Rgba) -> None:
        """Send a wave out from a place. A small one never displaces a large one."""
        if len(self._waves) == self._waves.maxlen:
            least = min(self._waves, key=lambda wave: wave.reach)
            if least.reach >= reach:
                return
            self._waves.remove(least)
        self._waves.append(_Wave(x, y, reach, color, self._time))

    def advance(self, seconds: float) -> None:
        self._time += seconds
        while self._waves and self._time - self._waves[0].began >= _WAVE_SECONDS:
            self._waves.popleft()

    def draw(self, pen: Painter, clock: float, quality: float = 1) -> None:
        """`clock` is the time that the grid has been drifting for."""
        self.draw_ground(pen, clock, pen.scale)
        self.draw_lines(pen, clock, quality)

    def draw_ground(self, pen: Painter, clock: float, scale: float) -> None:
        """`scale` is the pen's without the camera's zoom, which does not reach the stars."""
        backdrop = self.backdrop
        color, lines = rgba(backdrop.color), rgba(backdrop.grid_color)
        if not backdrop.grid:
            pen.add(Box(pen.edges, (*color[:3], 255)))
        else:
            pen.add(Stretch((_gradient, color, lines), pen.edges))
            (x, y), (width, height) = pen.origin, pen.view
            grown = 1 - pen.scale / scale
            sky = pen.moved((x + width * grown / 2, y + height * grown / 2), scale / pen.scale)
            self._stars(sky, mix(lines, WHITE, 0.45), backdrop.scroll * clock)

    def draw_lines(self, pen: Painter, clock: float, quality: float, opacity: float = 1) -> None:
        """The grid, and the edge of an arena that is not just what the view shows."""
        lines = rgba(self.backdrop.grid_color)
        if self.backdrop.grid:
            with pen.clip(0, 0, *self._arena):
                self._grid(pen, lines, self.backdrop.scroll * clock, quality, opacity)
        if self._arena != VIEW and math.dist(self._arena, pen.view) > 2:
            self._edge(pen, mix(lines, rgba("#5a8cff"), 0.8))

    def _stars(self, pen: Painter, color: Rgba, drift: float) -> None:
        (left, top), (width, height), (x, y, right, bottom) = pen.origin, pen.view, pen.edges
        stars = np.frombuffer(bytearray(_starfield(color)), POSE)
        stars["x"] = (_STARS[0] - _DEPTHS * (left / width)) % 1 * (right - x) + x
        stars["y"] = (_STARS[1] - _DEPTHS * ((top - drift) / height)) % 1 * (bottom - y) + y
        lights = [((pixels.light, 2 * max(2, round(it * pen.scale))), None) for it in (2, 3)]
        pen.add(Crowd(lights, stars, light=True))

    def _grid(
        self, pen: Painter, color: Rgba, drift: float, quality: float, opacity: float
    ) -> None:
        spacing = max(self.backdrop.grid, 12)
        joints = math.ceil(min(spacing, 512) / _JOINT)
        step = spacing / joints
        (left, top), (width, height) = pen.origin, pen.view
        first = math.floor(left / step) - 1, math.floor((top - drift) / step) - 1
        waves = sorted(self._waves, key=lambda wave: -wave.reach)[: int(_MOST_WAVES * quality)]
        grid = Grid(
            start=pen.at(first[0] * step, first[1] * step + drift),
            number=first,
            size=(math.ceil(width / step) + 4, math.ceil(height / step) + 4),
            step=step * pen.scale,
            joints=joints,
            thickness=max(1, int(pen.scale)),
            minor=_thinned(mix(color, rgba(self.backdrop.color), 0.15), opacity),
            major=_thinned(mix(color, WHITE, 0.06), opacity),
            waves=[self._crest(pen, wave) for wave in waves],
        )
        pen.add(grid)

    def _crest(self, pen: Painter, wave: _Wave) -> tuple[float, ...]:
        left = max(0, 1 - (self._time - wave.began) / _WAVE_SECONDS)
        radius, width = wave.reach * (1 - left**2), 24 + wave.reach * 0.1
        push = min(24, 6 + wave.reach * 0.06)
        sizes = radius * pen.scale, width * pen.scale, left**1.5, push * pen.scale
        return *pen.at(wave.x, wave.y), *sizes, *wave.color[:3]

    def _edge(self, pen: Painter, color: Rgba) -> None:
        width, height = self._arena
        corners = [pen.at(*it) for it in ((0, 0), (width, 0), (width, height), (0, height))]
        line = band(-0.01, 3 * pen.scale, color, 1)[:-1]
        pen.add(Path(corners, line + glow(3 * pen.scale + 0.5, 22 * pen.scale, color, 0.4), True))


def _thinned(color: Rgba, opacity: float) -> Rgba:
    """Premultiplied, as a grid takes it."""
    red, green, blue, alpha = (round(it * opacity) for it in (*color[:3], 255))
    return red, green, blue, alpha


@lru_cache(maxsize=16)
def _starfield(color: Rgba) -> bytes:
    """The stars' poses, but for their places."""
    return b"".join(pack_pose(near, 0, 0, 0, 1, 1, *color[:3], 220) for near in _NEAR.tolist())


def _gradient(color: Rgba, tinge: Rgba) -> Surface:
    """Lighter toward the middle, with a little noise so that it shows no bands."""
    coarse = 400, 225
    across, down = (np.linspace(-1, 1, it, dtype=np.float32) ** 2 for it in coarse)
    lit = np.exp(-1.3 * across)[:, None] * np.exp(-0.9 * down)
    grain = np.random.default_rng(0).random(coarse, np.float32)
    surface = Surface(coarse, 0, 32)
    for channel in range(3):
        shade = color[channel] * (0.6 + 0.4 * lit) + tinge[channel] * 0.28 * lit + grain
        pygame.surfarray.pixels3d(surface)[..., channel] = np.minimum(shade, 255)
    return surface
