"""Whatever a mod does, the game ends normally, names it, and another mod still works.

Each group runs in a child process under a cap on time and memory, since a failure here is a hang
or a crash. Every case is a mod of its own, and acts in the run's second tick.
"""

import json
import os
import subprocess
import sys

import pytest

CAPPED = """
import contextlib, sys
with contextlib.suppress(ImportError, ValueError):
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
from prismcade.core.commands.app import run
sys.exit(run(sys.argv[1:]))
"""
WITNESS = """
    game.on("tick", function() game.score = game.score + 1 end)
    game.on("end", function()
      print("witness", ("a b"):upper(), _G.leak, game.player.state.leak)
    end)
"""
MODE = '[mode.field]\n[character.hero]\nappears = { mode = "field" }'

BUDGET, MEMORY, DEPTH, STRINGS = "budget of instructions", "32 MB", "too deeply", "long strings"
#: Which of the two stops such a mod depends on the machine. `test_watchdog.py` has a fake one.
SLOW = "far longer|" + BUDGET
RING = "__call must be a function"
#: For code that must run to its end with no fault.
HARMLESS = None

FOREVER = "function() while true do end end"
FILL = "local hoard = require('fill') "
FILL_FILE = "local t = {} for n = 1, 330 do t[n] = ('x'):rep(1000):rep(100) end return t"
ENDLESS = "setmetatable({}, { __len = function() return 1 << 60 end, __index = rawlen })"
HOLED = "local t = { " + ", ".join(f"[{2**n}] = 1" for n in range(50)) + " } "
LONG = (
    "local a = (' '):rep(1000):rep(4000) .. 1"
    " local b, zeros, t = a:sub(1, -2) .. 1, ('\\0'):rep(1e6), { [a] = 1 }"
)

CASES = {
    "reaching Python and the system": {
        "assert(not (python or io or os or debug or package or dofile or loadfile))": HARMLESS,
        "assert(not (string.dump or ('').dump or load('return python or os')()))": HARMLESS,
        "assert(not load('\\27LuaT', 'bytecode', 'b'))": HARMLESS,
        "assert(getmetatable(game) == false and getmetatable(game.player) == false)": HARMLESS,
        "local _ = game.spawn.__globals__": "attempt to index a function",
        "local _ = game.player._run": "has no '_run'",
        "local _ = game.player.__class__": "has no '__class__'",
        "local _ = game.mode.provenance": "has no 'provenance'",
        "game.player._f = 1": "has no '_f'",
        "setmetatable(game, {})": "protected metatable",
        "require('os').exit()": "not found",
        "_G.leak, game.player.state.leak, string.upper = 1, 1, nil": HARMLESS,
    },
    "values that cross": {
        "print('\\255\\254', game.player:matches('\\200')) game.notice('\\192')": HARMLESS,
        "error('\\255 bad bytes')": "bad bytes",
        "local _ = game.player['\\255']": "has no",
        "assert(math.type(game.player.id) == 'integer')"
        " assert(type(game.pool('x')) == 'table')": HARMLESS,
        "game.log(coroutine.create(print))": "cannot be given to the game",
        "game.player.x = math.maxinteger": "finite number",
        "game.player:modify('speed', 1e308, 1e308)": "finite number",
        "game.spawn('imp', 0, 0, { [{}] = 1 })": "tables as its keys",
        "local ok, problem = pcall(game.spawn, 'nothing', 0, 0)"
        " assert(not ok and type(problem) == 'string')": HARMLESS,
        "local t = {} t.t = t game.ask('?', t)": "contain itself",
        "local t = {} for _ = 1, 7 do t = { t, t, t, t, t, t } end game.ask('?', t)": "too large",
        "game.notice(('x'):rep(1e6))": "too long",
    },
    "the strings' metatable": {
        "assert(getmetatable('').__index == string)"
        " assert(not rawget(getmetatable(''), '__add'))": HARMLESS,
        f"getmetatable('').__index = {FOREVER} print(('a'):len())": BUDGET,
        f"getmetatable('').__index = {FOREVER} error('still described')": "still described",
        "getmetatable('').__close = string.upper": "can only give strings",
        f"getmetatable('').__tostring = {FOREVER}": "can only give strings",
        "for name in pairs(string) do string[name] = nil end table.concat = nil"
        " print(game.player, 1)": HARMLESS,
    },
    "memory": {
        "local s = 'x' while true do s = s .. s end": MEMORY,
        "local s = 'x' while true do pcall(function() s = s .. s end) end": MEMORY,
        "local _ = ('x'):rep(1 << 40)": MEMORY,
        "local _ = string.pack('c2000000000', '')": MEMORY,
        "local function f() return 1 + f() end f()": BUDGET + "|" + DEPTH,
        # Strings and tables are handed to it, as results and as arguments, with no room left.
        FILL + "while true do hoard = { hoard, game.find(), game.mode.name:rep(200) } end": MEMORY,
        # The budget pays for 500 refused calls, so each round must keep enough to fill the rest.
        FILL + "while true do"
        " hoard = { hoard, ('z'):rep(2000), pcall(game.spawn, ('x'):rep(900), 0, 0) } end": MEMORY,
        FILL + "game.on('attack', function(event) hoard = { hoard, event, ('y'):rep(500) } end)"
        " while true do game.hurt(game.player, 0) end": MEMORY,
    },
    "functions from dead coroutines": {
        "for _ = 1, 20 do coroutine.wrap(function() game.after(0.02, function() game.count() end)"
        " game.on('tick', function() game.count() end) coroutine.yield() end)() end"
        " for _ = 1, 40 do local _ = ('x'):rep(1000):rep(1000) end": HARMLESS,
        "local me = coroutine.running() game.after(0, function()"
        " assert(not coroutine.resume(me)) end) game.wait(0.05)": HARMLESS,
    },
    "loops and coroutines": {
        "while true do end": BUDGET,
        "::again:: goto again": BUDGET,
        "local function f() return f() end f()": BUDGET,
        f"coroutine.wrap({FOREVER})()": BUDGET,
        "while true do coroutine.wrap(function() end)() end": BUDGET,
        "local function fork() coroutine.wrap(fork)() coroutine.wrap(fork)() end fork()": DEPTH,
        "load('while true do end')()": BUDGET,
        "load(function() return ' ' end)": BUDGET,
        "while true do game.count() end": BUDGET,
        "while true do game.player:together() end": BUDGET + "|never waits",
        "local function f(me) me:together(f, f) end f(game.player)": "RecursionError|" + DEPTH,
        "game.on('attack', function() game.hurt(game.player, 0) end)"
        " game.hurt(game.player, 0)": "set each other off",
    },
    "catching the budget's error": {
        f"while true do pcall({FOREVER}) end": BUDGET,
        f"pcall({FOREVER}) game.score = -99": BUDGET,
        f"while true do coroutine.resume(coroutine.create({FOREVER})) end": BUDGET,
        f"xpcall({FOREVER}, {FOREVER})": BUDGET,
        f"xpcall(error, {FOREVER})": BUDGET,
        f"load({FOREVER}) game.score = -99": BUDGET,
        f"error(setmetatable({{}}, {{ __tostring = {FOREVER} }}))": "error with a table",
        f"setmetatable({{}}, {{ __gc = {FOREVER} }})": "__gc and __close",
        f"setmetatable({{}}, {{ __close = {FOREVER} }})": "__gc and __close",
        f"local m = {{}} local t = setmetatable({{}}, m) m.__close = {FOREVER}"
        " local _ <close> = t": BUDGET,
        f"local m = {{}} local t = setmetatable({{}}, m) m.__close = {FOREVER}"
        " local c = coroutine.create(function() local _ <close> = t error('x') end)"
        " coroutine.resume(c) coroutine.close(c)": HARMLESS,
        "local function f() while true do pcall(f) end end f()": DEPTH,
        "local t = setmetatable({}, { __index = function(t, k) return t[k + 1] end })"
        " while true do pcall(function() return t[1] end) end": DEPTH,
    },
    "a ring of __call": {
        "local t = {} setmetatable(t, { __call = t })()": RING,
        **{
            f"local m = {{}} local t = setmetatable({{}}, m) {store} t()": RING
            for store in (
                "m.__call = t",
                "m['__' .. 'call'] = t",
                "m['\\95_call'], m.other = t, 1",
                "rawset(m, '__call', t)",
                "m.__call = print m.__call = t",
                "setmetatable({}, { __newindex = m }).__call = t",
                "do local _ENV = m __call = t end",
                "load('__call = ...', '=chunk', 't', m)(t)",
                "local n = {} m.__call = setmetatable({}, n) n.__call = t",
            )
        },
        "local m = {} local t = setmetatable({}, m) m.__call = function() return 7 end"
        " local notes = { __call = {} } notes.__call = { notes } assert(t() == 7)": HARMLESS,
        "getmetatable(setmetatable({}, {}))['__' .. 'mode'] = 'k'": "weak tables",
    },
    "patterns": {
        "local _ = ('a'):rep(40):match(('a*'):rep(20) .. 'b')": BUDGET,
        "local _ = ('x' .. (' '):rep(2e5) .. 'x'):match('^%s*(.-)%s*$')": BUDGET,
        "local _ = ('('):rep(1e5):find('%b()')": BUDGET,
        "local _ = ('a'):rep(1e5):gsub('.-b', '')": BUDGET,
        "for _ in ('a'):rep(1e5):gmatch('a*b') do end": BUDGET,
        "local _ = ('a'):rep(4e6):find(('a'):rep(2e6) .. 'b', 1, true)": BUDGET,
        "local _ = ('a'):rep(4e6):find('[' .. ('b'):rep(1e5) .. 'a]*c')": "too complex",
        "local step = ('a'):rep(300):gmatch(('a?'):rep(300))"
        " for _ = 1, 9 do pcall(step) end": HARMLESS,
    },
    "huge ranges": {
        "assert((''):rep(math.maxinteger) == '')": HARMLESS,
        "local _ = (''):rep(math.maxinteger, ',')": MEMORY,
        "table.move({}, 1, math.maxinteger - 1, 2)": BUDGET,
        "table.move({}, math.mininteger, math.maxinteger, 1)": "too many elements",
        "table.unpack({}, 1, 1 << 40)": BUDGET,
        f"table.concat({ENDLESS})": BUDGET,
        f"table.insert({ENDLESS}, 1, 1)": BUDGET,
        f"table.remove({ENDLESS}, 1)": BUDGET,
        f"table.sort({ENDLESS})": BUDGET,
        HOLED + "table.insert(t, 1, 1)": BUDGET,
        "local t = table.pack(('x'):rep(2e5):byte(1, -1)) while true do next(t) end": BUDGET,
    },
    "single operations on huge strings": {
        f"{LONG} while true do local _ = {operation} end": STRINGS
        for operation in (
            "a .. 'y'",
            "setmetatable({}, { __concat = rawequal }) .. a .. b",
            "a == b",
            "a < b",
            "zeros <= zeros",
            "t[b]",
            "{ [b] = 1 }",
            "rawequal(a, b)",
            "rawget(t, b)",
            "rawset(t, b, 1)",
            "tonumber(a)",
            "a + 1",
            "0 for _ = a, 0 do end",
            "math.floor(a)",
            "math.sin(a)",
            "math.max(a, b)",
            "select(a)",
            "('x'):sub(a)",
            "a:sub(2)",
            "a:upper()",
            "a:reverse()",
            "('%d'):format(a)",
            "utf8.len(a)",
            "utf8.offset(a, 4e6)",
            "pcall(error, a)",
            "pcall(error, 'x', a)",
            "ipairs(t)(t, a)",
            "0 for _ in ipairs(t), t, a do end",
            "table.sort { a, b }",
        )
    },
    "huge lists of values": {
        "local function f(...) while true do rawlen('', ...) end end"
        " f(('x'):rep(2e5):byte(1, -1))": BUDGET,
        "local s = ('x'):rep(2e5) while true do s:byte(1, -1) end": BUDGET,
        "local s = ('x'):rep(2e5) while true do utf8.codepoint(s, 1, -1) end": BUDGET,
        "local s = ('a = b[c] .. d '):rep(500) while true do load(s) end": BUDGET,
        "while true do table.sort { 3, 1, 2, 5, 4, 9, 8, 7 } end": BUDGET,
        f"table.sort({{ 1, 2 }}, {FOREVER})": BUDGET,
    },
    "instructions that are slow inside Lua": {
        "local t = {} for n = 1, 1e6 do t[1 + n * 2 ^ -50] = n end": SLOW,
        "local t = {} for _ = 1, 1990 do t = setmetatable({}, { __index = t }) end"
        " while true do local _ = t.x, t.y, t.z, game.player.x end": SLOW,
        "local function f(n) if n > 0 then return 1, f(n - 1) end end"
        " while true do f(5e4) end": SLOW,
        "local t = {} for n = 1, 1e5 do t[n] = n end for n = 1, 1e5 do t[n] = nil end"
        " while true do next(t) end": SLOW,
        "local a = 0 / 0 while true do local _ = a .. a .. a .. a .. a .. a end": BUDGET,
    },
    "what Python allocates": {
        "for _ = 1, 3 do game.player:ring('bullet', 9000) end": "spawned more than 25,000",
        "while true do pcall(game.player.ring, game.player, 'bullet', 500) end": "spawned more",
        "game.player:ring('bullet', 1e9)": "at most 10,000",
        "while true do pcall(print, 'spam') end": "printed more than 1,000",
        "for _ = 1, 999 do game.ask('?', { 'Yes' }) end": "more than 300 questions",
        "local function f() game.ask('?', { 'Yes' }, f) end f()": "more than 300 questions",
        "for _ = 1, 999 do game.on('end', print) end": "more than 500 listeners",
    },
}


@pytest.mark.parametrize("group", CASES)
def test_the_game_outlives(group, pack):
    cases = {f"mod{number}": case for number, case in enumerate(CASES[group].items())}
    mods = [pack(WITNESS, name="witness", toml=MODE)]
    for name, (code, _) in cases.items():
        main = f"game.after(2 / 60, function()\n{code}\nprint('{name} ended') end)"
        mods.append(pack(main, name=name, files={"fill.lua": FILL_FILE}))
    call = ["sim", "witness:field", "--seconds", "0.2", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *call, *(f"--mod={mod}" for mod in mods)],
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == any(said for _, said in cases.values()), done.stderr
    result = json.loads(done.stdout)
    assert (result["ticks"], result["score"]) == (12, 12)
    assert result["log"][-1] == "witness\tA B\tnil\tnil"
    faults = {fault["source"]: fault for fault in result["faults"]}
    for name, (code, said) in cases.items():
        if said is HARMLESS:
            assert name not in faults and f"{name} ended" in result["log"], (code, faults.get(name))
        else:
            fault = faults.get(name, {"file": "", "line": 0, "message": ""})
            assert any(part in fault["message"] for part in said.split("|")), (code, fault)
            assert (fault["file"], fault["line"]) == ("main.lua", 2), (code, fault)
