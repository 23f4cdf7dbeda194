"""Nothing of Python's reaches a mod, and nothing that is not a mod's mistake is hidden by it."""

import enum

import numpy as np
import pytest

from prismcade import hookimpl
from prismcade.core.errors import UserError
from prismcade.core.modding.lua import api, crossing, limits
from prismcade.core.modding.lua.sandbox import Sandbox

WALK = """
    local NAMES = { ... }
    local seen, counts = {}, {}
    local function walk(value)
      local kind = type(value)
      if value == nil or value ~= value or seen[value] then return end
      seen[value], counts[kind] = true, (counts[kind] or 0) + 1
      walk(getmetatable(value))
      if kind == "table" then
        for key, item in next, value do walk(key) walk(item) end
        if getmetatable(value) == false then -- a handle, whose members are not in the table
          for _, name in ipairs(NAMES) do
            walk(select(2, pcall(function() return value[name] end)))
          end
        end
      end
    end
    for _, hook in ipairs { "spawn", "collide", "attack", "pickup", "level_up", "death" } do
      game.on(hook, function(event)
        if not seen[hook .. " event"] then seen[hook .. " event"] = true print(hook) walk(event) end
      end)
    end
    game.on("start", function()
      local me = game.player
      walk { _G, getmetatable("").__index, me:modify("speed"), me:give("charm") }
      walk { me:ring("bullet", 1) }
      walk { game.find(), game.pool("waves"), game.free_place(0, 0), me:warn(0.1) }
      walk { pcall(game.spawn), pcall(require, "nothing"), coroutine.running() }
    end)
    game.on("end", function()
      print(counts.table > 50, counts["function"] > 100, counts.userdata)
    end)
"""


def test_a_walk_of_all_that_a_mod_can_reach_finds_no_python_object(play, monkeypatch):
    monkeypatch.setattr(limits, "INSTRUCTIONS", 10**9)
    monkeypatch.setattr(limits, "LOADING", 10**9)
    names = {name for kind in api.KINDS for name in dir(kind.python) if name[:2] != "__"}
    names |= {name for kind in api.KINDS for name in api.members(kind)} | {"__class__", "__dict__"}
    arena = play(
        WALK.replace("...", ", ".join(f'"{name}"' for name in sorted(names))),
        toml="[item.charm]\n[pickup.coin]",
    )
    arena.spawn("demo:imp", 5).health = 0
    arena.spawn("demo:coin")
    arena.spawn("prismcade:bullet", -20)
    arena.world.level_up(arena.player, ["demo:charm"])
    arena.step(15)
    arena.world.win()
    arena._run.stop()
    *hooks, found = arena.result()["log"]
    assert sorted(hooks) == ["attack", "collide", "death", "level_up", "pickup", "spawn"]
    assert found == "true\ttrue\tnil"


def test_only_exact_scalars_cross():
    class Text(str):
        pass

    values = [np.float32(1.5), np.int64(2), np.True_, enum.IntEnum("Size", "ONE").ONE, Text("é")]
    _, scalars = crossing.encode([values, 2**70, {"a": (None, np.arange(1))}], lambda value: None)
    assert scalars == [1.5, 2, True, 1, "é".encode(), 2.0**70, b"a", None, 0]
    assert {type(it) for it in scalars} == {float, int, bool, bytes, type(None)}
    with pytest.raises(UserError, match="no way to hold"):
        crossing.encode([print], lambda value: None)


SWALLOW = "game.on('tick', function()\n pcall(game.hurt, game.player, 1) print('swallowed') end)"


def test_pcall_does_not_swallow_ctrl_c(play):
    class Interrupting:
        @hookimpl
        def attack(self):
            raise KeyboardInterrupt

    arena = play(SWALLOW)
    arena.listen(Interrupting())
    with pytest.raises(KeyboardInterrupt):
        arena.step()
    assert not arena.result()["log"]


def test_nor_one_that_lands_outside_the_dispatchers_guard(play, monkeypatch):
    dispatch = Sandbox._dispatch

    def interrupted(self, name, *rest):
        if name == b"w:hurt":
            raise KeyboardInterrupt
        return dispatch(self, name, *rest)

    monkeypatch.setattr(Sandbox, "_dispatch", interrupted)
    arena = play(SWALLOW)
    with pytest.raises(KeyboardInterrupt):
        arena.step()
    assert not arena.result()["log"]


def test_nor_a_bug_in_python(play, monkeypatch):
    arena = play(SWALLOW, faults=True)
    monkeypatch.setattr(arena._run.hits, "attack", lambda *_: [][0])
    arena.step()
    assert [str(it) for it in arena.faults] == [
        "demo: main.lua:2: IndexError: list index out of range"
    ]
    assert not arena.result()["log"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("game.after(999, print)", "functions at once"),
        ("game.run(nil, function() game.wait(999) end)", "functions at once"),
        ("game.player:on('death', print)", "functions at once"),
        ("game.player:modify('speed', { seconds = 999 }):remove()", "timers at once"),
        ("game.spawn('prismcade:warning', 0, 0):modify('speed')", "modifiers at once"),
        ("kept[#kept + 1] = game.spawn('imp', 0, 0) kept[#kept]:remove()", "things that have gone"),
        ("game.count('label' .. math.random(1e9))", "labels at once"),
    ],
)
def test_a_mod_cannot_hoard_in_python(play, monkeypatch, code, said):
    monkeypatch.setattr(limits, "KEPT", 500)
    main = f"kept = {{}} game.on('tick', function() for _ = 1, 200 do {code} end end)"
    arena = play(main, faults=True)
    assert arena.step(30, until=lambda: arena.faults)
    assert said in arena.faults[0].message


def test_a_chatty_mod_leaves_room_in_the_log(play):
    arena = play("game.on('tick', function() for _ = 1, 900 do print('x') end end)")
    arena.step(7)
    lines = arena.result()["log"]
    assert len(lines) == limits.LOG_SHARE + 1 and "left out" in lines[-1]
