"""JSON Schema, made from the same shapes that the loader checks values against."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import attrs

from prismcade.core.content import declarations, shapes
from prismcade.core.content.docstrings import attribute_doc, summary
from prismcade.core.content.shapes import Shape, Table, table_of
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Content, Verb
from prismcade.core.sim.model.values import SHAPES, Asset, Form, Range, Ref

Schema = dict[str, Any]
Ids = Callable[[Ref], Sequence[str]]

#: The newest draft that every TOML editor reads.
DRAFT = "http://json-schema.org/draft-07/schema#"
_LENGTHS = {"string": "Length", "array": "Items", "object": "Properties"}


def plain_schema(cls: type, ids: Ids = lambda _: (), without: Collection[str] = ()) -> Schema:
    """One attrs class, inline and with no operators. An id is one of `ids`, if that gives any."""
    return _Plain(ids).part(table_of(cls), without)


def manifest_schema(manifest: type, games: Sequence[str] = ()) -> Schema:
    """`mod.toml`, with the short forms that its reader takes too."""
    schema = _Lenient(lambda _: ()).of(table_of(manifest))
    keys = schema["properties"]
    keys["author"] = keys["authors"]
    keys["version"]["type"] = ["string", "number"]
    for name, key in keys.items():
        item = key.get("additionalProperties")
        if name == "settings":
            key["additionalProperties"] = _any(item, {"type": ["boolean", "number", "string"]})
        elif item:
            item["type"] = ["string", "number"]
            key |= {"type": ["object", "array"], "items": {"type": "string"}}
    game = _any({"enum": list(games)}, {"type": "string"}) if games else {"type": "string"}
    about = {"description": keys["games"]["description"]}
    keys["games"] = _any({"type": "array", "items": game}, game) | about
    return {"$schema": DRAFT, "title": "A Prismcade mod pack", **schema}


def content_schema(
    kinds: Mapping[str, type[Content]],
    verbs: Mapping[str, type[Verb]],
    fields: Collection[str],
    ids: Ids,
) -> Schema:
    """A content file: definitions and patches, with operators and settings."""
    writer = _Editable(ids, fields)
    behaviours = {name: writer.verb(name, verb) for name, verb in verbs.items()}
    # The kit's newer verbs may be written without its namespace.
    behaviours |= {name.removeprefix(f"{STOCK}:"): it for name, it in behaviours.items()}
    parent = writer.of(shapes.Text(Ref())) | {"description": "The content that it starts from."}
    headings: dict[str, Schema] = {}
    patchable: dict[str, list[Schema]] = {}
    for name, kind in kinds.items():
        keys = writer.keys(table_of(kind))
        for key, schema in keys.items():
            patchable.setdefault(key, []).append(schema)
        piece = _object({**behaviours, **keys, "extends": parent}, description=summary(kind))
        headings[name] = _named(piece, summary(kind))
    for name, table in declarations.TABLES.items():
        headings[name] = _named(_Settable(ids).table(table_of(table)), summary(table))
    condition = writer.value(shapes.Flag()) | {"description": "The patch is skipped if false."}
    keys = {key: _either_kind(options) for key, options in patchable.items()}
    for name in keys.keys() & behaviours.keys():
        keys[name] = _any(keys[name], behaviours[name])
    headings["patch"] = _named(
        _object({**behaviours, **keys, "only_if": condition}),
        "Changes to an id, or to all that `kind:NAME`, `tag:NAME` and `from:NAME` select.",
    )
    return _object(
        headings, **{"$schema": DRAFT}, title="Prismcade content", definitions=writer.definitions
    )


def _any(*options: Schema) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": list(options)}


def _object(properties: Mapping[str, Schema], **more: Any) -> Schema:
    return {**more, "type": "object", "properties": properties, "additionalProperties": False}


def _named(item: Schema, description: str) -> Schema:
    return {"description": description, "type": "object", "additionalProperties": item}


def _either_kind(options: list[Schema]) -> Schema:
    """One key of a patch, which may be meant for any of the kinds that have it."""
    forms = [{key: it for key, it in each.items() if key in ("anyOf", "allOf")} for each in options]
    distinct = [form for place, form in enumerate(forms) if form not in forms[:place]]
    return _any(*distinct) | {"description": options[0].get("description", "")}


class _Plain:
    """Each value in its one plain form."""

    def __init__(self, ids: Ids) -> None:
        self._ids = ids

    def of(self, shape: Shape) -> Schema:
        match shape:
            case shapes.Number(whole=whole, range=bounds):
                limits = {"minimum": bounds.low, "maximum": bounds.high}
                stated = {k: v for k, v in limits.items() if abs(v) != Range().high}
                return {"type": "integer" if whole else "number", **stated}
            case shapes.Flag():
                return {"type": "boolean"}
            case shapes.Text(mark=mark):
                return self.text(mark)
            case shapes.Choice(options=options):
                words = all(isinstance(option, str) for option in options)
                return ({"type": "string"} if words else {}) | {"enum": list(options)}
            case shapes.Many(item=item):
                return self.many(self.of(item))
            case shapes.Row(items=items):
                parts = [self.of(item) for item in items]
                same = all(part == parts[0] for part in parts)
                size = {"minItems": len(parts), "maxItems": len(parts)}
                return {"type": "array", "items": parts[0] if same else parts, **size}
            case shapes.Map(item=item):
                return {"type": "object", "additionalProperties": self.value(item)}
            case shapes.Either(options=options):
                return _any(*map(self.of, options))
            case Table():
                return self.table(shape)
        return {}

    def value(self, shape: Shape) -> Schema:
        """What may stand after a key."""
        return self.of(shape)

    def text(self, mark: Ref | Asset | Form | None) -> Schema:
        if isinstance(mark, Ref) and (ids := self._ids(mark)):
            return {"type": "string", "enum": list(ids)}
        if mark == Form("color"):
            return {"type": "string", "pattern": "^#[0-9a-fA-F]{6}$"}
        return {"type": "string"}

    def many(self, item: Schema) -> Schema:
        return {"type": "array", "items": item}

    def table(self, table: Table) -> Schema:
        return self.part(table, ())

    def part(self, table: Table, without: Collection[str]) -> Schema:
        return _object(self.keys(table, without), description=summary(table.cls)) | (
            {"required": list(table.required)} if table.required else {}
        )

    def keys(self, table: Table, without: Collection[str] = ()) -> dict[str, Schema]:
        keys = {}
        for name, shape in (it for it in table.keys.items() if it[0] not in without):
            schema = keys[name] = self.value(shape)
            if doc := attribute_doc(table.cls, name):
                schema["description"] = doc
            if (default := table.default(name)) not in (None, "", [], {}):
                schema["default"] = default
            if noun := _LENGTHS.get(str(schema.get("type"))):
                schema |= _lengths(table.attributes[name], noun)
        return keys


def _lengths(attribute: "attrs.Attribute[Any]", noun: str) -> Schema:
    """The bounds that `min_len` and `max_len` set."""
    validators = getattr(attribute.validator, "_validators", [attribute.validator])
    return {
        f"{end}{noun}": getattr(validator, f"{end}_length")
        for validator in validators
        for end in ("min", "max")
        if hasattr(validator, f"{end}_length")
    }


class _Lenient(_Plain):
    """One value counts as an array of one."""

    def many(self, item: Schema) -> Schema:
        return _any(item, super().many(item))


class _Settable(_Plain):
    """Any value may also be a setting."""

    def value(self, shape: Shape) -> Schema:
        scalar = {"type": ["number", "string", "boolean"]}
        plain = scalar if isinstance(shape, shapes.Anything) else self.of(shape)
        return _any(plain, {"$ref": "#/definitions/setting"})


class _Editable(_Lenient):
    """Any value may also be operators or a setting. No key is required: a parent may have it."""

    def __init__(self, ids: Ids, fields: Collection[str]) -> None:
        super().__init__(ids)
        self._fields = sorted({*fields, *(it.removeprefix(f"{STOCK}:") for it in fields)})
        name = {"type": "string", "description": "A setting that mod.toml declares."}
        self.definitions: dict[str, Schema] = {
            "setting": _object({"setting": name}, required=["setting"])
        }
        self._setting = {"$ref": "#/definitions/setting"}
        self._names: dict[object, str] = {}

    def _shared(self, key: object, stem: str, make: Callable[[], Schema]) -> Schema:
        """Refer to one copy. Draft 7 ignores whatever is beside a `$ref`, hence the wrapping."""
        if key not in self._names:
            name = self._names[key] = f"{re.sub('[^a-z]+', '_', stem.lower())}_{len(self._names)}"
            self.definitions[name] = make()
        return {"allOf": [{"$ref": f"#/definitions/{self._names[key]}"}]}

    def verb(self, name: str, verb: type[Verb]) -> Schema:
        uses = self.value(shapes.Many(table_of(verb)))
        schema = self._shared(name, name, lambda: _any({"type": "boolean"}, uses))
        return schema | {"description": summary(verb)}

    def value(self, shape: Shape) -> Schema:
        return self._shared(shape, type(shape).__name__, lambda: self._value(shape))

    def _value(self, shape: Shape) -> Schema:
        plain = self.of(shape)
        operands: Schema = {}
        members = shape.options if isinstance(shape, shapes.Either) else (shape,)
        for member in members:
            if isinstance(member, shapes.Many):
                operands |= {"append": plain, "remove": plain}
            if isinstance(member, shapes.Map):
                operands["remove"] = self.many({"type": "string"})
            if _numeric(member):
                operands |= {"add": {"type": "number"}, "multiply": {"type": "number"}}
        operators = {k: _any(v, self._setting) for k, v in {"set": plain, **operands}.items()}
        options = [plain, _object(operators, minProperties=1), self._setting]
        if isinstance(shape, shapes.Many) and isinstance(shape.item, Table):
            # `appears.2.weight` reaches into the second table.
            places = {"patternProperties": {"^[1-9][0-9]*$": plain}}
            options.append(_object(self.keys(shape.item), minProperties=1, **places))
        return _any(*options)

    def many(self, item: Schema) -> Schema:
        return _any(item, {"type": "array", "items": _any(item, self._setting)})

    def table(self, table: Table) -> Schema:
        return self._shared(
            table.cls,
            table.cls.__name__,
            lambda: _object(self.keys(table), description=summary(table.cls)),
        )

    def text(self, mark: Ref | Asset | Form | None) -> Schema:
        """What exists now is suggested, and not required: a pack adds names of its own."""
        known: Sequence[str] = ()
        free: Schema = {"type": "string"}
        match mark:
            case Ref():
                known = self._ids(mark)
            case Form(name="mode"):
                modes = self._ids(Ref("mode"))
                known = [*dict.fromkeys(id.partition(":")[0] for id in modes), *modes]
            case Form(name="field"):
                known = self._fields
            case Form(name="color"):
                free["pattern"] = "^#([0-9a-fA-F]{3}){1,2}$"
            case Asset(type="sprite"):
                known, free["pattern"] = SHAPES, r"\.([sS][vV][gG]|[pP][nN][gG]|[jJ][sS][oO][nN])$"
        if not known:
            return free
        return self._shared(mark, "names", lambda: _any({"enum": list(known)}, free))


def _numeric(shape: Shape) -> bool:
    match shape:
        case shapes.Many(item=item):
            return _numeric(item)
        case shapes.Row(items=items):
            return all(map(_numeric, items))
    return isinstance(shape, shapes.Number)
