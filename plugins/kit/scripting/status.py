"""Standing still, slowing, hiding and summoning."""

from collections.abc import Iterator
from contextlib import contextmanager

from prismcade import Entity, Steps
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.scripting.checks import not_negative


@contextmanager
def _flagged(self: Entity, flag: str) -> Iterator[None]:
    """Hold a flag up for as long as any of several parallel parts needs it."""
    key = f"prismcade:{flag}"
    holders, before = self.state.get(key) or (0, getattr(self, flag))
    self.state[key] = holders + 1, before
    setattr(self, flag, True)
    try:
        yield
    finally:
        holders = self.state[key][0] - 1
        self.state[key] = (holders, before) if holders else None
        setattr(self, flag, bool(holders) or before)


@contextmanager
def steering(self: Entity, moves: bool = False) -> Iterator[None]:
    """Take an entity's velocity from its movement verbs, starting and ending at rest.

    A part that only stands does not stop a parallel one that `moves`.
    """
    if not self.steered:
        self.vx = self.vy = 0
    try:
        with _flagged(self, "steered"):
            yield
    finally:
        if moves or not self.steered:
            self.vx = self.vy = 0


@contextmanager
def out_of_reach(self: Entity) -> Iterator[None]:
    with _flagged(self, "hidden"), _flagged(self, "intangible"):
        yield


def stand(self: Entity, seconds: float) -> Steps:
    """Stand still for a time, whatever its movement verbs want."""
    with steering(self):
        yield seconds


def slow(self: Entity, target: Entity, factor: float = 0.5, seconds: float = 2) -> None:
    """Multiply a target's speed for a time. The same content slowing it again does not stack."""
    not_negative("slow", factor=factor, seconds=seconds)
    key = ("prismcade:slowed by", self.content.id)
    if earlier := target.state.get(key):
        earlier.remove()
    target.state[key] = target.modify("speed", multiply=factor, seconds=seconds)


def hide(self: Entity, seconds: float, intangible: bool = False) -> Steps:
    """Be invisible, and impossible to aim at. With `intangible`, touch nothing either."""
    with out_of_reach(self) if intangible else _flagged(self, "hidden"):
        yield seconds


def summon(self: Entity, id: str, count: int = 1, distance: float = 40) -> list[Entity]:
    """Spawn minions in a circle, at a distance from its edge. They have its side and power.

    A `count` below 1 brings none, so it may be what is missing from a full number.
    """
    world, minions = self.world, []
    start, reach = world.random.uniform(0, 360), self.radius + distance
    for place in range(count):
        dx, dy = along(start + 360 * place / count, reach)
        x, y = self.x + dx, self.y + dy
        if (minion := world.spawn(id, x, y, by=self)) is None:
            break
        world.effect("burst", x, y, minion.radius * 2, self.content.color)
        minions.append(minion)
    return minions
