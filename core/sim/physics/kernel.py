"""A run's memory, and the kernel's routines on it. The sources in c/ say what each one does."""

from __future__ import annotations

import ctypes
import math
import mmap
import sys
from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_double, c_int, c_void_p
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.tilemap import MOST_CELLS
from prismcade.core.sim.physics import layout
from prismcade.core.sim.physics.layout import ROWS, Floats, Hit, Rows, Sim
from prismcade.core.sim.physics.library import function

Deferred = list[tuple[int, list[float]]]
"""Rows that the kernel has left for the caller to write, each with its values."""


class UnfitError(Exception):
    """Nothing was stored, because of some value. It has the values given, by field."""


def _untouched(type: Any, *shape: int) -> NDArray[Any]:
    """Zeros straight from the system. `np.zeros` may write them all, or ask for huge pages."""
    private = mmap.ACCESS_DEFAULT if sys.platform == "win32" else mmap.ACCESS_COPY
    memory = mmap.mmap(-1, np.dtype(type).itemsize * math.prod(shape), access=private)
    return np.frombuffer(memory, type).reshape(shape)


class Kernel:
    """The columns, at full size from the start: untouched pages cost nothing and views stay valid.

    Arrays go in and out as copies, so the kernel sees no memory but what is allocated here.
    """

    def __init__(self, bounds: Sequence[tuple[float, float]]) -> None:
        """`bounds` has the least and the most of each column of floats."""
        self.sim = Sim(fields=len(bounds), top=1, cursor=1, difficulty=1)
        self._blocks: dict[str, NDArray[Any]] = {}
        self.floats: Floats = self._share("floats", _untouched(float, len(bounds), ROWS))
        self.ints = self._share("ints", _untouched(np.int32, len(layout.INTS), ROWS))
        self._lanes = list(self._share("lanes", _untouched(float, len(bounds), ROWS)))
        self._rows: Rows = self._share("rows", _untouched(np.int64, ROWS))
        self._found: Rows = self._share("found", _untouched(np.int64, ROWS))
        self._given = self._share("given", np.zeros(len(bounds), np.int32)).data
        self._share("bounds", np.array(bounds, float))
        self._share("scratch", _untouched(np.uint8, layout.SCRATCH_SIZE))
        self.keep_tallies(np.zeros((1, len(layout.TALLIES))))
        self.keep_allowances(np.array([math.inf]))
        self.move_cooldowns(1024)

        self.begin_tick: Callable[[int], None] = self._bind("begin_tick", c_int)
        self._store = self._bind("store")  # ctypes converts a declared double in twice the time.
        self.dismiss: Callable[[int], None] = self._bind("dismiss", c_int)
        self.is_safe: Callable[[int], int] = self._bind("is_safe", c_int)
        self.angle_between: Callable[[int, int], float] = self._bind(
            "angle_between", c_int, c_int, result=c_double
        )
        self.release: Callable[[], None] = self._bind("release")
        self.move: Callable[[], None] = self._bind("move")
        self.separate: Callable[[], None] = self._bind("separate")
        self.expire: Callable[[], None] = self._bind("expire")
        self.block: Callable[[], int] = self._bind("block")
        self.resolve: Callable[[], int] = self._bind("resolve")
        self.land: Callable[[Hit], int] = self._bind("land", ctypes.POINTER(Hit))
        self._select = self._bind("select_rows", c_char_p, c_int, c_int, c_int)
        self._store_many = self._bind("store_many", c_int, c_int)
        self._steering = {name: self._bind(name, c_int, c_int) for name in ("steer", "turn")}
        self._steering["head_for"] = self._bind("head_for", c_int, c_int, c_double, c_double)
        self._spawn = self._bind("spawn", c_char_p, c_char_p, c_int, c_int, c_double)
        self._make_room = self._bind("make_room")
        self._admit = self._bind("admit", c_int, c_char_p, c_int)
        self._dismiss_many = self._bind("dismiss_many", c_int)
        self._in_state = self._bind("rows_in_state", c_int)
        self._dying = self._bind("dying")
        self._take_turns = self._bind("take_turns", c_int, c_double)
        self._toward_foes = self._bind("toward_foes", c_int, c_int)
        self._free_shares = self._bind("free_shares", c_int)
        self._find_path = self._bind("find_path", *[c_double] * 5)
        self._foe_in_sight = self._bind("foe_in_sight", c_int, c_double)
        self.in_sight: Callable[..., int] = self._bind("in_sight", *[c_double] * 4)
        self.follow_players: Callable[[], None] = self._bind("follow_players")
        self.has_walls = False
        self._free_place = self._bind("free_place", c_double, c_double, c_double)

    def _share(self, name: str, block: NDArray[Any]) -> NDArray[Any]:
        self._blocks[name] = block
        setattr(self.sim, name, block.ctypes.data)
        return block

    def _bind(self, name: str, *arguments: Any, result: Any = c_int) -> Callable[..., Any]:
        bound = function(name, result, c_void_p, *arguments)
        if set(arguments) <= {c_int, c_char_p}:  # What ctypes assumes, in half the time.
            cast("Any", bound).argtypes = None
        return partial(bound, ctypes.byref(self.sim))

    def _hand_in(self, rows: Rows) -> int:
        self._rows[: len(rows)] = rows
        return len(rows)

    def _fill(self, fields: Sequence[int], values: Sequence[ArrayLike], count: int) -> None:
        for lane, field in enumerate(fields):
            self._given[lane] = field
            self._lanes[lane][:count] = values[lane]

    def _check(self, result: int, lanes: int, count: int) -> int:
        if result < 0:
            raise UnfitError({self._given[at]: self._lanes[at][:count] for at in range(lanes)})
        return result

    def _deferred(self, left: int, lanes: int) -> Deferred:
        places = self._found[:left].tolist() if left else ()
        return [(self._rows.item(at), [it.item(at) for it in self._lanes[:lanes]]) for at in places]

    def set_arena(self, mode: Mode) -> None:
        sim = self.sim
        sim.width, sim.height, sim.walls = mode.width, mode.height, layout.WALLS.index(mode.walls)
        sim.separation, sim.pressure = mode.crowd.separation, mode.crowd.pressure
        map, sim.terrain = mode.provenance.map, None
        self.has_walls = map is not None and bool(map.walls.any())
        if map is not None and self.has_walls:
            lines, columns = map.walls.shape
            assert lines * columns <= MOST_CELLS
            self._share("terrain", _untouched(np.uint8, layout.TERRAIN_SIZE))
            survey = self._bind("survey", c_char_p, c_int, c_int, c_double, c_double)
            survey(map.walls.tobytes(), columns, lines, mode.width / columns, mode.height / lines)

    def keep_tallies(self, tallies: Floats) -> None:
        """Count in this array from now on. It has a row for each kind."""
        self.tallies: Floats = self._share("tallies", np.ascontiguousarray(tallies))
        self.sim.kinds = len(tallies)

    def keep_allowances(self, allowances: Floats) -> None:
        """Charge contacts to this array from now on. It has a number for each account."""
        self.allowances: Floats = self._share("allowances", allowances)
        self.sim.accounts = len(allowances)

    def move_cooldowns(self, slots: int) -> None:
        """Move the hit cooldowns that still matter to a table of this size, a power of two."""
        old, count = self._blocks.get("cooldowns", self._rows), self.sim.cooldown_slots
        self._share("cooldowns", np.zeros(slots * layout.COOLDOWN_SIZE, np.uint8))
        self.sim.cooldown_slots = slots
        self._bind("move_cooldowns", c_void_p, c_int)(old.ctypes.data, count)

    def store(self, field: int, row: int, value: float) -> None:
        self._store(field, row, c_double(value))

    def store_many(self, rows: Rows, field: int, values: ArrayLike) -> Deferred:
        count = self._hand_in(rows)
        self._fill((field,), (values,), count)
        return self._deferred(self._check(self._store_many(1, count), 1, count), 1)

    def steer(self, routine: str, rows: Rows, lanes: int, *values: Any) -> Deferred:
        """Call one of steering.c, to store so many lanes. The first two values fill its lanes."""
        count = self._hand_in(rows)
        self._lanes[0][:count], self._lanes[1][:count] = values[:2]
        left = self._steering[routine](count, lanes, *values[2:])
        return self._deferred(self._check(left, 2, count), lanes)

    def spawn(
        self,
        prefab: tuple[bytes, bytes],
        fields: Sequence[int],
        values: Sequence[ArrayLike],
        count: int,
        power: float,
    ) -> Rows:
        """`prefab` holds a row's floats and its integers."""
        self._fill(fields, values, count)
        spawned = self._check(self._spawn(*prefab, len(fields), count, power), len(fields), count)
        return self._found[:spawned].copy()

    def make_room(self) -> Rows:
        return self._found[: self._make_room()].copy()

    def admit(self, rows: Rows, idle: bytes) -> Rows:
        return self._found[: self._admit(self._hand_in(rows), idle, len(idle))].copy()

    def dismiss_many(self, rows: Rows) -> None:
        self._dismiss_many(self._hand_in(rows))

    def in_state(self, state: int) -> Rows:
        return self._found[: self._in_state(state)].copy()

    def dying(self) -> list[int]:
        rows: list[int] = self._found[: self._dying()].tolist()
        return rows

    def select(self, kinds: bytes, team: int = -1, rank: int = 0) -> Rows:
        return self._found[: self._select(kinds, len(kinds), team, rank)].copy()

    def take_turns(self, rows: Rows, seconds: float) -> Rows:
        return self._found[: self._take_turns(self._hand_in(rows), seconds)].copy()

    def toward_foes(self, rows: Rows, round_walls: bool = False) -> tuple[Floats, Floats, Floats]:
        count, lanes = self._toward_foes(self._hand_in(rows), bool(round_walls)), self._lanes
        return lanes[0][:count].copy(), lanes[1][:count].copy(), lanes[2][:count].copy()

    def nearest_foe(self, row: int) -> int:
        self._rows[0] = row
        self._toward_foes(1, False)
        foe: int = self._found.item(0)
        return foe

    def foe_in_sight(self, row: int, within: float) -> int:
        foe: int = self._foe_in_sight(row, within)
        return foe

    def free_shares(self, count: int, *values: ArrayLike) -> Floats:
        """Of moves, given as x, y, how far across, how far down, and radius."""
        for lane, value in zip(self._lanes, values, strict=False):
            lane[:count] = value
        self._free_shares(count)
        shares: Floats = self._lanes[0][:count].copy()
        return shares

    def find_path(self, *ends_and_radius: float) -> list[tuple[float, float]]:
        count = self._find_path(*ends_and_radius)
        return list(zip(*(lane[:count].tolist() for lane in self._lanes[:2]), strict=True))

    def free_place(self, x: float, y: float, radius: float) -> tuple[float, float]:
        self._free_place(x, y, radius)
        return self._lanes[0].item(0), self._lanes[1].item(0)
