"""What the pause screen and the results show of a player's build."""

from collections.abc import Generator

import attrs

from prismcade import Death, Entity, FieldName, Gear, Summary, Verb, hookimpl, only
from prismcade.plugins.kit.evolution import evolutions
from prismcade.plugins.kit.figures import figure

_LAST_HELD = "prismcade:last held"


def holdings(player: Entity) -> list[tuple[Gear, int]]:
    """A player's gear with its ranks; for one who is not standing, what they fell with."""
    if player not in player.world.players and _LAST_HELD in player.state:
        return list(player.state[_LAST_HELD])
    return [(it.content, it.rank) for it in player.gear if isinstance(it.content, Gear)]


@hookimpl(specname="death", wrapper=True, tryfirst=True)
@only("character")
def remember_gear(event: Death) -> Generator[None, object, object]:
    """Gear goes with its holder, and the results come after that."""
    event.entity.state[_LAST_HELD] = holdings(event.entity)
    return (yield)


@hookimpl(specname="summary", tryfirst=True)
def list_gear(summary: Summary) -> None:
    for gear, rank in sorted(holdings(summary.player), key=lambda it: it[0].kind != "weapon"):
        section = {"weapon": "Weapons", "item": "Items"}.get(gear.kind, "Gear")
        ranks = f"{rank}/{gear.max_rank}" * (gear.max_rank > 1)
        if gear.sprite == "none":
            continue
        if summary.final:
            summary.tile(section, gear.id, ranks)
        else:
            summary.line(section, gear.name, ranks, gear.id)
    for it in () if summary.final else evolutions(summary.player):
        lacks = f"Rank {it.weapon.max_rank}" if it.has_item or not it.item else it.item.name
        state = "Next chest" if it.ready else f"Needs {lacks}"
        summary.line("Evolutions", it.weapon.name, state, it.into.id)


@attrs.frozen(kw_only=True)
class StatSheet(Verb):
    """For a mode: the pause screen lists each player's health and stats."""

    fields: tuple[FieldName, ...] = ("power", "attack_speed", "armor", "speed", "pickup_range")
    """The fields to show, from the top, in the mode's `units` as on a character's card."""

    @hookimpl
    def summary(self, summary: Summary) -> None:
        player, units = summary.player, summary.player.world.mode.units
        if not summary.final:
            summary.line("Stats", "Level", int(player.level))
            health = f"{max(1, player.health):,.0f} / {player.max_health:,.0f}"
            summary.line("Stats", "Health", health if player in player.world.players else "Fallen")
            for field in self.fields:
                summary.line("Stats", *figure(field, player[field] / (units.get(field) or 1)))
