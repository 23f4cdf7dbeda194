"""`prismcade sim`."""

import contextlib
import enum
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import attrs
import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table
from prismcade.core.errors import Fault, UsageError
from prismcade.core.language import translate
from prismcade.core.modding.library import Library
from prismcade.core.sim.model.definitions import Gear
from prismcade.core.sim.run import Run
from prismcade.core.storage.wording import clock, on_danger
from prismcade.core.tools.headless import Plan, Result, go_on, simulate, simulate_many

_PROFILE_ROWS = 12


class BotName(enum.StrEnum):
    auto = "auto"
    idle = "idle"


def sim(
    game: common.GameOrResume = "",
    seconds: Annotated[float, typer.Option(metavar="S", help="Stop after this much play.")] = 900,
    bot: Annotated[BotName, typer.Option(help="The idle bot only answers prompts.")] = BotName.auto,
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, max=100_000, help="Play N seeds, on all cores.")
    ] = 1,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Save the last frame.")
    ] = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show the time that each plugin and mod takes.")
    ] = False,
    saved: Annotated[
        bool, typer.Option("--saved", help="Read and write the saved data. Runs then take turns.")
    ] = False,
    json: common.Json = False,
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
) -> None:
    """Let a bot play, with no window."""
    game = common.game_to_play(game, resume)
    options = common.options(game, seed or 0, character, spawn, give, level, start_at, invincible)
    options, seeded = attrs.evolve(options, danger=danger), seed is not None or runs > 1
    options = common.with_progress(options, seeded, unlocked, daily, date)
    plan = Plan(options=options, seconds=common.seconds("--seconds", seconds), idle=bot == "idle")
    if screenshot and not screenshot.absolute().parent.is_dir():
        raise UsageError(f"--screenshot: there is no folder {screenshot.parent}")
    selection = common.selection(mod, plugin, disable, no_mods)
    plans = [
        attrs.evolve(
            plan,
            options=attrs.evolve(options, seed=number, players=players),
            profile=profile,
            record=_numbered(record, number, runs),
            screenshot=_numbered(screenshot, number, runs),
        )
        for number in range(options.seed, options.seed + runs)
    ]
    results: list[Result] = []
    failed = False
    # What a plugin prints must not end up among the results.
    with contextlib.redirect_stdout(sys.stderr):
        playback = None
        if resume:
            from prismcade.core.commands.resuming import prepare

            playback, library = prepare(resume, plans[0].options, seeded, selection, language)
        else:
            library = common.load(selection, language)
            if problem := common.too_many(library, game, players):
                common.warn(f"Warning: {problem} The bots take {players} seats all the same.")
        if playback:
            with common.open_saved() if saved else contextlib.nullcontext() as own:
                results.append(go_on(library, plans[0], playback, own, _catch_up, common.warn))
            failed = bool(own and own.failed)
        elif saved:
            with common.open_saved() as files:
                played = (simulate(library, it, files, keep=runs == 1) for it in plans)
                results += _with_progress(played, runs) if runs > 1 else played
            failed = files.failed
        elif runs == 1:
            results.append(simulate(library, plans[0]))
        else:
            Run(library.blueprint, plans[0].options)  # a wrong id is reported once, before any work
            results += _with_progress(simulate_many(selection, plans), runs)
    if json:
        for result in results:
            common.say_json(result)
    elif runs == 1:
        _show_run(results[0])
    else:
        _show_runs(results, library)
    if profile and not json:
        _show_profile(results)
    faults = dict.fromkeys(Fault(**fault) for result in results for fault in result["faults"])
    common.complain((it for it in faults if it not in library.faults), "Switched off: ")
    raise typer.Exit(1 if faults or failed else 0)


def _numbered(path: Path | None, seed: int, runs: int) -> Path | None:
    return path.parent / f"{path.stem}-{seed}{path.suffix}" if path and runs > 1 else path


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(results, "Playing", total, console=Console(stderr=True), transient=True)
        return
    for done, result in enumerate(results, 1):
        common.warn(f"{done}/{total} runs done")
        yield result


def _catch_up(steps: Iterable[object], total: int) -> Iterable[object]:
    if not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    words = "Catching up (Ctrl-C cancels)"
    return track(steps, words, total, console=Console(stderr=True), transient=True)


def _totals(counts: Mapping[str, float]) -> str:
    ranked = sorted(counts.items(), key=lambda entry: -entry[1])
    return ", ".join(f"{id} {count:,.0f}" for id, count in ranked) or "nothing"


def _show_run(result: Result) -> None:
    for line in result["log"]:
        say(line)
    cause = f" ({translate(result['cause'])})" if result["cause"] else ""
    seats = len(result["damage_taken"])
    others = f" and {seats - 1} more" if seats > 1 else ""
    say(
        f"{result['mode']}, seed {result['seed']}, as {result['character']}{others}: "
        f"{result['outcome']} at {clock(result['ticks'])}{cause}"
    )
    say(f"Score {result['score']:,}, level {result['level']}{on_danger(result['danger'])}")
    for key in ("killed", "taken", "damage"):
        say(f"{key.capitalize()}: {_totals(result[key])}")
    if result["achieved"]:
        say(f"Achieved: {', '.join(result['achieved'])}")
    say(f"State hash: {result['state_hash']}")


def _show_runs(results: list[Result], library: Library) -> None:
    say_table(
        ("Seed", "Outcome", "Time", "Level", "Score", "Cause"),
        (
            (
                it["seed"],
                it["outcome"],
                clock(it["ticks"]),
                it["level"],
                it["score"],
                translate(it["cause"]),
            )
            for it in results
        ),
    )
    wins, times = sum(it["outcome"] == "won" for it in results), [it["ticks"] for it in results]
    say(
        f"\nWon {wins} of {len(results)}. Survival: median {clock(int(statistics.median(times)))}, "
        f"from {clock(min(times))} to {clock(max(times))}."
    )
    damage: Counter[str] = Counter()
    used: Counter[str] = Counter()
    for result in results:
        for id, amount in result["damage"].items():
            if isinstance(library.blueprint.content.get(id), Gear) or id == result["character"]:
                damage[id] += amount
                used[id] += 1
    if total := sum(damage.values()):
        say()
        say_table(
            ("Weapon", "Runs", "Damage", "Share"),
            ((id, used[id], f"{it:,.0f}", f"{it / total:.0%}") for id, it in damage.most_common()),
        )


def _show_profile(results: list[Result]) -> None:
    times: dict[str, dict[str, float]] = {}
    for result in results:
        for source, cost in result["profile"].items():
            rows = times.setdefault(source, {})
            for name, time in {source: cost["total"], **cost["parts"]}.items():
                rows[name] = rows.get(name, 0) + time / len(results)
    say("\nMilliseconds a tick, by plugin and mod:")
    for source, rows in sorted(times.items(), key=lambda entry: -entry[1][entry[0]]):
        for name, time in sorted(rows.items(), key=lambda entry: -entry[1])[:_PROFILE_ROWS]:
            say(f"{time:8.3f}  {'' if name == source else '  '}{name}")
