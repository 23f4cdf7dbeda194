"""Which part of the arena is in view."""

from typing import NamedTuple

from prismcade.core.shell.stage.view import view_of
from prismcade.core.sim.entities.columns import FLOAT_AT
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.staging import Aim
from prismcade.core.sim.run import Run

#: How far the view goes past the arena's edge, so that a cornered player is clear of the HUD.
_OVERSCAN = 110


class Framing(NamedTuple):
    """The place in the middle of the view, and how large the world is drawn."""

    x: float
    y: float
    zoom: float

    def corner(self, view: Point) -> Point:
        """The place in the world at the view's top left."""
        return self.x - view[0] / 2 / self.zoom, self.y - view[1] / 2 / self.zoom


def position(entity: Entity, between: float) -> Point:
    """Where an entity is, a share of the way from the last tick to this one."""
    floats = record_of(entity).floats
    x, y = floats[FLOAT_AT["prev_x"]], floats[FLOAT_AT["prev_y"]]
    between = between if entity.alive else 1
    return x + (entity.x - x) * between, y + (entity.y - y) * between


def moment(run: Run, between: float) -> float:
    """The time that a frame shows, in ticks."""
    return max(0, run.tick - 1 + between)


def framing(run: Run, between: float, view: Point = VIEW, rest: Point | None = None) -> Framing:
    """`rest` is the place to follow while no script says otherwise; by default, the player."""
    rest = rest or _focus(run, between)
    now = _aimed(run, Aim(), between, view, rest)
    for aim, span in run.staging.glides:
        goal, share = _aimed(run, aim, between, view, rest), span.share(moment(run, between))
        if span.length > 1:
            share *= share * (3 - 2 * share)
        # The view's size changes evenly, so each edge goes straight to its place.
        x, y, size = (
            start + (end - start) * share
            for start, end in ((now.x, goal.x), (now.y, goal.y), (1 / now.zoom, 1 / goal.zoom))
        )
        now = goal if share == 1 else Framing(x, y, now.zoom if now.zoom == goal.zoom else 1 / size)
    return now


def _aimed(run: Run, aim: Aim, between: float, view: Point, rest: Point) -> Framing:
    focus = position(aim.follow, between) if aim.follow is not None else rest
    arena, most = (run.mode.width, run.mode.height), view_of(run.mode).most
    x, y = (
        _inside(aim.zoom, *axis) if given is None else given
        for given, *axis in zip(aim[:2], focus, arena, view, most, strict=True)
    )
    return Framing(x, y, aim.zoom)


def _focus(run: Run, between: float) -> Point:
    if run.player:
        return position(run.player, between)
    return run.mode.width / 2, run.mode.height / 2


def _inside(zoom: float, middle: float, size: float, view: float, most: float) -> float:
    if size <= most / zoom:
        return size / 2
    reach = (view / 2 - _OVERSCAN * (size > most)) / zoom
    return min(max(middle, reach), size - reach)
