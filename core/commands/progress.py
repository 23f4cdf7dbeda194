"""`prismcade progress`."""

import contextlib
import sys
from typing import Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, say_table
from prismcade.core.errors import Fault, UsageError, UserError, did_you_mean
from prismcade.core.sim.model.blueprint import STOCK, Blueprint
from prismcade.core.sim.model.cast import game_of
from prismcade.core.sim.model.progress import Entry, Progress, pages_of
from prismcade.core.sim.start import find_mode
from prismcade.core.storage.progress import games, gather
from prismcade.core.storage.saved import SavedFiles


def progress(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help="Only this game.")] = "",
    buy: Annotated[str, typer.Option(metavar="ID", help="Buy a rank of an upgrade.")] = "",
    refund: Annotated[bool, typer.Option("--refund", help="Take back all that was spent.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Start every game afresh.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Reset without asking.")] = False,
    json: common.Json = False,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
    no_mods: common.NoMods = False,
) -> None:
    """Show your achievements, gold, upgrades and collection."""
    if reset and (game or buy or refund):
        raise UsageError("--reset is for all games at once, and goes with nothing else.")
    faults: list[Fault] = []
    with contextlib.redirect_stdout(sys.stderr), common.open_saved() as files:
        library = common.load(common.selection(mod, plugin, disable, no_mods))
        blueprint = library.blueprint
        wanted = [game_of(find_mode(blueprint, game))] if game else list(games(blueprint))

        def look() -> list[Progress]:
            found = gather(blueprint, files, faults.append)
            return [found[name] for name in wanted]

        if reset:
            _confirm(yes)
            files.reset(STOCK)
        done = _refunds(look()) if refund else []
        for entry in done:
            _carry_out(entry, files, blueprint)
        if buy:
            done.append(_purchase(look(), buy))
            _carry_out(done[-1], files, blueprint)
        shown = look()
    if files.failed:
        raise typer.Exit(1)
    if json:
        common.say_json({it.game: it.data for it in shown})
    elif reset:
        say("Your progress is reset. Scores, replays and the saved data of packs are as they were.")
    elif buy or refund:
        _show_receipt(done, shown)
    else:
        for each in shown:
            _show(each, games(blueprint)[each.game][0].game or each.game)
    common.complain(dict.fromkeys(faults))
    raise typer.Exit(1 if faults or library.faults else 0)


def _confirm(yes: bool) -> None:
    question = "Delete all your achievements, gold, upgrades and collection, for good? [y/N] "
    if not (yes or (sys.stdin and sys.stdin.isatty())):
        raise UserError("Nothing was reset. There is no terminal to ask on, so confirm with --yes.")
    if not yes:
        print(question, end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise UserError("Nothing was reset.")


def _offers(shown: list[Progress], action: str) -> list[Entry]:
    pages = (entries for each in shown for _, entries in pages_of(each).values())
    return [it for entries in pages for it in entries if it.action == action]


def _refunds(shown: list[Progress]) -> list[Entry]:
    return [it for it in _offers(shown, "Refund") if it.edit]


def _purchase(shown: list[Progress], name: str) -> Entry:
    offers = _offers(shown, "Buy")
    found = [it for it in offers if name in (it.id, it.id.partition(":")[2])]
    if not found:
        hint = did_you_mean(name, [it.id for it in offers])
        raise UsageError(f"There is no '{name}' to buy.{hint}")
    if len(found) > 1:
        raise UsageError(f"Several are called '{name}'. Name the game, and give the full id.")
    if not found[0].edit:
        facts = "; ".join(f"{label}: {value}" for label, value in found[0].facts if value)
        raise UserError(f"{found[0].label} cannot be bought. {facts}.")
    return found[0]


def _carry_out(entry: Entry, files: SavedFiles, blueprint: Blueprint) -> None:
    assert entry.edit is not None
    files.edit(entry.owner, entry.edit, blueprint.renamed)


def _show_receipt(done: list[Entry], shown: list[Progress]) -> None:
    for entry in done:
        say(f"Bought {entry.label}." if entry.action == "Buy" else f"Refunded {entry.value}.")
    if not done:
        say("There is nothing to refund.")
    for each in shown:
        for name, (summary, entries) in pages_of(each).items():
            if any((it.action, it.id) == (one.action, one.id) for it in entries for one in done):
                say(f"{name} of {each.game}: {summary}")


def _show(progress: Progress, title: str) -> None:
    say(f"{title}\n{'=' * len(title)}")
    if progress.twists:
        say(f"Daily run of {progress.date}: {', '.join(it.name for it in progress.twists)}\n")
    for name, (summary, entries) in pages_of(progress).items():
        say(f"{name}: {summary}")
        rows = [(it.label, it.value, it.text) for it in entries if it.state != "hidden"]
        if any(value for _, value, _ in rows):
            say_table(rows[0], rows[1:])
        elif rows:
            say(", ".join(label for label, _, _ in rows))
        say()
