"""How the bot answers cards. Its tastes differ from run to run, so that it tries every build."""

from contextlib import suppress

from prismcade import Bot, Gear, Option, World
from prismcade.plugins.kit import evolutions

#: In a shop it may leave at any time, since something may be on sale for nothing.
_LEAVES = 0.15
#: A hand whose best card is worth less than this is worth a charge.
_POOR = 1.1


def choose(world: World, bot: Bot) -> None:
    prompt = world.prompt
    if prompt is None or (prompt.can_leave and bot.random.random() < _LEAVES):
        return
    open = {at: it for at, it in enumerate(prompt.options) if not it.disabled}
    cards = {at: _worth(bot, gear) for at, it in open.items() if (gear := _gear(world, it))}
    buttons = {it.label: at for at, it in open.items() if it.button}
    if not cards:
        choice = next(iter(open))
    elif all(open[at].ribbon == "Banish" for at in cards):
        choice = min(cards, key=cards.__getitem__)
    else:
        choice = max(cards, key=cards.__getitem__)
        for label in ("Skip", "Banish", "Reroll") if cards[choice] < _POOR else ():
            choice = buttons.get(label, choice)
    bot.actions["choose"] = choice


def _gear(world: World, option: Option) -> Gear | None:
    with suppress(Exception):  # An option's id may be another pack's bare one, or nobody's.
        if option.id and isinstance(content := world.content(option.id), Gear):
            return content
    return None


def _worth(bot: Bot, gear: Gear) -> float:
    """Healing when hurt, a few weapons early, and then whatever leads to an evolution."""
    player = bot.player
    if "heal" in dict(gear.verbs):
        return 4 if player.health < player.max_health * 0.45 else 0
    taste: float = bot.memory.setdefault(f"geowar:taste for {gear.id}", bot.random.random())
    held, pairs = [it.content for it in player.gear], evolutions(player)
    alike = sum(it.kind == gear.kind for it in held)
    if gear.kind == "weapon" and gear in held:
        return taste + 1.5 + 0.5 * any(it.weapon is gear and it.has_item for it in pairs)
    if gear.kind == "weapon":
        return taste + (2 if alike < 3 else 1.1)
    if gear in held:
        return taste + 1
    # The last slots are kept for the items that its weapons evolve with.
    return taste + (1.7 if any(it.item is gear for it in pairs) else 0.9 if alike < 3 else 0.2)
