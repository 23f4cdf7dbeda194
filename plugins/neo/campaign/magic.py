"""Spells: what one is, and how it is learned and cast."""

from typing import Annotated, Literal

import attrs

from prismcade import (
    Body,
    Canvas,
    Entity,
    Group,
    Range,
    Ref,
    Seconds,
    Summary,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.neo.rules.hud import row_of
from prismcade.plugins.neo.rules.hues import HueId, hue_of
from prismcade.plugins.neo.rules.rewards import ELIXIRS

_KNOWN, _READY_AT = "neo:known_spells", "neo:spell_ready_at"
SpellId = Annotated[str, Ref("neo:spell", needed=False)]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Spell(Body):
    """A spell of Neo's. Casting it spawns it on the player, unseen, who is its `owner`: its script
    and verbs are what it does. Its `sprite` is its icon."""

    team: Literal["neutral", "player", "enemy"] = "player"
    lifetime: Seconds = 2
    hue: HueId
    """The colour that the player wears to cast it. It replaces an earlier spell of that colour."""
    cost: Annotated[float, Range(0, 20)] = 2
    """The Elixirs that it takes from the gauge."""


def known(world: World) -> dict[str, Spell]:
    """The spells that the players have, by the id of their colour."""
    spells: dict[str, Spell] = world.state.get(_KNOWN, {})
    return spells


def learn(world: World, id: str) -> Spell | None:
    if not isinstance(spell := id and world.content(id), Spell):
        return None
    world.state[_KNOWN] = known(world) | {spell.hue: spell}
    return spell


def spell_of(player: Entity) -> Spell | None:
    """The spell of the colour that a player wears."""
    hue = hue_of(player)
    return known(player.world).get(hue.id) if hue else None


@attrs.frozen(kw_only=True)
class Spells(Verb):
    """For a mode with `neo:ultimate`: the button `spell` casts the spell of the player's colour,
    once it has been learned, and pays from the gauge."""

    known: tuple[SpellId, ...] = ()
    """Those that the players start with."""
    cooldown: Seconds = 1
    """The least time between two."""

    @hookimpl
    def start(self, world: World) -> None:
        for id in self.known:
            learn(world, id)

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            if world.input_of(player).pressed("spell"):
                self._cast(world, player)

    def _cast(self, world: World, player: Entity) -> None:
        if world.time < player.state.get(_READY_AT, 0) or not known(world):
            return
        if (spell := spell_of(player)) is None or player[ELIXIRS] < spell.cost:
            why = f"Needs {spell.cost:g} Elixirs" if spell else "No spell of this colour"
            world.effect("text", player.x, player.y - 56, color="#9aa6d0", text=why)
        elif world.spawn(spell.id, player.x, player.y, player, True, opacity=0):
            player[ELIXIRS] -= spell.cost
            player.state[_READY_AT] = world.time + self.cooldown

    @hookimpl
    def summary(self, world: World, summary: Summary) -> None:
        for spell in known(world).values():
            if summary.final:
                summary.tile("Spells", spell.id)
            else:
                summary.line("Spells", spell.name, f"{spell.cost:g} Elixirs", spell.id)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for player in world.players if known(world) else ():
            y, chosen = row_of(player), spell_of(player)
            for place, spell in enumerate(known(world).values()):
                lit = spell is chosen and player[ELIXIRS] >= spell.cost
                size = 34 if spell is chosen else 24
                canvas.sprite(spell.id, 298 + place * 34, y, size, opacity=1 if lit else 0.45)
            if chosen and len(world.party) == 1:
                color = "#ffffff" if player[ELIXIRS] >= chosen.cost else "#9aa6d0"
                canvas.text(f"{canvas.control('spell')}: {chosen.name}", 282, y + 30, 16, color)
