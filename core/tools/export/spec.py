"""The build, as it runs in PyInstaller's process."""

import gc
import pkgutil
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from prismcade.core.exported import FOLDER
from prismcade.core.hooks import PROJECT
from prismcade.core.tools.export import collect, dependencies, hook_dirs

#: The GPL covers these, and would cover the program with them.
_COPYLEFT_MODULES, _COPYLEFT_FILES = ("readline", "_gdbm", "_dbm"), ("freesansbold.ttf",)
#: Libraries import these for features that no game uses. They only cost time and room.
_UNUSED = (
    *("curses", "doctest", "lib2to3", "pdb", "pydoc", "pydoc_data", "sqlite3", "tkinter"),
    *("unittest", "xmlrpc", "distutils", "numpy.distutils", "numpy.f2py", "numpy.testing"),
    *("pygame.camera", "pygame.docs", "pygame.examples", "pygame.midi", "pygame.tests"),
    *("pygame.ftfont", "pygame.freetype", "pygame._freetype", "pydantic.mypy", "pydantic.v1"),
    *(f"lupa.lua{it}" for it in ("51", "52", "53", "55", "jit20", "jit21")),
)
#: Under these names, the work folder holds what the build is made from.
SCRIPT, OWN, ICO = "main.py", FOLDER.name, "icon.ico"

Entry = tuple[str, str, str]
"""A file's place in the program or a module's name, where it comes from, and its kind."""


def excluded(modules: Collection[str]) -> list[str]:
    """What to leave out, given all that the game's own Python imports."""
    needed = dependencies.behind(modules).keys() | {PROJECT}
    strangers = [it for it, by in dependencies.owners().items() if not by & needed]
    # There is no telling what a library that only the game uses may want.
    unused = (
        (*_UNUSED, *_highlighters()) if needed == dependencies.behind().keys() | {PROJECT} else ()
    )
    wanted = [f"{it}." for it in modules]
    return [
        name
        for name in (*_COPYLEFT_MODULES, *unused, *sorted({*strangers} - sys.stdlib_module_names))
        if not any(it.startswith(f"{name}.") for it in wanted)
    ]


def _highlighters() -> list[str]:
    """Help is printed by a library that can colour hundreds of languages."""
    import pygments

    return [
        it.name
        for part in ("formatters", "lexers", "styles")
        for it in pkgutil.iter_modules([f"{pygments.__path__[0]}/{part}"], f"pygments.{part}.")
        if not it.name.endswith((".python", ".special", "._mapping"))
    ]


def build(work: str, name: str, modules: list[str], path: list[str]) -> None:
    from PyInstaller.building.api import COLLECT, EXE, PYZ
    from PyInstaller.building.build_main import Analysis

    gc.disable()  # The analysis makes millions of objects, and frees them without help.
    folder, ours = Path(work), dependencies.behind()
    extra = (it for key, it in dependencies.behind(modules).items() if key not in ours)
    data = [(str(file), str(to.parent)) for it in extra for to, file in collect.data_of(it).items()]
    found = Analysis(
        [str(folder / SCRIPT)],
        pathex=path,
        datas=[(str(folder / OWN), f"{PROJECT}/{OWN}"), *data],
        hiddenimports=modules,
        hookspath=hook_dirs(),
        hooksconfig={PROJECT: {"installed_plugins": False}},
        excludes=excluded(modules),
    )
    datas = _archive_bytecode(found.datas, found.pure)
    archive = PYZ(found.pure)
    archive.dependencies = _stripped(archive.dependencies, folder / "stripped-first")
    program = EXE(
        archive,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=sys.platform != "win32",
        icon=str(folder / ICO) if sys.platform == "win32" else None,
    )
    # Linux finds a wheel's libraries without the links, which many unzippers would break.
    files = [
        (to, file, kind)
        for to, file, kind in (*found.binaries, *datas)
        if Path(to).name not in _COPYLEFT_FILES and (kind != "SYMLINK" or sys.platform != "linux")
    ]
    COLLECT(program, _stripped(files, folder / "stripped"), name=name)


def _archive_bytecode(datas: list[Entry], modules: list[Entry]) -> list[Entry]:
    """Our bytecode takes less than half the room among the modules in the executable."""
    left = []
    for to, file, kind in datas:
        path = Path(to)
        ours = any(path.is_relative_to(Path(PROJECT, it)) for it in ("core", "plugins"))
        if ours and path.suffix == ".py":
            name = ".".join(path.with_suffix("").parts).removesuffix(".__init__")
            modules.append((name, file, "PYMODULE"))
        if not (ours and path.suffix == ".pyc"):
            left.append((to, file, kind))
    return left


def _stripped(files: Iterable[Entry], folder: Path) -> list[Entry]:
    """A Python that was compiled on the spot is mostly debugging data. Wheels are left alone, since
    `strip` ruins some of their libraries."""
    strip = shutil.which("strip") if sys.platform == "linux" else None
    result = []
    for number, (to, file, kind) in enumerate(files):
        python = kind != "DATA" and (to.startswith("libpython") or "lib-dynload" in file)
        if strip and python and b".debug_info" in Path(file).read_bytes():
            folder.mkdir(exist_ok=True)
            copy = str(folder / str(number))
            failed = subprocess.call([strip, "--strip-unneeded", "-o", copy, file])
            file = file if failed else copy
        result.append((to, file, kind))
    return result
