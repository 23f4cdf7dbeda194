"""A hand of cards in front of a player, and its buttons."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from prismcade import Entity, Gear, Option
from prismcade.plugins.kit.cards import card
from prismcade.plugins.kit.deck import BANISHED, ruled_out
from prismcade.plugins.kit.evolution import rank_of

if TYPE_CHECKING:
    from prismcade.plugins.kit.levelling import Levelling

REROLLS, SKIPS, BANISHES = "prismcade:rerolls", "prismcade:skips", "prismcade:banishes"


def offered(player: Entity, dealt: list[str], reason: str) -> list[Gear] | None:
    """What `offer` makes of some cards. One that it adds must have a rank left to give."""
    if (ids := player.world.offer(player, dealt, reason)) is None:
        return None
    cards = [it for it in map(player.world.content, dict.fromkeys(ids)) if isinstance(it, Gear)]
    cards = [it for it in cards if not ruled_out(player, it)]
    return [it for it in cards if it.id in dealt or rank_of(player, it) < it.max_rank]


class Hand:
    """One choice, from its first showing until a card is taken or it is skipped."""

    def __init__(
        self, rules: Levelling, player: Entity, title: str, cards: list[Gear], prize: list[Option]
    ) -> None:
        self._rules, self._player, self._title = rules, player, title
        self._cards, self._prize = cards, prize

    def show(self, stuck: bool = False) -> None:
        """`stuck` says that a reroll has just failed to change it."""
        player, rules = self._player, self._rules
        heals = f"Heals {rules.heal:.0%} health"
        rest = Option("Rest", "There is nothing more to learn.", details=(heals,))
        options = [card(player, gear) for gear in self._cards] or [rest]
        answers: list[Callable[[], None]] = [partial(self._pick, n) for n in range(len(options))]
        stuck = stuck or not (player[REROLLS] >= 1 and rules.pool(player, self._ids))
        for label, field, answer, refusal in (
            ("Reroll", REROLLS, self._reroll, "No other cards" * stuck),
            ("Skip", SKIPS, self._skip, ""),
            ("Banish", BANISHES, self._ask_which, "No cards" * (not self._cards)),
        ):
            if charges := int(player[field]):
                options.append(
                    Option(label, badge=f"{charges} left", disabled=refusal, button=True)
                )
                answers.append(answer)
        self._ask(options, lambda index: answers[index](), "", self._prize)

    def take(self, index: int) -> None:
        """A card, or the rest that an empty hand offers."""
        if self._cards:
            self._player.give((gear := self._cards[index]).id)
            if gear.sounds.pickup:
                self._player.world.sound(gear.sounds.pickup)
        else:
            self._player.heal(self._rules.heal * self._player.max_health)

    @property
    def _ids(self) -> list[str]:
        return [gear.id for gear in self._cards]

    def _ask(
        self, options: list[Option], then: Callable[[int], None], text: str, prize: Sequence[Option]
    ) -> None:
        self._player.world.ask(self._title, options, then, text, player=self._player, prize=prize)

    def _pick(self, index: int) -> None:
        self.take(index)
        self._rules.advance(self._player.world)

    def _reroll(self) -> None:
        """Cards of the old hand come back only where the pool has too few others."""
        player, ids = self._player, self._ids
        dealt = [*self._rules.deal(player, ids), *ids][: self._rules.hand_size(player)]
        new = offered(player, dealt, "reroll")
        if changed := bool(new and set(new) != set(self._cards)):
            player[REROLLS] -= 1
            self._cards = new or []
        self.show(stuck=not changed)

    def _skip(self) -> None:
        player = self._player
        player[SKIPS] -= 1
        player["experience"] += self._rules.skip_refund * player["experience_needed"]
        self._rules.advance(player.world)

    def _ask_which(self) -> None:
        player = self._player
        cards = [card(player, gear) for gear in self._cards]
        marked = [
            Option(it.label, it.text, it.id, it.details, ribbon="Banish", color="#ff4d6d")
            for it in cards
        ]
        text = "Banish which card? It will not come again in this run."
        self._ask([*marked, Option("Back", button=True)], self._banish, text, ())

    def _banish(self, index: int) -> None:
        """Another card takes its place, if there is one."""
        player, ids = self._player, self._ids
        if index < len(ids):
            player[BANISHES] -= 1
            player.state.setdefault(BANISHED, set()).add(ids[index])
            ids[index : index + 1] = self._rules.deal(player, ids)[:1]
            del self._cards[index]
            self._cards = offered(player, ids, "banish") or self._cards
        self.show()
