"""Beams, arcs, rectangles and large circles as light."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import Arc, Path, Ribbon, Stamp, Stop
from prismcade.core.shell.paint.outlines import sector
from prismcade.core.shell.paint.pixels import WHITE, Rgba, faded, mix, vivid
from prismcade.core.shell.paint.sections import band, glow, mirrored
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.values import SHAPES
from prismcade.core.sim.physics import layout as c

#: An arc that lives no longer than this is a swing, and is drawn as one.
_SWING = 0.45
_ALONG = np.linspace(0, 1, 33)
#: A swing's depth along it, which is greatest near its leading edge.
_BLADE = np.sin(np.pi * _ALONG**2.2).clip(0) ** 0.8 + 0.02


class Figure(NamedTuple):
    """One entity, in the frame's pixels."""

    body: Body
    shape: int
    x: float
    y: float
    angle: float
    radius: float
    width: float
    height: float
    length: float
    opening: float
    color: Rgba
    tint: Rgba
    opacity: float
    age: float
    lifetime: float
    frame: int = 0

    @property
    def progress(self) -> float:
        return min(1, max(0, self.age / max(self.lifetime, STEP)))

    @property
    def inner(self) -> float:
        return max(0, self.radius - self.width) if self.shape == c.ARC and self.width else 0

    def along(self, share: float) -> Point:
        turn, length = math.radians(self.angle), self.length * share
        return self.x + length * math.cos(turn), self.y + length * math.sin(turn)

    def corners(self, share: float = 1) -> list[Point]:
        x, y, across, down = self.x, self.y, self.width / 2 * share, self.height / 2 * share
        return [
            (x - across, y - down),
            (x + across, y - down),
            (x + across, y + down),
            (x - across, y + down),
        ]


def fill(pen: Painter, figure: Figure, color: Rgba, opacity: float, share: float = 1) -> None:
    """Fill it, or a share of it from where it starts."""
    if figure.shape == c.RECT:
        depth = min(figure.width, figure.height) / 2 * share
        pen.add(Path(figure.corners(share), band(-depth, 0, color, opacity)[1:], True))
    elif figure.shape == c.BEAM:
        section = mirrored(band(0, figure.radius, color, opacity)[1:])
        pen.add(Path(((figure.x, figure.y), figure.along(share)), section))
    else:
        inner = figure.inner
        section = band(inner, inner + (figure.radius - inner) * share, color, opacity)
        pen.add(Arc(figure.x, figure.y, section, figure.angle, figure.opening))


def trace(pen: Painter, figure: Figure, section: Sequence[Stop], share: float = 1) -> None:
    """Follow its edge, or that of a share of it. Offsets below 0 lie inside."""
    x, y, inner = figure.x, figure.y, figure.inner
    outer = inner + (figure.radius - inner) * share

    def around(radius: float, way: int = 1) -> list[Stop]:
        return [(max(0, radius + way * at), color, opacity) for at, color, opacity in section]

    if figure.shape == c.RECT:
        pen.add(Path(figure.corners(share), section, True))
    elif figure.shape == c.BEAM:
        pen.add(Path(((x, y), figure.along(share)), mirrored(around(figure.radius))))
    elif figure.opening < 360:
        pen.add(Path(sector(x, y, inner, outer, figure.angle, figure.opening), section, True))
    else:
        pen.add(Arc(x, y, around(outer)))
        if inner and share == 1:
            pen.add(Arc(x, y, around(inner, -1)))


def draw_figure(pen: Painter, figure: Figure, rich: bool) -> None:
    """`rich` adds the soft light round it."""
    if figure.shape == c.RECT:
        _rect(pen, figure)
    elif figure.shape == c.BEAM and figure.body.sprite not in SHAPES:
        size = max(8, round(figure.length / 8) * 8), max(1, round(2 * figure.radius))
        _stamp(pen, figure, size, figure.along(0.5), round(figure.angle) % 360)
    elif figure.shape == c.BEAM:
        _beam(pen, figure, rich)
    elif not figure.inner and figure.opening < 360 and figure.lifetime <= _SWING:
        _swing(pen, figure)
    else:
        _arc(pen, figure, rich)


def _stamp(pen: Painter, figure: Figure, size: tuple[int, int], at: Point, angle: float) -> None:
    body, color = figure.body, faded(figure.tint, round(figure.opacity * 16) / 16)
    picture, angle = pen.sprites.turned(body, *size, figure.frame, angle)
    pen.add(Stamp(picture, *at, color, angle, False, body.id))


def _rect(pen: Painter, figure: Figure) -> None:
    scale = figure.body.sprite_scale
    width, height = max(1, round(figure.width * scale)), max(1, round(figure.height * scale))
    if max(width, height) <= 2 * pen.frame.width and pen.sprites.fits(width, height):
        _stamp(pen, figure, (width, height), (figure.x, figure.y), 0)
    else:
        fill(pen, figure, figure.color, 0.8 * figure.opacity)


def _beam(pen: Painter, figure: Figure, rich: bool) -> None:
    color, strength, radius = figure.color, figure.opacity, max(figure.radius, 0.75)
    hot = mix(color, WHITE, 0.88)
    side = [
        (radius * 0.3, hot, strength),
        (min(radius * 0.65, radius - 0.5), mix(color, WHITE, 0.2), 0.92 * strength),
        (radius - 0.5, color, 0.88 * strength),
    ]
    reach = 16 * pen.scale * (1 + 0.12 * math.sin(figure.age * 40))
    if rich and figure.body.glow:
        side += glow(radius + 0.5, reach, color, min(1, 0.55 * figure.body.glow) * strength)
    else:
        side.append((radius + 0.5, color, 0))
    pen.add(Path(((figure.x, figure.y), figure.along(1)), mirrored(side)))


def _swing(pen: Painter, figure: Figure) -> None:
    """A crescent that crosses the opening, thickest at its leading edge, and fades."""
    progress, color, radius = figure.progress, figure.color, figure.radius
    swept = figure.opening * min(1, 0.3 + progress * 2.2)
    strength = figure.opacity * min(1, 2.2 * (1 - progress) + 0.1)
    turns = _ALONG * math.radians(swept) + math.radians(figure.angle - figure.opening / 2)
    ribs = np.empty((len(turns), 5))
    across, down = np.cos(turns), np.sin(turns)
    ribs[:, 0], ribs[:, 1] = figure.x + across * radius, figure.y + down * radius
    ribs[:, 2], ribs[:, 3], ribs[:, 4] = across * _BLADE, down * _BLADE, _ALONG * 3
    hot = mix(color, WHITE, 0.85)
    section = [
        (-0.8 * radius, color, 0),
        (-0.4 * radius, color, 0.3 * strength),
        (-0.14 * radius, color, 0.8 * strength),
        (-0.09 * radius, hot, 0.95 * strength),
        (-0.5, hot, 0.95 * strength),
        *glow(1.5, 9 * pen.scale, color, 0.6 * strength),
    ]
    pen.add(Ribbon(ribs, section))


def _arc(pen: Painter, figure: Figure, rich: bool) -> None:
    color, scale, hot = figure.color, pen.scale, mix(figure.color, WHITE, 0.75)
    strength = figure.opacity * min(1, 0.35 + (figure.lifetime - figure.age) * 5)
    inner, outer = figure.inner, figure.radius
    reach = 16 * scale if rich and figure.body.glow else 0

    def ring(section: list[Stop], opening: float = 1, fringe: float = 1) -> None:
        opening = figure.opening * (opening if figure.opening < 360 else 1)
        pen.add(Arc(figure.x, figure.y, section, figure.angle, opening, fringe))

    def light(start: float, reach: float) -> list[Stop]:
        return glow(start, reach, color, 0.5 * strength) if reach else [(start, color, 0)]

    if inner:
        depth = outer - inner - 1
        crest = (
            (0, color, 0.8),
            (0.35, color, 0.9),
            (0.6, hot, 0.95),
            (0.8, hot, 0.95),
            (1, color, 0.9),
        )
        body = [(inner + 0.5 + depth * at, shade, it * strength) for at, shade, it in crest]
        inside = light(max(0, inner - 0.5), -min(reach, max(0, inner - 0.5)))[::-1]
        ring([*inside, *body, *light(outer + 0.5, reach)], fringe=2 * scale)
        return
    if figure.opening < 360:
        ring(band(0, outer, color, 0.45 * strength))
        # Tongues that reach out from the source, as in a breath of fire.
        for number, (length, opening) in enumerate(((1, 0.6), (0.75, 0.35), (0.5, 0.15))):
            tip = outer * length * (0.94 + 0.06 * math.sin(figure.age * 17 + number * 2))
            shade = mix(color, hot, (number + 0.5) / 2.5)
            tongue = [
                (0, shade, 0.7 * strength),
                (tip * 0.6, shade, 0.5 * strength),
                (tip, shade, 0),
            ]
            ring(tongue, opening, min(outer * 0.08, 18 * scale))
    elif figure.body.sprite != "ring" or figure.shape == c.ARC:
        ring(band(0, outer, color, 0.22 * strength))
    edge, half = mix(vivid(color), WHITE, 0.4), max(0.1, 1.25 * scale - 0.5)
    inside = light(-half - 1, -reach / 2)[::-1]
    line = [(-half, edge, strength), (half, edge, strength)]
    trace(pen, figure, [*inside, *line, *light(half + 1, reach)])
