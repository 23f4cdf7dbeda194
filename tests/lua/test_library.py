"""The functions that the sandbox replaces agree with Lua's own."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lupa import lua54

from prismcade.core.modding.lua import limits
from prismcade.core.modding.lua.sandbox import Sandbox

HARNESS = r"""
local function show(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for index = -4, 16 do parts[#parts + 1] = show(rawget(value, index)) end
  return "{" .. table.concat(parts, " ") .. "}"
end
function all(step)
  local found = {}
  for a, b, c in step do found[#found + 1] = show(a) .. show(b) .. show(c) end
  return table.concat(found, ";")
end
function proxy(t)
  return setmetatable({}, { __index = t, __newindex = t, __len = function() return #t end })
end
return function(code)
  local results = table.pack(pcall(assert(load(code))))
  for index = 1, results.n do results[index] = show(results[index]) end
  print(results[1] == "true" and table.concat(results, ", ") or "error")
end
"""


@pytest.fixture(scope="module")
def agree(tmp_path_factory):
    """Run a chunk in the sandbox and in plain Lua, compare, and return what it gave."""
    root = tmp_path_factory.mktemp("library")
    (root / "main.lua").write_text(HARNESS)
    printed = []
    nothing = SimpleNamespace(makers={}, name=lambda value: None)
    host = SimpleNamespace(handles=nothing, run=SimpleNamespace(tick=0))
    sandbox = Sandbox("mod", root, 1, {b"print": printed.append}, host)
    sandbox.refill(limits.LOADING)
    ours = sandbox.run(root / "main.lua")
    plain = lua54.LuaRuntime(encoding=None)
    plain.globals().print = lambda line: printed.append(line[:1000].decode("utf-8", "replace"))
    theirs = plain.execute(HARNESS.encode())

    def check(code):
        sandbox.refill(limits.LOADING)
        assert sandbox.begin(1, ours, [code]) is None
        theirs(code.encode())
        assert printed[-2] == printed[-1], code
        return printed[-1]

    return check


def quoted(text):
    return '"' + "".join(f"\\{byte:03}" for byte in text.encode()) + '"'


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join).map(quoted)


CLASSES = ["a", "b", ".", "%a", "%d", "%s", "%W", "%.", "[ab]", "[^a]", "[a-c%d]", "[]]", "\0", "é"]
ITEMS = [name + times for name in CLASSES for times in ("", "*", "+", "-", "?")]
GROUPS = ["(a*)", "(.-)", "(.)", "(%w+)", "((a)b?)", "()", "%1", "%b()", "%f[%w]", "%f[^a]"]
STRAYS = [*"()^$[]%*+-?", "%2", "%0", "%b", "%f", "[^", "[%", "%baa"]
NAMED = "setmetatable({}, { __tostring = function() return 'named' end })"
texts = joined([*"aaabb1 .()]^$%-", "\0", "é"], 10)
patterns = joined(ITEMS + GROUPS * 4 + ["^", "$"] * 4, 4) | joined(ITEMS[:9] + GROUPS + STRAYS, 5)
places = st.integers(-3, 9).map(str)
odd = st.sampled_from(["nil", "2.0", "'2'", "1.5", "{}", "math.maxinteger", "math.mininteger"])
lists = st.lists(st.integers(0, 9), max_size=7).map(lambda items: str(items)[1:-1])
subjects = st.sampled_from(["t", "proxy(t)"])
seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@settings(seeded, max_examples=600)
@given(texts, patterns, places | odd)
def test_find_match_and_gmatch(agree, text, pattern, start):
    for rest in ("", f", {start}"):
        agree(f"return string.find({text}, {pattern}{rest})")
        agree(f"return string.match({text}, {pattern}{rest})")
        agree(f"return all(string.gmatch({text}, {pattern}{rest}))")


@seeded
@given(joined(["a" * 9, "a", "b"], 9), joined(["a" * 9, "a", "b"], 4), places)
def test_plain_find(agree, text, wanted, start):
    agree(f"return string.find({text}, {wanted}, {start}, true)")


@settings(seeded, max_examples=400)
@given(
    texts,
    patterns,
    joined(["x", "%0", "%1", "%2", "%%", "%"], 3)
    | st.sampled_from(
        ["7", "nil", "{ a = 'A', b = false, [2] = 2.5, ['1'] = {} }", "function(a, b) return b end"]
    ),
    st.just("nil") | places,
)
def test_gsub(agree, text, pattern, replacement, most):
    agree(f"return string.gsub({text}, {pattern}, {replacement}, {most})")


@seeded
@given(
    joined(["%s", "%5s", "%.2s", "%d", "%%", "%5.1f", "%q", "%x", "%-3d", "a", "%"], 3),
    st.lists(st.sampled_from(["1", "2.5", "'ab'", "nil", "true", NAMED]), max_size=3),
)
def test_format(agree, form, values):
    agree(f"return string.format({', '.join([form, *values])})")


@seeded
@given(texts | st.just("12"), places | st.sampled_from(["nil", "2.0", "1.5"]), texts | odd)
def test_rep(agree, text, count, separator):
    agree(f"return string.rep({text}, {count}, {separator})")


@seeded
@given(lists, subjects, places | odd)
def test_insert_and_remove(agree, items, subject, place):
    for call in ("insert(S, 'x')", "insert(S, P, 'x')", "insert(S)", "remove(S)", "remove(S, P)"):
        call = call.replace("S", subject).replace("P", place)
        agree(f"local t = {{{items}}} return t, table.{call}")


@seeded
@given(lists, subjects, places, places, places)
def test_move_concat_and_unpack(agree, items, subject, first, last, place):
    start = f"local t, u = {{{items}}}, {{}}"
    agree(f"{start} table.move({subject}, {first}, {last}, {place}) return t")
    agree(f"{start} return t, table.move({subject}, {first}, {last}, {place}, u)")
    for rest in ("", f", {first}", f", {first}, {last}"):
        agree(f"{start} return table.concat({subject}, '-'{rest})")
        agree(f"{start} return table.unpack({subject}{rest})")


@seeded
@given(st.lists(st.integers(0, 9), max_size=16), subjects)
def test_sort_agrees_and_keeps_ties_in_order(agree, numbers, subject):
    start = f"local t = {{{str(numbers)[1:-1]}}}"
    agree(f"{start} table.sort({subject}) return t")
    agree(f"{start} table.sort({subject}, function(a, b) return a > b end) return t")
    stable = sorted(range(1, len(numbers) + 1), key=lambda place: numbers[place - 1])
    found = agree(f"""{start} local places = {{}}
        for place = 1, #t do places[place] = place end
        table.sort(places, function(a, b) return t[a] < t[b] or io and t[a] == t[b] and a < b end)
        return table.concat(places, ", ")""")
    assert found == f'true, "{str(stable)[1:-1]}"'


@seeded
@given(
    st.sets(st.sampled_from([*map(str, range(-1, 6)), "2.5", "'a'", "'b'", "''", "true", "false"])),
    st.sampled_from(["pairs(t)", "next, t"]),
    st.sampled_from(["", "t[key] = nil", "t[key] = nil next(t)", "for _ in next, t do end"]),
)
def test_pairs_and_next_visit_every_key_once(agree, keys, walk, meanwhile):
    agree(f"""local t, seen = {{ {" ".join(f"[{key}] = 1," for key in sorted(keys))} }}, {{}}
        for key in {walk} do seen[#seen + 1] = tostring(key) {meanwhile} end
        table.sort(seen)
        return seen, next(t) == nil""")


@seeded
@given(places | odd, places | odd)
def test_random_keeps_to_its_interval(agree, low, high):
    agree(f"""local n = math.random({low}, {high})
        return math.type(n), n >= {low} + 0 and n <= {high} + 0""")


@pytest.mark.parametrize(
    "code",
    [
        "return pcall(function(...) return ... end, 1, nil, 3)",
        "return pcall(error, { 1 })",
        "return pcall(error)",
        "return pcall(function() error('here') end)",
        "return pcall(setmetatable({}, { __call = function(_, x) return x end }), 4)",
        "return xpcall(error, function(problem) return problem .. '!' end, 'no', 0)",
        "return xpcall(math.max, error, 1, 2)",
        "local f = coroutine.wrap(function(a) return pcall(coroutine.yield, a) end)"
        " return f(1), f(2)",
        "local c = coroutine.create(error) return coroutine.resume(c, 5), coroutine.status(c)",
        "local c = coroutine.create(math.abs) coroutine.resume(c, 1) return coroutine.resume(c)",
        "local c = coroutine.create(coroutine.yield) coroutine.resume(c)"
        " return coroutine.close(c), coroutine.status(c)",
        "return coroutine.wrap(function() local c = coroutine.running()"
        " return select(2, pcall(coroutine.running)) == c, select(2, pcall(coroutine.status, c)),"
        " coroutine.isyieldable(), coroutine.resume(c) end)()",
        "return coroutine.wrap(function() local c = coroutine.running()"
        " return coroutine.wrap(coroutine.status)(c) end)()",
        "return coroutine.isyieldable(), select(2, coroutine.running())",
        "return pcall(coroutine.wrap(function() error({ 2 }) end))",
        "return load('return x', 'chunk', 't', { x = 3 })(), load('return all')() == all",
        "return load('return +', '=chunk')",
        "local parts = { 'return ', '7' }"
        " return load(function() return table.remove(parts, 1) end)()",
        "return tostring(nil), tostring(1e100), tostring(-0.0), tostring(2^53), tostring('a')",
        "return (tostring(setmetatable({}, { __name = 'Thing' })):gsub('0x%x+', ''))",
        "return setmetatable(setmetatable({}, { __metatable = 1 }), {})",
        "for k, v in pairs(setmetatable({}, { __pairs = function() return ipairs { 8 } end })) do"
        " return k, v end",
        "local step = pairs({}) return step({ a = 1 })",
        "function string.twice(s) return s .. s end return ('a'):twice()",
        "getmetatable('').__mod = string.format return '<%d>' % 3, '1' + 2",
        "return ('a'):rep(300):match(('a?'):rep(300))",
        "return #(' '):rep(1e5):match('^%s*'), #('x,'):rep(2000):gsub(',', ';')",
        "math.randomseed(5) local a = math.random() math.randomseed(5) return a == math.random()",
    ],
)
def test_calls_coroutines_and_loading(agree, code):
    agree(code)
