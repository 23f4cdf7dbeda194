"""What `play --resume` and `sim --resume` share."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NoReturn

import typer

from prismcade.core.commands import common
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UsageError, UserError
from prismcade.core.modding.library import Library, Selection
from prismcade.core.modding.packs.state import State
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.resuming import Resumption, open_to_resume


def prepare(
    file: Path, given: Options, seeded: bool, chosen: Selection, language: str
) -> tuple[Playback, Library]:
    """The replay, and the library as it had it. `given` is what the other flags ask for."""
    if seeded or given != Options(mode=given.mode):
        raise UsageError(
            "--resume takes the seed, players and all else of the start from its file."
        )
    playback = open_to_resume(file)
    replay = playback.replay
    mode, named = replay.result.mode, given.mode
    if named not in ("", mode, mode.partition(":")[0]):
        raise UsageError(f"{file} is a run of {mode}, not of {named}. GAME may be left out.")
    enabled = State(user_home(), blank=chosen.no_mods).enabled()
    if others := [id for id in enabled if id not in replay.setup.sources]:
        common.warn(f"The run goes on without the packs that it lacked: {', '.join(others)}.")
    return playback, common.load(playback.narrow(chosen), language)


def play_on(playback: Playback, library: Library, copies: Iterator[Path | None]) -> NoReturn:
    """Go on in a window. Whatever can be refused is, before that opens."""
    from prismcade.core.shell.app import App
    from prismcade.core.shell.launcher.settings import SettingsScene
    from prismcade.core.shell.play import PlayScene
    from prismcade.core.shell.resume import ResumeScene

    scenes: list[PlayScene] = []
    refusals: list[UserError] = []
    with common.open_saves() as saves:
        record = partial(saves.record, copy=next(copies))
        resumption = Resumption(playback, library, saves.saved, record)

        def play(recorder: Recorder) -> PlayScene:
            scene = PlayScene(
                app,
                library.blueprint,
                recorder.run.options,
                record=lambda run: saves.record(run, library, copy=next(copies)),
                saved=saves.saved,
                under_way=recorder,
            )
            scenes.append(scene)
            return scene

        with App(saves.settings, saves.save_settings, saves.take_warnings) as app:
            app.settings_scene = lambda: SettingsScene(app)
            app.push(ResumeScene(app, resumption, play, refusals.append))
            app.run()
    problems = [*refusals, *(it for scene in scenes for it in scene.problems)]
    faults = [it for scene in scenes for it in scene.faults if it not in library.faults]
    common.complain(problems)
    common.complain(dict.fromkeys(faults), "Switched off: ")
    raise typer.Exit(1 if problems or faults or library.faults else 0)
