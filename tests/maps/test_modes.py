"""`map` on a mode: loading, Lua, replays and live reload."""

from random import Random

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.hot_reload import hot_reload, obstacle
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.inputs import Bot
from prismcade.core.sim.model.markers import body_of, markers
from prismcade.core.sim.run import Run
from prismcade.core.storage.setup import describe, differences
from prismcade.core.tools.dev.reloader import Reloader

ROOM = "...... .@.#.. ...#.. ......"
LUA = """
game.on("start", function()
  local altar = game.places("altar")[1]
  local way = game.find_path(48, 48, altar[1], altar[2])
  print(game.line_of_sight(48, 48, 176, 48), game.line_of_sight(48, 48, 48, 100))
  print(#way > 1, way[#way][1], game.free_share(48, 48, 96, 0), game.has_walls)
end)
game.on("autoplay", function(bot)
  local corner = game.find_path(bot.player.x, bot.player.y, 176, 48)[1]
  bot.actions.move = { (corner[1] - bot.player.x) / 5, (corner[2] - bot.player.y) / 5 }
end)
"""


def edit(tiled, old, new):
    tiled.write("all.toml", (tiled.folder / "all.toml").read_text().replace(old, new))


def test_size_scale_inheritance_objects_and_warnings(tiled):
    health = [{"name": "health", "type": "int", "value": 7}]
    objects = [
        {"type": "post", "x": 20, "y": 20, "width": 40, "height": 10, "properties": health},
        {"class": "geowar:zombie", "x": 160, "y": 100},
        *({"type": it} for it in ("geowar:zombi", "Post", "scenery")),
    ]
    tiled.write("maze.tmj", tiled.drawn(ROOM, *objects))
    edit(
        tiled, "[character", '[mode.big]\nextends = "maze"\nmap_scale = 2\nwidth = 999\n[character'
    )
    library = tiled.library()
    world = Run(library.blueprint, Options(mode="demo:big")).world
    assert (world.mode.width, world.mode.height, world.player.x) == (384, 256, 96)
    assert [(it.x, it.y, it.health) for it in world.find("demo:post")] == [(80, 50, 7)]
    assert world.count("enemy") == 2
    said = " ".join(map(str, library.warnings))
    assert "'geowar:zombi' spawn nothing. Did you mean 'geowar:zombie'" in said
    assert "'Post' spawn nothing. Did you mean 'demo:post'" in said and "scenery" not in said


def test_a_start_with_a_name_for_a_class_is_pointed_out(tiled):
    tiled.write("maze.tmj", tiled.drawn("... ...", {"name": "Player", "x": 8, "y": 8}))
    assert "is no start: make that its class" in str(*tiled.library().warnings)


def test_a_bad_map_costs_its_pack_and_names_the_line(tiled):
    tiled.write("maze.tmj", tiled.map(orientation="hexagonal"))
    (fault,) = tiled.library().faults
    assert (fault.source, fault.line) == ("demo", 3) and "maze.tmj: The map is 'hex" in str(fault)


def test_lua_asks_for_sight_and_ways_and_its_bot_walks_them(tiled):
    tiled.write("maze.tmj", tiled.drawn(ROOM, {"name": "altar", "x": 176, "y": 48}))
    (tiled.root / "main.lua").write_text(LUA)
    run, bot = Run(tiled.library().blueprint, Options(mode="demo:maze")), Bot(Random(0))
    for _ in range(90):
        run.step(run.autoplay(bot))
    assert [it.split() for it in run.log] == [["false", "true"], ["true", "176.0", "0.5", "true"]]
    assert (run.player.x, run.player.y) == pytest.approx((176, 48), abs=1) and not run.guard.faults


def test_an_edit_is_reloaded_and_counts_in_a_replay_only_if_it_changes_the_run(tiled):
    tiled.write("maze.tmj", tiled.drawn(ROOM))
    first = tiled.library()
    reloader = Reloader(Selection(mods=(tiled.root,), no_mods=True), first)
    assert {it.name for it in reloader.places()[2]} >= {"maze.tmj", "tiles.png"}
    run = Run(first.blueprint, Options(mode="demo:maze"))

    def saved(map):
        tiled.write("maze.tmj", map)
        library = reloader.load(run, ()).library
        return library.blueprint, " ".join(differences(describe(first), describe(library)))

    assert "demo:maze" not in saved(tiled.drawn(ROOM) | {"backgroundcolor": "#102030"})[1]
    blueprint, said = saved(tiled.drawn(ROOM.replace("#", ".")))
    assert "Content that has changed: demo:maze" in said and not obstacle(run, blueprint)
    assert not run.world.line_of_sight(48, 48, 176, 48)
    hot_reload(run, blueprint)
    for _ in range(60):
        run.step({"move": (1, 0)})
    assert run.player.x == 180
    assert "objects have changed" in obstacle(run, saved(tiled.drawn(ROOM, {"type": "post"}))[0])


def test_a_plugin_s_own_key_or_verb_called_map_is_left_alone(lab):
    python = """
    import attrs

    @attrs.frozen(kw_only=True, eq=False, repr=False)
    class Tour(Mode):
        map: str = ""

    @attrs.frozen
    class Chart(Verb):
        zoom: float = 1

    @hookimpl
    def register(registry):
        registry.kind("tour", Tour)
        registry.verb("map_scale", Chart)
    """
    toml = '[tour.trip]\nmap = "Europe"\nmap_scale = { zoom = 2 }\n'
    toml += '[character.me]\nappears.mode = "trip"'
    world = lab(toml, python, mode="lab:trip").world
    assert (world.mode.map, world.mode.verbs[0][1].zoom, world.has_walls) == ("Europe", 2, False)


def test_stock_maps_are_what_their_first_lines_promise_and_name_only_real_content():
    library = load_library(Selection(no_mods=True))
    files, content = library.catalog.maps, library.catalog.all
    assert files and not any(it.read.cache_info().currsize for it in files)
    assert all(it.read().size == it.size for it in files)
    for mode in (it for it in content.values() if it.provenance.map):
        types = {it.type for it in markers(mode)} - {"", "player"}
        assert all(body_of(it, mode, content, {}) for it in types)
