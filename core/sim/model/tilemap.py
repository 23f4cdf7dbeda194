"""A map as it is once read: plain data, in the map's own pixels from its top left corner."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_CELLS = 1 << 20
WALL, TALL = 1, 2
"""The bits of a cell of walls. Every wall stops walkers, and a tall one shots and sight too."""
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TILE_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1
"""The bits of a tile's number."""
PLAYER = "player"
"""The class of the objects that players start on."""

Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class Picture(NamedTuple):
    """A part of a picture file."""

    file: str
    size: tuple[int, int]
    """Of the whole file."""
    part: tuple[int, int, int, int]
    transparent: str = ""
    """A colour that is not drawn."""


class Tile(NamedTuple):
    """One tile of a tileset."""

    frames: tuple[tuple[Picture, int], ...]
    """Each with its milliseconds. A still tile has one."""
    size: tuple[float, float]
    """In a tile layer."""
    offset: tuple[float, float]
    fits: bool
    """Whether it keeps its proportions in a box that has others."""


class Stamp(NamedTuple):
    """A tile as it is shown: mirrored if `flipped`, and then turned about its middle."""

    tile: int
    x: float
    y: float
    width: float
    height: float
    angle: float
    flipped: bool


class Look(NamedTuple):
    """How a layer is shown, with all that its groups add."""

    x: float = 0
    y: float = 0
    tint: tuple[float, float, float, float] = (1, 1, 1, 1)
    """With its opacity last."""
    parallax: tuple[float, float] = (1, 1)
    above: bool = False
    """Whether it is drawn over the entities."""


class TileLayer(NamedTuple):
    """A tile's number, with its flip bits, for each cell of the map; 0 for none."""

    look: Look
    cells: NDArray[np.uint32]


class ObjectLayer(NamedTuple):
    """The objects of a layer that are tiles."""

    look: Look
    stamps: tuple[tuple[Stamp, str], ...]
    """In the order of drawing, each with its object's class."""


class ImageLayer(NamedTuple):
    """One picture, which may repeat across and down."""

    look: Look
    picture: Picture
    repeats: tuple[bool, bool]


Layer = TileLayer | ObjectLayer | ImageLayer


class Marker(NamedTuple):
    """The middle of an object that has a class or a name."""

    type: str
    name: str
    x: float
    y: float
    numbers: tuple[tuple[str, float], ...]
    """Its properties that are numbers."""


class TileMap(NamedTuple):
    """A whole map. Its `size` and `cell` are in pixels."""

    size: tuple[int, int]
    cell: tuple[int, int]
    tiles: dict[int, Tile]
    """Those that it uses, by number."""
    layers: tuple[Layer, ...]
    """Those that are visible, from the bottom."""
    order: tuple[int, int]
    """The directions, 1 or -1, in which a layer's columns and lines are drawn."""
    parallax_origin: tuple[float, float]
    color: str
    markers: tuple[Marker, ...]
    walls: NDArray[np.uint8]
    """A grid over the whole map, whose cells may be finer than its tiles."""
    source: str
    """The plugin or pack that it belongs to."""
    files: tuple[str, ...]
    """All that it was read from, with its pictures."""
    digest: str
    """Of all in it that can change a run."""


class MapFile(NamedTuple):
    """A map, and what is known of it before it is read."""

    path: str
    size: tuple[int, int]
    digest: str
    read: Callable[[], TileMap]


def stamp(number: int, tile: Tile, box: Box) -> Stamp:
    """How a tile with flip bits fills a box. One that is turned keeps the bottom left corner."""
    left, top, width, height = box
    own_width, own_height = tile.frames[0][0].part[2:]
    scale_x, scale_y = width / own_width, height / own_height
    if tile.fits:
        scale_x = scale_y = min(scale_x, scale_y)
    x = left + width / 2 + tile.offset[0] * scale_x
    y = top + height / 2 + tile.offset[1] * scale_y
    across, down, angle = bool(number & FLIP_X), bool(number & FLIP_Y), 0
    if number & FLIP_DIAGONAL:
        across, down, angle = down, not across, 90
        x, y = x + (height - width) / 2, y + (height - width) / 2
    size = own_width * scale_x, own_height * scale_y
    return Stamp(number & TILE_BITS, x, y, *size, angle + 180 * down, across != down)


def stamp_in_cell(number: int, tile: Tile, cell: tuple[int, int]) -> Stamp:
    """From its cell's top left corner. A tile of another size stands on the bottom left one."""
    return stamp(number, tile, (0, cell[1] - tile.size[1], *tile.size))
