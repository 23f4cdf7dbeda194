"""Maths that gives the same bits on every machine, for numbers and for NumPy arrays.

`math` and NumPy round these functions differently from one processor or system to the next, and
one bit is enough for a replay to diverge. Angles are in radians, as in `math`. What has no answer
gives NaN or infinity, as in NumPy.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.physics import library

__all__ = ["acos", "asin", "atan2", "cos", "exp", "hypot", "log", "pow", "sin", "tan"]

Number = TypeVar("Number", float, NDArray[Any])
_PLAIN = (float, int)


def _apply(operation: Callable[..., float], first: Number, *rest: Number | float) -> Number:
    plain = isinstance(first, _PLAIN) and (not rest or isinstance(rest[0], _PLAIN))
    result: Any = operation(first, *rest) if plain else library.each(operation, first, *rest)[()]
    return cast("Number", result)


def sin(x: Number) -> Number:
    """The sine."""
    return _apply(library.sin, x)


def cos(x: Number) -> Number:
    """The cosine."""
    return _apply(library.cos, x)


def tan(x: Number) -> Number:
    """The tangent."""
    ratio: Number = sin(x) / cos(x)
    return ratio


def _other_side(x: Number) -> Number:
    """Of a right triangle whose longest side is 1. The last term makes NaN of infinity."""
    side: Number = pow((1 - x) * (1 + x), 0.5) + x * 0
    return side


def asin(x: Number) -> Number:
    """The angle with this sine, from −π/2 to π/2."""
    return atan2(x, _other_side(x))


def acos(x: Number) -> Number:
    """The angle with this cosine, from 0 to π."""
    return atan2(_other_side(x), x)


def atan2(y: Number, x: Number | float) -> Number:
    """The angle of a vector, from −π to π. It takes −0 for 0."""
    return _apply(library.atan2, y, x)


def exp(x: Number) -> Number:
    """e to a power."""
    return _apply(library.exp, x)


def log(x: Number) -> Number:
    """The natural logarithm."""
    return _apply(library.log, x)


def pow(x: Number, y: Number | float) -> Number:
    """In place of `x ** y`, which is inexact even for a square."""
    return _apply(library.pow, x, y)


def hypot(x: Number, y: Number | float) -> Number:
    """The length of a vector."""
    square = x * x + y * y
    length: Any = math.sqrt(square) if isinstance(square, _PLAIN) else np.sqrt(square)
    return cast("Number", length)
