"""Verbs that move things."""

import functools
import math
from typing import Annotated

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import (
    STEP,
    Attack,
    Degrees,
    Entity,
    Group,
    Pixels,
    Range,
    Seconds,
    Verb,
    World,
    exact,
    hookimpl,
)
from prismcade.plugins.kit.geometry import along, direction
from prismcade.plugins.kit.players import keep_together

#: The steps in one swing of a weave. A power of two, so that a mask wraps an index.
_PHASES = 4096


@functools.lru_cache(maxsize=64)
def _swing(weave: float, circle: float) -> NDArray[np.float64]:
    """The cosine and the sine of a weave's angle at each step. Looking them up is quick."""
    turn = np.radians(exact.sin(np.arange(_PHASES) * (math.tau / _PHASES)) * weave + circle)
    return np.array([exact.cos(turn), exact.sin(turn)])


@attrs.frozen(kw_only=True)
class Walk(Verb):
    """For a mode: each player moves with a stick action. Several cannot walk out of one view."""

    action: str = "move"
    """The name of the action."""

    def update(self, world: World, group: Group) -> None:
        for player in (players := world.players):
            if not player.steered:
                (x, y), speed = world.input_of(player).vector(self.action), player.speed
                player.vx, player.vy = x * speed, y * speed
                if x or y:
                    player.angle = direction(x, y)
        if len(players) > 1:
            keep_together(world, [it for it in players if not it.steered])


@attrs.frozen(kw_only=True)
class Chase(Verb):
    """Head for the nearest foe, round the walls of a map."""

    keep_away: Pixels = 0
    """Back off when closer than this."""
    weave: Annotated[float, Range(0, 180)] = 0
    """Swing this many degrees to each side of the straight line."""
    weave_every: Annotated[float, Range(0.05, 1e6)] = 1.5
    """The seconds that one swing takes, there and back."""
    circle: Annotated[float, Range(-180, 180)] = 0
    """Keep this many degrees off the straight line, and so spiral in."""

    def update(self, world: World, group: Group) -> None:
        x, y, distance = group.toward_foes(round_walls=True)
        speed = group["speed"]
        if self.keep_away:
            speed *= np.minimum(np.maximum((distance - self.keep_away) / 30, -1), 1)
        if self.weave or self.circle:
            # The id puts the members of a crowd out of step.
            phase = group["id"] * (_PHASES / math.tau) + world.time * _PHASES / self.weave_every
            steps = phase.astype(np.int64) & (_PHASES - 1)
            turn = _swing(self.weave, self.circle).take(steps, axis=1, mode="clip") * speed
            cos, sin = turn[0], turn[1]
            group.steer(x * cos - y * sin, x * sin + y * cos)
        else:
            group.steer(x * speed, y * speed)


@attrs.frozen(kw_only=True)
class Drift(Verb):
    """Move in one direction, at the entity's speed."""

    angle: Degrees = 90
    """0 is right, 90 is down."""

    def update(self, world: World, group: Group) -> None:
        (x, y), speed = along(self.angle), group["speed"]
        group.steer(speed * x, speed * y)


@attrs.frozen(kw_only=True)
class Homing(Verb):
    """Turn toward the nearest foe, while flying on."""

    turn: Annotated[float, Range(0, 1e5)] = 240
    """Degrees a second."""
    range: Pixels = 600
    """Ignore foes that are further than this."""
    seconds: Seconds = 1e6
    """Stop homing at this age."""

    def update(self, world: World, group: Group) -> None:
        x, y, distance = group.toward_foes()
        angle, most = group["angle"], self.turn * STEP
        error = (np.degrees(exact.atan2(y, x)) - angle + 180) % 360 - 180
        seeking = (distance <= self.range) & (group["age"] < self.seconds)
        turn = np.minimum(np.maximum(error, -most), most)
        heading, speed = np.radians(angle + turn * seeking), group["speed"]
        group.steer(exact.cos(heading) * speed, exact.sin(heading) * speed)


@attrs.frozen(kw_only=True)
class Bounce(Verb):
    """Rebound from the arena's edge, and from the walls of a map."""

    def update(self, world: World, group: Group) -> None:
        radius, velocity = group["radius"], []
        for axis, size in (("x", world.mode.width), ("y", world.mode.height)):
            place, speed = group[axis], group[f"v{axis}"]
            outward = ((place <= radius) & (speed < 0)) | ((place >= size - radius) & (speed > 0))
            velocity.append(np.where(outward, -speed, speed))
        if world.has_walls:
            dx, dy = velocity[0] * STEP, velocity[1] * STEP
            across, down = group.free_share(dx, 0) < 1, group.free_share(0, dy) < 1
            corner = (group.free_share(dx, dy) < 1) & ~across & ~down
            velocity = [
                np.where(it | corner, -v, v) for it, v in zip((across, down), velocity, strict=True)
            ]
        group.steer(velocity[0], velocity[1])


@attrs.frozen(kw_only=True)
class Ricochet(Verb):
    """For a shot with `pierce`: after a hit, fly on toward another foe."""

    range: Pixels = 300
    """How far away that foe may be."""

    @hookimpl(trylast=True)
    def attack(self, world: World, event: Attack, entity: Entity) -> None:
        if event.source is not entity:
            return
        struck = entity.state.setdefault("prismcade:struck", set())
        struck.add(event.target.id)
        for foe in world.within(entity.x, entity.y, self.range, team=event.target.team):
            if foe.role == "fighter" and not foe.hidden and foe.id not in struck:
                entity.angle = entity.angle_to(foe)
                entity.vx, entity.vy = along(entity.angle, entity.speed)
                return


@attrs.frozen(kw_only=True)
class Grow(Verb):
    """The radius grows at the entity's speed, as a shockwave's does."""

    def update(self, world: World, group: Group) -> None:
        group["radius"] = group["radius"] + group["speed"] * STEP
        group.steer(0, 0, face=False)
