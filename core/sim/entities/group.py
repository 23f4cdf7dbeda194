"""Many entities at once, as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.services import Services
from prismcade.core.sim.model.clock import RATE, STEP
from prismcade.core.sim.physics.layout import FIGHTER, Floats, Rows
from prismcade.core.sim.runtime.verbs import Progress

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

_READ_ONLY = ("id", "rank", "hidden", "intangible", "steered")
_LINEAGE = ("role", "rank", "kind", "team", "owner_id", "weapon_id", "credit", "account")
_HANDED_ON = np.array([[INT_AT[name]] for name in _LINEAGE])


class Group:
    """Entities as NumPy arrays, good for the tick in which it was made.

    `group["speed"]` is a copy of a field, and assigning to it does what assigning to each entity's
    would. `id`, `rank`, `age`, `hidden`, `intangible` and `steered` can be read too, and `clock`:
    the ticks that it has moved for, times attack speed. Iterating gives handles, which is slow.
    """

    __slots__ = ("_progress", "_rows", "_services", "_tick")

    def __init__(self, services: Services, rows: Rows, progress: Progress | None = None) -> None:
        self._services = services
        self._rows = rows
        self._progress = progress
        self._tick = services.clock.tick

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Entity]:
        ids, handle = self._services.table.i["id"], self._services.records.handle
        members = [(row, handle(row)) for row in self._fresh().tolist() if ids.item(row)]
        return _noting(members, self._progress or [0])

    def __getitem__(self, field: str) -> Floats:
        table, rows = self._services.table, self._fresh()
        values: Floats  # No row is out of range, and to clip them is twice as fast as to check.
        if (column := table.f.get(field)) is not None:
            values = column.take(rows, mode="clip")
        elif field == "age":
            values = (self._tick - table.i["born"].take(rows, mode="clip")) / RATE
        elif field in _READ_ONLY:
            values = table.i[field].take(rows, mode="clip").astype(float)
        else:
            values = table.f[self._services.stats.name(field)].take(rows, mode="clip")
        return values

    def __setitem__(self, field: str, values: ArrayLike) -> None:
        stats = self._services.stats
        stats.write_many(self._fresh(), stats.index(field), values)

    def where(self, mask: ArrayLike) -> Group:
        """Those for which a boolean array is true."""
        return Group(self._services, self._fresh()[np.asarray(mask, bool)], self._progress)

    def every(self, seconds: float) -> Group:
        """Those whose turn it is, when each acts once in `seconds`, sooner with attack speed.

        One that is due several times in this tick is there as many times. Members of a crowd are
        out of step with each other.
        """
        due = self._services.table.kernel.take_turns(
            self._fresh(), seconds if seconds > 0 else STEP
        )
        return Group(self._services, due, self._progress)

    def toward_foes(self, round_walls: bool = False) -> tuple[Floats, Floats, Floats]:
        """For each, the unit vector to its nearest foe and the distance: 0, 0, inf for none.

        With `round_walls` it is the way to walk, and the distance is inf until that is straight.
        """
        return self._services.table.kernel.toward_foes(self._fresh(), round_walls)

    def free_share(self, dx: ArrayLike, dy: ArrayLike) -> Floats:
        """For each, the share of a straight move that it could make before it met a wall."""
        values = self["x"], self["y"], dx, dy, self["radius"]
        shares = self._services.table.kernel.free_shares(len(self), *values)
        shares[self._services.table.i["phasing"][self._rows] != 0] = 1
        return shares

    def owners(self) -> Group:
        """Each one's `owner`, in the same order. For none, every field is 0, the `id` too."""
        i, rows = self._services.table.i, self._fresh()
        owners = i["owner"].take(rows, mode="clip").astype(np.int64)
        owners[i["id"].take(owners, mode="clip") != i["owner_id"].take(rows, mode="clip")] = 0
        return Group(self._services, owners)

    def lots(self) -> list[tuple[Entity, Group]]:
        """Split it for `spawn_many`: each lot has one member, which serves as `by` for them all."""
        rows, lots = self._fresh(), dict[object, list[int]]()
        ints = self._services.table.kernel.ints[_HANDED_ON, rows].T.tolist()
        for row, power, key in zip(rows.tolist(), self["power"].tolist(), ints, strict=True):
            lots.setdefault(row if key[0] == FIGHTER or key[1] else (power, *key), []).append(row)
        handle = self._services.records.handle
        return [(handle(it[0]), Group(self._services, np.array(it))) for it in lots.values()]

    def steer(self, vx: ArrayLike, vy: ArrayLike, face: bool = True) -> None:
        """Set velocities, except where a script steers, and turn those that move to face ahead."""
        self._services.stats.steer("steer", self._fresh(), 3 if face else 2, vx, vy)

    def turn(self, degrees: ArrayLike, after: ArrayLike | None = None) -> None:
        """Turn headings and velocities: now, or as if `after` some seconds of the coming move."""
        lanes, after = (3, 0) if after is None else (5, after)
        self._services.stats.steer("turn", self._fresh(), lanes, degrees, after)

    def head_for(self, x: ArrayLike, y: ArrayLike, turn: float = 180, distance: float = 0) -> None:
        """Steer toward places at `speed`, by at most `turn` degrees, and stop `distance` short."""
        self._services.stats.steer("head_for", self._fresh(), 3, x, y, float(turn), float(distance))

    def remove(self) -> None:
        """Take them all out of play, with no death."""
        self._services.table.kernel.dismiss_many(self._fresh())

    def _fresh(self) -> Rows:
        if self._tick != self._services.clock.tick:
            raise RuntimeError("a group is good for one tick only: keep entities, or ask again")
        return self._rows


def _noting(members: list[tuple[int, Entity]], progress: Progress) -> Iterator[Entity]:
    for progress[0], entity in members:
        yield entity
    progress[0] = 0
