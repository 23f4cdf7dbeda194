"""The four elementals, the black hole and Entropy."""

import itertools
import math

import pytest

from prismcade.plugins.neo.rules.hues import apart

ENEMIES = ["neo:cinder_imp", "neo:storm_whispling", "neo:crystal_automaton", "neo:entropic_wraith"]


def first(field, id, seconds=10):
    assert field.step(seconds=seconds, until=lambda: field.world.count(id)), f"no {id} came"
    return field.world.find(id)


def test_enemies_travel_toward_the_bottom_wherever_neo_is(make_field):
    field = make_field(invincible=True)
    field.player.x, field.player.y = 30, 30
    enemies = [field.spawn(id, 300 + at * 200, 400) for at, id in enumerate(ENEMIES)]
    assert field.step(seconds=14, until=lambda: not any(it.alive for it in enemies))
    assert all(it.y >= 720 for it in enemies)


def test_nothing_attacks_from_out_of_sight(field):
    for at, id in enumerate(ENEMIES):
        field.spawn(id, at * 80, -1500, speed=0)
    field.step(seconds=6)
    assert {event.id for event in field.events("spawn")} == {*ENEMIES, "neo:neo", "neo:endless"}


def test_the_imp_looses_a_ring_of_slow_flames_now_and_then(field):
    field.spawn("neo:cinder_imp", 0, -300, speed=0)
    flames = first(field, "neo:flame_bullet")
    angles = sorted(flame.angle % 360 for flame in flames)
    assert [b - a for a, b in itertools.pairwise(angles)] == pytest.approx([360 / 7] * 6, abs=0.01)
    assert all(flame.speed < field.player.speed / 2 for flame in flames)
    field.step(seconds=4)
    assert len(field.events("spawn", "neo:flame_bullet")) == 7
    assert field.hurts()


@pytest.mark.parametrize("dodges", [False, True])
def test_the_automaton_shows_the_line_of_its_laser_first(field, dodges):
    automaton = field.spawn("neo:crystal_automaton", -200, -300, speed=0)
    [line], shown = first(field, "prismcade:beam_warning"), field.world.time
    assert line.angle == pytest.approx(automaton.angle_to(field.player))
    field.step(20, move=(dodges, 0))
    [laser] = first(field, "neo:ice_laser")
    assert field.world.time - shown >= 0.95
    assert (laser.angle, laser.radius) == (line.angle, line.radius)
    field.step(30)
    assert field.hurts() == ([] if dodges else [laser.damage])


def test_the_whispling_is_fastest_dashes_and_throws_bolts_that_fork(field):
    speeds = {id: field.world.content(id).speed for id in ENEMIES}
    assert max(speeds, key=speeds.get) == "neo:storm_whispling"
    wisp = field.spawn("neo:storm_whispling", 0, -400, speed=0)
    assert field.step(seconds=3, until=lambda: abs(wisp.vx) > 400)
    [bolt] = first(field, "neo:forked_bolt")
    sparks = first(field, "neo:spark")
    assert not bolt.alive
    assert sorted(spark.angle - bolt.angle for spark in sparks) == pytest.approx([-13, 13])
    assert len(field.events("spawn", "neo:forked_bolt")) > 1


@pytest.mark.parametrize("place", [(640, 400), (44, 624), (1236, 140), (640, 624)])
def test_wraiths_open_black_holes_near_neo_never_on_him_and_two_at_most(make_field, place):
    field = make_field(seed=sum(place))
    for at in range(8):
        field.spawn("neo:entropic_wraith", at * 70 - 250, -400, speed=0)
    field.player.x, field.player.y = place
    first(field, "neo:black_hole")
    field.step(seconds=1.1)
    holes = field.events("spawn", "neo:black_hole")
    assert len(holes) <= 2
    assert all(150 < math.dist(place, (hole.x, hole.y)) < 250 for hole in holes)


def test_a_black_hole_does_not_open_while_neo_stands_on_it(field):
    hole = field.spawn("neo:black_hole", 10, 0)
    field.step(seconds=6)
    assert not hole.alive and not field.hurts()


@pytest.mark.parametrize("armor", [0, 0.9])
def test_a_black_hole_pulls_neo_in_and_costs_a_whole_life(field, armor):
    neo = field.player
    neo.armor = armor
    hole = field.spawn("neo:black_hole", 200, 0)
    assert field.step(seconds=4, until=lambda: neo["neo:lives"] == 2)
    assert neo.distance_to(hole) < 40
    field.step(seconds=3)
    assert (neo["neo:lives"], neo.health) == (2, neo.max_health)


def test_neo_can_walk_away_even_from_two_black_holes(field):
    neo = field.player
    holes = [field.spawn("neo:black_hole", 130, dy) for dy in (-5, 5)]
    assert field.step(seconds=3, until=lambda: neo.distance_to(holes[0]) < 45)
    field.step(seconds=1.5, move=(-1, 0))
    assert neo.distance_to(holes[0]) > 150 and not field.hurts()


def test_a_black_hole_closes_when_its_wraith_dies(field):
    wraith = field.spawn("neo:entropic_wraith", 0, -400, speed=0)
    [hole] = first(field, "neo:black_hole")
    wraith.health = 0
    field.step(seconds=1.6)
    assert not hole.alive and not field.hurts()


def test_entropy_changes_colour_in_phases_and_uses_each_elementals_attack(make_field):
    field = make_field(invincible=True)
    entropy = field.spawn("neo:entropy", 0, -350)
    plan = [(0, "flame_bullet"), (180, "ice_laser"), (60, "forked_bolt"), (280, "black_hole")]
    for phase, (hue, attack) in enumerate(plan, 1):
        assert first(field, f"neo:{attack}")[0].owner is entropy
        assert (entropy["phase"], entropy["neo:hue"]) == (phase, hue)
        field.player["neo:hue"] = hue + 90
        assert field.player.attack(entropy, 1e6) == 0
        field.player["neo:hue"] = hue
        assert field.player.attack(entropy, 1e6) > 0
        field.step()
    assert entropy["phase"] == 5
    seen = set()
    assert field.step(seconds=30, until=lambda: seen.add(entropy["neo:hue"]) or len(seen) == 4)


def test_entropy_takes_his_servants_and_his_shots_with_him(make_field):
    field = make_field(invincible=True)
    entropy = field.spawn("neo:entropy", 0, -350)
    field.step()
    entropy.health = entropy.health_floor
    first(field, "neo:cinder_imp")
    entropy.health = 0
    field.step(2)
    assert field.world.find(team="enemy") == []
    assert field.world.score == 1000


def test_entropy_never_leaves_by_the_bottom(field):
    entropy = field.spawn("neo:entropy", 400, 400)
    field.step(seconds=1)
    assert entropy.alive and entropy.y <= 720 and not field.hurts()


def test_each_elementals_picture_has_its_hue(field):
    for id, hue in zip(ENEMIES, ("red", "yellow", "cyan", "purple"), strict=True):
        enemy, hue = field.target(id), field.world.content(f"neo:{hue}")
        assert enemy.content.color == hue.color
        assert apart(enemy["neo:hue"], hue.degrees) == 0
