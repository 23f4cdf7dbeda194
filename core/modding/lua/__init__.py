"""Lua scripts in mod packs. lupa is imported only when a run has a mod with Lua."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from prismcade.core.content.source import Source
from prismcade.core.sim.model.definitions import Body, Content

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


def extensions(
    sources: Iterable[Source], content: Mapping[str, Content]
) -> tuple[tuple[str, Callable[[Run], None]], ...]:
    """For a blueprint: what starts each source's Lua in a new run."""
    scripts: dict[str, dict[str, Path]] = {}
    for body in content.values():
        if isinstance(body, Body) and body.script:
            scripts.setdefault(body.provenance.script_source, {})[body.id] = Path(body.script)
    return tuple(
        (source.name, functools.partial(_attach, source, scripts.get(source.name, {})))
        for source in sources
        if source.main or source.name in scripts
    )


def _attach(source: Source, scripts: Mapping[str, Path], run: Run) -> None:
    from prismcade.core.modding.lua.mod import Mod

    Mod(run, source).start(scripts)
