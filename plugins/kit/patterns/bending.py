"""Verbs that change a shot's heading and speed at a steady rate."""

from typing import Annotated

import attrs
import numpy as np

from prismcade import STEP, Body, Degrees, Group, Lint, Range, World, exact
from prismcade.plugins.kit.patterns.flight import Timed

_FASTEST = 1e5


@attrs.frozen(kw_only=True)
class Curve(Timed):
    """Turn at a steady rate, while flying on."""

    turn: Degrees = 60
    """Degrees a second: clockwise, or the other way if negative."""

    def update(self, world: World, group: Group) -> None:
        group, near, gains = self.acting(group)
        turns = np.full(len(group), self.turn * STEP)
        turns[near] = gains * self.turn
        group.turn(turns)


@attrs.frozen(kw_only=True)
class Accelerate(Timed):
    """Speed up or slow down at a steady rate. What has stopped sets off the way that it faces."""

    rate: Annotated[float, Range(-_FASTEST, _FASTEST)] = 120
    """The speed that it gains each second, or loses if negative."""
    to: Annotated[float, Range(0, _FASTEST)] | None = None
    """The speed at which that ends. By default it gains without limit, or slows to a stop."""

    def update(self, world: World, group: Group) -> None:
        # Mines and turrets spend most of their time at rest.
        if self.rate < 0 and not any(np.count_nonzero(group[it]) for it in ("speed", "vx", "vy")):
            return
        group, near, gains = self.acting(group)
        if not len(group):
            return
        old = group["speed"]
        speed = old + self.rate * STEP
        speed[near] = old[near] + gains * self.rate
        if self.rate < 0:
            speed = np.minimum(old, np.maximum(speed, self.to or 0))
        elif self.to is not None:
            speed = np.maximum(old, np.minimum(speed, self.to))
        vx, vy = group["vx"], group["vy"]
        if len(still := (old < 1e-9).nonzero()[0]):
            old[still], off = 1, still[speed[still] > 0]
            heading = np.radians(group["angle"][off])
            vx[off], vy[off] = exact.cos(heading), exact.sin(heading)
        group["speed"], scale = speed, np.minimum(speed, _FASTEST) / old
        group.steer(vx * scale, vy * scale, face=False)

    def lint(self, check: Lint) -> None:
        piece = check.piece
        alone = len([it for _, it in piece.verbs if isinstance(it, Accelerate)]) == 1
        start = piece.speed if isinstance(piece, Body) else 0
        if alone and self.to is not None and (self.to - start) * self.rate < 0:
            text = f"A rate of {self.rate:g} leads away from {self.to:g}"
            check.warn("to", f"{text}, since {piece.id} starts at {start:g}.")
