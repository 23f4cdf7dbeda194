"""Makes kinds' and verbs' objects from resolved data, through cattrs."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, get_args, get_origin

import attrs
import cattrs

from prismcade.core.content import shapes
from prismcade.core.content.checks import number_problem
from prismcade.core.content.files import Keys
from prismcade.core.content.shapes import Shape, Table
from prismcade.core.sim.model.values import Ref

Hook = Callable[[Any, Any], Any]


@attrs.define
class Invalid(Exception):
    """Values that are each well written, but wrong once they are put together."""

    path: Keys
    message: str


def settle(shape: Shape, value: Any, path: Keys) -> Any:
    """Round what arithmetic left as a fraction of a whole number, and check its range again."""
    match shape:
        case shapes.Number():
            if shape.whole and math.isfinite(value):
                value = math.floor(value + 0.5)
            if problem := number_problem(shape, value):
                raise Invalid(path, problem)
        case shapes.Many(item=item) if isinstance(value, list):
            return [settle(item, each, path) for each in value]
        case shapes.Row(items=items):
            return [settle(item, each, path) for item, each in zip(items, value, strict=True)]
        case shapes.Map(item=item):
            return {key: settle(item, each, (*path, key)) for key, each in value.items()}
        case shapes.Table():
            return {key: settle(shape.keys[key], each, (*path, key)) for key, each in value.items()}
        case shapes.Either(options=options) if value is not None:
            return settle(options[shapes.pick(shape, value)], value, path)
    return value


def needed_ids(shape: Shape, value: Any) -> Iterator[str]:
    """The ids in a built value that it cannot do without, those of defaults too."""
    if not value:
        return
    match shape:
        case shapes.Text(mark=Ref(needed=True)):
            yield value
        case shapes.Table():
            for key, inner in shape.referring:
                yield from needed_ids(inner, getattr(value, key))
        case shapes.Many(item=item):
            for each in value if isinstance(value, tuple | list | frozenset) else [value]:
                yield from needed_ids(item, each)
        case shapes.Row(items=items):
            for item, each in zip(items, value, strict=False):
                yield from needed_ids(item, each)
        case shapes.Map(key=key_shape, item=item):
            for name, each in value.items():
                yield from needed_ids(key_shape, name)
                yield from needed_ids(item, each)
        case shapes.Either(options=options):
            yield from needed_ids(options[shapes.pick(shape, value)], value)


class Builder:
    def __init__(self) -> None:
        # The base converter generates no code for each class, which would dominate the start.
        self._converter = converter = cattrs.BaseConverter(detailed_validation=False)
        for cls in (bool, int, float, str):
            converter.register_structure_hook(cls, _strictly)
        converter.register_structure_hook_factory(attrs.has, self._table_hook)
        converter.register_structure_hook_factory(_is_either, self._either_hook)
        converter.register_structure_hook_factory(_is_annotated, self._annotated_hook)
        self._hooks: dict[tuple[Table, str], Hook] = {}

    def build(self, table: Table, data: Mapping[str, Any], **extra: Any) -> Any:
        """An instance of a table's class. Raises Invalid."""
        for key in table.required:
            if key not in data:
                raise Invalid(
                    (), f"The key '{key}' is missing: {shapes.expected(table.keys[key])}."
                )
        for key, value in data.items():
            attribute = table.attributes[key]
            if (table, key) not in self._hooks:
                self._hooks[table, key] = self._converter.get_structure_hook(attribute.type)
            try:
                extra[attribute.alias or key] = self._hooks[table, key](value, attribute.type)
            except Invalid as error:
                raise Invalid((key, *error.path), error.message) from None
        try:
            return table.cls(**extra)
        except Exception as error:
            # A plugin's validator may raise anything, and that must only cost its own content.
            named = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            raise Invalid((), f"{named}{error.args[0] if error.args else ''}") from None

    def _table_hook(self, cls: Any) -> Hook:
        return lambda value, _: self.build(shapes.table_of(cls), value)

    def _annotated_hook(self, annotation: Any) -> Hook:
        inner = get_args(annotation)[0]
        hook = self._converter.get_structure_hook(inner)
        return lambda value, _: hook(value, inner)

    def _either_hook(self, annotation: Any) -> Hook:
        either = shapes.shape_of(annotation)
        assert isinstance(either, shapes.Either)

        def hook(value: Any, _: Any) -> Any:
            member = either.annotations[shapes.pick(either, value)]
            return None if value is None else self._converter.structure(value, member)

        return hook


def _strictly(value: Any, cls: type) -> Any:
    """cattrs would call the type on anything, and so read "false" as true."""
    if type(value) is cls:
        return value
    if cls in (int, float) and type(value) in (int, float) and cls(value) == value:
        return cls(value)
    raise Invalid(
        (), f"Expected {shapes.expected(shapes.shape_of(cls))}, but got {shapes.shown(value)}."
    )


def _is_annotated(annotation: Any) -> bool:
    return get_origin(annotation) is Annotated


def _is_either(annotation: Any) -> bool:
    return get_origin(annotation) in shapes.UNIONS
