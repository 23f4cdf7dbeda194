"""How a run opens: its mode, its character, and what the options add."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.prefabs import unknown_id
from prismcade.core.sim.model.blueprint import Author, Blueprint
from prismcade.core.sim.model.cast import characters, figures
from prismcade.core.sim.model.definitions import Body, Character, Content, Gear, Mode
from prismcade.core.sim.model.inputs import Option

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

#: Entities from `--spawn` start at least this far from the player, where the arena has the room.
_CLEARANCE = 200


def find_mode(blueprint: Blueprint, name: str) -> Mode:
    """The mode that a game's name or a mode's id stands for."""
    modes = [it for it in blueprint.content.values() if isinstance(it, Mode)]
    games = {mode.provenance.source for mode in modes}
    if name in games:
        own = [mode for mode in modes if mode.provenance.source == name]
        return next((mode for mode in own if mode.default), own[0])
    for mode in modes:
        if mode.id == name:
            return mode
    _refuse_if_off(blueprint, name)
    if any(id.startswith(f"{name}:") for id in blueprint.off):
        raise UserError(f"'{name}' has no mode that is switched on.")
    source = name.partition(":")[0]
    if source not in blueprint.requires and any(it.source == source for it in blueprint.faults):
        raise UserError(f"'{name}' is off, because '{source}' failed to load.")
    hint = did_you_mean(name, [*games, *(mode.id for mode in modes)])
    raise UsageError(f"There is no game or mode '{name}'.{hint}")


def _refuse_if_off(blueprint: Blueprint, *ids: str) -> None:
    for id in ids:
        if id in blueprint.off:
            raise UserError(f"'{id}' is switched off: {blueprint.off[id]}")


def find_id(
    run: Run, name: str, type: type[Content], what: str, first: Collection[str] = ()
) -> str:
    """The id that a person meant. A bare name will do where it is this game's, or unique."""
    fitting = [
        id for id, it in run.blueprint.content.items() if isinstance(it, type) and it.kind != "mode"
    ]
    spelt = name.lower()
    own = f"{run.mode.provenance.source}:{spelt}"
    for ids in ([spelt], first, [own], fitting):
        found = [id for id in ids if id in fitting and spelt in (id, id.partition(":")[2])]
        if len(found) == 1:
            return found[0]
    _refuse_if_off(run.blueprint, spelt, own)
    if other := run.blueprint.content.get(spelt):
        raise UsageError(f"'{name}' is of the kind {other.kind}, but this takes {what}.")
    raise unknown_id(run.blueprint, name, fitting, f" ({what})")


def spawn_director(run: Run) -> Entity:
    middle = {"x": run.mode.width / 2, "y": run.mode.height / 2}
    director = run.spawner.one(run.prefabs.index[run.mode.id], middle)
    assert director is not None
    return director


def begin(run: Run) -> None:
    """Check the options, attach extensions, and start play or ask who is to play."""
    options, cast = run.options, characters(run.blueprint.content, run.mode)
    spawns = [(find_id(run, id, Body, "something to spawn"), count) for id, count in options.spawn]
    gifts = [(find_id(run, id, Gear, "a weapon or item"), rank) for id, rank in options.give]
    if options.character:
        ids = [character.id for character in cast]
        chosen = run.blueprint.content[
            find_id(run, options.character, Character, "a character", ids)
        ]
        assert isinstance(chosen, Character)
        cast = [chosen]
    if not cast:
        raise UserError(f"'{run.mode.id}' has no character that is switched on.")
    for source, attach in run.blueprint.extensions:
        run.guard.call(Author(source, source), attach, run)
    if len(cast) == 1:
        _enter(run, cast[0], spawns, gifts)
    else:
        run.world.ask(
            "Choose your character",
            [_card(run, character) for character in cast],
            lambda index: _enter(run, cast[index], spawns, gifts),
        )


def _card(run: Run, character: Character) -> Option:
    usual = figures(character, run.mode, run.blueprint.content)
    details = [f"Health {character.health:g}", f"Speed {usual.get('speed', character.speed):g}"]
    if reach := usual.get("pickup_range", character.pickup_range):
        details.append(f"Pickup range {reach:g}")
    details += [f"Starts with {run.blueprint.content[id].name}" for id in character.starts_with]
    return Option(character.name, character.description, character.id, tuple(details))


def _enter(
    run: Run, character: Character, spawns: list[tuple[str, int]], gifts: list[tuple[str, int]]
) -> None:
    start = {"x": run.mode.width / 2, "y": run.mode.height / 2, "level": run.options.level}
    player = run.player = run.spawner.one(run.prefabs.index[character.id], start)
    assert player is not None
    run.stats.limit(player)
    if run.options.invincible:
        player._i[c.INT_AT["protected_until"]] = c.NEVER
    for id in character.starts_with:
        player.give(id)
    run.population.settle()
    run.dispatch.broadcast("start")
    for id, rank in gifts:
        held = next((gear.rank for gear in player.gear if gear.content.id == id), 0)
        player.give(id, rank - held)
    run.population.settle()
    for id, count in spawns:
        run.world.spawn_many(id, *_places(run, player, min(count, c.MAX_ENTITIES)))


def _places(run: Run, player: Entity, count: int) -> tuple[c.Floats, c.Floats]:
    places = np.empty((2, count), np.float32)
    close = np.ones(count, bool)
    for _ in range(8):
        places[:, close] = run.world.rng.uniform(0.05, 0.95, (2, int(close.sum()))) * run.arena
        close = np.hypot(places[0] - player.x, places[1] - player.y) < _CLEARANCE
    return places[0], places[1]
