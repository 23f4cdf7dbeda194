"""Reads a model's reply as data, and holds it to the schema that the model was given.

Not every server enforces a schema. A key outside it, such as `script` or `extends`, stops here.
"""

import contextlib
import json
import math
import re
from typing import Any

from prismcade.core.content.schema import Schema
from prismcade.core.content.shapes import shown
from prismcade.core.errors import did_you_mean
from prismcade.core.tools.generate.chat import Rejected

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "an object"),
    "array": ((list,), "an array"),
    "string": ((str,), "text"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int, float), "a whole number"),
    "number": ((int, float), "a number"),
}


def read(text: str, schema: Schema) -> dict[str, Any]:
    """The level in a reply, whatever thoughts, prose or code fence it came in. Raises Rejected."""
    answer = text.rpartition("</think>")[2]
    if "{" not in answer:
        raise Rejected(f"the reply holds no JSON. It says: {' '.join(answer.split())[:120]}")
    try:
        data, _ = json.JSONDecoder().raw_decode(answer, answer.index("{"))
    except (ValueError, RecursionError) as error:
        why = error.msg if isinstance(error, json.JSONDecodeError) else "it is too deep or large"
        raise Rejected(f"the reply is not valid JSON, or was cut off ({why})") from None
    level: dict[str, Any] = _conform(data, schema, "")
    return level


def _conform(value: Any, schema: Schema, place: str) -> Any:
    def wrong(problem: str) -> Rejected:
        return Rejected(f"{place or 'the level'} {problem}")

    if "anyOf" in schema:
        for option in schema["anyOf"][:-1]:
            with contextlib.suppress(Rejected):
                return _conform(value, option, place)
        return _conform(value, schema["anyOf"][-1], place)
    types, noun = _TYPES.get(schema.get("type", ""), ((str, bool, int, float), "a plain value"))
    if type(value) not in types:
        raise wrong(f"must be {noun}, not {'null' if value is None else shown(value)}")
    if "enum" in schema and value not in schema["enum"]:
        hint = did_you_mean(str(value), map(str, schema["enum"]))
        raise wrong(f"cannot be {shown(value)}.{hint}".rstrip("."))
    if isinstance(value, dict):
        keys, others = schema.get("properties", {}), schema.get("additionalProperties")
        for key in value:
            if key not in keys and not (others and key.isprintable()):
                raise wrong(f"has an unknown key {shown(key)}")
        for key in schema.get("required", ()):
            if key not in value:
                raise wrong(f"lacks the key '{key}'")
        inside = f"{place}." if place else ""
        return {k: _conform(it, keys.get(k, others), inside + k) for k, it in value.items()}
    if isinstance(value, list):
        low, high, items = schema.get("minItems", 0), schema.get("maxItems"), schema["items"]
        if not low <= len(value) <= (len(value) if high is None else high):
            bound = f"at least {low}" if len(value) < low else f"at most {high}"
            raise wrong(f"must have {bound} entries, not {len(value)}")
        each = items if isinstance(items, list) else [items] * len(value)
        return [_conform(it, each[at], f"{place}.{at + 1}") for at, it in enumerate(value)]
    if isinstance(value, str):
        value = " ".join(value.split())
        low, high = schema.get("minLength", 0), schema.get("maxLength", 2000)
        if not value.isprintable():
            raise wrong("holds characters that cannot be shown")
        if not low <= len(value) <= high:
            raise wrong(f"must have {low} to {high} characters, not {len(value)}")
        if not re.search(schema.get("pattern", ""), value):
            raise wrong(f"must match {schema['pattern']}, but is {shown(value)}")
    elif not isinstance(value, bool):
        low, high = schema.get("minimum", -1e12), schema.get("maximum", 1e12)
        if not low <= value <= high or (noun == "a whole number" and value != math.floor(value)):
            raise wrong(f"must be {noun} from {low:g} to {high:g}, not {shown(value)}")
        return int(value) if noun == "a whole number" else value
    return value
