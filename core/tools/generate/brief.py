"""What a designer is told of a game: its kind of level, and what a level may name."""

from collections.abc import Collection, Sequence
from typing import Any

import attrs

from prismcade.core.content.docstrings import summary
from prismcade.core.content.schema import Schema, plain_schema
from prismcade.core.errors import UsageError
from prismcade.core.modding.library import Library
from prismcade.core.sim.model.cast import appearances
from prismcade.core.sim.model.definitions import Content, Level, Mode
from prismcade.core.sim.model.values import Ref
from prismcade.core.sim.start import find_mode

_NAME = {"type": "string", "minLength": 3, "maxLength": 36, "description": "A short title."}


@attrs.frozen
class Subject:
    """A game's kind of level, and the mode that plays them."""

    kind: str
    definition: type[Level]
    mode: Mode


def find_subject(library: Library, game: str) -> Subject:
    """The kind of level for a game's name or a mode's id."""
    named, blueprint = find_mode(library.blueprint, game), library.blueprint
    kinds = {
        name: kind
        for name, kind in library.kinds.items()
        if issubclass(kind, Level) and kind.played_in
    }
    lineage = (named.id, *named.provenance.parents)
    games = {id.partition(":")[0] for id in lineage}
    for name, kind in sorted(kinds.items(), key=lambda it: it[1].played_in not in lineage):
        if kind.played_in.partition(":")[0] in games:
            return Subject(name, kind, find_mode(blueprint, kind.played_in))
    able = sorted({kind.played_in.partition(":")[0] for kind in kinds.values()})
    others = f" These have: {', '.join(able)}." if able else ""
    raise UsageError(f"'{game}' has no levels as data, so none can be generated.{others}")


class Brief:
    def __init__(self, library: Library, subject: Subject, sources: Collection[str]) -> None:
        """A level may name only content from `sources`."""
        self._kinds, self._subject = library.kinds, subject
        content = library.blueprint.content.values()
        self._content = [it for it in content if it.provenance.source in sources]
        self.cast = [it for it in self._content if appearances(it, subject.mode)]
        self._named: dict[str, Content] = {}
        whole = plain_schema(subject.definition, self._ids, attrs.fields_dict(Level))
        self.schema: Schema = whole | {
            "properties": {"name": _NAME, **whole["properties"]},
            "required": ["name", *whole.get("required", ())],
        }

    def _ids(self, ref: Ref) -> Sequence[str]:
        """Of that very kind, what appears in the mode; failing that, all that there is."""
        names = [it for it in self._kinds if ref.kind in ("", it, it.partition(":")[2])]
        for among in (self.cast, self._content):
            if found := {it.id: it for it in among if it.kind in names}:
                self._named |= found
                return list(found)
        raise UsageError(f"A level needs content of the kind {ref.kind}, and all of it is off.")

    def strict_schema(self) -> Schema:
        """With every key required and no defaults, as strict servers want it."""
        strict: Schema = _strict(self.schema)
        return strict

    def instructions(self) -> str:
        """A server may use the schema only to constrain the reply, so it is told in words too."""
        lines = ["You design levels for a game.", summary(self._subject.definition), ""]
        lines += ["Reply with one JSON object and nothing else. Its keys:", *_keys(self.schema, "")]
        if self._named:
            lines += ["", "The ids that you may use:"]
            lines += [f"- {id}: {it.description or it.name}" for id, it in self._named.items()]
        return "\n".join(lines)


def _strict(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_strict(it) for it in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {
        key: _strict(it) for key, it in schema.items() if key not in ("default", "properties")
    }
    if keys := schema.get("properties"):
        strict |= {"properties": {k: _strict(it) for k, it in keys.items()}, "required": list(keys)}
    return strict


def _keys(schema: Schema, indent: str) -> list[str]:
    lines = []
    for name, key in schema.get("properties", {}).items():
        lines.append(f"{indent}- {name} ({_form(key)}): {key.get('description', '')}".rstrip(": "))
        inner = key.get("items", key)
        lines += _keys(inner, indent + "  ") if isinstance(inner, dict) else []
    return lines


def _form(schema: Schema) -> str:
    if "enum" in schema:
        return "one of " + ", ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        return " or ".join(map(_form, schema["anyOf"]))
    if isinstance(schema.get("items"), dict):
        return f"array of {_form(schema['items'])}"
    words = [schema.get("type", "any")]
    for key, word in (("minimum", "from"), ("maximum", "up to"), ("pattern", "matching")):
        words += [f"{word} {schema[key]}"] if key in schema else []
    return " ".join(words)
