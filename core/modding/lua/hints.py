"""Adds advice to Lua's own error messages, for the slips of those who know other languages."""

import re
from collections.abc import Iterable

from prismcade.core.errors import nearest

_HABITS = {
    r"near '!'": "Lua writes ~= for != and `not` for !.",
    r"symbol near '[&|]'": "Lua writes `and` for && and `or` for ||.",
    r"symbol near '(//?|#)'": "A comment in Lua begins with --.",
    r"syntax error near '([-+*/%]|\.\.)'": "Lua has no += or ++: write x = x + 1.",
    r"'(then|do)' expected near '[{:]'": "Lua writes `if x then ... end` and `while x do ... end`.",
    r"'(then|do)' expected near '='": "Lua compares with ==.",
    r"index a nil value \(global 'self'\)": "Does the function take it, as in function(self)?",
    r"index a nil value \(global 'world'\)": "In Lua it is called `game`.",
}
_NIL_CALL = re.compile(r"call a nil value \(global '(\w+)'\)$")


def advised(message: str, calls: Iterable[str] = ()) -> str:
    """`calls` are the game's functions as a script writes them, such as `self:wait`."""
    for pattern, advice in _HABITS.items():
        if re.search(f"{pattern}$", message):
            return f"{message}. {advice}"
    if called := _NIL_CALL.search(message):
        written = {re.split("[:.]", call)[-1]: call for call in sorted(calls)}
        # A mod's own function is the likelier aim of a name that is only somewhat alike.
        if (name := nearest(called[1], written)) and sorted(name) == sorted(called[1]):
            return f"{message}. Did you mean {written[name]}?"
        return f"{message}. Is it misspelt, or a local that is defined further down?"
    return message
