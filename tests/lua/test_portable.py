"""What C leaves to each system is the same on all of them."""

import math
import random
import struct

import pytest

from prismcade import exact

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 5e-324, 1e308, 2.0**50, -(2.0**50), 2.0**50 - 1, 1e17]
SPECIAL += [math.inf, -math.inf, math.nan, *(n * math.pi / 4 for n in range(-9, 10))]
CALLS = {
    **{f"math.{name}(x)": getattr(exact, name) for name in ("sin", "cos", "tan", "asin", "acos")},
    "math.exp(x)": exact.exp,
    "math.log(x)": exact.log,
    "math.atan(x)": lambda x: exact.atan2(x, 1),
    "math.atan(x, 0.3)": lambda x: exact.atan2(x, 0.3),
    "math.atan2(-2, x)": lambda x: exact.atan2(-2, x),
    "math.pow(x, 1.7)": lambda x: exact.pow(x, 1.7),
    "x ^ 1.7": lambda x: exact.pow(x, 1.7),
    "x ^ 2": lambda x: exact.pow(x, 2),
    "x ^ -3": lambda x: exact.pow(x, -3),
    "1.1 ^ x": lambda x: exact.pow(1.1, x),
    "'1.1' ^ x": lambda x: exact.pow(1.1, x),
    "math.log(x, 7)": lambda x: exact.log(x) / exact.log(7),
}


def bits(number):
    return struct.pack("<d", number if number == number else math.nan).hex()


@pytest.mark.parametrize("call", CALLS)
def test_maths_has_the_bits_of_the_kernel(sandboxed, call):
    chance = random.Random(call)
    count = 6000 if call in ("math.sin(x)", "math.cos(x)") else 300
    scales = [1, 10, 1000, 1e-9, 1e9, 1e15]
    numbers = SPECIAL + [chance.uniform(-1, 1) * chance.choice(scales) for _ in range(count)]
    pairs = "".join(bits(x) + bits(CALLS[call](x)) for x in numbers)
    assert sandboxed(f"""local pairs = '{pairs}'
        local function bytes(at) return ('>i8'):pack(tonumber(pairs:sub(at, at + 15), 16)) end
        for at = 1, #pairs, 32 do
          local x = ('<d'):unpack(bytes(at))
          if ('<d'):pack({call}) ~= bytes(at + 16) then return x end
        end""", 10**8) == "true"  # fmt: skip


def test_the_logarithm_of_a_whole_power_is_whole(sandboxed):
    said = sandboxed("""for base, most in pairs { [2] = 1000, [10] = 22, [3] = 30, [5] = 20 } do
          for n = -most, most do assert(math.log(base ^ n, base) == n, n) end
        end
        return math.log(8, 2), math.log(1000, 10), math.log(0.001, 10), math.log(999, 10) < 3""")
    assert said == "true, 3.0, 3.0, -3.0, true"


@pytest.mark.parametrize("nan", ["0 / 0", "-(0 / 0)"])
@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("tostring(x)", "nan"),
        ("x .. '!' .. x", "nan!nan"),
        ("table.concat({ 1, x }, x)", "1nannan"),
        ("('%f %5.1e|%-4g|%G %s %q'):format(x, x, x, x, x, x)", "nan   nan|nan |NAN nan (0/0)"),
        ("string.upper(x) .. string.sub(x, 1) .. string.len(x) .. string.byte(x)", "NANnan3110"),
        ("('a'):gsub('a', { a = x }) .. ('a'):gsub('a', x)", "nannan"),
        ("('%x'):format((('i8'):unpack(('d'):pack(x))))", "7ff8000000000000"),
    ],
)
def test_nan_has_one_spelling(sandboxed, nan, code, text):
    assert sandboxed(f"local x = {nan} return {code}") == f'true, "{text}"'


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("('%a %A %8a %q'):format(1, 0.75, -2.5, 0.5)", "0x1p+0 0X1.8P-1 -0x1.4p+1 0x1p-1"),
        ("('%a %+a %+a'):format(0, 256, -1)", "0x0p+0 +0x1p+8 -0x1p+0"),
        ("#('lL'):pack(1 << 40, 1) .. ' ' .. ('!bl'):packsize()", "16 16"),
        ("(('\\201a\\233'):upper() .. ('\\201A'):lower()):gsub('.', string.byte)", "2016523320197"),
        ("#('%q'):format('\\129\\157') .. ''", "4"),
        ("tostring('B' < 'a' and 'z' < 'é')", "true"),
    ],
)
def test_text_does_not_follow_the_system_or_its_locale(sandboxed, code, text):
    assert sandboxed(f"return ({code})") == f'true, "{text}"'


def test_mod_check_warns_of_the_powers_that_the_compiler_rounds(cli, pack):
    main = """local x, half <const> = game.tick, 0.5
        local rounded = 2 ^ 0.5
        rounded = x ^ 3 + 2 ^ (1 / 12)
        rounded = 3 ^ half
        rounded = 1.2 ^ 5
        local exact = x ^ 0.5 + 1.1 ^ x + 2 ^ 53 + 2^-8 + 10 ^ 6 + 1.5 ^ 2 + math.pow(2, 0.5)
        exact = "2 ^ 0.5 \\" ^" .. '^' .. [==[ ]] ^
        ]==] -- 2 ^ 0.5
        --[[
        2 ^ 0.5 ]]"""
    report = cli("mod", "check", pack(main), "--seconds", 0.1, "--json").json
    assert not report["errors"]
    assert [it["line"] for it in report["warnings"] if "math.pow" in it["message"]] == [2, 3, 4, 5]
