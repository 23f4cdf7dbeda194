"""Outlines what each entity really collides with."""

import numpy as np
import pygame

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.drawlist import Path
from prismcade.core.shell.paint.outlines import curve
from prismcade.core.shell.paint.pixels import rgba
from prismcade.core.shell.paint.sections import stroked
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.physics import layout as c
from prismcade.core.sim.run import Run

_COLORS = {c.NEUTRAL: theme.GOLD, c.PLAYER: theme.GOOD, c.ENEMY: "#ffffff"}
_MOST_SIDES = 5000
_SIZES = ("radius", "width", "height", "length", "arc", "angle")


def draw_hitboxes(pen: Painter, run: Run, between: float) -> None:
    """`pen` draws in the world's coordinates."""
    _trace_walls(pen, run)
    table, top = run.table, run.table.top
    f, i = table.f, table.i
    rows = (table.live() & (i["role"][:top] != c.NO_ROLE) & (i["intangible"][:top] == 0)).nonzero()[
        0
    ]
    xs, ys = (f[f"prev_{it}"][rows] * (1 - between) + f[it][rows] * between for it in "xy")
    reach = sum(f[name][rows] for name in _SIZES[:4])
    (x, y), (width, height) = pen.origin, pen.view
    seen = abs(xs - x - width / 2) < width / 2 + reach
    seen &= abs(ys - y - height / 2) < height / 2 + reach
    rows = rows[seen]
    columns = (
        i["shape"][rows],
        i["team"][rows],
        xs[seen],
        ys[seen],
        *(f[it][rows] for it in _SIZES),
    )
    for shape, team, x, y, *sizes in zip(*(column.tolist() for column in columns), strict=True):
        _trace(pen, _outline(shape, x, y, *sizes), _COLORS[team])


def draw_outline(pen: Painter, entity: Entity, color: str) -> None:
    """Ring one entity, a little outside its shape."""
    sizes = {name: entity[name] for name in _SIZES}
    shape = record_of(entity).ints[INT_AT["shape"]]
    sizes["radius"] += 4
    _trace(pen, _outline(shape, entity.x, entity.y, *sizes.values()), color)


def _trace_walls(pen: Painter, run: Run) -> None:
    """The sides that walls in view share with what is not the same."""
    if (map := run.mode.provenance.map) is None:
        return
    size = np.array([run.mode.width, run.mode.height]) / map.walls.shape[::-1]
    left, top = np.maximum(pen.origin / size - 1, 0).astype(int).tolist()
    right, bottom = np.maximum(np.add(pen.origin, pen.view) / size + 2, 0).astype(int).tolist()
    walls = map.walls[top:bottom, left:right]
    for axis, (across, down) in enumerate(((1, 0), (0, 1))):
        for line, column in np.argwhere(np.diff(walls, axis=axis))[:_MOST_SIDES].tolist():
            x, y = ((left + column + down, top + line + across) * size).tolist()
            pen.rect(x - 1, y - 1, size[0] * across + 2, size[1] * down + 2, theme.GOLD)


def _trace(pen: Painter, points: list[Point], color: str) -> None:
    pen.add(Path([pen.at(*it) for it in points], stroked(2, rgba(color)), True))


def _outline(shape: int, x: float, y: float, *sizes: float) -> list[Point]:
    radius, width, height, length, arc, angle = sizes
    if shape == c.RECT:
        corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [(x + across * width / 2, y + down * height / 2) for across, down in corners]
    if shape == c.BEAM:
        tip = pygame.Vector2(x, y) + pygame.Vector2(length, 0).rotate(angle)
        return [*curve(x, y, radius, angle + 180, 180), *curve(tip.x, tip.y, radius, angle, 180)]
    if shape == c.ARC and (arc < 360 or width):
        inner = max(0, radius - width) if width else 0
        edges = [curve(x, y, it, angle, arc) for it in (radius, inner)]
        return [*edges[0], *edges[1][::-1]]
    return curve(x, y, radius, 0, 360)
