"""What the desktop and its disks offer, where pygame and Python have no call for it."""

import ctypes
import string
import sys
from pathlib import Path

import pygame

from prismcade.core.shell.paint import sdl


def usable_area() -> pygame.Rect:
    """The main display less its task bar or dock, in the units of a window's size."""
    area = (ctypes.c_int * 4)(0, 0, *pygame.display.get_desktop_sizes()[0])
    sdl.library().SDL_GetDisplayUsableBounds(0, area)
    return pygame.Rect(*area)


def drives() -> list[Path]:
    """The roots of Windows' drives. Other systems have none."""
    present = 0
    if sys.platform == "win32":
        present = ctypes.windll.kernel32.GetLogicalDrives()
    return [Path(f"{it}:\\") for bit, it in enumerate(string.ascii_uppercase) if present >> bit & 1]
