"""Works out which plugins a `--plugin` path stands for, and imports them without installing."""

import hashlib
import importlib
import importlib.util
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from prismcade.core.content.files import FileError, read_text, read_toml
from prismcade.core.errors import UsageError
from prismcade.core.hooks import PROJECT

_PROJECT_FILE, _INIT = "pyproject.toml", "__init__.py"


@attrs.frozen
class Given:
    """A plugin that is named by its path."""

    name: str
    file: Path
    """A lone file, or its package's `__init__.py`."""
    module: str = ""
    """What its project's entry point imports, if it has one."""
    version: str = ""

    def load(self) -> ModuleType:
        top = self.module.partition(".")[0]
        module = import_file(self.file, top)
        return module if top == self.module else importlib.import_module(self.module)


def given_at(path: Path) -> list[Given]:
    """The plugins of a Python file, a package, or a project with entry points."""
    path = path.resolve()
    if path.is_file() and path.suffix == ".py" and path.name != _INIT:
        return [Given(namespace(path.stem), path)]
    folder = path.parent if path.name in (_INIT, _PROJECT_FILE) and path.is_file() else path
    if path.name != _INIT and (declared := _declared(folder)):
        return declared
    if (file := folder / _INIT).is_file():
        project = folder.parents[folder.parent.name == "src"]
        declared = [it for it in _declared(project, strict=False) if it.file == file]
        return declared or [Given(namespace(folder.name.removeprefix(f"{PROJECT}_")), file)]
    if (folder / "mod.toml").is_file():
        raise UsageError(f"{folder} is a mod pack. Load it with --mod.")
    if folder.is_dir():
        raise UsageError(
            f"--plugin: {folder} has no {_INIT}, and no {_PROJECT_FILE} with an entry point in "
            f"the group '{PROJECT}'. Name the plugin's Python file or its package."
        )
    raise UsageError(f"--plugin takes a Python file or a package, and there is none at {path}")


def _declared(project: Path, strict: bool = True) -> list[Given]:
    """The entry points of a project. Unless `strict`, what is wrong with it is passed over."""
    settings, found = project / _PROJECT_FILE, []
    try:
        data = read_toml(settings) if settings.is_file() else {}
    except FileError as error:
        if strict:
            raise UsageError(f"--plugin: {error}") from None
        return []
    about = _table(data, "project")
    for name, target in sorted(_table(_table(about, "entry-points"), PROJECT).items()):
        module = str(target).partition(":")[0].strip()
        top = module.partition(".")[0]
        files = (
            root / it
            for root in (project, project / "src")
            for it in (f"{top}/{_INIT}", f"{top}.py")
        )
        if top.isidentifier() and (file := next(filter(Path.is_file, files), None)):
            found.append(Given(namespace(name), file, module, str(about.get("version", ""))))
        elif strict:
            raise UsageError(f"--plugin: {settings} names '{module}', which is not beside it.")
    return found


def _table(data: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := data.get(key), dict) else {}


def namespace(name: str) -> str:
    """The namespace that a file's or an entry point's name stands for."""
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    return plain if re.match(r"[a-z]", plain) else f"plugin_{plain}".rstrip("_")


def import_file(path: Path, name: str = "") -> ModuleType:
    """Run a file as a fresh module, from its source, so that an edit always counts."""
    digest = hashlib.sha256(str(path).encode("utf-8", "replace")).hexdigest()[:8]
    name = name or f"_{PROJECT}_file_{namespace(path.stem)}_{digest}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    for stale in [it for it in sys.modules if it.startswith(f"{name}.")]:
        del sys.modules[stale]
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    exec(compile(read_text(path), str(path), "exec", dont_inherit=True), module.__dict__)
    return module
