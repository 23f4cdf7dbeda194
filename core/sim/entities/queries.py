"""Finding entities by label, place and side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim.entities import columns as c

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

_MATRIX = 65_536
_TEAM = c.INT_AT["team"]
_LIVE, _FIGHTER, _PLAYER = c.whole(c.LIVE), c.whole(c.FIGHTER), c.whole(c.PLAYER)
_TINY = c.real(1e-20)


def among(kinds: c.Ints, wanted: c.Mask) -> c.Mask:
    """Which of some kinds are wanted."""
    if len(kinds) < 2000 or not 0 < len(few := wanted.nonzero()[0].tolist()) <= 3:
        return wanted.take(kinds)
    # Over many rows, a comparison is far quicker than a look-up.
    mask: c.Mask = kinds == few[0]
    for kind in few[1:]:
        mask |= kinds == kind
    return mask


def _nearest(x: c.Floats, y: c.Floats, goal_x: c.Floats, goal_y: c.Floats) -> c.Rows:
    """For each place, which goal is nearest."""
    step = max(1, _MATRIX // len(goal_x))
    parts = ((x[at : at + step, None], y[at : at + step, None]) for at in range(0, len(x), step))
    return np.concatenate([((xs - goal_x) ** 2 + (ys - goal_y) ** 2).argmin(1) for xs, ys in parts])


class Queries:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._sides: dict[int, c.Rows] = {}

    def forget(self) -> None:
        """Entities have come, gone or changed sides."""
        self._sides.clear()

    def find(self, label: str, team: str | None) -> c.Rows:
        """The live rows with a label, on a team if one is given."""
        run, table = self._run, self._run.table
        wanted, kinds = run.prefabs.mask(label, run.guard.acting.home), table.i["kind"][: table.top]
        mask = among(kinds, wanted)
        mask &= table.live()
        if team is not None:
            if team not in c.TEAMS:
                raise ValueError(f"a team is one of {', '.join(c.TEAMS)}, not {team!r}")
            mask &= table.i["team"][: table.top] == c.TEAMS.index(team)
        return mask.nonzero()[0]

    def count(self, label: str, team: str | None) -> int:
        run = self._run
        kinds = run.prefabs.mask(label, run.guard.acting.home).nonzero()[0].tolist()
        known = run.population.count(kinds) if team is None else None
        return len(self.find(label, team)) if known is None else known

    def near(self, rows: c.Rows, x: float, y: float, radius: float) -> c.Rows:
        """Those that are out in the world with their centres within a radius, nearest first."""
        table = self._run.table
        squares = self._squares(rows, x, y)
        inside = (squares <= min(max(radius, 0), 1e9) ** 2).nonzero()[0]
        rows = rows[inside].take(squares[inside].argsort(kind="stable"))
        placed = (table.i["rank"][rows] == 0) & (rows != self._run.director._row)
        found: c.Rows = rows[placed]
        return found

    def targets(self, team: int) -> c.Rows:
        """The fighters that a team can aim at. For neutrals, those are the player's side."""
        table, wanted = self._run.table, c.ENEMY if team == c.PLAYER else c.PLAYER
        i, top = table.i, table.top
        rows = self._sides.get(wanted)
        if rows is None:
            side = table.live() & (i["team"][:top] == wanted) & (i["role"][:top] == _FIGHTER)
            rows = self._sides[wanted] = side.nonzero()[0]
        if len(rows) == 1:
            row = rows.item()
            away = (
                i["hidden"].item(row) or i["intangible"].item(row) or i["state"].item(row) != c.LIVE
            )
            return rows[:0] if away else rows
        unseen = np.logical_or(i["hidden"][rows] | i["intangible"][rows], i["state"][rows] != _LIVE)
        found: c.Rows = rows[~unseen]
        return found

    def nearest_foe(self, entity: Entity, within: float) -> Entity | None:
        rows = self.targets(entity._i[_TEAM])
        if not len(rows):
            return None
        best = self._squares(rows, entity.x, entity.y).argmin() if len(rows) > 1 else 0
        foe = self._run.population.handle(int(rows[best]))
        return foe if entity.distance_to(foe) - foe.radius <= within else None

    def toward_foes(self, rows: c.Rows) -> tuple[c.Floats, c.Floats, c.Floats]:
        friendly = self._run.table.i["team"].take(rows) == _PLAYER
        friends = np.count_nonzero(friendly)
        if friends in (0, len(rows)):
            return self._toward(rows, self.targets(c.PLAYER if friends else c.ENEMY))
        both = np.empty((3, len(rows)), np.float32)
        both[:, friendly] = self._toward(rows[friendly], self.targets(c.PLAYER))
        both[:, ~friendly] = self._toward(rows[~friendly], self.targets(c.ENEMY))
        return both[0], both[1], both[2]

    def _toward(self, rows: c.Rows, foes: c.Rows) -> tuple[c.Floats, c.Floats, c.Floats]:
        if not len(foes) or not len(rows):
            zeros = np.zeros(len(rows), np.float32)
            return zeros, zeros.copy(), np.full(len(rows), np.inf, np.float32)
        f = self._run.table.f
        x, y = f["x"].take(rows), f["y"].take(rows)
        foe_x, foe_y = f["x"], f["y"]
        foe = foes.item() if len(foes) == 1 else foes[_nearest(x, y, foe_x[foes], foe_y[foes])]
        dx, dy = foe_x[foe, ...] - x, foe_y[foe, ...] - y  # an array, even of one, is quicker
        distance = np.sqrt(dx * dx + dy * dy)
        divisor = distance + _TINY
        return dx / divisor, dy / divisor, distance

    def _squares(self, rows: c.Rows, x: float, y: float) -> c.Floats:
        f = self._run.table.f
        dx, dy = f["x"][rows] - x, f["y"][rows] - y
        squares: c.Floats = dx * dx + dy * dy
        return squares
