"""A shop that needs no script."""

import math
from functools import partial
from typing import Annotated

import attrs

from prismcade import (
    STEP,
    Amount,
    Count,
    Entity,
    FieldName,
    Gear,
    Lint,
    Mode,
    Option,
    Pickup,
    Ref,
    Seconds,
    SoundId,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.kit.cards import card
from prismcade.plugins.kit.evolution import outgrown, rank_of
from prismcade.plugins.kit.levelling import Levelling


@attrs.frozen(kw_only=True)
class Ware:
    """Something for sale."""

    id: Annotated[str, Ref(needed=False)]
    """The weapon or item, of which each purchase gives a rank."""
    price: Amount
    """What it costs."""
    price_per_rank: Amount = 0
    """How much more, for each rank that the buyer holds."""
    stock: Count = 0
    """How many can be bought in one visit; 0 for any number."""
    level: Count = 0
    """The level that the buyer needs."""


@attrs.frozen(kw_only=True)
class Shop(Verb):
    """Sell weapons and items: for a pickup, to whoever takes it; for a mode, to each player."""

    wares: tuple[Ware, ...]
    """What is for sale, from the top."""
    title: str = "Shop"
    """Its heading."""
    currency: FieldName = ""
    """The buyer's field that pays. With none, the score does."""
    unit: str = ""
    """The word after a price. By default the field's name, or `points`."""
    sound: SoundId = ""
    """Played at each purchase."""
    after: Seconds = 0
    """For a mode: how long after the start it first opens."""
    every: Seconds = 0
    """For a mode: the time until it opens again; 0 for never."""

    def lint(self, check: Lint) -> None:
        for ware in self.wares:
            if (content := check.content.get(ware.id)) and not isinstance(content, Gear):
                check.warn("wares", f"{ware.id} is no weapon or item, so it is not for sale.")
        if not isinstance(check.piece, Mode) and getattr(check.piece, "role", "") != "pickup":
            check.warn("wares", "This never opens: only a mode or a pickup can have a shop.")

    @hookimpl
    def start(self, world: World) -> None:
        def open() -> None:
            # A tick apart, so that each sees what the last has left of a score that they share.
            for seat, player in enumerate(world.players[1:], 1):
                world.after(seat * STEP, partial(self._visit, player, []))
            self._visit(world.player, [])
            if self.every:
                world.after(self.every, open)

        if any(verb is self for _, verb in world.mode.verbs):
            world.after(self.after, open)

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup, entity: Entity) -> None:
        # A mode hears of every pickup.
        mine = event.item is entity and any(verb is self for _, verb in entity.content.verbs)
        if mine and not event.cancelled:
            self._visit(event.collector, [])

    def _visit(self, buyer: Entity, bought: list[Ware]) -> None:
        world = buyer.world
        found = [(ware, world.content(ware.id)) for ware in self.wares if ware.id]
        shelf = [(ware, gear) for ware, gear in found if isinstance(gear, Gear)]

        def buy(index: int) -> None:
            ware, gear = shelf[index]
            # Another prompt may have come first, and changed what the buyer has.
            if not self._refusal(buyer, ware, gear, bought):
                self._pay(buyer, _price(buyer, ware, gear))
                buyer.give(gear.id)
                bought.append(ware)
                if self.sound:
                    world.sound(self.sound)
            self._visit(buyer, bought)

        options = [self._option(buyer, ware, gear, bought) for ware, gear in shelf]
        funds, seat = self._sum(math.floor(self._funds(buyer))), world.seat_of(buyer)
        text = f"Player {seat} has {funds}" if len(world.party) > 1 else f"You have {funds}"
        world.ask(self.title, options, buy, text, "shop", buyer)

    def _option(self, buyer: Entity, ware: Ware, gear: Gear, bought: list[Ware]) -> Option:
        return attrs.evolve(
            card(buyer, gear),
            price=self._sum(_price(buyer, ware, gear)),
            disabled=self._refusal(buyer, ware, gear, bought),
        )

    def _refusal(self, buyer: Entity, ware: Ware, gear: Gear, bought: list[Ware]) -> str:
        rules = [verb for _, verb in buyer.world.mode.verbs if isinstance(verb, Levelling)]
        short = _price(buyer, ware, gear) - self._funds(buyer)
        if rank_of(buyer, gear) >= gear.max_rank:
            return "At its highest rank"
        if outgrown(buyer, gear):
            return "Already evolved"
        if ware.stock and bought.count(ware) >= ware.stock:
            return "Sold out"
        if buyer.level < ware.level:
            return f"Needs level {ware.level}"
        if not all(rule.has_room(buyer, gear) for rule in rules):
            return f"No free {gear.kind} slot"
        return f"{self._sum(math.ceil(short))} short" if short > 0 else ""

    def _funds(self, buyer: Entity) -> float:
        return buyer[self.currency] if self.currency else buyer.world.score

    def _pay(self, buyer: Entity, price: float) -> None:
        if self.currency:
            buyer[self.currency] -= price
        else:
            buyer.world.score -= price

    def _sum(self, amount: float) -> str:
        unit = self.unit or self.currency.rpartition(":")[2].replace("_", " ") or "points"
        return f"{amount:,.13g} {unit}"


def _price(buyer: Entity, ware: Ware, gear: Gear) -> float:
    return ware.price + ware.price_per_rank * rank_of(buyer, gear)
