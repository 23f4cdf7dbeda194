"""Beams, arcs, rectangles and large circles as light, and the danger zones that announce them."""

import math
from typing import NamedTuple

import pygame

from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import band, curve, strip
from prismcade.core.shell.paint.pixels import WHITE, Rgba, faded, mix, stamp, wash
from prismcade.core.shell.paint.sprites import Look
from prismcade.core.sim import columns as c
from prismcade.core.sim.canvas import Point
from prismcade.core.sim.definitions import Body
from prismcade.core.sim.values import SHAPES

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
        return min(1, max(0, self.age / max(self.lifetime, c.STEP)))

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


def draw_warning(pen: Painter, figure: Figure, rich: bool) -> None:
    figure = figure._replace(length=min(figure.length, _LONGEST))
    progress, strength = figure.progress, figure.opacity * min(1, 0.4 + figure.age * 6)
    if rich:
        # Darkening what is under it keeps the zone distinct over a bright crowd.
        ground = mix(figure.color, (0, 0, 0, 255), 0.55)
        wash(pen.surface, figure.outline(), faded(ground, 0.36 * strength))
    wash(pen.surface, figure.outline(0, progress), faded(figure.color, 0.3 * strength))
    edge = mix(figure.color, WHITE, 0.15 + 0.55 * progress**3)
    edge = mix((0, 0, 0, 255), edge, strength)
    for loop in _loops(figure):
        if figure.shape != c.BEAM or figure.radius > 5 * pen.scale:
            pygame.draw.lines(pen.surface, (0, 0, 0), True, loop, round(5 * pen.scale))
            pygame.draw.lines(pen.surface, edge, True, loop, max(1, round(2 * pen.scale)))
        pygame.draw.aalines(pen.surface, edge, True, loop)


def _loops(figure: Figure) -> list[list[Point]]:
    """A whole ring's outline is two circles, with no seam between them."""
    if figure.inner and figure.opening >= 360:
        return [curve(figure.x, figure.y, it, 0, 360) for it in (figure.inner, figure.radius)]
    return [figure.outline()]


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
    layers = (0.8, figure.color, 0.1), (0.55, figure.color, 0.2), (0.3, figure.color, 0.45)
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
    color, scale = figure.color, pen.scale
    left = figure.lifetime - figure.age
    strength = figure.opacity * min(1, 0.35 + left * 5)

    def ring(inner: float, outer: float, shade: Rgba, alpha: float) -> None:
        outline = band(figure.x, figure.y, max(0, inner), outer, figure.angle, figure.opening)
        wash(pen.surface, outline, faded(shade, alpha * strength))

    depth = figure.radius - figure.inner
    if figure.shape == c.ARC or figure.body.sprite != "ring":
        ring(figure.inner, figure.radius, color, 0.5 if figure.inner else 0.24)
    if rich:
        ring(figure.radius - min(depth * 0.5, 26 * scale), figure.radius + 8 * scale, color, 0.13)
        ring(figure.radius - min(depth * 0.3, 11 * scale), figure.radius + 4 * scale, color, 0.26)
    hot = mix(color, WHITE, 0.6)
    ring(figure.radius - 2.5 * scale, figure.radius, hot, 1)
    if strength > 0.9:
        for loop in _loops(figure):
            pygame.draw.aalines(pen.surface, mix(color, WHITE, 0.3), True, loop)
