"""The window, and the part of it that shows the logical view."""

import os
import sys
import time
from collections.abc import Callable

import pygame
from pygame import Surface

from prismcade.core.errors import UserError
from prismcade.core.exported import own_icon, program
from prismcade.core.shell import theme
from prismcade.core.shell.desktop import usable_area
from prismcade.core.shell.paint import DrawList, Sprites
from prismcade.core.shell.paint.cache import NotReady
from prismcade.core.shell.paint.pixels import vector
from prismcade.core.shell.paint.sdl import GpuError
from prismcade.core.shell.screens import GpuScreen, Screen, SoftwareScreen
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
    "SDL_VIDEO_WAYLAND_WMCLASS": program().name,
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
    os.environ["SDL_VIDEO_X11_WMCLASS"] = program().name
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


def letterbox(size: tuple[int, int], view: Point = VIEW) -> pygame.Rect:
    """The largest part of an area that has the view's proportions, in its middle."""
    scale = min(size[0] / view[0], size[1] / view[1])
    width, height = (max(1, round(it * scale)) for it in view)
    # A view has whole logical pixels, and its rounding must not leave a sliver of black.
    width, height = (
        whole if whole - part <= scale / 2 else part
        for part, whole in ((width, size[0]), (height, size[1]))
    )
    return pygame.Rect((size[0] - width) // 2, (size[1] - height) // 2, width, height)


def placed(size: tuple[int, int], area: pygame.Rect) -> pygame.Rect:
    """A window in the middle of an area, shrunk if it would not fit with its title bar."""
    room = pygame.Rect(area.x, area.y + _TITLE_BAR, area.w, area.h - _TITLE_BAR)
    wanted = pygame.Rect((0, 0), size)
    fits = wanted.w <= room.w and wanted.h <= room.h
    return wanted.move_to(center=room.center) if fits else wanted.fit(room)


class Window:
    """Follows the settings for size, full screen and drawing. It writes a new size back."""

    def __init__(self, settings: Settings, sprites: Sprites, warn: Callable[[str], object]) -> None:
        if not has_display():
            raise NoDisplayError
        if pygame.display.get_driver() == "x11":
            # Else SDL opens the window a second time, to send each frame through OpenGL.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self._settings, self._sprites, self._warn = settings, sprites, warn
        box = pygame.Rect(0, 0, settings.window_width, settings.window_height)
        if pygame.display.get_driver() not in _UNSEEN:
            box = placed(box.size, usable_area())
        self._choice = settings.drawing
        self._typing = False
        self._shown: Point = VIEW
        self._open(box, program().title, self._choice)
        self.refresh_rate = min(max(60, *pygame.display.get_desktop_refresh_rates()), 240)
        self._cursor: int | None = pygame.SYSTEM_CURSOR_ARROW

    def _open(self, box: pygame.Rect, title: str, choice: str) -> None:
        """SDL ties a window to its way of drawing, so each way opens one of its own."""
        screen: Screen | None = None
        if choice == "gpu" or (choice == "auto" and pygame.display.get_driver() not in _UNSEEN):
            self.native = _new_window(box, title)
            try:
                screen = GpuScreen(self.native, self._sprites.cache, real=choice == "auto")
            except GpuError as error:
                self.native.destroy()
                if choice == "gpu":
                    self._warn(
                        f"The graphics card cannot be used, so drawing is in software: {error}"
                    )
        if screen is None:
            self.native = _new_window(box, title)
            screen = SoftwareScreen(self.native, self._sprites.cache)
        self.screen = screen
        self.native.show()
        self._size = self.native.size
        self._fullscreen = False
        self.focused()

    def _reopen(self, choice: str) -> None:
        if self._fullscreen:
            self.native.set_windowed()
        box, title = pygame.Rect(self.native.position, self._size), self.native.title
        self.close()
        self._open(box, title, choice)

    def give_up_gpu(self, reason: str) -> None:
        """Draw in software from now on, or until the setting changes."""
        if isinstance(self.screen, GpuScreen):
            self._reopen("software")
            self._warn(f"The graphics card has failed, so drawing is now in software: {reason}")

    def begin(self, view_within: Callable[[Point], Point] = lambda _: VIEW) -> DrawList:
        """An empty frame, for as many pixels as will be painted. `view_within` gives the logical
        size to show in a window of some size."""
        if self._choice != self._settings.drawing:
            self._choice = self._settings.drawing
            self._reopen(self._choice)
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
        self._shown = view_within(self.screen.size())
        self._view = letterbox(self.screen.size(), self._shown)
        return DrawList(*self.screen.resolution(self._view), isinstance(self.screen, GpuScreen))

    def paint(self, frame: DrawList) -> None:
        try:
            self.screen.paint(frame, self._view)
        except GpuError as error:
            self.give_up_gpu(str(error))

    def prepare(self, frame: DrawList, seconds: float) -> None:
        """Spend about this long on the pictures that later frames will need."""
        cache, pictures = self._sprites.cache, self._sprites.pictures
        end = time.perf_counter() + seconds
        patience, pictures.patience = pictures.patience, 0
        try:
            for _ in range(len(frame.soon)):
                if time.perf_counter() > end or cache.used > cache.budget / 2:
                    break
                try:
                    self.screen.prepare(picture := frame.soon.popleft())
                except NotReady:
                    frame.soon.append(picture)
        except GpuError as error:
            self.give_up_gpu(str(error))
        finally:
            pictures.patience = patience

    def show(self) -> None:
        """With vsync, this waits for the screen."""
        self.screen.show()

    def share_of(self, x: float, y: float) -> Point:
        """How far across and down the frame a place in the window is, from 0 to 1."""
        view = letterbox(self.native.size, self._shown)
        return (x - view.x) / view.w, (y - view.y) / view.h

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
        self.screen.close()
        self.native.destroy()


def _new_window(box: pygame.Rect, title: str) -> pygame.Window:
    try:
        native = pygame.Window(
            title, box.size, box.topleft, resizable=True, allow_high_dpi=True, hidden=True
        )
    except pygame.error as error:
        raise UserError(f"The window cannot be opened: {error}.") from None
    native.minimum_size = _SMALLEST
    native.set_icon(pygame.image.load(icon) if (icon := own_icon()) else prism_icon(64))
    return native


def prism_icon(side: int) -> Surface:
    rays = "".join(
        f'<path d="M38 34L62 {y}" stroke="{color}" stroke-width="5"/>'
        for y, color in ((22, theme.PINK), (34, theme.GOLD), (46, theme.GOOD))
    )
    prism = (
        f'<path d="M28 8L52 54H4Z" fill="{theme.PANEL}" stroke="{theme.ACCENT}" stroke-width="6"/>'
    )
    return vector(side, side, f'<g transform="scale({side / 64})">{rays}{prism}</g>')
