"""Finds what touches what, tells those who listen, and applies the outcomes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.combat.struck import Struck
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.model.events import Collision, Effect, Pickup
from prismcade.core.sim.physics import motion, shapes, solids
from prismcade.core.sim.physics.arrays import Pairs, bounds, counting, first_of_each, gather, points
from prismcade.core.sim.physics.circles import Circles
from prismcade.core.sim.physics.crowd import separate
from prismcade.core.sim.physics.grid import sort_circles
from prismcade.core.sim.runtime.dispatch import COLLIDE, PICKUP

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_HEAVY = 10
#: From this many touches, it is quicker to leave some out than to sort them all.
_MANY_HITS = 300
_FIGHTER, _SHOT, _PICKUP, _SOLID, _TRIGGER, _NO_ROLE = map(c.whole, range(len(c.ROLES)))
_PLAYER, _ENEMY = c.whole(c.PLAYER), c.whole(c.ENEMY)
_NO, _ZERO = c.whole(0), c.real(0)


class Contacts:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._struck = Struck(run)
        self.taken = [0] * len(run.prefabs.bodies)

    def resolve(self) -> None:
        run, table = self._run, self._run.table
        f, top = table.f, table.top
        role, team = table.i["role"][:top], table.i["team"][:top]
        present = table.live() & (table.i["intangible"][:top] == _NO) & (role != _NO_ROLE)
        fighter, friendly = present & (role == _FIGHTER), team == _PLAYER
        friend, solid = fighter & friendly, role == _SOLID
        if run.mode.walls != "none":
            solids.confine(run, fighter if run.mode.walls == "all" else friend)
        motion.follow_anchors(table)

        # What is `inward` may touch the player's side, and what is `outward` the other fighters.
        armed = (role == _SHOT) | (fighter & (f["damage"][:top] > _ZERO))
        inward = present & ~friendly
        if not run.dispatch.anyone & COLLIDE:
            inward &= armed | ~fighter  # a harmless touch matters only to a listener
        outward = (present & ((armed & (team != _ENEMY)) | solid)).nonzero()[0]
        others = (fighter ^ friend).nonzero()[0]
        x, y, radius = gather(f["x"], others), gather(f["y"], others), gather(f["radius"], others)
        crowd = sort_circles(x, y, radius, len(outward))
        others = gather(others, crowd.order)
        sources, targets = self._candidates(inward, friend, outward, others, crowd)

        blocking = solid[sources]
        blocked = np.count_nonzero(blocking)
        if blocked < len(sources):
            free = ~blocking if blocked else slice(None)
            self._touch(sources[free], targets[free])
        if len(others) > 1 and run.mode.crowd.separation:
            self._separate(crowd, others)
        if blocked:
            blocking &= table.i["phasing"][targets] == _NO
            self._block(sources[blocking], targets[blocking])

    def _candidates(
        self, inward: c.Mask, friend: c.Mask, outward: c.Rows, others: c.Rows, crowd: Circles
    ) -> Pairs:
        """The sources and targets that may have touched at some moment of the tick."""
        middles, sway = shapes.paths(self._run.table)
        reach = shapes.extents(self._run.table) + sway
        sources, targets = _near_friends(inward, friend, middles, reach)
        if not (len(outward) and len(others)):
            return sources, targets
        # The crowd is sorted by where its paths end, which is twice as far as they sway.
        pace = 2 * bounds(gather(sway, others))[1]
        first, second = crowd.touching(middles[outward], reach[outward] + pace)
        return np.concatenate((sources, outward[first])), np.concatenate((targets, others[second]))

    def _separate(self, circles: Circles, rows: c.Rows) -> None:
        table, f, crowd = self._run.table, self._run.table.f, self._run.mode.crowd
        if (found := separate(circles, gather(table.i["id"], rows), crowd)) is None:
            return
        moves, held_back = found
        if crowd.pressure and np.count_nonzero(held_back):
            # A heavy body wades through, and so does one that a script drives.
            held_back *= (table.i["steered"][rows] == 0) & (f["mass"][rows] < _HEAVY)
            moves -= points(f["vx"][rows], f["vy"][rows]) * (held_back * c.STEP)
        np.add.at(f["x"], rows, moves.real)
        np.add.at(f["y"], rows, moves.imag)

    def _block(self, sources: c.Rows, targets: c.Rows) -> None:
        if not len(sources):
            return
        table, f = self._run.table, self._run.table.f
        if len(self._heard(sources, targets)):
            place = f["x"][targets], f["y"][targets], f["radius"][targets]
            inside = solids.way_out(table, sources, *place)[2] > 0
            sources, targets = self._ask(sources[inside], targets[inside])
        solids.block(self._run, sources, targets)

    def _touch(self, sources: c.Rows, targets: c.Rows) -> None:
        table, i = self._run.table, self._run.table.i
        hit, distance = shapes.touches(table, sources, targets)
        at = (hit & (i["team"][sources] != i["team"][targets])).nonzero()[0]
        if not len(at):
            return
        if len(at) > _MANY_HITS and not self._run.dispatch.anyone & COLLIDE:
            at = at[self._may_land(sources[at], distance[at])]
        # Each source meets its nearest target first.
        nearness = distance[at].view(np.int32)  # the bits of positive floats sort as they do
        at = at[(sources[at] << 32 | nearness).argsort(kind="stable")]
        sources, targets = sources[at], targets[at]
        role = i["role"][sources]
        passive = (role == _PICKUP) | (role == _TRIGGER)
        if np.count_nonzero(passive):
            self._collect(sources[passive], targets[passive])
            sources, targets = sources[~passive], targets[~passive]
        if len(sources):
            self._strike(sources, targets)

    def _may_land(self, sources: c.Rows, distance: c.Floats) -> c.Rows:
        """Leaves out the further targets of each shot that its nearest is sure to stop."""
        table, i = self._run.table, self._run.table.i
        nearest = np.full(table.top, np.inf, np.float32)
        np.minimum.at(nearest, sources, distance)
        goes_on = np.logical_or(table.f["pierce"][sources], i["has_struck"][sources])
        goes_on |= i["role"][sources] != _SHOT
        goes_on |= distance == nearest[sources]
        return np.flatnonzero(goes_on)

    def _collect(self, sources: c.Rows, targets: c.Rows) -> None:
        run, i, player = self._run, self._run.table.i, self._run.player
        assert player is not None
        theirs = (targets == player._row) | (i["role"][sources] == _TRIGGER)
        sources, _ = self._ask(sources[theirs], targets[theirs])
        for row in sources[i["role"][sources] == _PICKUP].tolist():
            item = run.population.handle(row)
            if not item.alive:
                continue
            event = Pickup(player, item)
            if (i["ears"][row] | i["ears"][player._row]) & PICKUP:
                run.dispatch.fire("pickup", event, [item, player])
            if not event.cancelled:
                self.taken[i["kind"][row]] += 1
                run.emit(Effect("pickup", item.x, item.y, item.content.id, item.radius))
                item.remove()

    def _strike(self, sources: c.Rows, targets: c.Rows) -> None:
        run, f, i = self._run, self._run.table.f, self._run.table.i
        sources, targets = self._struck.fresh(sources, targets)
        sources, targets = self._ask(sources, targets, limited=True)
        if not len(sources):
            return
        pierce = f["pierce"][sources]
        limited = (i["role"][sources] == _SHOT) & (pierce >= _ZERO)
        # What a shot can still pierce when it comes to each of its targets.
        turn = counting(len(sources)) - first_of_each(sources, run.table.top)
        pierce -= turn.astype(np.float32)
        at = (~limited | (pierce >= _ZERO)).nonzero()[0]
        sources, targets, pierce, limited = sources[at], targets[at], pierce[at] - 1, limited[at]
        spent = limited & (pierce < _ZERO)
        np.minimum.at(f["pierce"], sources[limited], np.maximum(pierce[limited], _ZERO))
        landed = run.damage.strike(sources, targets)
        # Whatever found its target safe may try again as soon as that is over.
        at = (landed & ~spent).nonzero()[0]
        self._struck.remember(sources[at], targets[at])
        run.population.remove(sources[spent])

    def _heard(self, sources: c.Rows, targets: c.Rows) -> c.Rows:
        """Which of some pairs someone hears collide."""
        i = self._run.table.i
        if not self._run.dispatch.anyone & COLLIDE:
            return counting(0)
        ears = i["ears"][sources] | i["ears"][targets] | i["ears"].take(i["weapon"][sources])
        return (ears & COLLIDE).nonzero()[0]

    def _ask(self, sources: c.Rows, targets: c.Rows, limited: bool = False) -> Pairs:
        """Fire `collide` where someone listens, and keep the pairs that were not cancelled."""
        heard = self._heard(sources, targets)
        if not len(heard):
            return sources, targets
        run, keep = self._run, np.ones(len(sources), bool)
        handle = run.population.handle
        met: dict[int, int] = {}
        for at, row, other in zip(
            heard.tolist(), sources[heard].tolist(), targets[heard].tolist(), strict=True
        ):
            source, target = handle(row), handle(other)
            used_up = limited and source.role == "shot" and 0 <= source.pierce < met.get(row, 0)
            if used_up or not (source.alive and target.alive):
                keep[at] = False
                continue
            event = Collision(source, target)
            weapon = source.weapon
            run.dispatch.fire("collide", event, [target, source, *([weapon] if weapon else [])])
            keep[at] = not event.cancelled
            met[row] = met.get(row, 0) + (not event.cancelled)
        return sources[keep], targets[keep]


def _near_friends(probe: c.Mask, friend: c.Mask, places: c.Points, reach: c.Floats) -> Pairs:
    """Pairs of a probe and a fighter of the player's side. That is mostly the player alone."""
    friends = friend.nonzero()[0]
    if not np.count_nonzero(probe):
        return friends[:0], friends[:0]
    if len(friends) == 1:
        row = friends.item()
        near = (probe & (np.abs(places - places[row, ...]) <= reach + reach[row, ...])).nonzero()[0]
        return near, friends.repeat(len(near))
    probes, at = probe.nonzero()[0], places[friends]
    circles = sort_circles(at.real, at.imag, reach[friends], len(probes))
    first, second = circles.touching(places[probes], reach[probes])
    return probes[first], friends[circles.order[second]]
