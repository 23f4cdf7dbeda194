"""`prismcade plugin`: for authors of Python plugins."""

import contextlib
import enum
import sys
from pathlib import Path
from typing import Annotated

import typer

from prismcade.core.commands.authoring import quoted
from prismcade.core.commands.common import say
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.tools.scaffold import new_plugin

app = typer.Typer(help="Make Python plugins.", no_args_is_help=True)


class Kind(enum.StrEnum):
    enemy = "enemy"
    boss = "boss"
    game = "game"


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Its name becomes the plugin's.")],
    kind: Annotated[Kind, typer.Option(help="What it starts with.")] = Kind.enemy,
) -> None:
    """Write an installable plugin with a working enemy, boss or game, its sprite and its tests."""
    with contextlib.redirect_stdout(sys.stderr):
        library = load_library(Selection(no_mods=True))
    name = new_plugin(folder, kind.value, library)
    id = name if kind is Kind.game else f"{name}:{name}"
    say(f"Made the {kind} {id} in {folder}. Its README.md says how to play it at once.")
    if getattr(sys, "frozen", False):  # It has no pip.
        return
    say("To install and test it:")
    # The Python that runs this one has Prismcade, and may not be the one on the PATH.
    python = quoted(sys.executable)
    say(f"  {python} -m pip install -e {quoted(f'{folder.absolute()}[test]')}")
    say(f"  {python} -m pytest {quoted(folder)}")
