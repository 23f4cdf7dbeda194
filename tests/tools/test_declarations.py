"""Declared hooks and fields reach `list`, `show`, the editor, `mod check` and live reload."""

import json
import tomllib

import jsonschema

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.hot_reload import hot_reload, obstacle
from prismcade.testing import Arena

MINT = """
[hook.paid]
description = "A payment."
values = { amount = 1, payee = "entity" }

[field.coins]
high = 99
"""


def test_list_and_show_have_them(cli, make_pack):
    mod = "--mod", make_pack(MINT + "[pickup.coins]", "mint").root

    def listed(*kind):
        return [it["id"] for it in cli("list", "--json", *kind, *mod).json if "mint:" in it["id"]]

    assert listed("--kind", "hook") == ["mint:paid"]
    assert listed("--kind", "field") == ["mint:coins"]
    assert listed() == listed("--kind", "pickup") == ["mint:coins"]
    assert "runner:gate_passed" in cli("list", "--kind", "hook").out
    assert {it["kind"] for it in cli("list", "--kind", "field", "--json").json} == {"runner:field"}
    assert tomllib.loads(cli("show", "mint:paid", *mod).out)["hook"] == tomllib.loads(MINT)["hook"]
    assert set(tomllib.loads(cli("show", "mint:coins", *mod).out)) == {"field", "pickup"}
    assert cli("show", "neo:wave", "--json").json["data"]["values"]["count"] == 0
    assert "Did you mean 'neo:wave'?" in cli("show", "neo:wafe").err


def test_the_editor_knows_them(cli, make_pack):
    root = make_pack(MINT, "mint").root
    assert cli("mod", "new", root, "--editor-only").status == 0
    schema = json.loads((root / ".prismcade/content.schema.json").read_text())
    validator = jsonschema.Draft7Validator(schema)
    assert validator.is_valid(tomllib.loads(MINT))
    assert not validator.is_valid({"field": {"coins": {"hihg": 1}}})
    assert not validator.is_valid({"hook": {"paid": {"values": {"amount": [1]}}}})
    stubs = (root / ".prismcade/prismcade.lua").read_text()
    for line in (
        'fun(hook: "mint:paid", listener: fun(event: MintPaidEvent)',
        'fun(hook: "paid", values?: table): MintPaidEvent',
        "---@class MintPaidEvent: Event\n---@field amount number\n---@field payee Entity|nil",
        "---@field coins number",
    ):
        assert line in stubs


def test_check_names_each_misspelt_hook_even_if_it_is_never_reached(cli, make_pack):
    code = """
        game.on("prismcade:boss_fase", print)
        local function never(self)
          game.emit("payed")
          game.emit("pa" .. "id") -- game.emit("nothing")
          game.on("shop:sold", print)
          self:on("click", print)
        end"""
    pack = make_pack(MINT, "mint", 'optional = ["shop"]')
    pack.write("lib/coins.lua", code)
    outcome = cli("mod", "check", pack.root)
    text = outcome.out + outcome.err
    assert outcome.status == 1 and text.count("there is no hook") == 2
    assert "coins.lua:3: there is no hook 'payed'. Did you mean 'mint:paid'?" in text


def test_an_edited_hook_holds_at_once_and_an_edited_field_restarts_the_run(make_pack):
    mint = make_pack(MINT, "mint")
    doubles = 'game.on("mint:paid", function(event) event.amount = 2 * event.amount end)'
    mods = mint.root, make_pack(manifest='optional = ["mint"]', main=doubles).root
    arena = Arena("runner", mods=mods)
    mint.edit("content/all.toml", "amount = 1", "amount = 4, tip = 3")
    new = load_library(Selection(mods=mods)).blueprint
    assert not obstacle(arena._run, new)
    hot_reload(arena._run, new)
    event = arena.world.emit("mint:paid")
    assert (event.amount, event.tip) == (8, 3)
    mint.edit("content/all.toml", "99", "5")
    assert "field" in obstacle(arena._run, load_library(Selection(mods=mods)).blueprint)
