"""Sparks: short streaks of light that fly out, slow down and fade."""

import ctypes
import math
from array import array
from ctypes import c_char_p, c_double, c_int, c_void_p

import numpy as np
from pygame import Surface

from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.drawlist import POSE, Crowd
from prismcade.core.shell.paint.pixels import WHITE, Rgba, ink
from prismcade.core.sim.physics.library import function

_STAGES = 5
_SIZE: int = function("sparks_size", c_int)()
_add = function("add_sparks", None, c_void_p, c_char_p, c_int, c_double)
_move = function("move_sparks", c_int, c_void_p, c_double)
_pose = function("pose_sparks", None, c_void_p, c_void_p, c_double, c_double, c_double)


class Sparks:
    """They live in c/sparks.c."""

    def __init__(self) -> None:
        self._memory = ctypes.create_string_buffer(_SIZE)
        self._asked: list[float] = []
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def burst(
        self, x: float, y: float, count: int, reach: float, color: Rgba, seconds: float = 0.5
    ) -> None:
        self._asked += x, y, reach, seconds, count, color[0], color[1], color[2]

    def advance(self, seconds: float, quality: float) -> None:
        if self._asked:
            _add(self._memory, array("d", self._asked).tobytes(), len(self._asked) // 8, quality)
            del self._asked[:]
        self._count = _move(self._memory, seconds)

    def draw(self, pen: Painter) -> None:
        if self._count:
            poses = np.empty(self._count, POSE)
            _pose(self._memory, poses.ctypes.data, *pen.at(0, 0), pen.scale)
            streaks = [((_streak, stage, round(pen.scale, 1)), None) for stage in range(_STAGES)]
            pen.add(Crowd(streaks, poses, light=True))


def _streak(stage: int, scale: float) -> Surface:
    half = (1 + 7 * ((stage + 1) / _STAGES) ** 2) * scale
    across, down = math.ceil(half + 3 * scale), math.ceil(3 * scale)
    line = f'<path d="M{across - half:.2f} {down}H{across + half:.2f}"'
    halo, core = ink(pixels.faded(WHITE, 0.2), 5 * scale), ink(WHITE, 1.7 * scale)
    return pixels.vector(2 * across, 2 * down, f"{line} {halo}/>{line} {core}/>")
