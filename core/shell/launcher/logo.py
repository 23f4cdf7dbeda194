"""Prismcade's name, beside a prism that splits a ray of light; or an exported game's."""

import math

from prismcade.core.exported import program
from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.paint.text import title_width

_NAME = "PRISMCADE"
SPECTRUM = (
    *("#ff4d6d", "#ff8a3d", "#ffd24a", "#a8f556", "#5dff9b"),
    *("#35e6ff", "#4d9dff", "#a07bff", "#ff4fd8"),
)


def draw_logo(pen: Painter, x: float, y: float, time: float) -> None:
    """Draw it from its left end, about 360 wide, with its middle at `y`."""
    if program().mode:
        pen.title(program().title.partition(": ")[0], x, y, 42, theme.ACCENT, "left", 356)
        return
    pen.glow(x + 28, y + 2, 60, "#6fb8ff", 0.3 + 0.05 * math.sin(time * 1.5))
    pen.line(x - 8, y + 14, x + 17, y + 3, "#ffffff", 2.5)
    for number, color in enumerate(SPECTRUM[::2]):
        spread = number - 2
        fan = [(x + 36, y + spread * 1.5), *((x + 70, y + (spread + it) * 7) for it in (-0.5, 0.5))]
        pen.polygon(fan, fade(color, 0.9))
    prism = [(x + 27, y - 22), (x + 51, y + 21), (x + 3, y + 21)]
    pen.polygon(prism, "#101a44")
    pen.polygon([(x + 15, y + 3), (x + 37, y - 4), (x + 42, y + 6)], "#ffffff70")
    pen.polygon(prism, "#dff4ff", 2.5)
    size = 42
    for number, (letter, color) in enumerate(zip(_NAME, SPECTRUM, strict=True)):
        right = x + 84 + title_width(_NAME[: number + 1], size)
        pen.title(letter, right, y, size, color, "right")
