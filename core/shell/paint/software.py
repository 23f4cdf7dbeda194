"""The back end that needs no GPU: it bakes each variant of a picture, and copies it into place."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import pixels
from prismcade.core.shell.paint.bending import Bend, bent
from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.drawlist import (
    WHITE,
    Clip,
    Crowd,
    DrawList,
    Owner,
    Picture,
    Rgba,
    Stamp,
    Stretch,
)
from prismcade.core.shell.paint.mesh import Distinct, Mesh

MASKS = 0xFF0000, 0xFF00, 0xFF
"""The pixel format that it paints on."""
_BLENDS = pixels.OVER, pygame.BLEND_RGB_ADD
_NOTHING = pixels.blank(1, 1)
#: A variant's key has the picture's number above these bits, which c/sprites.c fills.
_VARIANT_BITS = 41
_PLAIN = (144 << 8 | 144) << 19 | 8 << 15 | 0x7FFF


def new_surface(width: int, height: int) -> Surface:
    return Surface((width, height), 0, 32, (*MASKS, 0))


class Software:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._mesh, self._variants = Mesh(), Distinct()
        self._surface, self._frame = _NOTHING, DrawList(1, 1)
        self._edges = self._frame.clip
        self._pictures: dict[type, Callable[[Any], None]] = {
            Stamp: self._stamp,
            Stretch: self._stretch,
            Crowd: self._crowd,
            Clip: self._clip,
        }

    def picture(self, frame: DrawList) -> Surface:
        surface = new_surface(frame.width, frame.height)
        self.paint(frame, surface)
        return surface

    def paint(self, frame: DrawList, surface: Surface) -> None:
        """The surface has the frame's size, and `MASKS`."""
        assert surface.get_bytesize() == 4
        self._surface, self._frame = surface, frame
        mesh, shapes, state = self._mesh, self._mesh.shapes, self._mesh.state
        address, pitch = surface._pixels_address, surface.get_pitch()
        mesh.begin(frame.width, frame.height)
        whole = Clip((0, 0, frame.width, frame.height))
        for item in (whole, *frame.items, whole):
            if add := shapes.get(type(item)):
                add(item)
                continue
            if state.count:
                mesh.paint(address, pitch, self._edges)
            self._pictures[type(item)](item)
        self._surface = _NOTHING

    def prepare(self, picture: Picture) -> None:
        self._cache.get(*picture)

    def _get(self, owner: Owner, picture: Picture) -> Surface | None:
        return self._cache.fetch(picture, owner, self._frame.charge)

    def _clip(self, item: Clip) -> None:
        left, top, right, bottom = item.edges
        self._surface.set_clip((left, top, right - left, bottom - top))
        box = self._surface.get_clip().clip(self._surface.get_rect())
        self._edges = box.left, box.top, box.right, box.bottom

    def _stamp(self, item: Stamp) -> None:
        picture, x, y, color, angle, light, owner, scale = item
        surface = self._get(owner, picture)
        if surface and angle:
            surface = self._get(owner, (bent, surface, Bend(angle)))
        if surface and (
            scale != 1 or not surface.get_masks()[3] or (color != WHITE and _is_large(surface))
        ):
            self._stamp_once(surface, item)
            return
        if surface and color != WHITE:
            surface = self._get(owner, (_colored, surface, _rounded(color)))
        if surface:
            pixels.stamp(self._surface, surface, x, y, _BLENDS[light])

    def _stamp_once(self, surface: Surface, item: Stamp) -> None:
        """What would only crowd the cache is made afresh, as far as it shows. An opaque
        picture is not tinted."""
        scale = item.scale
        left, top = item.x - surface.width * scale / 2, item.y - surface.height * scale / 2
        shown = self._surface.get_clip()
        part = pygame.FRect((shown.x - left) / scale, (shown.y - top) / scale, 0, 0)
        part.size = shown.w / scale + 2, shown.h / scale + 2
        if not (part := part.clip(surface.get_rect())):
            return
        cut = pygame.Rect(part).inflate(2, 2).clip(surface.get_rect())
        x, y = round(left + cut.x * scale), round(top + cut.y * scale)
        size = round(left + cut.right * scale) - x, round(top + cut.bottom * scale) - y
        surface = surface.subsurface(cut)
        if size != cut.size:
            surface = pygame.transform.scale(surface, size)
        if not surface.get_masks()[3]:
            surface.set_alpha(item.color[3] if item.color[3] < 255 else None)
            self._surface.blit(surface, (x, y))
            return
        if item.color != WHITE:
            surface = _colored(surface, item.color)
        self._surface.blit(surface, (x, y), special_flags=_BLENDS[item.light])

    def _stretch(self, item: Stretch) -> None:
        picture, (left, top, right, bottom), color, light, owner = item
        if small := self._get(owner, picture):
            size = right - left, bottom - top
            if surface := self._get(owner, (_stretched, small, size, _rounded(color))):
                blend = _BLENDS[light] if surface.get_masks()[3] else 0
                self._surface.blit(surface, (left, top), special_flags=blend)

    def _crowd(self, item: Crowd) -> None:
        poses = item.poses
        which = self._variants.number_variants(poses)
        keys = self._variants.found()
        bases = {
            number: self._get(item.pictures[number][1], item.pictures[number][0])
            for number in {key >> _VARIANT_BITS for key in keys}
        }
        surfaces = np.empty(len(keys), object)
        scale = float(poses["scale_x"][0]) if item.tiled and len(poses) else 1
        for index, key in enumerate(keys):
            number, variant = divmod(key, 1 << _VARIANT_BITS)
            if (surface := bases[number]) and scale != 1:
                surface = pygame.transform.scale(surface, [it * scale + 1 for it in surface.size])
            elif surface and variant != _PLAIN:
                recipe = _variant, self._cache, surface, variant
                surface = self._get(item.pictures[number][1], recipe)
            surfaces[index] = surface or _NOTHING
        halves = np.array([it.size for it in surfaces], np.float32).reshape(-1, 2) / 2 - 0.5
        left, top = (
            np.floor(poses[axis] - half.take(which)).astype(np.int32).tolist()
            for axis, half in zip("xy", halves.T, strict=True)
        )
        corners = zip(left, top, strict=True)
        placed = zip(surfaces.take(which).tolist(), corners, strict=True)
        self._surface.fblits(placed, _BLENDS[item.light])


def _is_large(picture: Surface) -> bool:
    return min(picture.size) > 200 and picture.width * picture.height > 250_000


def _rounded(color: Rgba) -> Rgba:
    """So that a fade takes few variants."""
    return color[0], color[1], color[2], min(255, color[3] + 4 & ~7)


def _colored(picture: Surface, color: Rgba) -> Surface:
    return pixels.multiplied(picture, color, color[3] / 255)


def _stretched(picture: Surface, size: tuple[int, int], color: Rgba) -> Surface:
    colored = picture if color == WHITE else _colored(picture, color)
    return pygame.transform.smoothscale(colored, size)


def _variant(cache: Cache, picture: Surface, key: int) -> Surface:
    if key >> 19 != _PLAIN >> 19:
        across, down = (((key >> at & 255) - 128) / 16 for at in (27, 19))
        picture = cache.get(bent, picture, Bend((key >> 35) * 360 / 64, across, down))
    if key & 0x7FFFF == _PLAIN & 0x7FFFF:
        return picture
    red, green, blue = ((key >> at & 31) * 255 // 31 for at in (10, 5, 0))
    return pixels.multiplied(picture, (red, green, blue, 255), (key >> 15 & 15) / 8)
