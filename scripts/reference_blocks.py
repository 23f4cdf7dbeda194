"""Markdown for the reference: tables, signatures, and what a key takes."""

import ast
import inspect
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from prismcade.core.content import shapes
from prismcade.core.content.docstrings import attribute_doc
from prismcade.core.content.shapes import Shape, Table
from prismcade.core.sim.model import values

_FORMS = {
    "tag": "id, kind or tag",
    "tuning": "name",
    "color": "colour",
    "mode": "game or mode",
    "binding": "control",
}
Blocks = Iterator[str]


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(" ".join(it.split()).replace("|", "\\|") for it in cells) + " |"

    header, body = list(header), [line(row) for row in rows]
    return "\n".join([line(header), "|" + "---|" * len(header), *body]) if body else ""


def doc(thing: object) -> str:
    """Its own docstring, never an inherited one."""
    return inspect.cleandoc(thing.__doc__ or "")


def spelt(annotation: ast.expr) -> str:
    text = annotation.value if isinstance(annotation, ast.Constant) else ast.unparse(annotation)
    return str(text).replace("c.Floats", "ndarray")


def signature(function: Callable[..., Any], name: str, skip: int = 0) -> str:
    """A function's head as its source writes it, with the values of its defaults."""
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    written = {it.arg: it.annotation for it in ast.walk(node.args) if isinstance(it, ast.arg)}
    parts, starred = [], False
    for it in list(inspect.signature(function).parameters.values())[skip:]:
        stars = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}.get(it.kind.name, "")
        parts += ["*"] * (it.kind is it.KEYWORD_ONLY and not starred)
        starred |= it.kind in (it.KEYWORD_ONLY, it.VAR_POSITIONAL)
        annotation = f": {spelt(hint)}" if (hint := written[it.name]) else ""
        default = "" if it.default is it.empty else f" = {it.default!r}"
        parts.append(f"{stars}{it.name}{annotation}{default}".replace("'", '"'))
    result = spelt(node.returns) if node.returns else "None"
    return f"{name}({', '.join(parts)})" + ("" if result == "None" else f" -> {result}")


def code(text: str) -> str:
    return f"```python\n{textwrap.fill(text, 96, subsequent_indent='    ')}\n```"


def bounds(low: float, high: float) -> str:
    ends = [f"{it:,.10g}" if abs(it) < values.LARGEST else "" for it in (low, high)]
    if all(ends):
        return f"{ends[0]} to {ends[1]}"
    return f"from {ends[0]}" if ends[0] else f"up to {ends[1]}" if ends[1] else ""


def takes(shape: Shape, tables: dict[str, Table]) -> str:
    """What a key takes, in a few words. The tables that it names are added to `tables`."""
    match shape:
        case shapes.Number(whole=whole, range=limits):
            noun = "whole number" if whole else "number"
            return ", ".join(filter(None, (noun, bounds(limits.low, limits.high))))
        case shapes.Text(mark=values.Ref(kind=kind)):
            return f"{kind} id".strip()
        case shapes.Text(mark=values.Asset(type=type)):
            return "file or shape" if type == "sprite" else "file"
        case shapes.Text(mark=values.Form(name=name)):
            return _FORMS.get(name, name)
        case shapes.Text():
            return "text"
        case shapes.Choice(options=options):
            return ", ".join(f"`{option}`" for option in options)
        case shapes.Many(item=item):
            return f"array of {takes(item, tables)}"
        case shapes.Map(key=key, item=item):
            return f"table of {takes(key, tables)} → {takes(item, tables)}"
        case shapes.Either(options=options):
            return " or ".join(takes(option, tables) for option in options)
        case Table(cls=cls):
            tables.setdefault(cls.__name__, shape)
            return f"[{cls.__name__}](#{cls.__name__.lower()}-table)"
        case shapes.Anything():
            return "any value"
    return shapes.expected(shape)


def default(owner: Table, key: str) -> str:
    value = owner.default(key)
    if key in owner.required:
        return "required"
    if value in (None, "", [], {}) or isinstance(owner.keys[key], Table):
        return ""
    text = f"{value:.10g}" if type(value) is float else json.dumps(value)
    return "`" + re.sub(r'"(\w+)":', r"\1 =", text) + "`"


def keys(owner: Table, tables: dict[str, Table], base: Table | None = None) -> str:
    """The keys of a class, but for those that it has from `base` unchanged."""

    def row(of: Table, key: str) -> tuple[str, ...]:
        return f"`{key}`", takes(of.keys[key], tables), default(of, key), attribute_doc(of.cls, key)

    rows = [row(owner, key) for key in owner.keys]
    inherited = [row(base, key) for key in base.keys] if base else []
    return table(("Key", "Takes", "Default", "Meaning"), [it for it in rows if it not in inherited])


def nested(tables: dict[str, Table]) -> Blocks:
    yield "## Tables" if tables else ""
    done: set[str] = set()
    while name := next((name for name in tables if name not in done), ""):
        done.add(name)
        yield from (f"### {name} table", doc(tables[name].cls), keys(tables[name], tables))
