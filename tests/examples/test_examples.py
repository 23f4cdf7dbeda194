"""The manual's examples do what it says of them."""

import runpy
from pathlib import Path

import pytest

from prismcade.testing import Arena

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"


def arena_with(file, *mode, **options):
    return Arena(*mode, plugins=[EXAMPLES / file], **options)


def test_the_ten_line_boss_chases_and_fires_rings():
    file = "first_boss/1_ten_lines/golem.py"
    assert len([line for line in (EXAMPLES / file).read_text().splitlines() if line]) <= 10
    arena = arena_with(file)
    golem = arena.spawn("golem:golem", 400)
    arena.step(seconds=2)
    assert len(arena.events("spawn", "prismcade:bullet")) == 24
    assert golem.distance_to(arena.player) < 300


def test_the_second_golem_throws_charges_and_stamps():
    arena = arena_with("first_boss/2_attacks/golem.py")
    golem = arena.spawn("golem:golem", 400)
    assert arena.step(seconds=5, until=lambda: abs(golem.vx) > 600)
    assert len(arena.events("spawn", "golem:stone")) == 9
    assert arena.step(seconds=2, until=lambda: arena.events("spawn", "prismcade:blast"))


def test_the_tutorials_own_test_passes():
    tests = runpy.run_path(str(EXAMPLES / "first_boss/3_phases/test_golem.py"))
    tests["test_the_golem_cracks_at_half_health"]()


def test_the_cracked_golem_sheds_stones_only_while_its_beam_lasts():
    arena = arena_with("first_boss/3_phases/golem.py")
    golem = arena.spawn("golem:golem", 400)
    golem.health /= 2
    assert arena.step(seconds=3, until=lambda: arena.world.count("prismcade:beam"))
    assert arena.step(seconds=3, until=lambda: not arena.world.count("prismcade:beam"))
    stones = len(arena.events("spawn", "golem:stone"))
    arena.step(seconds=1.4)
    assert len(arena.events("spawn", "golem:stone")) == stones > 24


def test_the_golem_joins_the_rotation():
    arena = arena_with("first_boss/3_phases/golem.py", "geowar", start_at=599)
    assert arena.step(seconds=5, until=lambda: arena.world.count("golem:golem"), bot=True)


@pytest.mark.parametrize(
    ("facing", "blocked"), [(180, True), (-140, True), (90, False), (0, False)]
)
def test_the_hoplite_blocks_only_what_comes_from_ahead(facing, blocked):
    arena = arena_with("plugins/hoplite.py")
    hoplite = arena.spawn("hoplite:hoplite", 100, angle=facing, speed=0)
    arena.world.spawn("prismcade:bullet", arena.player.x, arena.player.y, by=arena.player)
    arena.step(seconds=0.7)
    assert (hoplite.health == hoplite.max_health) == bool(arena.events("blocked")) == blocked


def test_a_missile_that_is_fired_away_from_a_foe_comes_round_to_it():
    arena = arena_with("plugins/seeker.py", give={"seeker:launcher": 1})
    foe = arena.spawn("geowar:zombie", 300, speed=0, max_health=100)
    assert arena.step(seconds=2, until=lambda: arena.world.count("seeker:missile") == 2)
    ahead, behind = sorted(arena.world.find("seeker:missile"), key=lambda it: -it.vx)
    assert behind.vx < 0 < ahead.vx
    arena.player.gear[0].remove()
    arena.step(seconds=3)
    assert foe.health == 80


def test_the_idol_drains_until_a_kill_and_again_at_each_rank():
    arena = arena_with("plugins/blood_idol.py", give={"blood_idol:blood_idol": 1})
    player = arena.player

    def lost_in_two_seconds():
        before = player.health
        arena.step(seconds=2)
        return before - player.health

    arena.step()
    assert lost_in_two_seconds() == 4
    arena.spawn("geowar:bat", 900).health = 0  # Not the player's kill.
    assert lost_in_two_seconds() == 4
    player.attack(arena.spawn("geowar:bat", 900), 100)
    arena.step()
    assert lost_in_two_seconds() == 0
    player.give("blood_idol:blood_idol")
    assert lost_in_two_seconds() == 4


def test_the_coward_comes_on_until_it_is_hurt():
    arena = arena_with("plugins/skittish.py")
    coward = arena.spawn("skittish:coward", 300)
    arena.step(5)
    assert coward.vx < 0
    coward.health /= 2
    arena.step(5)
    assert coward.vx > 0


def test_wrecker_is_won_by_swinging_and_lost_by_standing_still(tmp_path):
    arena = arena_with("wrecker/wrecker.py", "wrecker")
    arena.step(seconds=20, bot=True)
    assert arena.world.score > 10 * len(arena.events("death")) > 100, "combos multiply the score"
    arena.screenshot(tmp_path / "wrecker.png")
    assert not arena.faults

    ending = arena_with("wrecker/wrecker.py", "wrecker", start_at=59)
    ending.step(seconds=2, bot=True)
    assert ending.world.outcome == "won"

    idle = arena_with("wrecker/wrecker.py", "wrecker")
    idle.choose()
    idle.step(seconds=60)
    assert idle.world.outcome == "lost"


def test_a_pack_adds_to_a_plugins_kind(tmp_path):
    assert arena_with("plugins/omens.py", "geowar").events("notice")[0].text == "Tailwind"
    (tmp_path / "content").mkdir()
    (tmp_path / "mod.toml").write_text('id = "wind"\nversion = "1"\napi = 1\nrequires = ["omens"]')
    gale = '["omens:omen".gale]\nhaste = 0.5\nappears = { mode = "geowar", weight = 1e6 }'
    (tmp_path / "content" / "gale.toml").write_text(gale)
    arena = arena_with("plugins/omens.py", "geowar", mods=[tmp_path])
    assert arena.world.ratio(arena.player, "speed") == pytest.approx(1.5)
