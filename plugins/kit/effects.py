"""Verbs for what happens on a hit, on death, or over time."""

from typing import Annotated

import attrs
import numpy as np

from prismcade import (
    STEP,
    Amount,
    Attack,
    Count,
    Death,
    Degrees,
    Entity,
    Group,
    Lint,
    Range,
    Ref,
    Seconds,
    Share,
    Steps,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.kit.broods import lint_split
from prismcade.plugins.kit.deck import wanted
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.patterns.bursting import SECONDARY, Burst
from prismcade.plugins.kit.scripting.status import slow
from prismcade.plugins.kit.timing import INSTANT

_BURN_TICK = 0.5
_SECONDARY = "prismcade:spawned by a hit"


def _make_secondary(entity: Entity) -> None:
    """A burst reads only fields. Fields are hashed, so the mark is one only where it has to be."""
    entity.state[_SECONDARY] = True
    if any(isinstance(verb, Burst) for _, verb in entity.content.verbs):
        entity[SECONDARY] = 1


@attrs.define
class _Fire:
    until: float
    owed: float
    """The seconds of burning that have not been dealt yet."""


@attrs.frozen(kw_only=True)
class OnHit(Verb):
    """An effect on whatever this shot, weapon or fighter hurts."""

    slow: Share = 0
    """The share of its speed that the target loses."""
    burn: Amount = 0
    """Damage a second."""
    seconds: Seconds = 2
    """How long the slowing and burning last."""
    drain: Amount = 0
    """The share of the damage that heals the attacker."""
    spawn: Annotated[str, Ref()] = ""
    """Something to spawn on the target, such as an explosion."""
    chance: Share = 1
    """How often a hit has the effect."""

    @hookimpl(trylast=True)
    def attack(self, world: World, event: Attack, entity: Entity) -> None:
        source, target = event.source, event.target
        if source is None or event.cancelled or event.steady:
            return
        takes_part = entity is source or entity is event.weapon or entity is event.attacker
        if not takes_part and not (
            entity.held and entity.matches("item") and entity.owner is event.attacker
        ):
            return
        if self.chance < 1 and world.random.random() >= self.chance:
            return
        if self.slow:
            slow(entity, target, 1 - self.slow, self.seconds)
        if self.burn:
            self._ignite(world, source, target)
        if self.drain and event.attacker:
            event.attacker.heal(min(event.amount, target.health) * self.drain)
        # What one hit spawned spawns nothing, or two such items would feed each other.
        spawns = self.spawn and _SECONDARY not in source.state and not source[SECONDARY]
        if spawns and (spawned := world.spawn(self.spawn, target.x, target.y, by=source)):
            _make_secondary(spawned)

    def _ignite(self, world: World, source: Entity, target: Entity) -> None:
        key, until = (id(self), "fire"), world.time + self.seconds
        if fire := target.state.get(key):
            fire.owed += min(self.seconds, until - fire.until)
            fire.until = until
            return
        fire = target.state[key] = _Fire(until, self.seconds)

        def burn(victim: Entity) -> Steps:
            try:
                while fire.owed > INSTANT:
                    yield (span := min(_BURN_TICK, fire.owed))
                    fire.owed -= span
                    source.attack(victim, self.burn * span, steady=True)
            finally:
                del victim.state[key]

        world.run(target, burn)


@attrs.frozen(kw_only=True)
class Split(Verb):
    """Break into smaller copies: a fighter when it dies, a shot when it hits.

    The copies share its experience, so a fighter that splits leaves none itself.
    """

    count: Count = 2
    """How many copies."""
    generations: Count = 1
    """How many times the line can split."""
    size: Annotated[float, Range(0.01, 10)] = 0.72
    """Each copy's radius, against its parent's."""
    strength: Annotated[float, Range(0.01, 10)] = 0.5
    """Each copy's health, or a shot's damage, against its parent's."""
    spread: Degrees = 70
    """The fan that a shot's copies fly in."""

    def lint(self, check: Lint) -> None:
        lint_split(check, self.count, self.generations)

    def _splits(self, entity: Entity) -> bool:
        return self.count > 0 and entity["generation"] < self.generations

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death, entity: Entity) -> None:
        if event.entity is not entity or event.cancelled or not self._splits(entity):
            return
        start = world.random.uniform(0, 360)
        for place in range(self.count):
            angle = start + 360 * place / self.count
            if copy := self._copy(world, entity, entity, angle, entity.radius * 0.7):
                copy.max_health = entity.max_health * self.strength
                copy["experience"] = entity["experience"] / self.count
        entity["experience"] = 0

    @hookimpl(trylast=True)
    def attack(self, world: World, event: Attack, entity: Entity) -> None:
        if event.source is not entity or entity.role != "shot" or not self._splits(entity):
            return
        beyond = event.target.radius + entity.radius + 1
        for turn in np.linspace(-0.5, 0.5, self.count) * self.spread * (self.count > 1):
            if copy := self._copy(world, entity, event.target, entity.angle + turn, beyond):
                copy.damage = entity.damage * self.strength

    def _copy(
        self, world: World, entity: Entity, centre: Entity, angle: float, distance: float
    ) -> Entity | None:
        dx, dy = along(angle, distance)
        copy = world.spawn(
            entity.content.id,
            centre.x + dx,
            centre.y + dy,
            by=entity,
            angle=angle,
            radius=entity.radius * self.size,
            generation=entity["generation"] + 1,
        )
        if copy is not None:
            copy.power = entity.power
            if _SECONDARY in entity.state or entity[SECONDARY]:
                _make_secondary(copy)
        return copy


@attrs.frozen(kw_only=True)
class Drop(Verb):
    """Leave something behind on death: a pickup, an explosion, more enemies."""

    spawn: Annotated[str, Ref(needed=False)]
    """What to leave."""
    count: Count = 1
    """How many."""
    chance: Share = 1
    """How often."""

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death, entity: Entity) -> None:
        if event.entity is entity and not event.cancelled and world.random.random() < self.chance:
            if self.spawn and (left := world.content(self.spawn)) and not wanted(world, left):
                return
            spread = world.rng.uniform(-1, 1, (2, self.count)) * entity.radius * (self.count > 1)
            world.spawn_many(self.spawn, entity.x + spread[0], entity.y + spread[1], by=entity)


@attrs.frozen(kw_only=True)
class Regenerate(Verb):
    """Regain health. On gear it heals the holder, once for each rank."""

    rate: Amount = 1
    """Health a second."""

    def update(self, world: World, group: Group) -> None:
        held = group["rank"] > 0
        for gear in group.where(held):
            if (holder := gear.owner) and holder.health > 0:
                holder.health += self.rate * gear.rank * STEP
        fighters = group.where(~held & (group["health"] > 0))
        fighters["health"] = fighters["health"] + self.rate * STEP

    def describe(self, rank: int) -> list[str]:
        before = f"{self.rate * (rank - 1):g} → " if rank > 1 else ""
        rate = f"{before}{self.rate * rank:g}"
        return [f"Regeneration {rate} a second"]
