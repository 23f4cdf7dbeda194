"""SDL's renderer, reached through ctypes: pygame has no binding for its batches of triangles."""

import ctypes
import functools
import sys
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p
from typing import Any

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint.drawlist import Edges
from prismcade.core.shell.paint.mesh import VERTEX_SIZE

_ACCELERATED, _VSYNC = 2, 4
_ARGB8888 = 0x16362004
_ONE, _ONE_MINUS_ALPHA, _ADD = 2, 6, 1
_LINEAR = 1
_GL_RENDERER = 0x1F01
#: What drivers are called that only imitate a GPU. They are far slower than the software painter.
_IMITATIONS = (
    *("llvmpipe", "softpipe", "swrast", "swiftshader", "software"),
    *("gdi generic", "basic render"),
)
_Rect = c_int * 4


class GpuError(Exception):
    """It holds what SDL said."""


class _Info(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("flags", c_uint32),
        ("formats", c_uint32 * 17),
        ("widest", c_int),
        ("tallest", c_int),
    )


@functools.cache
def library() -> ctypes.CDLL:
    """The SDL that pygame has loaded."""
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    for name in ("GetWindowFromID", "CreateRenderer", "CreateTexture", "GL_GetProcAddress"):
        getattr(sdl, f"SDL_{name}").restype = c_void_p
    sdl.SDL_GetError.restype = c_char_p
    return sdl


class Renderer:
    """What draws or makes a texture raises GpuError if it fails. Textures are premultiplied."""

    def __init__(self, window: pygame.Window) -> None:
        self._sdl = sdl = library()
        # Unless it is asked to, SDL does not batch for a driver that the user has chosen.
        sdl.SDL_SetHint(b"SDL_RENDER_BATCHING", b"1")
        native = c_void_p(sdl.SDL_GetWindowFromID(window.id))
        self._own = self._made(sdl.SDL_CreateRenderer(native, -1, _ACCELERATED | _VSYNC))
        info = _Info()
        sdl.SDL_GetRendererInfo(self._own, byref(info))
        self.driver: str = info.name.decode()
        self.vsync = bool(info.flags & _VSYNC)
        self.largest: int = min(info.widest, info.tallest) or 4096
        """The most pixels across a texture."""
        self.device = self._device()
        """The name of the graphics card, if the driver tells it."""
        self._blend = sdl.SDL_ComposeCustomBlendMode(*(_ONE, _ONE_MINUS_ALPHA, _ADD) * 2)
        self._indices = np.empty(0, np.int32)
        self._indices_at = c_void_p()

    @property
    def is_imitation(self) -> bool:
        return any(word in f"{self.driver} {self.device}".lower() for word in _IMITATIONS)

    def _device(self) -> str:
        if self.driver.startswith("opengl"):
            address = self._sdl.SDL_GL_GetProcAddress(b"glGetString")
            name = address and ctypes.CFUNCTYPE(c_char_p, c_uint32)(address)(_GL_RENDERER)
            return (name or b"").decode(errors="replace")
        if self.driver == "direct3d":
            self._sdl.SDL_RenderGetD3D9Device.restype = c_void_p
            return _adapter_name(c_void_p(self._sdl.SDL_RenderGetD3D9Device(self._own)))
        return ""

    def size(self) -> tuple[int, int]:
        """Of the window, in pixels."""
        width, height = c_int(), c_int()
        self._sdl.SDL_GetRendererOutputSize(self._own, byref(width), byref(height))
        return max(1, width.value), max(1, height.value)

    def new_texture(self, width: int, height: int) -> c_void_p:
        sdl = self._sdl
        texture = self._made(sdl.SDL_CreateTexture(self._own, _ARGB8888, 0, width, height))
        self._check(sdl.SDL_SetTextureBlendMode(texture, self._blend))
        self._check(sdl.SDL_SetTextureScaleMode(texture, _LINEAR))
        return texture

    def upload(self, texture: c_void_p, x: int, y: int, picture: Surface) -> None:
        place, address = _Rect(x, y, *picture.size), c_void_p(picture._pixels_address)
        self._check(self._sdl.SDL_UpdateTexture(texture, place, address, picture.get_pitch()))

    def destroy(self, texture: c_void_p) -> None:
        self._sdl.SDL_DestroyTexture(texture)

    def begin(self, view: pygame.Rect) -> None:
        """Clear the window, and draw on a part of it from here on."""
        sdl, own = self._sdl, self._own
        sdl.SDL_RenderSetClipRect(own, None)
        sdl.SDL_RenderSetViewport(own, _Rect(*view))
        sdl.SDL_SetRenderDrawColor(own, 0, 0, 0, 255)
        self._check(sdl.SDL_RenderClear(own))

    def clip(self, edges: Edges) -> None:
        left, top, right, bottom = edges
        box = _Rect(left, top, right - left, bottom - top)
        self._check(self._sdl.SDL_RenderSetClipRect(self._own, box))

    def draw(self, texture: c_void_p, vertices: int, quads: int) -> None:
        """`vertices` is the address of a `Mesh`'s."""
        if len(self._indices) < 6 * quads:
            corners = np.array((0, 1, 2, 0, 2, 3), np.int32)
            self._indices = (4 * np.arange(2 * quads, dtype=np.int32)[:, None] + corners).ravel()
            self._indices_at = c_void_p(self._indices.ctypes.data)
        done = self._sdl.SDL_RenderGeometryRaw(
            *(self._own, texture, c_void_p(vertices), VERTEX_SIZE),
            *(c_void_p(vertices + 16), VERTEX_SIZE, c_void_p(vertices + 8), VERTEX_SIZE),
            *(4 * quads, self._indices_at, 6 * quads, 4),
        )
        self._check(done)

    def read(self, size: tuple[int, int]) -> Surface:
        """What has been drawn since `begin`."""
        surface = Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0))
        address, pitch = c_void_p(surface._pixels_address), surface.get_pitch()
        self._check(self._sdl.SDL_RenderReadPixels(self._own, None, _ARGB8888, address, pitch))
        return surface

    def flush(self) -> None:
        self._check(self._sdl.SDL_RenderFlush(self._own))

    def present(self) -> None:
        """With vsync, this waits for the screen."""
        self._sdl.SDL_RenderPresent(self._own)

    def close(self) -> None:
        """Its textures go with it."""
        self._sdl.SDL_DestroyRenderer(self._own)

    def _made(self, address: int | None) -> c_void_p:
        self._check(0 if address else -1)
        return c_void_p(address)

    def _check(self, result: int) -> None:
        if result < 0:
            raise GpuError(self._sdl.SDL_GetError().decode(errors="replace"))


def _adapter_name(device: c_void_p) -> str:
    """Ask Direct3D 9, and let go of the device."""
    direct3d, creation = c_void_p(), (c_uint32 * 8)()
    identifier = ctypes.create_string_buffer(2048)
    if device and _method(device, 6, byref(direct3d)) == 0:  # GetDirect3D
        _method(device, 9, creation)  # GetCreationParameters
        _method(direct3d, 5, creation[0], 0, identifier)  # GetAdapterIdentifier
        _method(direct3d, 2)  # Release
        _method(device, 2)
    return identifier.raw[512:1024].partition(b"\0")[0].decode(errors="replace")


def _method(instance: c_void_p, number: int, *arguments: Any) -> int:
    table = ctypes.cast(instance, POINTER(POINTER(c_void_p)))[0]
    result: int = ctypes.CFUNCTYPE(c_int)(table[number])(instance, *arguments)
    return result
