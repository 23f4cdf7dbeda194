"""Where baked pictures lie on the GPU: most on one large texture, so that a frame is few calls."""

from ctypes import c_void_p
from typing import NamedTuple

import pygame
from pygame import Surface

from prismcade.core.shell.paint import pixels
from prismcade.core.shell.paint.drawlist import Picture
from prismcade.core.shell.paint.mesh import SLOT
from prismcade.core.shell.paint.sdl import Renderer

SIDE = 4096
#: The most bytes of textures that hold one picture each, beyond those that the last frame used.
LOOSE_BYTES = 128 * 2**20
#: The atlas is emptied when it is full, but no sooner than this many frames after the last time.
_LEAST_LIFE = 60
_WHITE = 4


class Slot(NamedTuple):
    texture: int
    """0 for the atlas."""
    whole: bytes
    """With a clear border, which gives a turned picture smooth edges."""
    inner: bytes
    """From the middle of its first pixel to that of its last, for stretching."""


MISSING = Slot(-1, *[SLOT.pack(0, 0, 0, 0, 0, 0, -1)] * 2)


class Atlas:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._side = min(SIDE, renderer.largest)
        self.white = _WHITE / 2 / self._side
        self.textures: dict[int, c_void_p] = {0: renderer.new_texture(self._side, self._side)}
        (white := pixels.blank(_WHITE, _WHITE)).fill(pixels.WHITE)
        renderer.upload(self.textures[0], 0, 0, white)
        self.slots: dict[Picture, Slot] = {}
        self.used: set[int] = set()
        """The textures that this frame has drawn from."""
        self._loose: dict[int, tuple[Picture, int]] = {}
        self._serial = self._loose_bytes = 0
        self.clear()

    def clear(self) -> None:
        for number in list(self._loose):
            self._drop(number)
        self.slots.clear()
        self._shelves: dict[int, tuple[int, int]] = {}
        self._top, self._age, self._full = _WHITE, 0, False

    def begin_frame(self) -> None:
        """Nothing moves within a frame, so room is made here."""
        self._age += 1
        if self._full and self._age >= _LEAST_LIFE:
            self.clear()
        if self._loose_bytes > LOOSE_BYTES:
            for number in self._loose.keys() - self.used:
                self._drop(number)
        self.used.clear()

    def add(self, picture: Picture, surface: Surface) -> Slot:
        size = surface.size
        if (excess := (max(size) + 2) / self._renderer.largest) > 1:
            surface = pixels.resized(surface, [max(1, int(it / excess) - 2) for it in size])
        padded = pixels.blank(surface.width + 2, surface.height + 2)
        # Adding to nothing copies light too, whose alpha is 0.
        copy = pygame.BLEND_RGBA_ADD if surface.get_masks()[3] else 0
        padded.blit(surface, (1, 1), special_flags=copy)
        (width, height), number = padded.size, 0
        across = down = self._side
        if not (place := self._place(width, height)):
            place, across, down = (0, 0), width, height
            number = self._serial = self._serial + 1
            self.textures[number] = self._renderer.new_texture(width, height)
            self._loose[number] = picture, 4 * width * height
            self._loose_bytes += 4 * width * height
        x, y = place
        self._renderer.upload(self.textures[number], x, y, padded)
        whole, inner = (
            SLOT.pack(
                *((x + inset) / across, (y + inset) / down),
                *((x + width - inset) / across, (y + height - inset) / down),
                *(size[0] + 2, size[1] + 2, number),
            )
            for inset in (0, 1.5)
        )
        slot = self.slots[picture] = Slot(number, whole, inner)
        return slot

    def _place(self, width: int, height: int) -> tuple[int, int] | None:
        """On a shelf for pictures of about that height."""
        if width > self._side // 2 or height > self._side // 8:
            return None
        step = max(8, 1 << max(0, height.bit_length() - 3))
        height = -(-height // step) * step
        x, y = self._shelves.get(height, (self._side, 0))
        if x + width > self._side:
            if self._top + height > self._side:
                self._full = True
                return None
            x, y, self._top = 0, self._top, self._top + height
        self._shelves[height] = x + width, y
        return x, y

    def _drop(self, number: int) -> None:
        picture, size = self._loose.pop(number)
        self._loose_bytes -= size
        self._renderer.destroy(self.textures.pop(number))
        del self.slots[picture]
