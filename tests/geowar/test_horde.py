from itertools import pairwise

import pytest
from pytest import approx

from prismcade.testing import Arena

ENEMIES = ["zombie", "skeleton", "ghost", "bat", "slime"]
LATECOMERS = [
    "bone_archer",
    "hell_boar",
    "powder_imp",
    "shield_bearer",
    "bile_toad",
    "war_drummer",
    "grave_worm",
]
WEAPONS = ["sword", "spinning_axe", "auto_bow", "magic_wand", "laser_gun"]
ITEMS = [
    "speed_boots",
    "shield",
    "amulet_of_power",
    "experience_magnet",
    "ring_of_haste",
    "crown_of_experience",
    "health_potion",
]


def test_each_enemy_has_its_pace_and_health(field):
    arena = field()
    horde = {name: arena.spawn(name, 900, 150 * at - 300) for at, name in enumerate(ENEMIES)}
    before = {name: enemy.distance_to(arena.player) for name, enemy in horde.items()}
    arena.step(seconds=2.2)
    pace = {name: (before[name] - it.distance_to(arena.player)) / 2.2 for name, it in horde.items()}
    health = {name: enemy.health for name, enemy in horde.items()}
    assert 0 < pace["zombie"] < pace["skeleton"] < pace["ghost"] < pace["bat"]
    assert max(pace["zombie"], pace["slime"]) < arena.player.speed
    assert health["zombie"] > health["skeleton"] > health["bat"] == min(health.values())


@pytest.mark.parametrize("obstacle", ["pillar", "crystal_rock", "wall"])
def test_an_obstacle_blocks_the_player(field, obstacle):
    arena = field()
    solid = arena.spawn(obstacle, 0, 90)
    arena.step(seconds=2, move=(0, 1))
    assert solid.y - arena.player.y == approx((solid.height / 2 or solid.radius) + 14, abs=0.1)


@pytest.mark.parametrize("obstacle", ["crystal_rock", "wall"])
@pytest.mark.parametrize(("name", "passes"), [("skeleton", False), ("ghost", True)])
def test_enemies_slide_round_obstacles_and_ghosts_pass_through(field, obstacle, name, passes):
    arena = field()
    solid, enemy = arena.spawn(obstacle, 0, 100), arena.spawn(name, 0, 190)
    gaps = []
    assert arena.step(
        seconds=8, until=lambda: gaps.append(enemy.distance_to(solid)) or arena.hits()
    )
    assert (min(gaps) < 30) == passes


def test_obstacles_are_scattered_by_seed_and_leave_the_start_clear(field):
    def places(seed):
        arena = field(keep=["scatter"], seed=seed)
        solids = arena.world.find("obstacle")
        assert len(solids) > 30 and min(map(arena.player.distance_to, solids)) > 150
        return [(solid.x, solid.y) for solid in solids]

    assert places(1) == places(1) != places(2)


def test_a_slime_splits_for_two_generations_that_share_its_experience(field):
    arena = field(keep=["waves"], start_at=30)
    first = arena.spawn("slime", 400, 0)
    sizes = []
    while slimes := arena.world.find("slime"):
        sizes.append([(slime.radius, slime.max_health) for slime in slimes])
        arena.kill(*slimes)
    assert [len(generation) for generation in sizes] == [1, 2, 4]
    for parents, children in pairwise(sizes):
        assert children[0][0] < parents[0][0] and children[0][1] < parents[0][1]
    assert sum(gem.value for gem in arena.world.find("gem")) == first.content.experience


def test_waves_grow_in_number_mix_and_strength_with_time_and_with_level(field):
    def wave(**options):
        arena = field(keep=["waves"], invincible=True, **options)
        arena.step(seconds=9)
        horde = arena.world.find("enemy")
        strength = min(enemy.max_health / enemy.content.health for enemy in horde)
        return len(horde), strength, {enemy.content.id for enemy in horde}

    early, late, levelled = wave(), wave(start_at=560), wave(level=20)
    assert late[0] > early[0] < levelled[0]
    assert late[1] > early[1] < levelled[1]
    assert early[2] < late[2] <= {f"geowar:{name}" for name in ENEMIES + LATECOMERS}


@pytest.mark.parametrize(
    ("ramp", "time", "factor"),
    [("[]", 120, 3), ("[5]", 120, 11), ("[1, 2, 4]", 90, 5.5), ("[1, 2, 4]", 240, 17)],
)
def test_a_ramp_multiplies_the_growth_of_health(field, plugin, ramp, time, factor):
    patch = f'[patch."geowar:survival".waves]\nhealth_per_minute = 1\nhealth_ramp = {ramp}'
    zombie = field(keep=["waves"], plugins=[plugin(patch)], start_at=time).spawn("zombie", 400)
    assert zombie.max_health == approx(factor * zombie.content.health, rel=1e-3)


def test_the_horde_and_the_bosses_grow_with_the_party(field):
    def faced(players):
        arena = field(keep=["waves"], players=players, level=30, invincible=True)
        arena.step(seconds=3)
        return arena.world.count("enemy"), arena.spawn("lich", 400).max_health

    (horde, boss), (more, greater) = faced(1), faced(3)
    assert more == approx(2.6 * horde, abs=3) and greater == approx(2.4 * boss)


def test_a_new_enemy_is_one_table(field, plugin):
    guest = plugin(
        '[enemy.yeti]\nextends = "geowar:zombie"\nappears = { mode = "geowar", weight = 99 }'
    )
    arena = field(keep=["waves"], plugins=[guest])
    assert arena.step(seconds=5, until=lambda: arena.world.count("guest:yeti"))


@pytest.mark.parametrize("name", ENEMIES + WEAPONS + ITEMS)
def test_the_game_runs_with_any_one_piece_switched_off(name):
    id = f"geowar:{name}"
    arena = Arena("geowar", disable=[id], start_at=358, level=20, invincible=True)
    arena.player["bonus_cards"] = 10
    arena.step(seconds=2.5, bot=True)
    spawned = arena.result()["spawned"]
    assert id not in spawned and len(spawned) > 8


def test_what_needs_a_piece_goes_with_it_and_is_named(cli):
    outcome = cli("sim", "geowar", "--disable", "geowar:sword", "--character", "knight")
    assert outcome.status == 1
    assert "geowar:knight" in outcome.err and "geowar:sword" in outcome.err


@pytest.mark.parametrize("character", ["knight", "archer", "mage"])
def test_the_bot_gathers_gems_and_takes_cards(character):
    arena = Arena("geowar", character=character, start_at=20)
    assert arena.step(seconds=30, bot=True, until=lambda: arena.player.level == 2)
    arena.step(bot=True)
    assert sum(gear.rank for gear in arena.player.gear) == 2


def test_the_bot_goes_for_loot_on_the_ground_and_not_for_what_it_holds(field):
    arena = field("archer", give={"shield": 1, "sword": 1})
    loot = [arena.spawn("gem", 400, 0), arena.spawn("speed_boots", 0, -300)]
    assert arena.step(seconds=8, bot=True, until=lambda: not any(it.alive for it in loot))
