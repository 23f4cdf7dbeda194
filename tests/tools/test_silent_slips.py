"""Slips that break nothing, and so have to be pointed out."""

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.tools.check.labels import unknown_labels, unmatched
from prismcade.core.tools.check.mentions import unread_lua


def test_check_warns_of_a_misspelt_label_and_a_forgotten_script(cli, make_pack):
    pack = make_pack(
        '[enemy.buoy]\nappears = { mode = "geowar" }\nscript = "buoy.lua"',
        buoy='return function(self)\n  game.count("bouy")\nend',
        lighthouse="return function(self) end",
    )
    unread, label = cli("mod", "check", pack.root, "--seconds", 0.1, "--json").json["warnings"]
    assert unread["file"].endswith("lighthouse.lua") and "never read" in unread["message"]
    assert label["line"] == 2 and "'bouy'. Did you mean 'demo:buoy'?" in label["message"]


def test_a_label_may_be_switched_off_or_an_optional_packs(make_pack):
    labels = ["buoy", "afloat", "zombie", "boss", "other:imp", "venomous", "bouy", "othr:imp"]
    pack = make_pack(
        '[enemy.buoy]\ntags = ["afloat"]',
        manifest='optional = ["other"]',
        main="\n".join(f'game.count("{label}")' for label in labels),
    )
    library = load_library(Selection(mods=(pack.root,), disabled=("demo:buoy", "geowar:zombie")))
    run = Run(library.blueprint, Options(mode="geowar"))
    warned = [labels[it.line - 1] for it in unknown_labels(library, unmatched(run))]
    assert warned == ["bouy", "othr:imp"]


def test_lua_is_unread_only_if_nothing_can_name_it(make_pack):
    files = {"lib/a": "", "lib/b/init": "", "spare": ""}
    main = 'require("lib.a") require "lib.b" -- we require("spare") no more\nprint("spare")'
    pack = make_pack(main=main, **files)
    assert [path.name for path in unread_lua(read_pack(pack.root))] == ["spare.lua"]
    pack.write("main.lua", 'require("sp" .. "are")')
    assert not unread_lua(read_pack(pack.root))


@pytest.mark.parametrize(
    ("content", "pair"),
    [
        (
            '["neo:hue".lime]\nsprite = "neo:cyan.svg"\n'
            '[patch."neo:classic"."neo:match"]\nhues = { append = "lime" }',
            "demo:lime has the same symbol as neo:cyan",
        ),
        ('[patch."neo:red"]\nsprite = "neo:cyan.svg"', "neo:cyan has the same symbol as neo:red"),
        ('["runner:hue".pink]\nsprite = "runner:ring.svg"', "same symbol as runner:yellow"),
    ],
)
def test_two_colours_with_one_symbol(make_pack, content, pair):
    (warning,) = load_library(Selection(mods=(make_pack(content).root,))).warnings
    assert (warning.source, warning.line) == ("demo", 2) and pair in warning.message
