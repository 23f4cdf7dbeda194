"""Running text: measured, wrapped and rendered at the window's own resolution."""

from functools import lru_cache

import pygame
from pygame import Surface

from prismcade.core.shell.paint.pixels import (
    BLACK,
    OVER,
    Rgba,
    blank,
    ink,
    multiplied,
    premultiplied,
    vector,
)

#: Text is measured at one size, so that it breaks at the same words in every window.
_MEASURED_AT = 80
_LONGEST, _MOST_LINES = 400, 64
#: The font has no arrow, which cards are full of: it is drawn in the place of a dash.
_STAND_INS = str.maketrans("→", "—")


@lru_cache(maxsize=128)
def _font(size: int) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(None)
    font.point_size = max(1, round(size * 0.9))
    return font


def printable(text: str, longest: int = _LONGEST) -> str:
    """One line that the font can take, whatever a mod wrote."""
    text = text[:longest]
    return text if text.isprintable() else "".join(it if it.isprintable() else " " for it in text)


@lru_cache(maxsize=4096)
def _unit_width(text: str) -> float:
    return _font(_MEASURED_AT).size(printable(text).translate(_STAND_INS))[0] / _MEASURED_AT


def measure(text: str, size: float) -> float:
    return _unit_width(text) * size


def rendered_width(text: str, size: float) -> int:
    """Of what `render` makes."""
    return max(1, round(measure(text, size))) + 2 * _drop(size)


def _drop(size: float) -> int:
    return max(1, int(size / 16))


def shorten(text: str, size: float, width: float) -> str:
    """The text, or as much as fits with an ellipsis."""
    if measure(text, size) <= width + 0.01:
        return text
    return f"{text[: _fitting(text, size, width - measure('…', size))].rstrip()}…"


def _fitting(text: str, size: float, width: float) -> int:
    low, high = 0, min(len(text), _LONGEST)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if measure(text[:middle], size) <= width else (low, middle - 1)
    return low


@lru_cache(maxsize=512)
def wrap(text: str, size: float, width: float) -> tuple[str, ...]:
    """Lines that fit a width. A word that is too long for one, such as a path, is cut.

    They stop where no screen could hold more.
    """
    lines = []
    for paragraph in text[:20_000].splitlines():
        line = ""
        for word in paragraph.split():
            if line and measure(f"{line} {word}", size) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while len(line) > 1 and measure(line, size) > width:
                cut = max(1, _fitting(line, size, width))
                lines.append(line[:cut])
                line = line[cut:]
                if len(lines) >= _MOST_LINES:
                    break
            if len(lines) >= _MOST_LINES:
                return tuple(lines)
        lines.append(line)
    return tuple(lines)


def render(text: str, size: float, color: Rgba) -> Surface:
    """One line, on a dark edge that keeps it legible on a busy field."""
    # Set large and reduced, letters keep the spacing that they were measured with.
    large = _set(text, round(max(size, min(3 * size, _MEASURED_AT))), color)
    height = _font(_MEASURED_AT).get_height() * size / _MEASURED_AT
    face = pygame.transform.smoothscale(large, (max(1, round(measure(text, size))), round(height)))
    drop = _drop(size)
    surface = blank(face.width + 2 * drop, face.height + 2 * drop)
    # Dark text lies on something bright, where that edge would only smear it.
    if max(color[:3]) > 96:
        shadow = multiplied(face, BLACK, 0.6)
        around = (0, drop), (drop, 0), (2 * drop, drop), (drop, 2 * drop), (2 * drop, 2 * drop)
        surface.fblits([(shadow, place) for place in around], OVER)
    surface.blit(face, (drop, drop), special_flags=OVER)
    return surface


def _set(text: str, size: int, color: Rgba) -> Surface:
    font, plain = _font(size), text.translate(_STAND_INS)
    if not 0 < font.size(plain)[0] < 16_000:
        return blank(1, 1)
    line = premultiplied(font.render(plain, True, color[:3]))
    for at in (at for at, letter in enumerate(text) if letter == "→"):
        left, width = font.size(plain[:at])[0], font.size("—")[0]
        tip, middle, barb = width * 0.9, line.height * 0.5, size * 0.2
        path = f"M{width * 0.1} {middle}H{tip}m{-barb} {-barb}l{barb} {barb}l{-barb} {barb}"
        line.fill(0, (left, 0, width, line.height))
        arrow = vector(width, line.height, f'<path d="{path}" {ink(color, size * 0.11)}/>')
        line.blit(arrow, (left, 0), special_flags=OVER)
    return line
