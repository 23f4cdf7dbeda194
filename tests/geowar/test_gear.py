import pytest
from pytest import approx

WEAPONS = ["sword", "spinning_axe", "auto_bow", "magic_wand", "laser_gun"]


def test_the_sword_sweeps_a_wide_short_arc_and_throws_enemies_back(field):
    arena = field(give={"sword": 1})
    ahead = arena.spawn("zombie", 50, 0, speed=0, max_health=1000)
    left, right, behind, far = (arena.post(*at) for at in [(10, 80), (10, -80), (-80, 0), (220, 0)])
    arena.step(seconds=1, until=lambda: arena.hits(on=ahead))
    arena.step(seconds=0.3)
    assert [bool(arena.hits(on=it)) for it in (left, right, behind, far)] == [
        True,
        True,
        False,
        False,
    ]
    assert ahead.x - arena.player.x == approx(70, abs=2)


def test_the_axe_orbits_and_hurts_what_it_passes(field):
    arena = field(give={"spinning_axe": 1})
    passed = [arena.post(*at) for at in [(140, 0), (0, 140), (-140, 0), (0, -140)]]
    beyond = arena.post(220, 0)
    arena.step(seconds=2)
    assert all(arena.hits("axe_blade", on=it) for it in passed)
    assert not arena.hits(on=beyond)


def test_the_bow_shoots_at_nearby_enemies_only(field):
    arena = field(give={"auto_bow": 1})
    arena.post(700)
    arena.step(seconds=1.5)
    assert not arena.events("spawn", "geowar:arrow")
    near, behind_it = arena.post(-200), arena.post(-260)
    arena.step(seconds=1.5)
    assert arena.hits("arrow", on=near) and not arena.hits(on=behind_it)


def test_a_bolt_of_the_wand_pierces_several_enemies(field):
    arena = field(give={"magic_wand": 1})
    row = [arena.post(100 + 40 * place) for place in range(5)]
    arena.step(seconds=2)
    assert [bool(arena.hits("magic_bolt", on=it)) for it in row] == [True] * 3 + [False] * 2


def test_the_laser_is_one_unbroken_beam_at_the_closest_enemy(field):
    arena = field(give={"laser_gun": 1})
    closest, other = arena.post(120), arena.post(-160)
    arena.step(2)
    [beam] = arena.world.find("laser_beam")
    assert not arena.step(seconds=1, until=lambda: beam.hidden or not beam.alive)
    assert len(arena.hits(on=closest)) >= 5 and not arena.hits(on=other)
    arena.kill(closest)
    arena.step(seconds=0.3)
    assert arena.hits("laser_beam", on=other)


@pytest.mark.parametrize("weapon", WEAPONS)
def test_ranks_the_amulet_and_the_ring_each_strengthen_every_weapon(field, weapon):
    def blows(**gear):
        arena = field(give={weapon: 1} | gear)
        post = arena.post(120)
        arena.step(seconds=4)
        return [hit.amount for hit in arena.hits(on=post)]

    plain = blows()
    assert sum(blows(**{weapon: 5})) > 2 * sum(plain)
    assert blows(amulet_of_power=1)[0] > plain[0]
    assert len(blows(ring_of_haste=5)) > len(plain)


def test_the_boots_make_the_player_faster(field):
    def walked(**gear):
        arena = field(give=gear)
        start = arena.player.x
        arena.step(30, move=(1, 0))
        return arena.player.x - start

    assert walked() < walked(speed_boots=1) < walked(speed_boots=2)


def test_the_shield_reaches_the_cap_on_damage_reduction_at_its_last_rank(field):
    def lost(rank):
        arena = field(give={"shield": rank})
        zombie = arena.spawn("zombie", 10, 0)
        arena.step(2)
        return (50 - arena.player.health) / zombie.damage

    assert 1 > lost(1) > lost(4) > lost(5) == approx(1 - 0.375)


def test_the_magnet_pulls_gems_from_further(field):
    arena = field()
    gem = arena.spawn("gem", 75, 0)
    arena.step(30)
    assert gem.alive
    arena.player.give("experience_magnet")
    arena.step(30)
    assert not gem.alive


def test_the_crown_makes_a_gem_worth_more(field):
    arena = field(give={"crown_of_experience": 1})
    arena.spawn("gem", 0, 0, value=2)
    arena.step(2)
    assert arena.player["experience"] > 2


def test_a_potion_heals_at_once_and_takes_no_slot(field):
    arena = field()
    arena.player.health = 10
    arena.spawn("health_potion", 0, 0)
    arena.step(2)
    assert arena.player.health > 20
    assert arena.ranks() == {}


def test_enemies_drop_potions_now_and_then(field):
    arena = field()
    crowd = arena.world.spawn_many("skeleton", range(100, 1100), 300, experience=0)
    arena.kill(*crowd)
    assert 0 < arena.world.count("health_potion") < 50
