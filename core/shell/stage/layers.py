"""A backdrop's pictures, which repeat, drift, and lag behind the camera."""

import math
from collections.abc import Iterator
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.files import FileError
from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.drawlist import Picture, Stamp
from prismcade.core.shell.paint.software import new_surface
from prismcade.core.shell.paint.sprites import LARGEST
from prismcade.core.shell.stage.camera import Framing
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW, Backdrop, Layer

#: A small picture is baked side by side with itself up to this size, so that a frame has few.
_PATCH = 320
#: How many screenfuls a backdrop's layers are baked at together. Any more are stretched.
_SCREENS = 8


class Layers:
    def __init__(self, backdrop: Backdrop, id: str, arena: Point, sprites: Sprites) -> None:
        self._layers = [it for it in backdrop.layers.values() if it.opacity]
        self._id, self._arena, self._sprites = id, arena, sprites

    def expected(self, scale: float) -> Iterator[Picture]:
        return (self._patch(layer, scale)[0] for layer in self._layers)

    def draw(
        self, pen: Painter, camera: Framing, baked: float, clock: float, opacity: float, front: bool
    ) -> None:
        """`pen` shows the view with no zoom. `baked` is the zoom that pictures are made for."""
        color, (left, top, right, bottom) = pixels.faded(pixels.WHITE, opacity), pen.edges
        for layer in (it for it in self._layers if it.front == front):
            scale = pen.scale * baked**layer.parallax
            picture, size, fineness = self._patch(layer, scale)
            zoom = pen.scale * camera.zoom**layer.parallax
            stretch = zoom / scale / fineness
            # With the camera on the arena's middle, every layer lies where its keys say.
            x, y = (
                (place + drift * clock - arena / 2 - (seen - arena / 2) * layer.parallax) * zoom
                for place, drift, arena, seen in (
                    (layer.x, layer.drift_x, self._arena[0], camera.x),
                    (layer.y, layer.drift_y, self._arena[1], camera.y),
                )
            )
            across, down = (it * stretch for it in size)
            xs = _middles(x, across, layer.width * zoom, left, right, _repeats(layer, "x"))
            ys = _middles(y, down, layer.height * zoom, top, bottom, _repeats(layer, "y"))
            # Stretched pictures have soft edges, and overlap so as to leave no seam.
            stretch += (stretch != 1) / min(size)
            for y in ys:
                for x in xs:
                    pen.add(Stamp(picture, x, y, color, 0, False, self._id, stretch))

    def _patch(self, layer: Layer, scale: float) -> tuple[Picture, tuple[int, int], float]:
        """The picture, its size, and that against the size at which it is shown."""
        room = VIEW[0] * VIEW[1] * _SCREENS / len(self._layers)
        across, down = (
            math.ceil(_PATCH / length) if _repeats(layer, axis) else 1
            for axis, length in (("x", layer.width), ("y", layer.height))
        )
        whole = layer.width * across, layer.height * down
        fineness = min(1, math.sqrt(room / (whole[0] * whole[1])), LARGEST / (max(whole) * scale))
        width, height = (max(1, round(it * scale * fineness)) for it in (layer.width, layer.height))
        picture = _baked, self._sprites, self._id, layer, width, height, across, down
        return picture, (width * across, height * down), fineness


def _repeats(layer: Layer, axis: str) -> bool:
    return layer.repeat in ("both", axis)


def _middles(
    start: float, step: float, exact: float, low: int, high: int, repeats: bool
) -> list[float]:
    """Of the copies that show between two edges. `start` counts from halfway between those."""
    if repeats:
        # A baked picture has whole pixels, so its error would add up with distance.
        start = (start + exact / 2) % exact - exact / 2
    start = round(start + (low + high) / 2)
    first, last = math.floor((low - start) / step), math.ceil((high - start) / step)
    return [start + (it + 0.5) * step for it in range(first, last) if repeats or not it]


def _baked(
    sprites: Sprites, id: str, layer: Layer, width: int, height: int, across: int, down: int
) -> Surface:
    try:
        tile = sprites.pictures.scenery(layer.picture, width, height)
    except FileError as error:
        sprites.report(
            f"{id}: the picture {Path(layer.picture).name} cannot be drawn. {error.reason}"
        )
        return pixels.blank(1, 1)
    tile = pixels.multiplied(tile, pixels.rgba(layer.tint), layer.opacity)
    # With no alpha, the software painter copies it in place of blending it.
    opaque = pygame.surfarray.pixels_alpha(tile).min() == 255
    patch = (new_surface if opaque else pixels.blank)(width * across, height * down)
    places = ((x * width, y * height) for x in range(across) for y in range(down))
    patch.fblits(((tile, place) for place in places), 0 if opaque else pixels.OVER)
    return patch
