"""The window, and the part of it that shows the logical view."""

import os
import sys

import pygame
from pygame import Surface

from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.desktop import usable_area
from prismcade.core.shell.paint.pixels import vector
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.storage.settings import Settings

#: SDL falls back on these without a word, and nobody can see what they draw.
_UNSEEN = ("offscreen", "dummy", "evdev")
_SMALLEST = 320, 180
#: Room for the title bar, whose height SDL cannot tell before the window is shown.
_TITLE_BAR = 40
_HINTS = {
    # Sizes and places are then in points, as on macOS, and the surface has all the pixels.
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_VIDEO_WAYLAND_WMCLASS": "prismcade",
}


class NoDisplayError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "There is no display to open a window on. "
            "To let a bot play without one, run: prismcade sim GAME --screenshot FILE.png"
        )


def has_display() -> bool:
    """Whether a window would be seen, or else the user has asked for one that is not."""
    for name, value in _HINTS.items():
        os.environ.setdefault(name, value)
    # pygame has set this one already, to the name of the script.
    os.environ["SDL_VIDEO_X11_WMCLASS"] = "prismcade"
    # Where Wayland cannot be, looking for it only makes its library print an error.
    signs = ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_RUNTIME_DIR")
    if narrowed := sys.platform == "linux" and not any(map(os.environ.get, signs)):
        os.environ["SDL_VIDEODRIVER"] = "x11,kmsdrm"
    try:
        pygame.display.init()
    except pygame.error:
        return False
    finally:
        if narrowed:
            del os.environ["SDL_VIDEODRIVER"]
    driver = pygame.display.get_driver()
    if driver in _UNSEEN and driver not in os.environ.get("SDL_VIDEODRIVER", "").lower():
        pygame.display.quit()
        return False
    return True


def letterbox(size: tuple[int, int]) -> pygame.Rect:
    """The largest part of an area that has the view's proportions, in its middle."""
    scale = min(size[0] / VIEW[0], size[1] / VIEW[1])
    width, height = (max(1, round(it * scale)) for it in VIEW)
    return pygame.Rect((size[0] - width) // 2, (size[1] - height) // 2, width, height)


def placed(size: tuple[int, int], area: pygame.Rect) -> pygame.Rect:
    """A window in the middle of an area, shrunk if it would not fit with its title bar."""
    room = pygame.Rect(area.x, area.y + _TITLE_BAR, area.w, area.h - _TITLE_BAR)
    wanted = pygame.Rect((0, 0), size)
    fits = wanted.w <= room.w and wanted.h <= room.h
    return wanted.move_to(center=room.center) if fits else wanted.fit(room)


class Window:
    """Follows the settings for size and full screen, and writes a new size back to them."""

    def __init__(self, settings: Settings) -> None:
        if not has_display():
            raise NoDisplayError
        if pygame.display.get_driver() == "x11":
            # Else SDL opens the window a second time, to send each frame through OpenGL.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self._settings = settings
        box = pygame.Rect(0, 0, settings.window_width, settings.window_height)
        if pygame.display.get_driver() not in _UNSEEN:
            box = placed(box.size, usable_area())
        try:
            self.native = pygame.Window(
                "Prismcade", box.size, box.topleft, resizable=True, allow_high_dpi=True
            )
        except pygame.error as error:
            raise UserError(f"The window cannot be opened: {error}.") from None
        self.native.minimum_size = _SMALLEST
        self.native.set_icon(_icon())
        self.refresh_rate = min(max(60, *pygame.display.get_desktop_refresh_rates()), 240)
        self._size = self.native.size
        self._typing = True
        self.set_typing(False)
        self._fullscreen = False
        self._cursor: int | None = pygame.SYSTEM_CURSOR_ARROW

    def begin(self) -> Surface:
        """The surface to draw this frame on, at the screen's own resolution."""
        if self._fullscreen != self._settings.fullscreen:
            self._fullscreen = self._settings.fullscreen
            if self._fullscreen:
                self.native.set_fullscreen(desktop=True)
            else:
                self.native.set_windowed()
        elif self.native.size != self._size and not self._fullscreen:
            self._size = self.native.size
            self._settings.window_width = max(self._size[0], _SMALLEST[0])
            self._settings.window_height = max(self._size[1], _SMALLEST[1])
        surface = self.native.get_surface()
        view, (width, height) = letterbox(surface.size), surface.size
        for bar in (
            (0, 0, width, view.top),
            (0, view.bottom, width, height - view.bottom),
            (0, 0, view.left, height),
            (view.right, 0, width - view.right, height),
        ):
            surface.fill("black", bar)
        return surface.subsurface(view)

    def show(self) -> None:
        self.native.flip()

    def to_view(self, x: float, y: float) -> Point:
        """The logical place under a place in the window."""
        view = letterbox(self.native.size)
        return (x - view.x) * VIEW[0] / view.w, (y - view.y) * VIEW[1] / view.h

    def set_cursor(self, cursor: int | None) -> None:
        """One of SDL's system cursors, or None to hide it."""
        if cursor != self._cursor:
            self._cursor = cursor
            pygame.mouse.set_visible(cursor is not None)
            if cursor is not None and pygame.display.get_driver() not in _UNSEEN:
                pygame.mouse.set_cursor(cursor)

    def set_typing(self, typing: bool) -> None:
        """While this is on, an input method may keep keys such as WASD for itself."""
        if typing != self._typing:
            self._typing = typing
            self.focused()

    def focused(self) -> None:
        """SDL can switch Windows' input method only for a window that has the focus."""
        (pygame.key.start_text_input if self._typing else pygame.key.stop_text_input)()

    def close(self) -> None:
        self.native.destroy()


def _icon() -> Surface:
    rays = "".join(
        f'<path d="M38 34L62 {y}" stroke="{color}" stroke-width="5"/>'
        for y, color in ((22, theme.PINK), (34, theme.GOLD), (46, theme.GOOD))
    )
    prism = (
        f'<path d="M28 8L52 54H4Z" fill="{theme.PANEL}" stroke="{theme.ACCENT}" stroke-width="6"/>'
    )
    return vector(64, 64, rays + prism)
