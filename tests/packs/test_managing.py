import pytest

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection, load_library, open_mods
from prismcade.core.modding.packs.manager import Arrival
from prismcade.core.modding.packs.state import Choices

TOUGH = """
    [settings.tough]
    default = 2
    min = 1
    max = 5
    step = 0.5
    [settings.style]
    default = "icy"
    choices = ["icy", "wet"]
"""
YETI = '[enemy.yeti]\nextends = "geowar:zombie"\nhealth = { setting = "tough" }'


def test_an_installed_pack_is_played_until_it_is_disabled_or_removed(
    ok, cli, listed, zipped, files, home
):
    ok("mod", "install", zipped(files()))
    assert listed()["frost"] == {"version": "1.0.0", "enabled": True}
    run = ok("sim", "geowar", "--spawn", "frost:yeti=3", "--seconds", "0.1", "--json").json
    assert run["spawned"]["frost:yeti"] == 3
    assert cli("show", "frost:yeti", "--no-mods").status == 2
    ok("mod", "disable", "frost")
    assert cli("show", "frost:yeti").status == 2
    ok("mod", "enable", "frost")
    assert listed()["frost"]["enabled"]
    ok("mod", "remove", "frost")
    assert "frost" not in listed()
    assert not list(home.glob("mods/frost*"))


def test_an_upgrade_replaces_the_old_files_unless_it_is_broken(
    ok, cli, data, pack, folder, files, home
):
    ok("mod", "install", folder(files() | {"content/old.toml": "[enemy.old]"}))
    assert "in place of 1.0.0" in ok("mod", "install", pack(version=2)).out
    assert not list(home.rglob("old.toml"))
    refused = cli("mod", "install", pack(content="[enemy.yeti]\nhelth = 1\nspeed = -1", version=3))
    assert refused.status == 1
    assert "main.toml:2" in refused.err and "main.toml:3" in refused.err
    assert data("frost:yeti")["health"] == 80


def test_a_pack_given_for_one_run_takes_the_place_of_the_installed_one(ok, data, pack):
    ok("mod", "install", pack())
    assert data("frost:yeti", "--mod", pack(content="[enemy.yeti]\nhealth = 5"))["health"] == 5


def test_errors_in_a_zip_name_the_zip(cli, zipped, files):
    path = zipped(files(content="[enemy.yeti]\nhelth = 1"))
    for command in (["mod", "install"], ["list", "--mod"]):
        assert f"{path / 'content' / 'main.toml'}:2" in cli(*command, path).err


def test_history_names_the_zip(ok, zipped, files):
    (step,) = ok("show", "frost:yeti", "--json", "--mod", path := zipped(files())).json["history"]
    assert step["file"] == str(path / "content" / "main.toml")


def test_settings_are_checked_and_outlive_their_pack(ok, cli, data, pack):
    ok("mod", "install", path := pack(content=YETI, more=TOUGH))
    ok("mod", "settings", "frost", "tough=4.5")
    assert "from 1 to 5" in cli("mod", "settings", "frost", "tough=9").err
    assert "Did you mean 'wet'?" in cli("mod", "settings", "frost", "tough=3", "style=wett").err
    assert "Did you mean 'tough'?" in cli("mod", "settings", "frost", "tuogh=1").err
    ok("mod", "remove", "frost")
    stricter = pack(content=YETI, more=TOUGH.replace("max = 5", "max = 3"))
    assert data("frost:yeti", "--mod", stricter)["health"] == 2
    ok("mod", "install", path)
    assert data("frost:yeti")["health"] == 4.5
    assert "is now 2" in ok("mod", "settings", "frost", "--reset", "tough").out
    assert "icy, wet" in ok("mod", "settings", "frost").out


def test_a_replay_narrows_the_packs_and_brings_its_own_settings(ok, pack):
    ok("mod", "install", pack(content=YETI, more=TOUGH))
    assert load_library(Selection(recorded={})).packs == {}
    recorded = Selection(recorded={"frost": Choices({"tough": 5})})
    assert load_library(recorded).catalog.content["frost:yeti"].health == 5
    ok("mod", "disable", "frost")
    assert load_library(recorded).packs == {}


def test_one_piece_of_content_can_be_switched_off_for_good(ok):
    ok("mod", "disable", "geowar:bat")
    assert "geowar:bat" not in [each["id"] for each in ok("list", "--json").json]
    ok("mod", "enable", "geowar:bat")
    assert "geowar:bat" in [each["id"] for each in ok("list", "--json").json]


def test_stock_packs_are_listed_off_and_cannot_be_removed(cli, listed):
    stock = listed()
    assert stock and not any(each["enabled"] for each in stock.values())
    assert "comes with the game" in cli("mod", "remove", min(stock)).err


def test_a_zip_copied_into_the_mods_folder_can_be_enabled(ok, data, zipped, files, home):
    (home / "mods").mkdir()
    zipped(files()).rename(home / "mods" / "Frost (1).zip")
    ok("mod", "enable", "frost")
    assert data("frost:yeti")["health"] == 80


def test_a_mistyped_id_gets_the_nearest(ok, cli, pack):
    ok("mod", "install", pack())
    for command in (
        ["mod", "remove"],
        ["mod", "enable"],
        ["mod", "disable"],
        ["list", "--disable"],
    ):
        outcome = cli(*command, "frots")
        assert outcome.status == 2 and "Did you mean 'frost'?" in outcome.err


@pytest.mark.parametrize("lost", [["mods.toml"], ["mods.toml", "mods.toml.bak"]])
def test_a_damaged_state_file_is_set_aside_and_loses_no_pack(ok, listed, pack, home, lost):
    ok("mod", "install", pack())
    for name in lost:
        (home / name).write_text("packs = 3")
    assert listed()["frost"]["enabled"]
    ok("mod", "disable", "frost")
    assert (home / "mods.toml.damaged-1").read_text() == "packs = 3"
    assert list(home.glob("mods/frost@*/mod.toml"))


def test_unknown_keys_are_kept_and_a_newer_state_file_is_left_alone(ok, cli, pack, home):
    state = home / "mods.toml"
    state.write_text('format = 1\nlater = "kept"')
    ok("mod", "install", pack())
    state.write_text(newer := state.read_text().replace("format = 1", "format = 3"))
    assert "newer Prismcade" in cli("mod", "remove", "frost").err
    assert state.read_text() == newer and "kept" in newer


def test_a_packs_text_is_printed_as_text(ok, pack):
    ok("mod", "install", pack(more='name = "[red]X\\u001b[2J"'))
    printed = ok("mod", "list").out
    assert "[red]X" in printed and "\x1b" not in printed


def test_several_packs_are_installed_together_or_not_at_all(zipped, files, home):
    mods, needs = open_mods(), 'requires = {frost = "1"}'
    frost = Arrival(zipped(files()), "https://packs.example/", "ab" * 32)
    good = zipped(files("hail", '[enemy.big]\nextends = "frost:yeti"', needs))
    bad = zipped(files("hail", '[enemy.big]\nextends = "frost:nobody"', needs))
    with pytest.raises(UserError, match="nobody"):
        mods.install_all([frost, Arrival(bad)])
    assert not list(home.glob("mods/*/"))
    assert mods.install_all([Arrival(good), frost]).warnings == []
    on = {it.id: (it.source, it.sha256) for it in mods.overview().packs if it.enabled}
    assert on == {"frost": (frost.source, frost.sha256), "hail": ("", "")}
    mods.disable("frost")
    mods.install_all([Arrival(zipped(files(version=2)), enable=False)])
    (now,) = (it for it in mods.overview().packs if it.id == "frost")
    assert (now.version, now.enabled, now.source) == ("2", False, "")
