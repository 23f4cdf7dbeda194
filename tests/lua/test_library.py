"""The functions that the sandbox replaces agree with Lua's own."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lupa import lua54

#: Windows prints an address without `0x`.
ADDRESS = re.compile(r"\b(table|function|thread|Thing): (0x)?[0-9a-fA-F]+")


@pytest.fixture(scope="module")
def agree(sandboxed, plain):
    """Run a chunk in the sandbox and in plain Lua, compare, and return what it gave."""

    def check(code):
        ours, theirs = (
            "error" if said.startswith("false") else ADDRESS.sub(r"\1", said)
            for said in (sandboxed(code), plain(code))
        )
        assert ours == theirs, code
        return ours

    return check


def quoted(text):
    return '"' + "".join(f"\\{byte:03}" for byte in text.encode()) + '"'


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join).map(quoted)


CLASSES = ["a", "b", ".", "%a", "%d", "%s", "%W", "%.", "[ab]", "[^a]", "[a-c%d]", "[]]", "\0", "é"]
ITEMS = [name + times for name in CLASSES for times in ("", "*", "+", "-", "?")]
GROUPS = ["(a*)", "(.-)", "(.)", "(%w+)", "((a)b?)", "()", "%1", "%b()", "%f[%w]", "%f[^a]"]
STRAYS = [*"()^$[]%*+-?", "%2", "%0", "%b", "%f", "[^", "[%", "%baa"]
HEXADECIMAL = b"0123456789abcdefABCDEF"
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


def library_functions():
    lua = lua54.LuaRuntime(encoding="latin-1")
    absent = {"dofile", "loadfile", "require", "warn", "string.dump"}
    different = {"collectgarbage", "pairs", "print", "math.random", "math.randomseed"}
    names = {
        f"{home}.{name}".removeprefix("_G.")
        for home in ("_G", "coroutine", "math", "string", "table", "utf8")
        for name, value in lua.eval(home).items()
        if lua54.lua_type(value) == "function"
    }
    return sorted(names - absent - different - {"coroutine.yield"})


VALUES = ["nil", "false", "0", "2", "-1", "1.5", "'2'", "'aé b'", "''", "{ 3, 1, 2 }", "type"]
FEWER = ["nil", "1", "-2", "1.5", "'a'"]


@pytest.mark.parametrize("name", library_functions())
def test_every_function_takes_and_refuses_what_luas_own_does(sandboxed, plain, name):
    def outcome(said):
        """Of an error, only the argument that it blames. Of a float, all but the last digits."""
        if said.startswith("false") or re.search("bad argument|attempt to", said):
            return said.startswith("true"), re.findall(r"bad argument #\d", said)[:blames]
        said = re.sub(r"-?nan(\(ind\))?", "nan", said)
        return re.sub(r"\d\.\d{12,}", lambda it: f"{float(it[0]):.11f}", ADDRESS.sub(r"\1", said))

    blames = name != "table.unpack"
    threes = itertools.product(["'aé b'", "{ 3, 1, 2 }"], FEWER, FEWER)
    for arguments in [(), *zip(VALUES), *itertools.product(VALUES, VALUES), *threes]:
        code = f"return {name}({', '.join(arguments)})"
        if name in ("string.lower", "string.upper"):  # Lua's own follow the locale.
            code = code.replace("é", "E")
        assert outcome(sandboxed(code)) == outcome(plain(code)), code


@pytest.mark.parametrize("letter", "acdglpsuwxACDGLPSUWX")
def test_classes_are_those_of_ascii(sandboxed, letter):
    def holds(it):
        graphic = b"!" <= it <= b"~"
        tests = {"a": it.isalpha(), "d": it.isdigit(), "l": it.islower(), "u": it.isupper()}
        tests |= {"s": it.isspace(), "w": it.isalnum(), "g": graphic, "x": it in HEXADECIMAL}
        tests |= {"c": it < b" " or it == b"\x7f", "p": graphic and not it.isalnum()}
        return tests[letter.lower()] == letter.islower()

    marks = "".join("01"[holds(bytes([code]))] for code in range(256))
    for pattern in (f"%{letter}", f"[%{letter}]", f"[^%{letter.swapcase()}]"):
        found = sandboxed(f"""local marks = ''
            for code = 0, 255 do marks = marks .. (string.char(code):find('{pattern}') or 0) end
            return marks""")
        assert found == f'true, "{marks}"'


@seeded
@given(joined(["%a", "%S", "%d", "-", "a", "z", "^", "%", "]", "%]", "!", "%-"], 5))
def test_sets(agree, items):
    agree(f"return ('az-^%]! 1mA,'):gsub('[' .. {items} .. ']', '')")


@pytest.mark.parametrize("items", ["n * 7919 % 100003", "math.random()"])
@pytest.mark.parametrize("order", ["", ", function(a, b) return a < b end"])
def test_a_sort_of_50_000_fits_in_a_tick(sandboxed, items, order):
    sandboxed(f"rows = {{}} for n = 1, 50000 do rows[n] = {items} end", 10**8)
    assert sandboxed(f"table.sort(rows{order})") == "true"
    assert sandboxed("for n = 2, 50000 do assert(rows[n - 1] <= rows[n]) end") == "true"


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
        "return tostring(setmetatable({}, { __name = 'Thing' }))",
        "return setmetatable(setmetatable({}, { __metatable = 1 }), {})",
        "for k, v in pairs(setmetatable({}, { __pairs = function() return ipairs { 8 } end })) do"
        " return k, v end",
        "local step = pairs({}) return step({ a = 1 })",
        "function string.twice(s) return s .. s end return ('a'):twice()",
        "getmetatable('').__mod = string.format return '<%d>' % 3, '1' + 2",
        "return ('a'):rep(300):match(('a?'):rep(300))",
        "return #(' '):rep(1e5):match('^%s*'), #('x,'):rep(2000):gsub(',', ';')",
        "return math.randomseed(42), select(2, math.randomseed(1, 2)),"
        " select('#', math.randomseed())",
        "math.randomseed(1, 2) local a = math.random(0) math.randomseed(1, 3)"
        " return a == math.random(0)",
        "return pcall(next, { a = 1, c = 2 }, 'b')",
        "return next({}, 0 / 0)",
        "table.sort({ 3, 1, 4, 1, 5, 9, 2, 6 }, function() return true end)",
        "table.sort({ 1, 1, 1, 1 }, function(a, b) return a <= b end)",
        "table.sort({ 1, 'a', 2 })",
        "table.insert(setmetatable({}, { __len = function() return 1.5 end }), 'x')",
        "local t = setmetatable({}, { __len = function() return '2' end })"
        " table.insert(t, 'x') return t",
        "table.move({}, 1, 3, math.maxinteger)",
        "local c = coroutine.create(error) coroutine.resume(c, 5)"
        " return select(2, coroutine.close(c)), coroutine.close(c)",
        "return load('return 1', 'chunk', 'b')",
        "return '10' + 1, '3' * '4', -'2', '7' // 2, '7' % 4, '2' ^ 3, '1' / 2, 2 ^ '-1'",
        "return '1' + setmetatable({}, { __add = function() return 'added' end })",
        "return string.unpack('<i2 z s1 d', string.pack('<i2 z s1 d', -2, 'ab', 'c', 0.5))",
        "return all(utf8.codes('aé€')), utf8.codepoint('aé€', 1, -1)",
        "return all(utf8.codes('a\\255'))",
        "return ('%q'):format('a\\0001\\0\\r\\n\\127\\\\\\34é'), ('%q'):format(1 / 0)",
        "math.randomseed(5) local a = math.random() math.randomseed(5) return a == math.random()",
    ],
)
def test_calls_coroutines_and_loading(agree, code):
    agree(code)
