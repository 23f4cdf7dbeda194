"""Puts plugins, mod packs and their content together into what a run needs."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from prismcade.core import garbage
from prismcade.core.content.catalog import Catalog
from prismcade.core.content.files import files_under
from prismcade.core.content.sounds import Music, Sound
from prismcade.core.declared import Declared
from prismcade.core.disk.files import user_home
from prismcade.core.errors import Fault, FaultError, UsageError, did_you_mean
from prismcade.core.modding.implementations import SPECS, implementations
from prismcade.core.modding.lint_content import lint_content
from prismcade.core.modding.lua import extensions
from prismcade.core.modding.mistuned import mistuned
from prismcade.core.modding.packs.base import Base
from prismcade.core.modding.packs.discovery import Discovery
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import Choices, State
from prismcade.core.modding.plugins import FoundPlugins, Plugin, discover
from prismcade.core.modding.wiring import Wiring
from prismcade.core.sim.model.blueprint import Blueprint
from prismcade.core.sim.model.definitions import Character, Content, Font, Mode, NamedBackdrop, Verb
from prismcade.core.sim.model.fields import FIELDS, Field

if TYPE_CHECKING:
    from prismcade.core.modding.packs.manager import Mods

CORE_KINDS: dict[str, type[Content]] = {
    "mode": Mode,
    "character": Character,
    "sound": Sound,
    "music": Music,
    "backdrop": NamedBackdrop,
    "font": Font,
}


@attrs.frozen(kw_only=True)
class Selection:
    """What to load, besides the stock games and what is installed."""

    mods: tuple[Path, ...] = ()
    plugins: tuple[Path, ...] = ()
    disabled: tuple[str, ...] = ()
    """Ids, and names of plugins or packs, that the user just named: an unknown one is an error."""
    switched_off: tuple[str, ...] = ()
    """The same from a replay, where one may since have gone."""
    no_mods: bool = False
    """Ignore the user's packs and all that they switched off. `mods` still load."""
    recorded: Mapping[str, Choices] | None = None
    """The packs of a replay. Enabled packs that it lacks are left out, and its choices replace the
    user's. It never switches a pack or a plugin on."""


@attrs.frozen(kw_only=True)
class Library:
    blueprint: Blueprint
    catalog: Catalog
    kinds: dict[str, type[Content]]
    verbs: dict[str, type[Verb]]
    warnings: tuple[Fault, ...]
    disabled: tuple[str, ...]
    """What was switched off on purpose, for this run or for good."""
    packs: Mapping[str, Pack]
    """The packs that loaded."""
    plugins: tuple[Plugin, ...]
    indexes: Mapping[str, str]
    """The source that each pack was downloaded from, if any."""

    def digests(self) -> dict[str, str]:
        """A hash of each loaded source's content and code, by which a replay knows it again."""
        hashes = self.catalog.digests(
            {it.source.name: functools.partial(_digest, it) for it in self.plugins}
        )
        return {it.name: it.hash or hashes[it.name] for it in self.catalog.sources}

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.blueprint.faults


def open_mods(plugins: Iterable[Path] = ()) -> Mods:
    """The user's packs, to list and change."""
    from prismcade.core.modding.packs.manager import Mods

    home = user_home()
    return Mods(home, _base(discover(plugins, State(home).off)))


def load_library(selection: Selection | None = None) -> Library:
    """Load everything selected. What fails is left out, and named in `faults`."""
    selection = selection or Selection()
    state = State(user_home(), blank=selection.no_mods)
    enabled, choices, off = state.enabled(), state.choices(), state.off
    if selection.recorded is not None:
        choices = dict(selection.recorded)
        enabled = [id for id in enabled if id in choices]
        off = [name for name in off if ":" not in name]
    disabled = {*selection.disabled, *selection.switched_off, *off}
    found = discover(selection.plugins, disabled)
    # A replay may bring back stock and pack content, but no outside Python that was switched off.
    outside = {plugin.source.name for plugin in found.plugins if not plugin.source.stock}
    disabled |= {id for id in state.off if id.partition(":")[0] in outside}
    base = _base(found)
    discovery = Discovery(state, base.versions)
    for path in selection.mods:
        if not os.path.lexists(path):
            raise UsageError(f"--mod takes a pack's folder or zip, and there is none at {path}")
    given = [discovery.read(path, "given") for path in selection.mods]
    lineup = discovery.select(enabled, given, choices, disabled)

    # Content whose Python fails is switched off, and then so is all that needs it.
    broken: list[Fault] = []
    while True:
        catalog = base.catalog(lineup, disabled | {fault.source for fault in broken})
        moved = {catalog.renamed[id] for id in state.off if id in catalog.renamed} - disabled
        if moved := {id for id in moved if id.partition(":")[0] in outside}:
            disabled |= moved
            continue
        optional = {it.name: it.optional if it.pack else None for it in catalog.sources}
        declared = Declared(catalog.hooks, optional, tuple(SPECS))
        if _drop_mistaken(found, declared):
            base = _base(found)
            continue
        wiring = Wiring(found.plugins, catalog.all, declared)
        for content in catalog.content.values():
            wiring.add_content(content)
        if not wiring.faults:
            break
        broken += wiring.faults

    known = {*catalog.all, *catalog.off, *base.versions, *enabled, *(each.id for each in given)}
    known |= catalog.renamed.keys()
    # There is no telling which ids a source has that is not loaded.
    unseen = known - {source.name for source in catalog.sources}
    for name in selection.disabled:
        if (
            name not in known
            and name.partition(":")[0] not in unseen
            and name not in discovery.ids()
        ):
            hint = did_you_mean(name, {*known, *discovery.ids()})
            raise UsageError(f"There is no '{name}' to disable.{hint}")
    running = [plugin for plugin in found.plugins if plugin.source in catalog.sources]
    for plugin in running:
        wiring.add_general(plugin.source.name)
    blueprint = Blueprint(
        content=catalog.content,
        off=catalog.off | {fault.source: "it failed to load" for fault in broken},
        absent=catalog.absent_ids,
        renamed=catalog.renamed,
        listeners=wiring.listeners(),
        scripts=wiring.scripts,
        packs=frozenset(source.name for source in catalog.sources if source.pack),
        stock=frozenset(source.name for source in catalog.sources if source.stock),
        script_verbs={
            name: verb for plugin in running for name, verb in plugin.added.script_verbs.items()
        },
        fields={name: it for each in found.plugins for name, it in each.added.fields.items()}
        | catalog.fields
        | dict.fromkeys(catalog.absent_fields, Field()),
        hooks=declared,
        requires={source.name: source.requires for source in catalog.sources},
        extensions=extensions(catalog.sources, catalog.content),
        faults=(*found.faults, *catalog.faults, *broken),
        restyle=catalog.restyle,
        blame=functools.partial(mistuned, catalog),
    )
    garbage.loaded()
    return Library(
        blueprint=blueprint,
        catalog=catalog,
        kinds=dict(base.kinds),
        verbs=dict(base.verbs),
        warnings=(
            *state.warnings,
            *catalog.warnings,
            *lint_content(catalog, {**FIELDS, **blueprint.fields}),
            *dict.fromkeys((*wiring.warnings, *wiring.deaf(blueprint.listeners))),
        ),
        disabled=tuple(sorted({catalog.renamed.get(it, it) for it in disabled})),
        packs={it.name: lineup.packs[it.name] for it in catalog.sources if it.pack},
        plugins=tuple(running),
        indexes={id: state.download(it.root, it.hash).source for id, it in lineup.packs.items()},
    )


def _drop_mistaken(found: FoundPlugins, declared: Declared) -> bool:
    """Fail the first plugin that misspells a hook, which shows only once all are declared."""
    for plugin in (it for it in found.plugins if it.source.name in declared.optional):
        try:
            implementations(plugin.module, plugin.source.name, declared)
        except FaultError as error:
            found.plugins = [it for it in found.plugins if it is not plugin]
            found.faults.append(error.fault)
            found.absent.add(plugin.source.name)
            return True
    return False


def _base(found: FoundPlugins) -> Base:
    added = [plugin.added for plugin in found.plugins]
    return Base(
        sources=tuple(plugin.source for plugin in found.plugins),
        kinds=CORE_KINDS | {name: it for each in added for name, it in each.kinds.items()},
        verbs={name: it for each in added for name, it in each.verbs.items()},
        fields={*FIELDS, *(name for each in added for name in each.fields)},
        failed=found.absent,
    )


def _digest(plugin: Plugin) -> str:
    source, main = plugin.source, Path(plugin.module.__file__ or "").resolve()
    beside = [file.with_suffix(".py") for file in source.files]
    package = files_under(source.root, ".py") if main.stem == "__init__" else []
    digest = hashlib.sha256()
    for file in dict.fromkeys((main, *package, *source.files, *beside)):
        with contextlib.suppress(OSError):
            # A checkout on Windows may have other line ends, and plays the same.
            digest.update(file.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()
