"""Loads a pack with only what it declares, as a stranger's machine would."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import attrs

from prismcade.core.content.renames import advice
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import SettingValue
from prismcade.core.disk.files import user_home
from prismcade.core.errors import Fault, UsageError, UserError, nearest
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.modding.lua.files import AbsentPack, ModFiles, split_module
from prismcade.core.modding.packs.discovery import Discovery
from prismcade.core.modding.packs.manifest import Manifest, PackError, Setting
from prismcade.core.modding.packs.pack import Pack, read_pack
from prismcade.core.modding.packs.state import Choices, State
from prismcade.core.modding.packs.syntax import inexact_powers, syntax_errors
from prismcade.core.modding.packs.unplayable import unplayable
from prismcade.core.modding.plugins import discover
from prismcade.core.tools.check.findings import Findings
from prismcade.core.tools.check.hooks import unknown_hooks
from prismcade.core.tools.check.mentions import quoted, required, unread_lua
from prismcade.core.tools.check.translations import check_translations

_UNDECLARED = "Undeclared dependency"
_UNREAD = (
    "This file is never read: nothing has it as its `script`, and no Lua requires it. "
    "If it is for other packs to require, put it in the folder 'lib'."
)
_NAMESPACE = re.compile(r"'([a-z][a-z0-9_-]*):\w")
_MOST_VARIANTS = 32
_MOST_MODULES = 1000


@attrs.frozen
class Setup:
    """One way of loading the pack."""

    selection: Selection
    library: Library
    when: str = ""


class Loader:
    """`mods` and `plugins` supply dependencies that are not installed. Raises PackError."""

    def __init__(self, path: Path, mods: Collection[Path], plugins: Collection[Path]) -> None:
        self.pack = read_pack(path)
        self._path, self._plugin_files = path, tuple(plugins)
        try:
            self._given = {pack.id: (each, pack) for each in mods for pack in [read_pack(each)]}
        except PackError as error:
            raise UsageError(f"--mod takes a pack that it depends on. {error}") from None
        self._discovery = Discovery(State(user_home()), {})
        found = discover(plugins)
        self._stock = {it.source.name for it in found.plugins if it.source.stock}
        self._plugins = {it.source.name for it in found.plugins} - self._stock | found.absent

    def load(self) -> Library:
        return load_library(self._select(self.pack.manifest.requires, self.pack.manifest.optional))

    def validate(self, findings: Findings) -> list[Setup]:
        """Note all that shows without playing. Gives the setups that are fit to play."""
        manifest = self.pack.manifest
        there = self._known() | self._stock
        findings.not_found = [name for name in manifest.optional if name not in there]
        selections = {self._select(manifest.requires, manifest.optional): ""}
        selections.setdefault(self._select(manifest.requires), "without its optional packs")
        setups = [self._load(selection, when, findings) for selection, when in selections.items()]
        if setups[0]:
            self.pack = setups[0].library.packs[self.pack.id]
            for fault in unplayable(self.pack, setups[0].library.catalog):
                findings.error(fault)
            for fault in _outdated(self.pack, setups[0].library):
                findings.warn(self.pack.relabel(fault))
            for name, value in list(_other_values(manifest))[:_MOST_VARIANTS]:
                chosen = {self.pack.id: Choices(settings={name: value})}
                selection = attrs.evolve(setups[0].selection, recorded=chosen)
                self._load(selection, f"with the setting {name} = {shown(value)}", findings)
            self._find_missing_modules(setups[0].library, findings)
        self._find_undeclared(findings)
        for fault in unknown_hooks(self.pack, setups[0].library) if setups[0] else ():
            findings.error(self.explain(self.pack.relabel(fault)))
        for fault in syntax_errors(self.pack):
            findings.error(self.pack.relabel(fault))
        check_translations(self.pack, findings)
        for fault in inexact_powers(self.pack):
            findings.warn(self.pack.relabel(fault))
        for path in () if findings.errors else unread_lua(self.pack):
            findings.warn(self.pack.relabel(Fault(self.pack.id, str(path), 0, _UNREAD)))
        return [setup for setup in setups if setup]

    def explain(self, fault: Fault) -> Fault:
        """Give a fault its full path, and name the cause if that is a pack that was left out."""
        pack = self.pack
        if fault.source == pack.id and fault.file in pack.files:
            fault = attrs.evolve(fault, file=str(pack.origin / fault.file))
        named = _NAMESPACE.search(fault.message.partition("Did you mean")[0])
        if fault.message.startswith("module '"):
            return fault
        if not named or fault.source != pack.id or named[1] in self._declared():
            return fault
        if named[1] not in self._known() and nearest(named[1], self._declared()):
            return fault  # Only a slip of the keys.
        return attrs.evolve(fault, message=f"{_undeclared(named[1])} ({fault.message})")

    def _known(self) -> set[str]:
        return {*self._discovery.ids(), *self._given, *self._plugins}

    def _declared(self) -> set[str]:
        manifest = self.pack.manifest
        return {manifest.id, *manifest.requires, *manifest.optional, *self._stock}

    def _select(self, *wanted: Mapping[str, str]) -> Selection:
        names = [self.pack.id, *(name for each in wanted for name in each)]
        paths = [self._path]
        for name in names:
            if name != self.pack.id and (found := self._find(name)):
                paths.append(found[0])
                requires = found[1].manifest.requires if found[1] else ()
                names += [other for other in requires if other not in names]
        return Selection(
            mods=tuple(paths),
            plugins=self._plugin_files,
            switched_off=tuple(sorted(self._plugins.difference(names))),
            no_mods=True,
        )

    def _find(self, name: str) -> tuple[Path, Pack | None] | None:
        if name in self._given:
            return self._given[name]
        found = self._discovery.find(name)
        return (found.path, found.pack) if found else None

    def _load(self, selection: Selection, when: str, findings: Findings) -> Setup | None:
        library, id = load_library(selection), self.pack.id
        for fault in library.faults:
            findings.error(self.explain(fault), when)
        for warning in library.warnings:
            if _UNDECLARED in warning.message and warning.source == id:
                findings.error(warning, when)
            elif warning.source == id:
                findings.warn(warning, when)
        if id not in library.packs and not library.faults:
            findings.error(Fault(id, "", 0, "It did not load: what it requires is off."), when)
        return Setup(selection, library, when) if id in library.packs else None

    def _find_missing_modules(self, library: Library, findings: Findings) -> None:
        """A `require` from another pack that must fail, also on a line that no bot will reach."""
        sources, id = library.catalog.sources, self.pack.id
        files = ModFiles(next(it for it in sources if it.name == id), sources)
        named = (it for it in required(self.pack) if split_module(it.text)[0])
        for mention in itertools.islice(named, _MOST_MODULES):
            try:
                files.find(mention.text)
            except AbsentPack:
                continue
            except UserError as error:
                fault = Fault(id, mention.file, mention.line, str(error))
                findings.error(self.pack.relabel(fault))

    def _find_undeclared(self, findings: Findings) -> None:
        """An id of a known pack or plugin, also on a line that no bot will reach."""
        others = self._known() - self._declared()
        for mention in (*quoted(self.pack, "lua"), *quoted(self.pack, "toml")):
            name = re.fullmatch(r"([\w-]+):[\w.-]+", mention.text)
            if name and name[1] in others:
                others.remove(name[1])
                fault = Fault(self.pack.id, mention.file, mention.line, _undeclared(name[1]))
                findings.error(self.pack.relabel(fault))


def _undeclared(name: str) -> str:
    return f"{_UNDECLARED}: add '{name}' to requires or optional in mod.toml."


def _outdated(pack: Pack, library: Library) -> Iterator[Fault]:
    """Where it writes an old name. In Lua, that is any string that could mean nothing else."""
    catalog = library.catalog
    yield from (fault for fault in catalog.outdated if fault.source == pack.id)
    live = {label for it in catalog.all.values() for label in (it.id, it.kind, *it.tags)}
    homes = ["", f"{pack.id}:", *(f"{it.name}:" for it in catalog.sources if it.stock)]
    for mention in quoted(pack, "lua") if catalog.renamed else ():
        spellings = [home + mention.text for home in homes]
        id = next(filter(None, map(catalog.renamed.get, spellings)), "")
        if id and live.isdisjoint(spellings):
            yield Fault(pack.id, mention.file, mention.line, advice(mention.text, id))


def _other_values(manifest: Manifest) -> Iterator[tuple[str, SettingValue]]:
    """What a player might choose in place of each default: the choices, or else the ends."""
    for name, setting in manifest.settings.items():
        yield from ((name, value) for value in _ends(setting) if value != setting.default)


def _ends(setting: Setting) -> list[SettingValue]:
    if isinstance(setting.default, bool):
        return [False, True]
    return [*setting.choices] or [end for end in (setting.min, setting.max) if end is not None]
