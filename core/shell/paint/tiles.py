"""A map's tiles, each baked at just the pixels that it covers."""

import math
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.content.files import FileError
from prismcade.core.content.png import PICTURE_LIMIT
from prismcade.core.shell.paint import pixels
from prismcade.core.shell.paint.pixels import WHITE, Rgba
from prismcade.core.shell.paint.sprites import Sprites
from prismcade.core.sim.model.tilemap import Picture

_PIXEL_ART_COLORS = 256


class Cut(NamedTuple):
    """Which piece of a tile is shown, and how."""

    column: int
    columns: int
    line: int
    lines: int
    flipped: bool
    angle: float
    tint: Rgba


def span(size: int, number: int, count: int) -> tuple[int, int]:
    """Where one of so many pieces starts and ends."""
    return size * number // count, size * (number + 1) // count


def bake(sprites: Sprites, picture: Picture, cut: Cut, width: int, height: int) -> Surface:
    """The size is that before it is turned. Raises NotReady."""
    x, y, whole_width, whole_height = picture.part
    left, right = span(whole_width, cut.column, cut.columns)
    top, bottom = span(whole_height, cut.line, cut.lines)
    enlarged = min(width / max(1, right - left), height / max(1, bottom - top))
    drawn = picture.file.lower().endswith(".svg")
    # By a power of two, so that no pixel of a sheet belongs to two tiles.
    detail = 2 ** math.ceil(math.log2(max(1, enlarged))) if drawn else 1
    while max(picture.size) * detail > PICTURE_LIMIT:
        detail //= 2
    try:
        sheet = sprites.pictures.sheet(picture.file, max(picture.size) * detail)
    except FileError as error:
        sprites.give_up(picture.file, "A map", error)
        return pixels.blank(1, 1)
    piece = pixels.blank((right - left) * detail, (bottom - top) * detail)
    piece.blit(sheet, (-(x + left) * detail, -(y + top) * detail), special_flags=pixels.OVER)
    sprites.cache.work += 4 * piece.width * piece.height
    colors = pygame.surfarray.pixels2d(piece)
    if picture.transparent:
        colors[colors == piece.map_rgb(pixels.rgba(picture.transparent)) % 2**32] = 0
    # Smoothing would ruin pixel art: a bitmap in few colours, or one that is much enlarged.
    crisp = not drawn and enlarged > 0.9
    crisp = crisp and (enlarged >= 2 or len(np.unique(colors)) <= _PIXEL_ART_COLORS)
    del colors
    if cut.tint != WHITE:
        piece = pixels.multiplied(piece, cut.tint, cut.tint[3] / 255)
    piece = (pygame.transform.scale if crisp else pixels.resized)(piece, (width, height))
    piece = pygame.transform.flip(piece, cut.flipped, False)
    if crisp or not cut.angle % 90:
        return pygame.transform.rotate(piece, -cut.angle)
    return pygame.transform.rotozoom(piece, -cut.angle, 1)
