"""The recipes of the pictures that a `Painter` stamps: lines of text, plates and small shapes."""

import math

from pygame import Surface

from prismcade.core.shell import theme
from prismcade.core.shell.paint import lettering, pixels
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.fonts import Fonts, missing
from prismcade.core.shell.paint.pixels import Rgba, ink, mix, rgba, vector
from prismcade.core.shell.paint.sprites import Sprites
from prismcade.core.sim.model.canvas import Point

#: The work of setting a letter. The font keeps only the common ones drawn.
_LETTER, _RARE_LETTER, _NEON_LETTER = 10_000, 150_000, 300_000


def line(sprites: Sprites, text: str, size: float, color: Rgba, fonts: Fonts) -> Surface:
    _prepare(sprites, text, fonts)
    return typeset.render(text, size, color, fonts)


def neon_line(
    sprites: Sprites, text: str, size: float, color: Rgba, glow: bool, fonts: Fonts
) -> Surface:
    _prepare(sprites, text, fonts)
    sprites.cache.work += len(text) * _NEON_LETTER
    return typeset.render_neon(text, size, color, glow, fonts)


def _prepare(sprites: Sprites, text: str, fonts: Fonts) -> None:
    sprites.cache.work += sum(_LETTER if letter.isascii() else _RARE_LETTER for letter in text)
    if problem := missing(fonts, text):
        sprites.report_once("letters", problem)


def neon(cache: Cache, text: str, size: int, color: Rgba, glow: bool) -> Surface:
    cache.work += len(text) * _NEON_LETTER
    return lettering.letter(text, size, color, glow)


def _frame(width: int, height: int, stroke: float, corner: float) -> str:
    inset = stroke / 2
    size = f'width="{max(0.1, width - stroke)}" height="{max(0.1, height - stroke)}"'
    return f'rect x="{inset}" y="{inset}" {size} rx="{min(corner, width / 2, height / 2)}"'


def rounded(width: int, height: int, color: Rgba, stroke: int, corner: float) -> Surface:
    return vector(width, height, f"<{_frame(width, height, stroke, corner)} {ink(color, stroke)}/>")


def disc(radius: float, color: Rgba, stroke: float) -> Surface:
    half = math.ceil(radius) + 1
    shape = f'circle cx="{half}" cy="{half}" r="{radius - stroke / 2}"'
    return vector(2 * half, 2 * half, f"<{shape} {ink(color, stroke)}/>")


def outline(
    width: int, height: int, points: tuple[Point, ...], color: Rgba, stroke: float
) -> Surface:
    listed = " ".join(f"{x},{y}" for x, y in points)
    return vector(width, height, f'<polygon points="{listed}" {ink(color, stroke)}/>')


def plate(width: int, height: int, color: Rgba, lit: bool, scale: float) -> Surface:
    stroke = max(1, round((2.2 if lit else 1.3) * scale))
    frame, base = _frame(width, height, stroke, 10 * scale), rgba(theme.PANEL)
    top, bottom = (
        pixels.code(mix(base, color, it))[:7] for it in ((0.14, 0.02) if lit else (0.1, 0))
    )
    plate = vector(
        width,
        height,
        f'<linearGradient id="face" gradientUnits="userSpaceOnUse" x1="0" y1="0" x2="0" '
        f'y2="{height}"><stop offset="0" stop-color="{top}"/><stop offset="1" '
        f'stop-color="{bottom}"/></linearGradient><{frame} fill="url(#face)" fill-opacity="0.97"/>'
        f"<{frame} {ink(color, stroke)}/>",
    )
    return pixels.halo(plate, max(2, round(16 * scale)), color, 0.7, 0.2) if lit else plate
