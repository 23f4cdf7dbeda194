"""Finds and imports Python plugins: the stock ones, installed ones, and those of `--plugin`."""

from __future__ import annotations

import contextlib
import importlib
import pkgutil
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from prismcade.core import exported
from prismcade.core.content.source import Source
from prismcade.core.errors import CONTAINED, Fault, FaultError, UserError, fault_from
from prismcade.core.hooks import PROJECT
from prismcade.core.modding.implementations import implementations
from prismcade.core.modding.packages import Given, given_at, import_file, namespace
from prismcade.core.modding.registry import Registered, Registry, registered
from prismcade.core.sim.model.blueprint import STOCK, Author, Listener
from prismcade.core.wrappers import unwind

#: The installed package, or the checkout.
ROOT = Path(__file__).resolve().parents[2]


@attrs.frozen
class Plugin:
    """A Python plugin whose `register` hook has run."""

    module: ModuleType
    added: Registered
    source: Source

    def code(self, path: Path) -> ModuleType:
        """The module for a Python file beside this plugin's content."""
        with contextlib.suppress(OSError):
            if self.module.__file__ and path.samefile(self.module.__file__):
                return self.module
        package, root = self.module.__package__, self.source.root
        if package and path.is_relative_to(root):
            parts = path.relative_to(root).with_suffix("").parts
            if all(part.isidentifier() for part in parts):
                return importlib.import_module(".".join((package, *parts)))
        return import_file(path)


@attrs.define
class FoundPlugins:
    plugins: list[Plugin] = attrs.field(factory=list)
    faults: list[Fault] = attrs.field(factory=list)
    absent: set[str] = attrs.field(factory=set)
    """Plugins that failed, or were switched off and so never imported."""


def discover(files: Iterable[Path] = (), disabled: Collection[str] = ()) -> FoundPlugins:
    """Load every plugin. One that fails is left out, and named in `faults`."""
    found = FoundPlugins()
    for name, origin, version, load in _candidates(files):
        stock = origin == "stock"
        taken = any(plugin.source.name == name for plugin in found.plugins)
        if name in disabled and not stock:
            found.absent.add(name)
            continue
        try:
            if taken or (not stock and re.fullmatch(f"{STOCK}(_.*)?", name)):
                problem = "is already taken" if taken else "is reserved"
                found.faults.append(Fault(name, origin, 0, f"the name '{name}' {problem}"))
                continue
            found.plugins.append(_register(name, load(), stock, version))
        except CONTAINED as error:
            fault = fault_from(name, error)
            found.faults.append(fault if fault.file else attrs.evolve(fault, file=origin))
            found.absent.add(name)
    return found


def _candidates(files: Iterable[Path]) -> Iterator[tuple[str, str, str, Callable[[], ModuleType]]]:
    """Each plugin's name, origin and version, and what imports it."""
    packages = [it.name for it in pkgutil.iter_modules([str(ROOT / "plugins")]) if it.ispkg]
    for package in sorted(packages, key=lambda name: (name != "kit", name)):
        load = partial(importlib.import_module, f"{PROJECT}.plugins.{package}")
        yield STOCK if package == "kit" else package, "stock", "", load
    given = dict.fromkeys(it for path in files for it in given_at(path))
    for entry in sorted(entry_points(group=PROJECT), key=lambda entry: entry.name):
        # An author's working copy takes the place of the one that is installed.
        if all(it.name != namespace(entry.name) for it in given):
            load = partial(importlib.import_module, entry.module)
            yield namespace(entry.name), entry.value, entry.dist.version if entry.dist else "", load
    built_in = (
        Given(name, exported.FOLDER / file, module, version)
        for name, file, module, version in exported.program().plugins
        if all(it.name != name for it in given)
    )
    for it in (*built_in, *given):
        yield it.name, str(it.file), it.version, it.load


def _call(listener: Listener, function: Callable[..., object], arguments: Any) -> object:
    try:
        return function(*arguments)
    except CONTAINED as error:
        raise FaultError(fault_from(listener.author.source, error, listener.function)) from None


def _register(name: str, module: ModuleType, stock: bool, version: str) -> Plugin:
    if not module.__file__:
        raise UserError(f"{module.__name__} is not a module with a file")
    file = Path(module.__file__).resolve()
    registry = Registry(name, file.parent)
    if stock:
        registry.content(".")
        registry.assets(ROOT / "assets" / "sprites" / name)
        if (sounds := ROOT / "assets" / "sounds" / name).is_dir():
            registry.content(sounds)
    elif file.with_suffix(".toml").is_file():
        registry.content(file.with_suffix(".toml"))
    found = [it for it in implementations(module, name) if it.hook == "register"]
    listeners = [it.listener(Author(name, name)) for it in found]
    left = [
        (it, _call(it, it.call, it.pick((None, registry, None))))
        for it in sorted(listeners, key=lambda it: it.order if it.call is not it.function else 0)
    ]
    unwind(left, _call)
    added = registered(registry)
    return Plugin(module, added, attrs.evolve(added.source, stock=stock, version=version))
