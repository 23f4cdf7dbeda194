import itertools
import statistics

import pytest

from prismcade import VIEW
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import race_of
from prismcade.testing import Arena

MODES = ["runner:mix", "runner:classic"]


def speed(arena):
    """As measured on a field that is coming down."""
    field = arena.spawn("runner:red_field", 200, -400)
    arena.step(3)
    return (field.y - (track.RUNNER_Y - 400)) * 20


@pytest.mark.parametrize("mode", MODES)
def test_a_run_goes_through_boot_loading_start_play_and_end(mode):
    arena = Arena(mode)
    race = race_of(arena.world)
    states = [race.state]
    while not arena.over:
        if arena.world.prompt:
            arena.choose()
        else:
            arena.step()
        states.append(race.state)
    assert [state for state, _ in itertools.groupby(states)] == [
        *("boot", "loading", "start", "play", "end")
    ]


@pytest.mark.parametrize("mode", MODES)
def test_at_the_start_the_field_is_in_view_and_the_runner_waits_at_the_bottom(mode):
    arena = Arena(mode)
    arena.step(seconds=5, move=(1, 0))
    fields = arena.world.find("runner:field")
    assert arena.world.prompt.style == "start"
    assert any(0 < field.y < arena.player.y for field in fields)
    assert all(field.vy == 0 for field in fields)
    assert (arena.player.x, arena.world.score) == (VIEW[0] / 2, 0)
    assert arena.player.y > VIEW[1] * 0.8


@pytest.mark.parametrize(
    ("move", "share"), [((1, 0), 1), ((-1, 0), -1), ((0, -1), 0), ((1, -1), 1), ((0.5, 0), 0.5)]
)
def test_the_runner_moves_only_left_and_right(open_track, move, share):
    arena = open_track()
    x, y = arena.player.x, arena.player.y
    arena.step(seconds=0.25, move=move)
    assert arena.player.x - x == pytest.approx(share * arena.player.speed / 4, abs=0.01)
    assert arena.player.y == y


def test_the_rails_hold_the_runner_in(open_track):
    arena = open_track()
    arena.step(seconds=1, move=(-1, 0))
    assert arena.player.x - arena.player.radius == pytest.approx(track.LEFT)
    arena.step(seconds=1.2, follow=True, point=(5000, 0))
    assert arena.player.x + arena.player.radius == pytest.approx(track.RIGHT)


def test_a_held_pointer_is_followed_no_faster_than_the_keys_go(open_track):
    arena = open_track()
    arena.step(5, point=(800, 100))
    assert arena.player.x == 640
    arena.step(5, follow=True)
    assert arena.player.x == pytest.approx(640 + arena.player.speed * 5 / 60)
    arena.step(30, follow=True)
    assert arena.player.x == pytest.approx(800)


@pytest.mark.parametrize("mode", MODES)
def test_the_field_scrolls_ever_faster_up_to_a_cap(open_track, mode):
    arena = open_track(mode)
    scroll = dict(arena.world.mode.verbs)["runner:scroll"]
    first = speed(arena)
    arena.step(seconds=3)
    assert first == pytest.approx(scroll.speed, abs=1)
    assert speed(arena) > first + 5
    late = open_track(mode, start_at=scroll.ramp - 1)
    assert speed(late) < scroll.top_speed - 1
    late.step(seconds=3)
    assert speed(late) == pytest.approx(scroll.top_speed, abs=0.1)
    assert [event.text for event in late.events("text")] == ["TOP SPEED"]


def test_the_score_is_the_distance_that_the_field_has_moved(open_track):
    arena = open_track()
    field = arena.spawn("runner:red_field", 200, -500)
    top = field.y
    arena.step(seconds=2, move=(-1, 0))
    assert arena.world.score == pytest.approx((field.y - top) / 10, rel=1e-4)
    assert arena.world.score > 40


@pytest.mark.parametrize("top_speed", [600, 10_000])
def test_nothing_tunnels_through_a_barrier(running, pack, top_speed):
    """The stock top speed moves 10 pixels a tick, and the most that a mod can ask for, 167."""
    mod = pack(
        f'[patch."runner:classic"."runner:scroll"]\ntop_speed = {top_speed}\n'
        '[patch."kind:runner:pattern"]\nappears = []\n'
    )
    arena = running("runner:classic", mods=[mod], start_at=1000)
    arena.player.max_health = 1e9
    assert speed(arena) == pytest.approx(top_speed, rel=1e-3)
    for phase in range(20):
        barrier = arena.spawn("runner:blue_barrier", 0, -30 - phase * top_speed / 60 / 20)
        arena.step(seconds=1, until=lambda barrier=barrier: barrier.y > track.RUNNER_Y + 30)
        assert len(arena.events("hurt")) == phase + 1


@pytest.mark.parametrize("mode", MODES)
def test_the_idle_bot_loses_and_the_auto_bot_lasts_three_times_as_long(mode, running):
    idle = []
    for seed in range(10):
        arena = running(mode, seed=seed)
        arena.step(seconds=60)
        assert arena.world.outcome == "lost"
        idle.append(arena.world.time)
    for seed in range(10):
        arena = Arena(mode, seed=seed)
        arena.step(seconds=3 * statistics.median(idle), bot=True)
        assert not arena.over


@pytest.mark.parametrize("mode", MODES)
def test_the_bot_holds_on_at_top_speed_and_nothing_piles_up(mode):
    arena = Arena(mode, start_at=200)
    arena.step(seconds=25, bot=True)
    race = race_of(arena.world)
    assert not arena.over
    assert race.gates >= 10
    assert max(piece.y for piece in arena.world.find()) < VIEW[1] + 100
    assert len(race.course.rows) < 20


def test_playing_again_sets_off_with_no_further_press():
    run = Run(Arena("runner")._run.blueprint, Options(mode="runner", retry=True))
    for _ in range(10):
        run.step({})
    assert not run.prompts and run.world.score > 0
