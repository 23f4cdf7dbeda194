"""What hooks are handed, and what the world tells the picture and the sound."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from prismcade.core.sim.model.values import LARGEST

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity


def checked(name: str, value: float) -> float:
    """A number that is safe to store: never NaN, and too small to overflow."""
    try:
        if -LARGEST <= value <= LARGEST:
            return float(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    raise ValueError(f"{name} must be a finite number within ±{LARGEST:g}, not {value}")


class Cancellable:
    """An event whose outcome a listener can stop."""

    __slots__ = ("cancelled",)
    cancelled: bool
    """Whether a listener has stopped the outcome."""

    def cancel(self) -> None:
        """Stop the outcome. Later listeners still hear the event."""
        self.cancelled = True


class Collision(Cancellable):
    """`source` touches the fighter `target`."""

    __slots__ = ("source", "target")

    def __init__(self, source: Entity, target: Entity) -> None:
        self.cancelled = False
        self.source = source
        """The shot, fighter, pickup, trigger or solid."""
        self.target = target
        """The fighter that it touches."""


class Attack(Cancellable):
    """`source` (a shot, a fighter or gear; None for the world itself) hurts `target`."""

    __slots__ = ("_at", "_handle", "_values", "steady")

    def __init__(self, handle: Callable[[int], Entity], values: list[Any], steady: bool) -> None:
        self.cancelled = False
        # From `_at`: the source, target, amount, knockback, and the direction's x and y. In a
        # salvo these are cells of an array, and a party is a row until a listener asks for it.
        self._values = values
        self._at = 0
        self._handle = handle
        self.steady = steady
        """Damage over time, which neither gives nor respects the safety after a hit."""

    @property
    def source(self) -> Entity | None:
        """What deals the damage."""
        source: Entity | float | None = self._values[self._at]
        return self._handle(int(source)) if isinstance(source, float) else source

    @property
    def target(self) -> Entity:
        """The fighter that takes it."""
        target: Entity | float = self._values[self._at + 1]
        return self._handle(int(target)) if isinstance(target, float) else target

    @property
    def amount(self) -> float:
        """The damage, before the target's armor. Never negative."""
        amount: float = self._values[self._at + 2]
        return amount

    @amount.setter
    def amount(self, value: float) -> None:
        self._values[self._at + 2] = max(0.0, checked("amount", value))

    @property
    def knockback(self) -> float:
        """How far the hit pushes a target of mass 1."""
        knockback: float = self._values[self._at + 3]
        return knockback

    @knockback.setter
    def knockback(self, value: float) -> None:
        self._values[self._at + 3] = min(1e5, max(-1e5, checked("knockback", value)))

    @property
    def direction(self) -> float:
        """The way that the hit travels, in degrees. It comes from the opposite side."""
        return math.degrees(math.atan2(self._values[self._at + 5], self._values[self._at + 4]))

    @property
    def attacker(self) -> Entity | None:
        """The fighter behind the hit, if it is still there."""
        return self.source and self.source._fighter()

    @property
    def weapon(self) -> Entity | None:
        """The held gear behind the hit, if any."""
        return self.source and self.source.weapon

    def _detach(self) -> None:
        """Take a copy of this hit, whose rows will be reused."""
        figures = self._values[self._at + 2 : self._at + 6]
        self._values, self._at = [self.source, self.target, *figures], 0


class Pickup(Cancellable):
    """`collector` takes `item` from the ground."""

    __slots__ = ("_value", "collector", "item")

    def __init__(self, collector: Entity, item: Entity) -> None:
        self.cancelled = False
        self.collector = collector
        """The player."""
        self.item = item
        """What lies on the ground."""
        self._value = item.value

    @property
    def value(self) -> float:
        """What the item is worth this time."""
        return self._value

    @value.setter
    def value(self, value: float) -> None:
        self._value = checked("value", value)


class LevelUp(Cancellable):
    """`entity` reaches `level`, and is to choose among `cards`, a list of content ids."""

    __slots__ = ("cards", "entity", "level")

    def __init__(self, entity: Entity, level: int, cards: list[str]) -> None:
        self.cancelled = False
        self.entity = entity
        """Whose level rises."""
        self.level = level
        """The new level."""
        self.cards = cards
        """The ids to offer."""


class Death(Cancellable):
    """`entity` has no health left."""

    __slots__ = ("entity", "killer", "source")

    def __init__(self, entity: Entity, source: Entity | None) -> None:
        self.cancelled = False
        self.entity = entity
        """The one that dies."""
        self.source = source
        """What dealt the last hit, if anything."""
        self.killer = source and source._fighter()
        """The fighter behind that hit, if it is still there."""


EFFECTS = (
    *("spawn", "death", "pickup", "hit", "hurt", "heal", "blocked", "level_up", "sound"),
    *("burst", "ripple", "shake", "flash", "text", "notice", "fault", "win", "lose"),
)


class Effect(NamedTuple):
    """Something to show or sound. Effects never feed back into the run.

    | type | id | amount |
    |---|---|---|
    | `spawn`, `death`, `pickup` | the content | its radius |
    | `hit`, `hurt` (the player is hit), `heal` | the target's content | the health |
    | `blocked` (an attack was cancelled) | the target's content | |
    | `level_up` | the content | the level |
    | `sound` | the sound | the volume |
    | `burst`, `ripple` | | the radius |
    | `shake`, `flash` | | the strength, 0 to 1 |
    | `text` (floats up from a place), `notice` (a banner), `fault` | | seconds, for a notice |
    | `win`, `lose` | | |
    """

    type: str
    x: float = 0
    y: float = 0
    id: str = ""
    amount: float = 0
    color: str = ""
    text: str = ""
    entity: int = 0
    """The id of the entity concerned, if any."""
