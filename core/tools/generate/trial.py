"""Loads a draft as any pack's content is loaded, and has the game's bot play it."""

import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.errors import CONTAINED, UserError, fault_from
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.layout import MANIFEST
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.clock import RATE
from prismcade.core.tools.generate.brief import Subject
from prismcade.core.tools.generate.chat import Rejected
from prismcade.core.tools.generate.output import manifest_table, write_toml
from prismcade.core.tools.headless import Plan, simulate

_PACK = "level_on_trial"
#: The game seconds in which the bot has to clear a level.
_PATIENCE = 300


def try_level(
    subject: Subject,
    table: Mapping[str, Any],
    selection: Selection,
    requires: Collection[str],
    seed: int,
) -> float:
    """The seconds that the bot took to clear the level. Raises Rejected."""
    try:
        mode = subject.definition.trial(f"{_PACK}:level")
    except CONTAINED as error:
        fault = fault_from(subject.kind, error)
        raise UserError(f"The game gave no mode to try a level in: {fault}") from None
    with tempfile.TemporaryDirectory(prefix="prismcade-") as scratch:
        folder = Path(scratch)
        write_toml(folder / MANIFEST, manifest_table(_PACK, requires))
        content = {subject.kind: {"level": table}, "mode": {"trial": mode}}
        try:
            write_toml(folder / "content" / "trial.toml", content)
        except TypeError as error:
            raise Rejected(f"it cannot be written as TOML: {error}") from None
        library = load_library(attrs.evolve(selection, mods=(*selection.mods, folder)))
        if errors := [it.message for it in library.faults if it.source == _PACK]:
            raise Rejected("; ".join(it.rstrip(".") for it in errors[:3]))
        options = Options(mode=f"{_PACK}:trial", seed=seed)
        result = simulate(library, Plan(options=options, seconds=_PATIENCE))
    seconds: float = result["ticks"] / RATE
    if faults := result["faults"][len(library.faults) :]:
        raise Rejected(f"playing it broke {faults[0]['source']}: {faults[0]['message']}")
    if result["outcome"] == "lost":
        raise Rejected(f"it is too hard: the bot lost after {seconds:.0f} s")
    if result["outcome"] != "won":
        raise Rejected(f"it is too long: the bot had not cleared it after {_PATIENCE} s")
    return seconds
