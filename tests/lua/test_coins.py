"""The stock packs `mint` and `bazaar`."""

from pathlib import Path

import pytest

from prismcade.testing import Arena

MINT, BAZAAR = (Path(__file__).parents[2] / "mods" / name for name in ("mint", "bazaar"))
COINS = "mint:coins"


def play(*mods, saved=None, **more):
    saved = saved and {"bazaar": saved}
    quiet = ["waves", "scatter", "loot"]
    return Arena("geowar", mods=[MINT, *mods], without=quiet, saved=saved, **more)


def on_the_ground(arena):
    return sum(money.value for money in arena.world.find("mint:money"))


def take(arena, label):
    arena.choose([option.label for option in arena.world.prompt.options].index(label))


def refusals(arena):
    return {option.label: option.disabled for option in arena.world.prompt.options}


def test_kills_drop_coins_by_luck_and_a_boss_its_hoard():
    arena = play()
    for luck, id, total in [(0, "zombie", 0), (5, "zombie", 1), (0, "lich", 26)]:
        arena.player["mint:luck"] = luck
        arena.player.attack(arena.spawn(f"geowar:{id}", 700), 1e6)
        arena.step(2)
        assert on_the_ground(arena) == total


def test_another_pack_changes_or_refuses_a_payment_and_uses_the_library(pack):
    lua = """
        local sums = require("mint:lib.sums")
        print(sums.coins(1), sums.coins(1234567), sums.price(20, 2),
          sums.short(3, 5), sums.short(5, 5))
        game.on("mint:paid", function(event)
          if event.amount == 1 then event:cancel() else event.amount = event.amount * 2 end
        end)"""
    arena = play(pack(lua, manifest='requires = ["mint"]'))
    arena.spawn("mint:coin"), arena.spawn("mint:ingot")
    arena.step(2)
    assert (arena.player[COINS], arena.world.score, on_the_ground(arena)) == (20, 200, 0)
    assert " ".join(arena.result()["log"][0].split()).endswith(
        "1 coin 1,234,567 coins 45 2 coins short false"
    )


def test_a_magpie_steals_flees_and_pays_double():
    arena = play()
    arena.player["mint:luck"] = 0
    arena.spawn("mint:ingot", 700)
    magpie = arena.spawn("mint:magpie", 600)
    arena.step(seconds=2)
    assert on_the_ground(arena) == 0 and arena.player.distance_to(magpie) > 800
    arena.player.attack(magpie, 1e6)
    arena.step(2)
    assert on_the_ground(arena) == 22


def test_the_sling_grows_with_the_purse():
    arena = play()
    sling, zombie = arena.player.give("mint:coin_sling"), arena.spawn("geowar:zombie", 900)
    arena.step(2)
    blows = []
    for arena.player[COINS] in (0, 50, 900):
        blows.append(sling.attack(zombie, 1))
    assert [blow / blows[0] for blow in blows] == pytest.approx([1, 1.5, 2.5])


def test_the_pedlar_sells_one_of_each_and_the_rest_goes_to_the_vault():
    arena = play(BAZAAR, character="knight")
    arena.player[COINS] = 40
    arena.spawn("bazaar:stall", 30)
    arena.step(3)
    take(arena, "Sword")
    take(arena, "Sealed Parcel")
    assert refusals(arena) == {
        "Mint Tea": "",
        "Sealed Parcel": "Sold out",
        "Phoenix Feather": "137 coins short",
        "Sword": "Sold out",
        "Leave": "",
    }
    assert arena.player.gear[0].rank == 2
    take(arena, "Leave")
    arena.step(3)
    assert arena.world.prompt.title == "Treasure"
    arena.choose()
    arena.step(30)
    assert arena.world.prompt is None, "it does not open again until the player has stepped away"
    arena.world.hurt(arena.player, 1e6)
    arena.step(2)
    assert arena.over and arena.saved("bazaar") == {"coins": 13}


def test_heirlooms_do_the_same_when_bought_and_in_the_next_run():
    def figures(arena):
        arena.step(2)
        return arena.player.max_health, arena.player.health, arena.player["prismcade:rerolls"]

    plain, _, rerolls = figures(play(BAZAAR))
    first = play(BAZAAR, saved={"coins": 190})
    for label in ("Heart Locket", "Heart Locket", "Loaded Die"):
        take(first, label)
    assert refusals(first)["Heart Locket"] == "108 coins short"
    take(first, "Leave")
    saved = first.saved("bazaar")
    assert saved == {"coins": 5, "ranks": {"bazaar:heart_locket": 2, "bazaar:loaded_die": 1}}
    wanted = pytest.approx((1.2 * plain, 1.2 * plain, rerolls + 1))
    assert figures(first) == wanted and figures(play(BAZAAR, saved=saved)) == wanted


def test_the_scales_and_the_key_work_through_hooks():
    ranks = {"bazaar:gilded_scales": 2, "bazaar:skeleton_key": 1, "gone:charm": 3}
    arena = play(BAZAAR, saved={"ranks": ranks}, give={"shield": 1, "speed_boots": 1, "sword": 1})
    for _ in range(10):
        arena.spawn("mint:coin")
    arena.spawn("geowar:treasure_chest")
    arena.step(3)
    assert (arena.player[COINS], sum(not it.button for it in arena.world.prompt.options)) == (13, 4)


def test_a_rank_of_what_is_switched_off_is_kept():
    saved = {"ranks": {"bazaar:gilded_scales": 4}}
    arena = play(BAZAAR, saved=saved, disable=["bazaar:gilded_scales"])
    arena.spawn("mint:ingot")
    arena.step(2)
    assert arena.player[COINS] == 10 and arena.saved("bazaar") == saved


def test_the_feather_saves_its_holder_once():
    arena = play(BAZAAR, give={"bazaar:phoenix_feather": 1})
    for over in (False, True):
        arena.step(seconds=3.1)
        arena.world.hurt(arena.player, 1e6)
        arena.step(2)
        assert arena.over is over


def test_the_bazaar_keeps_out_of_other_games():
    arena = Arena("neo", mods=[MINT, BAZAAR], saved={"bazaar": {"coins": 500}})
    arena.step(5, bot=True)
    assert arena.saved("bazaar") == {"coins": 500} and not arena.events(
        "sound", "bazaar:till_sound"
    )


def test_enabling_the_bazaar_brings_the_mint_and_a_run_that_shops_verifies(cli, tmp_path):
    assert cli("mod", "enable", "bazaar").status == 0
    run = ["sim", "geowar", "--saved", "--seconds", 2, "--invincible", "--seed", 2, "--json"]
    assert not cli(
        *run, "--spawn", "mint:ingot=30", "--give", "experience_magnet=5", "--seconds", 9
    ).json["faults"]
    cli(*run, "--record", tmp_path / "run.replay", "--screenshot", tmp_path / "shot.png")
    assert "ranks" in cli("mod", "saved", "bazaar", "--json").out
    assert cli("replay", tmp_path / "run.replay", "--verify").status == 0


def test_the_manuals_heirloom_joins_the_vault(pack):
    page = (MINT.parents[1] / "docs" / "coins.md").read_text(encoding="utf-8")
    boots = pack(toml=page.split("```toml")[1].split("```")[0], manifest='requires = ["bazaar"]')
    arena = play(BAZAAR, boots, saved={"coins": 40})
    speed = arena.player.speed
    take(arena, "Old Boots")
    take(arena, "Leave")
    arena.step(2)
    assert arena.player.speed == pytest.approx(1.04 * speed)
