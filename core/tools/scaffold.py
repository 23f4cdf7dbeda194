"""Writes a new plugin or mod pack that works as it is."""

import re
import shutil
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from string import Template
from typing import Literal

from prismcade.core.content.files import read_text
from prismcade.core.content.patches import SELECTORS
from prismcade.core.content.paths import is_junk, system_name, true_name
from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library
from prismcade.core.modding.packs.limits import Tally
from prismcade.core.sim.model.blueprint import STOCK

_TEMPLATES = Path(__file__).with_name("templates")


def new_plugin(folder: Path, kind: Literal["enemy", "boss", "game"], library: Library) -> str:
    """Write an installable package, and return its namespace."""
    name = _name_for(folder, [it.name for it in library.catalog.sources if it.stock])
    package = f"{STOCK}_{name}"
    layout = {
        "pyproject.toml": "plugin/pyproject.toml.in",
        f"{package}/{name}.svg": f"sprites/{kind}.svg",
        f"tests/test_{name}.py": f"{kind}/test.py.in",
    }
    if kind == "game":
        layout |= {
            "README.md": "game/README.md.in",
            f"{package}/__init__.py": "game/__init__.py.in",
            f"{package}/content.toml": "game/content.toml.in",
            f"{package}/rules.py": "game/rules.py.in",
        }
    else:
        layout |= {
            "README.md": "plugin/README.md.in",
            f"{package}/__init__.py": "plugin/__init__.py.in",
            f"{package}/{name}.toml": f"{kind}/piece.toml.in",
            f"{package}/{name}.py": f"{kind}/piece.py.in",
        }
    _create(folder, _filled(layout, name, kind))
    return name


def new_mod(folder: Path, library: Library, more: Mapping[str, str]) -> str:
    """Write a pack, with `more` files beside its own, and return its id."""
    name = _name_for(folder, [it.name for it in library.catalog.sources if not it.pack])
    layout = {
        "mod.toml": "mod/mod.toml.in",
        "README.md": "mod/README.md.in",
        "content/spark.toml": "mod/spark.toml.in",
        "content/overseer.toml": "mod/overseer.toml.in",
        "scripts/overseer.lua": "mod/overseer.lua.in",
        "assets/spark.svg": "sprites/enemy.svg",
        "assets/overseer.svg": "sprites/boss.svg",
    }
    _create(folder, {**_filled(layout, name), **more})
    return name


def _name_for(folder: Path, taken: Collection[str]) -> str:
    """The namespace for a folder: `Forêt noire` gives `foret_noire`."""
    letters = unicodedata.normalize("NFKD", true_name(folder.resolve().name).casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = re.sub(r"[^a-z0-9]+", "_", bare).strip("_")
    name = re.sub(f"^({STOCK}_)+", "", name)[:48].rstrip("_")
    name = name if re.match("[a-z]", name) else f"my_{name or 'content'}"
    if name in taken or name in SELECTORS:
        raise UserError(f"The name '{name}' is taken by Prismcade or a plugin. Choose another.")
    Tally().add((name,), 0)
    return name


def _filled(layout: Mapping[str, str], name: str, kind: str = "") -> dict[str, str]:
    title, dashed = name.replace("_", " ").title(), name.replace("_", "-")
    words = {"name": name, "title": title, "dashed": dashed, "kind": kind}
    return {
        file: Template(read_text(_TEMPLATES / template)).substitute(words)
        for file, template in layout.items()
    }


def _create(folder: Path, files: Mapping[str, str]) -> None:
    """Write all of the files or none, and overwrite nothing."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder that is new or empty.")
    tops = {folder / name.partition("/")[0] for name in files}
    if folder.exists() and any(it in tops or not is_junk(it.name) for it in folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a folder that is new or empty.")
    fresh = not folder.exists()
    try:
        write_files(folder, files)
    except OSError as error:
        for top in [folder] if fresh else tops:
            shutil.rmtree(top, ignore_errors=True)
            if top.is_file():
                top.unlink()
        raise UserError(f"{folder} cannot be written: {error.strerror}.") from None


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = folder / system_name(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
