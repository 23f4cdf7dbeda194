"""Finds the frames of content's sprite: an export's, or those of a grid."""

import copy
import functools
from pathlib import Path

import attrs

from prismcade.core.content.build import Invalid
from prismcade.core.content.names import Names, Unknown
from prismcade.core.content.png import png_size
from prismcade.core.content.report import Origin
from prismcade.core.errors import UserError
from prismcade.core.sim.model.animation import (
    MOST_ANIMATIONS,
    MOST_FRAMES,
    Frame,
    Grid,
    Sheet,
    Tag,
)
from prismcade.core.sim.model.definitions import Body, has_body_key
from prismcade.core.sim.model.values import SHAPES


def sheet_of(names: Names, body: Body) -> Sheet | None:
    """None for a single picture. Raises Invalid."""
    if not isinstance(body.sprite, str) or body.sprite in SHAPES:
        return None
    if body.sprite.lower().endswith(".json"):
        try:
            return names.export(Path(body.sprite))[0]
        except UserError as error:
            raise Invalid(("sprite",), str(error)) from None
    if has_body_key(type(body), "frames") and body.frames not in (None, Grid()):
        return _cut(body.sprite, body.frames)
    return None


def restyled(names: Names, body: Body, sprite: str, writer: str) -> Body:
    """A copy of content with a sprite that a script has named. Raises UserError."""
    piece = names.definitions[body.id].origin
    source = names.sources.get(writer, piece.source)
    origin = piece if source is piece.source else Origin(source, str(source.root / "_"), ())
    try:
        # A copy runs none of a plugin's validators, which might raise anything.
        body = copy.copy(body)
        object.__setattr__(body, "sprite", names.asset("sprite", sprite, origin))
        sheet = sheet_of(names, body)
    except Unknown as error:
        raise UserError(str(error)) from None
    except Invalid as error:
        raise UserError(error.message) from None
    object.__setattr__(body, "provenance", attrs.evolve(body.provenance, sheet=sheet))
    return body


def _cut(file: str, grid: Grid) -> Sheet:
    path, cells = Path(file), grid.columns * grid.rows
    size = png_size(path) if file.lower().endswith(".png") else (grid.columns, grid.rows)
    sides = ("columns", grid.columns, "wide"), ("rows", grid.rows, "high")
    for pixels, (key, parts, way) in zip(size, sides, strict=True):
        if pixels % parts:
            message = f"{path.name} is {pixels} pixels {way}, which is not {parts} equal {key}."
            raise Invalid(("frames", key), message)
    count = grid.count or cells
    if count > cells:
        raise Invalid(("frames", "count"), f"The grid has room for only {cells} frames.")
    if count > MOST_FRAMES:
        raise Invalid(("frames",), f"It has {count:,} frames, over the limit of {MOST_FRAMES:,}.")
    if len(grid.animations) > MOST_ANIMATIONS:
        raise Invalid(("frames",), f"It has over the limit of {MOST_ANIMATIONS} animations.")
    tags: dict[str, Tag] = {}
    for name, it in grid.animations.items():
        last, place = it.last or it.first, ("frames", "animations", name)
        if last < it.first:
            raise Invalid(place, 'It ends before it begins. Use direction = "reverse" for that.')
        if last > count:
            raise Invalid(place, f"It ends at frame {last}, but there are only {count}.")
        tag = Tag(it.first - 1, last - 1, it.direction, it.repeat, it.seconds)
        tags.setdefault(name.strip().lower(), tag)
    canvas = max(1, size[0] // grid.columns), max(1, size[1] // grid.rows)
    frames = _frames(canvas, grid.columns, count, grid.seconds)
    return Sheet(file, size, canvas, frames, tuple(tags.items()))


@functools.lru_cache(maxsize=64)
def _frames(canvas: tuple[int, int], columns: int, count: int, seconds: float) -> tuple[Frame, ...]:
    """Pieces that extend one another share them."""
    width, height = canvas
    return tuple(
        Frame(n % columns * width, n // columns * height, width, height, seconds=seconds)
        for n in range(count)
    )
