"""Fits what Lua passed to a Python function's annotations, or says clearly why it does not fit."""

from __future__ import annotations

import collections.abc as abc
import functools
import inspect
import math
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import attrs

from prismcade.core.errors import UserError, did_you_mean, nearest
from prismcade.core.modding.lua import limits
from prismcade.core.modding.lua.crossing import Function
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import Script
from prismcade.core.sim.runtime.vocabulary import Steps

#: Names that modules import only for the type checker.
_KNOWN = {"Entity": Entity, "Steps": Steps, "Script": Script, **vars(abc)}


class Runner(Protocol):
    """What runs a Lua function."""

    def call(self, function: Function, *arguments: object) -> None: ...
    def script(self, function: Function, *arguments: object) -> Steps: ...


class _Misfit(Exception):
    """Its argument, if it has one, says what is wrong better than the annotation does."""

    inside = ""
    """The part of a table that it is about, such as `'price' of item 2 of `."""

    def problem(self, expected: str, value: object) -> str:
        return str(self) or f"must be {expected}, not {shown(value)}"


Fit = Callable[[Any, Runner, object], Any]
"""Takes a value, a runner and the method's own object. Raises _Misfit."""
Fitting = tuple[Fit, str]
"""With what it expects."""


@attrs.frozen
class _Parameter:
    name: str
    fit: Fit
    expected: str
    default: Any


class Signature:
    """A function's parameters after its first. A trailing table gives them by name."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name = name
        self._places: list[_Parameter] = []
        self._types: list[set[type]] = []
        self._named: dict[str, _Parameter] = {}
        self._more_places: _Parameter | None = None
        self._more_names: _Parameter | None = None
        parameters = list(inspect.signature(function).parameters.values())[1:]
        self._nameless = bool(parameters) and parameters[-1].kind is parameters[-1].POSITIONAL_ONLY
        for given in parameters:
            annotation = annotation_of(function, given.annotation)
            fit, expected = fitting(annotation)
            parameter = _Parameter(given.name, fit, expected, given.default)
            if given.kind is given.VAR_POSITIONAL:
                self._more_places = parameter
            elif given.kind is given.VAR_KEYWORD:
                self._more_names = parameter
            else:
                self._named[given.name] = parameter
                if given.kind is not given.KEYWORD_ONLY:
                    self._places.append(parameter)
                    self._types.append(_as_they_are(annotation))
        required = [it for it in self._named.values() if it.default is inspect.Parameter.empty]
        self._required = [(([*self._places, it]).index(it), it) for it in required]
        more = self._more_places
        # A nil at the end of these is a misspelt function, and not a table of names left out.
        self._lists_functions = (
            more and "a function" in more.expected and len(self._named) == len(self._places)
        )
        self._least = max((index + 1 for index, _ in self._required), default=0)

    def fits(self, values: Sequence[Any]) -> bool:
        """A quick look: whether the values can be passed just as they are."""
        if not self._least <= len(values) <= len(self._types):
            return False
        for value, fitting_types in zip(values, self._types):  # noqa: B905
            if type(value) not in fitting_types or value != value:
                return False
        return True

    def bind(
        self, values: Sequence[Any], runner: Runner, subject: object
    ) -> tuple[list[Any], dict[str, Any]]:
        named: dict[str, Any] = {}
        places, count = self._places, len(values)
        if count and type(values[-1]) is dict and self._gives_names(values, runner, subject):
            count -= 1
            for name, value in values[-1].items():
                parameter = self._named.get(name) or self._more_names
                if parameter is None or type(name) is not str:
                    hint = did_you_mean(str(name), self._named)
                    raise UserError(f"{self._name} has no argument '{name}'.{hint}")
                if parameter in places[:count]:
                    raise UserError(f"{self._name} was given '{name}' twice")
                named[name] = self._fit(parameter, name, value, runner, subject)
        while count and values[count - 1] is None:
            if count > len(places) and self._lists_functions:
                break
            count -= 1
        if count > len(places) and not self._more_places:
            names = ", ".join(it.name for it in places) or "nothing"
            raise UserError(f"{self._name} was given too many arguments: it takes {names}")
        positional = []
        for index in range(count):
            parameter = places[index] if index < len(places) else self._more_places
            assert parameter is not None
            which = parameter.name if index < len(places) else index + 1
            positional.append(self._fit(parameter, which, values[index], runner, subject))
        for index, parameter in self._required:
            if (index >= count or index == len(places)) and parameter.name not in named:
                named[parameter.name] = self._fit(parameter, parameter.name, None, runner, subject)
        return positional, named

    def _gives_names(self, values: Sequence[Any], runner: Runner, subject: object) -> bool:
        table, index = values[-1], len(values) - 1
        parameter = self._places[index] if index < len(self._places) else self._more_places
        if self._nameless:
            return False
        if parameter is None or (table and all(name in self._named for name in table)):
            return True
        try:
            parameter.fit(table, runner, subject)
        except _Misfit as misfit:
            # A table of keys with a slip in it is still that, unless it looks like one of names.
            if not misfit.args or self._more_names or not table.keys().isdisjoint(self._named):
                return True
            needed = parameter.default is inspect.Parameter.empty
            return not needed and any(nearest(str(name), self._named) for name in table)
        return parameter.fit is _anything

    def _fit(
        self, it: _Parameter, name: str | int, value: Any, runner: Runner, subject: object
    ) -> Any:
        if value is None and it.default is not inspect.Parameter.empty:
            return it.default
        try:
            return it.fit(value, runner, subject)
        except _Misfit as misfit:
            problem = misfit.problem(it.expected, value)
            if value is None and "a function" in it.expected:
                problem += ". Is it misspelt, or a local that is defined further down?"
            which = f"argument {name}" if isinstance(name, int) else f"'{name}'"
            raise UserError(f"{misfit.inside}{which} of {self._name} {problem}") from None


signature = functools.lru_cache(maxsize=1024)(Signature)


def annotation_of(function: Callable[..., Any], annotation: Any) -> Any:
    """An annotation as a type, however it was written. One that cannot be resolved is Any."""
    if not isinstance(annotation, str):
        return Any if annotation is inspect.Parameter.empty else annotation
    holder = types.SimpleNamespace(__annotations__={"it": annotation})
    names = {**_KNOWN, **getattr(inspect.unwrap(function), "__globals__", {})}
    try:
        return typing.get_type_hints(holder, names)["it"]
    except (NameError, TypeError, SyntaxError, AttributeError):
        return Any


def _as_they_are(annotation: Any) -> set[type]:
    union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    parts = typing.get_args(annotation) if union else (annotation,)
    return {it for it in (float, bool, Entity) if it in parts} | (
        {int} if float in parts else set()
    )


def shown(value: object) -> str:
    """A value in Lua's words."""
    if value is None or isinstance(value, bool):
        return "nil" if value is None else str(value).lower()
    if isinstance(value, list | dict | Function):
        return "a function" if isinstance(value, Function) else "this table"
    return repr(value)[:60]


def fitting(annotation: Any) -> Fitting:
    """How to fit a value to an annotation, and what that expects."""
    origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Annotated:
        return fitting(parts[0])
    if origin in (typing.Union, types.UnionType):
        fits, names = zip(*map(fitting, parts), strict=True)
        return functools.partial(_either, fits), " or ".join(dict.fromkeys(names))
    if origin is typing.Literal:
        return _where(lambda value: value in parts), " or ".join(map(repr, parts))
    if origin is abc.Callable:
        return (_callback if parts and parts[-1] in (object, None) else _script), "a function"
    if origin in (abc.Generator, abc.Iterator):
        return _steps, "a function"
    if origin is tuple and parts and ... not in parts:
        row = [fitting(part) for part in parts]
        return functools.partial(_row, row), f"a list of {len(parts)} values"
    if origin in (tuple, list, abc.Sequence, abc.Iterable, abc.Collection):
        item = fitting(parts[0] if parts else Any)
        return functools.partial(_many, item, origin), f"a list, each item {item[1]}"
    if origin in (dict, abc.Mapping):
        (key, _), item = map(fitting, parts or (Any, Any))
        return functools.partial(_mapping, key, item), "a table"
    if origin in _SIMPLE:
        return _SIMPLE[origin]
    if inspect.isclass(origin) and attrs.has(origin):
        names = tuple(field.name for field in attrs.fields(origin))
        return functools.partial(_record, origin), f"a table of {', '.join(names)}"
    return _anything, "a value"


def _where(test: Callable[[Any], bool]) -> Fit:
    def fit(value: Any, *_: object) -> Any:
        if not test(value):
            raise _Misfit
        return value

    return fit


def _number(value: Any, *_: object) -> float:
    if type(value) is int or (type(value) is float and not math.isnan(value)):
        return value
    raise _Misfit


def _whole(value: Any, *_: object) -> int:
    if _number(value) % 1:
        raise _Misfit
    # Whole numbers count things, and arrays of that size are made before any quota is looked at.
    if abs(value) > limits.COUNT:
        raise _Misfit(f"must be at most {limits.COUNT:,}, not {value}")
    return int(value)


def _text(value: Any, *_: object) -> str:
    if type(value) is int or type(value) is float:
        return f"{value:.14g}"
    if type(value) is not str:
        raise _Misfit
    if len(value) > limits.TEXT:
        raise _Misfit(f"must be at most {limits.TEXT:,} characters long")
    return value


def _either(fits: Sequence[Fit], value: Any, runner: Runner, subject: object) -> Any:
    # A number would pass for text too, so text is tried last.
    detailed = _Misfit()
    for fit in sorted(fits, key=lambda fit: fit is _text):
        try:
            return fit(value, runner, subject)
        except _Misfit as misfit:
            detailed = detailed if detailed.args else misfit
    raise detailed


def _function(value: Any) -> Function:
    if type(value) is not Function:
        raise _Misfit
    return value


def _callback(value: Any, runner: Runner, _: object) -> Callable[..., None]:
    return functools.partial(runner.call, _function(value))


def _script(value: Any, runner: Runner, _: object) -> Callable[..., Steps]:
    return functools.partial(runner.script, _function(value))


def _steps(value: Any, runner: Runner, subject: object) -> Steps:
    return runner.script(_function(value), subject)


def _part(which: str | int, how: Fitting, value: Any, runner: Runner, subject: object) -> Any:
    """Fit one part of a table, which a misfit then names: an item by its number, or a key."""
    try:
        return how[0](value, runner, subject)
    except _Misfit as misfit:
        misfit.args = (misfit.problem(how[1], value),)
        misfit.inside += f"item {which} of " if type(which) is int else f"{shown(which)} of "
        raise


def _row(row: Sequence[Fitting], value: Any, runner: Runner, subject: object) -> tuple[Any, ...]:
    keys: Sequence[str | int] = range(1, len(row) + 1)
    if type(value) is dict and value.keys() == {"x", "y"}:
        keys, value = "xy", [value["x"], value["y"]]
    if type(value) is not list or len(value) != len(row):
        raise _Misfit
    return tuple(_part(*it, runner, subject) for it in zip(keys, row, value, strict=True))


def _many(item: Fitting, origin: type, value: Any, runner: Runner, subject: object) -> Any:
    if type(value) is not list and value != {}:
        raise _Misfit
    items = [_part(at, item, it, runner, subject) for at, it in enumerate(value, 1)]
    return tuple(items) if origin is tuple else items


def _mapping(key: Fit, item: Fitting, value: Any, runner: Runner, subject: object) -> Any:
    if type(value) is list:
        value = dict(enumerate(value, 1))
    if type(value) is not dict:
        raise _Misfit
    return {
        key(name, runner, subject): _part(name, item, it, runner, subject)
        for name, it in value.items()
    }


def _record(record: type, value: Any, runner: Runner, subject: object) -> object:
    if isinstance(value, record):
        return value
    if type(value) is not dict or not value:
        raise _Misfit
    fields = {field.name: field for field in attrs.fields(record)}
    for name in sorted(value.keys() - fields.keys(), key=str):
        raise _Misfit(f"has no key {shown(name)}.{did_you_mean(str(name), fields)}")
    for name, field in fields.items():
        if field.default is attrs.NOTHING and name not in value:
            raise _Misfit(f"needs the key '{name}'")
    hints = typing.get_type_hints(record)
    return record(
        **{key: _part(key, fitting(hints[key]), it, runner, subject) for key, it in value.items()}
    )


def _anything(value: Any, runner: Runner, subject: object) -> Any:
    """For a parameter with no usable annotation."""
    if type(value) is Function:
        return _script(value, runner, subject)
    if type(value) is list:
        return [_anything(item, runner, subject) for item in value]
    return _text(value) if type(value) is str else value


_SIMPLE: dict[Any, Fitting] = {
    float: (_number, "a number"),
    int: (_whole, "a whole number"),
    str: (_text, "a string"),
    bool: (_where(lambda value: type(value) is bool), "true or false"),
    type(None): (_where(lambda value: value is None), "nil"),
    Entity: (_where(lambda value: type(value) is Entity), "an entity"),
}
