"""The kernel's build, and what a user is told when it goes wrong."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PHYSICS = Path("core", "sim", "physics")
COMPILERS = [it for it in ("gcc", "clang") if shutil.which(it) and sys.platform != "win32"]


def python(*arguments, cwd, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "CC": "", **environment},
        capture_output=True,
        text=True,
    )


@pytest.fixture
def checkout(tmp_path):
    """The build scripts, with a kernel of one line."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / PHYSICS / "c").mkdir(parents=True)
    (tmp_path / PHYSICS / "c" / "one.c").write_text("int one(void) { return 1; }\n")
    shutil.copy(ROOT / PHYSICS / "c" / "support.c", tmp_path / PHYSICS / "c")
    return tmp_path


def requirements(checkout, **environment):
    code = "import build_backend as it; print(*it.get_requires_for_build_wheel())"
    return python("-c", code, cwd=checkout / "scripts", **environment).stdout.strip()


# The test of installing builds with the first.
@pytest.mark.parametrize("compiler", COMPILERS[1:])
def test_another_compiler_builds_the_kernel_with_no_warning(checkout, compiler):
    shutil.rmtree(checkout / PHYSICS / "c")
    for folder in (PHYSICS / "c", Path("core", "shell", "c")):
        shutil.copytree(ROOT / folder, checkout / folder)
    done = python("scripts/build_kernel.py", cwd=checkout, CC=compiler)
    assert f"Built the kernel with {compiler}." in done.stderr, done.stderr


@pytest.mark.skipif(not COMPILERS, reason="needs a compiler")
def test_ziglang_is_asked_for_only_where_no_compiler_works(checkout):
    assert requirements(checkout) == ""
    assert requirements(checkout, PATH="").startswith("ziglang")
    # One that fails, one that makes nothing, and one whose result cannot be loaded.
    for useless in ("false", "true", f"{COMPILERS[0]} -fsyntax-only", f"{COMPILERS[0]} -r"):
        assert requirements(checkout, CC=useless).startswith("ziglang")


@pytest.mark.skipif(not COMPILERS, reason="needs a compiler")
def test_a_warning_fails_the_build_with_advice_and_keeps_the_last_kernel(checkout):
    assert python("scripts/build_kernel.py", cwd=checkout).returncode == 0
    [kernel] = (checkout / PHYSICS).glob("prismcade-kernel.*")
    good = kernel.read_bytes()
    (checkout / PHYSICS / "c" / "one.c").write_text("int one(int spare) { return 1; }\n")
    done = python("scripts/build_kernel.py", cwd=checkout)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "one.c:1" in done.stderr and "Install gcc or clang" in done.stderr
    assert list(kernel.parent.glob("prismcade-kernel.*")) == [kernel]
    assert kernel.read_bytes() == good


@pytest.mark.parametrize("kernel", ["missing", *["stale"] * bool(COMPILERS)])
def test_the_command_says_what_to_do_about_a_kernel_that_is(checkout, kernel):
    if kernel == "stale":
        assert python("scripts/build_kernel.py", cwd=checkout).returncode == 0
    others = shutil.ignore_patterns("prismcade-kernel.*")
    shutil.copytree(ROOT / "core", checkout / "core", ignore=others, dirs_exist_ok=True)
    for file in ROOT.glob("*.py"):
        shutil.copy(file, checkout)
    done = python("cli.py", "sim", "neo", cwd=checkout)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "kernel cannot be loaded" in done.stderr and "scripts/run.py" in done.stderr
