"""Turns a definition's or a patch's keys into edits, and applies edits to plain data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs

from prismcade.core.content import renames, shapes
from prismcade.core.content.checks import Checker
from prismcade.core.content.documents import INVALID, Definition
from prismcade.core.content.files import Keys
from prismcade.core.content.report import Origin
from prismcade.core.content.shapes import (
    Either,
    Many,
    Map,
    Number,
    Shape,
    Table,
    plain,
    without_none,
)
from prismcade.core.content.source import Source
from prismcade.core.sim.model.values import Range

OPERATORS = ("set", "add", "multiply", "append", "remove")
#: Edits apply in this order, so that the result does not depend on which pack loads first.
#: `use` makes sure that a verb is there, for the edits of its keys.
STAGE = {"use": 0, "set": 0, "add": 1, "multiply": 2, "append": 3, "remove": 4}
EACH = -1
"""In a path: every table of an array."""

_OPERAND = Number(False, Range())


# There are thousands, and without slots they are quicker to make and to unpickle.
@attrs.frozen(eq=False, slots=False)
class Edit:
    """One change to one key."""

    path: Keys
    operator: str
    value: Any
    origin: Origin
    keys: Keys
    """The path as it was written, for errors."""
    patch: bool

    def is_under(self, other: "Edit") -> bool:
        """Whether it changes the same key as another edit, or a key inside that."""
        return self.path[0] == other.path[0] and f"{self.field}.".startswith(f"{other.field}.")

    @property
    def field(self) -> str:
        steps = (step for step in self.path if step != EACH)
        return ".".join(str(step + 1) if isinstance(step, int) else step for step in steps)


class Editor:
    """Reads one definition or patch for one kind."""

    def __init__(self, checker: Checker, *, patch: bool = False, selects: bool = False) -> None:
        self.checker, self.patch, self.selects = checker, patch, selects
        self.edits: list[Edit] = []

    def read(
        self, table: Table, data: Mapping[str, Any], subjects: Sequence[Definition | Source] = ()
    ) -> list[Edit]:
        """`subjects` is the content that the keys are for, where that is known."""
        names, source = self.checker.names, self.checker.origin.source
        for key, value in data.items():
            try:
                if self.patch and key == renames.KEY and self._is_stock_key(table, key):
                    self.checker.fail((key,), "Only a piece's own definition can give old names.")
                elif key in table.keys and not self._own_verb(table, key):
                    self._walk(table.keys[key], value, (key,), (key,))
                elif verb := names.verb(key, source, subjects):
                    # A selector changes a verb under whichever name it is used, but adds just one.
                    everywhere = (
                        self.selects and value not in (True, {}) and not isinstance(value, list)
                    )
                    for name in names.versions_of(verb) if everywhere else [verb]:
                        self._verb(shapes.table_of(names.verbs[name]), value, (name,), (key,))
                else:
                    choices = [*table.keys, *names.verbs, "only_if" if self.patch else "extends"]
                    self.checker.unknown_key((key,), choices, "key or verb")
            except (TypeError, NameError) as error:
                self.checker.fail((key,), f"Its Python class has a bad annotation: {error}.")
        return self.edits

    def _is_stock_key(self, table: Table, key: str) -> bool:
        return renames.has_key(table.cls) and not self._own_verb(table, key)

    def _own_verb(self, table: Table, key: str) -> bool:
        """Whether a key is newer than the first release, and the writer has a verb of its name."""
        own = f"{self.checker.origin.source.name}:{key}"
        return "added" in table.attributes[key].metadata and own in self.checker.names.verbs

    def _emit(self, path: Keys, operator: str, value: Any, keys: Keys) -> None:
        self.edits.append(Edit(path, operator, value, self.checker.origin, keys, self.patch))

    def _verb(self, table: Table, value: Any, path: Keys, keys: Keys) -> None:
        shape = Many(table, verb=True)
        if value is True:
            self._emit(path, "use", True, keys)
        elif value is False:
            self._emit(path, "set", [], keys)
        elif isinstance(value, dict) and not _operates(shape, value):
            self._reach_into(table, value, path, keys)
        elif isinstance(value, dict | list) or value is INVALID:
            self._walk(shape, value, path, keys)
        else:
            self.checker.fail(
                keys, f"Expected {shapes.expected(shape)}, but got {shapes.shown(value)}."
            )

    def _walk(self, shape: Shape, value: Any, path: Keys, keys: Keys) -> None:
        if not isinstance(value, dict):
            self._emit(path, "set", self.checker.clean(shape, value, keys), keys)
        elif _operates(shape := without_none(shape), value):
            for operator, operand in value.items():
                self._operate(shape, operator, operand, path, keys)
        elif isinstance(shape, Table):
            for key, each in value.items():
                if key in shape.keys:
                    self._walk(shape.keys[key], each, (*path, key), (*keys, key))
                else:
                    self.checker.unknown_key((*keys, key), shape.keys)
        elif isinstance(shape, Map):
            for key, each in value.items():
                name = self.checker.clean(shape.key, key, (*keys, key))
                self._walk(shape.item, each, (*path, name), (*keys, key))
        elif (
            isinstance(shape, Many)
            and isinstance(shape.item, Table)
            and self._partial(shape.item, value)
        ):
            self._reach_into(shape.item, value, path, keys)
        else:
            self._emit(path, "set", self.checker.clean(shape, value, keys), keys)

    def _partial(self, table: Table, value: dict[str, Any]) -> bool:
        """Whether one table, written for an array of them, changes those that are there."""
        if any(
            _is_place(key) or _holds_operator(table.keys.get(key), each)
            for key, each in value.items()
        ):
            return True
        return self.patch and not (table.required and set(table.required) <= set(value))

    def _reach_into(self, table: Table, value: dict[str, Any], path: Keys, keys: Keys) -> None:
        start = len(self.edits)
        for key, each in value.items():
            if _is_place(key):
                self._walk(table, each, (*path, int(key) - 1), (*keys, key))
            else:
                self._walk(table, {key: each}, (*path, EACH), keys)
        # A selector changes the verb where it is used; it does not hand it to everything selected.
        sets = any(
            e.operator in ("set", "append") and e.path[len(path)] == EACH
            for e in self.edits[start:]
        )
        if not value or not self.patch or (sets and not self.selects):
            self._emit(path, "use", True, keys)
            self.edits.insert(start, self.edits.pop())

    def _operate(self, shape: Shape, operator: str, operand: Any, path: Keys, keys: Keys) -> None:
        checker, at = self.checker, (*keys, operator)
        if isinstance(shape, Either) and operator in ("append", "remove"):
            shape = next((each for each in shape.options if isinstance(each, Many)), shape)
        if operator not in OPERATORS:
            checker.unknown_key(at, OPERATORS, "operator")
        elif operator == "set":
            self._emit(path, operator, checker.clean(shape, operand, at), keys)
        elif operator in ("add", "multiply") and _numeric(shape):
            self._emit(path, operator, checker.clean(_OPERAND, operand, at), keys)
        elif operator == "remove" and isinstance(shape, Map):
            self._emit(path, operator, checker.clean(Many(shape.key), operand, at), keys)
        elif operator == "remove" and isinstance(shape, Many) and isinstance(shape.item, Table):
            self._emit(path, operator, checker.clean(shape, operand, at, partial=True), keys)
        elif operator in ("append", "remove") and isinstance(shape, Many):
            self._emit(path, operator, checker.clean(shape, operand, at), keys)
        else:
            takes = "numbers" if operator in ("add", "multiply") else "arrays"
            hint = " Did you mean 'append'?" if isinstance(shape, Many) else ""
            checker.fail(
                at,
                f"'{operator}' is for {takes}, and this key takes {shapes.expected(shape)}.{hint}",
            )


def _is_place(key: str) -> bool:
    return key.isascii() and key.isdigit() and len(key) < 6 and int(key) > 0


def _holds_operator(shape: Shape | None, value: Any) -> bool:
    return shape is not None and isinstance(value, dict) and _operates(shape, value)


def _operates(shape: Shape, value: dict[str, Any]) -> bool:
    """Whether a table holds operators. A real key that is named like one is a key."""
    shape = without_none(shape)
    inner = shape.item if isinstance(shape, Many) else shape
    if isinstance(inner, Table):
        return bool(value) and all(key in OPERATORS and key not in inner.keys for key in value)
    if isinstance(shape, Map):
        return bool(value) and set(value) <= {"set", "remove"}
    if isinstance(inner, Either | Map | shapes.Anything):
        return any(key in OPERATORS for key in value)
    return bool(value)


def _numeric(shape: Shape) -> bool:
    match shape:
        case Many(item=item):
            return _numeric(item)
        case shapes.Row(items=items):
            return all(map(_numeric, items))
        case Either(options=options):
            return any(map(_numeric, options))
    return isinstance(shape, Number)


def apply(edit: Edit, shape: Shape, data: dict[str, Any], default: Any) -> list[Any]:
    """Apply an edit, given the shape and default of its first key. Returns the new values."""
    results = []
    for holder, key, fallback in _slots(edit.path, shape, data, default):
        current = holder[key] if isinstance(holder, list) else holder.get(key, fallback)
        if (value := _changed(edit, current)) is not None or edit.operator == "set":
            holder[key] = value
            results.append(value)
    return results


def _slots(path: Keys, shape: Shape, holder: Any, default: Any) -> Iterator[tuple[Any, Any, Any]]:
    """The places that a path leads to, each with the value that it has while it is unset."""
    key, shape = path[0], without_none(shape)
    if len(path) == 1:
        yield holder, key, default
        return
    if isinstance(holder, dict) and holder.get(key) is None:
        if isinstance(shape, Many) and not default:
            return
        holder[key] = {} if default is None else default
    inner, step = holder[key], path[1]
    if isinstance(shape, Many) and isinstance(step, int):
        for place in range(len(inner)):
            if step in (EACH, place):
                yield from _slots((place, *path[2:]), shape.item, inner, None)
    elif isinstance(shape, Table) and isinstance(step, str):
        unset = None if step in inner else shape.default(step)
        yield from _slots(path[1:], shape.keys[step], inner, unset)
    elif isinstance(shape, Map):
        yield from _slots(path[1:], shape.item, inner, None)


def _changed(edit: Edit, current: Any) -> Any:
    """A value after an edit, or None where there is nothing to change."""
    if edit.operator == "set":
        return plain(edit.value)
    if edit.operator == "use":
        return current or [{}]
    if edit.operator in ("add", "multiply"):
        return _calculated(edit, current)
    if isinstance(current, dict):
        return {key: item for key, item in current.items() if key not in edit.value}
    items = [] if current is None else current if isinstance(current, list) else [current]
    if edit.operator == "append":
        return items + plain(edit.value)
    if not any(isinstance(it, dict | list) for it in (*items, *edit.value)):
        unwanted = set(edit.value)
        return [item for item in items if item not in unwanted]
    return [item for item in items if not any(_matches(item, gone) for gone in edit.value)]


def _calculated(edit: Edit, value: Any) -> Any:
    if isinstance(value, list):
        return [_calculated(edit, item) for item in value]
    if type(value) not in (int, float):
        return value
    return value + edit.value if edit.operator == "add" else value * edit.value


def _matches(item: Any, pattern: Any) -> bool:
    if isinstance(item, dict) and isinstance(pattern, dict):
        return all(item.get(key) == value for key, value in pattern.items())
    return bool(item == pattern)
