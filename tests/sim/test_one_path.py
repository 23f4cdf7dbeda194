"""A rule gives one result, however large the crowd and whichever way it is asked."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.testing import Arena

DEEDS = {
    "protect": lambda world, event: event.target.protect(0.1),
    "heal": lambda world, event: event.target.heal(4),
    "remove the target": lambda world, event: event.target.remove(),
    "remove the source": lambda world, event: event.source.remove(),
    "spawn": lambda world, event: world.spawn("lab:dart", event.target.x, event.target.y, speed=0),
    "modify": lambda world, event: event.target.modify("armor", add=0.2, seconds=0.1),
    "weaken": lambda world, event: setattr(event.source, "power", event.source.power / 2),
    "cancel": lambda world, event: event.cancel(),
    "answer": lambda world, event: world.hurt(event.target, 3, steady=True),
    "move": lambda world, event: setattr(event.target, "y", event.target.y + 30),
}


def volleys(lab, plan, seed, copies):
    """Copies of one scene of three posts, too far apart to meet. Gives what became of each."""
    arena, rng = lab(), np.random.default_rng(seed)
    world, logs = arena.world, [[] for _ in range(copies)]
    corners = [(100 + 380 * (at % 10), 100 + 380 * (at // 10)) for at in range(copies)]
    arena.player.intangible = True

    def hear(hook, event):
        log = logs[int(event.target.value)]
        log.append((hook, world.tick, event.target.level, event.target.health))
        for when, deed, every in plan:
            if when == hook and len(log) % every == 0 and event.source:
                DEEDS[deed](world, event)

    class Listeners:
        @hookimpl
        def collide(self, event):
            hear("collide", event)

        @hookimpl
        def attack(self, event):
            hear("attack", event)

    arena.listen(Listeners())
    figures = {"health": rng.uniform(5, 90, 3), "safety": rng.choice([0, 0, 0.05], 3)}
    posts = [
        list(
            world.spawn_many(
                "lab:post", x + np.arange(3) * 64, y, value=at, level=range(3), **figures
            )
        )
        for at, (x, y) in enumerate(corners)
    ]
    for _ in range(3):
        looks = {
            "pierce": rng.permutation([0, 1, -1, -1]),
            "radius": [2, 150, 150, 150],
            "speed": 0,
        }
        along, knockback = rng.integers(3, size=4) * 64 + 2, rng.choice([0, 8], 4)
        for x, y in corners:
            world.spawn_many("lab:dart", x + along, y, knockback=knockback, **looks)
        arena.step(2)
    return [
        (
            log,
            [(it.health, it.armor, it.alive, round(it.x - x, 6), round(it.y - y, 6)) for it in own],
        )
        for log, own, (x, y) in zip(logs, posts, corners, strict=True)
    ]


def test_a_scene_plays_the_same_with_3_targets_or_300(lab):
    hooks, deeds = st.sampled_from(["collide", "attack"]), st.sampled_from(list(DEEDS))

    @settings(max_examples=12)
    @given(st.lists(st.tuples(hooks, deeds, st.integers(1, 4)), max_size=4), st.integers(0, 2**32))
    def check(plan, seed):
        [alone] = volleys(lab, plan, seed, 1)
        assert alone[0] and volleys(lab, plan, seed, 100) == [alone] * 100

    check()


@pytest.mark.parametrize("deed", DEEDS)
def test_and_so_it_does_for_each_thing_that_a_listener_can_do(lab, deed):
    [alone], [unheard] = (volleys(lab, plan, 1, 1) for plan in ([("attack", deed, 1)], []))
    assert alone != unheard
    assert volleys(lab, [("attack", deed, 1)], 1, 100) == [alone] * 100


@pytest.mark.parametrize("count", [3, 13, 300])
@pytest.mark.parametrize(
    ("deed", "losses"),
    [("protect", [10, 10, 10]), ("weaken", [10, 5, 2.5]), ("remove the source", [10, 0, 0])],
)
def test_each_hit_sees_what_the_listeners_of_the_last_did(lab, count, deed, losses):
    arena = lab()
    listener = hookimpl(lambda world, event: DEEDS[deed](world, event))
    arena.listen(type("Plugin", (), {"attack": staticmethod(listener)})())
    posts = list(arena.world.spawn_many("lab:post", 100 + np.arange(count) * 12.5, 99, radius=6))
    arena.world.spawn("lab:dart", 0, 99, radius=4000, speed=0, pierce=-1)
    arena.step()
    assert [100 - post.health for post in posts[:3]] == losses


FIELDS = st.sampled_from(["speed", "health", "max_health", "power", "armor", "x", "vx", "area"])
VALUES = st.sampled_from([-1e15, -5, 0, 0.5, 20, 300, 9999, 1e15])


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(["write", "modify", "undo", "steer"]), FIELDS, VALUES)))
def test_a_write_has_one_result_through_an_entity_or_a_group(plan):
    results = []
    for in_bulk in (False, True):
        arena, modifiers = Arena("geowar"), []
        cast = [arena.player, arena.spawn("geowar:zombie", 400, 0), *arena.player.gear]
        group = arena.world.group()
        group = group.where(np.isin(group["id"], [it.id for it in cast]))
        for deed, field, value in plan:
            if deed == "modify":
                modifiers += [it.modify(field, add=1, multiply=0.5) for it in cast]
            elif deed == "undo" and modifiers:
                modifiers.pop(0).remove()
            elif deed == "write" and in_bulk:
                group[field] = value
            elif deed == "steer" and in_bulk:
                group.steer(value, 0, face=False)
            elif deed != "undo":
                for entity in group:
                    entity["vx" if deed == "steer" else field] = value
        for modifier in modifiers:
            modifier.remove()
        results.append(arena.result()["state_hash"])
    assert results[0] == results[1]


def test_a_spawn_has_one_result_alone_or_among_many(lab):
    @settings(max_examples=15)
    @given(st.sampled_from(["lab:post", "lab:dart"]), st.dictionaries(FIELDS, VALUES))
    def check(id, values):
        values.pop("x", None)
        results = []
        for way in ("spawn", "spawn_many"):
            arena = lab()
            arena.player.power = 3
            getattr(arena.world, way)(id, 50, 60, arena.player, angle=30, **values)
            arena.step()
            results.append(arena.result())
        assert results[0] == results[1]

    check()


SHARED = """
    import attrs

    @attrs.frozen
    class Loop(Verb):
        def update(self, world, group):
            for entity in group:
                entity.level += 1 + 0 / (entity.value + (world.tick != 3))

    @attrs.frozen
    class Bulk(Verb):
        def update(self, world, group):
            assert world.tick != 3 or group["value"].all()
            group["level"] = group["level"] + 1

    @attrs.frozen
    class Pair(Verb):
        def update(self, world, group):
            assert len(group) == 1

    @hookimpl
    def register(registry):
        for verb in (Loop, Bulk, Pair):
            name = verb.__name__.lower()
            registry.verb(name, verb)
            registry.define("enemy", f"sound_{name}", {"value": 1, name: True})
            registry.define("enemy", f"broken_{name}", {"value": 0, name: True})
"""


@pytest.mark.parametrize("verb", ["loop", "bulk"])
@pytest.mark.parametrize("cast", ["sound broken sound", "broken sound", "sound broken"])
def test_a_verb_that_fails_for_some_content_goes_on_for_the_rest(lab, verb, cast):
    arena = lab(python=SHARED, allow_faults=True)
    cast = [arena.spawn(f"lab:{it}_{verb}", 200 + 99 * at) for at, it in enumerate(cast.split())]
    arena.step(5)
    assert [fault.source for fault in arena.faults] == [f"lab:broken_{verb}"]
    assert {(it.alive, it.level) for it in cast if it.value} == {(True, 6)}


def test_one_that_fails_only_for_them_together_is_the_fault_of_both(lab):
    arena = lab(python=SHARED, allow_faults=True)
    arena.spawn("lab:sound_pair", 200), arena.spawn("lab:broken_pair", 300)
    arena.step()
    assert [fault.source for fault in arena.faults] == ["lab:sound_pair", "lab:broken_pair"]
