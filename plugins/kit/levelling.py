"""Experience, levels, growth and cards."""

import math
from collections.abc import Collection, Mapping
from typing import Annotated, get_args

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
from prismcade.plugins.kit.chests import open_chest
from prismcade.plugins.kit.deck import LUCK, draw_lots, ruled_out
from prismcade.plugins.kit.evolution import outgrown, rank_of
from prismcade.plugins.kit.figures import replace_modifiers
from prismcade.plugins.kit.hands import BANISHES, REROLLS, SKIPS, Hand, offered
from prismcade.plugins.kit.kinds import Rarity, stock_key, used_up

_GROWTH, _SEAT, _UNASKED = "prismcade:growth", "prismcade:seat", "prismcade:unasked"
EXTRA_CARDS = "prismcade:extra_cards"
_ODDS = dict(zip(get_args(Rarity), (1, 0.6, 0.35, 0.15, 0.05), strict=True))
#: Any more hands in one tick are asked about, since only questions count against a pack's budget.
_MOST_UNASKED = 500

Weight = Annotated[float, Range(0.001, 1000)]


@attrs.frozen(kw_only=True)
class Levelling(Verb):
    """For a mode: experience raises a player's level, and each level offers cards.

    Each player's fields `experience` and `experience_needed` show the progress. Adding to
    `bonus_cards` offers that many more choices, with no level. A hand has a button for each of
    the fields `prismcade:rerolls`, `prismcade:skips` and `prismcade:banishes` that is 1 or more.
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
    heal_per_level: Share = 0
    """The share of health that each level gives back."""
    rerolls: Count = 0
    """How many rerolls each player starts with."""
    skips: Count = 0
    """How many hands each may pass over."""
    banishes: Count = 0
    """How many cards each may strike from the run."""
    skip_refund: Share = 0.3
    """The share of the next level's experience that a skip gives."""
    rarities: Mapping[Rarity, Weight] = attrs.field(factory=lambda: dict(_ODDS))
    """Multiplies the weight of a card that is not held, by its `rarity`."""
    held: Weight = 1
    """Multiplies the weight of a card that is held, so that a large pool still lets ranks rise."""
    ask_to_heal: bool = True
    """If false, a hand that holds only the rest, or one item that only heals, is taken unasked,
    unless a listener made it so."""

    @hookimpl
    def start(self, world: World) -> None:
        for seat, player in enumerate(players := world.players, 1):
            player.state[_SEAT] = f"Player {seat}: " * (len(players) > 1)
            player[REROLLS] += self.rerolls
            player[SKIPS] += self.skips
            player[BANISHES] += self.banishes
            self._grow(player)

    def update(self, world: World, group: Group) -> None:
        self.advance(world)

    def advance(self, world: World) -> None:
        """Deal what is owed, one hand at a time, so that each knows what the last one gave."""
        for player in world.players:
            self._grow(player)
            tick, unasked = player.state.get(_UNASKED, (0, 0))
            unasked *= tick == world.tick
            while world.prompt is None and self._deal_next(player, unasked < _MOST_UNASKED):
                player.state[_UNASKED] = world.tick, (unasked := unasked + 1)

    def _deal_next(self, player: Entity, quiet: bool) -> bool:
        """Whether a hand was owed, and has been taken unasked."""
        who, prize = player.state.get(_SEAT, ""), list[Option]()
        if player["experience"] >= player["experience_needed"]:
            player["experience"] -= player["experience_needed"]
            ids = player.world.level_up(player, dealt := self.deal(player))
            self._grow(player)
            if ids is not None and self.heal_per_level and player.health:
                player.health += self.heal_per_level * player.max_health
            if ids is None or not self.cards:
                return False
            title, cards = f"Level {player.level:.0f}", offered(player, ids, "level")
        elif player["bonus_cards"] >= 1:
            player["bonus_cards"] -= 1
            prize = open_chest(player, who)
            title, cards = "Treasure", offered(player, dealt := self.deal(player), "chest")
        else:
            return False
        hand = Hand(self, player, who + title, cards or [], prize)
        if cards is not None and not (quiet and self._needs_no_asking(cards, dealt)):
            hand.show()
            return False
        if spoils := ", ".join(f"{it.label} ({it.badge})" for it in prize[1:]):
            player.world.notice(f"{who}{spoils}", "#ffd24a")
        if cards is not None:
            hand.take(0)
        return cards is not None

    def _needs_no_asking(self, cards: list[Gear], dealt: list[str]) -> bool:
        if self.ask_to_heal or len(cards) > 1 or [it.id for it in cards] != dealt:
            return False
        return all(used_up(it) and [name for name, _ in it.verbs] == ["heal"] for it in cards)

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
        if not isinstance(content, Gear) or outgrown(player, content):
            return False
        if used_up(content):
            return True
        if rank := rank_of(player, content):
            return rank < content.max_rank
        held = [gear.content.kind for gear in player.gear].count(content.kind)
        return held < self.slots.get(content.kind, held + 1)

    def pool(self, player: Entity, without: Collection[str] = ()) -> list[tuple[Content, float]]:
        """The cards that a player could be dealt, with their weights."""
        return [
            (it, weight * self._favour(player, it))
            for it, weight in player.world.pool("cards")
            if it.id not in without and self.has_room(player, it) and not ruled_out(player, it)
        ]

    def _favour(self, player: Entity, content: Content) -> float:
        if rank_of(player, content):
            return self.held
        rarity: Rarity = stock_key(content, "rarity", "common")
        luck = [1 + player[LUCK]] * list(_ODDS).index(rarity)
        return math.prod(luck, start=self.rarities.get(rarity, _ODDS[rarity]))

    def hand_size(self, player: Entity) -> int:
        return self.cards and max(1, self.cards + int(player[EXTRA_CARDS]))

    def deal(self, player: Entity, without: Collection[str] = ()) -> list[str]:
        drawn = draw_lots(player.world, self.pool(player, without), self.hand_size(player))
        return [it.id for it in drawn]

    @hookimpl
    @only("weapon", "item")
    def pickup(self, event: Pickup) -> None:
        """Gear on the ground that the player has no room for heals instead."""
        if not event.cancelled and not self.has_room(event.collector, event.item.content):
            event.cancel()
            event.item.remove()
            event.collector.heal(self.heal * event.collector.max_health)
