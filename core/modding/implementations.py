"""Finds the hook implementations in a module or object, and checks them against the specs."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import attrs

from prismcade.core import hooks
from prismcade.core.declared import ARGUMENTS, Declared, Hook
from prismcade.core.errors import Fault, FaultError, UserError, did_you_mean
from prismcade.core.sim.model.blueprint import Author, Listener
from prismcade.core.sim.model.definitions import Verb
from prismcade.core.wrappers import Wrapper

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

    @property
    def wraps(self) -> bool:
        return bool(self.options.get("wrapper") or self.options.get("hookwrapper"))

    def listener(self, author: Author, content: str = "") -> Listener:
        order = self.options.get("trylast", False) - self.options.get("tryfirst", False)
        only = getattr(self.function, "prismcade_only", ())
        plain = Listener(self.hook, self.function, self.arguments, author, content, only, order)
        if not self.wraps:
            return plain
        wrap = partial(Wrapper, old_style=not self.options.get("wrapper"))
        return attrs.evolve(plain, order=order - 3, wrap=wrap)


def implementations(
    holder: object, source: str, declared: Declared | None = None, home: str = ""
) -> list[Implementation]:
    """What is marked with `hookimpl`, in the order written. A mistake raises FaultError.

    Until the `declared` hooks are known, only the engine's are found. `home` is the namespace of a
    bare name, by default the source's.
    """
    found = []
    for name, function in _functions(holder):
        options = getattr(function, _MARK, None)
        if options is None:
            continue
        hook, arguments = options.get("specname") or name, _arguments(function)
        if hook not in SPECS:
            if declared is None:
                continue
            try:
                hook = declared.find(hook, home or source)
            except UserError as error:
                if options.get("optionalhook"):
                    continue
                raise _mistake(source, function, str(error)) from None
        spec = SPECS.get(hook, ARGUMENTS)
        for argument in arguments:
            if argument not in spec:
                problem = f"{hook}({', '.join(spec)}) has no argument '{argument}'."
                if declared and argument in declared.by_id.get(hook, Hook()).values:
                    raise _mistake(source, function, f"{problem} Read event.{argument}.")
                raise _mistake(source, function, problem + did_you_mean(argument, spec))
        found.append(Implementation(hook, function, arguments, options))
        if not found[-1].wraps:
            _refuse_waiting(source, function, f"the hook '{hook}'")
        elif options.get("wrapper") and options.get("hookwrapper"):
            raise _mistake(source, function, "choose one of wrapper and hookwrapper")
        elif not inspect.isgeneratorfunction(function):
            raise _mistake(source, function, "a wrapper must yield once, where the others run")
    return found


def _refuse_waiting(source: str, function: Callable[..., Any], what: str) -> None:
    kinds = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(is_kind(function) for is_kind in kinds):
        advice = "use world.run(entity, script) for what takes time"
        raise _mistake(source, function, f"{what} cannot yield or await: {advice}")


def _lacks_mark(name: str, function: Callable[..., Any], arguments: tuple[str, ...]) -> bool:
    looks_like_hook = name in SPECS and arguments and set(arguments) <= set(SPECS[name])
    # These are newer than the first release, so a plugin may have helpers of their names.
    signs = {"offer": "event", "summary": "summary", "progress": "progress"}
    if name in signs and signs[name] not in arguments:
        return False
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


@lru_cache(maxsize=512)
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
    names = _routines(getattr(holder, "__dict__", {}))
    if not isinstance(holder, ModuleType | type):
        names += _methods(type(holder))  # type: ignore[arg-type]
    for name in dict.fromkeys(names):
        function = getattr(holder, name)
        # A module also holds the built-in methods that it imported, such as `random.seed`.
        if inspect.isfunction(getattr(function, "__func__", function)):
            yield name, function


def _routines(space: Mapping[str, object]) -> list[str]:
    kinds = (FunctionType, MethodType, staticmethod, classmethod)
    return [name for name, it in space.items() if isinstance(it, kinds) and name[:2] != "__"]


@lru_cache(maxsize=512)
def _methods(cls: type) -> list[str]:
    return [name for base in cls.__mro__[:-1] for name in _routines(vars(base))]


def _arguments(function: Callable[..., Any]) -> tuple[str, ...]:
    plain = inspect.unwrap(getattr(function, "__func__", function))
    code = plain.__code__
    names: tuple[str, ...] = code.co_varnames[: code.co_argcount - len(plain.__defaults__ or ())]
    return names[1:] if inspect.ismethod(function) else names


def _mistake(source: str, function: Callable[..., Any], message: str) -> FaultError:
    code = inspect.unwrap(getattr(function, "__func__", function)).__code__
    return FaultError(Fault(source, code.co_filename, code.co_firstlineno, message))
