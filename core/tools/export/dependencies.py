"""What some Python needs: the modules that it imports, and the distributions behind them."""

import ast
import contextlib
import functools
import re
import tomllib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from prismcade.core.content.files import FileError, read_text
from prismcade.core.hooks import PROJECT
from prismcade.core.modding.plugins import ROOT

_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["']([\w.]+)["']""")


def imported_by(files: Iterable[Path]) -> set[str]:
    """Every absolute import, in functions too. `from a import b` gives `a.b`, which may be none."""
    found: set[str] = set()
    for file in (it for it in files if it.suffix == ".py"):
        with contextlib.suppress(FileError, SyntaxError, ValueError):
            found.update(_BY_NAME.findall(text := read_text(file)))
            for node in _statements(ast.parse(text)):
                match node:
                    case ast.Import(names):
                        found.update(it.name for it in names)
                    case ast.ImportFrom(str(module), names, 0):
                        found.update((module, *(f"{module}.{it.name}" for it in names)))
    return {it for it in found if all(map(str.isidentifier, it.split(".")))}


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def top(module: str) -> str:
    return module.partition(".")[0]


@functools.cache
def owners() -> dict[str, set[str]]:
    """The distributions that provide each installed top-level module."""
    found = metadata.packages_distributions().items()
    return {
        module: {canonicalize_name(it) for it in names if it}
        for module, names in found
        if module.isidentifier() and module != "__pycache__"
    }


def ours() -> list[Requirement]:
    """Prismcade's own. An editable install's metadata may be older than the checkout."""
    if (project := ROOT / "pyproject.toml").is_file():
        return [*map(Requirement, tomllib.loads(read_text(project))["project"]["dependencies"])]
    return _required(metadata.distribution(PROJECT), ())


def behind(modules: Iterable[str] = ()) -> dict[str, metadata.Distribution]:
    """What Prismcade requires, what provides some modules, and all that those require."""
    return _behind(frozenset(name for it in modules for name in owners().get(top(it), ())))


@functools.cache
def _behind(names: frozenset[str]) -> dict[str, metadata.Distribution]:
    wanted = [*ours(), *map(Requirement, sorted(names))]
    found: dict[str, metadata.Distribution] = {}
    seen = set()
    for it in wanted:
        name = canonicalize_name(it.name)
        if name != PROJECT and (key := (name, *sorted(it.extras))) not in seen:
            seen.add(key)
            with contextlib.suppress(metadata.PackageNotFoundError):
                found[name] = metadata.distribution(name)
                wanted += _required(found[name], it.extras)
    return found


def _required(distribution: metadata.Distribution, extras: Iterable[str]) -> list[Requirement]:
    every = map(Requirement, distribution.requires or ())
    cases = [{"extra": it} for it in ("", *extras)]
    return [it for it in every if not it.marker or any(map(it.marker.evaluate, cases))]


def files_of(distribution: metadata.Distribution) -> dict[Path, Path]:
    """Those that it has in site-packages, by their paths from there."""
    listed = (it for it in distribution.files or () if ".." not in it.parts)
    found = {Path(it): Path(str(it.locate())) for it in listed if "__pycache__" not in it.parts}
    return {name: file for name, file in found.items() if file.is_file()}
