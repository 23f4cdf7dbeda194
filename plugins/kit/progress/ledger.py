"""The player's progress in one game, as the kit's saved data holds it.

Numbers under `totals` and `highest` merge with those of other runs, so no run undoes another.
Whatever belongs to content that is not loaded is left as it is.
"""

import math
from collections import Counter
from typing import Any

from prismcade import Mode

Table = dict[Any, Any]
MOST_IDS = 500
"""How many ids of one pack or plugin each record of runs holds."""


def game_of(mode: Mode) -> str:
    """The game whose progress a mode shares: that of its furthest ancestor."""
    return (mode.id, *mode.provenance.parents)[-1].partition(":")[0]


def _number(value: object) -> float:
    """A replay or an edit by hand may have left anything in the table."""
    return value if isinstance(value, int | float) and abs(value) < math.inf else 0


class Ledger:
    def __init__(self, saved: Table, game: str) -> None:
        self._saved, self.game = saved, game

    def table(self, *keys: str) -> Table:
        """A table to read; an empty one if there is none."""
        found: Any = self._saved
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}

    def number(self, *keys: str) -> float:
        return _number(self.table(*keys[:-1]).get(keys[-1]))

    def put(self, value: object, *keys: str) -> None:
        table = self._saved
        for key in keys[:-1]:
            if not isinstance(table.get(key), dict):
                table[key] = {}
            table = table[key]
        table[keys[-1]] = value

    def add(self, amount: float, *keys: str) -> None:
        """Add to one of the totals."""
        self.put(self.number("totals", *keys) + amount, "totals", *keys)

    def reach(self, value: float, *keys: str) -> None:
        """Note a value, if it is the highest so far."""
        if value > self.number("highest", *keys):
            self.put(value, "highest", *keys)

    def trim(self) -> None:
        """Forget the latest ids of a source that has too many. All share one table of a limited
        size, so one pack could otherwise fill it and stop all progress for good."""
        for keys in (
            *(("highest", name) for name in ("earned", "steps")),
            *(("highest", name, self.game) for name in ("met", "rewards")),
            *(("totals", name) for name in ("kills", "steps")),
        ):
            table = self.table(*keys)
            held: Counter[str] = Counter()
            for id in list(table) if len(table) > MOST_IDS else ():
                held[source := str(id).partition(":")[0]] += 1
                if held[source] > MOST_IDS:
                    del table[id]

    @property
    def gold(self) -> int:
        """What is left to spend."""
        rewards = map(_number, self.table("highest", "rewards", self.game).values())
        return int(self.number("totals", "gold", self.game) + math.fsum(rewards)) - self.spent

    @property
    def spent(self) -> int:
        bought = self.table("bought", self.game)
        return int(math.fsum(price for id in bought for price in self.paid_for(id)))

    def paid_for(self, id: str) -> list[int]:
        """The price of each rank that is bought, so that a refund is whole whatever changes."""
        prices = self.table("bought", self.game).get(id)
        return [int(_number(it)) for it in prices] if isinstance(prices, list) else []

    def earned(self, id: str) -> bool:
        return bool(self.table("highest", "earned").get(id))
