"""Finds the powers that Lua's compiler works out itself, with the system's library, before any
probe can be put in."""

import re
from collections import Counter

from prismcade.core.modding.lua import bytecode
from prismcade.core.modding.lua.probes import is_power

#: Passes over strings, comments, the powers that need no rounding, names and numbers.
_TOKENS = re.compile(
    rb"""
    (?:--)? \[(?P<level>=*)\[ .*? \](?P=level)\] | --[^\r\n]*
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | (?: 2\ *\^\ *-?\d+ | (?:10|\d)\ *\^\ *(?:1[0-5]|\d) | \^\ *2(?:\.0*)? ) (?![\w.] | \s*\^)
    | [\w.]+ | (?P<power> \^ )
    """,
    re.VERBOSE | re.DOTALL,
)


def folded_powers(code: bytes, dump: bytes) -> list[int]:
    """The lines with a `^` that left no instruction, and whose result may need rounding."""
    written, line, seen = Counter[int](), 1, 0
    for token in _TOKENS.finditer(code):
        if token["power"]:
            line, seen = line + code.count(b"\n", seen, token.start()), token.start()
            written[line] += 1
    functions = [bytecode.read(dump)]
    for function in functions:
        functions += function.children
        pairs = zip(function.code, function.lines, strict=True)
        written.subtract(line for word, line in pairs if is_power(word, function))
    return sorted(+written)
