"""The two ways for a frame to reach a window."""

import math

import pygame

from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.drawlist import DrawList
from prismcade.core.shell.paint.gpu import Gpu
from prismcade.core.shell.paint.sdl import GpuError, Renderer
from prismcade.core.shell.paint.software import MASKS, Software, new_surface

MOST_PAINTED = 2048 * 1152
"""The most pixels that are painted in software. A larger view is painted at a half of its size, or
a third: enlarging by whole numbers is sharp, and anything smoother costs more than it saves."""


class GpuScreen:
    """Raises GpuError if there is no GPU, or with `real` if a driver only imitates one."""

    def __init__(self, window: pygame.Window, cache: Cache, real: bool) -> None:
        self.renderer = renderer = Renderer(window)
        try:
            if real and renderer.is_imitation:
                raise GpuError(f"{renderer.device} is no graphics card")
            gpu = Gpu(renderer, cache)
        except GpuError:
            renderer.close()
            raise
        self.name = renderer.device or renderer.driver
        self.vsync = renderer.vsync
        self.paint, self.prepare = gpu.paint, gpu.prepare
        self.size, self.show, self.close = renderer.size, renderer.present, renderer.close

    def resolution(self, view: pygame.Rect) -> tuple[int, int]:
        return view.size


class SoftwareScreen:
    name, vsync = "Software", False

    def __init__(self, window: pygame.Window, cache: Cache) -> None:
        self._window, self._software = window, Software(cache)
        self._small = new_surface(1, 1)
        window.get_surface()  # Without one, it could not show even an empty frame.
        self.prepare, self.show = self._software.prepare, window.flip

    def size(self) -> tuple[int, int]:
        return self._window.get_surface().size

    def resolution(self, view: pygame.Rect) -> tuple[int, int]:
        times = math.ceil(math.sqrt(view.w * view.h / MOST_PAINTED))
        return max(1, view.w // times), max(1, view.h // times)

    def paint(self, frame: DrawList, view: pygame.Rect) -> None:
        surface, size = self._window.get_surface(), (frame.width, frame.height)
        (width, height), view = surface.size, view.clip(surface.get_rect())
        for bar in (
            (0, 0, width, view.top),
            (0, view.bottom, width, height - view.bottom),
            (0, 0, view.left, height),
            (view.right, 0, width - view.right, height),
        ):
            surface.fill("black", bar)
        shown = surface.subsurface(view)
        alike = shown.get_bytesize() == 4 and shown.get_masks()[:3] == MASKS
        if alike and shown.size == size:
            self._software.paint(frame, shown)
            return
        if self._small.size != size:
            self._small = new_surface(*size)
        self._software.paint(frame, self._small)
        pygame.transform.scale(
            self._small if alike else self._small.convert(shown), view.size, shown
        )

    def close(self) -> None:
        """It holds nothing but what the window does."""


Screen = GpuScreen | SoftwareScreen
