"""Finds and imports Python plugins: the stock ones, installed ones, and single files."""

from __future__ import annotations

import hashlib
import importlib
import pkgutil
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

import attrs

from prismcade.core.content.files import read_text
from prismcade.core.content.source import Source
from prismcade.core.errors import CONTAINED, Fault, UsageError, UserError, fault_from
from prismcade.core.hooks import PROJECT
from prismcade.core.modding.implementations import implementations
from prismcade.core.modding.registry import Registered, Registry, registered
from prismcade.core.sim.model.blueprint import STOCK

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
        if self.module.__file__ and path.resolve() == Path(self.module.__file__).resolve():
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
    given = [(path, _file_plugin(path)) for path in dict.fromkeys(it.resolve() for it in files)]
    for entry in sorted(entry_points(group=PROJECT), key=lambda entry: entry.name):
        # An author's working copy takes the place of the one that is installed.
        if all(name != namespace(entry.name) for _, name in given):
            load = partial(importlib.import_module, entry.module)
            yield namespace(entry.name), entry.value, entry.dist.version if entry.dist else "", load
    for path, name in given:
        yield name, str(path), "", partial(import_file, path)


def _file_plugin(path: Path) -> str:
    if not path.is_file() or path.suffix != ".py":
        raise UsageError(f"--plugin takes a Python file, and there is none at {path}")
    return namespace(path.parent.name if path.stem == "__init__" else path.stem)


def namespace(name: str) -> str:
    """The namespace that a file's or an entry point's name stands for."""
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    return plain if re.match(r"[a-z]", plain) else f"plugin_{plain}".rstrip("_")


def import_file(path: Path) -> ModuleType:
    """Run a file as a fresh module, from its source, so that an edit always counts."""
    digest = hashlib.sha256(str(path).encode("utf-8", "replace")).hexdigest()[:8]
    module = ModuleType(f"_{PROJECT}_file_{namespace(path.stem)}_{digest}")
    module.__file__ = str(path)
    if path.stem == "__init__":
        module.__package__, module.__path__ = module.__name__, [str(path.parent)]
        for stale in [name for name in sys.modules if name.startswith(f"{module.__name__}.")]:
            del sys.modules[stale]
    sys.modules[module.__name__] = module
    exec(compile(read_text(path), str(path), "exec", dont_inherit=True), module.__dict__)
    return module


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
    for found in implementations(module, name):
        if found.hook == "register":
            found.function(*[registry for _ in found.arguments])
    added = registered(registry)
    return Plugin(module, added, attrs.evolve(added.source, stock=stock, version=version))
