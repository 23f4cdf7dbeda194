"""Finds the hook implementations in a module or object, and checks them against the specs."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from prismcade.core import hooks
from prismcade.core.errors import Fault, FaultError, did_you_mean
from prismcade.core.sim.model.blueprint import Author, Listener
from prismcade.core.sim.model.definitions import Verb

SPECS: Mapping[str, tuple[str, ...]] = {
    name: tuple(inspect.signature(spec).parameters)
    for name, spec in vars(hooks).items()
    if inspect.isfunction(spec) and hasattr(spec, f"{hooks.PROJECT}_spec")
}
_MARK = f"{hooks.PROJECT}_impl"


class Implementation(NamedTuple):
    hook: str
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    options: Mapping[str, Any]

    def listener(self, author: Author, content: str = "") -> Listener:
        order = self.options.get("trylast", False) - self.options.get("tryfirst", False)
        only = getattr(self.function, "prismcade_only", ())
        return Listener(self.hook, self.function, self.arguments, author, content, only, order)


def implementations(holder: object, source: str) -> list[Implementation]:
    """What is marked with `hookimpl`, in the order written. A mistake raises FaultError."""
    found = []
    for name, function in _functions(holder):
        options = getattr(function, _MARK, None)
        if options is None:
            continue
        hook, arguments = options.get("specname") or name, _arguments(function)
        if hook not in SPECS:
            if options.get("optionalhook"):
                continue
            raise _mistake(
                source, function, f"there is no hook '{hook}'.{did_you_mean(hook, SPECS)}"
            )
        for argument in arguments:
            if argument not in SPECS[hook]:
                spec, hint = (
                    f"{hook}({', '.join(SPECS[hook])})",
                    did_you_mean(argument, SPECS[hook]),
                )
                raise _mistake(source, function, f"{spec} has no argument '{argument}'.{hint}")
        if options.get("wrapper") or options.get("hookwrapper"):
            raise _mistake(source, function, "hooks have no wrappers: use tryfirst or trylast")
        _refuse_waiting(source, function, f"the hook '{hook}'")
        found.append(Implementation(hook, function, arguments, options))
    return found


def _refuse_waiting(source: str, function: Callable[..., Any], what: str) -> None:
    kinds = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(is_kind(function) for is_kind in kinds):
        advice = "use world.run(entity, script) for what takes time"
        raise _mistake(source, function, f"{what} cannot yield or await: {advice}")


def _lacks_mark(name: str, function: Callable[..., Any], arguments: tuple[str, ...]) -> bool:
    looks_like_hook = name in SPECS and arguments and set(arguments) <= set(SPECS[name])
    return bool(looks_like_hook) and not hasattr(function, _MARK)


def unmarked(module: ModuleType, source: str) -> list[Fault]:
    """Warnings for functions that look just like hooks, but lack the mark."""
    return [
        _mistake(source, function, f"'{name}' is never called: put @hookimpl above it").fault
        for name, function in _functions(module)
        if function.__module__ == module.__name__
        and _lacks_mark(name, function, _arguments(function))
    ]


def stranded(module: ModuleType, source: str, used: Collection[object]) -> list[Fault]:
    """Warnings for hooks in a class that is neither a verb nor among the `used`."""
    advice = "hooks belong at the top of the file, in a Verb, or in define(hooks=...)"
    return [
        _mistake(source, function, f"{cls.__name__}.{name} is never called: {advice}").fault
        for cls in vars(module).values()
        if inspect.isclass(cls) and cls.__module__ == module.__name__ and not issubclass(cls, Verb)
        if not any(it is cls or isinstance(it, cls) for it in used)
        for name, function in _functions(cls)
        if hasattr(function, _MARK)
    ]


def check_verb(verb: type[Verb], source: str) -> None:
    """Refuse a verb with a method that would silently never run."""
    # Not `lint`, which is newer: a verb may already have a method by that name, or one like it.
    methods = ("update", "equip", "describe")
    inherited = [name for name in methods if getattr(verb, name) is getattr(Verb, name)]
    for name, function in _functions(verb):
        if name in methods:
            _refuse_waiting(source, function, f"a verb's {name}()")
        elif _lacks_mark(name, function, _arguments(function)[1:]):
            raise _mistake(source, function, f"'{name}' is never called: put @hookimpl above it")
        elif name[0] != "_" and (close := difflib.get_close_matches(name, inherited, 1, 0.8)):
            raise _mistake(
                source, function, f"'{name}' is never called. Did you mean '{close[0]}'?"
            )


def _functions(holder: object) -> Iterator[tuple[str, Callable[..., Any]]]:
    spaces = [getattr(holder, "__dict__", {})]
    if not isinstance(holder, ModuleType | type):
        spaces += [vars(base) for base in type(holder).__mro__[:-1]]
    routines = (FunctionType, MethodType, staticmethod, classmethod)
    names = [name for space in spaces for name, it in space.items() if isinstance(it, routines)]
    for name in dict.fromkeys(names):
        function = getattr(holder, name)
        # A module also holds the built-in methods that it imported, such as `random.seed`.
        if not name.startswith("__") and inspect.isfunction(
            getattr(function, "__func__", function)
        ):
            yield name, function


def _arguments(function: Callable[..., Any]) -> tuple[str, ...]:
    plain = inspect.unwrap(getattr(function, "__func__", function))
    code = plain.__code__
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount - len(plain.__defaults__ or ())]
    return names[1:] if inspect.ismethod(function) else names


def _mistake(source: str, function: Callable[..., Any], message: str) -> FaultError:
    code = inspect.unwrap(getattr(function, "__func__", function)).__code__
    return FaultError(Fault(source, code.co_filename, code.co_firstlineno, message))
