"""Health, score and other amounts: nothing is lost to rounding, and nothing made from nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.testing import Arena


@given(
    st.integers(1, 1000),
    st.lists(st.tuples(st.integers(-900, 900), st.sampled_from([0.1, 0.5, 1, 2, 7])), max_size=5),
    st.randoms(),
)
def test_a_maximum_that_changes_for_a_while_leaves_health_as_it_was(health, terms, random):
    player = Arena().player
    player.health = health
    modifiers = [player.modify("max_health", add, multiply) for add, multiply in terms]
    random.shuffle(modifiers)
    for modifier in modifiers:
        modifier.remove()
    assert (player.health, player.max_health) == (pytest.approx(health), 1000)


@pytest.mark.parametrize(
    ("factor", "damage", "after"), [(2, 300, 400), (2, 1350, 50), (0.5, 100, 300), (0.1, 60, 340)]
)
def test_damage_meanwhile_comes_out_of_a_gain_first_and_its_end_never_kills(factor, damage, after):
    arena = Arena()
    arena.player.health = 400
    arena.player.modify("max_health", multiply=factor, seconds=1)
    arena.world.hurt(arena.player, damage)
    arena.step(60)
    assert (arena.player.health, arena.player.max_health) == (after, 1000)


@pytest.mark.parametrize("size", [1e8, 1e12 - 1000])
def test_small_amounts_count_against_huge_ones(lab, size):
    arena = lab()
    post = arena.spawn("lab:post", 300, 0, health=size, value=size)
    arena.world.spawn_many("lab:dart", [post.x] * 50, post.y, damage=3)
    for _ in range(50):
        arena.world.hurt(post, 3)
        post.value += 1
    arena.step()
    group = arena.world.group("lab:post")
    group["health"] = group["health"] + 0.5
    assert (size - post.health, post.value - size) == (299.5, 50)


def test_an_amount_stops_at_the_largest_and_the_rules_go_on():
    arena = Arena("geowar", without=["levelling"])
    world = arena.world

    class Greed:
        @hookimpl
        def attack(self, event):
            event.amount *= 1e9

        @hookimpl
        def pickup(self, event):
            event.value *= 1e9

    arena.listen(Greed())
    world.score = arena.player["experience"] = 1e12
    for id in ("geowar:zombie", "geowar:lich"):
        world.hurt(arena.spawn(id, 0, 20, health=1e12, experience=1e12), 1e12)
    arena.step(seconds=1)
    assert (world.score, arena.player["experience"]) == (1e12, 1e12)
    assert len(arena.result()["killed"]) == 2 and arena.result()["taken"]
