"""Experience, levels, growth and cards."""

from collections.abc import Collection, Mapping
from typing import Annotated

import attrs

from prismcade import (
    Amount,
    Character,
    Content,
    Count,
    Entity,
    Gear,
    Group,
    Option,
    Pickup,
    Range,
    Share,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit.figures import change_line, replace_modifiers
from prismcade.plugins.kit.kinds import Item

_GROWTH, _SEAT = "prismcade:growth", "prismcade:seat"
REROLLS = "prismcade:rerolls"


def draw_lots(world: World, pool: list[tuple[Content, float]], count: int = 1) -> list[Content]:
    """Up to `count` different entries of a pool, drawn by weight."""
    left = dict(pool)
    drawn: list[Content] = []
    while left and len(drawn) < count:
        drawn.append(world.random.choices(list(left), list(left.values()))[0])
        del left[drawn[-1]]
    return drawn


def rank_of(player: Entity, content: Content) -> int:
    """The rank at which a player holds some gear; 0 if they do not."""
    return next((gear.rank for gear in player.gear if gear.content is content), 0)


@attrs.frozen(kw_only=True)
class Levelling(Verb):
    """For a mode: experience raises a player's level, and each level offers cards.

    Each player's fields `experience` and `experience_needed` show the progress. Adding to
    `bonus_cards` offers that many more choices, with no level. While the field
    `prismcade:rerolls` is 1 or more, a hand has a button that spends one on other cards.
    """

    first: Annotated[float, Range(0.01)] = 5
    """The experience that level 2 takes."""
    step: Amount = 5
    """How much more each level takes than the one before."""
    curve: Amount = 0
    """Added on top, times the square of the levels gained."""
    cards: Annotated[int, Range(0, 5)] = 3
    """How many are offered, from the pool `cards`."""
    slots: Mapping[str, Count] = attrs.field(factory=lambda: {"weapon": 6, "item": 6})
    """How many of each kind the player can hold."""
    heal: Share = 0.3
    """The share of health offered where there is nothing else to take."""
    rerolls: Count = 0
    """How many rerolls each player starts with."""

    @hookimpl
    def start(self, world: World) -> None:
        for seat, player in enumerate(players := world.players, 1):
            player.state[_SEAT] = f"Player {seat}: " * (len(players) > 1)
            player[REROLLS] += self.rerolls
            self._grow(player)

    def update(self, world: World, group: Group) -> None:
        self._advance(world)

    def _advance(self, world: World) -> None:
        for player in world.players:
            self._grow(player)
            # One level at a time, so that each offer knows what the last one gave.
            if world.prompt is not None:
                continue
            if player["experience"] >= player["experience_needed"]:
                player["experience"] -= player["experience_needed"]
                cards = world.level_up(player, self._deal(player))
                self._grow(player)
                if cards is not None and self.cards:
                    self._offer(player, f"Level {player.level:.0f}", cards, "level")
            elif player["bonus_cards"] >= 1:
                player["bonus_cards"] -= 1
                self._offer(player, "Treasure", self._deal(player), "chest")

    def _grow(self, player: Entity) -> None:
        level, old = player.state.get(_GROWTH, (None, ()))
        if level == player.level:
            return
        gained = max(0, player.level - 1)
        player["experience_needed"] = self.first + (self.step + self.curve * gained) * gained
        growth = player.content.growth if isinstance(player.content, Character) else {}
        factors = {field: 1 + share * gained for field, share in growth.items()}
        player.state[_GROWTH] = player.level, replace_modifiers(player, old, {}, factors)

    def has_room(self, player: Entity, content: Content) -> bool:
        """Whether a player can take some gear, or another rank of it."""
        if not isinstance(content, Gear):
            return False
        if isinstance(content, Item) and not content.slot:
            return True
        if rank := rank_of(player, content):
            return rank < content.max_rank
        held = [gear.content.kind for gear in player.gear].count(content.kind)
        return held < self.slots.get(content.kind, held + 1)

    def _pool(self, player: Entity, without: Collection[str] = ()) -> list[tuple[Content, float]]:
        pool = player.world.pool("cards")
        return [it for it in pool if it[0].id not in without and self.has_room(player, it[0])]

    def _deal(self, player: Entity, without: Collection[str] = ()) -> list[str]:
        return [it.id for it in draw_lots(player.world, self._pool(player, without), self.cards)]

    def _offer(self, player: Entity, title: str, ids: list[str], reason: str) -> None:
        if (cards := _hand(player, ids, reason)) is not None:
            self._show(player, player.state.get(_SEAT, "") + title, cards)

    def _show(self, player: Entity, title: str, cards: list[Gear], stuck: bool = False) -> None:
        world, ids = player.world, [gear.id for gear in cards]
        rest = Option(
            "Rest", "There is nothing more to learn.", details=(f"Heals {self.heal:.0%} health",)
        )
        options = [card(gear, rank_of(player, gear) + 1) for gear in cards] or [rest]
        reroll_at = len(options)
        if charges := int(player[REROLLS]):
            why = "No other cards" * (stuck or not self._pool(player, ids))
            options.append(Option("Reroll", badge=f"{charges} left", disabled=why, button=True))

        def take(index: int) -> None:
            if index == reroll_at:
                return self._reroll(player, title, cards)
            if cards:
                player.give(cards[index].id)
            else:
                player.heal(self.heal * player.max_health)
            self._advance(world)

        world.ask(title, options, take, player=player)

    def _reroll(self, player: Entity, title: str, old: list[Gear]) -> None:
        """Cards of the old hand come back only where the pool has too few others."""
        ids = [gear.id for gear in old]
        new = _hand(player, [*self._deal(player, ids), *ids][: self.cards], "reroll")
        if new and set(new) != set(old):
            player[REROLLS] -= 1
            self._show(player, title, new)
        else:
            self._show(player, title, old, stuck=True)

    @hookimpl
    @only("weapon", "item")
    def pickup(self, event: Pickup) -> None:
        """Gear on the ground that the player has no room for heals instead."""
        if not event.cancelled and not self.has_room(event.collector, event.item.content):
            event.cancel()
            event.item.remove()
            event.collector.heal(self.heal * event.collector.max_health)


def _hand(player: Entity, dealt: list[str], reason: str) -> list[Gear] | None:
    """What `offer` makes of some cards. One that it adds must have a rank left to give."""
    if (ids := player.world.offer(player, dealt, reason)) is None:
        return None
    cards = [it for it in map(player.world.content, dict.fromkeys(ids)) if isinstance(it, Gear)]
    return [it for it in cards if it.id in dealt or rank_of(player, it) < it.max_rank]


def card(gear: Gear, rank: int) -> Option:
    """What taking a rank of some gear would give."""
    lines = [
        change_line(field, step, rank - 1) for field, step in gear.per_rank.items() if rank > 1
    ]
    if rank == 1 and "damage" in gear.provenance.written and gear.damage:
        lines.append(f"Damage {gear.damage:.4g}")
    lines += [line for _, verb in gear.verbs for line in verb.describe(rank)]
    used_up = isinstance(gear, Item) and not gear.slot
    badge = "" if used_up else f"Rank {rank}" if rank > 1 else f"New {gear.kind}"
    return Option(gear.name, gear.description, gear.id, tuple(filter(None, lines)), badge)


@attrs.frozen(kw_only=True)
class GiveCards(Verb):
    """For a pickup, in a mode with `levelling`: it offers cards as many times as its `value`."""

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled:
            event.collector["bonus_cards"] += event.value
