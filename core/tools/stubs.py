"""The Lua API in Lua's own terms, and as LuaLS stubs. It is read from what the sandbox serves."""

import collections.abc as abc
import inspect
import json
import re
import sys
import types
import typing
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from prismcade.core.content.docstrings import attribute_doc
from prismcade.core.modding.lua import api
from prismcade.core.modding.lua.arguments import annotation_of
from prismcade.core.sim.model.blueprint import Blueprint
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.runtime.dispatch import HOOK_BITS

_SIMPLE = {float: "number", int: "integer", str: "string", bool: "boolean", type(None): "nil"}
_HANDLES = {kind.python: kind.name for kind in api.KINDS}


@attrs.frozen
class Parameter:
    name: str
    """`...` stands for any number of values."""
    type: str
    default: str = ""
    """As Lua writes it; empty if it is required."""
    by_place: bool = True


@attrs.frozen
class Entry:
    """A property, or with `parameters` a function."""

    name: str
    doc: str
    type: str
    """Of the property, or of what the function returns."""
    writable: bool = False
    parameters: tuple[Parameter, ...] | None = None
    more_names: bool = False
    """Whether it also takes any of an entity's fields by name."""


def entries(kind: api.Kind) -> list[Entry]:
    """What a kind of handle has, by name."""
    found = []
    for name, member in sorted(api.members(kind).items()):
        owner = kind.extras if member.extra and kind.extras else kind.python
        if member.function:
            found.append(function_entry(name, member.function))
        else:
            doc = member.doc or attribute_doc(owner, name)
            found.append(
                Entry(name, _in_lua_words(doc), lua_type(_type_of(owner, name)), member.writable)
            )
    return found


def function_entry(name: str, function: Callable[..., Any]) -> Entry:
    signature, parameters, more_names = inspect.signature(function), [], False
    for it in list(signature.parameters.values())[1:]:
        type = lua_type(annotation_of(function, it.annotation))
        if it.kind is it.VAR_KEYWORD:
            more_names = True
        elif it.kind is it.VAR_POSITIONAL:
            parameters.append(Parameter("...", type))
        else:
            default = "" if it.default is it.empty else _literal(it.default)
            parameters.append(Parameter(it.name, type, default, it.kind is not it.KEYWORD_ONLY))
    result = annotation_of(function, signature.return_annotation)
    if inspect.isgeneratorfunction(function):
        returns = "any"
    elif typing.get_origin(result) is tuple:
        returns = ", ".join(map(lua_type, typing.get_args(result)))
    else:
        returns = "nil" if result is None else lua_type(result)
    doc = _in_lua_words(inspect.getdoc(function) or "")
    return Entry(name, doc, returns, False, tuple(parameters), more_names)


def _in_lua_words(doc: str) -> str:
    return re.sub(r"\bNone\b", "Nil", doc)


def _literal(value: object) -> str:
    if value is None or isinstance(value, tuple):
        return "nil" if value is None else "{}"
    return json.dumps(value, default=str)


def _type_of(owner: type, name: str) -> Any:
    value = inspect.getattr_static(owner, name)
    if isinstance(value, property) and value.fget:
        return annotation_of(value.fget, value.fget.__annotations__.get("return", Any))
    for base in owner.__mro__:
        setup = vars(base).get("__init__")
        for written in (inspect.get_annotations(base), getattr(setup, "__annotations__", {})):
            if name in written:
                # An annotation is read in the names of the module that wrote it.
                scope: Any = types.SimpleNamespace(__globals__=vars(sys.modules[base.__module__]))
                return annotation_of(scope, written[name])
    return _UNANNOTATED.get(name, Any)


#: Attributes whose type only a type checker works out.
_UNANNOTATED: dict[str, Any] = {
    "input": api.INPUT.python,
    "steady": bool,
    "killer": api.ENTITY.python | None,
}


def lua_type(annotation: Any) -> str:
    origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Annotated:
        return lua_type(parts[0])
    if origin in (typing.Union, types.UnionType):
        return "|".join(dict.fromkeys(map(lua_type, parts)))
    if origin is typing.Literal:
        return "|".join(map(_literal, parts))
    if origin in (abc.Callable, abc.Generator, abc.Iterator):
        return "function"
    if origin is tuple and parts and ... not in parts:
        return f"[{', '.join(map(lua_type, parts))}]"
    if origin in (tuple, list, abc.Sequence, abc.Iterable, abc.Collection):
        item = lua_type(parts[0]) if parts else "any"
        return f"({item})[]" if "|" in item else f"{item}[]"
    if origin in (dict, abc.Mapping):
        return f"table<{lua_type(parts[0])}, any>" if parts else "table"
    if not inspect.isclass(origin):
        return "any"
    if issubclass(origin, Content):
        return api.CONTENT.name
    return _SIMPLE.get(origin) or _HANDLES.get(origin) or ("table" if attrs.has(origin) else "any")


def stubs(blueprint: Blueprint, own: str = "") -> str:
    """A definition file for the Lua language server, with this library's verbs, fields and hooks.

    Those of the pack `own` have their bare names too.
    """
    events = {id: _event_class(id) for id in blueprint.hooks.by_id}
    events |= {id.removeprefix(f"{own}:"): it for id, it in events.items()}
    lines = ["---@meta", "-- Written by `prismcade mod new`. It is for editors, and never runs."]
    for kind in api.KINDS:
        members = entries(kind)
        if kind is api.ENTITY:
            bare = {name.removeprefix(f"{own}:"): it for name, it in blueprint.fields.items()}
            fields = {**blueprint.fields, **bare}.items()
            members += [Entry(name, it.description, "number", True) for name, it in fields]
            members += [function_entry(*verb) for verb in blueprint.script_verbs.items()]
        lines += ["", *_class(kind, members, events)]
    for id, hook in blueprint.hooks.by_id.items():
        lines += ["", *_comment(hook.description), f"---@class {events[id]}: Event"]
        lines += [f"---@field {name} {value_type(it)}" for name, it in hook.defaults.items()]
    return "\n".join(lines) + "\n"


def value_type(default: object) -> str:
    """The type of a declared hook's value."""
    return "Entity|nil" if default is None else lua_type(type(default)).replace("integer", "number")


def _event_class(id: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", id.title()) + "Event"


def _comment(doc: str) -> list[str]:
    return [f"--- {line}".rstrip() for line in doc.splitlines()]


def _class(kind: api.Kind, members: list[Entry], events: dict[str, str]) -> Iterator[str]:
    holder = "game" if kind is api.GAME else kind.name
    yield f"---@class {kind.name}"
    for it in members:
        name = it.name if it.name.isidentifier() else f'["{it.name}"]'
        if it.parameters is None:
            yield f"---@field {name} {it.type} {' '.join(it.doc.split())}".rstrip()
        elif name != it.name:
            yield f"---@field {name} function {' '.join(it.doc.split())}".rstrip()
    if kind is api.CONTENT:
        yield "---@field [string] any The other keys of its kind."
    if kind is api.EVENT:
        yield "---@field [string] any The values that its hook declares."
    yield f"{holder} = {{}}" if kind is api.GAME else f"local {holder} = {{}}"
    for it in members:
        if it.parameters is not None and it.name.isidentifier():
            yield ""
            yield from _comment(it.doc)
            for id, event in events.items() if kind is api.GAME and it.name == "emit" else ():
                yield f'---@overload fun(hook: "{id}", values?: table): {event}'
            if it.name == "on":
                yield from _listening(kind, {**events, **api.HOOKS})
            else:
                yield from _function(kind, it, it.parameters)


def _written(parameters: Iterable[Parameter]) -> list[str]:
    return [f"{it.name}{'?' * bool(it.default)}: {it.type}" for it in parameters]


def _function(kind: api.Kind, entry: Entry, parameters: tuple[Parameter, ...]) -> Iterator[str]:
    placed = [it for it in parameters if it.by_place]
    for it in placed:
        note = f" By default {it.default}." if it.default not in ("", "nil") else ""
        yield f"---@param {it.name}{'?' * bool(it.default)} {it.type}{note}"
    if entry.type != "nil":
        yield f"---@return {entry.type}"
    own = [] if kind is api.GAME else [f"self: {kind.name}"]
    # A last table may give any of the remaining arguments by name.
    for count in range(len(placed) + 1) if all(it.name != "..." for it in placed) else ():
        named = _written(parameters[count:]) + ["[string]: number"] * entry.more_names
        if named and entry.name != "emit" and all(it.default for it in parameters[count:]):
            given = [*own, *_written(placed[:count]), f"named: {{ {', '.join(named)} }}"]
            yield f"---@overload fun({', '.join(given)}): {entry.type}"
    prefix = "game." if kind is api.GAME else f"{kind.name}:"
    yield f"function {prefix}{entry.name}({', '.join(it.name for it in placed)}) end"


def _listening(kind: api.Kind, hooks: dict[str, str]) -> Iterator[str]:
    """One form for each hook, so that an editor knows the type of the listener's argument."""
    game = kind is api.GAME
    yield f"---@param hook {'|'.join(map(_literal, hooks))}"
    yield "---@param ... string|function|table" if game else "---@param listener function"
    for hook, event in hooks.items():
        listener = f"listener: fun(event: {event})" if event else "listener: fun()"
        order = ['named?: { order?: "first"|"normal"|"last" }'] * game
        for labels in ([], ["label: string"])[
            : 1 + (game and (hook in HOOK_BITS or hook not in api.HOOKS))
        ]:
            given = [*["self: Entity"] * (not game), f'hook: "{hook}"', *labels, listener, *order]
            yield f"---@overload fun({', '.join(given)})"
    yield "function game.on(hook, ...) end" if game else "function Entity:on(hook, listener) end"
