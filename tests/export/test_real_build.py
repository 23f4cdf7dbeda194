"""One real build. It is one test, so that no two workers each make their own."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from prismcade.core.modding.plugins import ROOT
from prismcade.core.tools.export.destination import size_of

LATE_IMPORT = """
from prismcade import hookimpl

@hookimpl
def tick(world):
    import sched
"""
IMP = '[enemy.imp]\nextends = "wrecker:mite"\nsprite = "imp.svg"\nscript = "imp.lua"'
IMP += '\nappears = { mode = "wrecker:rush", after = 30 }'
SCRIPT = "return function(self)\n  self:wait(1)\nend"


def unzip(file, folder):
    """As `unzip` does, with modes and links."""
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            path, mode = folder / entry.filename, entry.external_attr >> 16
            if mode >> 12 == 0o12:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.symlink_to(archive.read(entry).decode())
            else:
                archive.extract(entry, folder)
                path.chmod(mode & 0o777)


def test_an_exported_game_works_from_its_zip_with_nothing_else(
    cli, wrecker, make_pack, dot, tmp_path
):
    (late := wrecker.with_name("late.py")).write_text(LATE_IMPORT)
    own, theirs = (
        make_pack(IMP, id, 'requires = { wrecker = "*" }', imp=SCRIPT) for id in ("own", "theirs")
    )
    for pack in (own, theirs):
        pack.write("imp.svg", dot)
    flags = ["--plugin", wrecker, "--plugin", late, "--mod", own.root]
    here = cli("sim", "wrecker", "--seconds", 2, "--json", *flags).json
    made = cli("export", "wrecker", "--out", tmp_path / "out", *flags)
    if "no shared library" in made.err:
        pytest.skip(made.err.splitlines()[-1])
    assert made.status == 0 and "Warning" not in made.err, made.err
    unzip(tmp_path / "out" / "wrecker.zip", tmp_path / "spielé")
    for gone in (tmp_path / "out", wrecker.parent, own.root):
        shutil.rmtree(gone)
    folder = tmp_path / "spielé" / "wrecker"
    files = sorted(folder.rglob("*"))

    assert size_of(folder) < 100e6
    unwanted = r"libstdc\+\+|libgcc_s\.so|libE?GL|libX11|libreadline|freesansbold|direct_url"
    assert not [it.name for it in files if re.match(unwanted, it.name)]
    translations = (
        it for part in ("core", "plugins", "mods") for it in (ROOT / part).rglob("*.po")
    )
    package = folder / "_internal" / "prismcade"
    assert {package / it.relative_to(ROOT) for it in translations} == {*package.rglob("*.po")}
    licences = folder / "licenses"
    for name, words in {
        "python/LICENSE.txt": "PYTHON SOFTWARE FOUNDATION",
        "prismcade/LICENSE": "MIT",
        "numpy/LICENSE.txt": "NumPy Developers",
        "README.txt": "SDL: Zlib",
        "texts/Zlib.txt": "as-is",
        "texts/LGPL-2.1.txt": "LESSER GENERAL",
    }.items():
        assert words in (licences / name).read_text("utf-8"), name

    saves = tmp_path / "player"
    bare = {"PATH": "", "HOME": str(saves), "OPENBLAS_NUM_THREADS": "1"}
    if sys.platform == "win32":
        bare |= {key: os.environ[key] for key in ("SYSTEMROOT", "TEMP")}
        bare["PRISMCADE_HOME"] = str(saves / "wrecker")

    def run(*words):
        command = [folder / "wrecker", *map(str, words)]
        done = subprocess.run(command, env=bare, cwd=tmp_path, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stderr.decode() + done.stdout.decode()
        return done.stdout.decode()

    played = run("sim", "--seconds", 2, "--runs", 2, "--json", "--record", "run.replay")
    assert json.loads(played.splitlines()[0])["state_hash"] == here["state_hash"]
    verified = run("replay", "run-1.replay", "--verify")
    assert "Verified" in verified and "mods" not in verified and "Differs" not in verified
    assert "no errors" in run("mod", "check", theirs.root, "--seconds", 0.5).lower()
    run("mod", "install", theirs.root)
    assert [it.parent.name for it in saves.rglob("mods")] == ["wrecker"]
    flags = ["--seconds", 0.5, "--spawn", "theirs:imp", "--screenshot", "frame.png"]
    run("sim", "--language", "de", *flags)
    assert (255, 0, 0) in {it for _, it in Image.open(tmp_path / "frame.png").getcolors(2**20)}
    assert not re.search(r"\bexport +Make a folder", run("--help"))
    assert sorted(folder.rglob("*")) == files
