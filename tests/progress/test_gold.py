import io

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.storage.replay import read_header
from prismcade.core.tools.check import trial
from prismcade.core.tools.check.survey import Survey
from prismcade.testing import Arena


def test_only_a_fair_run_with_saved_earns(at_fair, home):
    at_fair("sim", "fair")
    assert not list(home.rglob("*.json"))
    for cheat in (["--unlocked"], ["--invincible"], ["--give", "balloon"]):
        assert at_fair("sim", "fair", "--saved", *cheat)["outcome"] == "won"
    assert not list(home.rglob("data.prismcade.*"))
    won = at_fair("sim", "fair", "--saved")
    shown = at_fair("progress")["fair"]
    assert shown["gold"] == won["ticks"] + 1000 + 7 and (shown["runs"], shown["wins"]) == (1, 1)
    assert shown["achievements"]["fair:stayer"]["earned"] and shown["locked"] == []
    assert shown["collection"] == {"fair:ann": True, "fair:balloon": True, "fair:clown": False}


def test_upgrades_are_bought_go_into_the_replay_and_are_refunded(at_fair, cli, fair, tmp_path):
    assert "Short by: 50 gold" in cli("progress", "--buy", "legs", "--mod", fair.root).err
    plain = at_fair("sim", "fair", "--seconds", 2, "--saved")
    receipt = cli("progress", "--buy", "legs", "--mod", fair.root).out.splitlines()
    assert receipt == ["Bought Legs.", "Upgrades of fair: 70 gold"]
    shown = at_fair("progress", "--buy", "fair:legs")["fair"]
    assert shown["gold"] == 10 and shown["upgrades"]["fair:legs"]["rank"] == 2
    assert cli("progress", "--buy", "legs", "--mod", fair.root).status == 1

    file = tmp_path / "run.replay"
    quick = at_fair("sim", "fair", "--seconds", 2, "--saved", "--record", file)
    assert quick["score"] - 120 == pytest.approx((plain["score"] - 120) * 1.2, abs=2)
    assert at_fair("sim", "fair", "--seconds", 2)["state_hash"] == plain["state_hash"]
    assert at_fair("progress", "--refund")["fair"]["gold"] == 240
    assert "Verified" in cli("replay", file, "--verify", "--mod", fair.root).out


def test_progress_is_unchanged_by_packs_that_come_and_go(at_fair, make_pack):
    extra = "[upgrade.hat]\nprice = 20\n[achievement.hi]\ngold = 5\nwhen.figure = 'time'"
    guest = "--mod", make_pack(extra, id="guest").root
    at_fair("sim", "fair", "--seconds", 2, "--saved", *guest)
    with_it = at_fair("progress", "fair", "--buy", "hat", *guest)["fair"]
    assert with_it["gold"] == 105 and with_it["achievements"]["guest:hi"]["earned"]

    at_fair("sim", "fair", "--seconds", 1, "--saved")
    without = at_fair("progress")["fair"]
    assert without["gold"] == 165 and "guest:hat" not in without["upgrades"]
    assert at_fair("progress", *guest)["fair"]["upgrades"]["guest:hat"]["rank"] == 1
    assert at_fair("progress", "--refund")["fair"]["gold"] == 185


def test_a_reset_has_to_be_confirmed(at_fair, cli, fair, monkeypatch):
    at_fair("sim", "fair", "--seconds", 1, "--saved")
    assert "60 gold" in cli("progress", "fair", "--mod", fair.root).out
    assert "confirm with --yes" in cli("progress", "--reset").err
    for answer, gold in (("\n", 60), ("yes\n", 0)):
        terminal = io.StringIO(answer)
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        assert cli("progress", "--reset").status == bool(gold)
        assert at_fair("progress")["fair"]["gold"] == gold
    assert cli("mod", "saved", "fair", "--json").json["starts"] == 1


def test_an_upgrade_with_a_script_and_gold_from_lua(make_pack, fair):
    script = """
    return function(self)
      game.emit("prismcade:gold_found", { amount = 100 * self.level, player = self.owner })
    end
    """
    content = '[upgrade.purse]\nscript = "purse.lua"\nboost.add = { gold_gain = 0.25 }'
    packs = [fair.root, make_pack(content, purse=script).root]
    bought = {"prismcade": {"bought": {"fair": {"demo:purse": [0, 0]}}}}
    arena = Arena("fair", mods=packs, saved=bought)
    arena.step(62)
    assert arena.saved("prismcade")["totals"]["gold"] == {"fair": int((200 + 61) * 1.5)}


TWISTS = "".join(
    f'[twist.{name}]\nappears.mode = "fair"\n{keys}\n'
    for name, keys in {
        "swift": "good = true\nboost.percent = { speed = 100 }",
        "tough": "enemies.health = 3",
        **{f"dull_{it}": "" for it in range(3)},
    }.items()
)


def test_a_daily_run_is_the_same_whatever_the_player_has(at_fair, cli, fair, tmp_path):
    fair.write("content/twists.toml", TWISTS)
    daily = "sim", "fair", "--daily", "--date", "2027-01-31"
    fresh = at_fair(*daily, "--saved", "--record", tmp_path / "daily.replay")
    assert at_fair("progress", "--buy", "legs")["fair"]["wins"] == 1
    assert at_fair(*daily, "--saved")["state_hash"] == fresh["state_hash"]
    assert at_fair(*daily[:-1], "2027-02-01", "--seconds", 0)["seed"] != fresh["seed"]
    assert read_header(tmp_path / "daily.replay").marks == ("mods", "daily")
    assert cli("replay", tmp_path / "daily.replay", "--verify", "--mod", fair.root).status == 0
    assert cli(*daily, "--seed", 1).status == cli(*daily[:-1], "today").status == 2


def test_twists_go_by_the_date_and_change_players_and_enemies(fair):
    fair.write("content/twists.toml", TWISTS)
    healths = set()
    for day in (1, 6):
        arena = Arena("fair", mods=[fair.root], daily=f"2027-01-0{day}")
        clown = arena.spawn("clown", 300)
        arena.step(5)
        (told,) = (it.text for it in arena.events("notice"))
        assert arena.player.speed == 200 and told.count(",") == 2 and arena.world.pool("waves")
        assert clown.health == (30 if "Tough" in told else 10)
        healths.add(clown.health)
    assert healths == {10, 30}


def test_unlocked_marks_the_run(at_fair, tmp_path):
    at_fair("sim", "fair:night", "--seconds", 1, "--unlocked", "--record", tmp_path / "a.replay")
    assert read_header(tmp_path / "a.replay").marks == ("mods", "unlocked")


def test_mod_check_tries_an_upgrades_script_and_warns_of_nothing(make_pack):
    content = '[achievement.a]\n[upgrade.u]\nscript = "u.lua"\nappears.mode = "runner"'
    pack = make_pack(content, u='return function(self) game.achieve("a") self.owner:heal(1) end')
    library = load_library(Selection(mods=(pack.root,)))
    survey = Survey(library, library.packs["demo"])
    (only,) = survey.trials(1)
    assert only.subject == "demo:u" and trial.play(library.blueprint, only, None).faults == {}
    assert list(survey.absentees((), ())) == []


@pytest.mark.parametrize("then", ["", "game.win('At once')"])
def test_no_pack_can_fill_the_players_progress(at_fair, cli, fair, tmp_path, then):
    pack = tmp_path / "flood"
    (pack / "content").mkdir(parents=True)
    (pack / "mod.toml").write_text('id = "flood"\nversion = "1"\napi = 1')
    (pack / "content/a.toml").write_text("".join(f"[achievement.a{n}]\n" for n in range(510)))
    (pack / "main.lua").write_text(
        f"game.on('start', function() for n = 0, 509 do game.achieve('a' .. n) end {then} end)"
    )
    assert len(at_fair("sim", "fair", "--saved", "--mod", pack)["achieved"]) >= 510
    earned = cli("mod", "saved", "prismcade", "--json").out
    assert earned.count("flood:") == 500 and (then or "fair:stayer" in earned)
