import gc
import math
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.sim.entities.entity import record_of
from prismcade.testing import Arena


def test_a_handle_knows_that_its_entity_has_gone_and_never_touches_its_successor(lab):
    arena = lab()
    first = arena.spawn("lab:post", 100, 0)
    first.health, row = 42, record_of(first).row
    first.remove()
    arena.step(2)
    second = arena.spawn("lab:post", 200, 0)
    assert record_of(second).row == row
    first.health, first.x = 1, 0
    first.remove()
    first.modify("speed", add=5)
    arena.step()
    assert not first.alive and first is not second and first.id != second.id
    assert (second.alive, second.health, second.speed) == (True, 100, 0)


def test_what_has_gone_needs_no_collection_of_garbage_and_is_whole_for_whoever_kept_it(lab):
    arena = lab()
    dropped, kept, victim = (arena.spawn("lab:post", 100 * it, 0) for it in (1, 2, 3))
    slowing = dropped.state["slowing"] = dropped.modify("speed", add=5, seconds=9)
    kept.health, kept.state["note"] = 42, "mine"
    dropped.remove()
    kept.remove()
    dropped = weakref.ref(dropped)
    gc.disable()
    try:
        arena.step(2)
        assert dropped() is None
    finally:
        gc.enable()
    slowing.remove()
    assert (kept.health, kept.state, kept.attack(victim, 7)) == (42, {"note": "mine"}, 7)
    assert record_of(kept).entity is kept


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e39])
def test_nan_and_overflow_are_refused_by_every_way_in(lab, bad):
    arena = lab()
    post, world = arena.spawn("lab:post", 100, 0), arena.world
    group = world.group("lab:post")
    for attempt in (
        lambda: setattr(post, "x", bad),
        lambda: post.__setitem__("area", bad),
        lambda: post.modify("speed", multiply=bad),
        lambda: post.heal(bad),
        lambda: world.hurt(post, bad),
        lambda: world.spawn("lab:post", bad, 0),
        lambda: world.spawn_many("lab:post", [0, bad], 0),
        lambda: group.__setitem__("health", [bad]),
        lambda: group.steer(np.array([bad]), 0),
        lambda: setattr(world, "score", bad),
    ):
        with pytest.raises(ValueError, match="finite"):
            attempt()
    arena.step()
    assert (world.count("lab:post"), post.health) == (1, 100)


def test_spawns_and_deaths_take_effect_between_phases(lab):
    arena = lab()
    post = arena.world.spawn("lab:post", 100, 100)
    assert post.alive and arena.world.count("lab:post") == 0
    arena.step()
    arena.world.hurt(post, 500)
    assert post.alive and post.health == 0
    arena.step()
    assert not post.alive and arena.result()["killed"] == {"lab:post": 1}


def test_a_spawn_at_the_entity_limit_is_dropped(lab):
    world = lab().world
    assert len(world.spawn_many("lab:coin", np.zeros(150_000), 0)) == 100_000 - 2
    assert world.spawn("lab:coin", 0, 0) is None


def test_a_group_cannot_be_kept_past_its_tick(lab):
    arena = lab()
    group = arena.world.group()
    arena.step()
    with pytest.raises(RuntimeError, match="one tick"):
        group["x"]


def test_a_plugin_adds_a_field_and_keeps_state(lab):
    arena = lab(
        "[enemy.moody]\nfields = { rage = 3 }",
        "@hookimpl\ndef register(registry):\n    registry.field('rage', 1, high=5)",
    )
    moody = arena.spawn("lab:moody", 100, 0)
    assert (moody["lab:rage"], arena.player["lab:rage"]) == (3, 1)
    moody.modify("lab:rage", multiply=10)
    moody.state["lab:seen"] = True
    assert moody["lab:rage"] == 5 and arena.world.find("lab:moody")[0].state == {"lab:seen": True}
    with pytest.raises(KeyError, match="lab:rage"):
        moody["lab:rag"]


@given(st.lists(st.tuples(st.integers(-200, 200), st.floats(0, 3)), max_size=6), st.randoms())
def test_modifiers_combine_in_any_order_and_come_off_whole(terms, random):
    player = Arena().player
    modifiers = [player.modify("speed", add, multiply) for add, multiply in terms]
    expected = (150 + sum(add for add, _ in terms)) * math.prod(it for _, it in terms)
    assert player.speed == pytest.approx(min(1e5, max(0, expected)), rel=1e-5, abs=1e-6)
    random.shuffle(modifiers)
    for modifier in modifiers:
        modifier.remove()
    assert player.speed == 150


def test_a_modifier_ends_with_its_time_or_with_its_giver(lab):
    arena = lab()
    player, post = arena.player, arena.spawn("lab:post", 100, 0)
    player.modify("speed", multiply=0.5, seconds=1)
    player.modify("armor", add=0.5, by=post)
    player.speed *= 2
    arena.step(59)
    assert (player.speed, player.armor) == (150, 0.5)
    post.remove()
    arena.step()
    assert (player.speed, player.armor) == (300, 0)


def test_gear_shares_its_holders_power_and_goes_with_them(lab):
    arena = lab("[weapon.stick]\nper_rank = { power = 1 }\nmax_rank = 3")
    post = arena.spawn("lab:post", 100, 0)
    stick = post.give("lab:stick", 9)
    charm = post.give("lab:charm", 2)
    assert (stick.rank, post.power, stick.power, stick.team) == (3, 2, 6, "enemy")
    charm.remove()
    arena.step()
    assert (post.power, stick.power, post.gear) == (1, 3, [stick])
    post.remove()
    arena.step()
    assert not stick.alive


def test_gear_on_the_ground_is_idle_until_it_is_picked_up(lab):
    arena = lab("[weapon.bow]\nshoot = { shot = 'dart', every = 0.1 }")
    post = arena.spawn("lab:post", 0, 200)
    arena.spawn("lab:bow", 100, 0)
    arena.step(seconds=1)
    assert post.health == 100
    arena.step(seconds=1.5, move=(1, 0))
    assert [gear.content.id for gear in arena.player.gear] == ["lab:bow"]
    assert arena.result()["damage"]["lab:bow"] == 100 - post.health > 0


def test_pickups_in_range_fly_to_the_player(lab):
    arena = lab()
    arena.player.pickup_range = 100
    near, far = arena.spawn("lab:coin", 90, 0), arena.spawn("lab:coin", 110, 0)
    arena.step(seconds=1)
    assert (near.alive, far.alive, arena.world.score) == (False, True, 7)


def test_queries_find_by_label_place_and_side(lab):
    arena = lab()
    world, player = arena.world, arena.player
    far, near = arena.spawn("lab:post", 300, 0), arena.spawn("lab:biter", 100, 0)
    arena.spawn("lab:coin", 50, 0)
    assert world.within(player.x, player.y, 400, "enemy") == [near, far]
    assert world.within(player.x, player.y, 200, team="enemy") == [near]
    assert player.nearest_foe() is near and near.nearest_foe() is player
    near.hidden = True
    assert player.nearest_foe() is far is world.nearest(player.x, player.y, "enemy")
    assert player.nearest_foe(within=100) is None


def test_timers_fire_once_and_in_order():
    arena, fired = Arena(), []
    for name, seconds in (("late", 1), ("soon", 0.5), ("soon too", 0.5)):
        arena.world.after(seconds, lambda name=name: fired.append((name, arena.world.tick)))
    arena.step(seconds=2)
    assert fired == [("soon", 30), ("soon too", 30), ("late", 60)]


def test_the_public_package_imports_no_window_library_and_no_lua():
    import subprocess
    import sys

    code = (
        "import sys, prismcade.testing as t; t.Arena(); print({'pygame', 'lupa'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_writing_a_field_and_modifying_it_do_not_undo_each_other(lab):
    arena = lab()
    biter = arena.spawn("lab:biter", 500, 0)
    frozen = biter.modify("speed", multiply=0)
    biter.speed *= 1.5
    frozen.remove()
    assert biter.speed == 60
    group = arena.world.group("lab:biter")
    group["speed"], group["max_health"] = 200, 5
    biter.modify("speed", multiply=0.5)
    assert (biter.speed, biter.health) == (100, 5)


def test_a_kind_may_be_written_as_any_frozen_attrs_class(lab):
    code = """
        import attrs
        @attrs.frozen(kw_only=True)
        class Trap(Body):
            bait: int = 0
        @hookimpl
        def register(registry):
            registry.kind("trap", Trap)
        @hookimpl
        def spawn(entity):
            entity.value = 3
    """
    assert lab("[trap.snare]", code).spawn("lab:snare").value == 3


def test_count_agrees_with_find_whoever_is_arriving_or_leaving(lab):
    ids = ("lab:post", "lab:dart", "lab:coin", "lab:charm")
    deeds = st.sampled_from(["spawn", "remove", "remove one", "cancel", "give", "step"])

    @settings(max_examples=20)
    @given(st.lists(st.tuples(deeds, st.sampled_from(ids), st.sampled_from([1, 3, 70]))))
    def check(plan):
        arena = lab()
        world = arena.world
        for id in ids:
            world.spawn_many(id, np.arange(5) * 50 + 100, 100)
        arena.step()
        for deed, id, count in plan:
            group = world.group(id)
            if deed in ("spawn", "cancel"):
                group = world.spawn_many(id, np.arange(count) * 50 + 100, 300)
            if deed in ("remove", "cancel"):
                group.remove()
                group.remove()
            elif deed == "remove one" and len(group):
                next(iter(group)).remove()
            elif deed == "give":
                arena.player.give("lab:charm")
            elif deed == "step":
                arena.step()
            for label in (*ids, "enemy", "", "nothing"):
                assert world.count(label) == len(world.find(label))

    check()


@pytest.mark.parametrize("dtype", [np.float32, float])
def test_steering_holds_a_speed_to_its_bounds_and_refuses_what_is_not_finite(lab, dtype):
    group = lab().world.spawn_many("lab:post", [100, 200], 100)
    group.steer(np.array([3, 1e11], dtype), np.array([-1e9, 0], dtype))
    for bad in (math.nan, math.inf, 1e30):
        with pytest.raises(ValueError, match="vy must be finite"):
            group.steer(np.zeros(2, dtype), np.array([0, bad], dtype))
    assert (group["vx"].tolist(), group["vy"].tolist()) == ([3, 1e7], [-1e7, 0])


@pytest.mark.parametrize(
    "arguments", [(), (3, 7), (-1, 1, (2, 3)), ([0, 5], 9), (0, [1, 2], (3, 2))]
)
def test_the_worlds_uniform_draws_are_numpys_but_for_the_last_bit(arguments):
    ours, theirs = (it.uniform(*arguments) for it in (Arena().world.rng, np.random.default_rng(0)))
    assert type(ours) is type(theirs) and ours == pytest.approx(theirs, rel=1e-15)


def test_what_is_no_sound_and_ranks_that_are_not_there_are_errors():
    arena = Arena()
    with pytest.raises(ValueError, match="enemy, which is no sound"):
        arena.world.sound("geowar:zombie")
    with pytest.raises(ValueError, match="-1 is no number of ranks"):
        arena.player.give("geowar:auto_bow", -1)
    bow = arena.player.give("geowar:auto_bow", 3)
    assert arena.player.give("geowar:auto_bow", -1) is bow and bow.rank == 2
    arena.step(move=(1, 0))
    with pytest.raises(TypeError, match="read it with `vector`"):
        arena.world.input.number("move")
