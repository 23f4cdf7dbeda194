"""The flags that several commands take, and how all of them print."""

import contextlib
import datetime
import io
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import attrs
import typer

from prismcade.core import language
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UsageError, in_full
from prismcade.core.exported import program
from prismcade.core.language.codes import nearest
from prismcade.core.modding.library import Library, Selection, load_library, open_mods
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.physics.layout import MAX_ENTITIES, SEATS
from prismcade.core.sim.start import find_mode
from prismcade.core.storage.settings import saved_language

if TYPE_CHECKING:
    from prismcade.core.modding.packs import manager
    from prismcade.core.storage.saved import SavedFiles
    from prismcade.core.storage.saves import Saves

_LOADING, _SETUP = "What to load", "How the run starts"


def _flag(name: str, metavar: str | None, help: str, panel: str | None = None, **more: Any) -> Any:
    return typer.Option(
        name, metavar=metavar, help=help, rich_help_panel=panel, show_default=False, **more
    )


Game = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or a mode's id.")]
GameOrResume = Annotated[
    str, typer.Argument(metavar="GAME", help="A game's name, or a mode's id. --resume needs none.")
]
Json = Annotated[bool, _flag("--json", None, "Print only JSON on standard output.")]
Language = Annotated[
    str, _flag("--language", "CODE", "Show this language, such as de, in place of the setting's.")
]
Mods = Annotated[list[Path] | None, _flag("--mod", "PATH", "Load this mod pack too.", _LOADING)]
Plugins = Annotated[
    list[Path] | None, _flag("--plugin", "PATH", "Load this Python file or package too.", _LOADING)
]
Disable = Annotated[
    list[str] | None, _flag("--disable", "ID", "Switch off content, a plugin or a pack.", _LOADING)
]
NoMods = Annotated[bool, _flag("--no-mods", None, "Leave out the installed packs.", _LOADING)]
Seed = Annotated[
    int | None, _flag("--seed", "N", "The run's randomness.", _SETUP, min=0, max=2**63 - 1)
]
Danger = Annotated[str, _flag("--danger", "N", "The level of danger, by number or id.", _SETUP)]
CharacterName = Annotated[
    str, _flag("--character", "NAME", "Who to play as; for several: mage,knight.", _SETUP)
]
Players = Annotated[
    int, _flag("--players", "N", "How many play together.", _SETUP, min=1, max=SEATS)
]
Record = Annotated[Path | None, _flag("--record", "FILE", "Save a replay here.", _SETUP)]
Spawn = Annotated[list[str] | None, _flag("--spawn", "ID[=N]", "Start with these around.", _SETUP)]
Give = Annotated[list[str] | None, _flag("--give", "ID[=RANK]", "Start holding this.", _SETUP)]
StartLevel = Annotated[int, _flag("--level", "N", "Start at this level.", _SETUP, min=1, max=10**4)]
StartAt = Annotated[float, _flag("--start-at", "SECONDS", "Start the clock here.", _SETUP)]
Invincible = Annotated[bool, _flag("--invincible", None, "Nothing hurts the player.", _SETUP)]
Unlocked = Annotated[bool, _flag("--unlocked", None, "Open every lock, and earn nothing.", _SETUP)]
Daily = Annotated[bool, _flag("--daily", None, "Today's seed and twists, as for all.", _SETUP)]
Date = Annotated[str, _flag("--date", "YYYY-MM-DD", "With --daily: another day's.", _SETUP)]
Resume = Annotated[Path | None, _flag("--resume", "FILE", "Go on from a replay's end.", _SETUP)]


def selection(
    mods: list[Path] | None, plugins: list[Path] | None, disable: list[str] | None, no_mods: bool
) -> Selection:
    return Selection(
        mods=tuple(mods or ()),
        plugins=tuple(plugins or ()),
        disabled=tuple(disable or ()),
        no_mods=no_mods,
    )


def options(
    game: str,
    seed: int,
    character: str,
    spawn: list[str] | None,
    give: list[str] | None,
    level: int,
    start_at: float,
    invincible: bool,
) -> Options:
    return Options(
        mode=game,
        seed=seed,
        character=character,
        spawn=tuple(_counted("--spawn", text) for text in spawn or ()),
        give=tuple(_counted("--give", text) for text in give or ()),
        level=level,
        start_at=seconds("--start-at", start_at),
        invincible=invincible,
    )


def with_progress(given: Options, seeded: bool, unlocked: bool, daily: bool, date: str) -> Options:
    """The options, with what `--unlocked`, `--daily` and `--date` add."""
    if date and not daily:
        raise UsageError("--date goes with --daily.")
    if daily and seeded:
        raise UsageError("--daily cannot go with --seed or --runs: the date sets its one seed.")
    if daily and given.danger:
        raise UsageError("--daily cannot go with --danger: it is the same run for everybody.")
    given = attrs.evolve(given, unlocked=unlocked)
    if not daily:
        return given
    from prismcade.core.storage.progress import as_daily, today

    try:
        return as_daily(given, datetime.date.fromisoformat(date or today()).isoformat())
    except ValueError:
        raise UsageError(f"--date takes a date such as 2027-01-31, not '{date}'.") from None


def game_to_play(game: str, resume: Path | None) -> str:
    """An exported game needs no telling."""
    if not (game or resume or (game := program().mode)):
        raise UsageError("Missing argument 'GAME'. To see them, run: prismcade list --kind mode")
    return game


def too_many(library: Library, game: str, players: int) -> str:
    """Why a mode is not for so many players; empty if it is."""
    if players == 1 or players <= (mode := find_mode(library.blueprint, game)).players:
        return ""
    most = "has no co-op" if mode.players == 1 else f"is for up to {mode.players} players"
    modes = (it for it in library.blueprint.content.values() if isinstance(it, Mode))
    others = ", ".join([it.id for it in modes if it.players >= players][:8])
    return f"'{mode.id}' {most}." + f" For {players}, there is {others}." * bool(others)


def seconds(flag: str, value: float) -> float:
    if not (math.isfinite(value) and 0 <= value <= 1e6):
        raise UsageError(f"{flag} takes seconds from 0 to 1000000, not {value:g}.")
    return value


def _counted(flag: str, text: str) -> tuple[str, int]:
    id, equals, count = (part.strip() for part in text.partition("="))
    if equals and not (re.fullmatch(r"[0-9]{1,9}", count) and 0 < int(count) <= MAX_ENTITIES):
        raise UsageError(f"{flag} {text}: after '=' comes a whole number from 1 to {MAX_ENTITIES}.")
    return id, int(count or 1)


def load(chosen: Selection, code: str = "") -> Library:
    """Load the library, and tell of what failed, clashed or went off with something else.

    From here on, the language of `--language` is shown, or else that of the settings.
    """
    library = load_library(chosen)
    language.consult(library.catalog)
    if code not in ("", language.AUTO) and not nearest([code], language.on_offer()):
        offer = ", ".join(language.on_offer())
        raise UsageError(f"There is no translation into '{code}'. --language takes: {offer}.")
    language.choose(code or saved_language(user_home()))
    complain(language.current().problems, "Warning: ")
    complain(library.faults, "Switched off: ")
    complain(library.warnings, "Warning: ")
    knock_on = [(id, why) for id, why in library.blueprint.off.items() if why.startswith("needs")]
    complain((f"{id} ({why})" for id, why in knock_on), "Also switched off: ")
    return library


def mods() -> "manager.Mods":
    """The player's packs. Whatever plugins print as they load is no result."""
    with contextlib.redirect_stdout(sys.stderr):
        return open_mods()


@contextlib.contextmanager
def open_saves() -> Iterator["Saves"]:
    """The player's saves. However the block ends, what could not be saved is told."""
    from prismcade.core.storage.saves import Saves

    saves = Saves(user_home())
    try:
        with saves:
            yield saves
    finally:
        complain(saves.take_warnings())


@contextlib.contextmanager
def open_saved() -> Iterator["SavedFiles"]:
    """Only the saved data of packs and plugins. Each trouble with it is told once, at the end."""
    from prismcade.core.storage.saved import SavedFiles

    warnings: list[str] = []
    files = SavedFiles(user_home(), warnings.append)
    try:
        yield files
    finally:
        files.retry()
        complain(dict.fromkeys(warnings))


def plain(text: object) -> str:
    """Text that a terminal will only show: a mod's control codes become visible marks."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", "\ufffd", str(text))


def _as_typed(text: str) -> str:
    """Advice must name the command that the reader has."""
    return re.sub(r"(?<=[: ] )prismcade(?= (?:list|mod|play|profile|sim) )", program().name, text)


def say(text: object = "") -> None:
    """Print a result."""
    print(_as_typed(plain(text)))


def warn(text: object) -> None:
    """Print a message."""
    print(_as_typed(plain(text)), file=sys.stderr)


def complain(messages: Iterable[object], prefix: str = "") -> None:
    for message in messages:
        warn(f"{prefix}{in_full(message)}")


def tell(outcome: "manager.Outcome") -> None:
    for sentence in outcome.done:
        say(sentence)
    complain(outcome.warnings, "Warning: ")


def say_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def say_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Print columns. Nothing is cut short, so an id can always be copied."""
    from rich.cells import cell_len, set_cell_size

    lines = [[" ".join(plain(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())


def tolerant_streams() -> None:
    """Under the C locale or an old code page, a name with accents must not stop a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
