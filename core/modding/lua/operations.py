"""Reading, writing and calling what `api.py` lists, on behalf of one mod."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from prismcade.core.content.source import Source
from prismcade.core.content.tuning import Tuning
from prismcade.core.declared import carried
from prismcade.core.errors import UserError, did_you_mean
from prismcade.core.modding.lua import api, limits
from prismcade.core.modding.lua.arguments import Runner, shown, signature
from prismcade.core.modding.lua.coroutines import Coroutines, Watch
from prismcade.core.modding.lua.extras import EntityExtras, GameExtras, Spawn, check_value
from prismcade.core.modding.lua.handles import Handles, View
from prismcade.core.modding.lua.listening import Hooks
from prismcade.core.modding.lua.quotas import Quotas
from prismcade.core.modding.lua.sandbox import Sandbox
from prismcade.core.sim.entities.entity import ADDED, Entity, record_of, row_of
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.events import Cancellable
from prismcade.core.sim.model.inputs import CHOOSE, Bot

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_BY_LETTER = {kind.letter[0]: kind for kind in api.KINDS}
_SEARCHES = ("find", "count", "within", "nearest", "nearest_foe", "free_place")
#: These cost by the cells of the map that they look at.
_SURVEYS = ("line_of_sight", "free_share", "find_path", "free_place", "nearest_foe", "places")
_LABELLED = ("find", "count", "within", "nearest", "matches")
#: Besides entities' fields, the numbers that no write to one of those can change.
_WATCHABLE = {api.GAME: ("tick", "time"), api.ENTITY: ("age", "rank")}
_MEASURES = ("angle_to", "distance_to")
_COLOR = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")


class Caller(Runner, Protocol):
    """The mod that the operations serve."""

    run: Run
    source: Source
    author: Author
    looks: str
    handles: Handles
    quotas: Quotas
    hooks: Hooks
    sandbox: Sandbox
    coroutines: Coroutines


class Operations:
    """`table` is what the sandbox dispatches on: `get`, `set`, and `e:ring` for each method."""

    def __init__(self, mod: Caller) -> None:
        self._mod = mod
        self._run = run = mod.run
        self._objects = mod.handles.objects
        self._game = GameExtras(run, mod.source, mod.quotas, mod.hooks)
        self._fields = {name: run.table.at[name] for name in run.table.fields}
        self.table: dict[bytes, Callable[..., object]] = {
            b"get": self._get,
            b"set": self._set,
            b"no_setting": self._no_setting,
            b"tuned": self._tuned,
            b"watch": self._watch,
            b"write": self._write,
            b"show": lambda entity: repr(entity)[1:-1],
            b"handle": _handle,
            b"carried": _carried,
        }
        self.kinds = {kind.letter.decode(): self._describe(kind) for kind in api.KINDS}
        """What `runtime/api.lua` needs to know of each kind of handle."""

    def _describe(self, kind: api.Kind) -> dict[str, Any]:
        methods: dict[str, str] = {}
        for member in self._members(kind):
            if member.function:
                key = b"%s:%s" % (kind.letter, member.name.encode())
                self.table[key] = self._method(kind, member)
                methods[member.name] = "looks" if member.name in kind.looks else "changes"
                if member.name in _MEASURES:
                    methods[member.name] = "measures"
                elif pause := self._pause(kind, member):
                    methods[member.name], self.table[b"%s!" % key] = "waits", pause
        fields = self._fields if kind is api.ENTITY else {}
        # Writing health or a shared field changes other fields too.
        shared = (name for name, field in self._run.table.fields.items() if field.shared)
        tied = {"health", "max_health", *shared}
        # Among several, which one is `player` changes as they fall.
        lasting = (
            ("settings", "player", "input") if self._run.options.players == 1 else ("settings",)
        )
        return {
            "methods": methods,
            "fields": {name: place for name, place in fields.items() if name not in tied},
            "watchable": dict.fromkeys((*fields, *_WATCHABLE.get(kind, ())), True),
            "lasting": dict.fromkeys(lasting if kind is api.GAME else (), True),
        }

    def _members(self, kind: api.Kind) -> Iterator[api.Member]:
        yield from api.members(kind).values()
        if kind is api.ENTITY:
            own = f"{self._mod.author.home}:"
            for name, verb in sorted(self._run.blueprint.script_verbs.items()):
                yield api.Member(name, "", verb)
                if name.startswith(own):
                    yield api.Member(name.removeprefix(own), "", verb)

    def _pause(self, kind: api.Kind, member: api.Member) -> Callable[..., object] | None:
        """For a verb that takes time and at most a number: a quicker way to start it."""
        function, objects = member.function, self._objects
        assert function is not None
        fitter = signature(member.name, function)
        if kind is api.GAME and member.name == "wait":
            return lambda _, seconds: seconds
        if kind is not api.ENTITY or not inspect.isgeneratorfunction(function):
            return None
        if not fitter.fits([0.0]):
            return None
        usual = self._method(kind, member)
        return lambda id, it: usual(id) if it is None else function(objects[id], it)

    def _watch(self, script: int, number: int, key: bytes, other: int | None = None) -> float:
        subject, name = self._objects[number], key.decode()
        watch: Watch = getattr, subject, name, False
        if other is not None:
            target = self._objects[other]
            watch = getattr(Entity, name), subject, target, False
            if name == "angle_to" and subject.alive and target.alive:
                watch = self._run.kernel.angle_between, record_of(subject), record_of(target), True
        elif type(subject) is Entity and name in self._fields:
            watch = None, record_of(subject), self._fields[name], False
        return self._mod.coroutines.watch(script, watch)

    def _write(self, *writes: Any) -> None:
        """The lists of `runtime/shortcuts.lua`, which has checked the values."""
        at, ids, rows = 0, (), np.empty(0, np.int64)
        while at < len(writes):
            field, end = writes[at], at + writes[at + 1]
            if ids != (ids := writes[at + 2 : end : 2]):
                rows = np.fromiter(map(row_of, map(self._objects.__getitem__, ids)), np.int64)
            self._run.stats.write_many(rows, field, np.fromiter(writes[at + 3 : end : 2], float))
            at = end

    def _get(self, letter: int, number: int, key: bytes) -> object:
        kind, name = _BY_LETTER[letter], key.decode("utf-8", "replace")
        subject, member = self._property(kind, number, name)
        if member is None:
            return subject[name]
        value = getattr(self._holder(member, subject), name)
        if kind is api.CANVAS and name in ("below", "above"):
            return View(api.PEN, value)
        if name == "actions" and kind.python is Bot and CHOOSE in value:
            return {**value, CHOOSE: value[CHOOSE] + 1}
        return list(value) if type(value) is tuple else value

    def _tuned(self, letter: int, number: int, name: str | None = None) -> object:
        """One number of a handle's `tuning`. With no name, whether that is such a table at all."""
        subject, member = self._property(_BY_LETTER[letter], number, "tuning")
        # A plugin's script verb of that name is found before this is asked.
        numbers: Any = member and subject.tuning
        return isinstance(numbers, Tuning) if name is None else numbers[name]

    def _no_setting(self, name: str) -> None:
        hint = did_you_mean(name[:100], self._mod.source.settings)
        raise UserError(f"mod.toml declares no setting '{name[:100]}'.{hint}")

    def _set(self, letter: int, number: int, name: str, value: Any) -> None:
        kind = _BY_LETTER[letter]
        subject, member = self._property(kind, number, name)
        if self._mod.looks and not kind.only_in:
            self._refuse(f"set '{name}'")
        if not self._mod.quotas.has_acted and not kind.only_in:
            self._mod.quotas.changed()
        if member is None and kind is api.EVENT:
            check_value(name, value)
            subject[name] = value
        elif member is None:
            subject[name] = _suiting(name, 0.0, value)
        elif not member.writable:
            raise UserError(f"'{name}' can only be read")
        elif member.extra:
            setattr(self._holder(member, subject), name, value)
        elif name == "cards":
            (ids,), _ = signature("the event", _cards).bind([value or []], self._mod, None)
            subject.cards[:] = [self._run.prefabs.resolve(id) for id in ids]
        elif name == "actions":
            subject.actions = self._actions(value)
        elif isinstance(value, list | dict):
            raise UserError(f"'{name}' cannot be a table")
        else:
            value = _suiting(name, getattr(subject, name), value)
            setattr(subject, name, bool(value) if name == "cancelled" else value)

    def _actions(self, table: Any) -> dict[str, Any]:
        """A bot's actions as Python has them. Lua counts a prompt's options from 1."""
        world = self._run.world
        (given,), _ = signature("the bot", _actions).bind([table, None], self._mod, None)
        actions = self._run.players.controls[0].clean(given)
        if world.prompt and CHOOSE in given:
            if given[CHOOSE] not in range(1, len(world.prompt.options) + 1):
                raise UserError(f"the prompt has no option {shown(given[CHOOSE])}")
            actions[CHOOSE] = int(given[CHOOSE]) - 1
        return actions

    def _property(self, kind: api.Kind, number: int, name: str) -> tuple[Any, api.Member | None]:
        """An object and its member; none for an added field, or for an event's value."""
        subject = self._mod.handles.find(number)
        narrowed: Any = type(subject) if kind is api.CONTENT else None
        members = api.members(kind, narrowed)
        member = members.get(name)
        if (
            name in ADDED
            and kind is api.ENTITY
            and f"{self._mod.author.home}:{name}" in self._fields
        ):
            member = None  # A plugin's own field is older than the property.
        if member and not member.function:
            return subject, member
        if member:
            raise UserError(f"'{name}' is a function, and cannot be set")
        if kind is api.EVENT:
            return subject, None
        known = [*members, *self.kinds[kind.letter.decode()]["methods"]]
        hint = ""
        if kind is api.ENTITY:
            if f"{self._mod.author.home}:{name}" in self._fields or name in self._fields:
                return subject, None
            known += self._fields
            hint = " A mod's own values go in its `state` table."
        hint = self._run.blueprint.hooks.hint(name[:100], known) or hint
        raise UserError(f"{_a(kind)} has no '{name[:100]}'.{hint}")

    def _holder(self, member: api.Member, subject: object) -> object:
        if not member.extra:
            return subject
        return EntityExtras(self._mod.hooks, subject) if type(subject) is Entity else self._game

    def _method(self, kind: api.Kind, member: api.Member) -> Callable[..., object]:
        mod, name, function = self._mod, member.name, member.function
        assert function is not None
        fitter, find, quotas = signature(name, function), mod.handles.find, mod.quotas
        changes, searches = name not in kind.looks, name in _SEARCHES
        surveys, sim = name in _SURVEYS, self._run.kernel.sim
        waits = inspect.isgeneratorfunction(function)

        def draw(number: int, *values: Any) -> object:
            positional, named = fitter.bind(values, mod, None)
            quotas.stroke()
            _check_stroke(function, positional, named)
            return getattr(find(number), name)(*positional, **named)

        def call(number: int, *values: Any) -> object:
            if changes and mod.looks:
                self._refuse(f"call {name}")
            subject = find(number)
            holder = self._holder(member, subject) if member.extra else subject
            searched = sim.searched if surveys else 0
            if fitter.fits(values):
                result = function(holder, *values)
            else:
                positional, named = fitter.bind(values, mod, subject)
                result = function(holder, *positional, **named)
            if surveys:
                mod.sandbox.surcharge += 2 * (sim.searched - searched)
            if searches:
                mod.sandbox.surcharge += self._run.table.top // 4
            if changes and not waits:
                quotas.changed()
            elif name in _LABELLED and not mod.looks:
                quotas.searched()
            return result

        return draw if kind.only_in else call

    def _refuse(self, what: str) -> None:
        raise UserError(f"a {self._mod.looks} hook must not change the run, so it cannot {what}")


def _handle(subject: object) -> str:
    """What the console prints for a handle."""
    if isinstance(subject, Content):
        return f"{subject.kind} {subject.id}"
    if type(subject) is api.EVENT.python:
        return f"event {carried(subject)[0]}"
    names = (kind.name.lower() for kind in api.KINDS if kind.python is type(subject))
    return repr(subject)[1:-1] if type(subject) is Entity else next(names, "handle")


def _carried(subject: object) -> list[list[Any]] | None:
    """An event's names and values, for the console. They are apart since a value may be nil."""
    if not isinstance(subject, Cancellable | Spawn):
        return None
    values = carried(subject)[1]
    return [list(values), list(values.values())]


def _a(kind: api.Kind) -> str:
    names = {api.GAME: "game", api.ENTITY: "an entity", api.CONTENT: "this content"}
    return names.get(kind, f"the {kind.name}")


def _suiting(name: str, old: object, value: Any) -> Any:
    """A property's new value. Python would take true for 1, and "no" for true."""
    if isinstance(old, bool):
        wanted = "true or false" * (type(value) is str)
    elif isinstance(old, str):
        wanted = "a string" * (bool(value) and type(value) is not str)
    else:
        wanted = "a number" * (type(value) not in (int, float))
    if wanted:
        raise UserError(f"{name} must be {wanted}, not {shown(value)}")
    return value


def _cards(_: object, cards: list[str]) -> None:
    """The type of `event.cards`."""


def _actions(_: object, actions: dict[str, bool | float | tuple[float, float]]) -> None:
    """The type of `bot.actions`."""


def _check_stroke(function: Any, positional: list[Any], named: dict[str, Any]) -> None:
    """A pen makes pictures as large as it is told to, and trusts its colours."""
    names = function.__code__.co_varnames[1:]
    for name, value in (*zip(names, positional, strict=False), *named.items()):
        if name in ("color", "tint") and (value or name == "color") and not _COLOR.fullmatch(value):
            raise UserError(f"a colour is written '#rrggbb' or '#rrggbbaa', not {shown(value)}")
        most = limits.PEN_SIZE if name in ("size", "stroke", "corner") else limits.PEN_REACH
        numbers = [it for point in value for it in point] if name == "points" else [value]
        if any(type(it) in (int, float) and abs(it) > most for it in numbers):
            raise UserError(f"'{name}' must be at most {most:,} to be drawn")
