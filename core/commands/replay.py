"""`prismcade replay`."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.storage.claims import unchecked
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.setup import describe, differences
from prismcade.core.storage.wording import summary
from prismcade.core.tools import replaying


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recorded run.")],
    verify: Annotated[
        bool, typer.Option("--verify", help="Check it against its hashes, with no window.")
    ] = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
) -> None:
    """Show a recorded run, or check that it still plays the same."""
    playback = Playback(file)
    for line in summary(playback.replay):
        common.say(line)
    if reason := playback.replay.why_unplayable:
        if verify:
            raise UserError(f"Not verified. {reason}")
        common.say(reason)
        return
    with contextlib.redirect_stdout(sys.stderr):
        library = common.load(playback.narrow(common.selection(mod, plugin, disable, no_mods)))
    _tell_differences(playback, library)
    if not verify:
        _watch(playback, library)
    else:
        with contextlib.redirect_stdout(sys.stderr):
            faults = replaying.verify(playback, library)
        common.complain(faults, "Switched off: ")
    if playback.divergence:
        common.say(playback.divergence)
        raise typer.Exit(1)
    if verify:
        common.say(f"Verified: all {playback.replay.result.ticks:,} ticks play as recorded.")
        common.say(unchecked(playback.replay, describe(library)))


def _tell_differences(playback: Playback, library: Library) -> None:
    then, now = playback.replay.setup, describe(library)
    for line in differences(then, now, library.catalog.renamed):
        common.say(f"Differs: {line}")
    if {*then.mods, *then.bystanders, *then.built_in} - {*now.mods, *now.built_in}:
        common.say(
            "A replay loads nothing by itself. If you trust what it needs, add it with --mod or "
            "--plugin, or run: prismcade mod sync FILE"
        )


def _watch(playback: Playback, library: Library) -> None:
    from prismcade.core.shell.app import App
    from prismcade.core.shell.launcher.viewer import ViewerScene
    from prismcade.core.shell.window import has_display

    if not has_display():
        raise UserError("There is no display to show it on. Add --verify to check it without one.")
    with (
        common.open_saves() as saves,
        App(saves.settings, saves.save_settings, saves.take_warnings) as app,
    ):
        app.push(viewer := ViewerScene(app, playback, library))
        app.run()
    if viewer.problem:
        raise UserError(viewer.problem)
