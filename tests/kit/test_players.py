"""The kit and the three games with two players."""

import pytest

from prismcade.plugins.neo.rules.motion import PEACEFUL
from prismcade.plugins.runner.race import race_of, runner_of
from prismcade.testing import Arena


def apart(arena, gap=600):
    one, two = arena.world.players
    one.x, two.x = (arena.world.mode.width / 2 + side * gap / 2 for side in (-1, 1))
    two.y = one.y
    return one, two


def geowar(**options):
    return Arena("geowar", players=2, without=["waves", "scatter"], **options)


def neo():
    return Arena("neo", players=2, without=["story", "levels", "drops"])


def runner():
    arena = Arena("runner:classic", players=2)
    arena.step(seconds=2)
    arena.choose()
    return arena


def test_each_walks_by_their_own_input():
    arena = Arena(players=2)
    one, two = apart(arena)
    arena.step(move=(-1, 0), **{"move@2": (0, 1)})
    assert (one.vx, one.vy, two.vx, two.vy) == (-150, 0, 0, 150)


def test_each_has_their_own_experience_level_and_cards():
    arena = geowar()
    one, two = apart(arena)
    arena.world.spawn("geowar:gem", two.x, two.y, value=6)
    arena.step(5)
    assert arena.world.prompt.title == "Player 2: Level 2"
    arena.choose()
    ranks = [sum(gear.rank for gear in player.gear) for player in (one, two)]
    assert (one.level, one["experience"], two.level, two["experience"]) == (1, 0, 2, 1)
    assert ranks == [1, 2] and two.max_health > one.max_health


def test_experience_with_no_gem_goes_to_the_killer_or_else_to_the_nearest():
    arena = neo()
    one, two = apart(arena)
    killed, fallen = (arena.spawn("neo:cinder_imp", dx, -200) for dx in (0, 500))
    two.attack(killed, 1000)
    fallen.health = 0
    arena.step()
    assert (one["experience"], two["experience"]) == (0, 4)


def test_a_boss_is_matched_to_the_best_player_and_goes_for_the_nearest():
    arena = geowar(invincible=True)
    one, two = apart(arena, 1600)
    one.level = 4
    boss = arena.spawn("geowar:necromancer", 1300)
    assert arena.step(seconds=4, until=lambda: arena.world.count("geowar:zombie"))
    assert boss.level == 9
    assert all(it.distance_to(two) < 200 for it in arena.world.find("geowar:zombie"))


def test_waves_keep_clear_of_a_player_whom_the_view_does_not_follow():
    arena = Arena("geowar", players=2, without=["scatter"], start_at=64.9)
    _, two = apart(arena, 690)
    arena.step(10)
    enemies = arena.world.find("enemy")
    assert len(enemies) > 10 and min(map(two.distance_to, enemies)) > 250


def test_each_casts_their_own_colour_at_their_own_pointer():
    arena = neo()
    one, two = apart(arena)
    targets = [arena.spawn("neo:crystal_automaton", dx, -200, speed=0) for dx in (0, 600)]
    for target in targets:
        target.state[PEACEFUL] = True
    left, right = ((it.x, it.y) for it in targets)
    arena.step(30, cast=True, aim=left, **{"cast@2": True, "aim@2": right, "pick@2": 3})
    assert (one["neo:hue"], two["neo:hue"]) == (0, 180)
    assert [it.health < it.max_health for it in targets] == [False, True]


def test_elixirs_and_rainbow_god_are_the_collectors():
    arena = neo()
    one, two = apart(arena)
    arena.spawn("neo:elixir", 600, value=7)
    arena.step()
    arena.step(ultimate=True, **{"ultimate@2": True})
    assert [(it["neo:rainbow"], it.safe) for it in (one, two)] == [(0, False), (1, True)]


def test_each_has_their_own_lives_and_the_run_ends_with_the_last():
    arena = neo()
    one, two = apart(arena)
    for _ in range(3):
        two.health = 0
        arena.step()
    assert arena.world.players == [one] and one["neo:lives"] == 3 and not arena.over
    one["neo:lives"], one.health = 1, 0
    arena.step()
    assert arena.world.outcome == "lost"


def test_an_enemy_that_gets_through_costs_everyone():
    arena = neo()
    players = apart(arena)
    arena.spawn("neo:cinder_imp", 300, 140)
    arena.step(seconds=1)
    assert [it.health for it in players] == [42, 42]


def test_a_field_waits_for_every_runner():
    arena = runner()
    one, two = arena.world.players
    field = arena.spawn("runner:blue_field")
    arena.step()
    assert [runner_of(it).slots.first for it in (one, two)] == ["runner:blue", "runner:red"]
    two.x = one.x
    arena.step()
    assert runner_of(two).slots.first == "runner:blue" and not field.alive


def test_a_barrier_stops_only_the_runner_of_another_colour():
    arena = runner()
    one, two = arena.world.players
    arena.spawn("runner:blue_field")
    arena.step(20)
    for dx, dy in ((0, -30), (two.x - one.x, -30)):
        arena.spawn("runner:blue_barrier", dx, dy)
    arena.step(10)
    assert arena.world.players == [one] and not arena.over and race_of(arena.world).gates == 1


@pytest.mark.parametrize("game", ["geowar", "neo", "runner"])
def test_the_bots_play_a_seat_each(game, tmp_path):
    arena = Arena(game, players=2)
    players = arena.world.players
    places = set()
    for _ in range(20):
        arena.step(seconds=1, bot=True)
        places |= {(it, it.x) for it in players}
    arena.screenshot(tmp_path / "frame.png")
    assert arena.world.players == players and arena.world.score > 0
    assert all([it for it, _ in places].count(player) > 1 for player in players)
