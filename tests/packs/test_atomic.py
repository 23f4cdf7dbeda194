import subprocess
import sys
from pathlib import Path

import pytest

from prismcade.core.modding.packs.install import changing
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.packs.state import State


def whole(home):
    """Every installed pack's hash, and whether it is on."""
    state = State(home)
    assert state.warnings == []
    return {
        id: (read_pack(path).hash, id in state.enabled()) for id, path in state.installed().items()
    }


def interrupt(how, home, results, *command):
    script = Path(__file__).with_name("interrupt.py")
    words = [sys.executable, script, how, home, results, "mod", *command]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=True)
    return sorted(results.iterdir(), key=lambda path: int(path.name)), done.stderr


@pytest.mark.parametrize("change", ["install", "upgrade", "remove"])
def test_a_kill_at_any_point_leaves_the_old_state_or_the_new(
    ok, zipped, files, pack, home, tmp_path, change
):
    if change != "install":
        ok("mod", "install", pack())
        ok("mod", "disable", "frost")
    old = whole(home)
    command = ("remove", "frost") if change == "remove" else ("install", zipped(files(version=2)))
    homes, _ = interrupt("kill", home, tmp_path, *command)
    new, states = whole(home), [whole(each) for each in homes]
    assert old != new and 0 < states.count(old) < len(states)
    assert states == [old] * states.count(old) + [new] * states.count(new)
    for each, state in zip(homes, states, strict=True):
        with changing(each):
            pass
        assert whole(each) == state
        assert len([path for path in (each / "mods").iterdir() if path.is_dir()]) == len(state)


def test_a_disk_that_fills_at_any_point_changes_nothing(ok, zipped, files, pack, home, tmp_path):
    ok("mod", "install", pack())
    (*failed, last), errors = interrupt("fill", home, tmp_path, "install", zipped(files(version=2)))
    assert len(failed) > 5 and errors.count("No space left on device") == len(failed)
    assert all(whole(each) == whole(home) for each in failed)
    assert all(len(list(each.glob("mods/*/mod.toml"))) == 1 for each in failed)
    assert whole(last) != whole(home)


def test_commands_at_once_lose_nothing(pack, home):
    ids = ["a", "b", "c"]
    commands = [[sys.executable, "-m", "prismcade", "mod", "install", pack(id)] for id in ids]
    running = [subprocess.Popen(words, stdout=subprocess.DEVNULL) for words in commands]
    assert [each.wait(120) for each in running] == [0] * len(ids)
    assert State(home).enabled() == sorted(whole(home)) == ids
