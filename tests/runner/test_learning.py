"""The tutorial, the bot that plays as a person, and the results."""

import pytest

from prismcade.core.shell.summary import summarize
from prismcade.plugins.runner import track
from prismcade.plugins.runner.course import Row
from prismcade.plugins.runner.lessons import school_of
from prismcade.plugins.runner.race import race_of
from prismcade.testing import Arena


def test_the_tutorial_is_won_by_doing_what_it_says():
    arena = Arena("runner:tutorial")
    arena.step(seconds=60, bot=True)
    assert arena.world.outcome == "won" and school_of(arena.world).done == 6


def test_a_lesson_comes_again_until_it_is_done_and_nothing_kills(running):
    arena = running("runner:tutorial")
    school, race = school_of(arena.world), race_of(arena.world)
    arena.step(seconds=8, move=(1, 0))
    assert school.done == 0 and race.banner[1].startswith("Missed")
    arena.step(seconds=30, bot=True, until=lambda: school.done == 3)
    arena.step(seconds=16, move=(-1, 0))
    assert school.done == 3 and race.banner[1].startswith("You were not green")
    assert not arena.over


def test_the_bot_takes_a_persons_time_to_steer_for_what_it_sees():
    arena = Arena("runner:tutorial")
    arena.step(seconds=5, bot=True, until=lambda: race_of(arena.world).state == "play")
    race = race_of(arena.world)
    arena.step(seconds=5, bot=True, until=lambda: school_of(arena.world).done)
    x = arena.player.x
    arena.step(
        seconds=5,
        bot=True,
        until=lambda: race.course.rows and race.course.rows[0].at - race.distance < track.RUNNER_Y,
    )
    seen = arena.world.time
    assert arena.player.x == pytest.approx(x)
    assert arena.step(seconds=2, bot=True, until=lambda: arena.player.x > x + 1)
    assert 0.1 < arena.world.time - seen < 0.7


def test_the_bot_does_not_read_the_safe_lane(monkeypatch):
    monkeypatch.delattr(Row, "ways")
    arena = Arena("runner:mix", seed=2)
    arena.step(seconds=15, bot=True)
    assert not arena.over and race_of(arena.world).gates > 3


def test_the_bot_dies_where_the_course_is_too_quick_for_a_person():
    arena = Arena("runner:journey", start_at=3660)
    arena.step(seconds=120, bot=True)
    assert arena.world.outcome == "lost"


@pytest.mark.parametrize(
    ("mode", "labels"),
    [
        ("runner:journey", ["Time", "Zone reached", "Gates passed", "Best combo"]),
        ("runner:mix", ["Time", "Gates passed", "Speed"]),
    ],
)
def test_the_results_tell_what_matters(open_track, run_into, mode, labels):
    arena = open_track(mode)
    run_into(arena, "red_field", "blue_field", "purple_barrier", "purple_barrier")
    while not arena.over:
        run_into(arena, "orange_barrier")
    sections = summarize(arena._run, arena.player, final=True)
    figures = {it.label: it.value for it in sections[""]}
    assert list(figures) == labels and "Damage dealt" not in sections
    assert figures["Gates passed"] == figures.get("Best combo", "2") == "2"
