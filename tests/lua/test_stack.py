import pytest

from prismcade.core.errors import in_full

CALLS = """
local function inner(thing) return thing.x end
local function outer() return (inner(nil)) end
"""


def lines(fault):
    return [int(it.removeprefix("main.lua:")) for it in fault.stack]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("game.on('start', function() outer() end)", [1, 2, 3]),
        ("game.after(0, function()\ngame.wait()\nouter() end)", [1, 2, 5]),
        ("local go = coroutine.wrap(function()\nouter() end)\ngo()", [1, 2, 4, 5]),
        ("local f = coroutine.wrap(outer)\nlocal g = coroutine.wrap(function() f() end)\ng()",
         [1, 2, 4, 5]),
        ("local go = coroutine.wrap(outer)\npcall(go)\ngo()", [5]),
        ("pcall(outer)\ngame.spawn('nothing', 0, 0)", [4]),
        ("local function big() ('x'):rep(1e9) end\npcall(function()\nbig() end)", [3, 5, 4]),
        ("local function part()\ngame.wait() outer() end\nlocal imp = game.spawn('imp', 0, 0)\n"
         "imp:together(function() imp:wait(9) end, part)", [1, 2, 4, 6]),
        ("game.after(0, outer)\ngame.wait(9)", [1, 2]),
    ],
)  # fmt: skip
def test_a_fault_has_a_line_for_each_call(play, rest, expected):
    arena = play(CALLS + rest, faults=True)
    arena.step(seconds=0.2)
    [fault] = arena.faults
    assert lines(fault) == expected


def test_the_stack_goes_through_files_that_are_being_required(play):
    files = {"a.lua": "local b\nb = require('b')", "b.lua": "error('no')"}
    [fault] = play("require('a')", files=files, faults=True).faults
    assert fault.stack == ("b.lua:1", "a.lua:2", "main.lua:1")


@pytest.mark.parametrize("depth", [100, 5000, 10**9])
def test_a_deep_recursion_is_abridged(play, depth):
    main = f"local function f(n)\nreturn 1 + (n > 0 and f(n - 1) or nil) end\nf({depth})"
    [fault] = play(main, faults=True).faults
    assert len(fault.stack) == 17 and fault.stack[-2:] == ("main.lua:2", "main.lua:3")
    assert fault.stack[10].endswith(" more calls")
    assert depth > 5000 or fault.stack[10] == f"... {depth + 2 - 16:,} more calls"


def test_commands_print_the_stack(cli, pack):
    demo = pack(CALLS + "game.on('start', function() outer() end)", manifest="games = ['neo']")
    stack = "\n  at main.lua:1\n  at main.lua:2\n  at main.lua:3\n"
    played = cli("sim", "neo", "--seconds", 0.1, "--mod", demo, "--json")
    assert stack in played.err and len(played.json["faults"][0]["stack"]) == 3
    assert stack in cli("mod", "check", demo, "--seconds", 0.1).err


def test_a_failing_test_shows_it_too(play):
    with pytest.raises(pytest.fail.Exception, match=r"at main\.lua:3"):
        play(CALLS + "outer()")
    with pytest.raises(pytest.fail.Exception, match=r"at main\.lua:4"):
        play(CALLS + "game.wait()\nouter()").step(seconds=0.1)


def test_a_stack_of_one_call_is_not_said_twice(play):
    [fault] = play("error('no')", faults=True).faults
    assert in_full(fault) == "demo: main.lua:1: no"
