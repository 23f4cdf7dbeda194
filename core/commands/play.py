"""`prismcade play`."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import attrs
import typer

from prismcade.core.commands import common
from prismcade.core.errors import UsageError, UserError
from prismcade.core.sim.model.blueprint import STOCK, Options
from prismcade.core.sim.run import Run


def play(
    game: common.GameOrResume = "",
    seed: common.Seed = None,
    character: common.CharacterName = "",
    danger: common.Danger = "",
    players: common.Players = 1,
    record: common.Record = None,
    spawn: common.Spawn = None,
    give: common.Give = None,
    level: common.StartLevel = 1,
    start_at: common.StartAt = 0,
    invincible: common.Invincible = False,
    unlocked: common.Unlocked = False,
    daily: common.Daily = False,
    date: common.Date = "",
    resume: common.Resume = None,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
    language: common.Language = "",
    dev: Annotated[
        bool, typer.Option("--dev", help="Reload files as they are saved, with a console.")
    ] = False,
    saved: Annotated[
        bool, typer.Option("--saved", help="Write the saved data of packs even with --dev.")
    ] = False,
) -> None:
    """Start a game in a window."""
    # Imported here, so that `--help` does not wait for pygame.
    from prismcade.core.shell import theme
    from prismcade.core.shell.app import App
    from prismcade.core.shell.launcher.settings import SettingsScene
    from prismcade.core.shell.play import PlayScene, fresh_seed

    game = common.game_to_play(game, resume)
    given = common.options(game, 0, character, spawn, give, level, start_at, invincible)
    given = attrs.evolve(given, danger=danger, players=players)
    given = common.with_progress(given, seed is not None, unlocked, daily, date)
    if dev and resume:
        raise UsageError("--dev cannot go with --resume: a replay needs content that stays put.")
    if dev and record:
        raise UsageError("--dev cannot go with --record: a replay needs content that stays put.")
    selection = common.selection(mod, plugin, disable, no_mods)
    if resume:
        from prismcade.core.commands.resuming import play_on, prepare

        play_on(*prepare(resume, given, seed is not None, selection, language), _copies(record))
    library = common.load(selection, language)
    if problem := common.too_many(library, game, players):
        raise UserError(problem)
    blocked = False
    try:
        Run(library.blueprint, given)  # a wrong id is reported before any window opens
    except UserError:
        from prismcade.core.tools.dev.waiting import Waiting, in_the_way

        if not (blocked := dev and bool(in_the_way(selection, library, given))):
            raise

    with (
        common.open_saves() as saves,
        App(saves.settings, saves.save_settings, saves.take_warnings) as app,
        contextlib.ExitStack() as tools,
    ):
        if blocked:
            app.push(waiting := Waiting(app, selection, library, given, common.warn))
            app.run()
            if not waiting.mended:
                raise typer.Exit(1)
            library = waiting.mended
            common.complain(library.warnings, "Warning: ")

        def options() -> Options:
            number = given.seed if daily else fresh_seed() if seed is None else seed
            chosen = attrs.evolve(given, seed=number, difficulty=saves.settings.difficulty)
            return attrs.evolve(chosen, spawn=()) if dev else chosen

        copies, rehearsal = _copies(record), saves.rehearsal()
        app.settings_scene = lambda: SettingsScene(app)
        scene = PlayScene(
            app,
            library.blueprint,
            options(),
            record=None if dev else lambda run: saves.record(run, library, copy=next(copies)),
            again=options,
            saved=rehearsal if dev and not saved else saves.saved,
        )
        for fault in library.faults:
            app.toast(f"Switched off: {fault}", theme.BAD)
        if dev:
            from prismcade.core.tools.dev.bench import Bench

            bench = Bench(app, scene, selection, library, common.warn, given.spawn, _say_now)
            app.gadgets.append(tools.enter_context(contextlib.closing(bench)))
        app.push(scene)
        app.run()
    common.complain(scene.problems)
    if changed := ", ".join(name for name in rehearsal.changed if name != STOCK):
        common.warn(f"The saved data of {changed} is as it was. Add --saved to keep its changes.")
    if dev:
        # Each fault was told of when it came, and only those that were not mended count.
        raise typer.Exit(1 if scene.session.run.guard.faults else 0)
    faults = [it for it in dict.fromkeys(scene.faults) if it not in library.faults]
    common.complain(faults, "Switched off: ")
    raise typer.Exit(1 if faults or library.faults or scene.problems else 0)


def _say_now(text: str) -> None:
    """An editor that shows the output reads it from a pipe, which Python would fill first."""
    print(common.plain(text), flush=True)


def _copies(path: Path | None) -> Iterator[Path | None]:
    """Where each run is recorded: playing again must not overwrite the run before."""
    yield path
    for number in itertools.count(2):
        yield path and path.with_stem(f"{path.stem}-{number}")
