"""The rules of `tuning`: which numbers are whole, which names a patch may use, and who pays."""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError, did_you_mean, nearest
from prismcade.core.sim.model.definitions import Content

if TYPE_CHECKING:
    from prismcade.core.content.edits import Edit

KEY = "tuning"
#: How alike a new name and an old one have to be for the new one to look like a slip.
_ALIKE = 0.85

Numbers = Mapping[str, float]


class Tuning(Numbers):
    """Named numbers, read as attributes: `tuning.stomps`. Runs share them, so none can change."""

    __slots__ = ("_id", "_numbers")

    def __init__(self, id: str, numbers: Numbers) -> None:
        self._id, self._numbers = id, numbers

    def __reduce__(self) -> tuple[Any, ...]:
        return Tuning, (self._id, self._numbers)

    def __getitem__(self, name: str) -> float:
        if name not in self._numbers:
            raise KeyError(_lacks(self._id, name, self._numbers))
        return self._numbers[name]

    def __getattr__(self, name: str) -> float:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._numbers:
            raise AttributeError(_lacks(self._id, name, self._numbers))
        return self._numbers[name]

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        return repr(self._numbers)


def _lacks(id: str, name: object, known: Collection[str]) -> str:
    return f"{id} has no {shown(name)} in its tuning.{did_you_mean(str(name), known)}"


def checked_name(name: str) -> str:
    """Raises UserError for a name that a script or a patch could not reach."""
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
        raise UserError(f"A name is letters, digits and underscores, but got {shown(name)}.")
    if name in ("add", "multiply", "append"):
        raise UserError("Say which number to change, as in tuning.NAME = { multiply = 2 }.")
    if name in ("set", "remove") or name in dir(Tuning):
        raise UserError(f"{shown(name)} means something to every table: choose another name.")
    return name


def has_key(kind: type[Content], key: str = KEY) -> bool:
    """Whether a kind has a key that is newer than the first release, and not one of its own."""
    found = attrs.fields_dict(kind).get(key)
    return found is not None and "added" in found.metadata


def _written(edit: Edit) -> Numbers:
    """The numbers that an edit sets."""
    if edit.path[0] != KEY or edit.operator != "set":
        return {}
    return {str(edit.path[1]): edit.value} if edit.path[1:] else edit.value


def typed(numbers: Numbers, inherited: Numbers, edits: Sequence[Edit]) -> dict[str, float]:
    """Numbers after edits. One that began whole is whole again, unless it was set to a fraction."""
    began, last_set = dict(inherited), dict(inherited)
    for edit in edits:
        for name, value in _written(edit).items():
            began.setdefault(name, value)
            last_set[name] = value
    return {
        name: math.floor(value + 0.5)
        if type(began[name]) is int and last_set[name] % 1 == 0
        else float(value)
        for name, value in numbers.items()
    }


def payer(inherited: Numbers, steps: Sequence[tuple[Edit, Any]]) -> str:
    """The pack that made any number grow by the most. Each edit comes with the value it left."""
    numbers, growths = dict(inherited), [(1.0, "")]
    for edit, left in steps:
        if edit.path[0] == KEY:
            changed = left if isinstance(left, dict) else {str(edit.path[1]): left}
            for name, value in changed.items():
                if name in numbers and edit.origin.source.pack:
                    growth = abs(value) / max(1, abs(numbers[name]))
                    growths.append((growth, edit.origin.source.name))
                numbers[name] = value
    return max(growths, key=lambda it: it[0])[1]


def slips(
    id: str,
    inherited: Numbers,
    own: Sequence[Edit],
    patches: Sequence[Edit],
    aimed: Collection[Edit],
) -> Iterator[tuple[Edit, str, bool]]:
    """Edits of names that a piece seems not to have, each with a message and whether it is sure.

    `aimed` are the patches that name the piece. A source with code may add names for that to read.
    """
    edits = [*own, *patches]
    coders = {it.origin.source for it in edits if it.path[0] in ("script", "extra_scripts")}
    known = set(inherited)
    for edit in edits:
        if edit.path[0] != KEY:
            continue
        source = edit.origin.source
        reads = source.trusted or source.main or source in coders
        removed = edit.value if edit.operator == "remove" else ()
        # A definition's own names may be as alike as it pleases.
        older = known if edit.patch else inherited
        for name in (str(it) for it in edit.path[1:] or removed or _written(edit)):
            if name in known:
                continue
            if edit in aimed and known and not (reads and edit.operator == "set"):
                yield edit, _lacks(id, name, known), True
            elif difflib.get_close_matches(name, [nearest(name, older)], cutoff=_ALIKE):
                yield edit, _lacks(id, name, older), False
        known.update(_written(edit))
