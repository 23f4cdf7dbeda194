"""Draws thousands of pictures in one call."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

Floats = NDArray[np.floating[Any]]
"""Of either precision: single is enough for a place on the screen."""


class Batch:
    """Pictures by their centres. `make` is called once for each key that differs."""

    def __init__(
        self, keys: NDArray[np.int64], x: Floats, y: Floats, make: Callable[[int], Surface]
    ) -> None:
        distinct, which = np.unique(keys, return_inverse=True)
        pictures = np.empty(len(distinct), object)
        for index, key in enumerate(distinct.tolist()):
            pictures[index] = make(key)
        halves = np.array([it.size for it in pictures], np.float32).reshape(-1, 2) / 2
        self._pictures = pictures.take(which)
        self._left = np.rint(x - halves[:, 0].take(which)).astype(np.int32)
        self._top = np.rint(y - halves[:, 1].take(which)).astype(np.int32)

    def draw(self, surface: Surface, flags: int, start: int = 0, stop: int | None = None) -> None:
        corners = zip(self._left[start:stop].tolist(), self._top[start:stop].tolist(), strict=True)
        surface.fblits(zip(self._pictures[start:stop].tolist(), corners, strict=True), flags)
