import itertools
from random import Random

import pytest

from prismcade.core.sim.model.inputs import Bot
from prismcade.plugins.runner import track
from prismcade.plugins.runner.ghost import ghost_of
from prismcade.plugins.runner.race import ROW, race_of
from prismcade.testing import Arena

JOURNEY = "runner:journey"
ZONES = ["meadow", "works", "dunes", "caves", "glacier", "peaks"]
ORANGE = "red_field", "yellow_field"


def play(run, seconds):
    bot = Bot(Random(0))
    while not run.over and run.tick < seconds * 60:
        run.step(run.autoplay(bot))
        yield race_of(run.world)
    assert not run.guard.faults


@pytest.mark.parametrize("zone", range(6))
def test_each_zone_leads_to_the_next_which_has_its_own_look_and_tune(perfect, zone):
    run = perfect(seed=1, start_at=30 * zone + 29)
    entered = next(race for race in play(run, 12) if race.visit.number == zone + 2).visit.zone.id
    assert entered == f"runner:{ZONES[(zone + 1) % 6]}"
    assert (run.staging.backdrop, run.staging.tune.id) == (
        f"{entered}_backdrop",
        f"{entered}_music",
    )


@pytest.mark.parametrize("zone", range(6))
def test_every_zone_can_be_passed_at_top_speed_with_the_least_time_to_think(perfect, zone):
    run = perfect(seed=zone, start_at=180 * 20 + 30 * zone)
    *_, race = play(run, 15)
    assert not run.over and race.gates > 3
    assert (race.speed, race.visit.zone.id) == (660, f"runner:{ZONES[zone]}")


def test_it_keeps_getting_harder_after_two_minutes():
    def rows_a_second(start_at):
        world = Arena(JOURNEY, start_at=start_at).world
        course = race_of(world).course
        speed = course.pace.speed(0)
        return len(course.extend(world, 180 * speed)) / 180 * speed / course.pace.speed(90 * speed)

    rates = [rows_a_second(it) for it in (0, 180, 540)]
    assert all(later > 1.05 * earlier for earlier, later in itertools.pairwise(rates))


def test_a_first_run_with_no_steering_lasts_well_over_four_seconds(running):
    for seed in range(2):
        arena = running(JOURNEY, seed=seed)
        arena.step(seconds=12)
        assert not arena.over and race_of(arena.world).gates


def first_gate(arena):
    arena.step(seconds=9, until=lambda: arena.world.count("runner:barrier"), bot=True)
    return arena.world.find("runner:barrier")[0].state[ROW]


def test_in_the_dunes_a_gate_changes_its_colours_in_sight():
    def hues():
        gate = (it for it in arena.world.find("runner:barrier") if it.state[ROW] is row)
        return [it.content.hue for it in sorted(gate, key=lambda it: it.x)]

    arena = Arena(JOURNEY, start_at=60)
    row = first_gate(arena)
    before = hues()
    assert arena.step(seconds=3, bot=True, until=lambda: hues() != before)
    assert hues() == [it.hue for it in row.pieces]
    assert 200 < row.at - race_of(arena.world).distance < 450


def test_in_the_caves_a_row_is_hidden_until_it_is_near():
    arena = Arena(JOURNEY, start_at=90)
    first_gate(arena)
    barrier = arena.world.find("runner:barrier")[0]
    arena.step(seconds=3, bot=True, until=lambda: barrier.y > 100)
    assert barrier.opacity < 0.05
    arena.step(seconds=3, bot=True, until=lambda: barrier.y > 300)
    assert barrier.opacity == 1


@pytest.mark.parametrize(("start_at", "slides", "blown"), [(0, 0, 0), (120, 1, 0), (150, 0, 1)])
def test_ice_carries_the_runner_on_and_wind_pushes_it(open_track, start_at, slides, blown):
    arena = open_track(JOURNEY, start_at=start_at)
    arena.step(30)
    assert (arena.player.x > track.MIDDLE + 10) == blown
    arena.step(12, move=(-1, 0))
    x = arena.player.x
    arena.step(20)
    assert (arena.player.x < x - 30) == slides


def test_gates_near_misses_and_prisms_build_a_combo_that_multiplies_points(open_track, run_into):
    def bonus():
        return round(arena.world.score - race_of(arena.world).distance / 10)

    arena = open_track(JOURNEY)
    run_into(arena, *ORANGE, *["orange_barrier"] * 4)
    assert (arena.player["runner:combo"], bonus()) == (4, 160)
    run_into(arena, "prism")
    assert (arena.player["runner:combo"], bonus()) == (5, 160 + 2 * 60)
    run_into(arena, "purple_barrier")
    assert (arena.player["runner:combo"], arena.player["runner:shields"]) == (0, 1)


@pytest.mark.parametrize(("gap", "misses"), [(8, 1), (30, 0)])
def test_a_near_miss_is_one_within_a_few_pixels(running, gap, misses):
    arena = running(JOURNEY)
    arena.spawn("runner:purple_field", 32 + arena.player.radius + gap, -200)
    arena.step(seconds=2.5)
    assert arena.world.state.get("runner:near_misses", 0) == arena.player["runner:combo"] == misses


def test_a_combo_ends_after_four_rows_that_add_nothing(running, run_into):
    arena, rows = running(JOURNEY, disable=["runner:prism"]), []
    run_into(arena, "red_field")
    arena.world.emit("runner:gate_passed", player=arena.player)
    arena.player.intangible, race = True, race_of(arena.world)
    arena.player["runner:rainbow"] = 1  # or the gate that it drifts through would be a near miss
    while arena.player["runner:combo"] and len(rows) < 9:
        arena.step()
        rows += race.left_behind
    assert len(rows) == 1 + 4


def test_shields_stop_at_three_and_each_takes_one_touch(open_track, run_into):
    arena = open_track(JOURNEY)
    run_into(arena, "shield", "shield", "shield")
    for left in (2, 1, 0):
        run_into(arena, "purple_barrier")
        arena.step(30)
        assert (arena.player["runner:shields"], arena.over) == (left, False)
    run_into(arena, "purple_barrier")
    assert arena.over


def test_a_rainbow_passes_every_colour_and_never_ends_in_mid_pattern(running, run_into):
    arena = running(JOURNEY, seed=3, start_at=30)
    run_into(arena, "rainbow")
    arena.step(seconds=7, until=lambda: not arena.player["runner:rainbow"])
    race = race_of(arena.world)
    ends = race.course.rows[0].ends
    while race.distance < ends:
        arena.spawn("runner:purple_barrier", 0, -40)
        arena.spawn("runner:orange_barrier", 0, -60)
        arena.step(10)
    assert race.gates and not arena.world.state.get("runner:hits")


def test_a_magnet_pulls_prizes_and_an_hourglass_slows_the_track(open_track, run_into):
    arena = open_track(JOURNEY)
    run_into(arena, "magnet", "hourglass")
    arena.spawn("runner:prism", 200, -300)
    arena.step(seconds=2)
    assert arena.world.tally("taken")["runner:prism"] == 1
    assert race_of(arena.world).speed < 190
    arena.step(seconds=7)
    assert race_of(arena.world).speed > 250


def test_the_best_run_comes_back_as_a_ghost(running):
    def run(seconds, saved, **options):
        arena = running(JOURNEY, saved={"runner": saved}, **options)
        arena.step(seconds=seconds, move=(-0.05, 0))
        arena.world.after(0, arena.world.lose)
        arena.step(2)
        return arena

    first = run(4, {})
    saved = first.saved("runner")
    worse, better = run(2, saved), run(6, saved)
    x, score = ghost_of(worse.world).at(race_of(worse.world).distance)
    assert (x, score) == pytest.approx((worse.player.x, worse.world.score), abs=2)
    assert worse.saved("runner") == saved != better.saved("runner")
    assert better.world.achieved("runner:laid_to_rest")
    assert run(6, saved, invincible=True).saved("runner") == saved
    daily = run(1, saved, daily="2027-01-31")
    assert ghost_of(daily.world) is None
    assert ghost_of(run(1, daily.saved("runner"), daily="2027-01-31").world)
    assert ghost_of(run(1, daily.saved("runner"), daily="2027-02-01").world) is None


@pytest.mark.parametrize("run", [3, ["", [], []], ["", [1, "x"], [1, 2]], ["", [1, 2], [1]]])
def test_a_damaged_ghost_is_passed_over(run):
    arena = Arena(JOURNEY, saved={"runner": {"ghosts": {JOURNEY: {"9": run}}}})
    assert ghost_of(arena.world) is None


def test_twelve_achievements_open_six_looks_that_play_alike():
    arena = Arena(JOURNEY, seed=1)
    content = [it for id, it in arena._run.blueprint.content.items() if id.startswith("runner:")]
    assert sum(it.kind.endswith("achievement") for it in content) == 12
    looks = [it for it in content if it.kind == "character"]
    assert len({it.sprite for it in looks}) == 7 == 1 + sum(bool(it.locked_by) for it in looks)
    assert len({(it.speed, it.radius, it.health) for it in looks}) == 1
    assert "runner:sprocket" in arena._run.locks.locked
    arena.step(seconds=40, bot=True)
    assert arena.world.achieved("runner:clocking_in")
    assert (
        "runner:sprocket" not in Arena(JOURNEY, achieved=["runner:clocking_in"])._run.locks.locked
    )


def test_the_cards_of_the_looks_show_no_figures(perfect):
    cards = perfect(unlocked=True).world.prompt.options
    assert len(cards) == 7 and not any(it.details for it in cards)


def test_the_twists_of_a_daily_run_leave_it_passable(perfect):
    seen = set()
    for day in range(1, 7):
        run = perfect(daily=f"2027-01-0{day}", character="runner", start_at=540 + 30 * day)
        *_, race = play(run, 5)
        assert not run.over
        seen.add((run.world.player.speed, run.world.player.radius, race.weather))
    assert len(seen) > 3


def test_a_pack_adds_a_zone_with_a_pattern_and_a_power_up(pack, manual):
    arena = Arena(JOURNEY, mods=[pack(manual("runner:zone"))], start_at=30)
    race = race_of(arena.world)
    arena.step(seconds=6, bot=True)
    assert (race.visit.zone.id, race.weather.slip) == ("mod:marsh", 0.08)
    assert any(
        "mod:boots" in (it and it.id for it in row.prizes)
        for row in race.course.extend(arena.world, 9000)
    )
