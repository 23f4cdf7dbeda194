"""The players of a run, and what each is doing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from prismcade.core.errors import UsageError
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.records import Record
from prismcade.core.sim.model.definitions import Action
from prismcade.core.sim.model.inputs import Controls
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import FREE, LEAVING, SEATS

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

_SEAT, _STATE = INT_AT["seat"], INT_AT["state"]


class Players:
    """A seat for each player, with their entity once the run has begun, and their controls."""

    def __init__(self, kernel: Kernel, count: int, actions: Mapping[str, Action]) -> None:
        if not 1 <= count <= SEATS:
            raise UsageError(f"A run has from 1 to {SEATS} players, not {count}.")
        self._kernel = kernel
        self.seated: list[Record] = []
        self.controls = [Controls(actions, seat) for seat in range(count)]

    def seat(self, record: Record) -> None:
        self._kernel.sim.players[len(self.seated)] = record.row
        self.seated.append(record)
        record.ints[_SEAT], record.ints[INT_AT["detours"]] = len(self.seated), False

    def standing(self) -> list[Entity]:
        return [it.entity for it in self.seated if FREE < it.ints[_STATE] < LEAVING]

    def first(self) -> Record | None:
        """The first who still stands; or if all have fallen, the first."""
        for record in self.seated:
            if record.alive:
                return record
        return self.seated[0] if self.seated else None

    def controls_of(self, record: Record | None) -> Controls:
        if record is not None and not record.ints[_SEAT]:
            raise ValueError(f"{record.entity} is not a player")
        return self.controls[record.ints[_SEAT] - 1 if record else 0]
