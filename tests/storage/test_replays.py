import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import prismcade
from prismcade.core.errors import UserError
from prismcade.core.modding.library import open_mods
from prismcade.core.storage import recorder as recording
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.replay import RULES, read_header, read_replay
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.replaying import verify

SHARED = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.replay"


@pytest.fixture
def recorded(file, library, new_run):
    with Recorder(new_run(seed=5), library, copy=file) as recorder:
        for tick in range(200):
            recorder.step({"move": (1, tick // 50), "graze": True, "ask": tick == 9, "choose": 1})
    assert recorder.run.guard.faults == []
    return file


def plays_back(path, library):
    playback = Playback(path)
    verify(playback, library)
    return playback.finished and playback.divergence is None


def rewrite(path, edit):
    lines = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    edit(lines)
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))


def write_pack(folder, speed=2):
    (folder / "content").mkdir(parents=True, exist_ok=True)
    (folder / "mod.toml").write_text(
        'id = "swift"\nversion = "1.0.0"\napi = 1\n[settings.haste]\ndefault = 2\n'
    )
    (folder / "content" / "swift.toml").write_text(
        '[patch."geowar:knight"]\nhealth = { multiply = { setting = "haste" } }\n'
        f"speed = {{ multiply = {speed} }}\n"
    )
    return folder


def record(cli, file, *flags):
    done = cli("sim", "geowar", "--seconds", 2, "--character", "knight", "--record", file, *flags)
    assert done.status == 0, done.err


_numbers = st.floats(-2000, 2000) | st.sampled_from([0.0, -0.0, 1, np.float32(0.1)])
_actions = st.fixed_dictionaries(
    {},
    optional={
        "move": st.tuples(_numbers, _numbers),
        "look": st.tuples(_numbers, _numbers),
        "graze": st.booleans(),
        "turn": _numbers,
        "ask": st.integers(0, 1),
        "choose": st.integers(-1, 2),
    },
)


@settings(suppress_health_check=SHARED, max_examples=15)
@given(st.lists(st.tuples(_actions, st.integers(1, 25)), max_size=8))
def test_any_inputs_are_stored_exactly_and_recording_changes_nothing(library, new_run, file, holds):
    unrecorded = new_run()
    with Recorder(new_run(), library, copy=file) as recorder:
        for actions in (actions for actions, steps in holds for _ in range(steps)):
            recorder.step(actions)
            unrecorded.step(actions)
    unrecorded.stop()
    assert unrecorded.guard.faults == []
    assert read_header(file).result.state_hash == unrecorded.state_hash()
    assert plays_back(file, library)


def test_a_replay_holds_all_that_the_run_depended_on(library, new_run, file):
    comfort = Settings(game_speed=0.75, free_scrolling=True)
    run = new_run(seed=7, difficulty=1.5, retry=True, spawn=(("goat", 2),))
    with Recorder(run, library, copy=file, settings=comfort) as recorder:
        for _ in range(130):
            recorder.step({"graze": True})
    replay, track = read_replay(file)
    assert replay.options == run.options
    assert replay.settings == {"game_speed": 0.75, "free_scrolling": True}
    assert (replay.result.score, replay.result.ticks) == (130, 130)
    assert len(replay.setup.sources["paddock"].hash) == 64
    assert replay.setup.versions["numpy"] == np.__version__
    assert [entry.tick for entry in track if hasattr(entry, "tick")] == [0, 1, 60, 120]


@pytest.mark.parametrize("game", ["geowar", "neo", "runner"])
def test_a_bots_run_of_each_game_verifies(cli, file, game):
    assert cli("sim", game, "--seconds", 5, "--seed", 3, "--record", file).status == 0
    done = cli("replay", file, "--verify")
    assert (done.status, done.err) == (0, "")
    assert "seed 3" in done.out and "Verified" in done.out and "Differs" not in done.out


def test_a_changed_input_is_found_at_the_next_hash(cli, recorded, paddock):
    def steer(lines):
        lines[lines.index(next(it for it in lines[1:] if it[0] == 120)) + 1][1]["move"] = [-1, 0]

    rewrite(recorded, steer)
    done = cli("replay", recorded, "--verify", "--plugin", paddock)
    assert done.status == 1
    assert "diverges at tick 180; it still matched at tick 120" in done.out


def test_a_changed_score_does_not_verify(recorded, library):
    assert plays_back(recorded, library)
    rewrite(recorded, lambda lines: lines[0]["result"].update(score=9999))
    assert not plays_back(recorded, library)


def forge(place, **values):
    def edit(lines):
        table = lines[0]
        for key in filter(None, place.split(".")):
            table = table[key]
        table.update(values)

    return edit


#: Recorded with 0.1.0, by `prismcade sim GAME --seed 3 --seconds 12 --record FILE`.
FIRST_RELEASE = {"geowar": "Score 40,", "neo": "Score 260,", "runner": "Score 275,"}
RESULTS = {
    "mode": "geowar:survival",
    "seed": 6,
    "ticks": 9000,
    "outcome": "won",
    "score": 500,
    "character": "paddock:wolf",
    "level": 7,
    "cause": "Untouched",
}


@pytest.mark.parametrize("key", RESULTS)
@pytest.mark.parametrize("ending", ["left", "autosaved", "cut off in mid-tick"])
def test_no_part_of_a_result_can_be_forged_however_the_run_ended(recorded, library, ending, key):
    if ending != "left":
        rewrite(recorded, forge("", complete=False))
    if ending == "cut off in mid-tick":
        rewrite(recorded, forge("result", state_hash=""))
    assert plays_back(recorded, library)
    rewrite(recorded, forge("result", **{key: RESULTS[key]}))
    verify(playback := Playback(recorded), library)
    assert f"{key} is " in playback.divergence.reason


@pytest.mark.parametrize(
    "edits",
    [
        [forge("result", state_hash="")],
        [forge("result", ticks=20)],
        [forge("", marks=[])],
        [forge("", marks=["mods", "world record"])],
        [forge("", marks=[]), forge("setup.sources.paddock", kind="stock")],
        [forge("options", invincible=True)],
        [forge("options", difficulty=0.5)],
        [forge("options", seed=6), forge("result", seed=6)],
        [forge("settings", game_speed=0.5)],
        [forge("settings", game_speed="fast")],
    ],
)
def test_a_header_that_disagrees_with_its_run_does_not_verify(recorded, library, edits):
    for edit in edits:
        rewrite(recorded, edit)
    assert not plays_back(recorded, library)


def test_a_cheats_mark_cannot_be_taken_off(cli, file):
    record(cli, file, "--invincible")
    rewrite(file, forge("", marks=[]))
    done = cli("replay", file, "--verify")
    assert done.status == 1 and "should be cheats" in done.out and "Verified" not in done.out


def test_verify_says_what_it_could_not_check(cli, file, paddock):
    record(cli, file)
    assert "Not checked: its date; the game speed" in cli("replay", file, "--verify").out
    assert "its mods" in cli("replay", file, "--verify", "--plugin", paddock).out


@pytest.mark.parametrize(("name", "result"), FIRST_RELEASE.items())
def test_a_replay_of_the_first_release_shows_its_result_and_is_not_verified(
    cli, paddock, name, result
):
    path = paddock.parent / "rules_1" / f"{name}.replay"
    shown, checked = cli("replay", path), cli("replay", path, "--verify")
    assert shown.status == 0 and result in shown.out and "earlier rules" in shown.out
    assert checked.status == 1 and result in checked.out and "earlier rules" in checked.err


def test_a_replay_of_later_rules_asks_for_a_newer_version(cli, recorded):
    rewrite(recorded, forge("", rules=RULES + 1))
    done = cli("replay", recorded, "--verify")
    assert done.status == 1 and "Score 199" in done.out and "later rules" in done.err


def test_changed_content_is_named_with_the_tick_where_the_run_diverges(cli, file, tmp_path):
    pack = write_pack(tmp_path / "swift")
    record(cli, file, "--mod", pack)
    assert cli("replay", file, "--verify", "--mod", pack).status == 0
    done = cli("replay", file, "--verify", "--mod", write_pack(pack, speed=3))
    assert done.status == 1
    for words in ("Score", "swift has different files", "changed: geowar:knight", "at tick 0"):
        assert words in done.out


def test_another_platform_is_named_but_need_not_fail(cli, recorded, paddock):
    def move(lines):
        lines[0]["setup"]["platform"] = "Plan9 \x1b[31mmips"
        lines[0]["setup"]["versions"]["numpy"] = "1.0"

    rewrite(recorded, move)
    done = cli("replay", recorded, "--verify", "--plugin", paddock)
    assert done.status == 0 and "\x1b" not in done.out
    assert "recorded on Plan9" in done.out and "with numpy 1.0; this is" in done.out


def test_what_was_installed_switched_off_or_set_since_does_not_spoil_a_replay(cli, tmp_path):
    plain, modded = tmp_path / "plain.replay", tmp_path / "modded.replay"
    record(cli, plain, "--disable", "geowar:zombie")
    cli("mod", "install", write_pack(tmp_path / "swift"))
    record(cli, modded)
    open_mods().set("swift", "haste", 5)
    assert cli("mod", "disable", "geowar:bat").status == 0
    for path in (plain, modded):
        done = cli("replay", path, "--verify")
        assert done.status == 0 and "Differs" not in done.out


def test_a_replay_never_loads_a_plugin_or_pack_that_it_names(cli, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran, plugin = tmp_path / "ran", tmp_path / "loud.py"
    plugin.write_text(f"open({str(ran)!r}, 'w').close()\n")
    cli("mod", "install", write_pack(tmp_path / "swift"))
    record(cli, file, "--plugin", plugin)
    ran.unlink()
    cli("mod", "disable", "swift")
    done = cli("replay", file, "--verify")
    assert not ran.exists() and done.status == 1
    assert "The plugin loud was in the recording, but is not on now" in done.out
    assert "The mod pack swift 1.0.0 was in the recording" in done.out


def test_a_replay_does_not_wake_an_outside_plugins_piece(cli, file, paddock):
    record(cli, file, "--plugin", paddock, "--spawn", "paddock:goat")
    open_mods([paddock]).disable("paddock:goat")
    done = cli("replay", file, "--verify", "--plugin", paddock)
    assert done.status == 1 and "now off or missing: paddock:goat" in done.out


def test_a_runaway_mod_is_stopped_at_the_same_point(cli, file, tmp_path):
    pack = write_pack(tmp_path / "swift")
    (pack / "main.lua").write_text(
        "game.after(0.05, function() while true do game.score = game.score + 1 end end)"
    )
    assert cli("sim", "geowar", "--seconds", 1, "--mod", pack, "--record", file).status == 1
    done = cli("replay", file, "--verify", "--mod", pack)
    assert done.status == 0 and "Switched off: swift" in done.err


def test_a_replay_whose_game_is_gone_still_shows_its_result(cli, recorded):
    done = cli("replay", recorded, "--verify")
    assert done.status == 1 and "Score 199" in done.out
    assert "cannot be played here" in done.err and "paddock" in done.err


def test_a_newer_format_still_shows_its_result(cli, recorded):
    def renew(lines):
        lines[:] = [{**lines[0], "format": 3, "options": "packed", "setup": 0}, "anything"]

    rewrite(recorded, renew)
    done = cli("replay", recorded, "--verify")
    assert done.status == 1 and "Score 199" in done.out and "newer Prismcade" in done.err


def test_a_file_cut_anywhere_or_with_any_byte_changed_is_refused_by_name(recorded):
    whole, good = recorded.read_bytes(), read_replay(recorded)
    joins = [at for at in range(len(whole)) if whole.startswith(b"\x1f\x8b\x08", at)]
    for at in (*joins, *range(1, len(whole), 53), len(whole) - 1):
        recorded.write_bytes(whole[:at])
        with pytest.raises(UserError, match=r"run\.replay"):
            read_replay(recorded)
        recorded.write_bytes(whole[:at] + bytes([whole[at] ^ 0x10]) + whole[at + 1 :])
        try:
            # A few bytes of gzip's own framing mean nothing.
            assert read_replay(recorded) == good
        except UserError as error:
            assert "run.replay" in str(error)


@pytest.mark.parametrize("data", [None, b"", b"format = 1", gzip.compress(b"[" * 100_000)])
def test_what_is_no_replay_is_refused_by_name(cli, file, data):
    if data is not None:
        file.write_bytes(data)
    done = cli("replay", file)
    assert done.status == 1 and "run.replay" in done.err


_junk = st.sampled_from([None, True, -1, 10**400, 1e308, float("nan"), "x", [], [[]], {"a": {}}])


@settings(suppress_health_check=SHARED, max_examples=120)
@given(st.data())
def test_no_wrong_value_in_a_replay_gives_a_traceback(recorded, library, tmp_path, data):
    def spoil(lines):
        header = lines[0]
        place = data.draw(st.sampled_from([header, header["options"], header["result"], None]))
        place = place or next(it[1] for it in lines[1:] if isinstance(it[1], dict))
        place[data.draw(st.sampled_from(sorted(place)))] = data.draw(_junk)
        del lines[5:]
        header["steps"] = lines[2][0] + lines[4][0]

    rewrite(spoilt := shutil.copyfile(recorded, tmp_path / "spoilt.replay"), spoil)
    try:
        assert not plays_back(spoilt, library)
    except UserError as error:
        assert "spoilt.replay" in str(error) or str(error).startswith("It ")


def test_a_place_that_cannot_take_the_recording_is_refused_before_play(cli, tmp_path):
    done = cli("sim", "geowar", "--record", tmp_path)
    assert (done.status, done.out) == (1, "") and "cannot be saved" in done.err


def kept(home):
    return {it.path.name.partition(".")[0]: it.replay for it in Saves(home).replays()}


def test_the_last_and_the_best_run_are_kept(home, play, library):
    saves = Saves(home)
    for points in (20, 50, 30):
        play(saves, points)
    play(saves, 40, invincible=True)
    play(saves, 0)
    scores = {slot: replay.result.score for slot, replay in kept(home).items()}
    assert scores == {"best-mods": 50, "best-mods-cheats": 40, "last": 40}
    assert all(plays_back(it.path, library) for it in saves.replays())


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_a_run_that_is_cut_off_in_mid_tick_is_kept(home, library, new_run, error):
    def fail():
        raise error

    with pytest.raises(error), Saves(home) as saves:
        recorder = saves.record(new_run(), library)
        for tick in range(100):
            if tick == 70:
                recorder.run.contacts.resolve = fail
            recorder.step({"graze": True})
    assert kept(home)["last"] == kept(home)["best-mods"]
    assert (kept(home)["last"].complete, Saves(home).scores.best("paddock:field", ("mods",))) == (
        False,
        71,
    )
    assert plays_back(saves.replays()[0].path, library)


CRASH = """
import os, sys
from pathlib import Path
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage import recorder as recording
from prismcade.core.storage.saves import Saves

library = load_library(Selection(plugins=(Path(sys.argv[2]),)))
saves = Saves(Path(sys.argv[1]))
recorder = saves.record(Run(library.blueprint, Options(mode="paddock")), library)
for _ in range(99):
    recorder.step({"graze": True})
recording.AUTOSAVE = -1
recorder.step({"graze": True})
recorder._saver.join()
os._exit(9)
"""


def test_a_run_whose_process_died_counts_from_its_last_autosave(home, paddock, library, play):
    assert recording.AUTOSAVE <= 10
    assert subprocess.run([sys.executable, "-c", CRASH, home, paddock], timeout=60).returncode == 9
    saves = Saves(home)
    assert play(saves, 5).best == 100
    assert (kept(home)["best-mods"].result.score, kept(home)["last"].result.score) == (100, 5)
    assert all(plays_back(it.path, library) for it in saves.replays())


def test_files_of_format_1_still_open(home, paddock):
    shutil.copytree(paddock.parent / "format_1", home, dirs_exist_ok=True)
    saves = Saves(home)
    assert saves.take_warnings() == []
    assert saves.settings == Settings(shake=0.5, bindings={"paddock": {"graze": ["space"]}})
    assert saves.scores.best("paddock:field", ("mods",)) == 70
    [(path, replay, _)] = saves.replays()
    assert (replay.result.score, replay.options.seed, replay.marks) == (70, 4, ("mods",))
    assert read_replay(path)[1][1] == (1, {"graze": True, "move": [0.5, -1]})


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_plugin_that_is_reached_through_a_link_is_the_same_plugin(cli, cli_process, tmp_path):
    (tmp_path / "prismcade").symlink_to(Path(prismcade.__file__).parent)
    replay = tmp_path / "run.replay"
    cli("sim", "runner", "--seconds", "1", "--record", replay)
    linked = cli_process("replay", replay, "--verify", PYTHONPATH=str(tmp_path))
    assert linked.status == 0 and "Differs" not in linked.out + linked.err
