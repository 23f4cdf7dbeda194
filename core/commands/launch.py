"""`prismcade` with no command: the launcher."""

from collections.abc import Iterable
from pathlib import Path

import typer

from prismcade.core.commands import common
from prismcade.core.disk.files import user_home
from prismcade.core.errors import Fault
from prismcade.core.modding.library import Library, Selection
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.home import HomeScene
from prismcade.core.shell.launcher.settings import SettingsScene
from prismcade.core.shell.window import has_display
from prismcade.core.storage.wording import clock


def launch(plugins: Iterable[Path]) -> None:
    selection = Selection(plugins=tuple(plugins))
    library = common.load(selection)
    if not has_display():
        _show_without_display(library)
        return
    with (
        common.open_saves() as saves,
        App(saves.settings, saves.save_settings, saves.take_warnings) as app,
    ):
        arcade = Arcade(app, saves, library, selection)
        app.settings_scene = lambda: SettingsScene(app)
        app.push(HomeScene(arcade))
        app.run()
    common.complain(arcade.faults, "Switched off: ")


def _show_without_display(library: Library) -> None:
    from prismcade.core.tools.showcase import SECONDS, showcase

    common.warn(
        "There is no display, so the launcher cannot open. "
        f"The bots will play {SECONDS} seconds of each game instead."
    )
    failed = bool(library.faults)
    for round in showcase(library, user_home() / "screenshots"):
        if (result := round.result) is None:
            common.warn(f"{round.title}: {round.problem}")
            failed = True
            continue
        how = "still going" if result["outcome"] == "timeout" else result["outcome"]
        common.say(
            f"{round.title} ({result['mode']}): {how} at {clock(result['ticks'])}, "
            f"score {result['score']:,}\n  Screenshot: {round.screenshot}"
        )
        faults = [Fault(**it) for it in result["faults"]]
        common.complain((it for it in faults if it not in library.faults), "Switched off: ")
        failed |= bool(faults)
    common.warn("For other rounds, run: prismcade sim GAME --seconds S --screenshot FILE.png")
    raise typer.Exit(int(failed))
