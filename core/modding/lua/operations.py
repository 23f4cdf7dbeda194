"""Reading, writing and calling what `api.py` lists, on behalf of one mod."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from prismcade.core.modding.lua import api, limits
from prismcade.core.modding.lua.arguments import shown, signature
from prismcade.core.modding.lua.extras import EntityExtras, GameExtras
from prismcade.core.modding.lua.handles import View
from prismcade.core.sim.entity import Entity
from prismcade.core.sim.events import checked
from prismcade.core.sim.faults import UserError, did_you_mean

if TYPE_CHECKING:
    from prismcade.core.modding.lua.mod import Mod

_BY_LETTER = {kind.letter[0]: kind for kind in api.KINDS}
_SEARCHES = ("find", "count", "within", "nearest", "nearest_foe", "free_place")
_COLOR = re.compile(r"#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")


class Operations:
    """`table` is what the sandbox dispatches on: `get`, `set`, and `e:ring` for each method."""

    def __init__(self, mod: Mod) -> None:
        self._mod = mod
        self._run = run = mod.run
        self._objects = mod.handles.objects
        self._game = GameExtras(mod)
        self.fields = list(run.table.fields)
        """Entities' numbers, which Lua asks for by their places in this list."""
        self._columns = [run.table.at[name] for name in self.fields]
        self.table: dict[bytes, Callable[..., object]] = {
            b"get": self._get,
            b"set": self._set,
            b"read": self._read,
            b"write": self._write,
            b"show": lambda entity: repr(entity)[1:-1],
        }
        self.methods: dict[str, list[str]] = {}
        for kind in api.KINDS:
            names = self.methods[kind.letter.decode()] = []
            for member in self._members(kind):
                if member.function:
                    names.append(member.name)
                    key = b"%s:%s" % (kind.letter, member.name.encode())
                    self.table[key] = functools.partial(self._call, kind, member)

    def _members(self, kind: api.Kind) -> Iterator[api.Member]:
        yield from api.members(kind).values()
        if kind is api.ENTITY:
            own = f"{self._mod.author.home}:"
            for name, verb in sorted(self._run.blueprint.script_verbs.items()):
                yield api.Member(name, "", verb)
                if name.startswith(own):
                    yield api.Member(name.removeprefix(own), "", verb)

    def _read(self, id: int, field: int) -> float:
        value: float = self._objects[id]._f[self._columns[field]]
        return value

    def _write(self, id: int, field: int, value: float) -> None:
        if self._mod.looks:
            self._refuse(f"set '{self.fields[field]}'")
        name = self.fields[field]
        self._run.stats.assign(self._objects[id], name, checked(name, value))

    def _get(self, letter: int, number: int, key: bytes) -> object:
        kind, name = _BY_LETTER[letter], key.decode("utf-8", "replace")
        subject, member = self._property(kind, number, name)
        if member is None:
            return subject[name]
        value = getattr(self._holder(member, subject), name)
        if kind is api.CANVAS and name in ("below", "above"):
            return View(api.PEN, value)
        return list(value) if type(value) is tuple else value

    def _set(self, letter: int, number: int, name: str, value: Any) -> None:
        kind = _BY_LETTER[letter]
        subject, member = self._property(kind, number, name)
        if self._mod.looks and not kind.only_in:
            self._refuse(f"set '{name}'")
        if member is None:
            subject[name] = value
        elif not member.writable:
            raise UserError(f"'{name}' can only be read")
        elif name == "cards":
            (ids,), _ = signature("the event", _cards).bind([value or []], self._mod, None)
            subject.cards[:] = [self._run.kinds.resolve(id) for id in ids]
        elif name == "actions":
            (actions,), _ = signature("the bot", _actions).bind([value, None], self._mod, None)
            subject.actions = self._run.world.input._clean(actions)
            if type(choice := actions.get("choose")) in (int, float):
                subject.actions["choose"] = int(checked("choose", choice)) - 1
        elif isinstance(value, list | dict):
            raise UserError(f"'{name}' cannot be a table")
        else:
            setattr(subject, name, bool(value) if name == "cancelled" else value)

    def _property(self, kind: api.Kind, number: int, name: str) -> tuple[Any, api.Member | None]:
        """An object and its member; no member for an entity's field that a plugin added."""
        subject = self._mod.handles.find(number)
        members = api.members(kind, type(subject) if kind is api.CONTENT else None)
        member = members.get(name)
        if member and not member.function:
            return subject, member
        if member:
            raise UserError(f"'{name}' is a function, and cannot be set")
        known = [*members, *self.methods[kind.letter.decode()]]
        hint = ""
        if kind is api.ENTITY:
            if f"{self._mod.author.home}:{name}" in self.fields or name in self.fields:
                return subject, None
            known += self.fields
            hint = " A mod's own values go in its `state` table."
        hint = did_you_mean(name[:100], known) or hint
        raise UserError(f"{_a(kind)} has no '{name[:100]}'.{hint}")

    def _holder(self, member: api.Member, subject: object) -> object:
        if not member.extra:
            return subject
        return EntityExtras(self._mod, subject) if type(subject) is Entity else self._game

    def _call(self, kind: api.Kind, member: api.Member, number: int, *values: Any) -> object:
        mod, name, function = self._mod, member.name, member.function
        assert function is not None
        subject = mod.handles.find(number)
        changes = not kind.only_in and name not in kind.looks
        if changes and mod.looks:
            self._refuse(f"call {name}")
        positional, named = signature(name, function).bind(values, mod, subject)
        if kind.only_in:
            mod.quotas.stroke()
            _check_stroke(function, positional, named)
            return getattr(subject, name)(*positional, **named)
        if name in _SEARCHES:
            mod.sandbox.surcharge += self._run.table.top // 4
        result = function(self._holder(member, subject), *positional, **named)
        if changes:
            mod.quotas.changed()
        elif not mod.looks:
            mod.quotas.searched()
        return result

    def _refuse(self, what: str) -> None:
        raise UserError(f"a {self._mod.looks} hook must not change the run, so it cannot {what}")


def _a(kind: api.Kind) -> str:
    names = {api.GAME: "game", api.ENTITY: "an entity", api.CONTENT: "this content"}
    return names.get(kind, f"the {kind.name}")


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
