"""`prismcade profile`, and `mod sync`. Each imports its tool when called, for a quick start."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from prismcade.core.commands import common, index
from prismcade.core.commands.common import complain, say, say_table, warn
from prismcade.core.errors import UserError

if TYPE_CHECKING:
    from prismcade.core.modding.profiles.bundle import Shared
    from prismcade.core.modding.profiles.importing import Importer
    from prismcade.core.modding.profiles.lock import Lock
    from prismcade.core.modding.profiles.manager import Profiles

app = typer.Typer(help="Keep and share sets of packs.", no_args_is_help=True)

_MOST_QUESTIONS = 10

Name = Annotated[str, typer.Argument(metavar="NAME", help="A profile's name.")]
NewName = Annotated[
    str, typer.Option("--name", metavar="NAME", help="What to call the profile that it makes.")
]
SkipMissing = Annotated[
    bool, typer.Option("--skip-missing", help="Go on without the packs that cannot be had.")
]


def _profiles() -> "Profiles":
    from prismcade.core.modding.profiles.manager import Profiles

    return Profiles(common.mods())


@app.command()
def new(
    name: Name,
    copy: Annotated[
        str, typer.Option("--copy", metavar="NAME", help="Start as a copy of this profile.")
    ] = "",
) -> None:
    """Make an empty profile. To switch to it, run `profile use`."""
    common.tell(_profiles().new(name, copy))


@app.command()
def use(name: Name) -> None:
    """Switch to a profile: its packs, their versions and settings, and its winners."""
    common.tell(_profiles().use(name))
    complain(common.mods().overview().catalog.faults, "Not loaded: ")


@app.command("list")
def list_profiles(json: common.Json = False) -> None:
    """List the profiles, each with its enabled packs."""
    profiles = _profiles().summaries()
    if json:
        common.say_json([it._asdict() for it in profiles])
        return
    rows = [
        (it.name, "in use" * it.active, ", ".join(map(" ".join, it.packs.items())))
        for it in profiles
    ]
    say_table(("Name", "State", "Packs"), rows)


@app.command()
def remove(name: Name) -> None:
    """Delete a profile, and the packs that no other has. Saved data and scores are kept."""
    common.tell(_profiles().remove(name))


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as friday.lock.")],
    bundle: Annotated[
        bool, typer.Option("--bundle", help="Write a zip with the packs, as for any FILE.zip.")
    ] = False,
    profile: Annotated[
        str, typer.Option("--profile", metavar="NAME", help="Not the one in use, but this.")
    ] = "",
) -> None:
    """Write a lock file with the exact versions, hashes and sources of the enabled packs."""
    from prismcade.core.modding.profiles import exporting

    bundle = bundle or file.suffix.lower() == ".zip"
    common.tell(exporting.export(common.mods(), file, bundle, profile))


@app.command("import")
def import_profile(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A lock file or a bundle.")],
    name: NewName = "",
    skip_missing: SkipMissing = False,
    yes: index.Yes = False,
) -> None:
    """Make the profile that a lock file or bundle holds, and switch to it."""
    from prismcade.core.modding.profiles.bundle import Shared

    refuse_mistaken(file, "profile")
    shared = Shared(file)
    _bring_in(shared.lock, shared, name, skip_missing, yes)


def sync(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recorded run.")],
    name: NewName = "",
    skip_missing: SkipMissing = False,
    yes: index.Yes = False,
) -> None:
    """Make a profile with the packs and settings of a replay, and switch to it."""
    from prismcade.core.storage.replay import read_header
    from prismcade.core.storage.syncing import lock_of

    refuse_mistaken(file, "replay")
    _bring_in(lock_of(file), None, name, skip_missing, yes)
    if reason := read_header(file).why_unplayable:
        warn(f"Warning: {file}: {reason}")


def refuse_mistaken(file: Path, wanted: str) -> None:
    """Point to the right command, for a file that is not the kind that is wanted."""
    from prismcade.core.modding.profiles.bundle import is_profile
    from prismcade.core.storage.replay import SUFFIX

    if file.parts[:1] in (("http:",), ("https:",)):
        raise UserError("That is a web address. Download the file, and give its path.")
    if file.suffix.lower() == SUFFIX and os.path.isfile(file):  # noqa: PTH113 (it never raises)
        if wanted != "replay":
            raise UserError(f"{file} is a replay, not a {wanted}. Run: prismcade mod sync FILE")
    elif wanted != "profile" and is_profile(file):
        raise UserError(f"{file} is a profile, not a {wanted}. Run: prismcade profile import FILE")


def _bring_in(lock: "Lock", shared: "Shared | None", name: str, skip: bool, yes: bool) -> None:
    from prismcade.core.modding.index.sources import scratch_folder
    from prismcade.core.modding.profiles.importing import Importer

    with index.or_else("Nothing was changed."), scratch_folder() as scratch:
        importer = Importer(common.mods(), lock, scratch, shared.title if shared else "")
        if (missing := importer.missing()) and not yes:
            packs = ", ".join(map(str, missing))
            if not index.agreed(f"Install {packs}?"):
                raise UserError("Cancelled.")
        if shared:
            importer.unpack(shared)
        advice = _fetch(importer, ask=not yes) if importer.missing() else []
        if importer.missing() and not skip:
            advice.append("To go on without what is missing, add --skip-missing.")
            raise UserError("\n".join((*importer.reasons(), *advice)))
        complain((*importer.reasons(), *advice), "Warning: ")
        outcome = importer.finish(name, skip)
    common.tell(outcome)


def _fetch(importer: "Importer", ask: bool) -> list[str]:
    """Gives a line for each suggested source that the player has still not added."""
    sources = index.open_sources()
    with index.progress() as watch:
        importer.fetch(sources, watch)
    wanted = importer.suggested(sources)
    for source in wanted[:_MOST_QUESTIONS] if ask else ():
        question = f"The file suggests the source {source}. Do you trust it, and add it?"
        if source in wanted and index.agreed(question, default=False):
            try:
                with index.progress() as watch:
                    sources.add(source, watch)
            except UserError as error:
                warn(error)
                continue
            say(f"Added {source}.")
            with index.progress() as watch:
                importer.fetch(sources, watch)
            wanted = importer.suggested(sources)
    return [
        f"The file suggests a source. If you trust it, run: prismcade mod source add {_quoted(it)}"
        for it in wanted
    ]


def _quoted(source: str) -> str:
    """An address that is only an address to any shell that it is pasted into."""
    from urllib.parse import quote

    return quote(source, "/:%[]+")
