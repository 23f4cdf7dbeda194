"""Making enemies stronger than their data."""

from typing import Annotated

import attrs

from prismcade import Entity, Range, Verb, World, hookimpl, only
from prismcade.plugins.kit.players import top_level

Growth = Annotated[float, Range(0, 10)]
Factor = Annotated[float, Range(0.01, 1000)]


def ramp(steps: tuple[float, ...], minutes: float) -> float:
    """A line through a value for each minute, which is level after the last. With none it is 1."""
    if (step := int(minutes)) >= len(steps) - 1:
        return steps[-1] if steps else 1
    return steps[step] + (steps[step + 1] - steps[step]) * (minutes - step)


def scale(
    enemy: Entity,
    *,
    health: float = 1,
    power: float = 1,
    speed: float = 1,
    attack_speed: float = 1,
    size: float = 1,
) -> None:
    """Multiply a newcomer's figures, except for those that it has from another enemy.

    The pieces of something that split are made from their parent, and a minion has its
    summoner's power.
    """
    if enemy["generation"]:
        return
    for field, factor in (
        ("max_health", health),
        ("power", power if power != 1 and enemy.owner is None else 1),
        ("speed", speed),
        ("attack_speed", attack_speed),
        ("radius", size),
    ):
        if factor != 1:
            enemy[field] *= factor


@attrs.frozen(kw_only=True)
class Factors:
    """What an enemy's figures are multiplied by."""

    health: Factor = 1
    """Its full health."""
    power: Factor = 1
    """All its damage."""
    speed: Factor = 1
    """How fast it moves."""
    attack_speed: Factor = 1
    """How often it attacks."""
    size: Factor = 1
    """Its radius."""


UNCHANGED = Factors()


def scale_by(enemy: Entity, factors: Factors) -> None:
    scale(enemy, **attrs.asdict(factors, recurse=False))


@attrs.frozen(kw_only=True)
class Scaling(Verb):
    """For a mode: enemies grow with the best player's `level`, and bosses are scaled up."""

    speed: Growth = 0.08
    """The share that an enemy's speed grows by, each level."""
    health: Growth = 0.06
    """The same for its health."""
    attack_speed: Growth = 0.1
    """The same for how often it attacks."""
    power: Growth = 0.06
    """The same for its damage."""
    boss_health: Annotated[float, Range(0.01, 1000)] = 5
    """Multiplies a boss's health."""
    boss_size: Annotated[float, Range(0.1, 10)] = 2
    """Multiplies a boss's radius."""

    @hookimpl
    @only("enemy", "boss")
    def spawn(self, world: World, entity: Entity) -> None:
        if entity.role != "fighter" or entity.team != "enemy":
            return
        level = top_level(world)
        gained = max(0, level - 1)
        scale(
            entity,
            health=1 + self.health * gained,
            power=1 + self.power * gained,
            speed=1 + self.speed * gained,
            attack_speed=1 + self.attack_speed * gained,
        )
        if entity.matches("boss") and not entity["generation"]:
            entity.level = level
            scale(entity, health=self.boss_health, size=self.boss_size)
