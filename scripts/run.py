"""Sets Prismcade up in a virtual environment of its own, then plays or tests it.

python scripts/run.py play [GAME [FLAGS]]   open the launcher, or one game
python scripts/run.py test [PYTEST FLAGS]   run ruff, mypy, import-linter and pytest
python scripts/run.py benchmark [FLAGS]     run the benchmarks
python scripts/run.py COMMAND [FLAGS]       any other `prismcade` command, such as `sim`
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SOURCE = (*(it.name for it in ROOT.glob("*.py")), "py.typed", "core", "plugins")


def call(*arguments: object, cwd: Path | None = None) -> int:
    """Run the environment's Python. Ctrl-C is the child's to handle, so that it can save."""
    with subprocess.Popen([str(PYTHON), *map(str, arguments)], cwd=cwd) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue


def set_up(dev: bool) -> None:
    """Install, unless this checkout with these dependencies is installed already."""
    key = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = VENV / "prismcade-installed"
    installed = stamp.read_text() if stamp.is_file() and PYTHON.exists() else ""
    if installed == f"{key} dev" or (installed == key and not dev):
        return
    print(f"Setting up {VENV}. This takes about a minute, once.", file=sys.stderr, flush=True)
    if not installed and subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit("Python could not make a virtual environment. On Debian, install python3-venv.")
    pip = [
        str(PYTHON),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--disable-pip-version-check",
    ]
    if subprocess.call([*pip, "-e", ".[dev]" if dev else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The dependencies could not be installed: see pip's message above.")
    stamp.write_text(f"{key} dev" if dev else key)


def check_source() -> list[str]:
    """Run mypy and import-linter, and name those that fail.

    Neither can follow a package whose folder has another name, so they read a copy.
    """
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "prismcade")
        package.mkdir()
        for name in SOURCE:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("*.pyc"))
            else:
                shutil.copy2(ROOT / name, package / name)
        for name in ("scripts", "benchmarks"):
            shutil.copytree(ROOT / name, Path(folder, name))
        shutil.copy2(ROOT / "pyproject.toml", folder)
        mypy = ("-m", "mypy", "--cache-dir", ROOT / ".mypy_cache")
        if call(*mypy, "prismcade", "scripts", "benchmarks", cwd=Path(folder)):
            failed.append("mypy")
        linter = "from importlinter.cli import lint_imports_command as main; main()"
        if call("-c", linter, "--no-cache", cwd=Path(folder)):
            failed.append("import-linter")
    return failed


def test(arguments: list[str]) -> int:
    # Many tests start a process, and each would compile all the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    failed = [
        f"ruff {step[0]}"
        for step in (("check",), ("format", "--check"))
        if call("-m", "ruff", *step, ".", cwd=ROOT)
    ]
    failed += check_source()
    if call("-m", "pytest", "-n", "auto", "--dist", "worksteal", "-q", *arguments, cwd=ROOT):
        failed.append("pytest")
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Prismcade needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if arguments else 2
    command, *rest = arguments
    set_up(dev=command == "test")
    if command == "test":
        return test(rest)
    if command == "benchmark":
        return call("-m", "benchmarks", *rest, cwd=ROOT)
    return call("-m", "prismcade", *([] if arguments == ["play"] else arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
