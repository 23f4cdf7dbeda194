"""How values pass between Python and Lua: only nil, booleans, numbers and bytes ever do.

Anything else is flattened into those and a shape, a string with a letter for each: `v` for a plain
value, `f` for a Lua function's number, and other letters for the ids behind handles. Brackets
enclose a list, and braces a table's keys and values in turn. The shape `True` means that all are
plain, and none is text. `runtime/bridge.lua` is the other end.
"""

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import attrs
import numpy as np

from prismcade.core.errors import UserError
from prismcade.core.sim.entities.group import Group

Scalar = None | bool | int | float | bytes
Shape = bytes | Literal[True]
Makers = Mapping[int, Callable[[int], object]]
"""What to make of an id, by the code of its letter."""
Namer = Callable[[object], tuple[bytes, int] | None]
"""The letter and id of the handle that stands for an object, if one can."""

_PLAIN, _LIST, _TABLE, _END_LIST, _END_TABLE = b"v[{]}"
_DEEPEST = 8


class Overrun(Exception):
    """Stops the mod, in a way that `pcall` cannot catch."""


class Function:
    """Stands for a function that stays in Lua."""

    def __init__(self, number: int, released: list[int]) -> None:
        self.number = number
        self._released = released

    def __del__(self) -> None:
        self._released.append(self.number)


def text(data: bytes) -> str:
    """A Lua string as text, whatever bytes it holds."""
    return data.decode("utf-8", "replace")


def decode(shape: Shape, values: Sequence[Any], makers: Makers) -> Sequence[Any]:
    """The Python values that Lua flattened."""
    if shape is True:
        return values
    pending = iter(values)
    outer: list[list[Any]] = []
    items: list[Any] = []
    for letter in shape:
        if letter == _PLAIN:
            value = next(pending)
            items.append(text(value) if type(value) is bytes else value)
        elif letter in (_LIST, _TABLE):
            outer.append(items)
            items = []
        elif letter in (_END_LIST, _END_TABLE):
            outer[-1].append(items if letter == _END_LIST else _table(items))
            items = outer.pop()
        else:
            items.append(makers[letter](next(pending)))
    return items


def _table(items: list[Any]) -> dict[Any, Any]:
    if any(isinstance(key, list | dict) for key in items[::2]):
        raise UserError("A table that is given to the game cannot have tables as its keys.")
    return dict(zip(items[::2], items[1::2], strict=True))


def encode(values: Sequence[object], namer: Namer) -> tuple[Shape, Sequence[Any]]:
    """A shape and its scalars. Raises UserError for what Lua has no way to hold."""
    for value in values:
        if not (type(value) is float or value is None or type(value) is bool):
            shape, scalars = bytearray(), list[Scalar]()
            for item in values:
                _flatten(item, namer, shape, scalars, 0)
            return bytes(shape), scalars
    return True, values


def _flatten(value: Any, namer: Namer, shape: bytearray, scalars: list[Scalar], depth: int) -> None:
    if depth > _DEEPEST:
        raise UserError("This value is nested too deeply for Lua.")
    if type(value) is float or type(value) is bool:
        shape.append(_PLAIN)
        scalars.append(value)
    elif named := namer(value):
        shape += named[0]
        scalars.append(named[1])
    elif isinstance(value, Mapping):
        shape.append(_TABLE)
        for pair in value.items():
            for item in pair:
                _flatten(item, namer, shape, scalars, depth + 1)
        shape.append(_END_TABLE)
    elif isinstance(value, list | tuple | np.ndarray | Group):
        shape.append(_LIST)
        for item in value:
            _flatten(item, namer, shape, scalars, depth + 1)
        shape.append(_END_LIST)
    elif attrs.has(type(value)):
        public = attrs.asdict(value, recurse=False, filter=lambda it, _: it.name[0] != "_")
        _flatten(public, namer, shape, scalars, depth)
    else:
        scalars.append(_scalar(value))
        shape.append(_PLAIN)


def _scalar(value: object) -> Scalar:
    """By exact type: lupa would hand over a subclass, or a NumPy number, as a Python object."""
    if value is None:
        return None
    if isinstance(value, str):
        return str.encode(value, "utf-8", "replace")
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise UserError(f"Lua has no way to hold a {type(value).__name__}.")
