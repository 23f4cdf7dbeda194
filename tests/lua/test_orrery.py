"""The stock bullet-hell boss."""

from pathlib import Path

import pytest

from prismcade.testing import Arena

PACK = Path(__file__).resolve().parents[2] / "mods" / "the_orrery"
#: What each phase has in the air after so many seconds.
PHASES = [
    (3.5, {"sunbeam", "duskbeam"}),
    (8.8, {"moon", "comet", "dust"}),
    (3, {"epicycle"}),
    (8.2, {"petal", "moon"}),
]


def in_the_air(arena):
    return {it.content.id.partition(":")[2] for it in arena.world.find("the_orrery:light")}


@pytest.fixture
def duel():
    arena = Arena("the_orrery:duel", mods=[PACK])
    arena.step(2)
    return arena


def test_each_phase_clears_the_sky_for_its_own_pattern_and_the_last_ends_in_victory(duel):
    [orrery] = duel.world.find("boss")
    duel.player.protect(99)
    duel.player.x = 20
    for seconds, shots in PHASES:
        duel.step(seconds=seconds)
        assert in_the_air(duel) == shots
        duel.player.attack(orrery, 1e6)
        duel.step(3)
        assert not in_the_air(duel)
    duel.step(seconds=2)
    assert (duel.world.outcome, duel.world.score) == ("won", 4 * 1000 + 5 * 2000)


def test_a_near_miss_scores_once_and_a_hit_costs_a_life(duel):
    [orrery], player = duel.world.find("boss"), duel.player
    duel.world.spawn("the_orrery:dust", player.x + 20, player.y, orrery)
    duel.step(10)
    assert (duel.world.score, player["prismcade:lives"]) == (10, 5)
    duel.world.spawn("the_orrery:dust", player.x, player.y, orrery)
    duel.step(3)
    assert player["prismcade:lives"] == 4


def test_the_ship_creeps_only_while_the_button_is_held(duel):
    duel.step(3, move=(1, 0), creep=True)
    assert duel.player.vx == pytest.approx(99)
    duel.step(3, move=(1, 0))
    assert duel.player.vx == pytest.approx(220)


def test_it_joins_geo_war_and_a_patch_reaches_its_counts(make_pack):
    patch = '[patch."the_orrery:orrery"]\ntuning.sun_beams = 5'
    pack = make_pack(patch, manifest='requires = ["the_orrery"]')
    arena = Arena("geowar", mods=[PACK, pack.root], without=["waves"])
    assert "the_orrery:orrery" in [it.id for it, _ in arena.world.pool("bosses")]
    arena.spawn("the_orrery:orrery", 350)
    arena.step(seconds=3)
    assert arena.world.count("the_orrery:light") == 5
