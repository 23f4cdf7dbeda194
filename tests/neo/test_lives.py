"""Health, lives, the bottom, pickups and Rainbow God."""

import itertools

import pytest

from prismcade.plugins.neo.rules.hues import apart, degrees_of

ENEMIES = ["neo:cinder_imp", "neo:storm_whispling", "neo:crystal_automaton", "neo:entropic_wraith"]


def test_a_shot_costs_health(field):
    shot = field.spawn("neo:flame_bullet", -60, 0, angle=0)
    field.step(seconds=1)
    assert field.hurts() == [shot.damage]


def test_a_touch_costs_health(field):
    imp = field.target("neo:cinder_imp", 0, -20)
    field.step()
    assert field.hurts() == [imp.damage]


def test_each_enemy_that_reaches_the_bottom_costs_health_and_scores_nothing(field):
    imps = [field.spawn("neo:cinder_imp", dx, 130) for dx in (-400, -300, 300)]
    field.step(seconds=1)
    assert not any(imp.alive for imp in imps)
    assert field.hurts() == [8, 8, 8]
    assert field.world.score == 0


def test_an_enemy_that_is_put_beyond_the_bottom_has_not_got_through(field):
    imp = field.target("neo:cinder_imp", 300, 300)
    field.step(20)
    assert imp.alive and imp.y < 720 and not field.hurts()


def test_empty_health_costs_a_life_and_gives_two_seconds_of_safety(field):
    neo = field.player
    field.target("neo:cinder_imp", 0, -10, damage=500)
    field.step()
    assert (neo["neo:lives"], neo.health) == (2, neo.max_health)
    field.step(119)
    assert (neo["neo:lives"], neo.health) == (2, neo.max_health)
    field.step()
    assert neo["neo:lives"] == 1


def test_the_run_ends_when_three_lives_are_gone(field):
    field.target("neo:cinder_imp", 0, -10, damage=500)
    field.step(seconds=10)
    assert len(field.hurts()) == 3
    assert (field.world.outcome, field.result()["cause"]) == ("lost", "Defeated by Cinder Imp")


def test_a_last_leak_is_named_as_the_cause(field):
    field.player["neo:lives"], field.player.health = 1, 1
    field.spawn("neo:cinder_imp", 300, 130)
    field.step(seconds=1)
    assert field.result()["cause"] == "Manatopia was overrun"


def test_both_pickups_appear_at_random_places_in_view(make_field, pack):
    field = make_field(keep=["drops"], mods=pack('[patch."neo:endless"]\n"neo:drops".every = 0.1'))
    field.step(seconds=4)
    elixirs, mana = (field.events("spawn", id) for id in ("neo:elixir", "neo:primordial_mana"))
    assert len(elixirs) > len(mana) > 0
    places = {(it.x, it.y) for it in elixirs + mana}
    assert len(places) == len(elixirs + mana)
    assert all(0 < x < 1280 and 0 < y < 720 for x, y in places)


def test_primordial_mana_is_taken_by_touch_and_scores_1000(field):
    field.spawn("neo:primordial_mana", 200, 0)
    field.step(20)
    assert field.world.score == 0
    field.step(45, move=(1, 0))
    assert field.world.score == 1000


def test_a_kill_scores_a_little(field):
    imp = field.target("neo:cinder_imp", max_health=2)
    field.click(imp)
    assert not imp.alive and field.world.score == 20


def test_each_elixir_adds_one_to_the_gauge_up_to_seven(field):
    seen = []
    for _ in range(9):
        field.take("neo:elixir")
        seen.append(field.player["neo:elixirs"])
    assert seen == [1, 2, 3, 4, 5, 6, 7, 7, 7]


def test_six_elixirs_do_nothing(field):
    field.take("neo:elixir", 6)
    field.step(ultimate=True)
    assert (field.player["neo:elixirs"], field.player.safe) == (6, False)
    assert not field.click(field.target("neo:entropic_wraith"))


def test_seven_elixirs_give_exactly_seven_seconds(field):
    neo = field.player
    field.take("neo:elixir", 7)
    field.step(30)
    assert not neo["neo:rainbow"], "it waits for the button"
    field.target("neo:cinder_imp", 0, -10)
    ticks = 0
    field.step(ultimate=True)
    while neo["neo:rainbow"]:
        assert neo.health == neo.max_health
        ticks += 1
        field.step()
    assert ticks == 7 * 60
    assert neo.health < neo.max_health
    assert neo["neo:elixirs"] == 0


@pytest.fixture
def god(field):
    field.take("neo:elixir", 7)
    field.step(ultimate=True)
    return field


@pytest.mark.parametrize("id", ENEMIES)
def test_the_rainbow_hurts_every_colour(god, id):
    assert god.click(god.target(id)) > 0
    assert not god.events("blocked")


def test_neither_leaks_nor_black_holes_hurt_the_rainbow_god(god):
    hole = god.spawn("neo:black_hole", 0, -150)
    god.spawn("neo:cinder_imp", 400, 130)
    assert god.step(seconds=4, until=lambda: god.player.distance_to(hole) < 5)
    assert not god.hurts()


def test_the_rainbow_is_a_steady_gradient(god):
    god.step(45, cast=True, aim=(0, 0))
    motes = sorted(god.world.find("neo:mana"), key=lambda mote: mote.id)
    hues = [degrees_of(mote.tint) for mote in motes]
    assert len({round(hue / 60) % 6 for hue in hues}) == 6
    assert max(itertools.starmap(apart, itertools.pairwise(hues))) < 15


def test_a_second_gauge_is_not_spent_while_the_first_lasts(god):
    god.take("neo:elixir", 7)
    god.step(ultimate=True)
    assert god.player["neo:elixirs"] == 7
