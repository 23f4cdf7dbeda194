"""`prismcade mod index`, `source`, `search`, `update`, and `install` from a source.

Each imports its tool when called, for a quick start.
"""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import complain, say, say_table, warn
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UsageError, UserError
from prismcade.core.modding.packs.manager import Mods
from prismcade.core.modding.packs.manifest import API

if TYPE_CHECKING:
    from prismcade.core.modding.index.market import Market, Offer
    from prismcade.core.modding.index.plans import Plan
    from prismcade.core.modding.index.resolver import Need
    from prismcade.core.modding.index.sources import Sources
    from prismcade.core.modding.index.transfer import Watch

NO_SOURCES = "You have no sources. To add one: prismcade mod source add URL"
Address = Annotated[str, typer.Argument(metavar="URL", help="A web address or a folder.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]

source = typer.Typer(help="Choose the indexes that packs come from.", no_args_is_help=True)


def attach(group: typer.Typer) -> None:
    group.command()(search)
    group.command()(update)
    group.add_typer(source, name="source")
    group.command()(index)


def open_sources() -> "Sources":
    from prismcade.core.modding.index.sources import Sources

    sources = Sources(user_home())
    complain(sources.warnings, "Warning: ")
    return sources


@contextlib.contextmanager
def progress() -> Iterator["Watch"]:
    """Shows downloads: as a bar on a terminal, and elsewhere as a line for each."""
    from prismcade.core.modding.index.transfer import amount

    if not sys.stderr.isatty():
        told = {""}

        def tell(what: str, done: int, total: int) -> None:
            if what not in told:
                told.add(what)
                warn(f"Fetching {what}")

        yield tell
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    name, size = (TextColumn(it, markup=False) for it in ("{task.description}", "{task.fields[n]}"))
    with Progress(name, BarColumn(), size, console=Console(stderr=True), transient=True) as bar:

        def show(what: str, done: int, total: int) -> None:
            for task in bar.tasks:
                task.total = total or None
                bar.update(task.id, description=common.plain(what), completed=done)
                bar.update(task.id, n=amount(done, total))

        bar.add_task("", total=None, n="")
        yield show


def agreed(question: str, default: bool = True) -> bool:
    """Ask on a terminal. Anywhere else the answer is the default."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return default
    choices = "[Y/n]" if default else "[y/N]"
    print(common.plain(f"{question} {choices} "), end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and (answer.strip().lower() in ("y", "yes") if answer.strip() else default)


def index(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of packs' zips.")],
) -> None:
    """Write the index of a folder of zips, so that any web host can serve it as a source."""
    from prismcade.core.modding.index.format import NAME
    from prismcade.core.modding.index.publishing import index_folder

    indexed = index_folder(folder)
    complain(indexed.warnings, "Warning: ")
    complain(indexed.left_out, "Left out: ")
    packs = len({it.id for it in indexed.releases})
    say(f"Wrote {folder / NAME}. Packs: {packs}. Zips: {len(indexed.releases)}.")
    raise typer.Exit(1 if indexed.left_out else 0)


@source.command()
def add(url: Address) -> None:
    """Fetch a source's index, and use it from now on."""
    sources = open_sources()
    known = url in sources
    with or_else("The source was not added."), progress() as watch:
        address = sources.add(url, watch)
    told = f"{address} is a source already." if known else f"Added {address}."
    say(f"{told} Packs: {_count(sources, address)}. To see them: prismcade mod search")


@source.command("list")
def list_sources(json: common.Json = False) -> None:
    """List the sources, in the order in which they are asked. It fetches nothing."""
    sources = open_sources()
    rows = [(it, _count(sources, it)) for it in sources.addresses]
    if json:
        common.say_json([{"source": address, "packs": count} for address, count in rows])
    elif rows:
        for address, count in rows:
            say(f"{address}  (packs: {count})")
    else:
        say(NO_SOURCES)


@source.command()
def remove(url: Address) -> None:
    """Stop using a source. The packs that came from it stay."""
    say(f"Removed {open_sources().remove(url)}. The packs that came from it stay installed.")


def search(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="With none, all are listed.")
    ] = None,
    json: common.Json = False,
) -> None:
    """Find packs in the sources, by id, name, description or author."""
    market = _market(common.mods())
    offers = market.search(" ".join(words or ()))
    if json:
        common.say_json([_as_data(it) for it in offers])
    elif offers:
        columns = 6 if len(market.sources.addresses) > 1 else 5
        header = "Id", "Version", "State", "Name", "Description", "Source"
        say_table(header[:columns], (_row(it)[:columns] for it in offers))
    else:
        say("No pack matches." if market.sources.addresses else NO_SOURCES)
    _report_failures(market)


def install(wish: "Need", from_source: str, yes: bool) -> None:
    from prismcade.core.modding.index.plans import plan_install

    mods = common.mods()
    with or_else("Nothing was installed."):
        address = open_sources().named(from_source) if from_source else ""
        market = _market(mods)
        failures = market.sources.failures
        if not (market.sources.addresses or wish.id in market.packs or wish.id in market.plugins):
            raise UserError(f"{wish.id}: There is no such file or folder. {NO_SOURCES}")
        try:
            plan = plan_install(market, wish, address)
        except UserError as error:
            lines = dict.fromkeys((*failures.values(), *str(error).split("\n")))
            raise UserError("\n  ".join((f"{wish.id} cannot be installed.", *lines))) from None
        if not (plan.steps or plan.enable):
            say(f"{wish.id} {market.packs[wish.id].version} is installed already.")
            _report_failures(market)
            return
        complain(failures.values(), "Warning: ")
        just_that = all(it.release.id == wish.id and not it.old for it in plan.steps)
        _carry_out(plan, market, mods, yes or just_that)


def update(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="With none, every pack.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only say what would change.")] = False,
    yes: Yes = False,
) -> None:
    """Update packs from the sources that they came from, as far as their versions fit together."""
    from prismcade.core.modding.index.plans import plan_update

    market = _market(mods := common.mods())
    with or_else("Nothing was changed."):
        plan = plan_update(market, ids or ())
        if plan.steps and check:
            say("\n".join(map(str, plan.steps)))
        elif plan.steps:
            _carry_out(plan, market, mods, yes)
    if not market.sources.addresses:
        say(NO_SOURCES)
    elif plan.notes:
        say("\n".join(plan.notes))
    elif not (plan.steps or market.sources.failures):
        say("Everything is up to date.")
    _report_failures(market)


def _market(mods: Mods) -> "Market":
    from prismcade.core.modding.index.market import Market

    sources = open_sources()
    with progress() as watch:
        sources.refresh(watch)
    return Market(sources, mods.overview())


def _carry_out(plan: "Plan", market: "Market", mods: Mods, sure: bool) -> None:
    from prismcade.core.modding.index.plans import carry_out

    complain(f"{step} From {step.release.source}" for step in plan.steps)
    if not (sure or agreed("Go ahead?")):
        raise UserError("Cancelled.")
    with progress() as watch:
        outcome = carry_out(plan, market, mods, watch)
    common.tell(outcome)


@contextlib.contextmanager
def or_else(consequence: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        kind = UsageError if isinstance(error, UsageError) else UserError
        raise kind(f"{error}\n{consequence}") from None


def _report_failures(market: "Market") -> None:
    if failures := market.sources.failures:
        raise UserError("\n".join(failures.values()))


def _count(sources: "Sources", address: str) -> int:
    return len({it.id for it in sources.index(address)})


def _row(offer: "Offer") -> tuple[str, ...]:
    pack, here = offer.release.manifest, offer.here
    state = (
        ""
        if not here
        else f"update from {here.version}"
        if offer.update
        else f"have {here.version}"
    )
    state = "needs a newer Prismcade" if pack.api > API else state
    text = pack.description if len(pack.description) <= 80 else f"{pack.description[:77]}..."
    return pack.id, pack.version, state, pack.name[:40], text, offer.release.source


def _as_data(offer: "Offer") -> dict[str, object]:
    pack = offer.release.manifest
    keys = "id", "version", "name", "description", "authors", "requires"
    return {key: getattr(pack, key) for key in keys} | {
        "source": offer.release.source,
        "installed": offer.here and offer.here.version,
        "update": offer.update,
    }
