"""Sets Prismcade up in a virtual environment of its own, then plays or tests it.

python scripts/run.py play [GAME [FLAGS]]   open the launcher, or one game
python scripts/run.py test [PYTEST FLAGS]   run the linters, mypy and pytest
python scripts/run.py sanitize [FLAGS]      run the kernel's tests under gcc's sanitizers
python scripts/run.py wheels                build a wheel for each platform, into dist/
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
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import build_kernel

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SOURCE = (*(it.name for it in ROOT.glob("*.py")), "py.typed", "core", "plugins")
KERNEL_STAMP = VENV / "prismcade-kernel"
NO_LUPA = "lupa, which runs the mods' Lua, has no wheel for this version of Python on this system."


def call(*arguments: object, cwd: Path | None = None, **environment: str) -> int:
    """Run the environment's Python. Ctrl-C is the child's to handle, so that it can save."""
    command = [str(PYTHON), *map(str, arguments)]
    with subprocess.Popen(command, cwd=cwd, env={**os.environ, **environment}) as child:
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
    install(".[dev]" if dev else ".")
    stamp.write_text(f"{key} dev" if dev else key)
    KERNEL_STAMP.write_text(kernel_key())


def install(*what: str) -> None:
    """Install the checkout with pip, which builds the kernel and fetches a compiler if need be."""
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-compile"]
    pip += ["--disable-pip-version-check", "--editable", *what]
    done = subprocess.run([*pip, "--only-binary=lupa"], cwd=ROOT, capture_output=True)
    if b"No matching distribution found for lupa" in done.stderr:
        print(NO_LUPA, "Compiling it instead, which takes a few minutes.", file=sys.stderr)
        if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit(f"{NO_LUPA} Delete {VENV}, and run this with an earlier Python, such as 3.12.")
    elif done.returncode:
        sys.stderr.buffer.write(done.stdout + done.stderr)
        sys.exit("Prismcade could not be installed: see pip's message above.")


def kernel_key() -> str:
    files = (*build_kernel.sources(), Path(build_kernel.__file__))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def refresh_kernel() -> None:
    """Build the kernel again if it is gone, or its source has changed."""
    key = kernel_key()
    built = KERNEL_STAMP.read_text() if KERNEL_STAMP.is_file() else ""
    if built == key and build_kernel.library().exists():
        return
    print("Building the kernel.", file=sys.stderr, flush=True)
    if subprocess.run([PYTHON, build_kernel.__file__], capture_output=True).returncode:
        install(".", "--no-deps")
    KERNEL_STAMP.write_text(key)


def copy_package(folder: Path) -> Path:
    """Copy the source into a folder, under the name by which it is imported."""
    package = folder / "prismcade"
    package.mkdir()
    for name in SOURCE:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy2(ROOT / name, package / name)
    shutil.copy2(ROOT / "pyproject.toml", folder)
    return package


def check_source() -> list[str]:
    """Run mypy and import-linter, and name those that fail.

    Neither can follow a package whose folder has another name, so they read a copy.
    """
    failed = []
    with tempfile.TemporaryDirectory() as folder:
        copy_package(Path(folder))
        for name in ("scripts", "benchmarks"):
            shutil.copytree(ROOT / name, Path(folder, name))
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
    c_files = build_kernel.sources()
    if subprocess.call([PYTHON.with_name("clang-format"), "--dry-run", "--Werror", *c_files]):
        failed.append("clang-format")
    # mypy keeps only one core busy, so the tests do not wait for it.
    with ThreadPoolExecutor() as pool:
        checks = pool.submit(check_source)
        if call("-m", "pytest", "-n", "auto", "--dist", "worksteal", "-q", *arguments, cwd=ROOT):
            failed.append("pytest")
        failed += checks.result()
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def sanitize(arguments: list[str]) -> int:
    """Run the kernel's tests on a copy, so that the checkout keeps its fast build."""
    if sys.platform != "linux" or not shutil.which("gcc"):
        sys.exit("The sanitizers need Linux and gcc.")
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        package = copy_package(folder)
        for data in ("assets", "mods"):
            (package / data).symlink_to(ROOT / data)
        shutil.copytree(ROOT / "tests", folder / "tests")
        build_kernel.build_sanitized(package / build_kernel.PHYSICS.relative_to(ROOT))
        return call(
            # A sanitizer ends the process, and pytest's usual capture would swallow its report.
            *("-m", "pytest", "-q", "--capture=sys", "tests/kernel", *arguments),
            cwd=folder,
            PYTHONPATH=name,
            LD_PRELOAD=runtime,
            # Python's own allocator would hide the ends of small buffers.
            PYTHONMALLOC="malloc",
            # Python frees little at exit, and the kernel allocates nothing.
            ASAN_OPTIONS="detect_leaks=0:abort_on_error=1",
            UBSAN_OPTIONS="print_stacktrace=1:abort_on_error=1",
        )


def wheels() -> int:
    """Build the sdist, and the six wheels."""
    build = ("-m", "build", "--quiet", ROOT)
    return call(*build, "--sdist", cwd=VENV) or any(
        call(*build, "--wheel", cwd=VENV, PRISMCADE_PLATFORM=platform)
        for platform in build_kernel.PLATFORMS
    )


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Prismcade needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if arguments else 2
    command, *rest = arguments
    set_up(dev=command in ("test", "sanitize", "wheels"))
    refresh_kernel()
    if command == "sanitize":
        return sanitize(rest)
    if command == "wheels":
        return wheels()
    if command == "test":
        return test(rest)
    if command == "benchmark":
        return call("-m", "benchmarks", *rest, cwd=ROOT)
    # With no game, `play` opens the launcher, which takes only `--plugin`.
    plugins_only = all(
        word.startswith("--plugin") or before == "--plugin"
        for before, word in zip(arguments, rest)  # noqa: B905
    )
    return call("-m", "prismcade", *(rest if command == "play" and plugins_only else arguments))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
