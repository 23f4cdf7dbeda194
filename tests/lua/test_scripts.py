"""Scripts, handles, queries and files."""

import codecs
import subprocess
import sys

import pytest

from prismcade.core.modding.library import load_library


def log(arena):
    return arena.result()["log"]


def test_a_script_waits_fires_and_ends_with_its_entity(play):
    arena = play(
        script="""return function(self)
            while true do
              self:wait(0.5)
              print(game.tick, #self:ring("bullet", 5, { speed = 0 }))
            end
        end"""
    )
    imp = arena.spawn("demo:imp", 300)
    arena.step(70)
    imp.remove()
    arena.step(70)
    assert log(arena) == ["31\t5", "61\t5"]
    assert [shot.owner for shot in arena.world.find("projectile")] == [None] * 10


def test_every_verb_of_python_is_there(play):
    verbs = sorted(load_library().blueprint.script_verbs)
    arena = play(
        "game.on('start', function()"
        + " ".join(f"print(type(game.player['{verb}']))" for verb in verbs)
        + " end)"
    )
    assert log(arena) == ["function"] * len(verbs) and "shockwave" in verbs


def test_the_verbs_and_fields_of_an_outside_plugin_are_there(play, tmp_path):
    (tmp_path / "oven.py").write_text("""
from prismcade import hookimpl

def bake(self, seconds, heat=1):
    yield seconds
    self["oven:heat"] = 100
    return heat * 2, "done"

def cool(self, by: float = 1):
    self["oven:heat"] -= by

@hookimpl
def register(registry):
    registry.field("heat", 20)
    registry.script_verb("bake", bake)
    registry.script_verb("cool", cool)
""")
    arena = play(
        plugins=[tmp_path / "oven.py"],
        script="""return function(self)
            print(self["oven:heat"], self["oven:bake"](self, 0.5, { heat = 4 }))
            self["oven:cool"](self, 30)
            self["oven:heat"] = self["oven:heat"] + 1
        end""",
    )
    imp = arena.spawn("demo:imp", 300)
    arena.step(40)
    assert log(arena) == ["20.0\t8\tdone"] and imp["oven:heat"] == 71


def test_a_new_phase_cancels_the_old_one_with_its_parallel_parts(play):
    arena = play(
        script="""
        local function say(word)
          return function(self) while true do print(word, self.phase) self:wait(1) end end
        end
        local function calm(self)
          self:together(say("left"), say("right"), function() self:hide(60) end)
        end
        return function(self) self:phases(calm, 0.5, say("angry")) end"""
    )
    imp = arena.spawn("demo:imp", 300)
    arena.step(30)
    assert imp.hidden
    arena.player.attack(imp, 1000)
    arena.step(100)
    assert log(arena) == ["left\t1.0", "right\t1.0", "angry\t2.0", "angry\t2.0"]
    assert imp.health == 50 and not imp.hidden


def test_verbs_wait_inside_pcall_and_the_mods_own_coroutines(play):
    arena = play(
        script="""return function(self)
            local angles = coroutine.wrap(function()
              while true do coroutine.yield(select(2, pcall(self.warn, self, 0.5))) end
            end)
            for _ = 1, 2 do print(angles(), game.tick) end
            coroutine.yield()
            print(game.tick)
        end"""
    )
    arena.spawn("demo:imp", 0, -300)
    arena.step(70)
    assert log(arena) == ["90.0\t31", "90.0\t61", "62"]


def test_queries_give_the_same_handles_nearest_first(play):
    arena = play("""game.on("start", function()
        local me, names = game.player, {}
        local far = game.spawn("imp", me.x + 300, me.y)
        local near = game.spawn("imp", me.x, me.y + 100, { health = 5 })
        names[far], names[near] = "far", "near"
        game.wait()
        print(names[game.nearest(me.x, me.y, "imp")], names[me:nearest_foe()], me:nearest_foe(50))
        for _, it in ipairs(game.within(me.x, me.y, 400, { team = "enemy" })) do
          print(names[it], it.health, me:distance_to(it), it:matches("small"), it.content.id)
        end
        print(#game.within(me.x, me.y, 200, "small"), game.count("enemy"), #game.find("imp"))
        print(near.content.health, near.content.tags[1], near.content == game.content("imp"), near)
    end)""")
    arena.step(2)
    assert log(arena) == [
        "near\tnear\tnil",
        "near\t5.0\t100.0\ttrue\tdemo:imp",
        "far\t100.0\t300.0\ttrue\tdemo:imp",
        "1\t2\t2",
        "100.0\tdemo:small\ttrue\tdemo:imp #4",
    ]


def test_a_handle_and_its_state_outlast_a_crowd_that_comes_and_goes(play):
    arena = play("""
        local first
        game.on("start", function()
          first = game.spawn("imp", 123, 0, { health = 9 })
          first.state.name, game.player.state.name = "first", "player"
          first:remove()
        end)
        game.on("tick", function()
          for _ = 1, 200 do
            local imp = game.spawn("imp", 0, 0)
            imp.state.ballast = ("x"):rep(4000) .. imp.id
            imp:remove()
          end
        end)
        game.after(1, function()
          print(first.alive, first.x, first.health, first.state.name, game.player.state.name)
        end)
    """)
    arena.step(60)
    assert log(arena) == ["false\t123.0\t9.0\tfirst\tplayer"]


def test_a_modifier_is_timed_or_removed(play):
    arena = play("""game.on("start", function()
        local me = game.player
        local boots = me:modify("speed", { add = 50 })
        me:modify("speed", { multiply = 0.5, seconds = 0.5 })
        print(me.speed)
        game.wait(1)
        print(me.speed)
        boots:remove()
        print(me.speed)
    end)""")
    arena.step(61)
    assert log(arena) == ["100.0", "200.0", "150.0"]


def test_a_stopped_mod_takes_its_entities_and_modifiers_with_it(play):
    arena = play(
        """game.on("start", function()
          game.player:modify("speed", { multiply = 3 })
          game.spawn("prismcade:bullet", 0, 0, { speed = 0 })
        end)""",
        script="""
        local function last_phase(self)
          self:wait(0.1)
          explode(self)
        end
        return function(self) self:phases(last_phase) end""",
        faults=True,
    )
    arena.spawn("demo:imp", 300)
    arena.step(3)
    assert arena.player.speed == 450 and arena.world.count("projectile") == 1
    arena.step(10)
    assert arena.player.speed == 150 and not arena.over
    assert arena.world.count("projectile") == arena.world.count("enemy") == 0
    assert [event.text for event in arena.events("fault")] == [
        "demo: scripts/imp.lua:3: attempt to call a nil value (global 'explode'). "
        "Is it misspelt, or a local that is defined further down?"
    ]


def test_require_loads_each_of_the_mods_own_files_once(play):
    arena = play(
        """
        print(require("lib.thing") == require("lib.thing"), require("kit").name)
        print(require("string") == string, require("Lib.Quiet"))
        for _, name in ipairs { "lib.thong", "os", "../other/main", "lib.loop", "lib.broken" } do
          print(select(2, pcall(require, name)))
        end
        """,
        files={
            "lib/thing.lua": "print('loading', ...) return {}",
            "lib/quiet.lua": "",
            "lib/loop.lua": "local _ = require('lib.loop')",
            "lib/broken.lua": "\n--\nx = = 1",
            "kit/init.lua": "return { name = ... }",
            "../other/main.lua": "print('outside')",
        },
    )
    lines = log(arena)
    assert lines[:3] == [
        "loading\tlib.thing\tlib/thing.lua",
        "true\tkit",
        "true\ttrue\tlib/quiet.lua",
    ]
    said = [
        "Did you mean 'lib.thing'?",
        "not found",
        "not found",
        "requires itself",
        "broken.lua:2:",
    ]
    assert all(part in line for part, line in zip(said, lines[3:], strict=True))


CODE = "#!/usr/bin/env lua\nprint('héllo')\nerror('third')\n"


@pytest.mark.parametrize(
    "saved",
    [
        CODE.encode(),
        codecs.BOM_UTF8 + CODE.encode(),
        CODE.replace("\n", "\r\n").encode(),
        CODE.encode("utf-16"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(play, saved):
    arena = play(saved, faults=True)
    assert log(arena) == ["héllo"]
    assert [str(fault) for fault in arena.faults] == ["demo: main.lua:3: third"]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("local x = 1", "must return a function"),
        ("return function(self)\n  if true then\nend", "imp.lua:3: 'end' expected"),
        ("game.wait(1)", "imp.lua:1: a script's file cannot wait"),
        ("return function(self)\n return self:ring(false) end", "imp.lua:1: 'shot' of ring"),
        ("return function()\n error(setmetatable({}, { __tostring = tostring })) end", "imp.lua:2"),
    ],
)
def test_a_broken_script_is_named(play, script, said):
    arena = play(script=script, faults=True)
    if not arena.faults:
        arena.spawn("demo:imp", 300)
        arena.step()
    assert said in str(arena.faults[0]) and arena.faults[0].file == "scripts/imp.lua"


def test_a_long_path_is_named_in_full(play):
    path = "a_folder_with_a_long_name/" * 3 + "deep"
    arena = play(f"require('{path}')", files={f"{path}.lua": "--\nerror('no')"}, faults=True)
    assert [str(fault) for fault in arena.faults] == [f"demo: {path}.lua:2: no"]


def test_a_large_honest_crowd_survives(play):
    arena = play(
        script="""return function(self)
            while true do
              self.vx, self.vy = math.cos(self.age) * 20, math.sin(self.age + self.id) * 20
              self:wait()
            end
        end"""
    )
    arena.world.spawn_many("demo:imp", *arena.world.rng.uniform(0, 4000, (2, 4000)))
    arena.step(4)
    crowd = arena.world.group("demo:imp")
    assert len(crowd) == 4000 and (crowd["vx"] > 19).all()


def test_scripts_keep_their_order_and_their_ends_when_woken_together(play):
    """Every imp moves the player in turn, so its place shows who ran, and in what order."""
    arena = play(
        script="""return function(self)
            local me, imps = game.player, game.find("imp")
            for turn = 1, 12 do
              me.x = (me.x * 3 + self.id) % 1000 + 1000
              if turn == 8 and self.id % 10 == 0 then imps[self.id]:remove() end
              game.wait()
            end
        end"""
    )
    imps = [arena.spawn("demo:imp", -1500, 30 * place - 600) for place in range(40)]
    expected, there = arena.player.x, [imp.id for imp in imps]
    for turn in range(1, 13):
        for id in list(there):
            if id in there:
                expected = (expected * 3 + id) % 1000 + 1000
                if turn == 8 and id % 10 == 0:
                    there.remove(id + 2)
    arena.step(15)
    assert arena.player.x == expected and arena.world.count("enemy") == 36


def test_lupa_is_imported_only_for_a_mod_with_lua(pack):
    code = (
        "import sys; from prismcade.testing import Arena\n"
        "for mod in sys.argv[1:]: Arena(mods=[mod]).step(); print('lupa' in sys.modules)"
    )
    mods = [pack(name="data"), pack("print(1)")]
    done = subprocess.run([sys.executable, "-c", code, *mods], capture_output=True, check=True)
    assert done.stdout.split() == [b"False", b"True"]


def test_a_waking_script_reads_and_writes_every_field_in_its_own_column(play):
    names = [it for it in play()._run.table.fields if it not in ("health", "max_health")]
    listed = ", ".join(f"'{name}'" for name in names)
    arena = play(
        script=f"""return function(self)
            for place, name in ipairs {{ {listed} }} do
              game.run(self, function()
                game.wait()
                local before = self[name]
                game.wait(place * 0.05)
                self[name] = before == 1 and 0.5 or 1
                game.wait()
                print(name, self[name])
              end)
            end
        end"""
    )
    imp, seen = arena.spawn("demo:imp", 300), 0
    while seen < len(names):
        assert arena.step(10, until=lambda: len(log(arena)) > seen)  # noqa: B023
        name, value = log(arena)[seen].split("\t")
        assert name in ("x", "y", "vx", "vy") or float(value) == imp[name], name
        seen += 1


def test_a_waking_script_still_measures_to_one_that_has_gone(play):
    arena = play(
        script="""
        return function(self)
          local other = game.nearest(0, 0, "gem")
          while true do
            self.value = self:angle_to(other) + self:distance_to(other) * 1000
            game.wait()
          end
        end""",
        toml="[pickup.gem]",
    )
    imp, gem = arena.spawn("demo:imp", 500, 0), arena.spawn("demo:gem", 500, 300)
    arena.step(4)
    gem.remove()
    arena.step(2)
    arena.spawn("demo:gem", -900, 0)  # It takes the row that has come free.
    imp.x, imp.y = gem.x + 7, gem.y
    arena.step(2)
    assert imp.value == 7180 and imp.angle_to(gem) == 180
