"""Each ability, by what it does to the player."""

import numpy as np
import pytest
from pytest import approx

PHASES = [
    *(
        (name, share)
        for name in ("necromancer", "death_knight", "vampire_lord", "lich")
        for share in (1, 0.45)
    ),
    *(("demon", share) for share in (1, 0.5, 0.2)),
    *(("assassin_lord", share) for share in (1, 0.45)),
]
KNIGHTS_PACE = 0.45 * 150
REACTION = 0.25
#: Minions that hurt by plain touch, which nobody announces.
WALKERS = ["geowar:zombie", "geowar:skeleton_warrior"]


@pytest.fixture
def fight(field):
    """A boss, at a share of its health, against a Knight who can take a beating."""

    def make(name, distance=200, share=1, **options):
        arena = field(**options)
        arena.player.max_health = 1000
        boss = arena.spawn(name, distance, 0)
        boss.health *= share
        return arena, boss

    return make


def until_hit(arena, source, seconds=15, **actions):
    assert arena.step(seconds=seconds, until=lambda: arena.hits(source), **actions)
    assert arena.player.health < 1000


def until_there(arena, label, seconds=15):
    assert arena.step(seconds=seconds, until=lambda: arena.world.count(label))
    return arena.world.find(label)


def test_the_necromancer_raises_zombies_round_the_player(fight):
    arena, boss = fight("necromancer", 400)
    zombies = until_there(arena, "zombie")
    assert len(zombies) == 5 and all(zombie.owner is boss for zombie in zombies)
    assert {zombie.x > arena.player.x for zombie in zombies} == {True, False}
    until_hit(arena, "zombie")


def test_the_necromancer_fires_death_bolts_even_with_no_zombies_to_raise(fight):
    arena, _ = fight("necromancer", 400, disable=["geowar:zombie"])
    until_hit(arena, "death_bolt")


def test_the_death_knight_charges_through_the_player(fight):
    arena, boss = fight("death_knight", 500)
    until_hit(arena, "death_knight", seconds=4)
    assert abs(boss.vx) > 10 * boss.speed


def test_the_whirlwind_hurts_again_and_again_from_beyond_his_touch(fight):
    arena, boss = fight("death_knight")
    until_hit(arena, "whirlwind")
    assert boss.distance_to(arena.player) > boss.radius + arena.player.radius
    arena.step(seconds=3.1)
    assert len(arena.hits("whirlwind")) > 1 and not arena.world.count("whirlwind")


def test_the_vampire_lord_turns_into_bats_that_share_his_health(fight):
    arena, boss = fight("vampire_lord", keep=["waves"])
    bats = until_there(arena, "vampire_bat")
    assert arena.player.attack(bats[0], 1000) == 0, "it has not had its share yet"
    arena.step(10)
    assert boss.hidden and boss.intangible
    assert [bat.health for bat in bats] == approx([boss.max_health / 6] * 6)
    arena.player.attack(bats[0], 10)
    arena.kill(bats[1])
    arena.step()
    assert boss.health == approx(boss.max_health * 5 / 6 - 10)

    assert arena.step(seconds=5, until=lambda: not boss.hidden)
    assert not arena.world.count("vampire_bat") and not boss.intangible
    assert boss.health == approx(boss.max_health * 5 / 6 - 10)


def test_his_bats_bite_whoever_walks_into_them(fight):
    arena, _ = fight("vampire_lord")
    bat, *_ = until_there(arena, "vampire_bat")
    arena.player.x, arena.player.y = bat.x, bat.y
    until_hit(arena, "vampire_bat", seconds=0.1)


def test_killing_every_bat_skips_no_phase_and_then_kills_him(fight):
    arena, boss = fight("vampire_lord")

    def kill_the_swarm():
        bats = until_there(arena, "vampire_bat")
        arena.step(10)
        arena.kill(*bats)
        arena.step(3)

    kill_the_swarm()
    assert (boss["phase"], boss.health) == (2, approx(boss.max_health / 2))
    kill_the_swarm()
    assert arena.result()["killed"]["geowar:vampire_lord"] == 1


def test_his_tether_drains_the_player_and_slows_him_until_distance_breaks_it(fight):
    arena, boss = fight("vampire_lord")
    boss.health *= 0.8
    boss.damage, pace, health = 0, boss.speed, boss.health
    until_hit(arena, "vampire_lord")
    assert boss.health > health and boss.speed < pace / 2

    away = (arena.player.x - boss.x, arena.player.y - boss.y)
    assert arena.step(seconds=3.6, move=away, until=lambda: boss.speed == pace)
    sips = len(arena.hits("vampire_lord"))
    assert sips > 1 and boss.distance_to(arena.player) > 260
    arena.step(seconds=1)
    assert len(arena.hits("vampire_lord")) == sips


def test_the_frost_nova_hurts_and_slows_for_a_while(fight):
    arena, boss = fight("lich", 140, disable=["geowar:skeleton_warrior"])
    boss.speed = 0
    until_hit(arena, "frost_nova")
    start = arena.player.y
    arena.step(seconds=1, move=(0, 1))
    assert 0 < arena.player.y - start < KNIGHTS_PACE * 0.7
    arena.step(seconds=1.5)
    assert arena.player.speed == approx(KNIGHTS_PACE)


def test_the_novas_shards_reach_further(fight):
    arena, _ = fight("lich", 520, disable=["geowar:skeleton_warrior"])
    until_hit(arena, "frost_shard")
    assert not arena.hits("frost_nova") and arena.player.speed < KNIGHTS_PACE


def test_the_lich_summons_skeleton_warriors(fight):
    arena, _ = fight("lich", 400)
    assert len(until_there(arena, "skeleton_warrior")) == 3
    until_hit(arena, "skeleton_warrior")


@pytest.mark.parametrize(("side", "burnt"), [(0, True), (130, False)])
def test_the_demon_breathes_fire_where_he_said_he_would(fight, side, burnt):
    arena, _ = fight("demon", 280)
    until_there(arena, "warning")
    arena.player.y += side
    arena.step(seconds=3.2)
    assert (len(arena.hits("fire_breath")) > 1) == burnt == (arena.player.health < 1000)


@pytest.mark.parametrize("in_a_gap", [False, True])
def test_the_demons_shockwave_has_gaps(fight, in_a_gap):
    arena, boss = fight("demon", 300, share=0.5)
    arena.step(5)
    bands = until_there(arena, "warning")
    turn = np.radians(bands[0].angle + in_a_gap * 180 / len(bands))
    arena.player.x, arena.player.y = boss.x + 200 * np.cos(turn), boss.y + 200 * np.sin(turn)
    arena.step(seconds=2.6)
    assert len(arena.hits("shockwave")) == (0 if in_a_gap else 1)


def test_the_assassin_lord_teleports_behind_the_player_and_throws_daggers(fight):
    arena, boss = fight("assassin_lord", 600)
    assert arena.step(seconds=3, until=lambda: boss.x < arena.player.x)
    until_hit(arena, "dagger", seconds=2)


def test_his_shadow_clones_strike_once_and_fade(fight):
    arena, _ = fight("assassin_lord")
    clones = until_there(arena, "shadow_clone")
    until_hit(arena, "shadow_clone")
    arena.step(seconds=3)
    assert len(clones) == 2 and not any(clone.alive for clone in clones)


def test_while_invisible_he_cannot_be_aimed_at_and_then_he_strikes(fight):
    arena, boss = fight("assassin_lord", disable=["geowar:shadow_clone"])
    assert arena.step(seconds=15, until=lambda: boss.hidden)
    for weapon in ("auto_bow", "magic_wand", "laser_gun", "sword"):
        arena.player.give(weapon)
    bitten = len(arena.hits())
    assert arena.step(seconds=5, until=lambda: not boss.hidden)
    assert not arena.events("spawn", "geowar:arrow") and len(arena.hits()) == bitten
    assert {hit.source for hit in arena.hits(on=boss)} <= {"laser_beam", "sword_sweep"}
    assert all(hit.time == arena.world.time for hit in arena.hits(on=boss))
    until_hit(arena, "cone", seconds=2)
    assert arena.hits("arrow", on=boss)


def covered(warnings, places, radius):
    """For places (x + iy), whether a body there touches any of the zones."""
    inside = np.zeros(len(places), bool)
    for zone in warnings:
        seen = (places - complex(zone.x, zone.y)) / np.exp(1j * np.radians(zone.angle))
        if zone.length:
            inside |= abs(seen - seen.real.clip(0, zone.length)) <= zone.radius + radius
        else:
            half = np.radians(zone.arc / 2)
            seen = seen / np.exp(1j * np.angle(seen).clip(-half, half))
            inside |= abs(seen - seen.real.clip(0, zone.radius)) <= radius
    return inside


@pytest.mark.parametrize("distance", [75, 210])
@pytest.mark.parametrize(("name", "share"), PHASES)
def test_every_attack_is_announced_where_it_lands_in_time_for_the_knight_to_leave(
    fight, name, share, distance
):
    arena, boss = fight(name, distance, share, disable=WALKERS)
    world, player = arena.world, arena.player
    # Walking into the player is no attack, and a Knight who was thrown has a new problem.
    boss.speed, player.mass = 0, 1e6
    compass = np.exp(2j * np.pi * np.arange(48) / 48)
    seen, warned = set(), []

    def watch():
        zones = world.find("warning")
        if fresh := [zone for zone in zones if zone.id not in seen]:
            seen.update(zone.id for zone in fresh)
            here = np.array([complex(player.x, player.y)])
            if covered(fresh, here, player.radius)[0]:
                seconds = min(zone.lifetime for zone in fresh)
                walks = here + compass * KNIGHTS_PACE * (seconds - REACTION)
                assert not covered(fresh, walks, player.radius).all(), f"at {world.time:.1f} s"
                warned.append(world.time + seconds)

    arena.step(seconds=12, until=watch)
    assert warned
    blows = [hit for hit in arena.hits() if hit.source != "vampire_bat"]
    assert all(any(-0.05 <= hit.time - end <= 4 for end in warned) for hit in blows)
    assert (boss["phase"] > 1) == (share < 1)


@pytest.mark.parametrize("name", sorted({name for name, _ in PHASES}))
def test_the_bot_dodges_what_is_announced(fight, name):
    def damage(bot):
        arena, _ = fight(name, character="mage", disable=WALKERS)
        arena.step(seconds=11, bot=bot)
        return 1000 - arena.player.health

    assert damage(bot=True) < damage(bot=False) / 3
