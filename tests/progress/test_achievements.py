import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.testing import Arena

GAME = """
[mode.yard]
default = true
actions.move.type = "stick"
waves = { rate = 20 }

[character.ann]
appears = { mode = "yard" }
order = 2

[character.bo]
appears = { mode = "yard" }
order = 3

[character.cy]
appears = { mode = "yard" }
order = 1
locked_by = "first"
starts_with = ["wand"]

[item.wand]
appears = { mode = "yard" }
locked_by = "first"

[enemy.imp]
appears = { mode = "yard" }
damage = 0
locked_by = "first"

[enemy.post]
tags = ["wood"]
damage = 0

[field.combo]

[achievement.first]
description = "Be asked nicely."

[achievement.lumber]
when = { figure = "killed", of = "wood", at_least = 3, all_runs = true }

[achievement.spree]
when = { figure = "killed", of = "post", at_least = 3 }

[achievement.flash]
when = { field = "combo", at_least = 50 }

[achievement.swift]
when = [{ figure = "won" }, { figure = "time", at_most = 1 }, { figure = "playing", of = "ann" }]

[achievement.kept]
when = { state = "demo:gates", at_least = 2 }
"""
LUA = """
game.on("tick", function()
  if game.tick == 2 then
    print(game.spawn("imp", 9, 9) ~= nil, game.player:give("wand") ~= nil, game.achieved("first"))
    if game.seed == 7 then game.achieve("first") end
  end
end)
"""


@pytest.fixture
def yard(make_pack):
    root = make_pack(GAME, main=LUA).root
    return lambda **options: Arena("demo", mods=[root], **options)


def fell(arena, count):
    for _ in range(count):
        arena.spawn("demo:post", 100).health = 0
    arena.step(seconds=1.1)


def test_a_script_earns_it_and_what_it_locks_opens_in_the_next_run(yard):
    first = yard(seed=7)
    first.step(seconds=2)
    assert first.result()["achieved"] == ["demo:first"] and len(first.events("achieve")) == 1
    assert first.result()["log"] == ["false\tfalse\tfalse"] and not first.events("spawn", "imp")
    assert first.player.content.id == "demo:ann"

    later = yard(seed=7, saved={"prismcade": first.saved("prismcade")})
    later.step(seconds=2)
    assert later.result()["log"] == ["true\ttrue\ttrue"] and later.world.count("imp") > 5
    assert later.player.content.id == "demo:cy" and later.result()["achieved"] == []


def test_a_locked_character_is_shown_last_with_what_opens_it(make_pack):
    library = load_library(Selection(mods=(make_pack(GAME).root,)))
    run = Run(library.blueprint, Options(mode="demo"))
    shown = [(it.label, it.disabled) for it in run.world.prompt.options]
    assert shown == [("Ann", ""), ("Bo", ""), ("Cy", "Locked: Be asked nicely.")]
    run.step({"choose": 2})
    assert run.player is None


def test_options_ignore_locks_and_cheats_earn_nothing(yard):
    named = yard(seed=7, character="cy")
    named.step(3)
    assert [it.content.id for it in named.player.gear] == ["demo:wand"]
    assert named.result()["achieved"] == ["demo:first"]
    for cheat in ({"give": {"wand": 1}}, {"unlocked": True}):
        arena = yard(seed=7, **cheat)
        fell(arena, 3)
        assert arena.world.pool("cards") and arena.player.gear
        assert arena.result()["achieved"] == [] and arena.saved("prismcade") == {}


def test_a_lock_that_nobody_could_open_holds_nothing(yard):
    assert yard(disable=["demo:first"]).world.pool("waves")


def test_a_count_is_of_one_run_or_of_all(yard):
    first = yard()
    fell(first, 2)
    assert first.result()["achieved"] == []
    second = yard(saved={"prismcade": first.saved("prismcade")})
    fell(second, 1)
    assert second.result()["achieved"] == ["demo:lumber"]
    fell(second, 2)
    assert second.result()["achieved"] == ["demo:lumber", "demo:spree"]


def test_a_field_or_a_state_counts_though_it_lasts_one_tick(yard):
    arena = yard()
    arena.step(10)
    arena.player["demo:combo"], arena.world.state["demo:gates"] = 50, 2
    arena.step()
    arena.player["demo:combo"] = arena.world.state["demo:gates"] = 0
    arena.step(seconds=1)
    assert arena.result()["achieved"] == ["demo:flash", "demo:kept"]


@pytest.mark.parametrize(
    ("who", "ticks", "earned"), [("ann", 30, True), ("ann", 70, False), ("bo", 30, False)]
)
def test_all_conditions_have_to_hold_together(yard, who, ticks, earned):
    arena = yard(character=who)
    arena.step(ticks)
    arena.world.after(0, arena.world.win)
    arena.step()
    assert ("demo:swift" in arena.result()["achieved"]) == earned


@pytest.mark.parametrize("junk", [5, [1], {"earned": 3, "steps": {"demo:lumber": "x"}}])
def test_a_table_that_was_edited_by_hand_stops_nothing(yard, junk):
    arena = yard(saved={"prismcade": {"highest": junk, "totals": junk}})
    fell(arena, 3)
    assert arena.result()["achieved"] == ["demo:lumber", "demo:spree"]


@pytest.mark.parametrize(
    ("content", "lua", "told"),
    [
        ('[enemy.a]\nlocked_by = "frist"\n[achievement.first]', "", "Did you mean 'demo:first'?"),
        ('[enemy.a]\nlocked_by = "a"', "", "Expected an id of kind achievement"),
        ("[achievement.a]\nwhen = { at_least = 3 }", "", "exactly one of figure, field and state"),
        ('[achievement.a]\nwhen = { figure = "killed", of = "bta" }', "", "label 'demo:bta'"),
        ('[achievement.a]\nwhen = { figure = "time", at_most = 5 }', "", "holds as a run begins"),
        ("[enemy.a]", 'game.achieve("a")', "is no achievement"),
    ],
)
def test_mistakes_are_named(cli, make_pack, content, lua, told):
    pack = make_pack(content, main=lua)
    assert told in cli("sim", "runner", "--seconds", 0, "--mod", pack.root).err


def test_a_plugins_own_key_or_verb_of_that_name_is_left_alone(lab):
    python = """
    import attrs

    @attrs.frozen(kw_only=True)
    class Door(Body):
        locked_by: str = ""

    @attrs.frozen(kw_only=True)
    class Achievement(Content):
        points: int = 0

    @hookimpl
    def register(registry):
        registry.kind("door", Door)
        registry.kind("achievement", Achievement)
    """
    arena = lab('[door.gate]\nlocked_by = "lab:coin"\n[achievement.own]\npoints = 5', python)
    assert arena.world.content("lab:gate") and arena.world.content("lab:own").points == 5
