"""What differs on Windows, or in an environment that is not ours."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from prismcade.core.modding.library import Selection
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.tools import headless, workers

ROOT = Path(__file__).parents[2]


def test_a_tilde_means_the_home_folder_in_every_path(cli, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)
    for command in (
        "mod new ~/frost",
        "mod pack ~/frost -o ~/frost.zip",
        "sim neo --seconds 0.1 --mod=~/frost.zip --record ~/a.replay",
        "replay ~/a.replay --verify --mod ~/frost",
        "mod install ~/frost.zip",
        "sim neo --seconds 0.1 --record ~draft.replay",
    ):
        assert cli(*command.split()).status == 0
    assert [it.name for it in work.iterdir()] == ["~draft.replay"]


def test_runs_asks_windows_for_no_more_workers_than_it_allows(monkeypatch):
    asked = []
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "_deafen", bool)
    monkeypatch.setattr(headless, "os", SimpleNamespace(cpu_count=lambda: 128))
    monkeypatch.setattr(headless, "_work", lambda *_: {})
    monkeypatch.setattr(
        workers, "ProcessPoolExecutor", lambda most, *_: asked.append(most) or ThreadPoolExecutor()
    )
    assert len(list(headless.simulate_many(Selection(), [None] * 100))) == 100
    assert asked == [61]


def test_a_clone_with_crlf_line_ends_has_the_same_stock_hashes(cli, tmp_path):
    clone, replay = tmp_path / "clone", tmp_path / "run.replay"
    for name in ("core", "plugins", "mods", "assets"):
        shutil.copytree(ROOT / name, clone / name)
    for file in ROOT.glob("*.py"):
        shutil.copy(file, clone)
    for name in ("plugins", "mods", "assets"):
        for file in (clone / name).rglob("*"):
            if file.suffix in (".py", ".toml", ".lua", ".svg", ".md"):
                file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    packs = [it.parent.name for it in ROOT.glob("mods/*/mod.toml")]
    for name in packs:
        assert read_pack(clone / "mods" / name).hash == read_pack(ROOT / "mods" / name).hash
    assert packs and cli("sim", "geowar", "--seconds", 0.1, "--record", replay).status == 0
    command = [sys.executable, clone / "cli.py", "replay", replay, "--verify"]
    told = subprocess.run(command, capture_output=True, text=True)
    assert "Verified" in told.stdout and "Differs" not in told.stdout, told


@pytest.mark.parametrize("command", [(), ("play", "neo"), ("mod", "check", ROOT / "mods/the_hive")])
def test_plain_pygame_in_the_place_of_pygame_ce_gets_the_cure(cli_process, tmp_path, command):
    (tmp_path / "pygame.py").write_text("ver = '2.6.1'")
    done = cli_process(*command, PYTHONPATH=str(tmp_path))
    [line] = done.err.splitlines()
    assert done.status == 1 and line.endswith("-m pip install --force-reinstall pygame-ce")


def test_an_arena_needs_no_pytest_and_still_stops_at_a_fault(tmp_path):
    (tmp_path / "bad.py").write_text(
        "from prismcade import hookimpl\n@hookimpl\ndef tick(world): 1 / 0"
    )
    program = (
        "import sys; sys.modules['pytest'] = None; from prismcade.testing import Arena\n"
        "Arena().step(seconds=0.1); print('played'); Arena(plugins=['bad.py']).step(seconds=0.1)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.strip() == "played" and "A plugin or mod failed" in done.stderr
