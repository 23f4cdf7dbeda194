import shutil
from pathlib import Path

import pytest

from prismcade.core.modding.library import open_mods
from prismcade.core.shell.stage.canvas import Screen

SAMPLES = Path(__file__).parents[1] / "storage" / "samples"


@pytest.fixture
def record(cli, home):
    def record(seconds, *flags):
        file = home / "replays" / "friend.replay"
        assert cli("sim", "geowar", "--seconds", seconds, "--record", file, *flags).status == 0
        return file

    return record


def until_done(visitor):
    for _ in range(2000):
        if visitor.scene.playback.finished:
            return
        visitor.wait()


def test_a_replay_pauses_changes_speed_seeks_and_ends_as_recorded(launch, record):
    record(3, "--character", "mage")
    visitor = launch()
    visitor.open("Replays")
    visitor.on("friend", "enter")
    viewer = visitor.scene

    def ticks_in(seconds):
        before = viewer.session.run.tick
        visitor.wait(seconds)
        return viewer.session.run.tick - before

    assert ticks_in(0.2) == pytest.approx(12, abs=1)
    visitor.press("up", "up")
    assert ticks_in(0.2) == pytest.approx(48, abs=1)
    visitor.press("space")
    assert ticks_in(0.2) == 0
    visitor.press("left")
    assert viewer.session.run.tick == 0
    visitor.press("right")
    until_done(visitor)
    assert "It played exactly as it was recorded" in visitor.read()
    visitor.click(1076, 646)
    assert visitor.screen == "ReplaysPage"


def test_the_viewer_says_what_differs_and_where_the_run_diverges(launch, record, pack):
    open_mods().install(pack("tough", '[patch."geowar:knight"]\nhealth = 777'))
    file = record(1)
    open_mods().disable("tough")
    visitor = launch()
    visitor.drop(file)
    visitor.on("Watch anyway", "enter", "right")
    until_done(visitor)
    assert "diverges at tick 1" in visitor.read() and "mod pack tough" in visitor.read()


def test_a_replay_that_cannot_play_shows_its_result_and_a_damaged_one_its_name(
    launch, record, pack
):
    file = record(1, "--mod", pack("zoo", "[enemy.gnu]"), "--spawn", "zoo:gnu")
    visitor = launch()
    visitor.drop(file)
    visitor.on("Watch anyway", "enter")
    assert "Score" in visitor.read() and "cannot be played here" in visitor.read()
    visitor.press("enter")
    file.write_bytes(file.read_bytes()[:-9])
    visitor.drop(file)
    assert visitor.screen == "MessageScene" and "cut short" in visitor.read()


def test_a_replay_of_the_first_release_shows_its_result_and_says_why_it_does_not_play(launch, home):
    (home / "replays").mkdir()
    shutil.copy(SAMPLES / "rules_1" / "neo.replay", home / "replays")
    visitor = launch()
    visitor.open("Replays")
    assert "earlier rules" in visitor.read()
    visitor.press("enter")
    assert visitor.screen == "ViewerScene"
    assert "Score 260" in visitor.read() and "earlier rules" in visitor.read()


def test_with_no_display_replay_shows_the_result_and_points_to_verify(cli, record, monkeypatch):
    monkeypatch.setattr("prismcade.core.shell.window.has_display", lambda: False)
    done = cli("replay", record(1))
    assert done.status == 1 and "Score" in done.out and "--verify" in done.err


@pytest.mark.parametrize(
    ("game", "hint"), [("geowar", "Move with"), ("neo", "Change colour"), ("runner", "Steer")]
)
def test_a_replay_gives_no_hints_at_controls_that_only_a_player_has(
    launch, cli, home, monkeypatch, game, hint
):
    file = home / "opening.replay"
    assert cli("sim", game, "--seconds", 0.5, "--record", file).status == 0
    visitor = launch()
    visitor.drop(file)
    session = visitor.scene.session
    while session.run.tick < 5:
        session.step()
    drawn = []
    monkeypatch.setattr(Screen, "text", lambda _, text, *place, **style: drawn.append(text))
    for watched in (True, False):
        visitor.read()
        assert drawn and (hint in " ".join(drawn)) != watched
        session.stage.replay = False
