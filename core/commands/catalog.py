"""`prismcade list` and `prismcade show`."""

import contextlib
import json as jsonlib
import re
import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import attrs
import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table
from prismcade.core.content import tuning
from prismcade.core.content.catalog import Catalog
from prismcade.core.content.declarations import TABLES
from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.language import current
from prismcade.core.modding.library import Library, Selection


def _load(selection: Selection, language: str) -> Library:
    with contextlib.redirect_stdout(sys.stderr):
        return common.load(selection, language)


def _declarations(library: Library) -> dict[tuple[str, str], dict[str, Any]]:
    """The keys of each declared hook and field, by its heading and id."""
    blueprint, loaded = library.blueprint, {"", *library.blueprint.requires}
    return {
        (heading, id): attrs.asdict(it)
        for heading, found in (("hook", blueprint.hooks.by_id), ("field", blueprint.fields))
        for id, it in found.items()
        if id.rpartition(":")[0] in loaded
    }


def list_content(
    kind: Annotated[str, typer.Option(metavar="KIND", help="Only this kind, such as enemy.")] = "",
    json: common.Json = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
    language: common.Language = "",
) -> None:
    """List all the content that is switched on. `--kind hook` or `field` lists declared ones."""
    library = _load(common.selection(mod, plugin, disable, no_mods), language)
    kinds = [name for name in library.kinds if kind in ("", name, name.rpartition(":")[2])]
    if not kinds and kind not in TABLES:
        hint = did_you_mean(kind, [*library.kinds, *TABLES])
        raise UsageError(f"There is no kind '{kind}'.{hint}")
    rows = [
        (it.id, it.kind, it.provenance.source, current().whole(it.name))
        for it in library.catalog.content.values()
        if it.kind in kinds
    ]
    for (heading, id), data in _declarations(library).items():
        # The stock fields are in the reference, and a plugin may have a kind called `field`.
        source = id.partition(":")[0]
        stock = heading == "field" and (":" not in id or source in library.blueprint.stock)
        if kind == heading and not stock:
            rows.append((id, heading, source, ", ".join(data.get("values", ()))))
    rows.sort(key=lambda it: (it[1], it[0]))
    if json:
        common.say_json([{"id": it[0], "kind": it[1], "source": it[2]} for it in rows])
    else:
        say_table(("Id", "Kind", "Source", "Name"), rows)
    raise typer.Exit(1 if library.faults else 0)


def show(
    id: Annotated[str, typer.Argument(metavar="ID", help="A content id, as `list` prints it.")],
    json: common.Json = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
    language: common.Language = "",
) -> None:
    """Show a piece of content as it is after every patch, and who set each field."""
    library = _load(common.selection(mod, plugin, disable, no_mods), language)
    catalog = library.catalog
    declarations = _declarations(library)
    declared = {heading: data for (heading, name), data in declarations.items() if name == id}
    if declared and json and id not in catalog.all:
        kind, data = next(iter(declared.items()))
        common.say_json({"id": id, "kind": kind, "data": data, "history": []})
    for heading, data in () if json else declared.items():
        say(f"# {id}")
        say(f"[{heading}.{id.rpartition(':')[2]}]")
        for key, value in data.items():
            say(f"{key} = {_text(value, catalog)}")
        say("")
    if declared and id not in catalog.all:
        raise typer.Exit(1 if library.faults else 0)
    id = catalog.renamed.get(id, id)
    if id not in catalog.all:
        if id in catalog.off:
            raise UserError(f"'{id}' is switched off: {catalog.off[id]}")
        if any(fault.source == id.partition(":")[0] for fault in library.faults):
            raise UserError(f"'{id}' cannot be shown, because its source failed to load.")
        hint = did_you_mean(id, [*catalog.all, *(name for _, name in declarations)])
        raise UsageError(f"There is no '{id}'.{hint}")
    data, history, kind = catalog.data(id), catalog.history(id), catalog.all[id].kind
    if json:
        steps = [
            {"field": it.field, "source": it.source, "file": it.file, "value": it.value}
            for it in history
        ]
        # A program that reads this has not asked for the system's language.
        data = _translated(data) if language else data
        common.say_json({"id": id, "kind": kind, "data": data, "history": steps})
    else:
        _describe(catalog, id)
    raise typer.Exit(1 if library.faults else 0)


def _describe(catalog: Catalog, id: str) -> None:
    """Print TOML that can be pasted into a pack, with all else in comments."""
    content, data = catalog.all[id], catalog.data(id)
    written = content.provenance.written
    say(f"# {id}" + (f", switched off: {catalog.off[id]}" if id in catalog.off else ""))
    say(f"[{_key(content.kind)}.{_key(id.partition(':')[2])}]")
    if "extends" in data:
        say(f"# It extends {data['extends']}, whose keys are among these.")
    for key, value in catalog.written(id).items():
        if key == tuning.KEY and tuning.has_key(type(content)):
            # The decimal point tells a measure from a count.
            for name, number in value.items():
                say(f"{key}.{name} = {number!r}")
        else:
            english, shown = _text(value, catalog), _text(_translated(value), catalog)
            say(f"{_key(key)} = {shown}" + f"  # {english}" * (shown != english))
    say("\n# Who set what:")
    for (source, file), changes in groupby(catalog.history(id), lambda it: (it.source, it.file)):
        say(f"# {source}, in {file}")
        for change in changes:
            line = f"#   {change.field} = {_text(change.value, catalog)}"
            how = f" ({change.operator} {_text(change.operand, catalog)})"
            say(line if change.operator == "set" else line + how)
    say("\n# The rest are defaults:")
    for key, value in data.items():
        if key not in written and key != "extends":
            say(f"#   {key} = {_text(_translated(value), catalog)}")


def _translated(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _translated(it) for key, it in value.items()}
    if isinstance(value, list | tuple):
        return [_translated(it) for it in value]
    # An id may be spelled as some word is, but has no capital or space.
    is_id = not isinstance(value, str) or re.fullmatch(r"[a-z0-9_:-]*", value)
    return value if is_id else current().whole(value)


def _key(name: str) -> str:
    return (
        name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else jsonlib.dumps(name, ensure_ascii=False)
    )


def _text(value: Any, catalog: Catalog) -> str:
    """A value as TOML on one line, with files named as another pack would name them."""
    if isinstance(value, dict):
        pairs = [f"{_key(k)} = {_text(v, catalog)}" for k, v in value.items() if v is not None]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(_text(each, catalog) for each in value)}]"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str) and (path := Path(value)).is_absolute():
        for source in reversed(catalog.sources):
            for folder in (*source.assets, source.root):
                if path.is_relative_to(folder):
                    return jsonlib.dumps(f"{source.name}:{path.relative_to(folder).as_posix()}")
    return jsonlib.dumps(value, ensure_ascii=False)
