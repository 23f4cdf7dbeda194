"""What a chest holds besides its hand of cards: evolutions, and ranks for free."""

import attrs

from prismcade import Amount, Entity, Gear, Option, Pickup, SoundId, Verb, hookimpl
from prismcade.plugins.kit.cards import card
from prismcade.plugins.kit.deck import LUCK, ruled_out
from prismcade.plugins.kit.evolution import evolve

_UNOPENED = "prismcade:chests"


@attrs.frozen(kw_only=True)
class GiveCards(Verb):
    """For a pickup, in a mode with `levelling`: a chest. It evolves the weapons that are ready,
    and offers cards as many times as its `value`."""

    spoils: tuple[Amount, ...] = ()
    """The odds that it also gives 0, 1, 2... ranks of gear that is held. Luck raises all but the
    first."""
    sound: SoundId = ""
    """Played as it opens."""

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled:
            event.collector["bonus_cards"] += event.value
            if event.value >= 1:
                event.collector.state.setdefault(_UNOPENED, []).append((entity.content, self))


def open_chest(player: Entity, who: str) -> list[Option]:
    """Hand out what comes before the cards. Gives the chest and its spoils, for the screen; nothing
    for a choice that came from no chest. `who` starts a title."""
    world, prize, spoils = player.world, [], 0
    if unopened := player.state.get(_UNOPENED):
        chest, rules = unopened.pop(0)
        prize.append(Option(chest.name, id=chest.id))
        odds = [it * (1 + player[LUCK] * bool(ranks)) for ranks, it in enumerate(rules.spoils)]
        spoils = world.random.choices(range(len(odds)), odds)[0] if any(odds) else 0
        if rules.sound:
            world.sound(rules.sound)
    for it in evolve(player):
        parts = [Option(gear.name, id=gear.id) for gear in (it.weapon, it.item) if gear]
        shown = attrs.evolve(card(player, it.into, 1), badge="Evolved")
        text = f"{it.weapon.name} has become {it.into.name}"
        world.sound("prismcade:evolve_sound")
        world.ask(
            f"{who}Evolution", [shown], text=text, player=player, prize=prize and prize + parts
        )
    return prize + _give_ranks(player, spoils)


def _give_ranks(player: Entity, count: int) -> list[Option]:
    given = []
    for _ in range(count):
        unfinished = [
            gear
            for gear in player.gear
            if isinstance(content := gear.content, Gear)
            and gear.rank < content.max_rank
            and not ruled_out(player, content)
        ]
        if not unfinished:
            break
        gear = player.world.random.choice(unfinished)
        player.give(gear.content.id)
        given.append(Option(gear.content.name, id=gear.content.id, badge=f"Rank {gear.rank}"))
    return given
