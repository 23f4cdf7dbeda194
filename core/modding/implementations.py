"""Finds the hook implementations in a module or object, and checks them against the specs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from prismcade.core import hooks
from prismcade.core.sim.blueprint import Author
from prismcade.core.sim.dispatch import Listener
from prismcade.core.sim.faults import Fault, FaultError, did_you_mean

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
        if inspect.isgeneratorfunction(function):
            advice = "use world.run(entity, script) for what takes time"
            raise _mistake(source, function, f"the hook '{hook}' cannot yield: {advice}")
        found.append(Implementation(hook, function, arguments, options))
    return found


def unmarked(module: ModuleType, source: str) -> list[Fault]:
    """Warnings for functions that look just like hooks, but lack the mark."""
    return [
        _mistake(source, function, f"'{name}' is never called: put @hookimpl above it").fault
        for name, function in _functions(module)
        if name in SPECS
        and not hasattr(function, _MARK)
        and function.__module__ == module.__name__
        and _arguments(function)[:1] == SPECS[name][:1]
        and set(_arguments(function)) <= set(SPECS[name])
    ]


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
