"""Faults are planted in packs, and `mod check` has to find them."""

from pathlib import Path

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.discovery import STOCK
from prismcade.core.tools.check.trial import Trial, play

BOSS = """
    [boss.ogre]
    appears = { mode = "geowar" }
    script = "ogre.lua"
"""


@pytest.fixture
def check(cli):
    def call(pack, *flags):
        path = pack if isinstance(pack, Path) else pack.root
        outcome = cli("mod", "check", path, "--seconds", 0.5, "--json", *flags)
        assert outcome.status == bool(outcome.json["errors"])
        return outcome.json

    return call


def places(findings):
    return [(Path(it["file"]).name, it["line"]) for it in findings]


def test_a_nil_call_in_the_last_phase_and_a_loop_without_end(check, make_pack):
    pack = make_pack(
        BOSS + '[enemy.spinner]\nappears = { mode = "neo" }\nscript = "spinner.lua"',
        ogre="""
            local function calm(self) self:wait(1) end
            local function last(self)
              self:wait(0.2)
              explode(self)
            end
            return function(self) self:phases(calm, 0.6, calm, 0.1, last) end
        """,
        spinner="return function(self)\n  while true do end\nend",
    )
    nil_call, loop = errors = check(pack)["errors"]
    assert places(errors) == [("ogre.lua", 4), ("spinner.lua", 2)]
    assert Path(nil_call["file"]).is_file()
    assert "explode" in nil_call["message"]
    assert nil_call["when"] == "demo:ogre in geowar:survival, phase 3"
    assert "never waits" in loop["message"] and "neo:endless" in loop["when"]


def test_a_missing_sprite(check, make_pack):
    (error,) = check(make_pack('[enemy.imp]\nsprite = "imp.svg"'))["errors"]
    assert places([error]) == [("all.toml", 2)] and "no file 'imp.svg'" in error["message"]


@pytest.mark.parametrize("installed", [False, True])
def test_an_undeclared_dependency_in_toml(cli, check, make_pack, installed):
    if installed:
        assert cli("mod", "install", make_pack("[enemy.imp]", id="other").root).status == 0
    (error,) = check(make_pack('[enemy.big]\nextends = "other:imp"'))["errors"]
    assert places([error]) == [("all.toml", 2)]
    assert "Undeclared dependency: add 'other'" in error["message"]


def test_an_undeclared_dependency_on_a_line_of_lua_that_never_runs(cli, make_pack, tmp_path):
    other = make_pack("[enemy.imp]", id="other")
    code = '-- "other:comment"\nif game.seed == 7 then game.spawn("other:imp", 0, 0) end'
    flags = ("--mod", other.root, "-o", tmp_path / "demo.zip")
    refused = cli("mod", "pack", make_pack(main=code).root, *flags)
    assert refused.status == 1 and "main.lua:2: Undeclared dependency" in refused.err
    declared = make_pack(main=code, manifest='requires = ["other"]')
    assert cli("mod", "pack", declared.root, *flags).status == 0


def test_lua_that_does_not_compile_even_if_nothing_requires_it(cli, make_pack):
    pack = make_pack(good="#!/usr/bin/lua\nerror('never run')", late="local a\nlocal = 1")
    refused = cli("mod", "pack", pack.root)
    assert refused.status == 1 and "late.lua:2: <name> expected" in refused.err
    assert "good.lua" not in refused.err


def test_a_setting_that_a_player_can_turn_too_far(cli, make_pack):
    pack = make_pack(
        '[patch."geowar:zombie"]\narmor = { setting = "hide" }',
        manifest="[settings.hide]\ndefault = 0.5\nmin = 0\nmax = 2",
    )
    refused = cli("mod", "pack", pack.root)
    assert refused.status == 1 and "with the setting hide = 2" in refused.err


def test_what_never_appears_and_what_only_fails_when_drawn(check, make_pack):
    pack = make_pack(
        BOSS
        + """
        [enemy.minion]
        sprite = "blank.svg"
        [enemy.orphan]
        [enemy.lost]
        appears = { mode = "geowar", pool = "wavez" }
        [enemy.template]
        [enemy.child]
        extends = "template"
        appears = { mode = "geowar" }
        """,
        ogre="""
            return function(self)
              self:summon("minion")
              self:on("draw", function(canvas) canvas:text(self.nmae, 0, 0) end)
            end
        """,
    )
    pack.write("blank.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
    report = check(pack)
    assert [it["message"].split(":")[1] for it in report["warnings"]] == [
        "orphan never appears",
        "lost never appears in geowar",
    ]
    blank, drawing = report["errors"]
    assert blank["message"] == "blank.svg draws nothing."
    assert places([drawing]) == [("ogre.lua", 3)]


def test_runs_that_differ_between_processes(check, make_pack, tmp_path):
    plugin = tmp_path / "dice.py"
    plugin.write_text(
        "import os\nfrom prismcade import hookimpl\n"
        "@hookimpl\ndef tick(world):\n    world.score = os.getpid()\n"
    )
    pack = make_pack('[enemy.a]\nappears = { mode = "geowar" }', manifest='requires = ["dice"]')
    (error,) = check(pack, "--plugin", plugin)["errors"]
    assert "Two runs with one seed differ" in error["message"]


def test_a_level_is_played_in_a_mode_of_its_own(cli, check, tmp_path):
    folder = tmp_path / "levels"
    assert cli("generate", "neo", "frost", "--count", 1, "--out", folder).status == 0
    report = check(folder)
    assert not report["errors"] and not report["warnings"]
    assert [it["mode"] for it in report["played"]] == ["neo:endless"]


@pytest.mark.parametrize(
    "manifest", sorted(STOCK.glob("*/mod.toml")), ids=lambda it: it.parent.name
)
def test_the_stock_packs_pass(cli, manifest):
    outcome = cli("mod", "check", manifest.parent, "--seconds", 0.3)
    assert outcome.status == 0, outcome.err
    assert "passed" in outcome.out


@pytest.mark.parametrize(
    ("kind", "code", "stage"),
    [
        (
            "boss",
            "while self.health > self.max_health * 0.1 do self:wait() end boom()",
            "5% health",
        ),
        ("enemy", 'self:on("death", function() boom() end)', "death"),
        ("weapon", "while self.rank < 5 do self:wait() end boom()", "rank 5"),
        ("item", 'self:on("level_up", function() boom() end)', "rank 1"),
        ("pickup", 'self:on("pickup", function() boom() end)', "touch"),
        ("character", 'self:on("death", function() boom() end)', "defeat"),
    ],
)
def test_a_trial_reaches_what_a_short_game_would_not(make_pack, kind, code, stage):
    content = f'[{kind}.it]\nappears = {{ mode = "geowar" }}\nscript = "it.lua"'
    pack = make_pack(content, it=f"return function(self) {code} end")
    blueprint = load_library(Selection(mods=(pack.root,))).blueprint
    ((fault, seen),) = play(
        blueprint, Trial("geowar:survival", "demo:it", 0.5), None
    ).faults.items()
    assert "boom" in fault.message and seen == stage


def test_a_picture_that_cannot_be_drawn_and_a_hook_that_paints_too_much(check, make_pack):
    pack = make_pack(
        '[enemy.a]\nextends = "geowar:zombie"\nsprite = "a.svg"\nappears = { mode = "geowar" }',
        main="""
            game.on("draw", function(canvas)
              for _ = 1, 500 do canvas:rect(0, 0, 1280, 720, "#ffffff10") end
            end)
        """,
    )
    pack.write("a.svg", '<svg width="0" height="0"/>')
    picture, hook = (it["message"] for it in check(pack)["errors"])
    assert "the picture a.svg cannot be drawn" in picture
    assert hook.startswith("demo: Its draw hooks are not drawn")
