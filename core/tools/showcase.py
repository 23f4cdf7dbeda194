"""A short round of each game, played by its bot, for a machine with no display."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import attrs

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.tools.headless import Plan, Result, simulate

SECONDS = 45


@attrs.frozen
class Round:
    title: str
    result: Result | None = None
    screenshot: Path | None = None
    problem: str = ""
    """Why there is no result."""


def showcase(library: Library, folder: Path) -> Iterator[Round]:
    """Play each game's first mode. Pictures go in `folder`, or a temporary one if that fails."""
    folder = _writable(folder)
    for game in games_in(library.blueprint.content):
        mode = game.modes[0]
        picture = folder / f"{mode.id.replace(':', '-')}.png"
        plan = Plan(options=Options(mode=mode.id, seed=1), seconds=SECONDS, screenshot=picture)
        try:
            yield Round(game.title, simulate(library, plan), picture)
        except UserError as error:
            yield Round(game.title, problem=str(error))


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="prismcade-"))
    return folder
