"""Lua scripts in mod packs. lupa is imported only when a run has a mod with Lua."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from prismcade.core.content.source import Source
from prismcade.core.sim.model.definitions import Content, Mode

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


def extensions(
    sources: Sequence[Source], content: Mapping[str, Content]
) -> tuple[tuple[str, Callable[[Run], None]], ...]:
    """For a blueprint: what starts each source's Lua in a new run."""
    scripts: dict[str, dict[tuple[str, int], Path]] = {}
    for id, piece in content.items():
        for place, writer, file in piece.provenance.lua:
            scripts.setdefault(writer, {})[id, place] = Path(file)
    return tuple(
        (source.name, functools.partial(_attach, source, sources, scripts.get(source.name, {})))
        for source in sources
        if source.main or source.name in scripts
    )


def runs_in(source: Source, mode: Mode) -> bool:
    """Whether a pack's `games` let its Lua run in a mode. As in `appears`, parents count."""
    lineage = (mode.id, *mode.provenance.parents)
    names = {*lineage, *(id.partition(":")[0] for id in lineage)}
    return not source.games or any(
        game in names or f"{source.name}:{game}" in names for game in source.games
    )


def _attach(
    source: Source, loaded: Sequence[Source], scripts: Mapping[tuple[str, int], Path], run: Run
) -> None:
    if runs_in(source, run.mode):
        from prismcade.core.modding.lua.mod import Mod

        Mod(run, source, loaded).start(scripts)
