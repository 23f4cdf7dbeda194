"""The test harness: a real run with no window. Prismcade's own tests use it too.

arena = Arena(plugins=["yeti.py"])
yeti = arena.spawn("yeti:yeti", 200, 0)
arena.step(seconds=5)
assert arena.events("hurt")
"""

from __future__ import annotations

import functools
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from random import Random
from typing import Any

import attrs

from prismcade.core.errors import Fault, did_you_mean, in_full
from prismcade.core.modding.implementations import implementations
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.saved.merging import HIGHEST
from prismcade.core.saved.renaming import thaw
from prismcade.core.saved.values import dump, freeze
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import STOCK, Author, Blueprint, Options, verb_author
from prismcade.core.sim.model.clock import ticks as to_ticks
from prismcade.core.sim.model.definitions import Action, Character, Mode
from prismcade.core.sim.model.events import EFFECTS, Effect
from prismcade.core.sim.model.inputs import CHOOSE, Bot
from prismcade.core.sim.model.locks import EARNED
from prismcade.core.sim.model.provenance import Provenance
from prismcade.core.sim.run import Run
from prismcade.core.sim.start import find_mode
from prismcade.core.sim.world import World

__all__ = ["Arena"]


@functools.lru_cache(maxsize=16)
def _installed(disabled: tuple[str, ...]) -> Library:
    return load_library(Selection(disabled=disabled, no_mods=True))


def _paths(given: Iterable[str | Path]) -> tuple[Path, ...]:
    return (Path(given),) if isinstance(given, str | Path) else tuple(map(Path, given))


class Arena:
    """A run under a test's control. Any fault fails the test, unless `allow_faults` is set.

    With no `mode` it is an empty field of 4000 by 4000, where an unarmed player with 1000 health
    moves by the action `move`. `without` names verbs of the mode to leave out, such as `waves`.
    Installed Python plugins are loaded, and the user's mod packs are not. The other arguments are
    those of `prismcade sim`; the character is by default the mode's first. `saved` is the saved
    data to start with, as `{"shop": {"coins": 5}}`. The user's own is neither read nor written.
    `achieved` lists the achievements of earlier runs, and `daily` takes a date, as `"2027-01-31"`.
    """

    def __init__(
        self,
        mode: str = "",
        *,
        seed: int = 0,
        character: str = "",
        danger: int | str = "",
        plugins: Iterable[str | Path] = (),
        mods: Iterable[str | Path] = (),
        disable: Iterable[str] = (),
        without: Iterable[str] = (),
        give: Mapping[str, int] | None = None,
        level: int = 1,
        start_at: float = 0,
        invincible: bool = False,
        allow_faults: bool = False,
        players: int = 1,
        saved: Mapping[str, Mapping[Any, Any]] | None = None,
        achieved: Iterable[str] = (),
        unlocked: bool = False,
        daily: str = "",
    ) -> None:
        selection = Selection(
            plugins=_paths(plugins),
            mods=_paths(mods),
            disabled=tuple(disable),
            no_mods=True,
        )
        from_files = selection.plugins or selection.mods
        library = load_library(selection) if from_files else _installed(selection.disabled)
        self._allow_faults = allow_faults
        self._check(library.faults)
        for warning in library.warnings:
            warnings.warn(str(warning), stacklevel=2)
        blueprint = library.blueprint
        if not mode:
            field, dummy = _bare_field(library)
            extra = {field.id: field, dummy.id: dummy}
            blueprint = attrs.evolve(blueprint, content={**blueprint.content, **extra})
            mode, character = field.id, character or dummy.id
        for verb in without:
            blueprint = _without(blueprint, find_mode(blueprint, mode), verb)
        if earned := dict.fromkeys(achieved, True):
            for id in earned.keys() - blueprint.content.keys():
                raise ValueError(f"there is no '{id}'.{did_you_mean(id, blueprint.content)}")
            shared = (saved or {}).get(STOCK, {})
            highest = {**shared.get(HIGHEST, {}), EARNED: earned}
            saved = {**(saved or {}), STOCK: {**shared, HIGHEST: highest}}
        options = Options(
            mode=mode,
            seed=seed,
            character=character,
            danger=str(danger),
            players=players,
            give=tuple((give or {}).items()),
            level=level,
            start_at=start_at,
            invincible=invincible,
            unlocked=unlocked,
            daily=daily,
            saved=tuple(
                (_source(blueprint, name), dump(freeze(dict(table), "saved")))
                for name, table in (saved or {}).items()
            ),
        )
        self._effects: list[Effect] = []
        self._bot = Bot(Random(seed))
        self._run = Run(blueprint, options, self._hear)
        self._check(self.faults)
        while self._run.player is None and self._run.prompts:
            self._run.step(self._run.autoplay(None))

    @property
    def world(self) -> World:
        """The world, as plugins see it."""
        return self._run.world

    @property
    def player(self) -> Entity:
        """The first of the players who still stands."""
        return self._run.world.player

    @property
    def over(self) -> bool:
        """Whether the run has ended."""
        return self._run.over

    @property
    def faults(self) -> list[Fault]:
        """What failed, each with `source`, `file`, `line` and `message`."""
        return self._run.guard.faults

    def spawn(self, id: str, dx: float = 0, dy: float = 0, **fields: float) -> Entity:
        """Put an entity into play now, at a place measured from the player."""
        entity = self.world.spawn(id, self.player.x + dx, self.player.y + dy, None, False, **fields)
        assert entity is not None, f"{id} is switched off"
        self._run.settle()
        return entity

    def listen(self, holder: object, name: str = "test") -> None:
        """Add the `hookimpl` functions of an object or module, as a general plugin."""
        for found in implementations(holder, name, self._run.blueprint.hooks):
            self._run.dispatch.add(found.listener(Author(name, self._run.mode.provenance.source)))

    def step(
        self,
        ticks: int = 1,
        *,
        seconds: float | None = None,
        until: Callable[[], object] | None = None,
        bot: bool = False,
        **actions: Any,
    ) -> bool:
        """Run ticks, with actions held (`move=(1, 0)`) or with the mode's bot playing.

        The second player's `move` is `**{"move@2": (1, 0)}`, and so on.

        It stops early when the run ends, when a prompt opens and no bot is there to answer it, or
        when `until` is true. Returns whether `until` was.
        """
        run = self._run
        if run.prompts and not bot:
            raise AssertionError(f"'{run.prompts[0][0].title}' is open: answer it with choose()")
        for name in actions:
            seat = next(it for it in run.players.controls[::-1] if name.endswith(it.suffix))
            seat.input.held(name.removesuffix(seat.suffix))
        end = run.tick + (ticks if seconds is None else to_ticks(seconds))
        while run.tick < end and not run.over and (bot or not run.prompts):
            run.step({**run.autoplay(self._bot), **actions} if bot else actions)
            if until is not None and until():
                return True
        return False

    def choose(self, index: int = 0) -> None:
        """Answer the open prompt, `world.prompt`."""
        assert self._run.prompts, "no prompt is open"
        options = self._run.prompts[0][0].options
        assert 0 <= index < len(options), f"the prompt has no option {index}"
        assert not options[index].disabled, f"option {index} is disabled: {options[index].disabled}"
        self._run.step({CHOOSE: index})

    def events(self, type: str = "", id: str = "") -> list[Effect]:
        """What has happened so far, oldest first: `spawn`, `hit`, `hurt`, `death`, `pickup`...

        Each has `type`, `id` (of the content), `x`, `y`, `amount`, `text` and `entity` (its id).
        """
        if type and type not in EFFECTS:
            raise ValueError(f"there is no event '{type}'. Choose from: {', '.join(EFFECTS)}.")
        id = id and self._run.prefabs.resolve(id)
        return [it for it in self._effects if type in ("", it.type) and id in ("", it.id)]

    def result(self) -> dict[str, Any]:
        """The run so far, as `prismcade sim --json` prints it."""
        return self._run.result()

    def saved(self, name: str) -> dict[Any, Any]:
        """A copy of a pack's or plugin's saved data, as the next run would get it."""
        saved = self._run.saved
        change = saved.changes().get(_source(self._run.blueprint, name))
        return thaw(change.after if change else saved.at_start(name))

    def screenshot(self, path: str | Path) -> None:
        """Draw the present frame, with every `draw` hook, into a PNG file. It needs no display."""
        from prismcade.core.shell.snapshot import Snapshot

        Snapshot().save(self._run, Path(path))

    def _hear(self, effect: Effect) -> None:
        self._effects.append(effect)
        # A fault in the making of the run is told once there is a run to ask for its stack.
        if effect.type == "fault" and not self._allow_faults and hasattr(self, "_run"):
            _fail(f"A plugin or mod failed: {in_full(self.faults[-1])}")

    def _check(self, faults: Iterable[Fault]) -> None:
        if faults and not self._allow_faults:
            _fail("\n".join(["A plugin or mod failed:", *map(in_full, faults)]))


class _Failed(BaseException):
    """Like pytest's failure, it is no `Exception`, so it passes the guards that contain plugins."""


def _fail(message: str) -> None:
    if pytest := sys.modules.get("pytest"):
        pytest.fail(message, pytrace=False)
    raise _Failed(message)


def _source(blueprint: Blueprint, name: str) -> str:
    if name not in blueprint.requires:
        hint = did_you_mean(name, blueprint.requires)
        raise ValueError(f"there is no pack or plugin '{name}'.{hint}")
    return name


def _bare_field(library: Library) -> tuple[Mode, Character]:
    origin = Provenance(source=STOCK)
    field = Mode(
        id=f"{STOCK}:arena",
        kind="mode",
        name="Arena",
        provenance=origin,
        width=4000,
        height=4000,
        actions={"move": Action(type="stick")},
        verbs=(("walk", library.verbs["walk"]()),),
    )
    dummy = Character(
        id=f"{STOCK}:dummy",
        kind="character",
        name="Dummy",
        provenance=origin,
        health=1000,
        speed=150,
    )
    return field, dummy


def _without(blueprint: Blueprint, mode: Mode, verb: str) -> Blueprint:
    names = {name for name, _ in mode.verbs if verb in (name, name.rpartition(":")[2])}
    if not names:
        raise ValueError(f"{mode.id} has no verb '{verb}'.{did_you_mean(verb, dict(mode.verbs))}")
    rest = attrs.evolve(mode, verbs=tuple(it for it in mode.verbs if it[0] not in names))
    gone = {verb_author(mode, name).source for name in names}
    return attrs.evolve(
        blueprint,
        content={**blueprint.content, mode.id: rest},
        listeners=tuple(it for it in blueprint.listeners if it.author.source not in gone),
    )
