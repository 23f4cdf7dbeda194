"""The package as pip builds it, away from the checkout."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIPPED = ("core", "plugins", "mods", "assets")


def run(*command, cwd, **environment):
    done = subprocess.run(
        [*map(str, command)],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_installed_from_a_git_url_it_adds_one_name_and_works_from_anywhere(tmp_path):
    clone, target, work = tmp_path / "clone", tmp_path / "site", tmp_path / "work"
    litter = shutil.ignore_patterns(
        ".*", "__pycache__", "build", "dist", "*.egg-info", "*-kernel.*"
    )
    shutil.copytree(ROOT, clone, ignore=litter)
    work.mkdir()
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for step in (("init", "-q"), ("add", "."), ("commit", "-q", "--no-gpg-sign", "-m", "Test")):
        run(*git, *step, cwd=clone)
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation")
    run(*pip, "--no-compile", "--target", target, f"git+{clone.as_uri()}", cwd=work)

    added = {path.name for path in target.iterdir() if path.suffix != ".dist-info"}
    assert added - {"bin", "Scripts"} == {"prismcade"}

    def files(root):
        found = (path for name in SHIPPED for path in (root / name).rglob("*") if path.is_file())
        return {path.relative_to(root) for path in found}

    [kernel] = files(target / "prismcade") ^ files(clone)
    assert kernel.stem == "prismcade-kernel"
    [wheel] = target.glob("*.dist-info/WHEEL")
    assert re.search(r"Tag: py3-none-(linux|macosx|win)_", wheel.read_text())
    assert not (target / "prismcade" / "tests").exists()

    # With -S the checkout's own editable install is out of the picture.
    path = os.pathsep.join([str(target), *site.getsitepackages()])

    def prismcade(*arguments):
        return run(sys.executable, "-S", "-m", "prismcade", *arguments, cwd=work, PYTHONPATH=path)

    assert str(target) in prismcade("show", "geowar:zombie")
    prismcade("mod", "new", "frost")
    prismcade("mod", "check", "frost", "--seconds", 1)
    prismcade("mod", "pack", "frost")
    prismcade("mod", "install", *work.glob("*.zip"))
    [boss] = [
        it["id"]
        for it in json.loads(prismcade("list", "--kind", "boss", "--json"))
        if it["source"] == "frost"
    ]
    flags = ("--spawn", boss, "--seconds", 10, "--screenshot", "fight.png", "--json")
    result = json.loads(prismcade("sim", "geowar", *flags))
    assert result["spawned"][boss] == 1 and not result["faults"] and (work / "fight.png").exists()
