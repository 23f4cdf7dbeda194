"""The zones of danger that announce attacks."""

import math

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import Arc, Path
from prismcade.core.shell.paint.pixels import BLACK, WHITE, faded, mix, vivid
from prismcade.core.shell.paint.sections import band, glow, mirrored, stroked
from prismcade.core.shell.stage.geometry import Figure, fill, trace
from prismcade.core.sim.physics import layout as c

_STRIPE, _MOST_STRIPES = 36, 6


def draw_zone(pen: Painter, figure: Figure, rich: bool) -> None:
    """A warning's floor, which goes under the entities so that it hides nobody."""
    strength = figure.opacity * min(1, 0.4 + figure.age * 6)
    if rich:
        fill(pen, figure, vivid(figure.color), 0.16 * strength)
    fill(pen, figure, figure.color, 0.3 * strength, figure.progress)
    if rich:
        _hatch(pen, figure, 0.5 * strength)


def _hatch(pen: Painter, figure: Figure, strength: float) -> None:
    """Stripes tell the inside of a zone from the outside, where its hue cannot."""
    half, pale = 0.75 * pen.scale, vivid(figure.color)
    line = stroked(2 * half, faded(pale, strength))
    if figure.shape == c.BEAM:
        if figure.radius >= 6 * pen.scale:
            turn, reach = math.radians(figure.angle), figure.radius
            dx, dy = reach * math.cos(turn), reach * math.sin(turn)
            for share in _stripes(figure.length, pen.scale * 2):
                x, y = figure.along(share)
                pen.add(Path(((x + dy, y - dx), (x + dx, y + dy), (x - dy, y + dx)), line))
    elif figure.shape == c.RECT:
        for share in _stripes(min(figure.width, figure.height) / 2, pen.scale):
            pen.add(Path(figure.corners(share), line, True))
    else:
        inner, depth = figure.inner, figure.radius - figure.inner
        for share in _stripes(depth, pen.scale):
            radius = inner + depth * share
            ring = band(radius - half, radius + half, pale, strength)
            pen.add(Arc(figure.x, figure.y, ring, figure.angle, figure.opening))


def _stripes(length: float, scale: float) -> list[float]:
    count = min(int(length / (_STRIPE * scale)), _MOST_STRIPES + 1)
    return [number / count for number in range(1, count)]


def draw_zone_edge(pen: Painter, figure: Figure, rich: bool) -> None:
    """A warning's outline and the front of its filling, which go over any crowd.

    The outline is pale on a dark rim, so it stands out whatever its hue looks like.
    """
    progress, color, scale = figure.progress, figure.color, pen.scale
    pale = mix(color, WHITE, 0.5 + 0.4 * progress**3)
    strength = figure.opacity * min(1, 0.5 + figure.age * 4)
    narrow = figure.shape == c.BEAM and figure.radius < 6 * scale
    half = max(0.1, (0.6 if narrow else 1.25) * scale - 0.5)
    line = [(-half, pale, strength), (half, pale, strength)]
    if not rich:
        trace(pen, figure, [(-half - 1, pale, 0), *line, (half + 1, pale, 0)])
        return
    inside = glow(-half - 1, -8 * scale, color, 0.6 * strength)[::-1]
    rim = half + 1 + 1.5 * scale
    dark = [] if narrow else [(half + 1, BLACK, 0.8 * strength), (rim, BLACK, 0.7 * strength)]
    outside = glow(half + 1 if narrow else rim + 1, 9 * scale, color, 0.4 * strength)
    if not narrow:
        front = mix(color, WHITE, 0.3)
        trace(
            pen,
            figure,
            mirrored([(0.3 * scale, front, 0.8), (0.3 * scale + 1, front, 0)]),
            progress,
        )
    trace(pen, figure, [*inside, *line, *dark, *outside])
