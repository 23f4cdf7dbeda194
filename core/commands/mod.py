"""`prismcade mod`: the commands for players' packs."""

import contextlib
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from prismcade.core.commands import authoring, common, index, profile, saved
from prismcade.core.commands.common import complain, say, say_table
from prismcade.core.content.shapes import shown
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UsageError, UserError
from prismcade.core.modding.packs.manager import Listing
from prismcade.core.modding.packs.manifest import PackError, Setting
from prismcade.core.modding.plugins import FoundPlugins, discover

app = typer.Typer(help="Install, manage and make mod packs.", no_args_is_help=True)

PackId = Annotated[str, typer.Argument(metavar="ID", help="A pack's id, as `mod list` prints it.")]
AnyId = Annotated[
    str, typer.Argument(metavar="ID", help="The id of a pack, a plugin or one piece of content.")
]


@app.command()
def install(
    path: Annotated[
        str,
        typer.Argument(
            metavar="PATH|ID",
            help="A zip or a folder; or an id in your sources, with any range: 'frost>=1.2,<2'.",
        ),
    ],
    source: Annotated[
        str, typer.Option(metavar="URL", help="Take the id from this one of your sources.")
    ] = "",
    yes: index.Yes = False,
) -> None:
    """Install and enable a pack, in place of any other version. An id brings what it requires."""
    if source or not (os.path.lexists(path) or re.search(r"(?i)[/\\]|\.zip$", path)):
        from prismcade.core.modding.index.market import read_wish

        if wish := read_wish(path):
            index.install(wish, source, yes)
            return
        if source:
            raise UsageError(f"--source goes with a pack's id, which {shown(path)} is not.")
    file = Path(path)
    file = file.expanduser() if file.parts[:1] == ("~",) else file
    profile.refuse_mistaken(file, "pack")
    try:
        common.tell(common.mods().install(file))
    except PackError as error:
        raise UserError(f"{error}\nNothing was installed.") from None


@app.command()
def remove(id: PackId) -> None:
    """Delete an installed pack. Its settings and saved data are kept."""
    common.tell(common.mods().remove(id))


@app.command()
def enable(id: AnyId) -> None:
    """Switch a pack on, with the packs that it requires."""
    common.tell(common.mods().enable(id))


@app.command()
def disable(id: AnyId) -> None:
    """Switch a pack off until it is enabled again."""
    common.tell(common.mods().disable(id))


@app.command("list")
def list_packs(json: common.Json = False) -> None:
    """List the packs and installed plugins, and why any does not load."""
    overview = common.mods().overview()
    packs = overview.packs
    if json:
        common.say_json([{"id": p.id, "version": p.version, "enabled": p.enabled} for p in packs])
    else:
        rows = [(p.id, p.version, _status(p), p.place, p.name) for p in packs]
        with contextlib.redirect_stdout(sys.stderr):
            found = discover(disabled=overview.off)
        plugins = _plugin_rows(found, overview.off)
        say_table(("Id", "Version", "State", "From", "Name"), [*rows, *plugins])
        if off := [id for id in overview.off if all(id != row[0] for row in plugins)]:
            say(f"\nAlso switched off: {', '.join(off)}")
        say(f"\nThe profile in use is {overview.profile}. Packs are kept in {user_home() / 'mods'}")
        complain(found.faults, "Not loaded: ")
    complain((fault for pack in packs for fault in pack.errors), "Not loaded: ")
    complain((*overview.warnings, *(f for pack in packs for f in pack.warnings)), "Warning: ")


def _plugin_rows(found: FoundPlugins, off: list[str]) -> list[tuple[str, ...]]:
    loaded = [it.source for it in found.plugins if not it.source.stock]
    states = [(it.name, it.version, "on") for it in loaded]
    states += [(id, "", "off" if id in off else "not loaded") for id in found.absent]
    return [(*state, "plugin", "") for state in sorted(states)]


def _status(pack: Listing) -> str:
    return "not loaded" if pack.errors else "on" if pack.enabled else "off"


@app.command()
def settings(
    id: PackId,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Settings to change.")
    ] = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Go back to this setting's default.")
    ] = None,
) -> None:
    """Show or change a pack's settings."""
    values: dict[str, str | None] = dict.fromkeys(reset or ())
    for change in changes or ():
        name, equals, value = change.partition("=")
        if not equals:
            raise UsageError(f"Write a change as NAME=VALUE, not {shown(change)}.")
        values[name.strip()] = value
    if values:
        common.tell(common.mods().configure(id, values))
        return
    declared = common.mods().settings(id)
    if not declared:
        say(f"{id} has no settings.")
        return
    rows = [
        (name, shown(now), shown(it.default), _allowed(it), it.description or it.label)
        for name, (it, now) in declared.items()
    ]
    say_table(("Name", "Value", "Default", "Takes", "Meaning"), rows)


def _allowed(setting: Setting) -> str:
    if setting.choices:
        return ", ".join(map(str, setting.choices))
    if not setting.numeric:
        return "true, false" if isinstance(setting.default, bool) else "text"
    bounds = (("from", setting.min), ("up to", setting.max))
    limits = (f"{word} {it:g}" for word, it in bounds if it is not None)
    return " ".join(("a whole number" if setting.whole else "a number", *limits))


@app.command()
def prefer(
    id: PackId,
    target: Annotated[str, typer.Argument(metavar="[TARGET]", help="Only for this content.")] = "",
    field: Annotated[str, typer.Argument(metavar="[FIELD]", help="Only for this field.")] = "",
) -> None:
    """Let a pack win where it and another set the same field."""
    mods = common.mods()
    conflicts = mods.overview().conflicts
    common.tell(
        mods.prefer(id, [c for c in conflicts if target in ("", c.id) and field in ("", c.field)])
    )


index.attach(app)
app.command()(profile.sync)
app.command()(saved.saved)
authoring.attach(app)
