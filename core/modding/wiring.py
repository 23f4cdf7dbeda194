"""Registers each piece of content, and each general plugin, with a pluggy manager of their own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import pluggy

from prismcade.core import hooks
from prismcade.core.content import tuning
from prismcade.core.declared import Declared
from prismcade.core.errors import CONTAINED, Fault, FaultError, UserError, did_you_mean, fault_from
from prismcade.core.modding.implementations import (
    Implementation,
    implementations,
    stranded,
    unmarked,
)
from prismcade.core.modding.lint_scripts import lint_scripts
from prismcade.core.modding.plugins import Plugin
from prismcade.core.sim.model.blueprint import Author, Listener, verb_author
from prismcade.core.sim.model.definitions import Body, Content, Gear, Script, Verb


class _Piece:
    """One pluggy plugin, gathered from a piece's verbs, its Python file and its parents'."""

    def __init__(self, content: str, parts: list[tuple[Implementation, Author]]) -> None:
        self.content = content
        self.parts = {f"part_{at:04}": part for at, part in enumerate(parts)}
        vars(self).update({name: found.function for name, (found, _) in self.parts.items()})

    def __dir__(self) -> Iterable[str]:
        return self.parts


_STOCK_CODE = f"{hooks.PROJECT}.plugins."
#: Stock content that no patch reaches is the same object in each load, and is wired only once.
_stock: WeakKeyDictionary[Content, tuple[_Piece, tuple[Script, Author] | None]] = (
    WeakKeyDictionary()
)


class _Manager(pluggy.PluginManager):
    """Lets one plugin implement a hook several times, as a piece with several verbs does."""

    def parse_hookimpl_opts(self, plugin: Any, name: str) -> Any:
        found = plugin.parts[name][0]
        return {**found.options, "specname": found.hook}


def _try_cards(verb: Verb, gear: Gear) -> None:
    """A verb that cannot describe itself fails now, rather than the rule that deals the cards."""
    for rank in range(1, gear.max_rank + 1) if type(verb).describe is not Verb.describe else ():
        lines = verb.describe(rank)
        if not isinstance(lines, list | tuple) or not all(isinstance(it, str) for it in lines):
            error = TypeError(f"describe() must return a list of strings, not {lines!r}")
            raise FaultError(fault_from(gear.id, error, verb.describe))


class Wiring:
    """The code behind a catalog. What fails is left out and named in `faults`."""

    def __init__(
        self, plugins: Iterable[Plugin], everything: Mapping[str, Content], declared: Declared
    ) -> None:
        self._declared = declared
        self._pieces: list[_Piece] = []
        self._manager = _Manager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self.scripts: dict[str, tuple[Script, Author]] = {}
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        self._plugins = {plugin.source.name: plugin for plugin in plugins}
        self._everything = everything
        self._modules: dict[Path, ModuleType] = {}

    def add_content(self, content: Content) -> None:
        if content in _stock:
            piece, script = _stock[content]
            if piece.parts:
                self._pieces.append(piece)
            if script:
                self.scripts[content.id] = script
            return
        try:
            self._add(piece := _Piece(content.id, list(self._parts(content))), content.id)
        except CONTAINED as error:
            self.faults.append(fault_from(content.id, error))
            return
        plugin = self._plugins.get(content.provenance.source)
        if plugin and plugin.source.stock and self._is_all_stock(content):
            _stock[content] = piece, self.scripts.get(content.id)

    def _is_all_stock(self, content: Content) -> bool:
        """Whether no outside plugin has given it a verb."""
        return all(type(it).__module__.startswith(_STOCK_CODE) for _, it in content.verbs)

    def add_general(self, name: str) -> None:
        """Register a plugin's own module, unless that belongs to one of its pieces."""
        module = self._plugins[name].module
        used = [getattr(it.code, "hooks", None) for it in self._plugins[name].source.inline]
        self.warnings += stranded(module, name, used)
        files = {
            code.resolve()
            for content in self._everything.values()
            if content.provenance.source == name and not self._plugins[name].source.stock
            for code in content.provenance.code
            if isinstance(code, Path)
        }
        if not self._plugins[name].source.stock:
            root = self._plugins[name].source.root
            self.warnings += lint_scripts(
                self._plugins[name], {it for it in files if root in it.parents}
            )
        if Path(module.__file__ or "").resolve() not in files:
            self.warnings += unmarked(module, name)
            found = implementations(module, name, self._declared)
            self._add(_Piece("", [(it, Author(name, name)) for it in found]), name)

    def _add(self, piece: _Piece, name: str) -> None:
        """pluggy only checks it, since each registration looks through all that are kept."""
        if not piece.parts:
            return
        try:
            self._manager.register(piece, name)
        finally:
            self._manager.unregister(piece, name)
        self._pieces.append(piece)

    def deaf(self, listeners: Iterable[Listener]) -> list[Fault]:
        """Warnings for what `only` names by an id that its source does not have."""
        sources = {content.provenance.source for content in self._everything.values()}
        known = {label for it in self._everything.values() for label in (it.id, it.kind, *it.tags)}
        known |= {id for it in self._everything.values() for id in it.provenance.old_ids}
        return [
            fault_from(
                listener.author.source,
                UserError(f"@only: nothing is '{label}'.{did_you_mean(label, known)}"),
                listener.function,
            )
            for listener in listeners
            for label in listener.only
            if label.partition(":")[0] in sources and label not in known
        ]

    def listeners(self) -> tuple[Listener, ...]:
        """Every implementation of a run's hooks, in the order of registration."""
        return tuple(
            found.listener(author, piece.content)
            for piece in self._pieces
            for found, author in piece.parts.values()
            if found.hook != "register"
        )

    def _parts(self, content: Content) -> Iterator[tuple[Implementation, Author]]:
        if isinstance(content, Body):
            for name, verb in content.verbs:
                author = verb_author(content, name)
                if isinstance(content, Gear):
                    _try_cards(verb, content)
                found = implementations(verb, content.id, self._declared, author.home)
                yield from ((it, author) for it in found)
        for code in content.provenance.code:
            home = self._writer(content, code)
            packs = content.provenance.packs
            author = Author(content.id, home, packs.get(tuning.KEY) or packs.get("", ""))
            if isinstance(code, Path):
                module = self._module(code, home)
                self.warnings += unmarked(module, content.id)
                code = SimpleNamespace(script=getattr(module, "script", None), hooks=module)
            if code.script is not None:
                self.scripts.setdefault(content.id, (code.script, author))
            if code.hooks is not None:
                found = implementations(code.hooks, content.id, self._declared, home)
                yield from ((it, author) for it in found)

    def _writer(self, content: Content, code: object) -> str:
        """The namespace of the furthest ancestor that has this code."""
        line = (content, *(self._everything[id] for id in content.provenance.parents))
        holders = [
            it for it in line if any(code is own or code == own for own in it.provenance.code)
        ]
        return holders[-1].provenance.source

    def _module(self, path: Path, home: str) -> ModuleType:
        if path not in self._modules:
            self._modules[path] = self._plugins[home].code(path)
        return self._modules[path]
