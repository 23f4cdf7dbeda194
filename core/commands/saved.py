"""`prismcade mod saved`."""

from typing import Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table
from prismcade.core.errors import UsageError, did_you_mean
from prismcade.core.saved.wording import amount, entries


def saved(
    id: Annotated[str, typer.Argument(metavar="[ID]", help="A pack or a plugin.")] = "",
    reset: Annotated[bool, typer.Option("--reset", help="Delete its data, for good.")] = False,
    json: common.Json = False,
) -> None:
    """Show or reset what packs and plugins keep between runs."""
    if reset and not id:
        raise UsageError("Name the pack or plugin to reset: prismcade mod saved ID --reset")
    with common.open_saved() as files:
        names = files.names()
        tables = {name: files.read(name) for name in names if id in ("", name)}
        table = tables.get(id, {})
        if reset and table:
            files.reset(id)
    if files.failed:
        raise typer.Exit(1)
    tables = {name: it for name, it in tables.items() if it}
    if json:
        common.say_json({} if reset else table if id else tables)
    elif not id and not tables:
        say("No pack or plugin has saved anything.")
    elif not id:
        say_table(("Id", "Size"), ((name, amount(it)) for name, it in tables.items()))
        say(f"\nSaved data is kept in {files.folder}")
    elif not table:
        say(f"{id} has no saved data.{'' if id in names else did_you_mean(id, names)}")
    elif reset:
        say(f"Reset the saved data of {id}.")
    else:
        for path, value in entries(table):
            say(f"{path} = {value}")
