"""Loads the library again, and tells a good save from a broken one."""

import contextlib
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, UserError, in_full
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.modding.packages import given_at
from prismcade.core.shell.stage import camera
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import STOCK, Blueprint, Options
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import Body, Font, Gear, pictures_of_backdrop
from prismcade.core.sim.run import Run
from prismcade.core.sim.start import find_id

Spawns = tuple[tuple[str, int], ...]
"""What `--spawn` named, and how many of each."""

#: Respawned content stands this far from the player: in view, and not on top of them.
_DISTANCE = 300
#: Its ring is this flat, and its middle this near the view's, to keep clear of the HUD.
_FLATNESS, _LEEWAY = 0.5, 60
_SPACING = 20


@attrs.frozen
class Edition:
    """A library that loaded, with the code that was on disk at the time."""

    library: Library
    python: Mapping[Path, bytes]
    """With the files that keys of the type `File` name: plugins read those as they see fit."""
    lua: Mapping[str, object]
    """For each source, all that its Lua depends on."""


class BrokenSave(UserError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(faults)
        super().__init__("\n".join(map(in_full, self.faults)))


class Reloader:
    def __init__(self, selection: Selection, library: Library) -> None:
        self._selection = selection
        self._given = [it.file for path in selection.plugins for it in given_at(path)]
        self.good = self._edition(library)

    def places(self) -> tuple[set[Path], set[Path], set[Path]]:
        """The trees and the single folders that files come from, and the data files. A lone file
        may be anywhere at all, such as in a home folder, so what is below it is not watched."""
        library, given = self.good.library, [path.resolve() for path in self._selection.mods]
        trees = {path for path in given if path.is_dir()}
        trees |= {pack.root for pack in library.packs.values() if pack.origin.is_dir()}
        trees |= {path.parent for path in given if path.name.lower() == "mod.toml"}
        trees |= {path.parent for path in self.good.python if path.name == "__init__.py"}
        trees |= {path for source in library.catalog.sources for path in source.assets}
        plugins = [source for source in library.catalog.sources if not source.pack]
        maps = {Path(file) for it in library.catalog.maps for file in it.read().files}
        files = [*given, *self.good.python, *maps, *(file for it in plugins for file in it.files)]
        for body in library.blueprint.content.values():
            if isinstance(body, Body):
                image = body.provenance.sheet.image if body.provenance.sheet else ""
                named = (body.sprite, image, *(file for _, _, file in body.provenance.lua))
                files += [path for path in map(Path, named) if path.is_absolute()]
            files += map(Path, pictures_of_backdrop(body))
            files += [Path(body.file)] if isinstance(body, Font) else []
        trees = {it for it in trees if it.is_dir() and trees.isdisjoint(it.parents)}
        folders = {file.parent for file in files if trees.isdisjoint((file, *file.parents))}
        return trees, {it for it in folders if it.is_dir()}, library.catalog.all_data_files | maps

    def load(self, run: Run, spawn: Spawns) -> Edition:
        """What is on disk now, if a run like this one can start on it. Raises BrokenSave."""
        self._forget_modules()
        try:
            library = load_library(self._selection)
            known = {fault.source for fault in self.good.library.faults}
            faults = [fault for fault in library.faults if fault.source not in known]
            # Lua is compiled, and `start` hooks fire, only when a run begins.
            if not faults:
                for map in library.catalog.maps:
                    map.read()
                options = attrs.evolve(same_again(run, library.blueprint), spawn=spawn)
                opening = Run(library.blueprint, options).guard.faults
                faults = [fault for fault in opening if fault not in library.faults]
        except UserError as error:
            raise BrokenSave([Fault("This run", "", 0, str(error))]) from None
        if faults:
            raise BrokenSave(faults)
        return self._edition(library)

    def _edition(self, library: Library) -> Edition:
        files = [*self._given, *library.catalog.all_data_files]
        for plugin in library.plugins:
            main = Path(plugin.module.__file__ or "").resolve()
            # The core holds on to the kit's classes, so the kit cannot be imported again.
            if plugin.source.name != STOCK:
                files += main.parent.rglob("*.py") if main.stem == "__init__" else [main]
                files += [file.with_suffix(".py") for file in plugin.source.files]
        own = {source.name: _lua_of(source, library) for source in library.catalog.sources}
        lua = {
            source.name: {it.name: own[it.name] for it in _within_reach(source, library)}
            for source in library.catalog.sources
        }
        return Edition(library, _read(files), lua)

    def _forget_modules(self) -> None:
        """An installed plugin is imported once, unless Python forgets it."""
        old = self.good.python
        edited = {path for path, _ in _read(old).items() ^ old.items()}
        for plugin in self.good.library.plugins:
            main, name = Path(plugin.module.__file__ or "").resolve(), plugin.module.__name__
            if any(path.is_relative_to(main.parent) for path in edited):
                for module in [it for it in sys.modules if f"{it}.".startswith(f"{name}.")]:
                    del sys.modules[module]


def _read(files: Iterable[Path]) -> dict[Path, bytes]:
    found = {}
    for file in files:
        with contextlib.suppress(OSError):
            found[file] = file.read_bytes()
    return found


def _lua_of(source: Source, library: Library) -> object:
    if pack := library.packs.get(source.name):
        files = [path for name, path in pack.files.items() if name.lower().endswith(".lua")]
    else:
        scripts = (
            it for piece in library.blueprint.content.values() for it in piece.provenance.lua
        )
        files = [Path(file) for _, writer, file in scripts if writer == source.name]
    return _read(files), source.settings, source.games


def _within_reach(source: Source, library: Library) -> list[Source]:
    """A source, and the packs whose files its Lua may require, directly or not."""
    packs = {it.name: it for it in library.catalog.sources if it.pack and it is not source}
    found = [source]
    for each in found:
        names = (*each.requires, *each.optional) if each.pack else tuple(packs)
        found += [packs.pop(name) for name in names if name in packs]
    return found


def same_again(run: Run, blueprint: Blueprint) -> Options:
    """A run's options, with its seed, and with its character if that is still there."""
    played = [blueprint.current_id(record.content.id) for record in run.players.seated]
    there = blueprint.content.keys() >= set(played)
    return attrs.evolve(run.options, character=",".join(played) if there else "")


def respawn(run: Run, spawn: Spawns) -> None:
    """Put what `--spawn` named back beside the player, fresh, and hand back what `--give` named."""
    world, player = run.world, run.world.player
    wanted = [(find_id(run, name, Body, "something to spawn"), n) for name, n in spawn]
    old = {it for id, _ in wanted for it in world.find(id) if not it.held and it is not player}
    for entity in [it for it in world.find() if it in old or it.owner in old]:
        entity.remove()
    scatter(run, [id for id, count in wanted for _ in range(count)])
    for name, rank in run.options.give:
        id = find_id(run, name, Gear, "a weapon or item")
        if all(gear.content.id != id for gear in player.gear):
            player.give(id, rank)
    run.settle()


def scatter(run: Run, ids: Sequence[str], at: Point | None = None) -> list[Entity]:
    """Spawn in a patch round a place, or else in a ring round the player."""
    world, player = run.world, run.world.player
    middle = camera.framing(run, 1).y
    level = min(max(player.y, middle - _LEEWAY), middle + _LEEWAY)
    side = 1 if player.x + _DISTANCE < world.mode.width else -1
    made = []
    for place, id in enumerate(ids):
        if at:
            turn, reach = math.tau * place * 0.618, _SPACING * math.sqrt(place)
            x, y = at[0] + math.cos(turn) * reach, at[1] + math.sin(turn) * reach
        else:
            turn = math.tau * place / len(ids)
            reach = _DISTANCE + 10 * math.sqrt(len(ids) - 1) * (place * 0.618 % 1)
            x = player.x + side * math.cos(turn) * reach
            y = level + math.sin(turn) * reach * _FLATNESS
        x, y = min(max(x, 0), world.mode.width), min(max(y, 0), world.mode.height)
        made.append(world.spawn(id, *(world.free_place(x, y) if world.has_walls else (x, y))))
    return [it for it in made if it]
