"""How pictures move, as data: the keys `frames` and `motion`, and sheets once they are read."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import attrs

from prismcade.core.sim.model.values import Range, Share

MOST_FRAMES = 1024
MOST_ANIMATIONS = 256
MOST_REPEATS = 65_535
LONGEST_NAME = 200
"""Of an animation, and of a sprite that a script sets."""

Direction = Literal["forward", "reverse", "pingpong", "pingpong_reverse"]
Gait = Literal["still", "walk", "lumber", "hop", "float", "flap", "pulse"]
Ending = Literal["none", "pop", "topple", "melt", "fade", "spin"]
_Frames = Annotated[int, Range(1, MOST_FRAMES)]
_FrameTime = Annotated[float, Range(0.001, 100)]


@attrs.frozen(kw_only=True)
class Animation:
    """Some consecutive frames of a grid."""

    first: _Frames
    """Its first frame. They count from 1, row by row."""
    last: _Frames | None = None
    """Its last frame; by default it has just one."""
    seconds: _FrameTime | None = None
    """How long each frame shows; by default, the grid's `seconds`."""
    direction: Direction = "forward"
    """The order in which they show."""
    repeat: Annotated[int, Range(0, MOST_REPEATS)] = 0
    """How many times it plays, or 0 to loop. Each way of a ping-pong counts as one."""


@attrs.frozen(kw_only=True)
class Grid:
    """Cuts a PNG or SVG picture into frames of one size."""

    columns: _Frames = 1
    """Frames across."""
    rows: _Frames = 1
    """Frames down."""
    count: _Frames | None = None
    """How many there are, if the last row is not full."""
    seconds: _FrameTime = 0.1
    """How long each frame shows."""
    animations: Mapping[str, Animation] = attrs.field(factory=dict)
    """By name. With none, all the frames loop."""


@attrs.frozen(kw_only=True)
class Motion:
    """Brings a picture to life. Only a look. What is left out comes from the `gait`."""

    gait: Gait | None = None
    """The way that it moves. A fighter with a single picture has `walk`, or `pulse` if that is a
    shape, rotates or spins. Anything else is `still`."""
    rate: Annotated[float, Range(0, 20)] | None = None
    """Steps, hops or beats a second."""
    bob: Annotated[float, Range(0, 2)] | None = None
    """How far it rises, as a share of its height."""
    squash: Annotated[float, Range(0, 0.5)] | None = None
    """How much it flattens and stretches."""
    sway: Annotated[float, Range(0, 45)] | None = None
    """How many degrees it rocks to each side."""
    lean: Annotated[float, Range(-45, 45)] | None = None
    """How many degrees it tilts the way that it goes."""
    wind_up: Share | None = None
    """How much it draws back before an attack, and lunges with it."""
    death: Ending | None = None
    """How it goes, unless it has an animation called `death`."""


class Frame(NamedTuple):
    """A rectangle of a sheet's image."""

    x: int
    y: int
    width: int
    height: int
    left: int = 0
    top: int = 0
    """Where it lies on the canvas, from which it may have been trimmed."""
    seconds: float = 0.1


class Tag(NamedTuple):
    """An animation of a sheet. Frames count from 0."""

    first: int
    last: int
    direction: Direction = "forward"
    repeat: int = 0
    seconds: float | None = None
    """Of each frame, in place of their own."""


class Sheet(NamedTuple):
    """An image that holds frames."""

    image: str
    size: tuple[int, int]
    """Of the image, in the units of the frames: pixels, but for an SVG file, whole frames."""
    canvas: tuple[int, int]
    """The size of a frame before any trimming."""
    frames: tuple[Frame, ...]
    tags: tuple[tuple[str, Tag], ...] = ()
    """With their names in lower case."""
