"""Scaled and turned copies of pictures, by c/bend.c."""

import math
import struct
from ctypes import c_char_p, c_int, c_int32, c_void_p
from typing import NamedTuple

import pygame
from pygame import Surface

from prismcade.core.shell.paint import pixels
from prismcade.core.sim.physics.library import function

_bend_picture = function("bend_picture", None, c_char_p, c_char_p, c_char_p, c_int, c_void_p)


class Bend(NamedTuple):
    """A scaling, which mirrors if it is negative, and then a turn."""

    angle: float = 0
    across: float = 1
    down: float = 1


STRAIGHT = Bend()


def bent(picture: Surface, bend: Bend, crisp: bool = False) -> Surface:
    """If `crisp`, with no smoothing."""
    angle, across, down = bend
    if not across * down:
        return pixels.blank(1, 1)
    if not angle and abs(across) == abs(down) == 1:
        return pygame.transform.flip(picture, across < 0, down < 0)
    if not picture.get_masks()[3]:
        picture = pixels.premultiplied(picture)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    width, height = picture.width * abs(across), picture.height * abs(down)
    extents = width * abs(cos) + height * abs(sin), width * abs(sin) + height * abs(cos)
    # It grows alike on both sides, so that its middle stays on the same part of a pixel.
    sides = zip(extents, picture.size, strict=True)
    result = pixels.blank(*(old + 2 * math.ceil((new - old) / 2 - 1e-6) for new, old in sides))
    steps = struct.pack("4d", cos / across, -sin / down, sin / across, cos / down)
    _bend_picture(_image(picture), _image(result), steps, crisp, margins := (c_int32 * 2)())
    # The corners of a glow are clear, and would make one that is turned dearer to copy.
    return result.subsurface(result.get_rect().inflate(-2 * margins[0], -2 * margins[1])).copy()


def _image(surface: Surface) -> bytes:
    assert surface.get_bytesize() == 4
    return struct.pack("P3i0P", surface._pixels_address, surface.get_pitch(), *surface.size)
