"""The tutorial's packs, the examples and the stock packs do what is said of them."""

import re
from pathlib import Path

import pytest

from prismcade.testing import Arena

ROOT = Path(__file__).parents[2]
EXAMPLES, MODS = ROOT / "docs" / "examples", ROOT / "mods"


def spawned(arena, id):
    return arena.result()["spawned"].get(id, 0)


def test_the_tutorial_shows_its_files_as_they_are():
    page = (ROOT / "docs" / "lua-boss.md").read_text(encoding="utf-8")
    shown = re.findall(r"\]\(examples/(\S+)\):\n\n```\w+\n(.*?)```", page, re.DOTALL)
    assert len(shown) >= 6
    for path, code in shown:
        assert code in (EXAMPLES / path).read_text(encoding="utf-8"), path


def test_the_first_boss_warns_and_fires_rings(cli):
    call = ["sim", "geowar", "--mod", EXAMPLES / "lua_boss" / "1_first_script", "--json"]
    result = cli(*call, "--spawn", "storm:tempest", "--seconds", 7, "--invincible").json
    assert result["spawned"]["prismcade:bullet"] == 24 and not result["faults"]


def test_the_second_has_phases_a_weak_moment_and_a_reward():
    arena = Arena(mods=[EXAMPLES / "lua_boss" / "2_phases"])
    boss = arena.spawn("storm:tempest", 400)
    arena.step()
    assert arena.player.attack(boss, 10) == 10
    arena.step(seconds=2.5)
    assert arena.player.attack(boss, 10) == 20
    arena.step(seconds=1)
    assert spawned(arena, "storm:hailstone") == 12
    arena.player.attack(boss, 1000)
    arena.step(seconds=4)
    assert spawned(arena, "prismcade:blast") == 3 and spawned(arena, "storm:hailstone") == 24
    assert arena.player.health < 1000
    arena.player.attack(boss, 1000)
    arena.step()
    assert arena.player.health == 1000 and arena.events("notice")[0].text == "The storm has passed"


@pytest.fixture
def twists():
    return Arena(mods=[EXAMPLES / "lua_twists"])


def test_a_shield_blocks_hits_from_the_front_only(twists):
    hoplite = twists.spawn("twists:hoplite", 300, angle=180)
    twists.step()
    assert twists.player.attack(hoplite, 1) == 0
    hoplite.angle = 90
    assert twists.player.attack(hoplite, 1) == 1


def test_homing_missiles_turn_and_hit(twists):
    zombie = twists.spawn("geowar:zombie", 300, speed=0, max_health=100)
    twists.player.give("twists:launcher")
    twists.step(seconds=1.4)
    assert zombie.health == 80


def test_a_cursed_item_drains_health_until_a_kill(twists):
    twists.player.give("twists:blood_idol")
    twists.step(seconds=2.2)
    assert twists.player.health == 996
    twists.player.attack(twists.spawn("geowar:zombie", 300), 1000)
    twists.step(seconds=2)
    assert twists.player.health == 996


def test_the_stock_packs_are_listed_and_off(cli):
    listed = {pack["id"]: pack["enabled"] for pack in cli("mod", "list", "--json").json}
    assert listed == {manifest.parent.name: False for manifest in MODS.glob("*/mod.toml")}
    assert listed.keys() >= {"bazaar", "glass_cannon", "mint", "spectrum_siege", "the_hive"}
    assert "the_orrery" in listed


def test_glass_cannon_multiplies_all_damage():
    def blows(*mods):
        arena = Arena("geowar", mods=mods, without=["waves"])
        zombie = arena.spawn("geowar:zombie", 500, max_health=1000)
        return arena.player.attack(zombie, 4), zombie.attack(arena.player, 4)

    assert blows(MODS / "glass_cannon") == pytest.approx([2.5 * blow for blow in blows()])


@pytest.fixture
def hive():
    return Arena(mods=[MODS / "the_hive"], invincible=True)


def test_the_queens_guards_shield_her_and_her_eggs_hatch(hive):
    queen = hive.spawn("the_hive:hive_queen", 900)
    hive.step(seconds=2)
    guards = hive.world.find("the_hive:guard")
    assert [round(queen.distance_to(it), -1) for it in guards] == pytest.approx([80] * 3, abs=10)
    assert hive.player.attack(queen, 10) == pytest.approx(4)
    for guard in guards:
        guard.remove()
    assert hive.player.attack(queen, 10) == 10
    hive.step(seconds=5)
    broken, _ = hive.world.find("the_hive:egg")
    hive.player.attack(broken, 100)
    hive.step(seconds=5)
    assert spawned(hive, "the_hive:wasp") == 2
    assert spawned(hive, "the_hive:honey") and spawned(hive, "the_hive:stinger") == 48


def test_the_queen_grows_furious_and_leaves_a_beehive(hive):
    queen = hive.spawn("the_hive:hive_queen", 900)
    hive.step()
    hive.player.attack(queen, 1000)
    hive.step(seconds=10)
    assert len(hive.events("notice")) == 1 and spawned(hive, "the_hive:egg") >= 5
    assert spawned(hive, "prismcade:beam_warning")
    hive.player.attack(queen, 1000)
    hive.step(2)
    assert hive.world.count("the_hive:beehive") == 1


def test_a_bees_kill_makes_the_next_swarm_larger(hive):
    hive.spawn("geowar:zombie", 150, speed=0, max_health=1)
    hive.spawn("geowar:zombie", -400, speed=0, max_health=1000)
    hive.player.give("the_hive:beehive")
    hive.step(seconds=2)
    assert spawned(hive, "the_hive:bee") == 2 + 3


@pytest.fixture
def siege():
    arena = Arena("spectrum_siege:siege", mods=[MODS / "spectrum_siege"], without=["waves", "loot"])
    arena.step()
    arena.choose()
    return arena


def test_each_side_sends_a_colour_and_only_the_players_own_is_hurt(siege):
    sides = [(500, 0), (0, 400), (-500, 0), (0, -400)]
    enemies = [siege.spawn("geowar:zombie", *side) for side in sides]
    assert len({enemy["neo:hue"] for enemy in enemies}) == 4
    for number in (1, 2, 3, 4):
        siege.step(pick=number)
        hurt = [enemy["neo:hue"] for enemy in enemies if siege.player.attack(enemy, 1)]
        assert hurt == [siege.player["neo:hue"]]


def test_a_chain_of_kills_drops_an_elixir_and_a_hit_breaks_it(siege):
    def kill(count):
        for _ in range(count):
            siege.spawn("geowar:zombie", 500).health = 0
            siege.step()
        return spawned(siege, "neo:elixir")

    assert kill(7) == 0
    siege.world.hurt(siege.player, 1)
    assert (kill(7), kill(1)) == (0, 1)


@pytest.mark.parametrize("name", ["glass_cannon", "spectrum_siege", "the_hive"])
def test_a_stock_pack_plays_and_draws(cli, tmp_path, name):
    mode = "spectrum_siege:siege" if name == "spectrum_siege" else "geowar"
    boss = "the_hive:hive_queen" if name == "the_hive" else "geowar:lich"
    call = ["sim", mode, "--mod", MODS / name, "--spawn", boss, "--seconds", 9, "--invincible"]
    outcome = cli(*call, "--screenshot", tmp_path / "shot.png", "--json")
    assert (outcome.status, outcome.json["faults"], outcome.json["log"]) == (0, [], [])
