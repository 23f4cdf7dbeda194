"""What a table of saved data may hold, and its stored form, which is JSON.

JSON has only text for keys, so any other key is written in brackets: `"[3]"`, `"[true]"`. So is a
text that starts with one. A byte that is not UTF-8 is a lone surrogate, as in Python's file names.
"""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from prismcade.core.errors import UserError

LIMIT = 1024 * 1024
DEEPEST = 32
Table = dict[str, Any]
"""In the stored form."""
_TOO_LARGE = "takes the saved data over its limit of 1 MB"


class Unstorable(UserError):
    """Its message starts with the key."""


class Contents(NamedTuple):
    """What is in a table or a list of some language."""

    identity: Hashable
    is_list: bool
    entries: Iterable[tuple[Any, Any]]


Opener = Callable[[Any], Contents | str]
"""Looks into what is no text, number or boolean; or says what it is, if it cannot be stored."""


def dump(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace").decode()


def size(value: Any) -> int:
    return len(dump(value).encode())


def stored_key(key: object) -> str:
    return key if isinstance(key, str) and not key.startswith("[") else dump([key])


def plain_key(key: str) -> Any:
    """Raises ValueError if no key is stored like this."""
    if not key.startswith("["):
        return key
    try:
        (found,) = json.loads(key)
    except RecursionError:
        raise ValueError(key) from None
    return found


def path_of(keys: Sequence[Any]) -> str:
    """The way to a value, as Lua writes it."""
    return "".join(
        f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{dump(key)}]"
        for key in keys
    )


def _refusal(name: str, keys: Sequence[Any], problem: str) -> Unstorable:
    path = path_of([key[:60] if isinstance(key, str) else key for key in keys[:8]])
    return Unstorable(f"{name}{path}{'...' * (len(keys) > 8)} {problem}")


def check_size(table: Table, name: str) -> Table:
    """Raises Unstorable, for the key that holds the most."""
    if size(table) > LIMIT:
        largest = max(table, key=lambda key: size([key, table[key]]))
        raise _refusal(name, [plain_key(largest)], _TOO_LARGE)
    return table


def _open_python(value: Any) -> Contents | str:
    if isinstance(value, dict):
        return Contents(id(value), False, value.items())
    if isinstance(value, list | tuple):
        return Contents(id(value), True, enumerate(value))
    name = type(value).__name__
    return (
        "a function"
        if callable(value)
        else "an entity"
        if name == "Entity"
        else f"of the type {name}"
    )


def _open_stored(value: Any) -> Contents | str:
    if isinstance(value, list):
        return Contents(id(value), True, enumerate(value, 1))
    try:
        return Contents(id(value), False, [(plain_key(key), it) for key, it in value.items()])
    except ValueError:
        return "a table with a damaged key"


def freeze(table: Any, name: str = "world.saved", opener: Opener = _open_python) -> Table:
    """A copy in the stored form. `name` is what its owner calls it. Raises Unstorable."""
    return _Walk(name, opener).table(table)


def checked(table: object, name: str = "saved") -> Table:
    """What claims to be in the stored form, held to the same limits. Raises Unstorable."""
    if not isinstance(table, dict):
        raise Unstorable(f"{name} is not a table")
    return freeze(table, name, _open_stored)


class _Walk:
    """It counts as it goes: a table that is held in many places can stand for any amount."""

    def __init__(self, name: str, opener: Opener) -> None:
        self._name, self._opener = name, opener
        self._path: list[Any] = []
        self._inside: list[Hashable] = []
        self._left = LIMIT
        self._shares: Counter[Any] = Counter()

    def table(self, value: Any) -> Table:
        table = self._value(value)
        if isinstance(value, list | tuple) or not isinstance(table, dict):
            self._refuse("is not a table")
        return check_size(table, self._name)

    def _refuse(self, problem: str) -> NoReturn:
        raise _refusal(self._name, self._path, problem)

    def _count(self, length: int) -> None:
        self._left -= length
        if self._path:
            self._shares[self._path[0]] += length
        if self._left < 0:
            self._path = [key for key, _ in self._shares.most_common(1)]
            self._refuse(_TOO_LARGE)

    def _scalar(self, value: Any) -> Any:
        """None for anything else."""
        if isinstance(value, str):
            try:
                str.encode(value, errors="surrogateescape")
            except UnicodeEncodeError:
                self._refuse("has a text with half a character")
            return str.__str__(value)
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, int | np.integer):
            if not -(2**63) <= int(value) < 2**63:
                self._refuse("has an integer of more than 64 bits")
            return int(value)
        return float(value) if isinstance(value, float | np.floating) else None

    def _value(self, value: Any) -> Any:
        scalar = self._scalar(value)
        self._count(2 + len(scalar) if isinstance(scalar, str) else 2)
        if scalar is not None or value is None:
            return scalar
        contents = self._opener(value)
        if isinstance(contents, str):
            self._refuse(f"is {contents}, which cannot be saved")
        if contents.identity in self._inside:
            self._refuse("is a table that contains itself, which cannot be saved")
        if len(self._inside) > DEEPEST:
            self._refuse(f"is nested more than {DEEPEST} tables deep")
        is_list, found = contents.is_list and bool(self._inside), {}
        self._inside.append(contents.identity)
        for given, item in contents.entries:
            if (key := self._scalar(given)) is None or key != key:
                self._refuse("has a key that is no text, number or boolean")
            self._path.append(key)
            if isinstance(key, str):
                self._count(len(key))
            found[key if is_list else stored_key(key)] = self._value(item)
            self._path.pop()
        self._inside.pop()
        return list(found.values()) if is_list else found
