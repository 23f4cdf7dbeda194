from textwrap import dedent

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade import Option, hookimpl, only
from prismcade.testing import Arena


def plugin(**functions):
    return type(
        "Plugin", (), {name: staticmethod(hookimpl(it)) for name, it in functions.items()}
    )()


def test_spawn_can_change_or_cancel(lab):
    arena = lab()

    def spawn(entity):
        entity.max_health *= 2
        if entity.matches("lab:biter"):
            entity.remove()

    arena.listen(plugin(spawn=spawn))
    assert arena.spawn("lab:post", 100, 0).health == 200
    assert not arena.spawn("lab:biter", 100, 0).alive
    assert "lab:biter" not in arena.result()["spawned"]


def test_a_cancelled_collision_lets_the_shot_fly_on(lab):
    arena = lab()
    near, far = arena.spawn("lab:post", 100, 0), arena.spawn("lab:post", 200, 0)
    arena.listen(plugin(collide=lambda event: event.target is near and event.cancel()))
    arena.spawn("lab:dart", 40, 0)
    arena.step(seconds=1)
    assert (near.health, far.health) == (100, 90)


def test_attack_carries_source_weapon_direction_and_a_changeable_amount(lab):
    arena, seen = lab("[weapon.bow]\nshoot = { shot = 'dart', every = 5 }"), []

    def attack(event):
        seen.append((event.source.content.id, event.weapon, event.attacker, event.direction))
        event.amount *= 3

    arena.listen(plugin(attack=attack))
    post, bow = arena.spawn("lab:post", 0, 200, armor=0.5), arena.player.give("lab:bow")
    arena.player.give("lab:charm")
    arena.step(seconds=6, until=lambda: seen)
    assert seen == [("lab:dart", bow, arena.player, pytest.approx(90))]
    assert post.health == 100 - 10 * 1.5 * 3 * 0.5


def test_a_hit_gives_safety_but_steady_damage_ignores_it():
    arena = Arena()
    world, player = arena.world, arena.player
    assert [world.hurt(player, 5), world.hurt(player, 5), world.hurt(player, 1, True)] == [5, 0, 1]
    arena.step(30)
    assert world.hurt(player, 5) == 5
    player.protect(1)
    assert world.hurt(player, 1, steady=True) == 0


def test_pickup_level_up_and_death_can_be_changed_or_cancelled(lab):
    arena = lab()
    world, player = arena.world, arena.player

    def pickup(event):
        event.value *= 2

    def level_up(event):
        event.cards.append("lab:charm")
        if event.level > 2:
            event.cancel()

    def death(event):
        event.entity.health = 30
        event.cancel()

    arena.listen(plugin(pickup=pickup, level_up=level_up, death=death))
    arena.spawn("lab:coin")
    world.hurt(player, 1e6)
    arena.step()
    assert (world.score, player.health, arena.over) == (14, 30, False)
    assert [world.level_up(player), world.level_up(player), player.level] == [
        ["lab:charm"],
        None,
        2,
    ]


def test_the_players_death_ends_the_run_and_names_the_cause(lab):
    arena, ends = lab(), []
    arena.listen(plugin(end=lambda world: ends.append(world.outcome)))
    arena.spawn("lab:biter", 30, 0, damage=5000)
    arena.step(seconds=2)
    assert arena.over and ends == ["lost"] and arena.result()["cause"] == "Defeated by Biter"


HEARING = """
    class Ears:
        def __init__(self, name):
            self.name = name

        @hookimpl
        def attack(self, world, event, entity):
            world.log(f"{self.name} as {entity.content.id}")

    @hookimpl
    def register(registry):
        registry.define("enemy", "own", {"speed": 0}, hooks=Ears("own"))
        registry.define("enemy", "child", {"extends": "own"})
        registry.define("item", "ring", hooks=Ears("ring"))

    @hookimpl
    def attack(world):
        world.log("general")

    @hookimpl(tryfirst=True, specname="attack")
    @only("post")
    def first(world):
        world.log("first")
"""


@pytest.mark.parametrize(
    ("target", "by_player", "heard"),
    [
        ("lab:own", False, ["own as lab:own", "general"]),
        ("lab:child", False, ["own as lab:child", "general"]),
        ("lab:post", False, ["first", "general"]),
        ("lab:own", True, ["own as lab:own", "ring as lab:ring", "general"]),
    ],
)
def test_content_hears_of_itself_and_gear_of_its_holder(lab, target, by_player, heard):
    arena = lab(python=HEARING)
    arena.player.give("lab:ring")
    arena.spawn("lab:own", 500, 0)
    victim = arena.spawn(target, 100, 0)
    (arena.player.attack if by_player else arena.world.hurt)(victim, 1)
    assert arena.result()["log"] == heard


def test_an_event_that_nobody_listens_to_costs_no_call(lab, monkeypatch):
    arena = lab()
    arena.listen(plugin(attack=only("lab:biter")(lambda event: None)))
    monkeypatch.setattr(arena._run.dispatch, "fire", lambda *_, **__: pytest.fail("a hook fired"))
    x = np.arange(50) * 40 + 100
    arena.world.spawn_many("lab:post", x, 500, health=5)
    arena.world.spawn_many("lab:dart", x, 500)
    arena.step(2)
    assert arena.result()["killed"] == {"lab:post": 50}


def test_listening_alone_changes_nothing(lab):
    @settings(max_examples=5)
    @given(st.integers(0, 2**32))
    def check(seed):
        results = []
        for listening in (False, True):
            arena = lab(seed=seed)
            if listening:
                hooks = ("spawn", "collide", "attack", "death")
                arena.listen(plugin(**dict.fromkeys(hooks, lambda world: None)))
            rng, world = np.random.default_rng(seed), arena.world
            arena.spawn("lab:rock", 120, 0)
            world.spawn_many("lab:biter", *rng.uniform(1700, 2300, (2, 120)), health=25, armor=0.3)
            harmless = world.spawn_many("lab:biter", *rng.uniform(1980, 2020, (2, 5)), damage=0)
            harmless = list(harmless)
            for turn in range(8):
                if turn == 1:
                    harmless[0].damage = 3
                looks = {"angle": rng.uniform(0, 360, 40), "pierce": rng.integers(-1, 3, 40)}
                world.spawn_many("lab:dart", 2000, 2000, arena.player, knockback=20, **looks)
                arena.step(10)
            results.append(arena.result())
        assert results[0] == results[1] and results[0]["killed"]

    check()


def test_two_games_share_a_process_and_nothing_else():
    alone = Arena("geowar", seed=3)
    alone.step(seconds=5, bot=True)
    first, second = Arena("geowar", seed=3), Arena("geowar", seed=4)
    for _ in range(300):
        first.step(bot=True)
        second.step(bot=True)
    assert first.result() == alone.result() != second.result()


def test_no_one_dies_unheard_though_hurt_again_after_a_reprieve(lab):
    arena = lab()
    player, bomb = arena.player, arena.spawn("lab:post", 100, 0)

    def death(world, event):
        if event.entity is player:
            event.cancel()
        else:
            world.hurt(player, 1e6, steady=True)

    arena.listen(plugin(death=death))
    player.health = bomb.health = 0
    arena.step(2)
    assert player.alive and not bomb.alive


def test_a_set_of_entities_or_content_has_one_order_in_every_process(cli, cli_process, tmp_path):
    (tmp_path / "sets.py").write_text(
        "from prismcade import hookimpl\n@hookimpl\ndef end(world):\n"
        "    world.log(list(set(world.find())))\n"
        "    world.log([it.id for it in {entity.content for entity in world.find()}])\n"
    )
    call = ("sim", "geowar", "--seconds", 1, "--plugin", tmp_path / "sets.py", "--json")
    assert cli(*call).json["log"] == cli_process(*call, PYTHONHASHSEED="7").json["log"]


def test_a_prompt_shows_whatever_it_is_given_as_text(tmp_path):
    arena = Arena()
    arena.world.ask("How many?", [Option(5, badge=3, details="one line")])
    arena.screenshot(tmp_path / "prompt.png")
    assert arena.world.prompt.options[0] == Option("5", badge="3", details=("one line",))
    with pytest.raises(ValueError, match="cards"):
        arena.world.ask("?", [Option("a")], style="card")


def test_the_harness_refuses_what_would_pass_by_mistake():
    arena = Arena("geowar")
    assert arena.events("spawn", "knight")
    with pytest.raises(ValueError, match=r"no event 'hits'.* hit,"):
        arena.events("hits")
    arena.listen(plugin(attack=lambda event: 1 / 0))
    with pytest.raises(pytest.fail.Exception, match="ZeroDivision"):
        arena.world.hurt(arena.player, 1)


def test_an_attack_that_a_listener_keeps_still_names_its_own_parties(lab):
    arena, kept = lab(), []
    arena.listen(plugin(attack=lambda event: kept.append(event)))
    x = np.arange(50) * 40 + 100
    ids = arena.world.spawn_many("lab:post", x, 500, health=5)["id"].tolist()
    arena.world.spawn_many("lab:dart", x, 500)
    arena.step(2)
    arena.world.spawn_many("lab:coin", np.zeros(100), 0)
    arena.step()
    assert [event.target.id for event in kept] == ids
    assert {event.source.content.id for event in kept} == {"lab:dart"}


def volley(arena):
    """Fifty hits in one tick, each on a post of its own."""
    x = np.arange(50) * 40 + 100
    arena.world.spawn_many("lab:post", x, 500)
    arena.world.spawn_many("lab:dart", x, 500)
    arena.step(2)
    return arena.world.group("lab:post")["health"].tolist()


def test_what_a_listener_does_to_one_of_many_hits_stays_with_that_hit(lab):
    arena, seen = lab(), []

    def attack(world, event):
        seen.append((event.amount, event.knockback, event.cancelled, event.steady))
        event.steady = True
        if len(seen) % 3 == 1:
            event.cancel()
        elif len(seen) % 3 == 2:
            event.amount, event.knockback = 25, 1

    arena.listen(plugin(attack=attack))
    assert volley(arena) == ([100, 75, 90] * 17)[:50]
    assert seen == [(10, 0, False, False)] * 50


def test_a_listener_that_fails_amid_many_hits_skips_no_other(lab):
    python = """
    @hookimpl(tryfirst=True)
    def attack(world, event):
        world.log("called")
        raise ValueError("no")
    """
    arena, heard = (
        lab(files={"broken.py": "from prismcade import *\n" + dedent(python)}, allow_faults=True),
        [],
    )
    arena.listen(plugin(attack=lambda event: heard.append(event.amount)))
    assert volley(arena) == [90] * 50 and len(heard) == 50
    [fault] = arena.result()["faults"]
    assert (fault["source"], fault["line"], arena.result()["log"]) == ("broken", 6, ["called"])


def test_a_harmless_touch_is_heard_by_a_listener_that_comes_later(lab):
    arena, heard = lab(), []
    post = arena.spawn("lab:post", 5, 0)
    arena.step()
    arena.listen(plugin(collide=lambda event: heard.append(event.source)))
    arena.step()
    assert heard == [post]


def test_one_that_changes_sides_is_a_foe_at_once(lab):
    arena = lab()
    near, far = arena.spawn("lab:post", 100, 0), arena.spawn("lab:post", 300, 0)
    assert arena.player.nearest_foe() is near
    near.team = "player"
    assert arena.player.nearest_foe() is far


def test_a_hail_of_shots_into_a_crowd_lands_alike_heard_or_not(lab):
    results = []
    for listening in (False, True):
        arena, rng = lab(), np.random.default_rng(1)
        if listening:
            arena.listen(plugin(collide=lambda world: None))
        arena.world.spawn_many("lab:post", *rng.uniform(500, 700, (2, 500)), health=40)
        for _ in range(4):
            looks = {"angle": rng.uniform(0, 360, 300), "pierce": rng.choice([0, 0, 0, 2, -1], 300)}
            arena.world.spawn_many("lab:dart", *rng.uniform(500, 700, (2, 300)), **looks)
            arena.step()
        results.append(arena.result())
    assert results[0] == results[1] and results[0]["killed"]


def test_a_harmless_touch_that_is_heard_does_not_delay_a_hit(lab):
    arena, heard = lab(), []
    arena.listen(plugin(collide=lambda event: heard.append(event.source)))
    post, health = arena.spawn("lab:post", 5, 0), arena.player.health
    arena.step(5)
    post.damage = 7
    arena.step(5)
    assert (heard, arena.player.health) == ([post, post], health - 7)
