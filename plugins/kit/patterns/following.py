"""The verb that leads a shot after another entity, or along a path."""

import functools
from typing import Annotated, Literal

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from prismcade import STEP, Body, Group, Label, Lint, Pixels, Range, World, exact
from prismcade.plugins.kit.patterns.flight import DELAY, FOR_EVER, Floats, Timed
from prismcade.plugins.kit.patterns.paths import Legs, legs_of

LEG, LEG_LEFT = "prismcade:leg", "prismcade:leg_left"
MOST_POINTS = 1000
#: Every follower is measured against every leader, so only the oldest lead.
MOST_LEADERS = 32
#: In one tick. What passes more catches up later.
MOST_CORNERS = 16
_FOR_TARGETS, _FOR_PATHS = ("after", "seconds", "turn", "distance"), ("arena", "smooth", "loop")

Place = Annotated[float, Range(-1e5, 1e5)]


def _nearest(group: Group, leaders: Group) -> tuple[Group, ArrayLike, ArrayLike]:
    """Those that have a leader, and where each one's nearest is. None leads itself."""
    if len(leaders) > MOST_LEADERS:
        leaders = leaders.where(leaders["id"] <= np.sort(leaders["id"])[MOST_LEADERS - 1])
    seen, ids = [it for it in leaders if not it.hidden], group["id"]
    if len(seen) == 1:
        itself = ids == seen[0].id
        return group.where(~itself) if itself.any() else group, seen[0].x, seen[0].y
    x, y = group["x"], group["y"]
    best, best_x, best_y = np.full((3, len(group)), np.inf)
    for leader in seen:
        dx, dy = leader.x - x, leader.y - y
        square = dx * dx + dy * dy
        nearer = (square < best) & (ids != leader.id)
        for kept, new in ((best, square), (best_x, leader.x), (best_y, leader.y)):
            np.putmask(kept, nearer, new)
    return _only(best < np.inf, group, best_x, best_y)


def _only(
    mask: NDArray[np.bool], group: Group, x: Floats, y: Floats
) -> tuple[Group, Floats, Floats]:
    return (group, x, y) if mask.all() else (group.where(mask), x[mask], y[mask])


@attrs.frozen(kw_only=True)
class Follow(Timed):
    """Go after another entity, or along a path, at the entity's speed."""

    target: Literal["owner", "foe"] | None = None
    """Its owner, or the nearest foe. With no `nearest` or `path`, it is `owner`. While there is
    none, it flies on."""
    nearest: Label = ""
    """Its target is the nearest with this id, kind or tag."""
    turn: Annotated[float, Range(0, 10_800)] | None = None
    """The most degrees a second that it turns toward a target. By default it turns at once."""
    distance: Pixels = 0
    """It stops this far from the target's centre."""
    path: tuple[tuple[Place, Place], ...] = ()
    """Points to pass, each `[ahead, to the right]` of where it starts. After the last it flies
    straight on."""
    arena: bool = False
    """The points are `[x, y]` in the arena, and it first heads for the first of them."""
    smooth: bool = False
    """The path is a curve through the points."""
    loop: bool = False
    """The path starts again from its end. One in the arena goes back to its first point."""

    def __attrs_post_init__(self) -> None:
        if len(self.path) > MOST_POINTS:
            raise ValueError(f"A path has at most {MOST_POINTS:,} points, not {len(self.path):,}.")
        if bool(self.path) + bool(self.target) + bool(self.nearest) > 1:
            raise ValueError("Give only one of `target`, `nearest` and `path`.")
        if self.path:
            _ = self._legs

    @functools.cached_property
    def _legs(self) -> Legs:
        start, end = ((), self.path[: self.loop]) if self.arena else (((0, 0),), ())
        return legs_of((*start, *self.path, *end), self.smooth, self.loop)

    def update(self, world: World, group: Group) -> None:
        if self.path:
            if self.arena and np.count_nonzero(coming := group[LEG] == 0):
                self._approach(group.where(coming))
            self._travel(group)
            return
        if self.after or self.seconds < FOR_EVER:
            middle = (group["clock"] - group[DELAY] + 0.5) * STEP - self.after
            group = group.where((middle > 0) & (middle < self.seconds))
        group, x, y = self._targets(world, group)
        group.head_for(x, y, 180 if self.turn is None else self.turn * STEP, self.distance)

    def _targets(self, world: World, group: Group) -> tuple[Group, ArrayLike, ArrayLike]:
        """Those that have a target, and where it is."""
        if self.target == "foe":
            x, y, far = group.toward_foes()
            reach = np.minimum(far, 1e9)
            return _only(far < np.inf, group, group["x"] + x * reach, group["y"] + y * reach)
        if self.nearest:
            return _nearest(group, world.group(self.nearest))
        owners = group.owners()
        return _only(owners["id"] > 0, group, owners["x"], owners["y"])

    def _travel(self, group: Group) -> None:
        """Between corners there is nothing to do but count the distance."""
        speed, vx, vy, left = group["speed"], group["vx"], group["vy"], group[LEG_LEFT]
        # A fighter starts at rest, may be slowed, and may be steered by its script for a while.
        vx *= vx
        vx += np.square(vy, vy)
        vx -= np.square(speed, vy)
        if np.count_nonzero(astray := np.abs(vx, vx) > 1e-3):
            turns, pace = np.radians(group["angle"][astray]), speed[astray]
            group.where(astray).steer(exact.cos(turns) * pace, exact.sin(turns) * pace, face=False)
        left -= speed * STEP
        group[LEG_LEFT] = left
        if np.count_nonzero(cornering := left < 0):
            self._corner(group.where(cornering))

    def _corner(self, group: Group) -> None:
        """Turns are relative, so whatever else turns a shot turns the rest of its path too."""
        if np.count_nonzero(steered := group["steered"]):
            group.where(steered)[LEG_LEFT] = 0
            group = group.where(steered == 0)
        leg, left, speed = group[LEG], group[LEG_LEFT], np.maximum(group["speed"], 1e-9)
        # It may have flown for a part of a tick already.
        if not self.arena and np.count_nonzero(new := leg == 0):
            left -= new * speed * STEP * (np.minimum(group["clock"], 1) - group[DELAY])
        for _ in range(MOST_CORNERS):
            turn, leg, length = self._legs.corners.take(leg.astype(np.intp), 1, mode="clip")
            group.turn(turn, after=left / speed + STEP)
            left += length
            group[LEG], group[LEG_LEFT] = leg, left
            if not np.count_nonzero(more := left < 0):
                break
            group, leg, left, speed = group.where(more), leg[more], left[more], speed[more]

    def _approach(self, new: Group) -> None:
        """Head for a path's first point in the arena.

        One that gets there in this tick is put behind it on leg 0, which leads up to it along x.
        """
        x, y = self._legs.start
        dx, dy, speed = x - new["x"], y - new["y"], new["speed"]
        far = exact.hypot(dx, dy)
        scale, there = speed / (far + 1e-100), (far < speed * STEP) & (new["steered"] == 0)
        new.steer(dx * scale, dy * scale)
        new[LEG_LEFT] = np.where(there, far, 1e9)
        if len(new := new.where(there)):
            new["x"], new["y"], new["angle"] = x - far[there], y, 0
            new.steer(speed[there], 0, face=False)

    def lint(self, check: Lint) -> None:
        for key in _FOR_TARGETS if self.path else _FOR_PATHS:
            if getattr(self, key) != attrs.fields_dict(Follow)[key].default:
                check.warn(key, f"This does nothing {'with' if self.path else 'without'} a `path`.")
        paths = [it for _, it in check.piece.verbs if isinstance(it, Follow) and it.path]
        if len(paths) > 1 and paths[1] is self:
            check.warn("path", f"{check.piece.id} can follow only one path: join them.")


def lint_leaders(check: Lint) -> None:
    """Warn of each `nearest` that nothing is, unless it is of a pack that is absent."""
    bodies = [it for it in check.content.values() if isinstance(it, Body)]
    known = {label for it in bodies for label in (it.id, *it.tags, *it.provenance.old_ids)}
    known |= {it.kind for it in bodies}
    loaded = {id.partition(":")[0] for id in check.content}
    for body in bodies:
        for name, verb in body.verbs:
            label = verb.nearest if isinstance(verb, Follow) else ""
            if label not in known and ":" in label and label.partition(":")[0] in loaded:
                check.warn(f"{name}.nearest", f"Nothing has the id or tag '{label}'.", body.id)
