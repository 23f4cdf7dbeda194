"""A frame as plain data: what goes where, in the frame's pixels, from the bottom up.

Either back end paints it. Pictures are named by their recipes, so making a list bakes none.
"""

import struct
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.model.canvas import Point

Rgba = tuple[int, int, int, int]
Edges = tuple[int, int, int, int]
"""Left, top, right and bottom."""
Picture = tuple[Any, ...]
"""A function that bakes a premultiplied surface, and its arguments. Equal ones are one picture."""
Owner = str | None
"""The drawing that pays for baking a picture, unless it is the shell's own."""
Stop = tuple[float, Rgba, float]
"""An offset in a shape's cross-section, a colour and its opacity. The colour's own alpha is how
far it covers what is under it: at 0 it only adds light."""

WHITE: Rgba = (255, 255, 255, 255)
POSE = np.dtype(
    [
        ("picture", np.int32),
        *((name, np.float32) for name in ("x", "y", "angle", "scale_x", "scale_y")),
        ("color", "<u4"),
    ]
)
"""One of many sprites, by its centre. Its colour's bytes are red, green, blue and opacity."""
pack_pose = struct.Struct("i5f4B").pack


class Stamp(NamedTuple):
    """A picture at its own size, by its centre."""

    picture: Picture
    x: float
    y: float
    color: Rgba = WHITE
    """Tints and fades it."""
    angle: float = 0
    light: bool = False
    """Whether it is added to what is under it."""
    owner: Owner = None
    scale: float = 1
    """For a passing moment: the software painter scales it afresh in each frame."""


class Stretch(NamedTuple):
    """A picture with little detail, such as a light, stretched over a rectangle."""

    picture: Picture
    edges: Edges
    color: Rgba = WHITE
    light: bool = False
    owner: Owner = None


class Crowd(NamedTuple):
    """Any number of sprites. The software painter rounds their angles, scales and colours."""

    pictures: Sequence[tuple[Picture, Owner]]
    """Each with its owner. Crowds that share one list have it looked up once."""
    poses: NDArray[np.void]
    light: bool = False
    tiled: bool = False
    """Whether they lie edge to edge, all at one scale, which must then not be rounded."""


class Box(NamedTuple):
    edges: Edges
    color: Rgba


class Polygon(NamedTuple):
    """Filled, with hard edges."""

    points: Sequence[Point]
    color: Rgba


class Arc(NamedTuple):
    """A disc, a ring or a slice of either. The offsets of its section are radii."""

    x: float
    y: float
    section: Sequence[Stop]
    angle: float = 0
    opening: float = 360
    fringe: float = 1
    """How far a slice fades out past its ends."""


class Rings(NamedTuple):
    """Thin rings of light, of which a fight makes dozens."""

    rings: Sequence[Sequence[float]]
    """Of each, the place, radius, half its thickness and strength, and its red, green and blue."""


class Path(NamedTuple):
    """A line with round ends and corners. Offsets above 0 lie outside one that runs clockwise."""

    points: Sequence[Point]
    section: Sequence[Stop]
    closed: bool = False


class Ribbon(NamedTuple):
    """A section that changes its width and opacity as it goes."""

    ribs: NDArray[np.float64]
    """Rows of a place, the way to the offset 1 from it, and an opacity."""
    section: Sequence[Stop]


class Grid(NamedTuple):
    """Lines across and down, which bend at their joints where waves pass."""

    start: Point
    """The first joint."""
    number: tuple[int, int]
    """How many joints come before it each way, which decides where the lines lie."""
    size: tuple[int, int]
    """How many joints there are each way."""
    step: float
    joints: int
    """From one line to the next."""
    thickness: int
    minor: Rgba
    major: Rgba
    waves: Sequence[Sequence[float]]
    """Of each, the place, radius, width, strength and push, and its red, green and blue."""


class Clip(NamedTuple):
    """What follows keeps within these edges."""

    edges: Edges


Shape = Box | Polygon | Arc | Rings | Path | Ribbon | Grid
Item = Stamp | Stretch | Crowd | Clip | Shape


class DrawList:
    def __init__(self, width: int, height: int, for_gpu: bool = False) -> None:
        self.width, self.height = width, height
        self.for_gpu = for_gpu
        """Whether an angle or a scale costs nothing. Either back end can paint any list."""
        self.items: list[Item] = []
        self.clip: Edges = 0, 0, width, height
        """That of the next item."""
        self.charge: Callable[..., Any] | None = None
        """Given an owner, a function and its arguments, calls it if the owner can afford that."""
        self.soon: deque[Picture] = deque()
        """Pictures that later frames will need. A window bakes a few in its spare time."""
