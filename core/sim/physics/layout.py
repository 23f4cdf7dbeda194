"""The memory that the kernel and Python share, as c/kernel.h lays it out."""

from __future__ import annotations

import ctypes
from ctypes import c_char_p, c_double, c_int32, c_int64, c_void_p
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.model.definitions import Role, Shape, Team
from prismcade.core.sim.physics.library import atan2, function

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]

MAX_ENTITIES = 100_000
SEATS = 4
NOBODY = 0
"""Row 0 holds no entity, so that "no owner" can be looked up like any other row."""
SPARE = MAX_ENTITIES + 1
"""The rows from here on are lent to entities that have gone, while they take part in a hit."""
ROWS = SPARE + 63

FLOATS: list[str] = function("float_names", c_char_p)().decode().split()
INTS: list[str] = function("int_names", c_char_p)().decode().split()

FREE, ARRIVING, LIVE, LEAVING = range(4)
ROLES: tuple[Role, ...] = get_args(Role)
TEAMS: tuple[Team, ...] = get_args(Team)
SHAPES: tuple[Shape, ...] = get_args(Shape)
WALLS = ("all", "player", "none")
FIGHTER, SHOT, PICKUP, SOLID, TRIGGER, NO_ROLE = range(6)
NEUTRAL, PLAYER, ENEMY = range(3)
CIRCLE, RECT, BEAM, ARC = range(4)
DONE, ASK_COLLIDE, ASK_ATTACK, ASK_PICKUP, LANDED, NEED_ROOM, OVERDRAWN = range(7)
"""Why a routine that runs down a list has returned."""
ACTIVE, SPAWNED, KILLED, TAKEN, DEALT, CHANGED = TALLIES = range(6)
"""What is counted for each kind. Gear on the ground is not active."""


def members(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, type) for type, names in groups for name in names.split()]


class Hit(ctypes.Structure):
    """One hit on its way to landing. Its parties are rows."""

    _fields_ = members(
        (c_int32, "stage source target attacker striker credit steady cancelled"),
        (c_double, "amount knockback dx dy loss ready"),
    )

    @property
    def direction(self) -> float:
        return atan2(self.dy, self.dx) * (180 / np.pi)


class Sim(ctypes.Structure):
    """All that the kernel knows of a run."""

    _fields_ = members(
        (c_void_p, "floats ints lanes rows found given bounds tallies allowances cooldowns"),
        (c_void_p, "scratch terrain"),
        (c_int64, "searched"),
        (c_double, "width height separation pressure difficulty touch_cost"),
        (c_int32, "fields kinds accounts cooldown_slots cooldowns_used"),
        (c_int32, "tick top cursor serial director walls watched shown arriving wounded leaving"),
        (c_int32 * SEATS, "players"),
        (c_double * SEATS, "suffered"),
        (Hit, "hit"),
    )


COOLDOWN_SIZE = 24
SCRATCH_SIZE: int = function("scratch_size", c_int64)()
TERRAIN_SIZE: int = function("terrain_size", c_int64)()
assert function("sim_size", c_int64)() == ctypes.sizeof(Sim), "the kernel must be built again"
