import gzip
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.saved.merging import settle
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.storage.journal import Journal
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.saved import SavedFiles
from prismcade.core.tools.headless import Plan, go_on, simulate

HIVE = Path(__file__).parents[2] / "mods" / "the_hive"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "run.replay"


@pytest.fixture
def leave(at_fair, file):
    return lambda seconds: at_fair("sim", "fair", "--seconds", seconds, "--saved", "--record", file)


def tables(home):
    files = SavedFiles(home, pytest.fail)
    return {name: files.read(name) for name in files.names()}


@pytest.fixture
def unbroken(at_fair, home):
    """The result and the saved data of a whole run. The home is left empty."""
    found = at_fair("sim", "fair", "--saved"), tables(home)
    shutil.rmtree(home / "saved")
    return found


def test_two_bots_against_a_lua_boss_go_on_into_the_unbroken_run(file):
    library = load_library(Selection(mods=(HIVE,)))
    start = Options(
        mode="geowar", seed=3, players=2, spawn=(("hive_queen", 1),), give=(("magic_wand", 2),)
    )
    whole = simulate(library, Plan(options=start, seconds=4))
    simulate(library, Plan(options=start, seconds=2.37, record=file))
    plan = Plan(options=start, seconds=4)
    assert go_on(library, plan, Playback(file), None, lambda it, _: it, pytest.fail) == whole
    assert whole["damage"] and "the_hive:hive_queen" in whole["spawned"]


def test_three_resumes_come_to_what_an_unbroken_run_does(unbroken, leave, at_fair, file, home):
    leave(1)
    for seconds in (2, 3.5, 900):
        last = at_fair("sim", "--resume", file, "--seconds", seconds, "--saved", "--record", file)
    assert (last, tables(home)) == unbroken
    assert not list(home.glob("kept/*.replay"))


def test_it_pays_once_and_loses_nothing_of_the_meantime(leave, at_fair, cli, fair, file, home):
    leave(1)
    won = at_fair("sim", "fair", "--saved")["ticks"]
    at_fair("progress", "--buy", "legs")
    resumed = at_fair("sim", "fair", "--resume", file, "--seconds", 3.5, "--saved")
    assert resumed == at_fair("sim", "fair", "--seconds", 3.5), "it has not the new upgrade"
    shown, own = at_fair("progress")["fair"], tables(home)["fair"]
    assert shown["gold"] == 210 + won + 1000 + 7 - 50
    assert shown["upgrades"]["fair:legs"]["rank"] == 1
    assert (own["starts"], own["ticks"], own["highest"]) == (2, 210 + won, {"tick": won})

    before = tables(home)
    again = cli("sim", "--resume", file, "--saved", "--mod", fair.root)
    assert again.status == 0 and "earns nothing" in again.err and tables(home) == before


def test_a_strangers_replay_pays_nothing_however_often_it_is_left(at_fair, file, home):
    at_fair("sim", "fair", "--seconds", 1, "--record", file)
    at_fair("sim", "--resume", file, "--seconds", 2, "--saved", "--record", file)
    assert at_fair("sim", "--resume", file, "--saved")["outcome"] == "won"
    assert tables(home) == {}


def test_a_run_without_saved_or_cut_shorter_leaves_the_kept_one(
    leave, at_fair, cli, fair, file, home
):
    leave(2)
    at_fair("sim", "--resume", file)
    short = cli("sim", "--resume", file, "--seconds", 1, "--saved", "--mod", fair.root, "--json")
    assert short.json["ticks"] == 60 and "is longer, so it earns nothing" in short.err
    assert at_fair("progress")["fair"]["gold"] == 120
    assert [it.read_bytes() for it in home.glob("kept/*.replay")] == [file.read_bytes()]


KILLED = """
import os, sys, threading
from prismcade.core.commands.app import run
from prismcade.core.storage import recorder, saved

def step(self, actions, real=recorder.Recorder.step):
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    if self.run.tick == 200:
        os._exit(9)
    # The replay is last saved at one tick, and the earnings are last noted at a later one.
    recorder.AUTOSAVE = 0 if self.run.tick == 70 else 1e9
    real(self, actions)

def autosave(self, run, real=saved.SavedFiles.autosave):
    self._due = 0 if run.tick == 190 else 1e99
    real(self, run)

recorder.Recorder.step, saved.SavedFiles.autosave = step, autosave
run(sys.argv[1:])
"""


def test_a_killed_run_has_paid_and_goes_on_into_the_unbroken_one(unbroken, at_fair, fair, home):
    words = ["sim", "fair", "--saved", "--record", home / "copy.replay", "--mod", fair.root]
    assert subprocess.run([sys.executable, "-c", KILLED, *words], check=False).returncode == 9
    assert at_fair("progress")["fair"]["gold"] == 181 + 7
    (kept,) = home.glob("kept/*.replay")
    assert (at_fair("sim", "--resume", kept, "--saved"), tables(home)) == unbroken


def test_a_merge_that_is_done_again_after_a_crash_adds_nothing(at_fair, home, monkeypatch):
    close = Journal.close
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "close", lambda self, keep=False: close(self, keep=True))
        at_fair("sim", "fair", "--seconds", 1, "--saved")
    assert list(home.glob("saved/run.*.json"))
    assert at_fair("progress")["fair"]["gold"] == 60


def older_rules(fair, file, kept):
    data = gzip.compress(gzip.decompress(file.read_bytes()).replace(b'"rules":2', b'"rules":1'))
    for path in (file, kept):
        path.write_bytes(data)


def other_inputs(fair, file, kept):
    data = gzip.decompress(file.read_bytes()).replace(b"[30,{}]", b'[30,{"move":[1,0]}]')
    for path in (file, kept):
        path.write_bytes(gzip.compress(data, mtime=0))


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (older_rules, "The rules have changed"),
        (other_inputs, "diverges by tick 90"),
        (lambda fair, *_: fair.edit("main.lua", "wait(4)", "wait(5)"), "fair has different files"),
    ],
)
def test_a_change_is_named_and_costs_nothing(leave, cli, at_fair, fair, file, home, change, told):
    leave(1.5)
    (kept,) = home.glob("kept/*.replay")
    change(fair, file, kept)
    before = file.read_bytes()
    done = cli("sim", "--resume", file, "--saved", "--record", file, "--mod", fair.root)
    assert done.status == 1 and told in done.err and "What it had earned is yours" in done.err
    assert file.read_bytes() == kept.read_bytes() == before
    assert at_fair("progress")["fair"]["gold"] == 90


def test_what_cannot_be_continued_is_refused(leave, cli, at_fair, fair, file, home):
    leave(1)
    resume = "--resume", file, "--mod", fair.root
    assert "fair 1.0 was in the recording" in cli("play", *resume[:2]).err
    assert "not of neo" in cli("sim", "neo", *resume).err
    for words in (("sim", "--seed", 1), ("play", "--level", 3), ("play", "--dev")):
        assert cli(*words, *resume).status == 2
    assert cli("sim").status == cli("play").status == 2

    other = SavedFiles(home, pytest.fail)
    assert other.take_up(Playback(file).replay, file) and other.kept.waiting() == []
    assert "in another window" in cli("sim", *resume, "--saved").err
    other.put_down()
    at_fair("sim", *resume[:2], "--saved", "--record", file)
    assert "was won, so there is nothing to continue" in cli("sim", *resume).err


counts = st.dictionaries(st.sampled_from("abc"), st.integers(1, 9))


@given(counts, st.lists(counts, max_size=4))
def test_totals_add_up_and_the_highest_stays_among_runs_that_overlap(start, gains):
    def table(numbers):
        return {"totals": {"game": numbers}, "highest": numbers}

    now, ends = table(start), [start | {k: start.get(k, 0) + g[k] for k in g} for g in gains]
    for end in ends:
        now = settle(table(start), table(end), now)
    for key in "abc":
        gained = sum(it.get(key, 0) for it in gains)
        assert now["totals"]["game"].get(key, 0) == start.get(key, 0) + gained
        assert now["highest"].get(key, 0) == max(it.get(key, 0) for it in (start, *ends))
