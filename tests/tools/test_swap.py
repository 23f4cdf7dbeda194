"""Edited content goes into a run that is under way."""

import json
import shutil
from pathlib import Path

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.hot_reload import hot_reload, obstacle
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.tools.headless import drive


class Live:
    def __init__(self, pack, mode="geowar", beside=(), **options):
        self._selection = Selection(mods=(*beside, pack.root))
        options = {"character": "knight"} | options if mode == "geowar" else options
        self.run = Run(self.load(), Options(mode=mode, invincible=True, **options))
        self.world = self.run.world
        self.play(0.1)

    def load(self):
        library = load_library(self._selection)
        assert not library.faults
        return library.blueprint

    def swap(self, *rewritten):
        blueprint = self.load()
        assert not obstacle(self.run, blueprint)
        hot_reload(self.run, blueprint, rewritten)

    def play(self, seconds):
        for _ in drive(self.run, self.run.tick / 60 + seconds):
            pass
        assert not self.run.guard.faults

    def spawn(self, id):
        entity = self.world.spawn(id, self.world.player.x + 500, self.world.player.y)
        self.play(0.05)
        return entity


@pytest.mark.parametrize("mode", ["geowar", "neo", "runner:mix"])
def test_unrelated_edits_leave_a_run_exactly_as_it_would_have_been(make_pack, mode):
    pack = make_pack(
        "[enemy.first]\n[enemy.second]",
        main='game.on("tick", function() game.score = game.score + game.random() end)',
    )
    edited, untouched = Live(pack, mode), Live(pack, mode)
    edited.play(1.5)
    untouched.play(1.5)
    pack.edit("content/all.toml", "[enemy.first]", "[boss.third]\n[boss.fourth]")
    edited.swap()
    edited.play(1.5)
    untouched.play(1.5)
    assert edited.run.result() == untouched.run.result()


def test_live_entities_take_new_figures_and_keep_their_scaling_and_wounds(make_pack):
    pack = make_pack("[enemy.gone]\n[boss.ogre]\nhealth = 100\nspeed = 10")
    live = Live(pack, level=7)
    ogre, doomed, player = live.spawn("demo:ogre"), live.spawn("demo:gone"), live.world.player
    ogre.health /= 4
    slowed = ogre.modify("speed", multiply=0.5)
    full, place, time = ogre.max_health, (ogre.x, ogre.y), live.world.time

    pack.write("content/all.toml", "[boss.ogre]\nhealth = 300\nspeed = 40\nchase = true")
    live.swap()
    assert not doomed.alive
    assert (live.world.player, player.level, live.world.time) == (player, 7, time)
    assert (ogre.max_health, ogre.health) == pytest.approx((3 * full, 3 * full / 4))
    assert ((ogre.x, ogre.y), ogre.speed) == (place, 20)
    slowed.remove()
    assert ogre.speed == 40
    live.play(0.5)
    assert ogre.x < place[0] - 10
    assert live.world.find("boss") == [ogre]


def test_held_gear_keeps_its_rank_and_place_and_nothing_is_doubled(make_pack):
    pack = make_pack("""
        [item.charm]
        boost = { add = { max_health = 10 } }
        orbit = { shot = "bead", count = 2 }
        [projectile.bead]
    """)
    live = Live(pack, give=(("demo:charm", 3), ("geowar:shield", 1)))
    player = live.world.player
    health, gear = player.max_health, [(it.content.id, it.rank) for it in player.gear]
    pack.edit("content/all.toml", "max_health = 10", "max_health = 20")
    pack.edit("content/all.toml", "count = 2", "count = 5")
    live.swap()
    live.play(0.1)
    assert [(it.content.id, it.rank) for it in player.gear] == gear
    assert (player.max_health, live.world.count("demo:bead")) == (health + 30, 5)


def test_a_patch_to_the_running_mode_takes_effect(make_pack):
    pack = make_pack()
    live = Live(pack)
    pack.write("content/all.toml", '[patch."geowar:survival"]\nwaves.rate = 200\ncaps.health = 7')
    live.swap()
    live.play(0.5)
    assert live.world.count("enemy") > 80 and live.world.player.max_health == 7


def test_edited_lua_replaces_the_old_scripts_listeners_and_timers(make_pack):
    pack = make_pack(
        '[enemy.crier]\nscript = "crier.lua"\nhealth = 1e6\n[obstacle.totem]',
        crier='return function(self) while true do print("old script") self:wait(0.1) end end',
        main="""
            game.on("tick", function() print("old hook") end)
            game.on("start", function()
              game.spawn("totem", 100, 100)
              game.player:modify("max_health", 5)
              game.after(0.3, function() print("old timer") end)
            end)
        """,
    )
    live = Live(pack)
    crier, health = live.spawn("demo:crier"), live.world.player.max_health
    for _ in range(2):
        for name in ("main.lua", "crier.lua"):
            pack.write(name, (pack.root / name).read_text().replace("old", "new"))
        live.swap("demo")
        live.run.log.clear()
        live.play(0.5)
        assert set(live.run.log) == {"new script", "new hook", "new timer"}
        assert live.run.log.count("new hook") == 30
        assert crier.alive and live.world.count("demo:totem") == 1
        assert live.world.player.max_health == health


def test_a_lua_script_goes_on_through_an_edit_of_its_data(make_pack):
    pack = make_pack(
        '[enemy.crier]\nscript = "crier.lua"\ndescription = "old"',
        crier="""
            return function(self)
              for i = 1, 2 do print(i, self.content.description) self:wait(0.3) end
            end
        """,
    )
    live = Live(pack)
    live.spawn("demo:crier")
    pack.edit("content/all.toml", "old", "new")
    live.swap()
    live.play(0.5)
    assert [line.split() for line in live.run.log] == [["1", "old"], ["2", "new"]]


def test_a_mode_with_other_verbs_has_to_start_again(make_pack):
    pack = make_pack()
    live = Live(pack)
    pack.write("content/all.toml", '[patch."geowar:survival"]\nwaves = false')
    assert "verbs" in obstacle(live.run, live.load())


def test_a_living_boss_takes_new_tuning_and_extra_scripts(make_pack):
    say = "return function(self) local it = self.tuning\n"
    say += "while true do print(it.frost_shards) self:wait(0.1) end end"
    pack = make_pack('[patch."geowar:lich"]\ntuning.frost_shards = 2', say=say)
    live = Live(pack)
    lich = live.spawn("geowar:lich")

    def said_after(old, new):
        pack.edit("content/all.toml", old, new)
        live.swap()
        live.run.log.clear()
        live.play(0.1)
        return live.run.log

    added = '\nextra_scripts.append = "say.lua"'
    assert said_after("= 2", f"= 3{added}") == ["3"]
    assert said_after("= 3", "= 4") == ["4"]
    assert said_after(added, "") == []
    live.play(2.5)
    assert lich.tuning.frost_shards == 4 and live.world.count("geowar:skeleton_warrior")


def test_the_bazaars_heirlooms_neither_stack_nor_lapse(make_pack):
    mods, pack = Path(__file__).parents[2] / "mods", make_pack(id="bazaar")
    shutil.copytree(mods / "bazaar", pack.root, dirs_exist_ok=True)
    ranks = {"bazaar:heart_locket": 2, "bazaar:loaded_die": 1}
    live = Live(pack, beside=[mods / "mint"], saved=(("bazaar", json.dumps({"ranks": ranks})),))
    player = live.world.player

    def gifts():
        return live.world.ratio(player, "max_health"), player["prismcade:rerolls"]

    before = gifts()
    assert before == pytest.approx((1.2, 2 + 1)), "Geo War's own rerolls, and the die's"
    for edit in ("coins worth", "coins worth"), ("10% more", "a tenth more"):
        pack.edit("content/heirlooms.toml", *edit)
        live.swap("bazaar")
        live.play(0.1)
        assert gifts() == before
