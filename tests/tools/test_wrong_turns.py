"""Where a pack builds on another, each message points to the real cause, once."""

import re

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.testing import Arena

BANK = """
[hook.paid]
values = { amount = 0, who = "entity" }
[field.gold]
"""
ABSENT = "No plugin or pack called 'ghost' is loaded."


@pytest.fixture
def bank(make_pack):
    pack = make_pack(BANK, "bank")
    pack.write("lib/book.lua", "return {}")
    return pack.root


def test_a_field_of_an_absent_pack_names_the_pack(make_pack, cli):
    main = """game.on("start", function()
      local it = game.player
      print(pcall(function() return it["ghost:coins"] end))
      print(pcall(function() it["ghost:coins"] = 1 end))
      print(pcall(it.modify, it, "ghost:coins", 1))
    end)"""
    pack = make_pack(manifest='optional = ["ghost"]', main=main)
    outcome = cli("sim", "runner", "--mod", pack.root, "--seconds", "0.1")
    text = outcome.out + outcome.err
    assert text.count(ABSENT) == 3 and "Did you mean" not in text


def test_so_do_python_and_toml(make_pack, bank):
    player = Arena("runner", mods=[bank]).world.player
    with pytest.raises(KeyError, match=f"{ABSENT}.$"):
        player["ghost:coins"]
    with pytest.raises(KeyError, match=f"{ABSENT} Did you mean 'bank:gold'"):
        player["ghost:gold"]
    pack = make_pack('[enemy.imp]\nfields = { "ghost:coins" = 1 }')
    (fault,) = load_library(Selection(mods=(pack.root,))).faults
    assert fault.message.endswith(ABSENT)


def test_require_suggests_a_spelling_that_works(make_pack, bank, cli):
    others = (
        "bank:lib/book.lua bank:lib.book.lua bank:book bank:book.lua bank:lib.bok bank.lib.book"
    )
    wrong = [*others.split(), "lib/own.lua", "own"]
    main = "".join(f'print(pcall(require, "{it}"))\n' for it in wrong)
    main += 'require("bank:lib.book") require("lib.own") print("both work")'
    pack = make_pack(manifest='requires = ["bank"]', main=main)
    pack.write("lib/own.lua", "return {}")
    outcome = cli("sim", "runner", "--mod", bank, "--mod", pack.root, "--seconds", "0.1")
    text = outcome.out + outcome.err
    assert re.findall(r"Did you mean '(.*)'", text) == ["bank:lib.book"] * 6 + ["lib.own"] * 2
    assert "both work" in text


def test_fields_and_hooks_are_not_content(make_pack, bank):
    content = """
        [patch."bank:gold"]
        high = 500
        [patch."bank:paid"]
        [patch."neo:wave"]
        [enemy.imp]
        extends = "bank:gold"
    """
    pack = make_pack(content, manifest='requires = ["bank"]')
    text = "\n".join(it.message for it in load_library(Selection(mods=(bank, pack.root))).faults)
    for start in ("'bank:gold' is a field", "'bank:paid' is a hook", "'neo:wave' is a hook"):
        assert f"{start}. Fields and hooks cannot be patched." in text
    assert "That is a field, not content." in text


def test_an_optional_pack_that_is_not_found_gets_a_note(make_pack, bank, cli, tmp_path):
    pack = make_pack(manifest='optional = ["bank", "ghost", "neo"]')
    checked = cli("mod", "check", pack.root, "--mod", bank, "--seconds", "0.1", "--json")
    assert checked.status == 0 and not checked.json["warnings"]
    assert checked.json["not_found"] == ["ghost"]
    packed = cli("mod", "pack", pack.root, "--mod", bank, "-o", tmp_path / "it.zip")
    for outcome in (checked, packed):
        assert outcome.err.count("was not found") == 1
        assert "'ghost' was not found" in outcome.err and "--mod PATH" in outcome.err


def test_an_undeclared_dependency_is_one_error(make_pack, bank, cli):
    main = """game.on("bank:paid", print)
        game.emit("bank:paid")
        require("bank:lib.book")
        game.on("ghost:seen", print)"""
    pack = make_pack(manifest='games = ["runner"]', main=main)
    errors = cli("mod", "check", pack.root, "--mod", bank, "--seconds", "0.1", "--json").json[
        "errors"
    ]
    named = [re.search(r"'(\w+)' to requires", it["message"])[1] for it in errors]
    assert named == ["bank", "ghost"]
