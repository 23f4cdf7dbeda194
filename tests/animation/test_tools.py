"""`mod check` and live reload with animated sprites; and every stock fighter's motion."""

import pygame

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.discovery import STOCK
from prismcade.core.shell.stage.gaits import manner_of, stances
from prismcade.core.sim.hot_reload import hot_reload
from prismcade.core.tools.check.sheet import Camera, undrawable
from prismcade.testing import Arena

MOTH = """
[enemy.moth]
appears = { mode = "geowar:survival" }
sprite = "moth.json"
"""


def test_mod_check_draws_a_sheet_and_names_what_a_script_asks_for_in_vain(make_pack, art):
    script = 'return function(self) self.animation, self.sprite = "raor", "mth.json" end'
    pack = make_pack(MOTH + 'script = "moth.lua"', moth=script)
    (image := pygame.Surface((16, 8), pygame.SRCALPHA)).fill("red", (8, 0, 8, 8))
    data = art.export(("roar", 0, 1), count=2)
    art.write(pack.root / "assets", {"moth.json": data, "moth.png": art.png(image)})
    arena = Arena(mods=[pack.root])
    moth, camera = arena.spawn("demo:moth", 200, 0), Camera(False, arena._run)
    assert not undrawable([moth.content]), "its first frame is blank, but not its second"
    arena.step(20)
    camera.look("", moth)
    sprite, animation = camera.problems
    assert "no file 'mth.json'. Did you mean 'assets/moth.json'?" in sprite
    assert "no animation 'raor'. Did you mean 'roar'?" in animation


def test_a_new_export_is_taken_into_a_run(make_pack, art):
    pack = make_pack(MOTH)
    art.write(pack.root, {"moth.json": art.export(count=2), "moth.png": art.strip()})
    arena = Arena("geowar", mods=[pack.root])
    moth = arena.spawn("demo:moth", 200, 0)
    art.write(pack.root, {"moth.json": art.export(count=5)})
    hot_reload(arena._run, load_library(Selection(mods=(pack.root,), no_mods=True)).blueprint)
    assert moth.alive and len(moth.content.provenance.sheet.frames) == 5


def test_every_stock_fighter_moves_by_enough_to_show_in_software():
    packs = tuple(it.parent for it in STOCK.glob("*/mod.toml"))
    content = load_library(Selection(mods=packs, no_mods=True)).blueprint.content
    fighters = [it for it in content.values() if getattr(it, "role", "") == "fighter"]
    assert len(fighters) > 30
    for it in (it for it in fighters if not it.provenance.sheet and it.sprite != "none"):
        moving = stances(manner_of(it, it))[1]
        _, rise, angle, across, _ = moving.max(axis=0) - moving.min(axis=0)
        assert rise * 2 * it.radius * it.sprite_scale > 2 or angle > 6 or across > 1 / 16, it
