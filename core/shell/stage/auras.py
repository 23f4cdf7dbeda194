"""An aura, and the arrow that points to it while it is out of view."""

import math

from pygame import Vector2

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter, pixels
from prismcade.core.shell.paint.drawlist import Arc
from prismcade.core.shell.paint.sections import stroked
from prismcade.core.shell.stage.geometry import Figure

#: How far arrows keep from the edges. Games put their HUDs along the top and bottom.
_SIDE, _TOP, _BOTTOM = 56, 200, 100
_BADGE = 22
#: Of an arrow's three corners, the angle from its way and how far behind its tip each lies.
_CHEVRON = (19, 10), (0, 2), (-19, 10)


def draw_aura(pen: Painter, figure: Figure, time: float, rich: bool, light: float) -> None:
    radius, x, y = (
        min(figure.radius * figure.body.sprite_scale, 400 * pen.scale),
        figure.x,
        figure.y,
    )
    left, top, right, bottom = pen.edges
    if not (
        left - 3 * radius < x < right + 3 * radius and top - 3 * radius < y < bottom + 3 * radius
    ):
        return
    strength = (0.5 + 0.1 * math.sin(time * 3)) * figure.opacity * light
    size = round(radius / pen.scale / 4) * 4 * 2.6
    pen.owner = figure.body.id
    pen.glow(*pen.logical(x, y), size, pixels.code(figure.color), round(strength * 32) / 32)
    pen.owner = None
    line = stroked(1.5 * pen.scale, pixels.faded(figure.color, 0.85 * figure.opacity * light))
    for reach, speed, dashes in ((1.35, 50, 3), (1.55, -32, 5)) if rich else ():
        section = [(radius * reach + offset, color, opacity) for offset, color, opacity in line]
        for dash in range(dashes):
            pen.add(Arc(x, y, section, time * speed % 360 + dash * 360 / dashes, 220 / dashes))


def draw_arrows(pen: Painter, world: Painter, figures: list[Figure], time: float) -> None:
    """`world` is the pen that the figures were laid out for."""
    middle, (left_edge, top_edge, right_edge, _) = Vector2(pen.view) / 2, world.edges
    scale = (right_edge - left_edge) / pen.view[0]
    taken: list[Vector2] = []
    for figure in figures:
        away = Vector2(figure.x - left_edge, figure.y - top_edge) / scale - middle
        radius = figure.radius / scale
        if abs(away.x) < middle.x + radius and abs(away.y) < middle.y + radius:
            continue
        place = _on_rim(middle, away)
        for turn in range(1, 90):
            if all(place.distance_to(other) > 2 * _BADGE + 4 for other in taken):
                break
            place = _on_rim(middle, away.rotate(turn * (-1) ** turn))
        taken.append(place)
        color, way = pixels.code(figure.color), away.normalize()
        reach = _BADGE + 19 + round(3 * math.sin(time * 6))
        left, tip, right = (place + way.rotate(turn) * (reach - back) for turn, back in _CHEVRON)
        pen.line(left.x, left.y, tip.x, tip.y, color, 4)
        pen.line(right.x, right.y, tip.x, tip.y, color, 4)
        pen.circle(place.x, place.y, _BADGE, pixels.fade(theme.BACKGROUND, 0.85))
        pen.circle(place.x, place.y, _BADGE, color, 2)
        pen.picture(figure.body, place.x, place.y, 30)


def _on_rim(middle: Vector2, way: Vector2) -> Vector2:
    across, down = middle.x - _SIDE, middle.y - min(_TOP if way.y < 0 else _BOTTOM, middle.y * 0.6)
    return middle + way / max(abs(way.x) / across, abs(way.y) / down)
