"""Verbs for what items and pickups give."""

from collections.abc import Mapping
from typing import Annotated

import attrs

from prismcade import (
    Amount,
    Entity,
    FieldName,
    Lint,
    Pickup,
    Range,
    Share,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit.figures import change_line, replace_modifiers
from prismcade.plugins.kit.kinds import Item, used_up


@hookimpl(trylast=True, specname="pickup")
@only("weapon", "item")
def take_gear(event: Pickup) -> None:
    """Gear that is picked up from the ground is held, in any game."""
    if not event.cancelled:
        event.collector.give(event.item.content.id)


@attrs.frozen(kw_only=True)
class Boost(Verb):
    """For gear: change the holder's fields, by this much for each rank.

    It lasts while the gear is held; from an item that takes no slot, for good.
    """

    percent: Mapping[FieldName, Annotated[float, Range(-100, 1e6)]] = attrs.field(factory=dict)
    """Such as `{ speed = 10 }`. It may be negative. What cards call damage is the field `power`."""
    add: Mapping[FieldName, float] = attrs.field(factory=dict)
    """Such as `{ max_health = 20 }`."""

    def equip(self, world: World, entity: Entity) -> None:
        holder, rank = entity.owner, entity.rank
        if holder is None:
            return
        entity.state[id(self)] = replace_modifiers(
            holder,
            entity.state.get(id(self), ()),
            {field: step * rank for field, step in self.add.items()},
            {field: 1 + percent * rank / 100 for field, percent in self.percent.items()},
            by=None if used_up(entity.content) else entity,
        )

    def lint(self, check: Lint) -> None:
        for field in self.percent if check.characters else ():
            if field not in self.add and not any(it[field] for it in check.characters):
                meant = "'power', which multiplies all damage" if field == "damage" else "boost.add"
                text = f"'{field}' is 0 on every character, and so is any percentage of it."
                check.warn(f"percent.{field}", f"{text} Did you mean {meant}?")

    def describe(self, rank: int) -> list[str]:
        return [
            *(
                change_line(field, step / 100, rank, share=True)
                for field, step in self.percent.items()
            ),
            *(change_line(field, step, rank) for field, step in self.add.items()),
        ]


@attrs.frozen(kw_only=True)
class Heal(Verb):
    """Heal whoever takes this item or pickup."""

    amount: Amount = 0
    """Health."""
    share: Share = 0
    """More, as a share of their full health."""

    def _heal(self, fighter: Entity | None) -> None:
        if fighter is not None:
            fighter.heal(self.amount + self.share * fighter.max_health)

    def equip(self, world: World, entity: Entity) -> None:
        self._heal(entity.owner)

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled and not isinstance(entity.content, Item):
            self._heal(event.collector)

    def describe(self, rank: int) -> list[str]:
        parts = [f"{self.amount:g}"] * bool(self.amount) + [f"{self.share:.0%}"] * bool(self.share)
        return [f"Heals {' + '.join(parts)} health"] if parts else []


@hookimpl(trylast=True, specname="spawn")
@only("item")
def use_up(entity: Entity) -> None:
    """An item that takes no slot has done its work by the time that it would enter play."""
    if entity.held and used_up(entity.content):
        entity.remove()


@attrs.frozen(kw_only=True)
class GiveExperience(Verb):
    """For a pickup: its `value` is experience, times the collector's `experience_gain`."""

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled:
            event.collector["experience"] += event.value * event.collector["experience_gain"]


@attrs.frozen(kw_only=True)
class GiveScore(Verb):
    """For a pickup: its `value` is added to the score."""

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled:
            world.score += event.value
