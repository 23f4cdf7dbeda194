"""What scripts and attacks tell the picture. No rule reads it, and the state hash leaves it out."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.records import Record
from prismcade.core.sim.model.animation import LONGEST_NAME
from prismcade.core.sim.model.clock import Clock
from prismcade.core.sim.physics.layout import ROWS

MOST_NAMES = 4096
"""Of swapped sprites in a run, and of animations. Any more are not shown."""
#: A row holds for the entity with its `id`. All after `animation` are ticks.
ID, SPRITE, ANIMATION, BEGAN, ASKED, STRUCK, WIND_FROM, WIND_UNTIL = COLUMNS = range(8)
LONG_AGO = -(2**30)
#: Ticks that an attack has to itself, or rapid fire would never get past its first frame.
_FOLLOW_THROUGH = 18


class Swap(NamedTuple):
    """A sprite as a script named it, which is only looked up when it is drawn."""

    text: str
    home: str
    """The plugin or pack that named it."""
    id: str
    """The content that wears it."""


class Wishes:
    """What a script has set on one entity."""

    __slots__ = ("animation", "sprite", "tick")

    def __init__(self) -> None:
        self.animation = self.sprite = ""
        self.tick = LONG_AGO


class Looks:
    """Columns beside the kernel's, which cost nothing to a spawn."""

    def __init__(self, table: Table, clock: Clock) -> None:
        self.columns = np.zeros((len(COLUMNS), ROWS), np.int32)
        self.swaps: dict[Swap, int] = {}
        self.animations: dict[str, int] = {}
        """Both are numbered from 1, in order."""
        self._cells = [it.data for it in self.columns]
        self._ids = table.i["id"].data
        self._clock = clock

    def _claim(self, row: int) -> list[memoryview]:
        cells = self._cells
        if cells[ID][row] != self._ids[row]:
            self.columns[:, row] = self._ids[row], 0, 0, *[LONG_AGO] * (len(COLUMNS) - BEGAN)
        return cells

    def swap(self, record: Record, text: str | None, home: str) -> None:
        wishes = record.wishes = record.wishes or Wishes()
        text = _checked("sprite", text)
        if record.row:
            wishes.sprite, key = text, Swap(text, home, record.content.id)
            if text and len(self.swaps) < MOST_NAMES:
                self.swaps.setdefault(key, len(self.swaps) + 1)
            self._claim(record.row)[SPRITE][record.row] = self.swaps.get(key, 0)

    def animate(self, record: Record, name: str | None) -> None:
        wishes = record.wishes = record.wishes or Wishes()
        name, row, tick = _checked("animation", name), record.row, self._clock.tick
        if not row:
            return
        cells, key = self._claim(row), name.strip().lower()
        if key and len(self.animations) < MOST_NAMES:
            self.animations.setdefault(key, len(self.animations) + 1)
        if name != wishes.animation:
            cells[ANIMATION][row] = self.animations.get(key, 0)
            cells[BEGAN][row] = cells[ASKED][row] = tick
        elif tick > wishes.tick + 1:  # To set it in every tick is to hold it, not to ask again.
            cells[ASKED][row] = tick
        wishes.animation, wishes.tick = name, tick

    def strike(self, row: int) -> None:
        struck, tick = self._claim(row)[STRUCK], self._clock.tick
        if tick >= struck[row] + _FOLLOW_THROUGH:
            struck[row] = tick

    def wind_up(self, row: int, delay: int, length: int) -> None:
        cells, tick = self._claim(row), self._clock.tick
        if cells[WIND_UNTIL][row] <= tick:
            cells[STRUCK][row] = max(cells[STRUCK][row], cells[WIND_UNTIL][row])
        cells[WIND_FROM][row] = min(tick + delay, -LONG_AGO)
        cells[WIND_UNTIL][row] = min(tick + delay + length, -LONG_AGO)


def _checked(what: str, text: str | None) -> str:
    text = text or ""
    if not isinstance(text, str) or len(text) > LONGEST_NAME:
        raise ValueError(f"{what} must be text of at most {LONGEST_NAME} characters")
    return text
