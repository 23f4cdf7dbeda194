"""How Neo's enemies move and pick their moment, in a mode with a bottom and in one without."""

import math
from functools import lru_cache
from typing import Annotated, TypeVar

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import Entity, Group, Pixels, Range, Steps, Verb, World, exact
from prismcade.plugins.neo.rules.bottom import Bottom
from prismcade.plugins.neo.rules.lookup import in_arena, rule

_Ages = TypeVar("_Ages", float, NDArray[np.float64])

#: Nothing attacks from under the HUD, from out of the view, or too close to be dodged.
_TOP, _FAR, _NEAR = 50, 460, 110
_EDGE = 60
#: They swoop in over the first stretch, so that the fight is in the field and not at its edge.
_ENTRY, _RUSH = 170, 130
PEACEFUL = "neo:peaceful"
"""Set in the state of an enemy that is to hold its fire."""
FROZEN_UNTIL = "neo:frozen_until"


def has_bottom(world: World) -> bool:
    return rule(world, Bottom) is not None


@attrs.frozen(kw_only=True)
class Descend(Verb):
    """Travel toward the bottom. In a mode without `neo:bottom`, toward the nearest foe."""

    sway: Annotated[float, Range(0, 80)] = 0
    """Swing this many degrees to each side."""
    sway_every: Annotated[float, Range(0.05, 1e6)] = 3
    """The seconds that one swing takes, there and back."""

    def update(self, world: World, group: Group) -> None:
        if has_bottom(world):
            self._descend(world, group)
        else:
            x, y, _ = group.toward_foes()
            turn = exact.atan2(y, x) + _swing(group["age"], self.sway, self.sway_every)
            speed = group["speed"]
            group.steer(exact.cos(turn) * speed, exact.sin(turn) * speed)

    def _descend(self, world: World, group: Group) -> None:
        # One screen holds a handful of each kind, for which arrays cost more than they save.
        right, across, down = world.mode.width - _EDGE, [], []
        entering: dict[int, float] = {}
        columns = (group[it].tolist() for it in ("x", "y", "age", "speed"))
        for place, (x, y, age, speed) in enumerate(zip(*columns, strict=True)):
            inward = (x < _EDGE) - (x > right)
            across.append((_slope(age, self.sway, self.sway_every) + inward) * speed)
            down.append(speed)
            if y < _ENTRY and speed > 0:
                entering[place] = _RUSH * min(1 - y / _ENTRY, 1)
        if entering:
            swoopers = group.where([it in entering for it in range(len(group))])
            for (place, rush), enemy in zip(entering.items(), swoopers, strict=True):
                down[place] += rush * world.ratio(enemy, "speed")
        group.steer(across, down)


def _swing(age: _Ages, sway: float, every: float) -> _Ages:
    """By age alone, so that a formation swings as one."""
    swing: _Ages = exact.cos(age * (math.tau / every)) * math.radians(sway)
    return swing


@lru_cache(maxsize=8192)
def _slope(age: float, sway: float, every: float) -> float:
    return exact.tan(_swing(age, sway, every))


@attrs.frozen(kw_only=True)
class Pull(Verb):
    """Drag each player in, harder from close by, but never as fast as the player can walk."""

    range: Pixels = 330
    """How far it reaches."""
    strength: Annotated[float, Range(0, 0.95)] = 0.7
    """The pull at its centre, as a share of the player's speed."""

    def update(self, world: World, group: Group) -> None:
        open = group.where(group["intangible"] == 0)
        for player in world.players if len(open) and self.range else ():
            if not player.steered:
                self._drag(player, open)

    def _drag(self, player: Entity, open: Group) -> None:
        dx, dy = open["x"] - player.x, open["y"] - player.y
        distance = np.maximum(exact.hypot(dx, dy), 1)
        grip = np.sqrt(np.maximum(0, 1 - distance / self.range)) / distance
        x, y = float((dx * grip).sum()), float((dy * grip).sum())
        scale = self.strength * player.speed / max(1, exact.hypot(x, y))
        player.vx += x * scale
        player.vy += y * scale


def opening(self: Entity, low: float, high: float) -> Steps:
    """Wait for some time between two bounds, and then until an attack would be a fair one."""
    yield self.world.random.uniform(low, high) / self.attack_speed
    while not may_attack(self):
        yield self.world.random.uniform(0.2, 0.9)


def may_attack(self: Entity) -> bool:
    if self.state.get(PEACEFUL) or self.state.get(FROZEN_UNTIL, 0) > self.world.time:
        return False
    foe = self.nearest_foe(math.inf if has_bottom(self.world) else _FAR)
    return foe is not None and self.distance_to(foe) > _NEAR and in_arena(self) and self.y > _TOP
