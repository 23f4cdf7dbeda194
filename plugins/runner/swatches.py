"""How a colour is shown: the same square and the same symbols, on the track and in the HUD."""

from __future__ import annotations

from collections.abc import Sequence

from prismcade import Canvas, Pen, World
from prismcade.plugins.runner.hues import Hue
from prismcade.plugins.runner.race import hue_named

BLACK = "#000000"
INK = "#07080d"
FAINT = "#343a52"
DIM = "#8f98b8"
WHITE = "#ffffff"


def faded(color: str, opacity: float) -> str:
    return f"{color}{round(255 * min(max(opacity, 0), 1)):02x}"


def dimmed(color: str, brightness: float) -> str:
    """Opaque, so that shapes which overlap show no seams."""
    return "#" + bytes(round(part * brightness) for part in bytes.fromhex(color[1:])).hex()


def _paled(color: str) -> str:
    return "#" + bytes(round(part * 0.72 + 71) for part in bytes.fromhex(color[1:])).hex()


def symbols(
    world: World, pen: Pen, ids: Sequence[str], x: float, y: float, size: float, tint: str = ""
) -> None:
    """The symbols of primaries side by side: in a tint, or else each in its own colour, paled so
    that red and blue stand out from black in greyscale too."""
    for index, id in enumerate(ids):
        if hue := hue_named(world, id):
            across = (index - (len(ids) - 1) / 2) * size * 1.15
            pen.sprite(id, x + across, y, size, tint=tint or _paled(hue.color))


def swatch(world: World, canvas: Canvas, hue: Hue | None, x: float, y: float, size: float) -> None:
    """A square of a colour, centred; an empty frame for none."""
    box = x - size / 2, y - size / 2, size, size
    canvas.rect(*box, hue.color if hue else FAINT, stroke=0 if hue else 2, corner=size / 6)
    if hue and canvas.symbols:
        symbols(world, canvas, hue.primaries, x, y, size * (0.38 if hue.mixes else 0.55), INK)


def plate(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    """What a part of the HUD lies on, by its middle."""
    box = x - width / 2, y - height / 2, width, height
    canvas.rect(*box, faded(INK, 0.92), corner=12)
    canvas.rect(*box, FAINT, stroke=2, corner=12)
