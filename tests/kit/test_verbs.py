"""The kit's TOML verbs."""

import numpy as np
import pytest

from prismcade.core.sim.entities.entity import record_of

MODE = """
    [character.hero]
    appears = { mode = "lab" }
    health = 100
    growth = { max_health = 0.1 }

    [mode.field]
    width = 3000
    height = 3000
    caps = { health = 125 }
    floors = { power = 0.5 }
    levelling = { first = 10, step = 0, slots = { weapon = 1 } }
    loot = { gem = "gem", most_gems = 20 }

    [pickup.gem]
    give_experience = true

    [weapon.one]
    max_rank = 2
    per_rank = { power = 0.25 }
    appears = { mode = "field" }

    [weapon.two]
    max_rank = 2
    appears = { mode = "field" }
"""


def test_chase_can_keep_its_distance(lab):
    arena = lab("[enemy.shy]\nspeed = 200\nchase = { keep_away = 200, weave = 20 }")
    near, far = arena.spawn("lab:shy", 60, 0), arena.spawn("lab:shy", -600, 0)
    arena.step(seconds=5)
    assert [it.distance_to(arena.player) for it in (near, far)] == [pytest.approx(200, abs=5)] * 2


def test_homing_turns_a_shot_onto_its_foe(lab):
    arena = lab("[projectile.seeker]\nextends = 'dart'\nspeed = 300\nhoming = { turn = 400 }")
    post = arena.spawn("lab:post", 0, 300)
    arena.spawn("lab:seeker", angle=-60)
    arena.step(seconds=3)
    assert post.health == 90


def test_bounce_and_drift(lab):
    arena = lab("[projectile.ball]\nextends = 'dart'\nbounce = true\n[enemy.leaf]\ndrift = true")
    ball, leaf = arena.spawn("lab:ball", 1900, 0), arena.spawn("lab:leaf", 100, 0)
    arena.step(seconds=1)
    assert ball.vx == -600 and (leaf.x, leaf.y) == pytest.approx((2100, 2060), abs=0.1)


def test_ricochet_visits_foes_that_are_not_in_line(lab):
    arena = lab("[projectile.disc]\nextends = 'dart'\npierce = 2\nricochet = true")
    posts = [arena.spawn("lab:post", *place) for place in ((100, 0), (100, 150), (-50, 150))]
    arena.spawn("lab:disc")
    arena.step(seconds=2)
    assert [post.health for post in posts] == [90, 90, 90]


def test_a_shot_splits_on_a_hit_for_its_generations(lab):
    arena = lab("[projectile.shell]\nextends = 'dart'\nsplit = { count = 3 }")
    first, behind = arena.spawn("lab:post", 100, 0), arena.spawn("lab:post", 300, 0)
    arena.spawn("lab:shell")
    arena.step(seconds=1)
    assert (first.health, behind.health, arena.result()["spawned"]["lab:shell"]) == (90, 95, 4)


def test_on_hit_slows_burns_drains_and_spawns(lab):
    arena = lab(
        """
        [projectile.hex]
        extends = "dart"
        on_hit = { slow = 0.5, burn = 4, seconds = 2, drain = 1, spawn = "coin" }
        """
    )
    biter, arena.player.health = arena.spawn("lab:biter", 900, 0), 500
    arena.player.fire("lab:hex")
    arena.step(seconds=2, until=lambda: biter.health < 100)
    assert (biter.speed, arena.player.health, arena.world.count("lab:coin")) == (30, 510, 1)
    arena.step(seconds=3)
    assert (biter.speed, biter.health) == (60, 100 - 10 - 8)


def test_drop_and_regenerate(lab):
    arena = lab(
        "[enemy.troll]\nspeed = 0\nregenerate.rate = 2\ndrop = { spawn = 'coin', count = 3 }"
    )
    troll = arena.spawn("lab:troll", 300, 0, health=4)
    arena.step(seconds=2)
    assert troll.health == pytest.approx(8, abs=0.01)
    arena.world.hurt(troll, 99)
    arena.step()
    assert arena.world.count("lab:coin") == 3


@pytest.mark.parametrize(
    ("aim", "hurt"), [("nearest", [0]), ("each", [0, 1, 2]), ("around", [0, 1])]
)
def test_shoot_aims_as_told(lab, aim, hurt):
    count = 2 if aim == "around" else 3
    arena = lab(f"[weapon.bow]\nshoot = {{ shot = 'dart', count = {count}, aim = '{aim}' }}")
    posts = [arena.spawn("lab:post", *it) for it in ((100, 0), (-150, 0), (0, 200), (0, -250))]
    arena.player.give("lab:bow")
    arena.step(seconds=2.2)
    assert [at for at, post in enumerate(posts) if post.health < 100] == hurt


@pytest.mark.parametrize(
    "verb", ["shoot.shot = 'dart'", "orbit.shot = 'dart'", "ray.shot = 'light'"]
)
def test_attack_speed_reaches_every_way_of_attacking(lab, verb):
    lost = []
    for haste in (1, 2):
        arena = lab(f"[projectile.light]\nextends = 'prismcade:beam'\n[weapon.arm]\n{verb}")
        arena.player.attack_speed = haste
        arm, post = arena.player.give("lab:arm"), arena.spawn("lab:post", 80, 0, max_health=1e4)
        arena.step(seconds=9)
        lost.append(1e4 - post.health)
        arm.remove()
        arena.step(seconds=1)
        assert not arena.world.count("projectile")
    assert lost[1] == pytest.approx(2 * lost[0], rel=0.15) and lost[0]


def test_levels_queue_fill_slots_and_never_reach_a_dead_end(lab):
    arena = lab(MODE, mode="lab:field")
    arena.player["experience"] = 30
    arena.step()
    offers = []
    while prompt := arena.world.prompt:
        offers.append(sorted((option.label, option.details) for option in prompt.options))
        labels = [option.label for option in prompt.options]
        arena.choose(labels.index("One") if "One" in labels else 0)
    assert offers == [
        [("One", ()), ("Two", ())],
        [("One", ("Damage +25%",))],
        [("Rest", ("Heals 30% health",))],
    ]
    assert (arena.world.tick, arena.player.level, arena.player.gear[0].rank) == (1, 4, 2)


def test_growth_follows_the_level_within_the_modes_limits(lab):
    assert lab(MODE, mode="lab:field", level=3).player.max_health == pytest.approx(120)
    player = lab(MODE, mode="lab:field", level=9).player
    player.modify("power", multiply=0)
    assert (player.max_health, player.health, player.power) == (125, 125, 0.5)


def test_gems_pool_above_the_limit_and_no_experience_is_lost(lab):
    arena = lab(MODE, mode="lab:field")
    for _ in range(2):
        arena.world.spawn_many("lab:post", np.arange(60) * 40 + 50, 100, health=0, experience=3)
        arena.step(2)
    gems = arena.world.group("lab:gem")
    assert (len(gems), gems["value"].sum(), arena.world.score) == (21, 360, 3600)


def test_waves_come_from_out_of_sight_and_grow_with_time(lab):
    waves = MODE + "\n    [mode.field.waves]\n    [enemy.grunt]\n    appears = { mode = 'field' }"
    waves += "\n    speed = 0\n    [enemy.elite]\n    appears = { mode = 'field', after = 200 }"
    early, late = (lab(waves, mode="lab:field", start_at=time) for time in (0, 300))
    for arena in (early, late):
        arena.step(seconds=5)
    grunts = early.world.find("enemy")
    assert all(abs(it.x - 1500) > 640 or abs(it.y - 1500) > 360 for it in grunts)
    assert late.world.count("enemy") > 3 * len(grunts) > 0
    assert late.world.count("lab:elite") and not early.world.count("lab:elite")
    assert late.world.find("lab:grunt")[0].max_health > 1.9 * grunts[0].max_health


def test_a_kill_by_burning_is_the_attackers_though_the_shot_has_gone(lab):
    code = "@hookimpl\ndef death(world, event):\n    world.log(event.killer)"
    arena = lab("[projectile.ember]\nextends = 'dart'\non_hit.burn = 500", code)
    post = arena.spawn("lab:post", 100, 0)
    ember = arena.player.fire("lab:ember")
    row = record_of(ember).row
    arena.step(seconds=1, until=lambda: not ember.alive)
    arena.step()
    assert record_of(arena.spawn("lab:post", 900, 0)).row == row
    assert arena.world.spawn("lab:dart", 0, 0, by=ember, attach=True) is None
    arena.step(seconds=1)
    assert not post.alive and arena.result()["log"] == [repr(arena.player)]


def test_a_death_that_is_cancelled_splits_nothing(lab):
    arena = lab("[enemy.blob]\nsplit = true", "@hookimpl\ndef death(event):\n    event.cancel()")
    arena.spawn("lab:blob", 300, 0).health = 0
    arena.step(2)
    assert arena.world.count("lab:blob") == 1


def test_an_item_that_takes_no_slot_boosts_for_good(lab):
    arena = lab("[item.tonic]\nslot = false\nboost.add = { speed = 10 }")
    for _ in range(2):
        arena.player.give("lab:tonic")
        arena.step()
    assert (arena.player.speed, arena.player.gear) == (170, [])


def test_a_listener_offers_its_own_card_by_its_bare_id(lab):
    code = "@hookimpl\ndef level_up(event):\n    event.cards = ['charm']"
    arena = lab(python=code, mode="geowar")
    arena.player["experience"] = arena.player["experience_needed"]
    arena.step()
    assert [option.id for option in arena.world.prompt.options if option.id] == ["lab:charm"]


def test_two_items_that_spawn_on_a_hit_do_not_feed_each_other(lab):
    bombs = "".join(
        f"[item.{name}]\non_hit.spawn = '{name}_blast'\n"
        f"[projectile.{name}_blast]\nextends = 'prismcade:blast'\ndamage = 1\n"
        for name in ("red", "blue")
    )
    arena = lab(bombs, give={"lab:red": 1, "lab:blue": 1})
    post = arena.spawn("lab:post", 300, 0)
    arena.player.attack(post, 1)
    arena.step(seconds=1)
    assert post.health == 97


def test_copies_keep_their_parents_power(lab):
    arena = lab("[enemy.blob]\nsplit = true\nfields.power = 3")
    arena.spawn("lab:blob", 300, 0).health = 0
    arena.step()
    assert [blob.power for blob in arena.world.find("lab:blob")] == [3, 3]
