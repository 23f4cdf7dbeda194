"""Beams, arcs, rectangles and large circles as light, and the danger zones that announce them."""

import math
from typing import NamedTuple

import pygame

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.outlines import band, curve, strip
from prismcade.core.shell.paint.pixels import BLACK, WHITE, Rgba, faded, mix, stamp, wash
from prismcade.core.shell.paint.sprites import Look
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.values import SHAPES
from prismcade.core.sim.physics import layout as c

#: An arc that lives no longer than this is a swing, and is drawn as one.
_SWING = 0.45
_LONGEST = 9000


class Figure(NamedTuple):
    """One entity, in the surface's pixels."""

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

    @property
    def progress(self) -> float:
        return min(1, max(0, self.age / max(self.lifetime, STEP)))

    @property
    def inner(self) -> float:
        return max(0, self.radius - self.width) if self.shape == c.ARC and self.width else 0

    @property
    def end(self) -> Point:
        turn = math.radians(self.angle)
        return self.x + self.length * math.cos(turn), self.y + self.length * math.sin(turn)

    def outline(self, grown: float = 0, share: float = 1) -> list[Point]:
        """Its edge, moved out by `grown`; or that of a share of it, from where it starts."""
        if self.shape == c.RECT:
            across, down = self.width / 2 * share + grown, self.height / 2 * share + grown
            return strip((self.x - across, self.y), (self.x + across, self.y), down)
        if self.shape == c.BEAM:
            end, half = self._replace(length=self.length * share).end, self.radius + grown
            return curve(*end, half, self.angle, 180) + curve(
                self.x, self.y, half, self.angle + 180, 180
            )
        outer = self.inner + (self.radius - self.inner) * share + grown
        inner = self.inner - grown if self.inner else 0
        return band(self.x, self.y, inner, outer, self.angle, self.opening)

    def loops(self, grown: float = 0, share: float = 1) -> list[list[Point]]:
        """The outline as closed lines, the outer first: a whole ring has two, and no seam."""
        if not (self.inner and self.opening >= 360):
            return [self.outline(grown, share)]
        radii = self.inner + (self.radius - self.inner) * share + grown, self.inner - grown
        return [curve(self.x, self.y, radius, 0, 360) for radius in radii]


def draw_figure(pen: Painter, figure: Figure, rich: bool) -> None:
    """`rich` adds the soft light round it."""
    figure = figure._replace(length=min(figure.length, _LONGEST))
    if figure.shape == c.RECT:
        _rect(pen, figure)
    elif figure.shape == c.BEAM and figure.body.sprite not in SHAPES:
        _stretched_beam(pen, figure)
    elif figure.shape == c.BEAM:
        _beam(pen, figure, rich)
    elif not figure.inner and figure.opening < 360 and figure.lifetime <= _SWING:
        _swing(pen, figure)
    else:
        _arc(pen, figure, rich)


def draw_zone(pen: Painter, figure: Figure, rich: bool) -> None:
    """A warning's floor, which goes under the entities so that it hides nobody."""
    figure = figure._replace(length=min(figure.length, _LONGEST))
    strength = figure.opacity * min(1, 0.4 + figure.age * 6)
    if rich:
        wash(pen.surface, figure.outline(), faded(figure.color, 0.16 * strength))
    wash(pen.surface, figure.outline(0, figure.progress), faded(figure.color, 0.3 * strength))


def draw_zone_edge(pen: Painter, figure: Figure, rich: bool) -> None:
    """A warning's outline and the front of its filling, which go over any crowd."""
    figure = figure._replace(length=min(figure.length, _LONGEST))
    progress = figure.progress
    color = mix(figure.color, WHITE, 0.15 + 0.55 * progress**3)
    color = mix(BLACK, color, 0.5 + 0.5 * figure.opacity * min(1, figure.age * 8))
    narrow = figure.shape == c.BEAM and figure.radius < 6 * pen.scale
    if rich and not narrow:
        _trace(pen, figure, BLACK, 5)
        front = mix(BLACK, figure.color, 0.8)
        pygame.draw.aalines(pen.surface, front, True, figure.loops(0, progress)[0])
    _trace(pen, figure, color, 1 if narrow else 2.5)


def _trace(pen: Painter, figure: Figure, color: Rgba, width: float) -> None:
    """A smooth line along its edge: a plain one, with a soft hairline on either side."""
    thick = width * pen.scale - 1
    if thick >= 1:
        for loop in figure.loops():
            pygame.draw.lines(pen.surface, color, True, loop, round(thick))
    for grown in (-thick / 2, thick / 2) if thick > 0 else (0,):
        for loop in figure.loops(grown):
            pygame.draw.aalines(pen.surface, color, True, loop)


def _rect(pen: Painter, figure: Figure) -> None:
    size = (max(1, round(it * figure.body.sprite_scale)) for it in (figure.width, figure.height))
    look = Look(tint=figure.tint, opacity=round(figure.opacity * 16) / 16)
    width, height = size
    if max(width, height) <= 2 * pen.surface.width and pen.sprites.fits(width, height):
        stamp(pen.surface, pen.sprites.get(figure.body, width, height, look), figure.x, figure.y)
    else:
        wash(pen.surface, figure.outline(), faded(figure.color, 0.8 * figure.opacity))


def _stretched_beam(pen: Painter, figure: Figure) -> None:
    look = Look(round(figure.angle) % 360, tint=figure.tint, opacity=round(figure.opacity, 1))
    size = max(8, round(figure.length / 8) * 8), max(1, round(2 * figure.radius))
    middle = figure._replace(length=figure.length / 2).end
    stamp(pen.surface, pen.sprites.get(figure.body, *size, look), *middle)


def _beam(pen: Painter, figure: Figure, rich: bool) -> None:
    color, strength = figure.color, figure.opacity
    hum = 1 + 0.12 * math.sin(figure.age * 40)
    if rich and figure.body.glow:
        for grown, alpha in ((11, 0.06), (7, 0.1), (3.5, 0.2)):
            outline = figure.outline(grown * pen.scale * hum)
            wash(pen.surface, outline, faded(color, alpha * strength * figure.body.glow))
    wash(pen.surface, figure.outline(), faded(color, 0.85 * strength))
    core, hot = figure.outline(-0.62 * figure.radius), faded(mix(color, WHITE, 0.85), strength)
    wash(pen.surface, core, hot)
    if strength > 0.9:
        pygame.draw.aalines(pen.surface, hot, True, core)


def _swing(pen: Painter, figure: Figure) -> None:
    """A crescent that crosses the opening, thickest at its leading edge, and fades."""
    progress = figure.progress
    swept = figure.opening * min(1, 0.3 + progress * 2.2)
    strength = figure.opacity * min(1, 2.2 * (1 - progress) + 0.1)
    start = figure.angle - figure.opening / 2
    shares = [n / 20 for n in range(21)]
    rays = [pygame.Vector2(figure.radius, 0).rotate(start + swept * it) for it in shares]
    rim = [(figure.x + x, figure.y + y) for x, y in rays]
    hot = mix(figure.color, WHITE, 0.85)
    layers = [(0.75 * 0.78**n, figure.color, 0.07 + 0.06 * n) for n in range(6)]
    for depth, color, alpha in (*layers, (0.11, hot, 0.95)):
        inside = [
            ray * (1 - depth * math.sin(math.pi * share**2.2) ** 0.8 * (share < 1))
            for ray, share in zip(rays, shares, strict=True)
        ]
        blade = rim + [(figure.x + x, figure.y + y) for x, y in reversed(inside)]
        wash(pen.surface, blade, faded(color, alpha * strength))
    if strength > 0.7:
        pygame.draw.aalines(pen.surface, hot, False, rim[4:])


def _arc(pen: Painter, figure: Figure, rich: bool) -> None:
    color, scale, hot = figure.color, pen.scale, mix(figure.color, WHITE, 0.75)
    strength = figure.opacity * min(1, 0.35 + (figure.lifetime - figure.age) * 5)
    inner, outer = figure.inner, figure.radius
    depth = outer - inner

    def ring(start: float, end: float, shade: Rgba, alpha: float, opening: float = 1) -> None:
        opening = figure.opening * (opening if figure.opening < 360 else 1)
        outline = band(figure.x, figure.y, max(0, start), end, figure.angle, opening)
        wash(pen.surface, outline, faded(shade, alpha * strength))

    if rich and figure.body.glow:
        for grown, alpha in ((11 * scale, 0.1), (5 * scale, 0.2)):
            ring(max(inner, outer - 40 * scale) - grown, outer + grown, color, alpha)
    if inner:
        ring(inner, outer, color, 0.85)
        ring(inner + depth * 0.45, outer - depth * 0.15, hot, 0.9)
    elif figure.opening < 360:
        ring(0, outer, color, 0.5)
        # Tongues that reach out from the source, as in a breath of fire.
        for number, (reach, opening) in enumerate(((0.85, 0.75), (0.62, 0.5), (0.4, 0.28))):
            flicker = 1 + 0.08 * math.sin(figure.age * 17 + number * 2)
            ring(0, outer * reach * flicker, mix(color, hot, number / 2), 0.45, opening)
    elif figure.body.sprite != "ring" or figure.shape == c.ARC:
        ring(0, outer, color, 0.22)
    if strength > 0.7:
        _trace(pen, figure, mix(color, WHITE, 0.25), 1 if inner else 2.5)
