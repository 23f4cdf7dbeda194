"""An export from start to end."""

import contextlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from prismcade.core.disk.files import discard
from prismcade.core.errors import UserError
from prismcade.core.exported import ICON, Program
from prismcade.core.tools.export import collect, dependencies, icon, licences, spec
from prismcade.core.tools.export.contents import Contents, gather
from prismcade.core.tools.export.destination import Destination, size_of

_EXTRA = {"PyInstaller": "pyinstaller", "spdx": "spdx"}
_STEPS = (
    "Gathering the game's files",
    "Building the program, which takes a minute or so",
    "Adding the licences",
    "Trying the program",
    "Making the zip",
)


class Made(NamedTuple):
    folder: Path
    zip: Path
    executable: Path
    size: int


def check_tools() -> None:
    """Raises UserError, with the cure, if no build can be made here."""
    if missing := [it for module, it in _EXTRA.items() if not importlib.util.find_spec(module)]:
        raise UserError(
            "Exporting needs PyInstaller and its licence texts, which are the extra "
            f"prismcade[export]. Run: {sys.executable} -m pip install {' '.join(missing)}"
        )
    if sys.platform == "linux" and not all(map(shutil.which, ("objdump", "objcopy", "ldd"))):
        raise UserError("PyInstaller needs objdump, objcopy and ldd. Install the package binutils.")


def export(contents: Contents, out: Path, picture: Path | None, tell: Callable[[str], Any]) -> Made:
    """`tell` hears of each step, as `1/5 Words`, and of warnings. Raises UserError or OSError."""
    destination = Destination(out, contents.name)
    destination.check()
    for folder in contents.folders:
        if destination.out.is_relative_to(folder.resolve()):
            raise UserError(f"--out lies in {folder}, which goes into the program. Give another.")
    steps = (f"{number}/{len(_STEPS)} {it}" for number, it in enumerate(_STEPS, 1))
    work = Path(tempfile.mkdtemp(prefix="prismcade-export-")).resolve()
    try:
        tell(next(steps))
        program = gather(contents, work / spec.OWN, but=destination.folder)
        drawn = icon.draw_icon(contents, picture)
        (work / spec.OWN / ICON).write_bytes(icon.as_png(drawn))
        (work / spec.ICO).write_bytes(icon.as_ico(drawn))
        own = [dependencies.top(it.module) for it in contents.plugins]
        modules = sorted(collect.foreign_modules((work / spec.OWN).glob("plugins/**/*.py"), own))
        tell(next(steps))
        built = freeze(work, program.name, modules)
        tell(next(steps))
        for name in licences.write(built, [*modules, *own]):
            tell(f"Warning: no licence is known for {name}. Add it before you hand the game out.")
        tell(next(steps))
        executable = program.name + ".exe" * (sys.platform == "win32")
        try_out(built / executable, program, work)
        tell(next(steps))
        size = size_of(built)
        destination.fill(built)
    finally:
        discard(work)
    return Made(destination.folder, destination.zip, destination.folder / executable, size)


def freeze(work: Path, name: str, modules: list[str]) -> Path:
    """Run PyInstaller, and return the folder that it made."""
    (work / spec.SCRIPT).write_text("from prismcade.cli import main\n\nmain()\n")
    # A plugin may have added to the path. The first entry is only where the command was typed.
    path = [it for it in sys.path if os.path.isdir(it) and not Path(it).samefile(".")]  # noqa: PTH112
    arguments = ascii((str(work), name, modules, [it for it in path if not _is_pythons(it)]))
    (work / "game.spec").write_text(f"from {spec.__name__} import build\n\nbuild{arguments}\n")
    command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level=WARN", "game.spec"]
    status, output = _call(command, work, PYINSTALLER_CONFIG_DIR=str(work / "cache"))
    if "PythonLibraryNotFoundError" in output or "without a shared library" in output:
        raise UserError(
            "This Python has no shared library, so no program can be made of it. On Debian, "
            f"install libpython3.{sys.version_info.minor}; or use one built with --enable-shared."
        )
    if status:
        raise UserError(f"Nothing was exported, since PyInstaller failed:\n{_tail(output)}")
    return work / "dist" / name


def _is_pythons(folder: str) -> bool:
    return any(Path(folder).is_relative_to(it) for it in (sys.prefix, sys.base_prefix))


def try_out(executable: Path, program: Program, work: Path) -> None:
    """Load everything and play a moment, so that the author hears of a fault before a player."""
    words = ["sim", "--seconds", "1"] if program.mode else ["list", "--kind", "mode"]
    # Some systems run nothing from the temporary folder.
    with contextlib.suppress(PermissionError):
        status, output = _call([str(executable), *words], work, PRISMCADE_HOME=str(work / "home"))
        if status:
            raise UserError(f"Nothing was exported, since the program fails:\n{_tail(output)}")


def _call(command: Sequence[str], folder: Path, **environment: str) -> tuple[int, str]:
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    output = done.stdout.decode(errors="replace").strip()
    return done.returncode, output or f"It ended with the status {done.returncode}."


def _tail(output: str) -> str:
    return "\n".join(output.splitlines()[-12:])
