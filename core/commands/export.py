"""`prismcade export`."""

import contextlib
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from prismcade.core.commands import common


def export(
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="A game's name, or a mode's id. None: all Prismcade."),
    ] = "",
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the folder and the zip go.")
    ] = Path("dist"),
    icon: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A PNG or SVG file, in place of the first character."),
    ] = None,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
) -> None:
    """Make a folder and a zip that run on this kind of system with no Python."""
    from prismcade.core.tools.export import build, contents

    build.check_tools()
    with contextlib.redirect_stdout(sys.stderr):
        chosen = contents.choose(game, plugin or (), mod or ())
    common.complain(chosen.library.warnings, "Warning: ")
    with _tidy_when_ended():
        made = build.export(chosen, out, icon, common.warn)
    megabytes = (f"{it / 1e6:.0f} MB" for it in (made.size, made.zip.stat().st_size))
    common.say("Made {2} ({0}) and {3} ({1}).".format(*megabytes, made.folder, made.zip))
    common.say(f"To play, run: {made.executable}")


@contextlib.contextmanager
def _tidy_when_ended() -> Iterator[None]:
    """Being told to end, as the launcher's Cancel does, cleans up as Ctrl-C would."""
    before = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # A shell starts a background job deaf to Ctrl-C.
    deaf = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
        signal.signal(signal.SIGINT, deaf)
