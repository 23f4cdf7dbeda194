"""`prismcade list` and `prismcade show`."""

import contextlib
import json as jsonlib
import sys
from typing import Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table
from prismcade.core.modding.library import Library, Selection
from prismcade.core.sim.faults import UsageError, UserError, did_you_mean


def _load(selection: Selection) -> Library:
    with contextlib.redirect_stdout(sys.stderr):
        return common.load(selection)


def list_content(
    kind: Annotated[str, typer.Option(metavar="KIND", help="Only this kind, such as enemy.")] = "",
    json: common.Json = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
) -> None:
    """List every content plugin that is switched on."""
    library = _load(common.selection(mod, plugin, disable, no_mods))
    kinds = [name for name in library.kinds if kind in ("", name, name.rpartition(":")[2])]
    if not kinds:
        raise UsageError(f"There is no kind '{kind}'.{did_you_mean(kind, library.kinds)}")
    found = [it for it in library.catalog.content.values() if it.kind in kinds]
    found.sort(key=lambda it: (it.kind, it.id))
    if json:
        common.say_json(
            [{"id": it.id, "kind": it.kind, "source": it.provenance.source} for it in found]
        )
    else:
        rows = ((it.id, it.kind, it.provenance.source, it.name) for it in found)
        say_table(("Id", "Kind", "Source", "Name"), rows)
    raise typer.Exit(1 if library.faults else 0)


def show(
    id: Annotated[str, typer.Argument(metavar="ID", help="A content id, as `list` prints it.")],
    json: common.Json = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
) -> None:
    """Show a piece of content as it is after every patch, and who set each field."""
    library = _load(common.selection(mod, plugin, disable, no_mods))
    catalog = library.catalog
    if id not in catalog.all:
        if id in catalog.off:
            raise UserError(f"'{id}' is switched off: {catalog.off[id]}")
        if any(fault.source == id.partition(":")[0] for fault in library.faults):
            raise UserError(f"'{id}' cannot be shown, because its source failed to load.")
        raise UsageError(f"There is no '{id}'.{did_you_mean(id, catalog.all)}")
    data, history, kind = catalog.data(id), catalog.history(id), catalog.all[id].kind
    if json:
        steps = [
            {"field": it.field, "source": it.source, "file": it.file, "value": it.value}
            for it in history
        ]
        common.say_json({"id": id, "kind": kind, "data": data, "history": steps})
    else:
        say(f"{id} ({kind})" + (f", switched off: {catalog.off[id]}" if id in catalog.off else ""))
        for key, value in data.items():
            say(f"  {key} = {_text(value)}")
        say("\nWho set what; the rest are defaults:")
        for change in history:
            how = (
                "" if change.operator == "set" else f" ({change.operator} {_text(change.operand)})"
            )
            say(f"  {change.field} = {_text(change.value)}{how}  by {change.source}, {change.file}")
    raise typer.Exit(1 if library.faults else 0)


def _text(value: object) -> str:
    return jsonlib.dumps(value, ensure_ascii=False)
