"""Code with probes does what it does in plain Lua, down to the lines and names in its errors."""

import random
from pathlib import Path

import pytest
from lupa import lua54

from prismcade.core.modding.lua import bytecode

PRELUDE = """local log = {}
local function note(...) log[#log + 1] = select('#', ...) return ... end
local meta = {}
for _, name in ipairs { 'concat', 'pow', 'lt', 'le', 'eq', 'add', 'index', 'call' } do
  meta['__' .. name] = function() log[#log + 1] = name return #log % 3 end
end
local a, b, s, t, o = 2, 3, 'k', { 1, 2, k = 3 }, setmetatable({}, meta)
local long = 'a string too long for Lua to keep only one copy of it'
"""
ATOMS = ["a", "b", "a", "b", "1", "2", "s", "t", "o", "o", "long", "t.k", "nothing", "(...)"]
ATOMS += ["'a string too long for Lua to keep only one copy of it'"]
EXPRESSIONS = [
    f"(E {sign} E)" for sign in ("..", "==", "~=", "<", ">=", "+", "and", "or", ".. s ..")
]
EXPRESSIONS += ["t[E]", "o[E]", "note(E, ...)", "(not E)", "(\nE)", "({ [E] = E, ... })[1]"]
EXPRESSIONS += ["(o ^ E)", "(a ^ 3 // 1)", "(a ^ #t)", "(function(...) return note(E) end)(E)"]
STATEMENTS = ["note(E)", "t[E] = E", "t[E], a = E, E", "local b = E", "o.__call = note", "B B"]
STATEMENTS += ["if E then B else B end", "for n = 1, 2 do B end", "for _ = E, 2 do B end"]
STATEMENTS += ["for _, a in ipairs { E, 1 } do B if E then break end end", "repeat B until E or 1"]
STATEMENTS += ["do local up = E note(function() return up end) B end", "\n" * 130 + "B"]


def program(chance):
    def fill(shape, depth):
        return "".join(part(letter, depth - 1) for letter in shape)

    def part(letter, depth):
        if letter == "E":
            more = depth > 0 and chance.random() < 0.6
            return fill(chance.choice(EXPRESSIONS), depth) if more else chance.choice(ATOMS)
        if letter == "B":
            return fill(chance.choice(STATEMENTS if depth > 0 else STATEMENTS[:4]), depth) + ";\n"
        return letter

    tries = (f"note(pcall(function(...)\n{fill('BBB', 4)} end, 1, 2))" for _ in range(3))
    tries = (f"log[#log + 1] = tostring(select(2, {it}) or '')\n" for it in tries)
    return f"{PRELUDE}{''.join(tries)} return table.concat(log, ' ')"


def test_random_programs(sandboxed, plain):
    chance = random.Random(1)
    results = []
    for _ in range(300):
        code = program(chance)
        results.append(sandboxed(code))
        assert results[-1] == plain(code), code
    assert all(it.startswith("true") for it in results)
    assert all(any(word in it for it in results) for word in ("upvalue 't'", "global", "pow", "lt"))


@pytest.mark.parametrize(
    "code",
    [
        "local t, k = {}, 'k'\nt.inner[k] = 1",
        "local k\nlocal t = { [k] = 1 }",
        "local x\nreturn 'a' ..\n x",
        "local t = {}\nreturn t.size ^ 3",
        "local function f(n) if n == 0 then return 'end' end return f(n - 1) end return f(5e4)",
        "local n = 0 ::again:: n = n + 1 if n < 9 and tostring(n) ~= '5' then goto again end"
        " return n",
        f"local t = {{ {'m' * 50} = function(_, x) return x end }} return t:{'m' * 50}(4)",
        "local t = {" + " ".join(f"k{n} = {n}.5," for n in range(300)) + "}"
        " t.__call, t.last = {}, type return t:last(), t.k299 ^ 1.0, t.nothing.more",
    ],
)
def test_errors_jumps_and_many_constants(sandboxed, plain, code):
    assert sandboxed(code) == plain(code)


def test_a_tail_call_to_the_library_is_blamed_on_its_line(play):
    arena = play(
        """local function whole(x)
          return math.floor(x)
        end
        print(pcall(whole))
        whole({})""",
        faults=True,
    )
    assert arena.result()["log"][0].startswith("false\tmain.lua:2: bad argument #1 to 'floor'")
    assert arena.faults[0].line == 2


def test_a_function_with_no_room_for_probes_is_refused(sandboxed):
    said = sandboxed("return load('print(' .. ('1, '):rep(251) .. '1)')")
    assert "too many variables" in said


def test_bytecode_that_is_read_and_written_means_the_same():
    lua = lua54.LuaRuntime(encoding=None)
    stripped = lua.eval("function(code) return string.dump(assert(load(code)), true) end")
    dump = lua.eval("function(code) return string.dump(assert(load(code))) end")
    for path in (Path(bytecode.__file__).parent / "runtime").glob("*.lua"):
        read = bytecode.read(dump(path.read_bytes()))
        assert bytecode.read(written := bytecode.write(read)) == read
        assert stripped(written) == stripped(path.read_bytes())


def test_classes_that_copy_their_metamethods_still_work(sandboxed):
    said = sandboxed("""local Base = {}
        Base.__index = Base
        function Base:__call(x) return setmetatable({ x = x }, self) end
        function Base:extend()
          local class = {}
          for key, value in pairs(self) do class[key] = value end
          class.__index = class
          return setmetatable(class, self)
        end
        local Point = Base:extend():extend()
        local point = Point(3)
        function Point:__call() return self.x * 2 end
        return point(), rawget(Base, '__' .. 'call') == Base.__call""")
    assert said == "true, 6, true"
