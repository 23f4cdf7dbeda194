"""The verb that turns a shot into others."""

from typing import Annotated, Literal

import attrs
import numpy as np
from numpy.typing import ArrayLike

from prismcade import (
    STEP,
    Body,
    Degrees,
    Entity,
    Group,
    Lint,
    Range,
    Ref,
    Seconds,
    SoundId,
    Verb,
    World,
    exact,
)
from prismcade.plugins.kit.patterns.bending import Curve
from prismcade.plugins.kit.patterns.flight import DELAY, Floats
from prismcade.plugins.kit.scripting.shots import BULLET, lanes

SECONDARY = "prismcade:secondary"
#: Moments that are this few ticks apart are the same one.
_INSTANT = 1e-6
_COS_AND_SIN = np.array([[90.0], [0.0]])


@attrs.frozen(kw_only=True)
class Burst(Verb):
    """Break into other shots, after a time. They have its side, power, owner and weapon."""

    shot: Annotated[str, Ref("projectile")] = BULLET
    """What it breaks into. Each has its own speed and damage."""
    after: Seconds = 1
    """How long into its flight."""
    count: Annotated[int, Range(1, 1000)] = 8
    """How many."""
    spread: Annotated[float, Range(0, 360)] = 360
    """The fan that they fly in. At 360 it is a ring, whose first shot flies along the aim."""
    aim: Literal["ahead", "foe"] = "ahead"
    """The middle of the fan: the way that it faces, or toward the nearest foe."""
    angle: Degrees = 0
    """Added to the aim."""
    keep: bool = False
    """It flies on afterwards."""
    every: Annotated[float, Range(0.02, 1e6)] | None = None
    """It flies on, and bursts again at these intervals."""
    sound: SoundId = ""
    """Played once in each tick in which any bursts."""

    def update(self, world: World, group: Group) -> None:
        clock = group["clock"]
        # A burst that a shot's first tick holds is made up for in its second.
        if self.after < STEP + _INSTANT:
            group, clock = group.where(clock > 0), clock[clock > 0]
        due = self._wait(clock, group[DELAY]) <= group["attack_speed"] + _INSTANT
        if not np.count_nonzero(due):
            return
        bursting, shot = group.where(due), world.content(self.shot)
        if isinstance(shot, Body):
            for parent, lot in bursting.lots():
                self._scatter(world, parent, lot, shot)
        if self.sound:
            world.sound(self.sound)
        if not (self.keep or self.every):
            bursting.remove()

    def _wait(self, clock: Floats, delay: Floats) -> Floats:
        """The ticks from the start of this one to the next burst."""
        wait = delay - clock
        wait += self.after / STEP
        if self.every or self.keep:
            every = (self.every or 1e9) / STEP
            wait += np.maximum(np.floor((_INSTANT - wait) / every) + 1, 0) * every * (clock > 1)
        return wait

    def _scatter(self, world: World, parent: Entity, lot: Group, shot: Body) -> None:
        clock, delay = lot["clock"], lot[DELAY]
        wait = np.maximum(self._wait(clock, delay) / lot["attack_speed"], -1)
        x, y = lot["x"] + lot["vx"] * (wait * STEP), lot["y"] + lot["vy"] * (wait * STEP)
        aim = self._heading(parent.content, lot["angle"], clock, delay, wait)
        if self.aim == "foe":
            ux, uy, far = lot.toward_foes()
            seen = np.isfinite(far)
            far[~seen] = 0
            toward = exact.atan2(lot["y"] + uy * far - y, lot["x"] + ux * far - x)
            aim = np.where(seen, np.degrees(toward), aim)
        middle = self.angle + (180 - 180 / self.count if self.spread == 360 else 0)
        angles = (aim[:, None] + list(lanes(middle, self.count, self.spread))).ravel()
        x, y, wait, secondary = np.array((x, y, wait, lot[SECONDARY])).repeat(self.count, axis=1)
        fields: dict[str, ArrayLike] = {"angle": angles, DELAY: wait, SECONDARY: secondary}
        if (shooter := parent.weapon or parent.owner) and (area := shooter["area"]) != 1:
            fields |= {"radius": shot.radius * area, "length": shot.length * area}
        # They move for this whole tick, so they start as far back as they would fly in the wait.
        dx, dy = exact.sin(np.radians(angles + _COS_AND_SIN)) * (wait * (shot.speed * STEP))
        world.spawn_many(shot.id, x - dx, y - dy, parent, **fields)

    def _heading(self, body: Body, angle: Floats, *times: Floats) -> Floats:
        """At the very moment. A curve has left its mean in `angle`: of this tick, or the last."""
        stale = False
        for _, verb in body.verbs:
            stale |= verb == self
            if isinstance(verb, Curve):
                moments = list(zip(*(it.tolist() for it in times), strict=True))
                rest = {
                    (clock, delay, wait): verb.acted(clock - delay + wait)
                    - verb.applied(clock - stale, delay)
                    for clock, delay, wait in set(moments)
                }
                angle = angle + np.array([rest[it] for it in moments]) * verb.turn
        return angle

    def lint(self, check: Lint) -> None:
        piece, never = check.piece, f"{check.piece.id} never bursts at {self.after:g}"
        bursts = [it for _, it in piece.verbs if isinstance(it, Burst)]
        ends = [it.after for it in bursts if not (it.keep or it.every)]
        if isinstance(piece, Body) and 0 < piece.lifetime < self.after:
            check.warn("after", f"{never}: its lifetime is over after {piece.lifetime:g} seconds.")
        elif ends and min(ends) < self.after:
            text = f"it goes with its burst at {min(ends):g}. Give that one `keep = true`"
            check.warn("after", f"{never}: {text}.")
