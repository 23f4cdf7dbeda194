"""Compiles the kernel. Run it to rebuild in the checkout; an install calls it too.

It uses the first compiler whose result this Python can load: `CC`, or else cc, gcc and clang;
and then the `ziglang` package.
"""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

PHYSICS = Path(__file__).resolve().parents[1] / "core" / "sim" / "physics"
_FOLDERS = (PHYSICS / "c", PHYSICS.parents[1] / "shell" / "c")
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
#: Each wheel's platform tag, with zig's name for it.
PLATFORMS = {
    "manylinux_2_17_x86_64": "x86_64-linux-gnu",
    "manylinux_2_17_aarch64": "aarch64-linux-gnu",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
    "win_amd64": "x86_64-windows-gnu",
    "win_arm64": "aarch64-windows-gnu",
}
ZIGLANG = "ziglang>=0.17,<0.18"
SANITIZERS = ("-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all")

_ZIG = (sys.executable, "-m", "ziglang", "cc")
_FLAGS = (
    # A fused multiply and add rounds differently, and only some processors have one.
    *("-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"),
    *("-funroll-loops", "-ffreestanding"),
    *("-fno-stack-protector", "-fvisibility=hidden", "-Wall", "-Wextra", "-Werror", "-shared"),
)
_LINKING = {
    "linux": ("-fPIC", "-nostdlib", "-Wl,--no-undefined", "-Wl,-Bsymbolic"),
    # Apple's linker refuses a library that does without the system's.
    "macos": ("-fPIC", "-mmacosx-version-min=11.0"),
    "windows": ("-nostdlib",),
}
_ADVICE = """Prismcade's kernel could not be built. Any one of these will do:
- Install gcc or clang (Debian: apt install gcc; macOS: xcode-select --install).
- Set CC to a gcc or clang that works.
- Install without --no-build-isolation, and pip fetches a compiler: {ziglang}.
If a message above points at a line of C that you changed, mend that line."""


class BuildError(Exception):
    """It holds what the compiler said."""


def library(folder: Path = PHYSICS, system: str = SYSTEM) -> Path:
    suffix = {"windows": "dll", "macos": "dylib"}.get(system, "so")
    return folder / f"prismcade-kernel.{suffix}"


def sources(pattern: str = "*.[ch]") -> list[Path]:
    return [file for folder in _FOLDERS for file in sorted(folder.glob(pattern))]


def compilers() -> list[Sequence[str]]:
    """The commands that may be this machine's C compiler."""
    if chosen := os.environ.get("CC", "").strip():
        return [[chosen] if shutil.which(chosen) else shlex.split(chosen, posix=os.name != "nt")]
    paths = [path for name in ("cc", "gcc", "clang") if (path := shutil.which(name))]
    # Without Apple's tools, those in /usr/bin are stubs that open a dialog.
    if SYSTEM == "macos" and subprocess.call(["/usr/bin/xcode-select", "-p"], stdout=sys.stderr):
        paths = [path for path in paths if not path.startswith("/usr/bin/")]
    return [[path] for path in {os.path.realpath(path): path for path in paths}.values()]


def has_compiler() -> bool:
    """Whether the machine can build the kernel without `ziglang`."""
    with tempfile.TemporaryDirectory() as folder:
        return _build_with_any(compilers(), Path(folder))


def build(folder: Path = PHYSICS) -> None:
    """Build for this Python, or exit with advice."""
    zig = [_ZIG] if importlib.util.find_spec("ziglang") else []
    if not _build_with_any([*compilers(), *zig], folder):
        sys.exit(_ADVICE.format(ziglang=ZIGLANG))


def build_for(platform: str, folder: Path) -> None:
    """Build for one of `PLATFORMS`, with `ziglang`."""
    target = PLATFORMS[platform]
    system = next(it for it in _LINKING if it in target)
    _compile([*_ZIG, "-target", target], _flags(_ZIG, system), library(folder, system))


def build_sanitized(folder: Path) -> None:
    """Build with gcc's sanitizers. The result loads only after their runtime has."""
    _compile(["gcc"], [*_FLAGS, "-O1", "-g", "-fPIC", *SANITIZERS], library(folder))


def _build_with_any(commands: Sequence[Sequence[str]], folder: Path) -> bool:
    for command in commands:
        # Left to itself, zig would use every instruction that this one processor has.
        baseline = ["-mcpu=baseline"] if command == _ZIG else []
        try:
            _compile([*command, *baseline], _flags(command, SYSTEM), library(folder), load=True)
        except BuildError as error:
            print(f"{' '.join(command)} cannot build the kernel:\n{error}", file=sys.stderr)
        else:
            print(f"Built the kernel with {' '.join(command)}.", file=sys.stderr)
            return True
    return False


def _flags(command: Sequence[str], system: str) -> list[str]:
    flags = [*_FLAGS, *_LINKING[system], *(["-s"] if command == _ZIG else [])]
    if system == "windows":
        # A function with over 4 KB of locals calls a stack probe, which is in here.
        flags.append("-rtlib=compiler-rt" if command == _ZIG else "-lgcc")
    return flags


def _compile(command: Sequence[str], flags: Sequence[str], file: Path, load: bool = False) -> None:
    """Replace `file` only with a good build, and never under a process that has it loaded."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="prismcade-kernel.", dir=file.parent) as scratch:
        built = Path(scratch, file.name)
        _call(*command, *sources("*.c"), *flags, "-o", built)
        if load:
            # A compiler may work, but for another processor than this Python's.
            _call(sys.executable, "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1])", built)
        try:
            built.replace(file)
        except PermissionError:
            sys.exit(f"{file} cannot be replaced. Close Prismcade, and try again.")


def _call(*command: str | Path) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BuildError(error.strerror) from None
    if done.returncode:
        raise BuildError((done.stdout + done.stderr).strip() or f"exit status {done.returncode}")


if __name__ == "__main__":
    build()
