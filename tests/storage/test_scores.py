import errno
import os
import random
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import attrs
import pytest

from prismcade.core.storage.saves import Saves
from prismcade.core.storage.scores import KEPT, Score, Scores
from prismcade.core.storage.setup import Part, Setup, marks_of

MODE = "paddock:field"


def points(home, mode=MODE):
    return [score.score for score in Saves(home).scores.of(mode)]


def test_a_run_is_entered_and_becomes_the_score_to_beat(home, play):
    saves = Saves(home)
    assert play(saves, 30).best == 0
    assert play(saves, 20).best == 30
    assert points(home) == [30, 20]


def test_runs_with_mods_cheats_or_eased_settings_are_marked_and_ranked_apart(home, play):
    saves = Saves(home)
    play(saves, 10)
    play(saves, 40, invincible=True)
    play(saves, 30, difficulty=0.5)
    saves.settings.game_speed = 0.5
    play(saves, 20)
    assert [(it.score, it.marks, it.mods) for it in saves.scores.of(MODE)] == [
        (40, ("mods", "cheats"), ("paddock",)),
        (30, ("mods", "eased"), ("paddock",)),
        (20, ("mods", "eased"), ("paddock",)),
        (10, ("mods",), ("paddock",)),
    ]
    assert saves.scores.best(MODE, ("mods",)) == 10


def test_slowing_the_game_for_a_moment_marks_the_run(home, library, new_run):
    saves = Saves(home)
    recorder = saves.record(new_run(), library)
    for speed in (1, 0.5, 1):
        saves.settings.game_speed = speed
        recorder.step({})
    assert "eased" in recorder.marks


def test_only_the_stock_games_as_they_come_are_unmarked():
    stock = Setup(sources={"geowar": Part(kind="stock")})
    harder = {"cheats": False, "difficulty": 2, "speed": 1.5}
    assert marks_of(stock, **harder) == ()
    assert marks_of(attrs.evolve(stock, off=("geowar:bat",)), **harder) == ("mods",)


def test_high_scores_push_out_only_their_own_kind(home):
    scores = Saves(home).scores
    scores.add(Score(mode=MODE, score=1))
    scores.add(Score(mode=MODE, score=2, marks=("mods",), mods=("removed",)))
    for score in range(100, 100 + KEPT + 3):
        scores.add(Score(mode=MODE, score=score, marks=("mods",), mods=("other",)))
    assert points(home) == [*range(100 + KEPT + 2, 102, -1), 2, 1]


def test_a_removed_mods_scores_and_unknown_keys_are_kept(home, play):
    kept = [
        {"mode": "gone:mode", "score": 5, "medal": "gold"},
        {"mode": MODE, "score": "a great deal"},
    ]
    (home / "scores.toml").write_text(
        'format = 1\nplayer = "Zoë"\n[[scores]]\nmode = "gone:mode"\nscore = 5\nmedal = "gold"\n'
        f'[[scores]]\nmode = "{MODE}"\nscore = "a great deal"\n',
        encoding="utf-8",
    )
    play(Saves(home), 9)
    data = tomllib.loads((home / "scores.toml").read_text(encoding="utf-8"))
    assert (data["player"], data["scores"][:2]) == ("Zoë", kept)
    assert (points(home), points(home, "gone:mode")) == ([9], [5])


def test_a_file_cut_at_any_line_loses_nothing(home):
    for score in (1, 2):
        Saves(home).scores.add(Score(mode=MODE, score=score))
    lines = (home / "scores.toml").read_bytes().splitlines(keepends=True)
    for count in range(len(lines)):
        (home / "scores.toml").write_bytes(b"".join(lines[:count]))
        assert points(home) == [2, 1]


def test_a_newer_versions_scores_are_left_alone_while_ours_are_still_kept(home, play):
    newer = "format = 9\nscores = { packed = 'AAAA' }\n"
    (home / "scores.toml").write_text(newer)
    play(Saves(home), 7)
    assert (home / "scores.toml").read_text() == newer
    assert points(home) == [7]


@pytest.mark.parametrize("obstacle", ["a file in the way", "no permission"])
def test_a_home_that_cannot_be_written_still_plays(home, play, obstacle):
    if obstacle == "a file in the way":
        (home / "file").touch()
        home = home / "file" / "home"
    else:
        home.chmod(0o555)
        if os.access(home, os.W_OK):
            pytest.skip("this user may write anywhere")
    with Saves(home) as saves:
        saves.settings.shake = 0
        play(saves, 12)
        assert play(saves, 5).best == 12
    warnings = saves.take_warnings()
    assert len(warnings) == 4 and all("cannot be saved" in it for it in warnings)


def test_a_score_that_met_a_full_disk_is_saved_with_the_next(home, monkeypatch):
    def full(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    saves = Saves(home)
    saves.scores.add(Score(mode=MODE, score=1))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        saves.scores.add(Score(mode=MODE, score=2))
    assert "No space left" in saves.take_warnings()[0]
    assert points(home) == [1] and not list(home.glob("*.new"))
    saves.scores.add(Score(mode=MODE, score=3))
    assert points(home) == [3, 2, 1]


# Forking spares each victim the cost of starting Python.
SAVER = """
import itertools, os, sys
from pathlib import Path
from prismcade.core.storage.scores import Score, Scores

for line in sys.stdin:
    if os.fork():
        os.wait()
        print("dead", flush=True)
        continue
    scores = Scores(Path(sys.argv[1]), lambda warning: print("warning", warning, flush=True))
    for number in itertools.count(int(line)):
        scores.add(Score(mode=f"game:{number % 3}", score=number))
        os.write(1, f"{os.getpid()} {number}\\n".encode())
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_killing_the_process_while_it_saves_never_loses_a_score(home):
    file, chance, warnings, last = home / "scores.toml", random.Random(1), [], 0
    Scores(file, warnings.append).add(Score(mode="first:ever", score=1))
    command = [sys.executable, "-c", SAVER, str(file)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as parent:
        for _ in range(60):
            print(last + 2, file=parent.stdin, flush=True)
            victim, last = map(int, parent.stdout.readline().split())
            time.sleep(chance.uniform(0, 0.012))
            os.kill(victim, 9)
            while (line := parent.stdout.readline()) != "dead\n":
                last = int(line.split()[1])
            scores = Scores(file, warnings.append)
            assert scores.best("first:ever") == 1
            assert last in [it.score for it in scores.of(f"game:{last % 3}")]
    assert warnings == []
    scores.add(Score(mode="first:ever", score=2))
    assert sorted(path.name for path in home.glob("s*")) == ["scores.toml", "scores.toml.bak"]
