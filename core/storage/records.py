"""Strict conversion of stored tables into attrs classes."""

import functools
import math
from typing import Any, TypeVar

import cattrs

T = TypeVar("T")


def structure(data: Any, kind: type[T]) -> T | None:
    """The record in a table, or None if a key is missing or wrong. Unknown keys are ignored."""
    try:
        return _converter().structure(data, kind)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return None


def _exactly(value: Any, kind: type) -> Any:
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if kind is float or type(value) is not kind:
        raise TypeError(value)
    return value


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    for kind in (str, int, float, bool):
        converter.register_structure_hook(kind, _exactly)
    return converter
