"""How much painting a frame may take. An overrun mutes a drawing, and never touches the run.

A drawing is named by a content id, for its entities, or by a plugin or pack, for its `draw` hooks.
Work is counted in pixels copied at 1280 by 720, whatever the window and the machine.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeVar, TypeVarTuple

from prismcade.core.shell.paint import Sprites
from prismcade.core.shell.paint.cache import NotReady

PAINTING = 500_000_000
"""The work of one frame. It is known beforehand, so an overrun costs nothing."""
BAKING = 1_000_000_000
"""The work that one plugin or pack may cause at a stretch by needing new pictures and texts."""
BAKING_A_FRAME = 100_000_000
"""How much of that it gets back with each frame."""
MUTED_FRAMES = 300

_Args = TypeVarTuple("_Args")
_Result = TypeVar("_Result")


class Budget:
    def __init__(self, sprites: Sprites) -> None:
        self.muted: dict[str, int] = {}
        """Drawings, each with the frame in which it gets another try."""
        self._sprites = sprites
        self._frame = 0
        self._density = 1.0
        self._owed: dict[str, float] = {}
        self._baked: dict[str, Counter[str]] = {}
        self._named: set[str] = set()

    def begin_frame(self, claims: Mapping[str, float], scale: float) -> None:
        """Mute the largest claims, until the rest fit."""
        self._frame += 1
        self._density = max(1, scale * scale)
        self._baked.clear()
        self._owed = {k: v - BAKING_A_FRAME for k, v in self._owed.items() if v > BAKING_A_FRAME}
        self.muted = {name: end for name, end in self.muted.items() if end > self._frame}
        total = 0.0
        for name in sorted(claims.keys() - self.muted, key=lambda name: (claims[name], name)):
            total += claims[name]
            if not total <= PAINTING:
                self._mute(name, "it paints too much in one frame. Draw fewer or smaller things")

    def charge(self, name: str, draw: Callable[[*_Args], _Result], *args: *_Args) -> _Result | None:
        """Call a function for a drawing, unless that is muted or lacks a picture as yet."""
        if name in self.muted:
            return None
        cache, source = self._sprites.cache, name.partition(":")[0]
        before = cache.work
        cache.ceiling = before + (BAKING - self._owed.get(source, 0)) * self._density
        try:
            return draw(*args)
        except NotReady:
            return None
        finally:
            cache.ceiling = math.inf
            if cache.work > before:
                self._owe(source, name, cache.work - before)

    def _owe(self, source: str, name: str, work: int) -> None:
        baked = self._baked.setdefault(source, Counter())
        baked[name] += work
        self._owed[source] = self._owed.get(source, 0) + work / self._density
        if self._owed[source] > BAKING:
            # The one that happened to come last may have needed next to nothing.
            mean = baked.total() // len(baked)
            for each in (each for each, own in baked.items() if own >= mean):
                self._mute(each, "it needs too many new pictures. Use fewer sizes, angles or texts")

    def _mute(self, name: str, reason: str) -> None:
        self.muted[name] = self._frame + MUTED_FRAMES
        if name not in self._named:
            self._named.add(name)
            what = "It is" if ":" in name else "Its draw hooks are"
            self._sprites.report(f"{name}: {what} not drawn, since {reason}.")
