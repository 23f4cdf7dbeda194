"""Entities as rows in NumPy columns."""

from __future__ import annotations

import math
import mmap
import sys
from collections.abc import Mapping
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.model.clock import NEVER as NEVER
from prismcade.core.sim.model.clock import RATE as RATE
from prismcade.core.sim.model.clock import STEP as STEP
from prismcade.core.sim.model.clock import ticks as ticks
from prismcade.core.sim.model.definitions import Role, Shape, Team
from prismcade.core.sim.model.fields import FIELDS as FIELDS
from prismcade.core.sim.model.fields import Field as Field

Floats = NDArray[np.float32]
Points = NDArray[np.complex64]
Ints = NDArray[np.int32]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

MAX_ENTITIES = 100_000
NOBODY = 0
"""Row 0 holds no entity, so that "no owner" can be looked up like any other row."""

FREE, ARRIVING, LIVE, LEAVING = range(4)
ROLES: tuple[Role, ...] = get_args(Role)
TEAMS: tuple[Team, ...] = get_args(Team)
SHAPES: tuple[Shape, ...] = get_args(Shape)
FIGHTER, SHOT, PICKUP, SOLID, TRIGGER, NO_ROLE = range(6)
NEUTRAL, PLAYER, ENEMY = range(3)
CIRCLE, RECT, BEAM, ARC = range(4)


def whole(value: int) -> Ints:
    """A constant to use on a column of integers. NumPy converts a plain number at every use,
    which takes as long as the operation itself does on a few hundred rows."""
    return np.array(value, np.int32)


def real(value: float) -> Floats:
    """The same for a column of floats."""
    return np.array(value, np.float32)


_LIVE = whole(LIVE)


#: They come before the fields, so that the start and the end of a move are four rows together.
_MOTION = ("push_x", "push_y", "prev_x", "prev_y")

INTS = (
    *("id", "state", "kind", "role", "team", "shape", "rank", "tint"),
    *("hidden", "intangible", "phasing", "steered"),
    *("born", "expires", "hit_at", "safe_until", "protected_until"),
    # A link is a row and the id that the row had, so that a reused row is never mistaken.
    *("owner", "owner_id", "weapon", "weapon_id", "anchor", "anchor_id"),
    "hit_by",
    "has_struck",  # whether it has hit something that it must not hit again at once
    "counted",  # whether it is among the population's active ones
    "credit",  # the kind that its damage is counted under
    "maker",  # the plugin that spawned it
    "ears",  # one bit for each hook that someone hears of it
)
INT_AT = {name: index for index, name in enumerate(INTS)}
FLOAT_AT = {name: index for index, name in enumerate((*_MOTION, *FIELDS))}


def _untouched(*shape: int) -> Ints:
    """Zeros straight from the system. `np.zeros` may write them all, or ask for huge pages."""
    private = mmap.ACCESS_DEFAULT if sys.platform == "win32" else mmap.ACCESS_COPY
    memory = mmap.mmap(-1, 4 * math.prod(shape), access=private)
    return np.frombuffer(memory, np.int32).reshape(shape)


class Table:
    """Every column, at full size from the start: untouched pages cost nothing and views stay valid.

    An entity keeps its row for life. Only rows below `top` are in use.
    """

    def __init__(self, extra: Mapping[str, Field]) -> None:
        # Once glibc has seen a block this large freed, it stops handing the memory of NumPy's
        # temporaries back to the system, only to fault it in again a moment later.
        np.empty(30_000_000, np.uint8)
        self.fields = {**FIELDS, **extra}
        self.at = {name: index for index, name in enumerate((*FLOAT_AT, *extra))}
        self.size = MAX_ENTITIES + 1
        self.floats = _untouched(len(self.at), self.size).view(np.float32)
        self.ints = _untouched(len(INTS), self.size)
        self.f: dict[str, Floats] = dict(zip(self.at, self.floats, strict=True))
        self.i: dict[str, Ints] = dict(zip(INTS, self.ints, strict=True))
        self.moves = self.floats[FLOAT_AT["prev_x"] : FLOAT_AT["y"] + 1]
        """Where this tick's moves start and end: `prev_x`, `prev_y`, `x` and `y`."""
        self.clock = np.zeros(self.size)
        """Each entity's age in ticks, run faster by its attack speed."""
        self.flat_floats = self.floats.reshape(-1).data
        self.flat_ints = self.ints.reshape(-1).data
        self.top = 1
        self._free: list[int] = []
        """Highest first, so that the lowest is used first and the rows stay close together."""
        self._freed: list[int] = []

    def claim(self) -> int:
        """The lowest free row, or NOBODY when the table is full."""
        if self._free:
            return self._free.pop()
        if self.top == self.size:
            return NOBODY
        self.top += 1
        return self.top - 1

    def claim_many(self, count: int) -> list[int]:
        """Up to `count` free rows."""
        keep = max(0, len(self._free) - count)
        reused = self._free[keep:][::-1]
        del self._free[keep:]
        start, self.top = self.top, min(self.size, self.top + count - len(reused))
        return [*reused, *range(start, self.top)]

    def release(self, rows: Rows) -> None:
        """Empty rows. They are not reused within the tick, so a group never changes meaning."""
        self.i["state"][rows] = FREE
        self.i["id"][rows] = 0
        self._freed += rows.tolist()

    def recycle(self) -> None:
        """Make released rows available again, and lower `top` past those at the end."""
        if not self._freed:
            return
        self._free += self._freed
        self._free.sort(reverse=True)
        self._freed.clear()
        state = self.i["state"]
        if state[self.top - 1] == FREE and len(self._free) > self.top // 4:
            used = state[: self.top].nonzero()[0]
            self.top = int(used[-1]) + 1 if len(used) else 1
            self._free = [row for row in self._free if row < self.top]

    def read(self, rows: Rows, *names: str) -> NDArray[np.float64]:
        """Some fields of some rows, in the precision that a handle computes in."""
        return np.array([self.f[name][rows] for name in names], float)

    def live(self) -> Mask:
        """Which of the rows below `top` are in play."""
        mask: Mask = self.i["state"][: self.top] == _LIVE
        return mask
