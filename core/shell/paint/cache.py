"""Surfaces that are dear to make, kept within a budget of memory."""

import math
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVarTuple

from pygame import Surface

from prismcade.core.shell.paint.drawlist import Owner, Picture

_Args = TypeVarTuple("_Args")
_OVERHEAD = 512
_MOST_GROWTH = 4
#: The work of making a surface, and each pixel of it, where copying a pixel is 1.
_MAKING, _MAKING_A_PIXEL = 50_000, 15


class NotReady(Exception):
    """A surface cannot be had in this frame. What needs it is left out, and nothing is kept."""


class Cache:
    """Calls a function once for the same arguments, and forgets what was used longest ago."""

    def __init__(self, megabytes: float) -> None:
        self.budget = self._least = int(megabytes * 2**20)
        self.used = 0
        self.work = 0
        """What it has taken to make every surface so far."""
        self.ceiling = math.inf
        """With more work done than this, whatever is not kept raises NotReady."""
        self.generation = 0
        """Rises each time that it is cleared, when copies of its surfaces are out of date too."""
        self._kept: OrderedDict[object, Surface] = OrderedDict()

    def get(self, make: Callable[[*_Args], Surface], *args: *_Args) -> Surface:
        key = make, *args
        surface = self._kept.get(key)
        if surface is not None:
            self._kept.move_to_end(key)
            return surface
        if self.work > self.ceiling:
            raise NotReady
        surface = self._kept[key] = make(*args)
        self.work += _MAKING + _MAKING_A_PIXEL * surface.width * surface.height
        self.used += _weight(surface)
        while self.used > self.budget:
            self.used -= _weight(self._kept.popitem(last=False)[1])
        return surface

    def fetch(
        self, picture: Picture, owner: Owner, charge: Callable[..., Surface | None] | None
    ) -> Surface | None:
        """A draw list's picture, unless its owner cannot pay for it or it is not ready."""
        if (surface := self._kept.get(picture)) is not None:
            self._kept.move_to_end(picture)
            return surface
        try:
            if charge and owner is not None:
                return charge(owner, self.get, *picture)
            return self.get(*picture)
        except NotReady:
            return None

    def suit(self, scale: float) -> None:
        """Make room for pictures that are drawn this much larger than the view's own size."""
        self.budget = max(self.budget, int(self._least * min(scale * scale, _MOST_GROWTH)))

    def clear(self) -> None:
        self._kept.clear()
        self.used = 0
        self.generation += 1


def _weight(surface: Surface) -> int:
    return surface.width * surface.height * 4 + _OVERHEAD
