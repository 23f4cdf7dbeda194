"""Paints a run's frames with no window that anybody sees."""

import ctypes.util
import os
import sys
from collections.abc import Callable

import pygame

from prismcade.core.shell.paint import Painter, Sprites
from prismcade.core.shell.stage import Stage
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

NO_OP = {"SDL_VIDEODRIVER": "offscreen", "GALLIUM_NOOP": "1", "LIBGL_ALWAYS_SOFTWARE": "1"}
"""Mesa then takes every call, and draws nothing."""


def has_mesa() -> bool:
    if not (found := sys.platform == "linux" and bool(ctypes.util.find_library("EGL_mesa"))):
        print("Skipping the GPU path: it is measured on Mesa, under Linux.", file=sys.stderr)
    return found


def painter(run: Run, height: int = 720, gpu: bool = False) -> Callable[[], None]:
    """What lets a frame's time pass and paints it, with every effect."""
    sprites, size = Sprites(print), (height * 16 // 9, height)
    stage = Stage(run, Settings(), sprites)
    # The first release had no such method.
    getattr(stage, "follow", lambda: run.listeners.append(stage.listen))()
    paint = _paint(stage, sprites, size, gpu)

    def frame() -> None:
        stage.advance(1 / 60, 1)
        paint()

    return frame


def _paint(stage: Stage, sprites: Sprites, size: tuple[int, int], gpu: bool) -> Callable[[], None]:
    surface = pygame.Surface(size, 0, 32)
    if not hasattr(stage, "world_pen"):  # The first release painted as it went.
        return lambda: stage.draw(surface, 1, True)  # type: ignore[arg-type]

    from prismcade.core.shell.paint import DrawList
    from prismcade.core.shell.paint.software import Software
    from prismcade.core.shell.screens import GpuScreen

    def listed() -> DrawList:
        pen = Painter(DrawList(*size, gpu), sprites)
        stage.draw(pen, 1, True)
        return pen.frame

    if not gpu:
        software = Software(sprites.cache)
        return lambda: software.paint(listed(), surface)
    os.environ.update(NO_OP)
    pygame.display.init()
    window = pygame.Window(size=size)
    screen = GpuScreen(window, sprites.cache, real=False)
    assert "noop" in screen.name.lower(), f"{screen.name} is not Mesa's no-op driver"

    def paint() -> None:
        screen.paint(listed(), pygame.Rect((0, 0), window.size))
        screen.show()

    return paint
