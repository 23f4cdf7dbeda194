"""Puts a plugin's failure into its author's terms. Nothing here runs until a call has failed."""

import re
import traceback
import typing
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any

from prismcade.core.errors import did_you_mean

_PLAIN: dict[object, tuple[type, str]] = {
    float: (Real, "a number"),
    int: (Integral, "a whole number"),
    str: (str, "text"),
    NoneType: (NoneType, "None"),
}


def explain(
    error: BaseException, verbs: Mapping[str, Callable[..., Any]], properties: Iterable[str]
) -> BaseException:
    """A clearer error with the same traceback, or the same one. `properties` are an entity's."""
    if typo := re.match(r"'Entity' object has no attribute '(\w+)'", str(error)):
        hint = did_you_mean(typo[1], properties) or " Keep values of your own in its `state`."
        clearer = AttributeError(f"an entity has no '{typo[1]}'.{hint}")
        return clearer.with_traceback(error.__traceback__)
    if isinstance(error, TypeError | AttributeError):
        by_code = {getattr(verb, "__code__", None): (name, verb) for name, verb in verbs.items()}
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code in by_code:
                for problem in _wrong_arguments(*by_code[frame.f_code], frame.f_locals):
                    return TypeError(problem).with_traceback(error.__traceback__)
    return error


def _wrong_arguments(
    name: str, verb: Callable[..., Any], values: Mapping[str, Any]
) -> Iterable[str]:
    try:
        hints = typing.get_type_hints(verb)
    except Exception:
        return  # a plugin's annotations need not be readable at run time
    code = verb.__code__
    for argument in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
        hint = hints.get(argument)
        union = typing.get_origin(hint) in (UnionType, typing.Union)
        options = typing.get_args(hint) if union else (hint,)
        if argument in values and all(it in list(_PLAIN) for it in options):
            value = values[argument]
            if not isinstance(value, tuple(_PLAIN[it][0] for it in options)):
                yield f"'{argument}' of {name} must be {_PLAIN[options[0]][1]}, not {value!r:.80}"
