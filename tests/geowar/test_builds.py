"""Weapons and their evolutions, items that change a rule, and traits."""

import colorsys
import math

import pytest
from pytest import approx

from prismcade import Option
from prismcade.testing import Arena

WEAPONS = (
    *("sword", "spinning_axe", "auto_bow", "magic_wand", "laser_gun", "boomerang", "storm_rod"),
    *("censer", "mine_layer", "sentry", "lance", "acid_flask", "falcon", "gravity_orb"),
)


def lost(post):
    return post.max_health - post.health


@pytest.mark.parametrize("name", WEAPONS)
def test_each_weapon_evolves_at_a_chest_into_a_stronger_one_that_looks_friendly(field, name):
    arena = field(give={name: 5}, invincible=True)
    evolves = arena.player.gear[0].content.evolves
    arena.player.give(evolves["with"])
    for n in range(24):
        arena.post((40 + 8 * n) * math.cos(n * 2.4), (40 + 8 * n) * math.sin(n * 2.4))
    arena.step(seconds=4)
    before = arena.result()["damage"][f"geowar:{name}"]
    arena.spawn("treasure_chest")
    arena.step(2)
    assert arena.player.gear[0].content.id == evolves["into"]
    arena.choose(0)
    arena.choose([it.label for it in arena.world.prompt.options].index("Skip"))
    arena.step(seconds=4)
    assert arena.result()["damage"][evolves["into"]] > before > 150
    assert arena.events("sound")
    for shot in {arena.world.content(it.id) for it in arena.events("spawn")}:
        if shot.kind == "projectile" and shot.sprite != "none":
            hue, _, _ = colorsys.rgb_to_hsv(*bytes.fromhex(shot.color[1:]))
            assert 140 < hue * 360 < 225 and shot.layer < arena.world.content("zombie").layer, (
                shot.id
            )


def test_lightning_leaps_beyond_the_rods_own_range(field):
    arena = field(give={"storm_rod": 1})
    row = [arena.post(200 + 110 * n) for n in range(6)]
    arena.step(seconds=1)
    assert [bool(lost(it)) for it in row] == [True] * 4 + [False] * 2


def test_the_lance_follows_the_way_that_one_walks(field):
    arena = field(give={"lance": 1})
    beside, ahead, behind = arena.post(90), arena.post(0, 180), arena.post(0, -150)
    arena.step(move=(0, 1))
    arena.step(seconds=1)
    assert lost(ahead) and lost(behind) and not lost(beside)


def test_the_falcon_passes_the_weak_by_and_the_orb_pulls_them_in(field):
    arena = field(give={"falcon": 1})
    weak, tough = arena.spawn("zombie", -150, 0, speed=0), arena.post(300)
    arena.step(seconds=5)
    assert lost(tough) > 30 and not lost(weak)
    arena = field(give={"gravity_orb": 1})
    pair = [arena.spawn("skeleton", 190, dy, speed=0, max_health=999) for dy in (-45, 45)]
    assert arena.step(seconds=6, until=lambda: pair[0].distance_to(pair[1]) < 40)


def test_the_mirror_adds_shots_to_later_weapons_too_and_takes_them_with_it(field):
    arena = field(give={"twin_mirror": 1})
    arena.step(2)
    axe = arena.player.give("spinning_axe")
    arena.player.give("twin_mirror")
    arena.step(20)
    assert (arena.world.count("axe_blade"), axe.power) == (3, approx(0.64))
    arena.player.give("twin_mirror", -2)
    arena.step(2)
    assert arena.world.count("axe_blade") == 1


def test_the_ankh_saves_only_its_holder_and_only_once(field):
    arena = field(players=2)
    first, second = arena.world.players
    second.give("ankh")
    arena.kill(second)
    assert second.health == 25 and second in arena.world.players
    arena.kill(first)
    assert arena.world.players == [second]
    arena.kill(second)
    assert arena.over


def test_the_mail_answers_a_blow_and_the_anchor_rewards_standing(field):
    arena = field(give={"bramble_mail": 1, "anchor": 1})
    arena.step(seconds=0.7)
    assert arena.player.power == approx(1.35)
    post = arena.post(120)
    arena.step(10, move=(0, 0.01))
    arena.world.hurt(arena.player, 1)
    arena.step(20)
    assert lost(post) == approx(20)


def test_kills_feed_the_fang_and_the_keg(field):
    arena = field(give={"leech_fang": 5, "powder_keg": 5})
    arena.player.health, post = 1, arena.post(130)
    for _ in range(30):
        arena.player.attack(arena.spawn("skeleton", 100, 0, experience=0), 99)
        arena.step()
    assert 2 < arena.player.health < 20 and lost(post) > 40


def test_the_mark_and_the_hourglass_spare_bosses(field):
    arena = field(give={"reapers_mark": 1, "hourglass": 1}, invincible=True)
    arena.step(seconds=13.9)
    zombie, boss = arena.spawn("zombie", 200, 0), arena.spawn("lich", -200, 0)
    arena.step(seconds=0.3)
    assert zombie.speed == 0 < boss.speed
    for it in (zombie, boss):
        it.health_floor = 0
        arena.player.attack(it, it.health * 0.95)
    assert zombie.health == 0 < boss.health


@pytest.mark.parametrize(("dx", "move", "hurt"), [(30, 1, False), (-25, 1, True), (25, 0, True)])
def test_the_knight_bashes_only_what_he_walks_into(field, dx, move, hurt):
    arena = field()
    skeleton = arena.spawn("skeleton", dx, 0, max_health=99)
    arena.step(20, move=(move, 0))
    assert (bool(lost(arena.player)), bool(lost(skeleton))) == (hurt, not hurt)


def test_each_players_trait_is_their_own(field):
    arena = field("tinker,archer,valkyrie,mage", players=4, armed=True)
    tinker, archer, valkyrie, mage = arena.world.players
    valkyrie.health = 8
    for player in [mage] * 8 + [valkyrie] * 40:
        arena.world.spawn("gem", player.x, player.y, value=0)
    arena.step(seconds=4.3, **{"move@2": (0, 0.1)})
    assert (tinker.attack_speed, archer.attack_speed) == approx((1.5, 1.3))
    assert (valkyrie.health, valkyrie.power, mage.power) == approx((20, 1.6, 1))
    assert arena.world.hurt(mage, 5) == 0
    arena.step(seconds=2, move=(0, 1))
    assert (tinker.attack_speed, archer.attack_speed, arena.world.hurt(mage, 5)) == (1, 1, 5)


def test_the_gambler_sees_four_cards_and_earns_rerolls(field):
    arena = field("gambler", level=2)
    options = arena.level_up().options
    assert [it.button for it in options].count(False) == 4 and options[4].badge == "3 left"


def test_the_bot_has_no_favourite_weapon():
    picks, hand = [], [Option(it, id=f"geowar:{it}") for it in ("lance", "auto_bow", "laser_gun")]
    for seed in range(20):
        arena = Arena("geowar", seed=seed, unlocked=True, without=["waves", "scatter"])
        arena.world.ask("Pick", hand, picks.append)
        arena.step(bot=True)
    assert len(picks) == 20 and all(3 <= picks.count(it) <= 12 for it in range(3))


@pytest.mark.parametrize("seed", range(3))
def test_the_bot_builds_toward_evolutions(field, seed):
    arena = field(armed=True, seed=seed)
    arena.player["bonus_cards"] = 40
    arena.step(3, bot=True)
    assert any(it.matches("evolved") for it in arena.player.gear)
