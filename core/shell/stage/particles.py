"""Sparks: short streaks of light that fly out, slow down and fade."""

import math
from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.pixels import WHITE, Rgba, ink, mix
from prismcade.core.shell.stage.batch import Batch

_MOST = 1500
_DRAG = 4.5
_TURNS, _STAGES = 16, 5


class Sparks:
    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._asked: list[tuple[float, float, float, float, int, int]] = []
        self._place = self._velocity = np.empty(0, np.complex64)
        self._life = self._decay = np.empty(0, np.float32)
        self._look = np.empty(0, np.int64)

    def __len__(self) -> int:
        return len(self._life)

    def burst(
        self, x: float, y: float, count: int, reach: float, color: Rgba, seconds: float = 0.5
    ) -> None:
        self._asked.append((x, y, reach, seconds, pixels.pack(color) & 0xF0F0F0, count))

    def advance(self, seconds: float, quality: float) -> None:
        if self._asked:
            self._add(quality)
        slowed = math.exp(-_DRAG * seconds)
        self._place += self._velocity * ((1 - slowed) / _DRAG)
        self._velocity *= slowed
        self._life -= self._decay * seconds
        if not (alive := self._life > 0).all():
            self._place, self._velocity = self._place[alive], self._velocity[alive]
            self._life, self._decay = self._life[alive], self._decay[alive]
            self._look = self._look[alive]

    def _add(self, quality: float) -> None:
        asked, self._asked = np.array(self._asked), []
        room = max(0, _MOST * quality - len(self))
        # Every burst is thinned alike, so that the last is not the one that goes unseen.
        counts = asked[:, 5] * min(0.4 + 0.6 * quality, room / 2 / max(1, asked[:, 5].sum()))
        counts = (counts + self._random.random(len(counts))).astype(int)
        x, y, reach, seconds, color, _ = asked.repeat(counts, axis=0).T
        turn, speed, life = self._random.random((3, len(x)))
        velocity = np.exp(2j * np.pi * turn) * reach * _DRAG * (0.25 + speed)
        look = color.astype(np.int64) << 8 | (turn * 2 * _TURNS + 0.5).astype(int) % _TURNS << 4
        self._place = np.append(self._place, x + 1j * y + velocity * 0.02).astype(np.complex64)
        self._velocity = np.append(self._velocity, velocity).astype(np.complex64)
        self._life = np.append(self._life, np.ones(len(x), np.float32))
        self._decay = np.append(self._decay, 1 / (seconds * (0.5 + life))).astype(np.float32)
        self._look = np.append(self._look, look)

    def draw(self, pen: Painter) -> None:
        if not len(self):
            return
        place = (self._place - complex(*pen.origin)) * pen.scale
        keys = self._look | np.minimum(self._life * _STAGES, _STAGES - 1).astype(np.int64)
        get = pen.sprites.cache.get
        batch = Batch(keys, place.real, place.imag, lambda key: get(_streak, key, pen.scale))
        batch.draw(pen.surface, pygame.BLEND_RGB_ADD)


def _streak(key: int, scale: float) -> Surface:
    """Tinted from one white streak, since a new colour must not cost a frame."""
    life = ((key & 15) + 1) / _STAGES
    color = mix(pixels.unpack(key >> 8), WHITE, 0.5 * life**3)
    return pixels.multiplied(_white_streak(key & 0xFF, scale), color, 0.25 + 0.75 * life)


@lru_cache(maxsize=512)
def _white_streak(key: int, scale: float) -> Surface:
    life = ((key & 15) + 1) / _STAGES
    x, y = pygame.Vector2((1 + 7 * life**2) * scale, 0).rotate((key >> 4) * 180 / _TURNS)
    across, down = (math.ceil(abs(it) + 3 * scale) for it in (x, y))
    line = f'<path d="M{across - x:.2f} {down - y:.2f}L{across + x:.2f} {down + y:.2f}"'
    halo, core = ink(pixels.faded(WHITE, 0.2), 5 * scale), ink(WHITE, 1.7 * scale)
    return pixels.vector(2 * across, 2 * down, f"{line} {halo}/>{line} {core}/>")
