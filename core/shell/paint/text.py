"""Running text: measured, wrapped and rendered at the window's own resolution."""

import bisect
import math
import re
from functools import lru_cache

import pygame
from pygame import Surface

from prismcade.core.shell.paint.breaks import (
    NO_BREAK_SPACES,
    SOFT_HYPHEN,
    ZERO_WIDTH_SPACE,
    breaks,
)
from prismcade.core.shell.paint.faces import MEASURED_AT, stock
from prismcade.core.shell.paint.fonts import Fonts, current, runs
from prismcade.core.shell.paint.lettering import can_letter, lettered_width
from prismcade.core.shell.paint.pixels import (
    BLACK,
    OVER,
    WHITE,
    Rgba,
    blank,
    halo,
    mix,
    multiplied,
)

_LONGEST, _MOST_LINES, _WIDEST = 400, 64, 16_000
#: How far a line's baseline is under its middle, and how far its letters reach from that.
_BASELINE, _REACH, _REACH_WITH_ACCENTS = 0.29, 0.5, 0.72
_UNPRINTABLE = {it: it for it in NO_BREAK_SPACES} | dict.fromkeys(
    f"{SOFT_HYPHEN}{ZERO_WIDTH_SPACE}\u200c\u200d\u2060", ""
)
_SPACES = re.compile(rf"[^\S{NO_BREAK_SPACES}]+")


def printable(text: str, longest: int = _LONGEST) -> str:
    """One line that the font can take, whatever a mod wrote."""
    text = text[:longest]
    if text.isprintable():
        return text
    return "".join(it if it.isprintable() else _UNPRINTABLE.get(it, " ") for it in text)


@lru_cache(maxsize=4096)
def _unit_width(fonts: Fonts, text: str) -> float:
    parts = runs(fonts, printable(text))
    return sum((face or stock()).width(part, MEASURED_AT) for face, part in parts) / MEASURED_AT


def measure(text: str, size: float) -> float:
    return _unit_width(current(), text) * size


def in_strokes(capitals: str) -> bool:
    """Whether a title is set in the neon lettering, and not in the font."""
    return can_letter(capitals) and not current().titles


def title_width(capitals: str, size: float) -> float:
    return (lettered_width if in_strokes(capitals) else measure)(capitals, size)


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
    """How many of its letters fit."""
    ends = range(1, min(len(text), _LONGEST) + 1)
    return bisect.bisect(ends, width, key=lambda end: measure(text[:end], size))


def wrap(text: str, size: float, width: float) -> tuple[str, ...]:
    """Lines that fit a width. A word that is too long for one, such as a path, is cut.

    They stop where no screen could hold more.
    """
    return _wrap(current(), text, size, width)


@lru_cache(maxsize=512)
def _wrap(_fonts: Fonts, text: str, size: float, width: float) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text[:20_000].splitlines():
        rest = _SPACES.sub(" ", paragraph).strip(" ")
        while len(lines) < _MOST_LINES:
            end = _first_line(rest, size, width)
            lines.append(_ended(rest, end))
            if not (rest := rest[end:].lstrip(" ")):
                break
    return tuple(lines)


def _ended(text: str, end: int) -> str:
    line = text[:end]
    return f"{line[:-1]}-" if end < len(text) and line.endswith(SOFT_HYPHEN) else line


def _first_line(text: str, size: float, width: float) -> int:
    """Its length. No more is measured than about fits, however long the text is."""
    most = 25
    while measure(text[:most], size) <= width:
        if len(text) <= most:
            return len(text)
        if most >= _LONGEST:
            break
        most *= 2
    ends = [it for it in breaks(text[: most + 2]) if 0 < it <= most] if text else []
    fit = bisect.bisect(ends, width, key=lambda end: measure(_ended(text, end), size))
    return ends[fit - 1] if fit else max(1, _fitting(text[:most], size, width))


def render(text: str, size: float, color: Rgba, fonts: Fonts | None = None) -> Surface:
    """One line, on a dark edge that keeps it legible on a busy field."""
    face, drop = _letters(fonts or current(), text, size), _drop(size)
    surface = blank(face.width + 2 * drop, face.height + 2 * drop)
    # Dark text lies on something bright, where that edge would only smear it.
    if max(color[:3]) > 96:
        shadow = multiplied(face, BLACK, 0.6)
        around = (0, drop), (drop, 0), (2 * drop, drop), (drop, 2 * drop), (2 * drop, 2 * drop)
        surface.fblits([(shadow, place) for place in around], OVER)
    surface.blit(multiplied(face, color), (drop, drop), special_flags=OVER)
    return surface


def render_neon(text: str, size: float, color: Rgba, glow: bool, fonts: Fonts) -> Surface:
    """One line in the look of the neon lettering: a tube of colour round a pale core."""
    face, tube = _letters(fonts, text, size), size * 0.012
    edge = tube + max(1, size * (0.035 if glow else 0.06))
    margin = math.ceil(edge)
    surface = blank(face.width + 2 * margin, face.height + 2 * margin)
    middle = pygame.Vector2(margin)
    for shade, opacity, reach in ((BLACK, 0.3, edge), (color, 1 if tube >= 0.5 else 0, tube)):
        layer, turns = multiplied(face, shade, opacity), range(0, 360, 45)
        places = [round(middle + pygame.Vector2(reach, 0).rotate(it)) for it in turns]
        surface.fblits([(layer, place) for place in places], OVER)
    core = multiplied(face, mix(color, WHITE, 0.6) if glow else color)
    surface.blit(core, (margin, margin), special_flags=OVER)
    return halo(surface, max(2, int(size / 3)), color, 1, 0.2) if glow else surface


def _letters(fonts: Fonts, text: str, size: float) -> Surface:
    """In white, with the line's middle at the picture's."""
    # Set large and reduced, letters keep the spacing that they were measured with.
    large, unit = max(1, round(max(size, min(3 * size, MEASURED_AT)))), _unit_width(fonts, text)
    plain = text.isascii() and not fonts.chosen
    half = math.ceil(size * (_REACH if plain else _REACH_WITH_ACCENTS))
    if not 0 < unit * large < _WIDEST:
        return blank(min(unit * size, _WIDEST), 1)
    # The baseline falls between two rows of pixels, which keeps it sharp.
    baseline = round((half + round(size * _BASELINE)) * large / size)
    faces = [(face or stock(), part) for face, part in runs(fonts, printable(text))]
    parts = [(*face.set(part, large), face.thin) for face, part in faces]
    width = min(sum(it[0].width for it in parts), 2 * _WIDEST)
    line, left = blank(width, round(2 * half * large / size)), 0
    line.fill((255, 255, 255, 0))
    for picture, ascent, thin in parts:
        top, step = baseline - ascent, round(large / 60) * thin
        places = {(left, top), (left + step, top), (left, top - step)}
        line.fblits([(picture, place) for place in places], pygame.BLEND_RGBA_MAX)
        left += picture.width
    return pygame.transform.smoothscale(line, (max(1, round(unit * size)), 2 * half)).premul_alpha()
