"""The floor: a gradient, far stars, a grid that waves run through, and the arena's edge."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.pixels import WHITE, Rgba, mix, rgba
from prismcade.core.shell.stage.batch import Floats
from prismcade.core.sim.model.definitions import VIEW, Backdrop

_WAVE_SECONDS = 0.7
_MOST_WAVES = 8
_CALM = 0.04
_STARS = np.random.default_rng(7).random((90, 3))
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
        self._backdrop = backdrop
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
        backdrop = self._backdrop
        color, lines = rgba(backdrop.color), rgba(backdrop.grid_color)
        if not backdrop.grid:
            pen.surface.fill(color)
        else:
            pen.surface.blit(pen.sprites.cache.get(_gradient, pen.surface.size, color, lines))
            self._stars(pen, mix(lines, WHITE, 0.45), backdrop.scroll * clock)
            with pen.clip(0, 0, *self._arena):
                self._grid(pen, lines, backdrop.scroll * clock, quality)
        if self._arena != VIEW:
            self._edge(pen, mix(lines, rgba("#5a8cff"), 0.8))

    def _stars(self, pen: Painter, color: Rgba, drift: float) -> None:
        depth = 0.15 + 0.4 * _STARS[:, 2]
        xs = (_STARS[:, 0] * VIEW[0] - pen.origin[0] * depth) % VIEW[0] * pen.scale
        ys = (_STARS[:, 1] * VIEW[1] - (pen.origin[1] - drift) * depth) % VIEW[1] * pen.scale
        near, far = (
            pen.sprites.cache.get(pixels.light, max(2, round(size * pen.scale)), color, strength)
            for size, strength in ((3, 0.9), (2, 0.8))
        )
        stars = zip(xs.tolist(), ys.tolist(), depth.tolist(), strict=True)
        placed = [(near if it > 0.45 else far, (x, y)) for x, y, it in stars]
        pen.surface.fblits(placed, pygame.BLEND_RGB_ADD)

    def _grid(self, pen: Painter, color: Rgba, drift: float, quality: float) -> None:
        spacing = max(self._backdrop.grid, 12)
        joints = math.ceil(min(spacing, 512) / _JOINT)
        step = spacing / joints
        columns, rows = (
            np.arange(math.floor(start / step) - 1, math.ceil((start + size) / step) + 2)
            for start, size in zip((pen.origin[0], pen.origin[1] - drift), VIEW, strict=True)
        )
        xs = (columns * step - pen.origin[0]).astype(np.float32)
        ys = (rows * step + drift - pen.origin[1]).astype(np.float32)
        bends = np.zeros((len(xs), len(ys), 6), np.float32)
        waves = sorted(self._waves, key=lambda wave: -wave.reach)
        for wave in waves[: int(_MOST_WAVES * quality)]:
            self._bend(bends, xs - (wave.x - pen.origin[0]), ys - (wave.y - pen.origin[1]), wave)
        bends[..., :2] *= pen.scale
        bends[..., 0] += np.rint(xs * pen.scale)[:, None]
        bends[..., 1] += np.rint(ys * pen.scale)
        minor, major = mix(color, rgba(self._backdrop.color), 0.15), mix(color, WHITE, 0.06)
        for numbers, lines in ((columns, bends), (rows, bends.transpose(1, 0, 2))):
            drawn = numbers % joints == 0
            lines = lines[drawn]
            stirred = (lines[..., 2].max(axis=1) > _CALM).tolist()
            ends = lines[:, [0, -1], :2].tolist()
            for at, number in enumerate(numbers[drawn].tolist()):
                shade = minor if number % (4 * joints) else major
                if stirred[at]:
                    _bent_line(pen.surface, lines[at], shade)
                else:
                    pygame.draw.line(pen.surface, shade, *ends[at])

    def _bend(self, bends: Floats, dx: Floats, dy: Floats, wave: _Wave) -> None:
        """Add a wave to each joint's shift across and down, its unrest, and its colour."""
        progress = (self._time - wave.began) / _WAVE_SECONDS
        radius, width = wave.reach * (1 - (1 - progress) ** 2), 24 + wave.reach * 0.1
        limits = -radius - 2 * width, radius + 2 * width
        across, down = slice(*dx.searchsorted(limits)), slice(*dy.searchsorted(limits))
        near, dx, dy = bends[across, down], dx[across, None], dy[down]
        distance = np.sqrt(dx * dx + dy * dy) + 1
        crest = np.exp(-np.minimum(((distance - radius) / width) ** 2, 20)) * (1 - progress) ** 1.5
        push = crest * min(24, 6 + wave.reach * 0.06) / distance
        near[..., 0] += dx * push
        near[..., 1] += dy * push
        near[..., 2:] += crest[..., None] * np.array((2, *wave.color[:3]), np.float32) / 2

    def _edge(self, pen: Painter, color: Rgba) -> None:
        width, height = self._arena
        for out, alpha in ((14, 0.08), (8, 0.16), (3, 1)):
            shade = pixels.code(pixels.faded(color, alpha))
            pen.rect(-out, -out, width + 2 * out, out, shade)
            pen.rect(-out, height, width + 2 * out, out, shade)
            pen.rect(-out, 0, out, height, shade)
            pen.rect(width, 0, out, height, shade)


def _bent_line(surface: Surface, joints: Floats, color: Rgba) -> None:
    stirred = (joints[:, 2] > _CALM).nonzero()[0]
    first, last = max(0, int(stirred[0]) - 1), min(len(joints) - 1, int(stirred[-1]) + 1)
    line = joints[:, :2].tolist()
    pygame.draw.line(surface, color, line[0], line[first])
    pygame.draw.line(surface, color, line[last], line[-1])
    lit = np.minimum(joints[first + 1 : last + 1 : 2, 3:] + color[:3], 220).astype(int).tolist()
    for at, shade in zip(range(first, last, 2), lit, strict=True):
        pygame.draw.aalines(surface, shade, False, line[at : min(at + 2, last) + 1])


def _gradient(size: tuple[int, int], color: Rgba, tinge: Rgba) -> Surface:
    """Lighter toward the middle, with a little noise so that it shows no bands."""
    coarse = 400, 225
    across, down = (np.linspace(-1, 1, it, dtype=np.float32) ** 2 for it in coarse)
    lit = np.exp(-1.3 * across)[:, None] * np.exp(-0.9 * down)
    grain = np.random.default_rng(0).random(coarse, np.float32)
    surface = Surface(coarse, 0, 32)
    for channel in range(3):
        shade = color[channel] * (0.6 + 0.4 * lit) + tinge[channel] * 0.28 * lit + grain
        pygame.surfarray.pixels3d(surface)[..., channel] = np.minimum(shade, 255)
    return pygame.transform.scale(surface, size)
