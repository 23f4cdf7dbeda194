"""Finding entities by label, place and side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.sim import columns as c

if TYPE_CHECKING:
    from prismcade.core.sim.entity import Entity
    from prismcade.core.sim.run import Run

_MATRIX = 65_536
_TEAM = c.INT_AT["team"]
_PLAYER, _TINY = c.whole(c.PLAYER), c.real(1e-20)


def among(kinds: c.Ints, wanted: c.Mask) -> c.Mask:
    """Which of some kinds are wanted."""
    if len(kinds) < 2000 or not 0 < len(few := wanted.nonzero()[0].tolist()) <= 3:
        return wanted.take(kinds)
    # Over many rows, a comparison is far quicker than a look-up.
    mask: c.Mask = kinds == few[0]
    for kind in few[1:]:
        mask |= kinds == kind
    return mask


def _nearest(places: c.Floats, goals: c.Floats) -> c.Rows:
    """For each place, which goal is nearest. Both are a row of x and a row of y."""
    step = max(1, _MATRIX // goals.shape[1])
    parts = (places[:, at : at + step, None] for at in range(0, places.shape[1], step))
    return np.concatenate(
        [((x - goals[0]) ** 2 + (y - goals[1]) ** 2).argmin(axis=1) for x, y in parts]
    )


class Queries:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._sides: dict[int, c.Rows] = {}

    def forget(self) -> None:
        """Entities have come, gone or changed sides."""
        self._sides.clear()

    def find(self, label: str, team: str | None) -> c.Rows:
        """The live rows with a label, on a team if one is given."""
        return self.select(label, team).nonzero()[0]

    def select(self, label: str, team: str | None) -> c.Mask:
        """The same as a mask."""
        run, table = self._run, self._run.table
        wanted, kinds = run.kinds.mask(label, run.guard.acting.home), table.i["kind"][: table.top]
        mask = among(kinds, wanted)
        mask &= table.live()
        if team is not None:
            if team not in c.TEAMS:
                raise ValueError(f"a team is one of {', '.join(c.TEAMS)}, not {team!r}")
            mask &= table.i["team"][: table.top] == c.TEAMS.index(team)
        return mask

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
            side = table.live() & (i["team"][:top] == wanted) & (i["role"][:top] == c.FIGHTER)
            rows = self._sides[wanted] = side.nonzero()[0]
        if len(rows) == 1:
            row = rows.item()
            away = (
                i["hidden"].item(row) or i["intangible"].item(row) or i["state"].item(row) != c.LIVE
            )
            return rows[:0] if away else rows
        unseen = i["hidden"][rows] | i["intangible"][rows]
        found: c.Rows = rows[(unseen == 0) & (i["state"][rows] == c.LIVE)]
        return found

    def nearest_foe(self, entity: Entity, within: float) -> Entity | None:
        rows = self.targets(entity._i[_TEAM])
        if not len(rows):
            return None
        best = self._squares(rows, entity.x, entity.y).argmin() if len(rows) > 1 else 0
        foe = self._run.population.handle(int(rows[best]))
        return foe if entity.distance_to(foe) - foe.radius <= within else None

    def toward_foes(self, rows: c.Rows) -> tuple[c.Floats, c.Floats, c.Floats]:
        friendly = self._run.table.i["team"][rows] == _PLAYER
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
        table = self._run.table
        places = table.places.take(rows, 1)
        goals = table.places.take(foes, 1)
        if len(foes) > 1:
            goals = goals.take(_nearest(places, goals), 1)
        offset = goals - places
        squares = offset * offset
        distance = np.sqrt(squares[0] + squares[1])
        divisor = distance + _TINY
        return offset[0] / divisor, offset[1] / divisor, distance

    def _squares(self, rows: c.Rows, x: float, y: float) -> c.Floats:
        f = self._run.table.f
        dx, dy = f["x"][rows] - np.float32(x), f["y"][rows] - np.float32(y)
        squares: c.Floats = dx * dx + dy * dy
        return squares
