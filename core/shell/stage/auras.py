"""An aura, and the arrow that points to it while it is out of view."""

import math

import pygame
from pygame import Vector2

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.outlines import curve
from prismcade.core.shell.stage.geometry import Figure
from prismcade.core.sim.model.definitions import VIEW

#: How far arrows keep from the edges. Games put their HUDs along the top and bottom.
_SIDE, _TOP, _BOTTOM = 56, 200, 100
_BADGE = 22


def draw_aura(pen: Painter, figure: Figure, time: float, rich: bool) -> None:
    radius = min(figure.radius * figure.body.sprite_scale, 400 * pen.scale)
    if not pen.surface.get_rect().inflate(6 * radius, 6 * radius).collidepoint(figure.x, figure.y):
        return
    strength = (0.5 + 0.1 * math.sin(time * 3)) * figure.opacity
    size = round(radius / pen.scale / 4) * 4 * 2.6
    pen.glow(figure.x / pen.scale, figure.y / pen.scale, size, pixels.code(figure.color), strength)
    color = pixels.mix(pixels.BLACK, figure.color, 0.85 * figure.opacity)
    for reach, speed, dashes in ((1.35, 50, 3), (1.55, -32, 5)) if rich else ():
        for dash in range(dashes):
            turn = time * speed + dash * 360 / dashes
            line = curve(figure.x, figure.y, radius * reach, turn, 220 / dashes)
            pygame.draw.aalines(pen.surface, color, False, line)


def draw_arrows(pen: Painter, figures: list[Figure], time: float) -> None:
    middle = Vector2(VIEW) / 2
    taken: list[Vector2] = []
    for figure in figures:
        away, radius = Vector2(figure.x, figure.y) / pen.scale - middle, figure.radius / pen.scale
        if abs(away.x) < middle.x + radius and abs(away.y) < middle.y + radius:
            continue
        place = _on_rim(away)
        for turn in range(1, 90):
            if all(place.distance_to(other) > 2 * _BADGE + 4 for other in taken):
                break
            place = _on_rim(away.rotate(turn * (-1) ** turn))
        taken.append(place)
        color, way = pixels.code(figure.color), away.normalize()
        reach = _BADGE + 19 + round(3 * math.sin(time * 6))
        tip = [place + way * reach, *(place + way.rotate(it) * (reach - 13) for it in (24, -24))]
        pen.polygon([(x, y) for x, y in tip], color)
        pen.circle(place.x, place.y, _BADGE, pixels.fade(theme.BACKGROUND, 0.85))
        pen.circle(place.x, place.y, _BADGE, color, 2)
        pen.picture(figure.body, place.x, place.y, 30)


def _on_rim(way: Vector2) -> Vector2:
    middle = Vector2(VIEW) / 2
    across, down = middle.x - _SIDE, middle.y - (_TOP if way.y < 0 else _BOTTOM)
    return middle + way / max(abs(way.x) / across, abs(way.y) / down)
