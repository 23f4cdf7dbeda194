"""What a weapon's or an item's card says."""

import re

from prismcade import Entity, Gear, Option
from prismcade.plugins.kit.evolution import evolution_of, evolutions, rank_of
from prismcade.plugins.kit.figures import change_line
from prismcade.plugins.kit.kinds import FIGURE, Item, stock_key, used_up

#: The word on a card's edge, and its colour.
_RIBBONS = {
    "uncommon": ("Uncommon", "#5dff9b"),
    "rare": ("Rare", "#58a8ff"),
    "epic": ("Epic", "#d879ff"),
    "legendary": ("Legendary", "#ffd24a"),
}


def card(player: Entity, gear: Gear, rank: int = 0) -> Option:
    """What taking a rank of some gear would give a player: by default, their next."""
    rank = rank or min(gear.max_rank, rank_of(player, gear) + 1)
    lines = [
        change_line(field, step, rank - 1) for field, step in gear.per_rank.items() if rank > 1
    ]
    if rank == 1 and "damage" in gear.provenance.written and gear.damage:
        lines.append(f"Damage {gear.damage:.4g}")
    lines += [_filled(line, gear, rank) for line in stock_key(gear, "details", ())]
    lines += [line for _, verb in gear.verbs for line in verb.describe(rank)]
    lines += _hints(player, gear)
    badge = "" if used_up(gear) else f"Rank {rank}" if rank > 1 else f"New {gear.kind}"
    ribbon, color = _RIBBONS.get(stock_key(gear, "rarity", "common"), ("", ""))
    return Option(
        gear.name,
        gear.description,
        gear.id,
        tuple(filter(None, lines)),
        badge,
        ribbon=ribbon,
        color=color,
    )


def _filled(line: str, gear: Gear, rank: int) -> str:
    def figure(match: re.Match[str]) -> str:
        if (step := gear.provenance.tuning.get(match[1])) is None:
            return match[0]
        ranks = range(max(1, rank - 1), rank + 1)
        return " → ".join(f"{step * it * (100 if match[2] else 1):.4g}{match[2]}" for it in ranks)

    return FIGURE.sub(figure, line)


def _hints(player: Entity, gear: Gear) -> list[str]:
    """The pairs that it belongs to. A star is filled if the player holds the other half."""
    lines = []
    if own := evolution_of(player, gear):
        partner = f"with {own.item.name}" if own.item else f"at rank {gear.max_rank}"
        lines.append(f"{'★' if own.has_item else '☆'} Evolves {partner}")
    if held := [it.weapon.name for it in evolutions(player) if it.item is gear]:
        lines.append(f"★ Evolves your {', '.join(held)}")
    elif isinstance(gear, Item):
        pool = player.world.pool("cards")
        partners = (it for it, _ in pool if stock_key(it, "evolves", {}).get("with") == gear.id)
        pairs = (evolution_of(player, it) for it in partners)
        others = [it for it in pairs if it and not rank_of(player, it.into)]
        lines += [f"☆ Evolves {', '.join(it.weapon.name for it in others[:3])}"] * bool(others)
    return lines
