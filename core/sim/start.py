"""How a run opens: its mode, its character, and what the options add."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.prefabs import unknown_id
from prismcade.core.sim.model.blueprint import Blueprint
from prismcade.core.sim.model.cast import characters, danger_level, dangers, figures
from prismcade.core.sim.model.clock import NEVER
from prismcade.core.sim.model.definitions import Body, Character, Content, Gear, Mode
from prismcade.core.sim.model.inputs import Option, Prompt
from prismcade.core.sim.model.markers import body_of, markers
from prismcade.core.sim.model.tilemap import PLAYER
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.physics.layout import MAX_ENTITIES, Floats

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run

#: Entities from `--spawn` start at least this far from the player, where the arena has the room.
_CLEARANCE = 200
#: How far apart the players start.
_ELBOW_ROOM = 60


def find_mode(blueprint: Blueprint, name: str) -> Mode:
    """The mode that a game's name or a mode's id stands for."""
    modes = [it for it in blueprint.content.values() if isinstance(it, Mode)]
    games = {mode.provenance.source for mode in modes}
    if name in games:
        own = [mode for mode in modes if mode.provenance.source == name]
        return next((mode for mode in own if mode.default), own[0])
    for mode in modes:
        if mode.id == blueprint.current_id(name):
            return mode
    _refuse_if_off(blueprint, blueprint.current_id(name))
    if any(id.startswith(f"{name}:") for id in blueprint.off):
        raise UserError(f"'{name}' has no mode that is switched on.")
    if moved := [it for it in modes if name in (id.split(":")[0] for id in it.provenance.old_ids)]:
        return next((mode for mode in moved if mode.default), moved[0])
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
    renamed = run.blueprint.renamed
    # A live name that is merely not unique must not fall through to an old one.
    if not found and (heirs := _heirs(renamed, spelt, own, fitting)):
        return find_id(run, heirs[0], type, what)
    if other := run.blueprint.content.get(spelt):
        raise UsageError(f"'{name}' is of the kind {other.kind}, but this takes {what}.")
    raise unknown_id(run.blueprint, name, fitting, f" ({what})")


def _heirs(renamed: Mapping[str, str], name: str, own: str, fitting: Collection[str]) -> list[str]:
    """What an old name now means, likeliest first. Another game's has to be unique."""
    others = {id for old, id in renamed.items() if old.endswith(f":{name}") and id in fitting}
    return [renamed[it] for it in (name, own) if it in renamed] + [*others] * (len(others) == 1)


def spawn_director(run: Run) -> Entity:
    middle = {"x": run.mode.width / 2, "y": run.mode.height / 2}
    director = run.spawner.one(run.prefabs.index[run.mode.id], middle)
    assert director is not None
    run.kernel.sim.director = director.row
    return director.entity


def begin(run: Run) -> None:
    """Check the options, attach extensions, and start play or ask who is to play."""
    options, cast = run.options, characters(run.blueprint.content, run.mode)
    cast.sort(key=lambda character: character.id in run.locks.locked)
    spawns = [(find_id(run, id, Body, "something to spawn"), count) for id, count in options.spawn]
    gifts = [(find_id(run, id, Gear, "a weapon or item"), rank) for id, rank in options.give]
    names = [name.strip() for name in options.character.split(",")] if options.character else []
    if len(names) not in (0, 1, options.players):
        raise UsageError(f"Name one character, or one for each player: not {len(names)}.")
    ids = [character.id for character in cast]
    named = [find_id(run, name, Character, "a character", ids) for name in names]
    free = [id for id in ids if id not in run.locks.locked]
    if not (free or named):
        state = "unlocked" if cast else "switched on"
        raise UserError(f"'{run.mode.id}' has no character that is {state}.")
    levels = _dangers_on_offer(run)
    for source, attach in run.blueprint.extensions:
        run.guard.call(run.blueprint.author(source), attach, (run,))

    def enter(chosen: list[str], level: int) -> None:
        run.danger = levels[level].id if levels else ""
        _enter(run, chosen[: options.players], spawns, gifts)

    def choose(chosen: list[str]) -> None:
        if len(chosen) >= options.players and len(levels) > 1:
            cards = [_option(run, it) for it in levels]
            run.world.ask("Choose the danger", cards, lambda it: enter(chosen, it))
            return
        if len(chosen) >= options.players:
            enter(chosen, 0)
            return
        seat, alone = len(chosen) + 1, options.players == 1
        title = "Choose your character" if alone else f"Player {seat}, choose your character"
        cards = [_card(run, character) for character in cast]
        if len({tuple(it.details) for it in cards}) == 1:
            # They differ only in looks, so the figures would help nobody to choose.
            cards = [_option(run, character) for character in cast]
        prompt = Prompt(title, tuple(cards), seat=seat)
        run.prompts.append((prompt, lambda it: choose([*chosen, ids[it]]), run.guard.acting))

    choose((named or (free if len(free) == 1 else [])) * options.players)


def _dangers_on_offer(run: Run) -> list[Content]:
    """The level that the options name, locked or not. Or else all, if there is a choice."""
    levels, name = dangers(run.blueprint.content, run.mode), run.options.danger.strip().lower()
    if not name:
        free = [it for it in levels if it.id not in run.locks.locked]
        # A daily run is the same for everybody.
        return levels if len(free) > 1 and not run.options.daily else free[:1]
    _refuse_if_off(run.blueprint, name)
    name = run.blueprint.current_id(name)
    for it in levels:
        if name in (it.id, it.id.partition(":")[2], str(danger_level(it))):
            return [it]
    numbers = ", ".join(dict.fromkeys(str(danger_level(it)) for it in levels))
    hint = f"Choose from: {numbers}." if levels else "It has no levels of danger."
    raise UsageError(f"'{run.mode.id}' has no danger '{run.options.danger}'. {hint}")


def _option(run: Run, piece: Content, *details: str) -> Option:
    key = run.locks.locked.get(piece.id)
    why = f"Locked: {key.description or key.name}" if key else ""
    return Option(piece.name, piece.description, piece.id, details, disabled=why)


def _card(run: Run, character: Character) -> Option:
    usual = figures(character, run.mode, run.blueprint.content)
    details = [f"Health {character.health:g}", f"Speed {usual.get('speed', character.speed):g}"]
    if reach := usual.get("pickup_range", character.pickup_range):
        details.append(f"Pickup range {reach:g}")
    details += [f"Starts with {run.blueprint.content[id].name}" for id in character.starts_with]
    return _option(run, character, *details)


def _enter(
    run: Run, chosen: list[str], spawns: list[tuple[str, int]], gifts: list[tuple[str, int]]
) -> None:
    run.guard.spared.update(chosen)
    for id in (*chosen, run.danger, *dict(spawns), *dict(gifts)):
        run.locks.lift(id)
    for seat, id in enumerate(chosen):
        x, y = _start_of(run, seat, len(chosen))
        start = {"x": x, "y": y, "level": run.options.level}
        record = run.spawner.one(run.prefabs.index[id], start)
        assert record is not None
        run.players.seat(record)
        run.stats.limit(record, run.mode)
        if run.options.invincible:
            record.ints[INT_AT["protected_until"]] = NEVER
    players = run.players.standing()
    for player in players:
        assert isinstance(player.content, Character)
        for id in player.content.starts_with:
            player.give(id)
    _furnish(run)
    run.settle()
    run.dispatch.broadcast("start")
    for player in players:
        for id, rank in gifts:
            held = next((gear.rank for gear in player.gear if gear.content.id == id), 0)
            player.give(id, rank - held)
    run.settle()
    for id, count in spawns:
        run.world.spawn_many(id, *_places(run, min(count, MAX_ENTITIES)))


def _start_of(run: Run, seat: int, seats: int) -> tuple[float, float]:
    """Those who have no start of their own on a map stand by the last who has."""
    if starts := [(it.x, it.y) for it in markers(run.mode) if it.type == PLAYER]:
        if seat < len(starts):
            return starts[seat]
        x, y = starts[-1][0] + (seat + 1 - len(starts)) * _ELBOW_ROOM, starts[-1][1]
    else:
        x, y = run.mode.width / 2 + (seat - (seats - 1) / 2) * _ELBOW_ROOM, run.mode.height / 2
    return run.world.free_place(x, y) if run.kernel.has_walls else (x, y)


def _furnish(run: Run) -> None:
    """Spawn what the map's objects name, with those of their properties that are fields."""
    blueprint, fields = run.blueprint, run.table.fields
    for marker in markers(run.mode):
        if body := body_of(marker.type, run.mode, blueprint.content, blueprint.renamed):
            values = {
                name: min(max(it, -LARGEST), LARGEST)
                for name, it in marker.numbers
                if name in fields
            }
            run.spawner.one(run.prefabs.spawnable(body.id), values | {"x": marker.x, "y": marker.y})


def _places(run: Run, count: int) -> tuple[Floats, Floats]:
    world, places, close = run.world, np.empty((2, count)), np.ones(count, bool)
    arena = [[run.mode.width], [run.mode.height]]
    for _ in range(8):
        places[:, close] = world.rng.uniform(0.05, 0.95, (2, int(close.sum()))) * arena
        dx, dy = places[0] - world.player.x, places[1] - world.player.y
        close = dx * dx + dy * dy < _CLEARANCE * _CLEARANCE
    if world.has_walls and count:
        places = np.array([world.free_place(x, y) for x, y in places.T.tolist()]).T
    return places[0], places[1]
