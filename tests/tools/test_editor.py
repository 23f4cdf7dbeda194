"""The schemas agree with the loader, the stubs with the sandbox, the reference with the source."""

import json
import re
import runpy
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from lupa import lua54

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.tools.editor import definition_files
from prismcade.testing import Arena

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def files():
    found = definition_files(load_library(Selection(no_mods=True)))
    return {Path(name).name.partition(".")[0]: text for name, text in found.items()}


@pytest.fixture(scope="module")
def content(files):
    return Draft7Validator(json.loads(files["content"]))


def test_the_schemas_accept_the_stock_packs_and_a_new_one(cli, files, content, tmp_path):
    assert cli("mod", "new", tmp_path / "ember").status == 0
    manifest = Draft7Validator(json.loads(files["mod"]))
    Draft7Validator.check_schema(manifest.schema)
    for path in [*(tmp_path / "ember").rglob("[!.]*.toml"), *(ROOT / "mods").rglob("*.toml")]:
        text = path.read_text(encoding="utf-8")
        (manifest if path.name == "mod.toml" else content).validate(tomllib.loads(text))
        if path.is_relative_to(tmp_path):
            assert (path.parent / re.match(r"#:schema (.*)", text)[1]).is_file()
    assert not manifest.is_valid({"id": "a", "version": "1", "api": 1, "requries": {}})


WRITTEN = {
    '[enemy.a]\nextends = "geowar:bat"\nspeed = { multiply = 2 }\nchase = false': True,
    '[enemy.a]\nhealth = { setting = "n" }\ntags = "one"\ncolor = "#f80"': True,
    "[[boss.a.shoot]]\nevery = 1\n[[boss.a.shoot]]\ncount = 3.0": True,
    '[patch."kind:enemy"]\nhealth = { add = { setting = "n" } }\nonly_if = true': True,
    '[patch."geowar:shield"]\nappears.2.weight = 3\ntags = { append = "x" }': True,
    '[patch."geowar:blitz"]\n"geowar:boss_rotation".every = 5\ncaps.remove = "speed"': True,
    "[enemy.a]\nhelth = 1": False,
    "[enmy.a]": False,
    "[enemy.a]\narmor = 2": False,
    '[enemy.a]\nhealth = "9"': False,
    "[enemy.a]\npack = 1.5": False,
    '[enemy.a]\ncolor = "red"': False,
    '[enemy.a]\nsprite = "a.gif"': False,
    '[enemy.a]\nturns = "spin"': False,
    "[enemy.a.chase]\nwaeve = 1": False,
    '[patch."geowar:bat"]\nname = { multiply = 2 }': False,
}


@pytest.mark.parametrize(("text", "valid"), WRITTEN.items())
def test_the_schema_and_the_loader_agree(content, make_pack, text, valid):
    pack = make_pack(text, manifest="settings.n = 2")
    assert content.is_valid(tomllib.loads(text)) == valid
    assert (not load_library(Selection(mods=(pack.root,))).faults) == valid


def test_all_that_the_stubs_promise_is_there_in_the_sandbox(files, make_pack):
    stubs = files["prismcade"]
    lua54.LuaRuntime().execute(stubs)
    holders = {"Game": "game", "Entity": "game.player", "Input": "game.input"}
    lines = []
    for block in stubs.split("---@class ")[1:]:
        if holder := holders.get(block.split()[0]):
            lines += [f"local _ = {holder}.{it}" for it in re.findall(r"@field (\w+)", block)]
            functions = re.findall(r"^function \w+[.:](\w+)", block, re.MULTILINE)
            lines += [f'assert(type({holder}.{it}) == "function")' for it in functions]
    assert 'assert(type(game.player.phases) == "function")' in lines
    body = "\n".join(f"do {line} end" for line in lines)
    pack = make_pack(main=f'game.on("start", function()\n{body}\nprint("all") end)')
    assert Arena(mods=[pack.root]).result()["log"] == ["all"]


def test_renewing_editor_support_keeps_the_authors_settings(cli, make_pack):
    pack = make_pack()
    pack.write(".luarc.json", "{}")
    assert cli("mod", "new", pack.root, "--editor-only").status == 0
    assert (pack.root / ".prismcade" / "prismcade.lua").is_file()
    assert (pack.root / ".luarc.json").read_text() == "{}"


def test_the_reference_is_up_to_date(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert not list(script["stale"](ROOT / "docs" / "reference")), "run scripts/reference.py"
