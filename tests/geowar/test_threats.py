"""The horde's announced attacks, its shields and drums, and its elites."""

from itertools import pairwise

import pytest
from pytest import approx

from prismcade import exact
from prismcade.testing import Arena

REACTION = 0.25
ATTACKERS = ["bone_archer", "hell_boar", "powder_imp", "bile_toad", "grave_worm"]
STAGES_OWN = ["puffball", "briar_wolf", "snow_witch", "glacier_brute", "furnace_eye", "fire_vent"]
CROWNS = ["ironclad_crown", "swift_crown", "storm_crown", "blazing_crown"]


def threatened(field, name, distance=75, **options):
    """An arena at the first tick of a warning. The attacker does not walk, so cannot just touch."""
    arena = field(**options)
    arena.player.max_health = 1000
    if name.endswith("crown"):
        enemy = arena.spawn("zombie", distance, 0, speed=0)
        arena.world.spawn(name, 0, 0, enemy)
    else:
        enemy = arena.spawn(name, distance, 0, speed=0)
    assert arena.step(seconds=1, until=lambda: arena.world.count("warning"))
    return arena, enemy


def test_survival_has_twelve_enemies_and_never_goes_much_over_a_minute_without_a_new_one():
    sizes = [len(Arena("geowar", start_at=time).world.pool("waves")) for time in range(0, 601, 75)]
    assert sizes[-1] == 12 and all(before < after for before, after in pairwise(sizes))


@pytest.mark.parametrize("name", [*ATTACKERS, *STAGES_OWN, "storm_crown", "blazing_crown"])
def test_an_attack_hurts_a_knight_who_stays_and_misses_one_who_walks_off(field, name):
    def hits(move):
        # From close by, where the way out is longest.
        arena, _ = threatened(field, name, 0 if name == "fire_vent" else 42)
        seconds = min(it.lifetime for it in arena.world.find("warning"))
        arena.step(seconds=REACTION)
        arena.step(seconds=seconds - REACTION - 0.05, move=move)
        assert not arena.hits(), "it landed before its warning ended"
        arena.step(seconds=1.2)
        return arena.hits()

    assert hits((0, 0))
    assert not all(map(hits, [(-0.5, 0.87), (0, 1), (-1, 0)]))


@pytest.mark.parametrize("name", ATTACKERS)
def test_the_bot_dodges_it(field, name):
    arena, _ = threatened(field, name)
    arena.step(seconds=2.5, bot=True)
    assert not arena.hits()


@pytest.mark.parametrize("name", ATTACKERS)
def test_it_is_aimed_at_the_nearest_player(field, name):
    arena = field(players=2)
    first, second = arena.world.players
    second.x = first.x + 500
    second.gear[0].remove()
    arena.spawn(name, 500, 70, speed=0)
    assert arena.step(seconds=2.5, until=lambda: arena.hits(on=second))
    assert not arena.hits(on=first)


def test_a_crowd_takes_turns_so_its_warnings_stay_few(field):
    arena = field(invincible=True)
    x, y = arena.world.rng.uniform(-300, 300, (2, 300))
    arena.world.spawn_many("bone_archer", arena.player.x + x, arena.player.y + y)
    shown = []
    arena.step(seconds=6.5, until=lambda: shown.append(arena.world.count("warning")))
    assert max(shown) == 1 and len(arena.events("spawn", "bone_arrow")) == 4


def test_an_attacker_that_dies_takes_its_warning_and_its_attack_along(field):
    arena, imp = threatened(field, "powder_imp", 50)
    arena.kill(imp)
    assert not arena.world.count("warning")
    arena.step(seconds=2)
    assert not arena.hits()


def test_the_imp_dies_in_its_blast_with_the_horde_round_it_but_no_boss(field):
    arena, imp = threatened(field, "powder_imp")
    near, far = (arena.spawn("zombie", 75, dy, speed=0) for dy in (50, 200))
    boss = arena.spawn("lich", 75, -60, speed=0)
    assert arena.step(seconds=2, until=lambda: not imp.alive)
    assert not near.alive and far.health == far.max_health and boss.health == boss.max_health


def test_the_worm_is_out_of_reach_below_and_comes_up_where_it_warned(field):
    arena, worm = threatened(field, "grave_worm", 300)
    spot = arena.player.x, arena.player.y
    assert worm.hidden and worm.intangible
    assert arena.step(seconds=2, move=(0, 1), until=lambda: not worm.hidden)
    assert (worm.x, worm.y) == approx(spot) and not worm.intangible


def test_a_shield_stops_four_piercing_shots_from_the_front_and_none_from_behind(field):
    arena = field()
    bearer, behind = arena.spawn("shield_bearer", 150, 0, speed=1, mass=1e6), arena.post(220)
    bearer.max_health = 1000

    def shoot(dx, angle):
        start = bearer.x + dx, bearer.y
        arena.world.spawn("prismcade:bullet", *start, arena.player, angle=angle, pierce=5)
        arena.step(seconds=0.7)
        return 1000 - bearer.health, behind.health < behind.max_health

    assert shoot(30, 180) == (5, False)
    assert [shoot(-40, 0) for _ in range(5)] == [(5, False)] * 4 + [(10, True)]
    assert bearer.animation == "bare"


def test_the_drummer_heals_and_hastens_those_near_it_for_a_while(field):
    arena = field()
    near, far = (arena.spawn("zombie", 300, dy, health=1) for dy in (60, 400))
    drummer = arena.spawn("war_drummer", 300, 0, speed=0)
    arena.step(seconds=1)
    assert near.health == approx(1 + near.max_health / 4) and near.speed == approx(far.speed * 1.4)
    assert far.health == 1
    drummer.remove()
    arena.step(seconds=2.5)
    assert near.speed == approx(far.speed)


@pytest.mark.parametrize("name", CROWNS)
def test_an_elite_is_great_and_crowned_and_leaves_a_chest(field, name):
    arena = field()
    arena.spawn(name, 500, 0)
    arena.step(2)
    [crown], [elite] = arena.world.find("elite"), arena.world.find("enemy")
    plain = elite.content
    assert crown.owner is elite and crown.distance_to(elite) == 0 and crown.content.aura_marker
    assert elite.max_health > 5 * plain.health and elite.radius >= 1.5 * plain.radius
    assert elite.speed < arena.player.speed or elite.mass == plain.mass
    assert plain.name in arena.events("notice")[-1].text
    arena.kill(elite)
    assert not crown.alive and arena.world.count("treasure_chest") == 1
    assert sum(gem.value for gem in arena.world.find("gem")) == 10 * plain.experience


def test_an_elite_that_is_only_removed_leaves_nothing(field):
    arena = field()
    arena.spawn("swift_crown", 500, 0)
    arena.step(2)
    arena.world.group("enemy").remove()
    arena.step(2)
    assert not arena.world.count("elite") and not arena.world.count("pickup")


@pytest.mark.parametrize("due", [140, 230])
def test_the_waves_bring_elites_on_time_and_out_of_sight(field, due):
    arena = field(keep=["waves"], start_at=due - 1)
    assert arena.step(seconds=2, until=lambda: arena.world.count("elite"))
    [crown], player = arena.world.find("elite"), arena.player
    assert arena.world.time == approx(due, abs=0.02)
    assert exact.hypot(crown.x - player.x, crown.y - player.y) > 360


def test_with_no_waves_and_no_scatter_there_are_only_bosses(plugin):
    guest = plugin('[patch."geowar:survival"]\nwaves = false\nscatter = false')
    arena = Arena("geowar", plugins=[guest], start_at=139, invincible=True)
    arena.step(seconds=42, until=lambda: arena.world.count("boss"))
    others = [it for it in arena.world.find() if it.team != "player" and not it.matches("mode")]
    assert [it.content.kind for it in others] == ["boss"]


def test_a_pack_adds_an_attacker_and_a_crown_with_no_code(make_pack):
    pack = make_pack(
        content="""
        [enemy.eye]
        appears = { mode = "geowar", weight = 1e6 }
        beam = { warning = 0.5 }
        [elite.tin]
        wearer.health = 3
        reward = "geowar:shield"
        """
    )
    arena = Arena("geowar", mods=[pack.root], without=["waves", "scatter"])
    arena.spawn("demo:tin", 250, 0)
    assert arena.step(seconds=1, until=lambda: arena.events("hurt"))
    [eye] = arena.world.find("enemy")
    assert eye.max_health == 30
    eye.health = 0
    arena.step()
    assert arena.world.count("shield") == 1
