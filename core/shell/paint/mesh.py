"""A draw list's shapes as quads, which the sources in ../c make and can paint."""

import ctypes
import functools
import struct
from array import array
from collections.abc import Callable, Sequence
from ctypes import c_float, c_int, c_int32, c_int64, c_void_p
from itertools import chain
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from prismcade.core.shell.paint import drawlist as items
from prismcade.core.shell.paint.drawlist import Edges, Rgba, Stop
from prismcade.core.sim.physics.library import function

VERTEX_SIZE = 20
"""A place and a place in the texture, as floats, and then a colour."""
SLOT = struct.Struct("6fi")
"""Where a picture lies in its texture, its size in pixels, and that texture's number."""
_EDGES, _ARC, _LATTICE = struct.Struct("4d"), struct.Struct("5d"), struct.Struct("9d")
_TARGET = struct.Struct("P5i")
_STOP = struct.Struct("f4Bf").pack


def routine(name: str, result: Any = c_int) -> Callable[..., Any]:
    """One that takes only integers, bytes and pointers, as ctypes assumes in half the time."""
    found = function(name, result)
    cast("Any", found).argtypes = None
    return found


_add_box, _add_arc, _add_path = routine("add_box"), routine("add_arc"), routine("add_path")
_add_ribbon, _add_polygon = routine("add_ribbon"), routine("add_polygon")
_add_grid, _add_stretched = routine("add_grid"), routine("add_stretched")
_add_sprites, _paint_mesh = routine("add_sprites"), routine("paint_mesh")
_add_rings, _number_variants = routine("add_rings"), routine("number_variants")


class _Mesh(ctypes.Structure):
    _fields_ = (
        ("quads", c_void_p),
        *((name, c_int32) for name in ("room", "count")),
        *((name, c_float) for name in ("width", "height", "white_u", "white_v")),
    )


class Distinct:
    """The different keys that a routine has met, in the order in which it numbered them."""

    def __init__(self) -> None:
        self._memory = np.zeros(function("distinct_size", c_int64)() // 8, np.int64)
        self.address = c_void_p(self._memory.ctypes.data)

    def found(self) -> list[int]:
        keys: list[int] = self._memory[1 : 1 + self._memory[0]].tolist()
        return keys

    def number_variants(self, poses: NDArray[np.void]) -> NDArray[np.int32]:
        numbers = np.empty(len(poses), np.int32)
        _number_variants(poses.tobytes(), len(poses), self.address, c_void_p(numbers.ctypes.data))
        return numbers


class Mesh:
    """Grows as it must, and is used again for each batch."""

    def __init__(self, white: float = 0) -> None:
        """`white` is where the texture is plain white, both across and down."""
        self.state = _Mesh(white_u=white, white_v=white)
        self._pointer = ctypes.byref(self.state)
        self._vertices = np.empty(0, np.uint8)
        self._make_room(4096)
        self.shapes: dict[type, Callable[[Any], None]] = {
            items.Box: self._box,
            items.Polygon: self._polygon,
            items.Arc: self._arc,
            items.Rings: self._rings,
            items.Path: self._path,
            items.Ribbon: self._ribbon,
            items.Grid: self._grid,
        }
        """What adds each type of item that needs no picture."""

    def begin(self, width: int, height: int) -> None:
        self.state.width, self.state.height, self.state.count = width, height, 0

    def sprites(
        self, poses: bytes, first: int, count: int, slots: bytes, texture: int, light: bool
    ) -> int:
        """Add poses while their pictures are on one texture. Returns the first that is not."""
        pictures = len(slots) // SLOT.size
        return self._add(_add_sprites, poses, first, count, slots, pictures, texture, light)

    def stamp(self, item: items.Stamp, slot: bytes, texture: int) -> None:
        _, x, y, color, angle, light, _, scale = item
        if abs(x) + abs(y) < 1e6:
            pose = items.pack_pose(0, x, y, angle, scale, scale, *color)
            self._add(_add_sprites, pose, 0, 1, slot, 1, texture, light)

    def stretch(self, item: items.Stretch, slot: bytes) -> None:
        self._add(_add_stretched, _EDGES.pack(*item.edges), slot, _packed(item.color), item.light)

    def paint(self, pixels: int, pitch: int, clip: Edges) -> None:
        """Paint the quads on memory that holds all of `clip`, and forget them."""
        _paint_mesh(self._pointer, _TARGET.pack(pixels, pitch, *clip))
        self.state.count = 0

    def _add(self, add: Callable[..., int], *arguments: object) -> int:
        state = self.state
        before = state.count
        result = add(self._pointer, *arguments)
        if state.count > self._room:
            self._make_room(2 * state.count)
            state.count = before
            add(self._pointer, *arguments)
        return result

    def _make_room(self, quads: int) -> None:
        old, self._vertices = self._vertices, np.empty(quads * 4 * VERTEX_SIZE, np.uint8)
        self._vertices[: len(old)] = old
        self.state.quads = self._vertices.ctypes.data
        self.state.room = self._room = quads

    def _box(self, item: items.Box) -> None:
        self._add(_add_box, _EDGES.pack(*item.edges), _packed(item.color))

    def _polygon(self, item: items.Polygon) -> None:
        points = _doubles(item.points)
        scratch = ctypes.create_string_buffer(len(points))
        self._add(_add_polygon, points, len(item.points), scratch, _packed(item.color))

    def _arc(self, item: items.Arc) -> None:
        x, y, section, angle, opening, fringe = item
        self._add(_add_arc, _ARC.pack(x, y, angle, opening, fringe), _stops(section), len(section))

    def _rings(self, item: items.Rings) -> None:
        self._add(_add_rings, _doubles(item.rings), len(item.rings))

    def _path(self, item: items.Path) -> None:
        points, section, closed = item
        self._add(_add_path, _doubles(points), len(points), closed, _stops(section), len(section))

    def _ribbon(self, item: items.Ribbon) -> None:
        ribs, section = item
        self._add(_add_ribbon, ribs.tobytes(), ribs.nbytes // 40, _stops(section), len(section))

    def _grid(self, item: items.Grid) -> None:
        lattice = _LATTICE.pack(
            *item.start, *item.number, *item.size, item.step, item.joints, item.thickness
        )
        colors = _packed(item.minor), _packed(item.major)
        self._add(_add_grid, lattice, *colors, _doubles(item.waves), len(item.waves))


@functools.lru_cache(maxsize=4096)
def _packed(color: Rgba) -> int:
    return int.from_bytes(bytes(color), "little", signed=True)


def _doubles(rows: Sequence[Sequence[float]]) -> bytes:
    return array("d", chain.from_iterable(rows)).tobytes()


def _stops(section: Sequence[Stop]) -> bytes:
    return b"".join([_STOP(at, r, g, b, a, opacity) for at, (r, g, b, a), opacity in section])
