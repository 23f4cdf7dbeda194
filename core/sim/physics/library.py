"""Loads the compiled kernel, and types the part of it that needs no run: exact maths."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SUFFIX = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
_FILE = __file__.removesuffix("library.py") + f"prismcade-kernel.{_SUFFIX}"


def _give_up(error: Exception) -> NoReturn:
    # This happens as `prismcade` is imported, before any of it could catch an error and tell it.
    sys.exit(
        f"Prismcade's kernel cannot be loaded ({error}). In a clone, build it with "
        "`python scripts/run.py play`; otherwise install Prismcade again."
    )


try:
    # Calls are short and many. Letting go of the GIL in each would hand it to any busy thread.
    _library = ctypes.PyDLL(_FILE)
except OSError as error:
    _give_up(error)


def function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """One of the kernel's functions, given the C types of its result and its arguments."""
    try:
        found = _library[name]
    except AttributeError as error:
        _give_up(error)
    found.restype, found.argtypes = result, arguments
    return found


_REAL = ctypes.c_double
sin: Callable[[float], float] = function("exact_sin", _REAL, _REAL)
cos: Callable[[float], float] = function("exact_cos", _REAL, _REAL)
exp: Callable[[float], float] = function("exact_exp", _REAL, _REAL)
log: Callable[[float], float] = function("exact_log", _REAL, _REAL)
atan2: Callable[[float, float], float] = function("exact_atan2", _REAL, _REAL, _REAL)
pow: Callable[[float, float], float] = function("exact_pow", _REAL, _REAL, _REAL)

_ORDER = [id(it) for it in (sin, cos, exp, log, atan2, pow)]
_CELLS = ctypes.POINTER(_REAL)
_each = function("exact_each", None, ctypes.c_int, _CELLS, _CELLS, ctypes.c_int64)


def each(operation: Callable[..., float], *arrays: ArrayLike) -> NDArray[np.float64]:
    """One of the functions above, applied to arrays. It gives a new one."""
    copies = [np.array(it, np.float64, order="C") for it in arrays]
    if copies[0].shape != copies[-1].shape:
        copies = [it.copy() for it in np.broadcast_arrays(*copies)]
    if size := copies[0].size:
        first, second = _REAL.from_buffer(copies[0].data), _REAL.from_buffer(copies[-1].data)
        _each(_ORDER.index(id(operation)), first, second, size)
    return copies[0]
