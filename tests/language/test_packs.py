"""A pack's translations, through the commands."""

import zipfile

import polib
import pytest

from prismcade.core.shell.paint import text as typeset

CONTENT = """
[enemy.frost_wisp]
description = "Chills whatever it touches."
damage = 1000
chase = true
speed = 900
script = "wisp.lua"
"""
WISP = """
-- "Not this"
return function(self)
  game.notice("The cold is " .. "here")
  if game.find(self.x) == nil or self.name ~= "Frost Wisp" then error("Only authors read this") end
end
"""
MAIN = """
local kills = 0
game.on("draw", function(canvas)
  canvas:text("Wave " .. math.floor(kills / 10) + 1 .. " of " .. 3, 20, 200)
  canvas:text(("%d wisps freed"):format(kills + 21), 20, 230, 20, "#ffffff", "left", 300)
  canvas:text(kills .. (kills == 1 and " coin" or " coins"), 20, 260)
  canvas:text("ready", 20 + canvas:measure("ready"), 290)
  local left = kills .. " wisp" .. (kills == 1 and "" or "s") .. " left"
  local door = "It is " .. (kills > 0 and "open" or "shut")
  local words = { "Press F5 to save", "Buy/Sell", "assets/wisp", "C4 E4 G4", { label = "water" } }
  local hidden = "Debug only" -- untranslated
  local long = [[
Two "lines"
here]] local escaped = "Caf\\u{e9} \\"Nord\\""
end)
"""
FRENCH = {
    "Frost Wisp": "Feu follet",
    "Chills whatever it touches.": "Glace tout.",
    "Wave {kills} of {value}": "Vague {kills}/{value}",
    ("%d wisp freed", "%d wisps freed"): ["%d libéré", "%d libérés", "%d libéréss"],
    "Defeated by {name}": "Vaincu par {name}",
    "Zombie": "Mort-vivant",
}


@pytest.fixture
def frost(make_pack, po):
    wisp = WISP.replace("game.find(self.x) == nil or self.name", "self.content.name")
    pack = make_pack(CONTENT, "frost", wisp=wisp, main=MAIN)
    pack.write("locale/fr.po", po(FRENCH))
    return pack


@pytest.fixture
def drawn(monkeypatch):
    lines, render = [], typeset.render
    monkeypatch.setattr(
        typeset, "render", lambda text, *it: lines.append(text) or render(text, *it)
    )
    return lines


def test_the_template_has_what_players_read(cli, frost):
    assert cli("mod", "strings", frost.root).status == 0
    template = polib.pofile(str(frost.root / "locale" / "frost.pot"))
    assert {(it.msgid, it.msgid_plural) for it in template} == {
        *((it, "") for it in ("Frost", "Frost Wisp", "Chills whatever it touches.", "ready")),
        *((it, "") for it in ("The cold is here", "Wave {kills} of {value}", 'Café "Nord"')),
        ('Two "lines"\nhere', ""),
        ("%d wisps freed", "%d wisps freed"),
        ("{n} coin", "{n} coins"),
        ("{kills} wisp left", "{kills} wisps left"),
        *((it, "") for it in ("It is open", "It is shut", "Press F5 to save", "Buy/Sell", "water")),
    }
    assert template.find("ready").occurrences == [("main.lua", "6")]


def test_a_template_is_made_of_a_zip_a_game_or_a_python_plugin(cli, frost, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("mod", "pack", frost.root, "-o", "frost.zip").status == 0
    assert "locale/fr.po" in zipfile.ZipFile("frost.zip").namelist()
    (tmp_path / "tell.py").write_text(
        'def f(world, n):\n    """No."""\n    world.notice(f"{n:,} foe{\'s\' * (n > 1)} left")\n'
        '    raise ValueError("Not this")\n'
    )
    wanted = {"frost.zip": "Frost Wisp", "runner": "Gates passed", "tell.py": "{n} foe left"}
    for subject, text in wanted.items():
        assert cli("mod", "strings", subject, "-o", "out.pot").status == 0
        assert polib.pofile("out.pot").find(text)
    assert len(polib.pofile("out.pot")) == 1
    assert "Did you mean 'geowar'" in cli("mod", "strings", "geowr").err


def test_a_translation_is_never_replaced_by_a_template(cli, frost):
    before = (path := frost.root / "locale" / "fr.po").read_bytes()
    assert cli("mod", "strings", frost.root, "-o", path).status == 2
    assert path.read_bytes() == before


def test_list_and_show_follow_the_flag_then_the_setting_then_the_system(
    cli, frost, home, monkeypatch
):
    def name(*flags):
        out = cli("list", "--kind", "enemy", "--mod", frost.root, *flags).out
        return next(it for it in out.splitlines() if "geowar:zombie" in it).split()[-1]

    monkeypatch.setenv("LANGUAGE", "fr_CA:en")
    assert name() == "Mort-vivant"
    show = "show", "frost:frost_wisp", "--mod", frost.root
    assert 'description = "Glace tout."  # "Chills' in cli(*show).out
    assert cli(*show, "--json").json["data"]["name"] == "Frost Wisp"
    assert cli(*show, "--json", "--language", "fr").json["data"]["name"] == "Feu follet"
    (home / "settings.toml").write_text('language = "en"')
    assert (name(), name("--language", "FR")) == ("Zombie", "Mort-vivant")
    refused = cli("list", "--language", "fr")
    assert refused.status == 2 and "no translation into 'fr'" in refused.err


def test_a_run_is_the_same_in_any_language(cli, frost, tmp_path, drawn):
    sim = "sim", "geowar", "--seconds", 5, "--mod", frost.root, "--spawn", "frost:frost_wisp=40"
    replay, picture = tmp_path / "run.replay", tmp_path / "run.png"
    french = cli(*sim, "--json", "--language", "fr", "--record", replay, "--screenshot", picture)
    assert french.json == cli(*sim, "--json").json
    assert (french.json["cause"], french.json["faults"]) == ("Defeated by Frost Wisp", [])
    assert {"Vague 1/3", "21 libéré"} <= set(drawn)
    assert cli("replay", replay, "--verify", "--mod", frost.root).status == 0
    assert "(Vaincu par Feu follet)" in cli(*sim, "--language", "fr").out


def test_a_later_pack_wins_and_another_region_fills_gaps(cli, frost, make_pack, po):
    other = make_pack(id="mender", manifest='requires = ["frost"]')
    other.write("Locale/fr.po", po({"Zombie": "Revenant"}))
    other.write("Locale/fr-CA.po", po({"Frost Wisp": "Follet", "Bat": "Souris-chaude"}))
    out = cli("list", "--mod", frost.root, "--mod", other.root, "--language", "fr").out
    assert all(it in out for it in ("Revenant", "Feu follet", "Souris-chaude"))


def test_a_renamed_placeholder_shows_in_english_and_is_named(cli, frost, tmp_path, drawn):
    frost.edit("locale/fr.po", "Vague {kills}", "Vague {morts}")
    frost.write("locale/french.po", "")
    flags = "--mod", frost.root, "--language", "fr", "--screenshot", tmp_path / "a.png"
    played = cli("sim", "geowar", "--seconds", 0.1, *flags)
    assert played.status == 0 and "fr.po:11" in played.err
    assert {"Wave 1 of 3", "21 libéré"} <= set(drawn)
    checked = cli("mod", "check", frost.root, "--seconds", 0.1)
    assert checked.status == 1
    assert "fr.po:11" in checked.err and "has {morts} {value} where the English has" in checked.err
    assert "french.po" in checked.err and "This file is not read" in checked.err
