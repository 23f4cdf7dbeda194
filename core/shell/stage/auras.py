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


def draw_aura(pen: Painter, figure: Figure, time: float, rich: bool) -> None:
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
    strength = (0.5 + 0.1 * math.sin(time * 3)) * figure.opacity
    size = round(radius / pen.scale / 4) * 4 * 2.6
    pen.owner = figure.body.id
    place = _place(pen, figure)
    pen.glow(place.x, place.y, size, pixels.code(figure.color), round(strength * 32) / 32)
    pen.owner = None
    line = stroked(1.5 * pen.scale, pixels.faded(figure.color, 0.85 * figure.opacity))
    for reach, speed, dashes in ((1.35, 50, 3), (1.55, -32, 5)) if rich else ():
        section = [(radius * reach + offset, color, opacity) for offset, color, opacity in line]
        for dash in range(dashes):
            pen.add(Arc(x, y, section, time * speed % 360 + dash * 360 / dashes, 220 / dashes))


def _place(pen: Painter, figure: Figure) -> Vector2:
    """For a pen whose origin is the view's top left."""
    return Vector2(figure.x - pen.edges[0], figure.y - pen.edges[1]) / pen.scale


def draw_arrows(pen: Painter, figures: list[Figure], time: float) -> None:
    middle = Vector2(pen.view) / 2
    taken: list[Vector2] = []
    for figure in figures:
        away, radius = _place(pen, figure) - middle, figure.radius / pen.scale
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
    across, down = middle.x - _SIDE, middle.y - (_TOP if way.y < 0 else _BOTTOM)
    return middle + way / max(abs(way.x) / across, abs(way.y) / down)
