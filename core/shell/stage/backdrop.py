"""The floor: a gradient, far stars, a grid that waves run through, and the arena's edge."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.pixels import WHITE, Rgba, mix, rgba
from prismcade.core.sim.definitions import VIEW, Backdrop

_WAVE_SECONDS = 0.7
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
        self._waves: deque[_Wave] = deque(maxlen=10)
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
        starts = pen.origin[0], pen.origin[1] - drift
        columns, rows = (
            np.arange(math.floor(start / step) - 1, math.ceil((start + size) / step) + 2)
            for start, size in zip(starts, VIEW, strict=True)
        )
        # Places as complex numbers: x across, y up the imaginary axis.
        rest = (columns[:, None] * step + 1j * (rows * step + drift)).astype(np.complex64)
        moved, energy = rest.copy(), np.zeros(rest.shape, np.float32)
        shine = np.zeros((*rest.shape, 3), np.float32)
        for wave in self._waves if quality > 0.3 else ():
            progress = (self._time - wave.began) / _WAVE_SECONDS
            away = rest - complex(wave.x, wave.y)
            distance = np.abs(away) + 1
            front = (distance - wave.reach * (1 - (1 - progress) ** 2)) / (24 + wave.reach * 0.1)
            crest = np.exp(-np.minimum(front * front, 20)) * (1 - progress) ** 1.5
            moved += away / distance * crest * min(22, 4 + wave.reach * 0.06)
            energy += crest
            shine += crest[..., None] * np.array(wave.color[:3], np.float32) * 0.42
        moved = (moved - complex(*pen.origin)) * pen.scale
        points = np.stack((np.rint(moved.real), np.rint(moved.imag)), axis=-1)
        bent = np.stack((moved.real, moved.imag), axis=-1)
        points = np.where((energy > 0.02)[..., None], bent, points)
        for numbers, axes in ((columns, (0, 1)), (rows, (1, 0))):
            places, heat = points.transpose(*axes, 2), energy.transpose(axes)
            lights, stirred = shine.transpose(*axes, 2), (heat.max(axis=1) > 0.02).tolist()
            for index in (numbers % joints == 0).nonzero()[0].tolist():
                major = numbers[index] % (4 * joints) == 0
                shade = color if major else mix(color, rgba(self._backdrop.color), 0.3)
                shade = mix(shade, WHITE, 0.04) if major else shade
                if not stirred[index]:
                    pygame.draw.line(pen.surface, shade, *places[index, [0, -1]].tolist())
                    continue
                line = places[index].tolist()
                hot = (np.maximum(heat[index, 1:], heat[index, :-1]) > 0.02).nonzero()[0]
                first, last = int(hot[0]), int(hot[-1]) + 1
                pygame.draw.line(pen.surface, shade, line[0], line[first])
                pygame.draw.line(pen.surface, shade, line[last], line[-1])
                lit = np.minimum(lights[index, first:last] + shade[:3], 220).astype(int).tolist()
                for at, glow in enumerate(lit, first):
                    pygame.draw.aaline(pen.surface, glow, line[at], line[at + 1])

    def _edge(self, pen: Painter, color: Rgba) -> None:
        width, height = self._arena
        for out, alpha in ((14, 0.08), (8, 0.16), (3, 1)):
            shade = pixels.code(pixels.faded(color, alpha))
            pen.rect(-out, -out, width + 2 * out, out, shade)
            pen.rect(-out, height, width + 2 * out, out, shade)
            pen.rect(-out, 0, out, height, shade)
            pen.rect(width, 0, out, height, shade)


def _gradient(size: tuple[int, int], color: Rgba, tinge: Rgba) -> Surface:
    """Lighter toward the middle, with a little noise so that it shows no bands."""
    across, down = (np.linspace(-1, 1, it, dtype=np.float32) ** 2 for it in size)
    lit = np.exp(-1.5 * across)[:, None] * np.exp(-1.1 * down)
    grain = np.random.default_rng(0).random(size, np.float32)
    surface = Surface(size, 0, 32)
    for channel in range(3):
        shade = color[channel] * (0.6 + 0.4 * lit) + tinge[channel] * 0.24 * lit + grain
        pygame.surfarray.pixels3d(surface)[..., channel] = np.minimum(shade, 255)
    return surface
