"""Ids that lead nowhere and tables with a slip: each costs little, and is told clearly."""

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.testing import Arena

OPTIONAL = 'optional = ["ghost"]'


def test_a_ware_of_an_absent_pack_is_left_out(make_pack):
    toml = """
        [patch."geowar:survival".shop]
        sound = "ghost:till"
        wares = [{ id = "ghost:charm", price = 1 }, { id = "geowar:shield", price = 0 }]
    """
    arena = Arena("geowar", mods=[make_pack(toml, manifest=OPTIONAL).root])
    arena.step(2)
    assert [it.id for it in arena.world.prompt.options] == ["geowar:shield", ""]
    arena.choose(0)
    assert "geowar:shield" in [it.content.id for it in arena.player.gear]


def test_drops_gems_and_sounds_of_an_absent_pack_are_left_out(make_pack):
    toml = """
        [patch."geowar:survival"]
        loot.gem = "ghost:gem"
        [patch."geowar:zombie"]
        drop.spawn = "ghost:bone"
        sounds.death = "ghost:groan"
    """
    arena = Arena("geowar", mods=[make_pack(toml, manifest=OPTIONAL).root], without=["waves"])
    arena.player.attack(arena.spawn("geowar:zombie", 700), 1e6)
    arena.step(2)
    assert arena.player["experience"] > 0 and arena.world.content("ghost:groan") is None
    with pytest.raises(Exception, match="No plugin or pack called 'ghost' is loaded"):
        arena.world.content("ghost:unnamed")


def test_levels_of_an_absent_pack_are_left_out(make_pack):
    toml = '[patch."neo:endless"]\n"neo:levels".opening = ["ghost:level"]'
    arena = Arena("neo", mods=[make_pack(toml, manifest=OPTIONAL).root])
    while arena.world.prompt:
        arena.choose(0)
    arena.step(seconds=2)
    assert arena.world.count("enemy")


def test_a_warning_that_heirs_share_is_given_once(make_pack):
    toml = '[patch."geowar:survival".shop]\nwares = [{ id = "geowar:zombie", price = 1 }]'
    assert len(load_library(Selection(mods=(make_pack(toml).root,))).warnings) == 1


def asking(make_pack, options):
    main = f'game.on("start", function() game.ask("t", {{ {options} }}) end)'
    return make_pack(manifest='games = ["geowar:survival"]', main=main).root


def test_an_options_unknown_id_is_only_a_warning(make_pack, cli):
    options = '{ label = "a", id = "geowar:sheild" }, { label = "b", id = "shield" }, "c"'
    outcome = cli("mod", "check", asking(make_pack, options), "--seconds", 0.1)
    said = outcome.out + outcome.err
    assert outcome.status == 0 and "1 warning" in said
    assert "main.lua:1" in said and "Did you mean 'geowar:shield'?" in said


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ('{ label = "a", prise = "3" }', "of ask has no key 'prise'. Did you mean 'price'?"),
        ('{ text = "a" }', "item 2 of 'options' of ask needs the key 'label'"),
        (
            '{ label = "a", details = "x" }',
            "'details' of item 2 of 'options' of ask must be a list",
        ),
        ('{ label = "a", details = { "x", true } }', "item 2 of 'details' of item 2 of 'options'"),
        ("true", "item 2 of 'options' of ask must be a string or a table of label"),
    ],
)
def test_a_slip_in_a_table_is_named_by_its_place(make_pack, option, message):
    arena = Arena("geowar", mods=[asking(make_pack, f'"ok", {option}')], allow_faults=True)
    assert message in arena.faults[0].message


def test_so_is_one_in_a_last_argument(make_pack, lab):
    python = """
        def show(self, option: Option, loud: bool = False): ...

        @hookimpl
        def register(registry):
            registry.script_verb("show", show)
    """
    main = 'game.on("start", function() local it = game.player it["lab:show"](it, {lable = 1}) end)'
    arena = lab(python=python, mods=[make_pack(main=main).root], allow_faults=True)
    assert "has no key 'lable'. Did you mean 'label'?" in arena.faults[0].message
