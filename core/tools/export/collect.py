"""What the hook collects. It goes by rules, so that new files and dependencies need no list."""

import importlib.util
import py_compile
import re
import shutil
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from prismcade.core.hooks import PROJECT
from prismcade.core.modding.plugin_files import files_under
from prismcade.core.modding.plugins import ROOT
from prismcade.core.tools.export import dependencies

#: Every Linux desktop has these. A copy from the build machine would be found first, and break the
#: player's graphics drivers, which need their own system's.
SYSTEM_LIBRARIES = re.compile(
    r"lib(stdc\+\+|gcc_s|z|X\w+|xcb[\w-]*|xkbcommon[\w-]*|wayland[\w-]*|E?GL\w*|OpenGL|drm\w*|gbm"
    r"|vulkan|asound|pulse[\w-]*|udev|dbus-1|fontconfig)\.so"
)
#: So do these, in these versions, and the system's get security updates. Those that came with
#: Python and not with the system may be of any version, and so go in.
_IF_THE_SYSTEMS = re.compile(
    r"(/usr)?/lib(64)?/.*lib((ssl|crypto)\.so\.3|lzma\.so\.5|(expat|uuid|zstd)\.so\.1)"
)
#: Light modules that a plugin which is given to the built program later may well import.
_FOR_PLUGINS = (
    *("array", "bisect", "cmath", "colorsys", "csv", "dataclasses", "decimal", "fractions"),
    *("graphlib", "heapq", "random", "statistics", "string"),
)
#: These have hooks of their own, and much data that is never read.
_HOOKED = ("numpy", "pygame-ce")
_CODE = (".py", ".pyi", ".pyc", ".typed", ".so", ".pyd", ".dll", ".dylib", ".c", ".h", ".pth")
_FONTS = (".ttf", ".otf", ".ttc")
_NOT_IN_THE_PACKAGE = ("benchmarks", "build", "dist", "docs", "exported", "scripts", "tests")


class Part(NamedTuple):
    files: dict[Path, Path]
    """By their places in the program."""
    modules: set[str]


def package_files() -> list[Path]:
    """Those that a program needs, of a checkout or of an installed wheel."""
    folders = (it for it in ROOT.glob("*/__init__.py") if it.parent.name not in _NOT_IN_THE_PACKAGE)
    inner = (file for it in folders for file in files_under(it.parent))
    return [
        it
        for it in (*ROOT.glob("*.py"), *inner)
        if it.suffix not in (".c", ".h") and not it.is_relative_to(Path(__file__).parent)
    ]


def _work_folder(name: str) -> Path:
    from PyInstaller.config import CONF

    shutil.rmtree(folder := Path(CONF["workpath"], name), ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def stand_in() -> Path:
    """A folder in which PyInstaller finds what a script imports. The rest is not there to be
    analysed, since `package` does that far sooner."""
    (folder := _work_folder("stand-in") / PROJECT).mkdir()
    for file in ROOT.glob("*.py"):
        shutil.copyfile(file, folder / file.name)
    return folder.parent


def package() -> Part:
    """All of it as files, with bytecode that stays good wherever and whenever it is unzipped."""
    files = {PROJECT / it.relative_to(ROOT): it for it in package_files()}
    sources, work = {to: it for to, it in files.items() if it.suffix == ".py"}, _work_folder("pyc")
    for to, file in sources.items():
        cached = to.parent / "__pycache__" / f"{to.stem}.{sys.implementation.cache_tag}.pyc"
        files[cached] = work / cached
        py_compile.compile(
            str(file),
            str(work / cached),
            to.as_posix(),
            doraise=True,
            optimize=0,
            invalidation_mode=py_compile.PycInvalidationMode.CHECKED_HASH,
        )
    return Part(files, foreign_modules(sources.values()) | {*_FOR_PLUGINS})


def foreign_modules(files: Iterable[Path], own: Iterable[str] = ()) -> set[str]:
    """What some files import from outside Prismcade, and this Python has."""
    inside = {PROJECT, "__future__", *own}
    named = (it for it in dependencies.imported_by(files) if dependencies.top(it) not in inside)
    return set(filter(_exists, named))


def _exists(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except Exception:  # Its parent is imported to find it, and may fail in any way.
        return False


def libraries() -> Part:
    """The data of Prismcade's dependencies, such as fonts, and the metadata that has versions."""
    direct = {canonicalize_name(it.name) for it in dependencies.ours()}
    files = _metadata(metadata.distribution(PROJECT))
    for name, distribution in dependencies.behind().items():
        if name in direct:
            files |= _metadata(distribution) | ({} if name in _HOOKED else data_of(distribution))
    # A package of fonts holds a whole family, of which the source names the few that it uses.
    source = b"".join(it.read_bytes() for it in package_files() if it.suffix == ".py")
    files = {
        to: it for to, it in files.items() if it.suffix not in _FONTS or it.name.encode() in source
    }
    return Part(files, {module for module, by in dependencies.owners().items() if by & direct})


def data_of(distribution: metadata.Distribution) -> dict[Path, Path]:
    """What it keeps in its packages besides code."""
    return {
        name: file
        for name, file in dependencies.files_of(distribution).items()
        if name.parts[0].isidentifier() and name.suffix not in _CODE
    }


def _metadata(distribution: metadata.Distribution, *more: str) -> dict[Path, Path]:
    return {
        name: file
        for name, file in dependencies.files_of(distribution).items()
        if name.parent.suffix == ".dist-info" and name.name in ("METADATA", *more)
    }


def installed_plugins() -> Part:
    """Each as its files, since content lies beside its code, and with its entry point."""
    files: dict[Path, Path] = {}
    names = set()
    for entry in metadata.entry_points(group=PROJECT):
        names.add(name := dependencies.top(entry.module))
        if not (entry.dist and (spec := importlib.util.find_spec(name)) and spec.origin):
            continue
        main = Path(spec.origin)
        if spec.submodule_search_locations:
            files |= {it.relative_to(main.parents[1]): it for it in files_under(main.parent)}
        else:
            files |= {Path(it.name): it for it in main.parent.glob(f"{name}.*") if it.is_file()}
        files |= _metadata(entry.dist, "entry_points.txt")
    return Part(files, foreign_modules(files.values(), names))


def leave_out_system_libraries() -> None:
    """PyInstaller gives a hook no other say in which libraries follow a binary."""
    from PyInstaller.depend import dylib

    usual = dylib.include_library

    def include(path: str) -> bool:
        left = SYSTEM_LIBRARIES.match(Path(path).name) or _IF_THE_SYSTEMS.fullmatch(path)
        return not left and bool(usual(path))

    dylib.include_library = include
