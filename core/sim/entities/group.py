"""Many entities at once, as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.physics.arrays import bounds

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

_GOLDEN = 0.6180339887498949
_DEGREES, _RATE = c.real(180 / np.pi), c.real(c.RATE)
_FLOAT, _FASTEST = np.dtype(np.float32), c.FIELDS["vx"].high
_MANY = 1500
_READ_ONLY = ("id", "rank", "hidden", "intangible", "steered")


class Group:
    """Entities as NumPy arrays, good for the tick in which it was made.

    `group["speed"]` is a copy of a field, and assigning to it stores one, past any modifiers.
    `id`, `rank`, `age`, `hidden`, `intangible` and `steered` can be read too. Iterating gives
    handles, which is slow for a crowd.
    """

    __slots__ = ("_rows", "_run", "_tick")

    def __init__(self, run: Run, rows: c.Rows) -> None:
        self._run = run
        self._rows = rows
        self._tick = run.tick

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Entity]:
        rows, handle = self._fresh(), self._run.population.handle
        state = self._run.table.i["state"]
        return iter([handle(row) for row in rows.tolist() if state.item(row) != c.FREE])

    def __getitem__(self, field: str) -> c.Floats:
        table, rows = self._run.table, self._fresh()
        if (column := table.f.get(field)) is not None:
            return column[rows]
        if field == "age":
            return (self._tick - table.i["born"][rows]).astype(np.float32) / _RATE
        if field in _READ_ONLY:
            return table.i[field][rows].astype(np.float32)
        return table.f[self._run.stats.name(field)][rows]

    def __setitem__(self, field: str, values: ArrayLike) -> None:
        table, rows = self._run.table, self._fresh()
        field = self._run.stats.name(field)
        stored = safe(field, values, table.fields[field])
        if field == "health":
            health = table.f["health"][rows]
            at_floor = (health > 0) & (health <= table.f["health_floor"][rows])
            stored = np.minimum(stored, np.where(at_floor, health, table.f["max_health"][rows]))
            table.i["hit_by"][rows] = c.NOBODY
            self._run.population.wounded = True
        elif field == "max_health":
            health = table.f["health"][rows]
            gain = np.maximum(stored - table.f[field][rows], 0) * (health > 0)
            table.f["health"][rows] = np.minimum(health + gain, stored)
        elif field in ("x", "y"):
            table.f[f"prev_{field}"][rows] = stored
        table.f[field][rows] = stored

    def where(self, mask: ArrayLike) -> Group:
        """Those for which a boolean array is true."""
        return Group(self._run, self._fresh()[np.asarray(mask, bool)])

    def every(self, seconds: float) -> Group:
        """Those whose turn it is, when each acts once in `seconds`, sooner with attack speed.

        Members of a crowd are out of step with each other.
        """
        table, rows = self._run.table, self._fresh()
        period = max(1.0, seconds * c.RATE)
        if len(rows) == 1:  # as for every held weapon
            row = rows.item()
            moment = table.clock.item(row) + table.i["id"].item(row) * (_GOLDEN * period)
            due = moment % period < table.f["attack_speed"].item(row)
            return self if due else Group(self._run, rows[:0])
        phase = (table.clock[rows] + table.i["id"][rows] * (_GOLDEN * period)) % period
        return Group(self._run, rows[phase < table.f["attack_speed"][rows]])

    def toward_foes(self) -> tuple[c.Floats, c.Floats, c.Floats]:
        """For each, the unit vector to its nearest foe and the distance: 0, 0, inf for none."""
        return self._run.queries.toward_foes(self._fresh())

    def steer(self, vx: ArrayLike, vy: ArrayLike, face: bool = True) -> None:
        """Set velocities, except where a script steers, and turn those that move to face ahead."""
        table, rows = self._run.table, self._fresh()
        xs, ys = np.asarray(vx), np.asarray(vy)
        if not (_modest(xs) and _modest(ys)):
            xs, ys = safe("vx", xs, c.FIELDS["vx"]), safe("vy", ys, c.FIELDS["vy"])
        if xs.shape != rows.shape or ys.shape != rows.shape:
            xs, ys = np.broadcast_to(xs, rows.shape), np.broadcast_to(ys, rows.shape)
        steered = table.i["steered"][rows]
        if np.count_nonzero(steered):
            free = steered == 0
            rows, xs, ys = rows[free], xs[free], ys[free]
        table.f["vx"][rows] = xs
        table.f["vy"][rows] = ys
        if face:
            if np.count_nonzero(xs) < len(rows):
                moving = np.logical_or(xs, ys).nonzero()[0]
                rows, xs, ys = rows[moving], xs[moving], ys[moving]
            table.f["angle"][rows] = _headings(xs, ys)

    def remove(self) -> None:
        """Take them all out of play, with no death."""
        self._run.population.remove(self._fresh())

    def _fresh(self) -> c.Rows:
        if self._tick != self._run.tick:
            raise RuntimeError("a group is good for one tick only: keep entities, or ask again")
        return self._rows


def _modest(speeds: np.ndarray[Any, Any]) -> bool:
    """Whether speeds are plainly fit to store. This takes one call, where `safe` takes five."""
    return speeds.dtype == _FLOAT and float(np.vdot(speeds, speeds)) < _FASTEST**2


def _headings(x: c.Floats, y: c.Floats) -> c.Floats:
    """The angles of vectors, in degrees."""
    if len(x) <= _MANY:
        return np.arctan2(y, x) * _DEGREES
    # Few processors have a vector arctangent. This fit of it on -1..1 is true to 0.01 degrees.
    across, along = np.abs(y), np.abs(x)
    slope = (across - along) / (across + along)
    square = slope * slope
    angle = slope * (57.2508 + square * (-18.402 + square * (8.3806 - square * 2.2341))) - 45
    angles: c.Floats = np.copysign(np.copysign(angle, -x) + 90, y)
    return angles


def safe(name: str, values: ArrayLike, field: c.Field) -> c.Floats:
    """Values as a column may hold them: finite, and within the field's bounds."""
    array = np.asarray(values)
    if array.size:
        low, high = bounds(array)
        if not -LARGEST <= low <= high <= LARGEST:
            raise ValueError(f"{name} must be finite and within ±{LARGEST:g}: it got {low}, {high}")
        if low < field.low or high > field.high:
            array = np.clip(array, field.low, field.high)
    return array.astype(np.float32, copy=False)
