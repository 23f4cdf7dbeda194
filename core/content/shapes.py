"""What a TOML value may be, worked out once from the annotations of kinds and verbs."""

from __future__ import annotations

import enum
import functools
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import attrs

from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.values import Asset, Form, Range, Ref

UNIONS = (Union, types.UnionType)
_PLAIN = frozenset((str, float, int, bool, type(None)))


@attrs.frozen
class Number:
    whole: bool
    range: Range
    as_written: bool = False
    """Whether 2 and 2.0 are kept apart."""


@attrs.frozen
class Flag:
    pass


@attrs.frozen
class Text:
    mark: Ref | Asset | Form | None = None
    tag: bool = False


@attrs.frozen
class Choice:
    options: tuple[Any, ...]


@attrs.frozen
class Anything:
    pass


@attrs.frozen
class Many:
    """An array of any length. One value counts as an array of one."""

    item: Shape
    verb: bool = False


@attrs.frozen
class Row:
    """An array of a fixed length."""

    items: tuple[Shape, ...]


@attrs.frozen
class Map:
    """A table with keys of the author's choice."""

    key: Shape
    item: Shape


@attrs.frozen
class Either:
    options: tuple[Shape, ...]
    annotations: tuple[Any, ...]


@attrs.frozen(eq=False, slots=False)
class Table:
    """A table with fixed keys: an attrs class."""

    cls: Any

    @functools.cached_property
    def attributes(self) -> dict[str, attrs.Attribute[Any]]:
        if not attrs.has(self.cls):
            return {}
        attrs.resolve_types(self.cls, include_extras=True)
        fields = attrs.fields(self.cls)
        return {
            field.name: field for field in fields if field.init and "loader" not in field.metadata
        }

    @functools.cached_property
    def keys(self) -> dict[str, Shape]:
        keys = {name: shape_of(field.type) for name, field in self.attributes.items()}
        if issubclass(self.cls, Content):
            keys["tags"] = Many(Text(tag=True))
        return keys

    @functools.cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name, a in self.attributes.items() if a.default is attrs.NOTHING)

    @functools.cached_property
    def referring(self) -> tuple[tuple[str, Shape], ...]:
        """The keys under which there may be an id that is needed."""
        return tuple((name, shape) for name, shape in self.keys.items() if _refers(shape))

    def default(self, key: str) -> Any:
        """A key's default as plain data, or None where it has none."""
        default: Any = self.attributes[key].default
        if hasattr(default, "factory"):
            default = None if default.takes_self else default.factory()
        return None if default is attrs.NOTHING else plain(default)


Shape = Number | Flag | Text | Choice | Anything | Many | Row | Map | Either | Table


table_of: Callable[[Any], Table] = functools.lru_cache(maxsize=1024)(Table)
"""The shape of an attrs class."""


def shape_of(annotation: Any, marks: tuple[Any, ...] = ()) -> Shape:
    """The shape for an annotation. Raises TypeError for one that TOML cannot express."""
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return shape_of(args[0], args[1:] + marks)
    if annotation is bool:
        return Flag()
    if annotation is int or annotation is float:
        ranges = [mark for mark in marks if isinstance(mark, Range)]
        return Number(annotation is int, ranges[-1] if ranges else Range())
    if annotation is str:
        return Text(next((m for m in marks[::-1] if isinstance(m, Ref | Asset | Form)), None))
    if annotation is Any and Form("tuning") in marks:
        return Map(Text(Form("tuning")), Number(False, Range(), as_written=True))
    if annotation is Any or annotation is None:
        return Anything()
    if origin is Literal:
        return Choice(args)
    if origin in UNIONS:
        members = tuple(arg for arg in args if arg is not type(None))
        return Either(tuple(shape_of(member, marks) for member in members), members)
    if origin is tuple and args and args[-1] is not ...:
        return Row(tuple(shape_of(arg, marks) for arg in args))
    if origin in (tuple, list, Sequence, frozenset) and args:
        return Many(shape_of(args[0], marks))
    if origin in (dict, Mapping) and args:
        return Map(shape_of(args[0]), shape_of(args[1], marks))
    if isinstance(annotation, type) and attrs.has(annotation):
        return table_of(annotation)
    if isinstance(annotation, type) and issubclass(annotation, enum.Enum):
        return Choice(tuple(member.value for member in annotation))
    raise TypeError(f"{annotation!r} cannot be written in TOML")


def _refers(shape: Shape) -> bool:
    match shape:
        case Text(mark=Ref(needed=needed)):
            return needed
        case Many(item=item):
            return _refers(item)
        case Map(key=key, item=item):
            return _refers(key) or _refers(item)
        case Row(items=shapes) | Either(options=shapes):
            return any(map(_refers, shapes))
    return isinstance(shape, Table)


def without_none(shape: Shape) -> Shape:
    """The shape of `X | None` once it has a value, since TOML has no none."""
    return shape.options[0] if isinstance(shape, Either) and len(shape.options) == 1 else shape


def pick(either: Either, value: Any) -> int:
    """Which of several shapes a value is meant as, going by its type."""
    for index, option in enumerate(either.options):
        match option:
            case Flag():
                fits = isinstance(value, bool)
            case Number(whole=whole):
                fits = type(value) is int or (type(value) is float and not whole)
            case Text():
                fits = isinstance(value, str)
            case Choice(options=options):
                fits = value in options
            case Many() | Row():
                fits = isinstance(value, list | tuple)
            case _:
                fits = isinstance(value, Mapping) or attrs.has(type(value))
        if fits:
            return index
    return 0


def expected(shape: Shape) -> str:
    """What to write, in words for an error."""
    match shape:
        case Number(whole=whole, range=bounds):
            noun, widest = "a whole number" if whole else "a number", Range()
            low, high = (f"{bound:,.10g}" for bound in (bounds.low, bounds.high))
            if bounds.high != widest.high:
                return (
                    f"{noun} from {low} to {high}"
                    if bounds.low != widest.low
                    else f"{noun} up to {high}"
                )
            return f"{noun} of at least {low}" if bounds.low != widest.low else noun
        case Flag():
            return "true or false"
        case Text(mark=Ref()):
            return "an id in quotes"
        case Text(mark=Asset()):
            return "a file's path in quotes"
        case Text():
            return "text in quotes"
        case Choice(options=options):
            return "one of " + ", ".join(map(shown, options))
        case Many(verb=True):
            return "a table, true or false"
        case Many(item=item):
            return f"{expected(item)}, or an array of them"
        case Row(items=items):
            return f"an array of {len(items)} values"
        case Either(options=options):
            return " or ".join(map(expected, options))
    return "a table"


def shown(value: Any) -> str:
    """A value, short, in words for an error."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return f"'{value[:60]}...'" if len(value) > 60 else f"'{value}'"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    if isinstance(value, Mapping):
        return "a table"
    return "an array" if isinstance(value, list | tuple) else str(value)


def plain(value: Any) -> Any:
    """A fresh copy of a value in dicts, lists, numbers and text."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, (dict, Mapping)):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (frozenset, set)):
        return sorted(plain(item) for item in value)
    if isinstance(value, enum.Enum):
        return value.value
    if attrs.has(type(value)):
        return {key: plain(getattr(value, key)) for key in table_of(type(value)).attributes}
    # NumPy's numbers, which Python plugins may hand in.
    return value.item() if hasattr(value, "item") else str(value)
