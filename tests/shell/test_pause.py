"""What the pause screen and the results show, and the ways in and out."""

import pytest

from prismcade.core.shell.summary import summarize
from prismcade.testing import Arena


def lines(sheet, section):
    return {it.label: it.value for it in sheet[section]}


def test_restart_asks_first(seat):
    seat.play()
    first = seat.run
    seat.press("escape", "down", "enter", "enter")
    assert (seat.top, seat.run) == ("PauseScene", first)
    seat.press("enter", "down", "enter")
    assert seat.top == "PlayScene" and seat.run is not first


def test_pause_is_rebound_but_escape_stays(seat):
    seat.play()
    seat.press("escape", "down", "down", "enter", *["down"] * 5, "enter", "tab")
    seat.press("mouse:left", at=(90, 58))
    assert seat.top == "PauseScene", "the Back button"
    assert lines(seat.app.scenes[-1].sheets[0], "Controls")["Pause"] == "Tab"
    tops = [(seat.press(key), seat.top)[1] for key in ("tab", "p", "tab", "escape", "escape")]
    assert tops == ["PlayScene", "PlayScene", "PauseScene", "PlayScene", "PauseScene"]


def test_each_player_has_a_page_of_stats_and_gear(seat):
    seat.play("geowar", players=2, character="knight,mage", give=(("speed_boots", 2),))
    seat.run.world.party[1].power = 1.5
    seat.press("escape", "page_down")
    pause = seat.app.scenes[-1]
    sheet = pause.sheets[pause.summary.seat - 1]
    assert list(lines(sheet, "Weapons")) == ["Magic Wand"]
    assert lines(sheet, "Items") == {"Speed Boots": "2/5"}
    assert lines(sheet, "Stats")["Damage"] == "150%"
    assert lines(sheet, "Controls")["Move"] == "Arrows"


def test_results_have_the_items_and_damage_of_one_who_has_died():
    arena = Arena("geowar", give={"speed_boots": 2})
    player = arena.player
    full = player.health
    arena.world.hurt(player, 1e6)
    arena.step()
    sheet = summarize(arena._run, player, final=True)
    assert [(it.id, it.label) for it in sheet["Items"]] == [("geowar:speed_boots", "2/5")]
    assert arena.over and lines(sheet, "")["Damage taken"] == f"{full:.0f}"


def test_a_character_with_no_gear_has_no_table_of_damage():
    arena = Arena()
    arena.player.attack(arena.spawn("geowar:zombie", 200), 1)
    assert list(summarize(arena._run, arena.player, final=True)) == [""]


def test_a_pack_says_what_matters_in_its_game(make_pack):
    main = """
        game.on("summary", function(summary)
          summary:drop("", "Time")
          summary:drop("Weapons")
          summary:line("", "Best chain", 1200)
          summary:line("Stages", tostring(summary.final), "A", { id = "geowar:bat", share = 2 })
          summary:tile("Stages", summary.player.content.id)
        end)
    """
    arena = Arena("geowar", mods=[make_pack(main=main).root])
    sheet = summarize(arena._run, arena.player, final=True)
    assert lines(sheet, "") == {"Best chain": "1,200"} and "Weapons" not in sheet
    line, tile = sheet["Stages"]
    assert (line[:4], tile.id) == (("true", "A", "geowar:bat", 1), arena.player.content.id)


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("game.score = 5", "must not change the run"),
        ("for i = 1, 999 do summary:line('', 'x') end", "300 lines"),
        ("summary:tile('', 'nobody')", "nobody"),
    ],
)
def test_a_summary_that_goes_wrong_is_only_muted(make_pack, code, problem):
    pack = make_pack(main=f'game.on("summary", function(summary) {code} end)')
    arena = Arena(mods=[pack.root], allow_faults=True)
    before = arena.result()["state_hash"]
    summarize(arena._run, arena.player, final=False)
    assert problem in arena.faults[0].message and arena.result()["state_hash"] == before


def test_results_name_what_was_unlocked(make_pack):
    pack = make_pack('[achievement.first]\n[item.prize]\nlocked_by = "first"')
    arena = Arena("geowar", mods=[pack.root])
    arena.world.achieve("demo:first")
    sheet = summarize(arena._run, arena.player, final=True)
    assert (lines(sheet, "Unlocked"), list(lines(sheet, "Achievements"))) == (
        {"Prize": "Item"},
        ["First"],
    )


@pytest.mark.parametrize("character", ["knight", "archer"])
def test_stats_are_the_figures_that_the_cards_gave(character):
    arena = Arena("geowar", character=character, give={"shield": 1})
    stats = lines(summarize(arena._run, arena.player, False), "Stats")
    cards = {"knight": ["0.45", "20"], "archer": ["1.3", "25"]}
    assert [stats["Speed"], stats["Pickup range"]] == cards[character]
    assert stats["Damage reduction"] == "7.5%"
