"""Weapons that turn into others."""

from typing import NamedTuple

from prismcade import Content, Entity, Gear, World
from prismcade.plugins.kit.kinds import Weapon, stock_key


class Evolution(NamedTuple):
    """What a weapon can become, and how far a player is from it."""

    weapon: Gear
    """What turns."""
    item: Gear | None
    """What has to be held with it, if anything."""
    into: Gear
    """What it becomes."""
    has_item: bool
    """Whether the player holds that item, or needs none."""
    ready: bool
    """Whether the next chest will do it."""


def rank_of(player: Entity, content: Content) -> int:
    """The rank at which a player holds some gear; 0 if they do not."""
    return next((gear.rank for gear in player.gear if gear.content is content), 0)


def _named(world: World, weapon: Content, key: str) -> Gear | None:
    id = stock_key(weapon, "evolves", {}).get(key)
    found = world.content(id) if id else None
    return found if isinstance(found, Gear) else None


def evolution_of(player: Entity, weapon: Content) -> Evolution | None:
    """None if it has none, or if a part of it is switched off."""
    into, item = (_named(player.world, weapon, key) for key in ("into", "with"))
    if not (isinstance(weapon, Weapon) and isinstance(into, Weapon)) or into is weapon:
        return None
    if item is None and "with" in weapon.evolves:
        return None
    has_item = item is None or rank_of(player, item) > 0
    ready = has_item and rank_of(player, weapon) == weapon.max_rank and not rank_of(player, into)
    return Evolution(weapon, item, into, has_item, ready)


def evolutions(player: Entity) -> list[Evolution]:
    """What each of a player's weapons can become, in the order of their slots."""
    return [it for gear in player.gear if (it := evolution_of(player, gear.content))]


def outgrown(player: Entity, content: Content) -> bool:
    """Whether a player holds what a weapon evolves into, in any number of steps."""
    line = [content]
    while (into := _named(player.world, line[-1], "into")) and into not in line:
        if rank_of(player, into):
            return not rank_of(player, content)
        line.append(into)
    return False


def evolve(player: Entity) -> list[Evolution]:
    """Turn every weapon that is ready, by one step each."""
    done = []
    for it in [it for it in evolutions(player) if it.ready]:
        old = next((gear for gear in player.gear if gear.content is it.weapon), None)
        if old and not rank_of(player, it.into) and (new := player.give(it.into.id, replaces=old)):
            player.world.emit("prismcade:evolved", player=player, weapon=new, was=it.weapon.id)
            done.append(it)
    return done
