"""The players of a run, and what each is doing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from prismcade.core.errors import UsageError
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.records import Record
from prismcade.core.sim.model.clock import NEVER
from prismcade.core.sim.model.definitions import Action
from prismcade.core.sim.model.inputs import Controls
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import FREE, LEAVING, NOBODY, SEATS

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

_SEAT, _STATE = INT_AT["seat"], INT_AT["state"]
_INTANGIBLE, _PROTECTED = INT_AT["intangible"], INT_AT["protected_until"]


class Players:
    """A seat for each player, with their entity once the run has begun, and their controls."""

    def __init__(self, kernel: Kernel, count: int, actions: Mapping[str, Action]) -> None:
        if not 1 <= count <= SEATS:
            raise UsageError(f"A run has from 1 to {SEATS} players, not {count}.")
        self._kernel = kernel
        self.seated: list[Record] = []
        self._out: dict[Record, int] = {}
        """Those who are knocked out, each with the tick until which they were protected."""
        self.controls = [Controls(actions, seat) for seat in range(count)]

    def seat(self, record: Record) -> None:
        self._kernel.sim.players[len(self.seated)] = record.row
        self.seated.append(record)
        record.ints[_SEAT], record.ints[INT_AT["detours"]] = len(self.seated), False

    def standing(self) -> list[Entity]:
        out = self._out
        return [i.entity for i in self.seated if FREE < i.ints[_STATE] < LEAVING and i not in out]

    def stands(self, record: Record) -> bool:
        return record.alive and record not in self._out

    def seat_of(self, record: Record) -> int:
        """From 1. Raises ValueError for what is no player."""
        if not record.ints[_SEAT]:
            raise ValueError(f"{record.entity} is not a player")
        return record.ints[_SEAT]

    def knock_out(self, record: Record) -> None:
        seat = self.seat_of(record)
        if self.stands(record):
            self._out[record], self._kernel.sim.players[seat - 1] = record.ints[_PROTECTED], NOBODY
            record.ints[_PROTECTED], record.ints[_INTANGIBLE] = NEVER, True
            record.entity.vx = record.entity.vy = 0

    def revive(self, record: Record) -> None:
        seat = self.seat_of(record)
        if record.alive and record in self._out:
            record.ints[_PROTECTED], record.ints[_INTANGIBLE] = self._out.pop(record), False
            self._kernel.sim.players[seat - 1] = record.row

    def first(self) -> Record | None:
        """The first who still stands; or if all have fallen, the first."""
        for record in self.seated:
            if record.alive and record not in self._out:
                return record
        return self.seated[0] if self.seated else None

    def controls_of(self, record: Record | None) -> Controls:
        return self.controls[self.seat_of(record) - 1 if record else 0]
