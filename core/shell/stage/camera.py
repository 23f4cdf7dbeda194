"""Which part of the arena is in view."""

from prismcade.core.sim.entities.columns import FLOAT_AT
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.run import Run

#: How far the view goes past the arena's edge, so that a cornered player is clear of the HUD.
_OVERSCAN = 110


def position(entity: Entity, between: float) -> Point:
    """Where an entity is, a share of the way from the last tick to this one."""
    floats = record_of(entity).floats
    x, y = floats[FLOAT_AT["prev_x"]], floats[FLOAT_AT["prev_y"]]
    between = between if entity.alive else 1
    return x + (entity.x - x) * between, y + (entity.y - y) * between


def corner(run: Run, between: float) -> Point:
    """The place in the world at the view's top left."""
    arena = run.mode.width, run.mode.height
    focus = position(run.player, between) if run.player else (arena[0] / 2, arena[1] / 2)
    x, y = (
        (size - view) / 2
        if size <= view
        else min(max(middle - view / 2, -_OVERSCAN), size - view + _OVERSCAN)
        for middle, size, view in zip(focus, arena, VIEW, strict=True)
    )
    return x, y
