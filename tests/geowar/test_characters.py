import math

import pytest
from pytest import approx

TABLE = [
    ("knight", 50, 0.45, 20, "sword"),
    ("archer", 35, 1.3, 25, "auto_bow"),
    ("mage", 25, 1.1, 30, "magic_wand"),
]


@pytest.mark.parametrize(("name", "health", "speed", "reach", "weapon"), TABLE)
def test_a_character_has_its_figures_and_the_mode_scales_them(
    field, name, health, speed, reach, weapon
):
    arena = field(name, armed=True)
    player, data = arena.player, arena.player.content
    assert (data.health, data.speed, data.pickup_range) == (health, speed, reach)
    assert (player.health, arena.ranks()) == (health, {weapon: 1})

    arena.spawn("gem", reach * 3 - 2, 0)
    far = arena.spawn("gem", 0, reach * 3 + 2)
    arena.step(seconds=0.5)
    assert arena.world.find("gem") == [far]

    start = player.x, player.y
    arena.step(seconds=1, move=(1, -1))
    assert math.dist(start, (player.x, player.y)) == approx(speed * 150, rel=0.01)


@pytest.mark.parametrize(
    ("name", "best"),
    [
        ("knight", {"max_health", "power"}),
        ("archer", {"attack_speed", "speed"}),
        ("mage", {"power", "pickup_range"}),
    ],
)
def test_a_level_raises_stats_and_each_character_grows_most_in_its_own(field, name, best):
    arena = field(name)
    stats = ("max_health", "power", "attack_speed", "speed", "pickup_range")
    before = {stat: arena.player[stat] for stat in stats}
    arena.level_up()
    growth = {stat: arena.player[stat] / before[stat] for stat in stats}
    assert min(growth.values()) > 1
    assert set(sorted(growth, key=growth.get)[-2:]) == best


def test_caps_apply_after_all_modifiers(field):
    player = field().player
    caps = {
        "max_health": 1000,
        "speed": 5 * 150,
        "power": 10,
        "attack_speed": 5,
        "pickup_range": 200 * 3,
        "armor": 0.375,
    }
    for stat, cap in caps.items():
        player.modify(stat, add=1)
        boost = player.modify(stat, multiply=1000)
        player.modify(stat, multiply=0.25)
        assert player[stat] == cap
        boost.remove()
        assert player[stat] < cap


def test_a_hit_gives_half_a_second_of_safety(field):
    arena = field()
    for _ in range(3):
        arena.spawn("skeleton", 10, 0)
    arena.step(seconds=1.2)
    first, second, third = (hit.time for hit in arena.hits())
    assert (second - first, third - second) == approx((0.5, 0.5))


def test_there_is_one_life(field):
    arena = field("mage")
    arena.spawn("zombie", 10, 0)
    arena.step(seconds=10)
    assert arena.over
    assert (arena.world.outcome, arena.result()["cause"]) == ("lost", "Defeated by Zombie")


def test_the_arena_is_larger_than_the_screen_and_its_edge_holds_the_player(field):
    arena = field()
    assert arena.world.mode.width > 1280 and arena.world.mode.height > 720
    arena.player.x = 30
    arena.step(seconds=1, move=(-1, 0))
    assert arena.player.x == arena.player.radius
