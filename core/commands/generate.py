"""`prismcade generate`."""

import contextlib
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from prismcade.core.commands import common
from prismcade.core.commands.common import say, warn
from prismcade.core.errors import UsageError
from prismcade.core.tools.generate.chat import KEY_VARIABLE, Chat
from prismcade.core.tools.generate.studio import Studio

_LONGEST_THEME = 500


def generate(
    game: common.Game,
    theme: Annotated[str, typer.Argument(metavar="THEME", help="What the levels are to be like.")],
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many levels to make.")] = 3,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The pack to make or add to. Else named for the theme."),
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help=f"An OpenAI-compatible chat API. Its key, if any, is read from {KEY_VARIABLE}.",
        ),
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The model to ask for.")] = "",
    attempts: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="The most drafts for one level.")
    ] = 4,
    timeout: Annotated[
        float, typer.Option(metavar="S", help="The longest wait for a reply.")
    ] = 300,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Varies them.")] = 0,
    mod: common.Mods = None,
    plugin: common.Plugins = None,
    disable: common.Disable = None,
) -> None:
    """Design new levels, let the bot play them, and save them as a mod pack."""
    theme = "".join(filter(str.isprintable, " ".join(theme.split()))).strip()
    if not 0 < len(theme) <= _LONGEST_THEME:
        raise UsageError(f'THEME takes 1 to {_LONGEST_THEME} characters, such as "a frozen storm".')
    if not 0 < timeout <= 1e6:
        raise UsageError(f"--timeout takes seconds, above 0 and up to 1000000, not {timeout:g}.")
    if model and endpoint is None:
        raise UsageError("--model needs an --endpoint: no server is contacted unless you name it.")
    key = os.environ.get(KEY_VARIABLE, "")
    chat = None if endpoint is None else Chat(endpoint, model, key, timeout)

    # Installed packs are left out, so that the new pack works for those who lack them.
    selection = common.selection(mod, plugin, disable, no_mods=True)
    with contextlib.redirect_stdout(sys.stderr):
        studio = Studio(common.load(selection), selection, game, theme, out, chat)
    if chat is None:
        warn("No --endpoint was given, so the game's seeded generator designs these, not a model.")
    else:
        warn(f"Asking {model or 'the model'} at {chat.url}")
        if chat.exposes_key:
            warn("Warning: over http, the key crosses the network unencrypted.")

    def rejected(attempt: int, why: str) -> None:
        warn(f"Attempt {attempt} of {attempts} failed: {why}")

    try:
        for number in range(1, count + 1):
            with contextlib.redirect_stdout(sys.stderr):
                made = studio.make(seed, attempts, rejected)
            cleared = f"the bot cleared it in {made.seconds:.0f} s"
            say(f"{number}/{count}  {made.name} ({made.id}): {cleared}")
            sys.stdout.flush()
    finally:
        _sum_up(studio, count)


def _sum_up(studio: Studio, wanted: int) -> None:
    folder, made = studio.output.folder, len(studio.output.saved)
    if not made:
        return
    word = subprocess.list2cmdline([folder]) if os.name == "nt" else shlex.quote(str(folder))
    levels = "1 level" if wanted == 1 else f"{wanted} levels"
    say(f"Saved {levels} in {folder}" if made == wanted else f"Kept {made} of {levels} in {folder}")
    first = studio.subject.definition.first_at
    skip = f" --level {first}" if first > 1 else ""
    say(f"Try the pack:  prismcade play {studio.subject.mode.id} --mod {word}{skip}")
    say(f"Keep it:       prismcade mod install {word}")
    sys.stdout.flush()
