"""What hooks are handed, and what the world tells the picture and the sound."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from prismcade.core.declared import described
from prismcade.core.sim.model.values import LARGEST

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity


#: No sum or product of two numbers of a world comes near this, so it can only be a mistake.
_ABSURD = 1e29


def checked(name: str, value: float) -> float:
    """A number that is safe to store. An amount that has grown past the largest stops there."""
    try:
        if -LARGEST <= value <= LARGEST:
            return float(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    if -_ABSURD <= value <= _ABSURD and name not in ("x", "y"):
        return LARGEST if value > 0 else -LARGEST
    raise ValueError(f"{name} must be a finite number within ±{LARGEST:g}, not {value}")


def fighter_behind(entity: Entity | None) -> Entity | None:
    """The entity if it is a fighter, and otherwise its owner."""
    return entity if entity is None or entity.role == "fighter" else entity.owner


class Cancellable:
    """An event whose outcome a listener can stop."""

    __slots__ = ("cancelled",)
    cancelled: bool
    """Whether a listener has stopped the outcome."""

    def cancel(self) -> None:
        """Stop the outcome. Later listeners still hear the event."""
        self.cancelled = True

    def __repr__(self) -> str:
        return described(self)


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

    __slots__ = ("__weakref__", "_handle", "_hit", "steady")
    steady: bool

    def __init__(self, handle: Callable[[int], Entity], hit: Any) -> None:
        """It is a view of the kernel's hit, whose parties are rows until a listener asks."""
        self.cancelled = False
        self._handle = handle
        self._hit = hit
        self.steady = hit.steady != 0
        """Damage over time, which neither gives nor respects the safety after a hit."""

    @property
    def source(self) -> Entity | None:
        """What deals the damage."""
        return self._handle(self._hit.source) if self._hit.source else None

    @property
    def target(self) -> Entity:
        """The fighter that takes it."""
        return self._handle(self._hit.target)

    @property
    def amount(self) -> float:
        """The damage, before the target's armor. Never negative."""
        return float(self._hit.amount)

    @amount.setter
    def amount(self, value: float) -> None:
        self._hit.amount = max(0.0, checked("amount", value))

    @property
    def knockback(self) -> float:
        """How far the hit pushes a target of mass 1."""
        return float(self._hit.knockback)

    @knockback.setter
    def knockback(self, value: float) -> None:
        self._hit.knockback = min(1e5, max(-1e5, checked("knockback", value)))

    @property
    def direction(self) -> float:
        """The way that the hit travels, in degrees. It comes from the opposite side."""
        return float(self._hit.direction)

    @property
    def attacker(self) -> Entity | None:
        """The fighter behind the hit, if it is still there."""
        return fighter_behind(self.source)

    @property
    def weapon(self) -> Entity | None:
        """The held gear behind the hit, if any."""
        return self.source and self.source.weapon


def detach(event: Attack) -> None:
    """Give an attack that a listener has kept a copy of its hit, and of whom the rows stood for."""
    hit = event._hit = copy.copy(event._hit)
    event._handle = {row: event._handle(row) for row in (hit.source, hit.target) if row}.__getitem__


class Pickup(Cancellable):
    """`collector` takes `item` from the ground."""

    __slots__ = ("_value", "collector", "item")

    def __init__(self, collector: Entity, item: Entity) -> None:
        self.cancelled = False
        self.collector = collector
        """The player who touches it."""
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


class Offer(Cancellable):
    """`entity` is to choose among `cards`, a list of content ids."""

    __slots__ = ("cards", "entity", "reason")

    def __init__(self, entity: Entity, reason: str, cards: list[str]) -> None:
        self.cancelled = False
        self.entity = entity
        """Who chooses."""
        self.reason = reason
        """`level`, `chest`, `reroll` or `banish`, unless a mode deals for a reason of its own."""
        self.cards = cards
        """The full ids to offer, from left to right."""


class Death(Cancellable):
    """`entity` has no health left."""

    __slots__ = ("entity", "killer", "source")

    def __init__(self, entity: Entity, source: Entity | None) -> None:
        self.cancelled = False
        self.entity = entity
        """The one that dies."""
        self.source = source
        """What dealt the last hit, if anything."""
        self.killer = fighter_behind(source)
        """The fighter behind that hit, if it is still there."""


EFFECTS = (
    *("spawn", "death", "pickup", "hit", "hurt", "heal", "blocked", "level_up", "sound"),
    *("burst", "ripple", "shake", "flash", "text", "notice", "fault", "win", "lose", "achieve"),
)


class Effect(NamedTuple):
    """Something to show or sound. Effects never feed back into the run.

    | type | id | amount |
    |---|---|---|
    | `spawn`, `death`, `pickup` | the content | its radius |
    | `hit`, `hurt` (a player is hit), `heal` | the target's content | the health |
    | `blocked` (an attack was cancelled) | the target's content | |
    | `level_up` | the content | the level |
    | `sound` | the sound | the volume |
    | `burst`, `ripple` | | the radius |
    | `shake`, `flash` | | the strength, 0 to 1 |
    | `text` (floats up from a place), `notice` (a banner), `fault` | | seconds, for a notice |
    | `win`, `lose` | | |
    | `achieve` | the achievement | |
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


new_effect: Callable[[tuple[object, ...]], Effect] = partial(tuple.__new__, Effect)
"""From all its values, in a third of the time: a crowd makes hundreds in a tick."""


class Effects:
    """Hands effects to whoever shows, sounds or records a run."""

    def __init__(self, listeners: Iterable[Callable[[Effect], None]]) -> None:
        self.listeners = list(listeners)
        self.most = 2**31 - 1
        """Of a tick's hits on others than players, and of what spawns at once and is no fighter."""

    @property
    def wanted(self) -> int:
        """As `most`, but none while nobody listens."""
        return self.most if self.listeners else 0

    def emit(self, effect: Effect) -> None:
        for listener in self.listeners:
            listener(effect)
