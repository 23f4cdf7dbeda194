"""Annotations that tell the content loader what a value may be."""

from typing import Annotated, Literal

import attrs

#: No number in a world may be larger than this, so that every hit still counts against it.
LARGEST = 1e12
#: Content stays well below that, since rules scale it up.
LARGEST_KEY = 1e9


@attrs.frozen
class Range:
    """Bounds for a number, both inclusive: `Annotated[float, Range(0, 1)]`."""

    low: float = -LARGEST_KEY
    """The least."""
    high: float = LARGEST_KEY
    """The most."""


@attrs.frozen
class Ref:
    """Marks a string as a content id: `Annotated[str, Ref("projectile")]`.

    The loader adds the writer's namespace and checks that the id exists. An empty string is none.
    """

    kind: str = ""
    """The kind that the id must have, or one that derives from it. Empty means any."""
    needed: bool = True
    """Whether content is switched off together with the content that it names here."""


@attrs.frozen
class Asset:
    """Marks a string as a file of the pack that wrote it. The loader makes the path absolute."""

    type: Literal["sprite", "sound", "script", "data", "map", "font"]


@attrs.frozen
class Form:
    """Marks a string that the loader checks in a way of its own."""

    name: Literal["color", "mode", "field", "binding", "tag", "tuning"]


#: What `sprite` takes in place of a file.
SHAPES = ("circle", "ring", "square", "diamond", "triangle", "pentagon", "hexagon", "star", "none")

Amount = Annotated[float, Range(0)]
"""A number that is not negative."""
Seconds = Annotated[float, Range(0, 1e6)]
"""A time."""
Pixels = Annotated[float, Range(0, 1e5)]
"""A distance."""
Degrees = Annotated[float, Range(-3600, 3600)]
"""An angle: 0 is right, 90 is down."""
Share = Annotated[float, Range(0, 1)]
"""A number from 0 to 1."""
Count = Annotated[int, Range(0, 100_000)]
"""A whole number that is not negative."""
Color = Annotated[str, Form("color")]
"""`#rrggbb`."""
FieldName = Annotated[str, Form("field")]
"""The name of an entity's number, such as `speed`, or of one that a plugin added."""
Label = Annotated[str, Form("tag")]
"""An id, a kind or a tag. A bare id or tag of the writer's own gets its namespace."""
Sprite = Annotated[str, Asset("sprite")]
"""An SVG or PNG file, the JSON file of an Aseprite export, or a simple shape."""
File = Annotated[str, Asset("data")]
"""Any file, written from beside the TOML file and kept to its pack. It is loaded as a full path."""
SoundId = Annotated[str, Ref("sound", needed=False)]
"""A sound's id."""
