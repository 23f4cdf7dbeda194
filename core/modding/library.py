"""Puts plugins, mod packs and their content together into what a run needs."""

from __future__ import annotations

from pathlib import Path

import attrs

from prismcade.core.content.catalog import Catalog, load_catalog
from prismcade.core.content.sounds import Music, Sound
from prismcade.core.modding.plugins import discover
from prismcade.core.modding.wiring import Wiring
from prismcade.core.sim.blueprint import Blueprint
from prismcade.core.sim.columns import FIELDS
from prismcade.core.sim.definitions import Character, Content, Mode, Verb
from prismcade.core.sim.faults import Fault, UsageError, did_you_mean

CORE_KINDS: dict[str, type[Content]] = {
    "mode": Mode,
    "character": Character,
    "sound": Sound,
    "music": Music,
}


@attrs.frozen(kw_only=True)
class Selection:
    """What to load, besides the stock games and what is installed."""

    mods: tuple[Path, ...] = ()
    plugins: tuple[Path, ...] = ()
    disabled: tuple[str, ...] = ()
    """Ids, and names of plugins or packs, that the user just named: an unknown one is an error."""
    switched_off: tuple[str, ...] = ()
    """The same from their settings, where one may since have gone."""
    no_mods: bool = False


@attrs.frozen(kw_only=True)
class Library:
    blueprint: Blueprint
    catalog: Catalog
    kinds: dict[str, type[Content]]
    verbs: dict[str, type[Verb]]
    warnings: tuple[Fault, ...]

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.blueprint.faults


def load_library(selection: Selection | None = None) -> Library:
    """Load everything selected. What fails is left out, and named in `faults`."""
    selection = selection or Selection()
    disabled = {*selection.disabled, *selection.switched_off}
    found = discover(selection.plugins, disabled)
    registries = [plugin.registry for plugin in found.plugins]
    kinds = CORE_KINDS | {name: it for each in registries for name, it in each._kinds.items()}
    verbs = {name: it for each in registries for name, it in each._verbs.items()}
    fields = {name: it for each in registries for name, it in each._fields.items()}
    sources = [plugin.source for plugin in found.plugins]

    # Content whose Python fails is switched off, and then so is all that needs it.
    broken: list[Fault] = []
    while True:
        catalog = load_catalog(
            sources,
            kinds=kinds,
            verbs=verbs,
            fields={*FIELDS, *fields},
            disabled=disabled | {fault.source for fault in broken},
            failed=found.absent,
        )
        wiring = Wiring(found.plugins, catalog.all)
        for content in catalog.content.values():
            wiring.add_content(content)
        if not wiring.faults:
            break
        broken += wiring.faults

    known = {*catalog.all, *catalog.off, *found.absent, *(source.name for source in sources)}
    for name in selection.disabled:
        if name not in known:
            raise UsageError(f"There is no '{name}' to disable.{did_you_mean(name, known)}")
    running = [plugin for plugin in found.plugins if plugin.source in catalog.sources]
    for plugin in running:
        wiring.add_general(plugin.source.name)
    blueprint = Blueprint(
        content=catalog.content,
        off=catalog.off | {fault.source: "it failed to load" for fault in broken},
        listeners=wiring.listeners(),
        scripts=wiring.scripts,
        script_verbs={
            name: verb for plugin in running for name, verb in plugin.registry._script_verbs.items()
        },
        fields=fields,
        faults=(*found.faults, *catalog.faults, *broken),
    )
    warnings = (*catalog.warnings, *dict.fromkeys(wiring.warnings))
    return Library(
        blueprint=blueprint, catalog=catalog, kinds=kinds, verbs=verbs, warnings=warnings
    )
