"""Words what `runtime/entry.lua` reports of a failure."""

import math
import re
from collections.abc import Sequence

from prismcade.core.content.files import size_text
from prismcade.core.errors import Fault, fault_from
from prismcade.core.modding.lua import crossing, limits
from prismcade.core.modding.lua.files import ModFiles
from prismcade.core.modding.lua.hints import advised

REASONS = {
    b"instructions": "It used up its budget of instructions. Is there a loop that never waits?",
    b"memory": f"It used up its {size_text(limits.MEMORY)} of memory.",
    b"strings": "It did too much work on long strings. Is there a loop that never waits?",
    b"slow": "Its instructions took far longer than Lua's should, and held up the game.",
    b"depth": "Its calls are nested too deeply. Does a function call itself without end?",
}
_PLACE = re.compile(r"((?:[^:\s]+:)??[^:\n]+):(\d+): ")
#: How many calls a long stack keeps at either end.
_INNERMOST, _OUTERMOST = 10, 6

Failure = tuple[bytes, bytes | None, int | None, bytes, bytes]
"""A reason, a file, a line, Lua's message and the calls."""


def fault_of(
    files: ModFiles, failure: Failure, raised: BaseException | None, calls: Sequence[str]
) -> Fault:
    """`raised` is what stopped the mod in Python, if anything did. `calls` are the game's."""
    reason, path, line, problem, stack = failure
    file, line = crossing.text(path or b""), max(line or 0, 0)
    message = REASONS.get(reason) or crossing.text(problem)
    if isinstance(raised, crossing.Overrun):
        message = str(raised)
    elif raised:
        message = fault_from(files.source.name, raised).message
    else:
        while place := _PLACE.match(message):
            # Lua puts the place first, and shortens a long one from the left.
            if named := files.opened(place[1]):
                file, line = named, int(place[2][:9])
            elif place[1] != "prismcade":
                break
            message = message[place.end() :]
        message = advised(message, calls)
    return Fault(files.source.name, file, line, message, _abridged(crossing.text(stack)))


def _abridged(stack: str) -> tuple[str, ...]:
    lines = stack.split("\n") if stack else []
    total = round(math.fsum(int(line) if line.isdecimal() else 1 for line in lines))
    if total <= _INNERMOST + _OUTERMOST + 1:
        return tuple(lines)
    places = [line for line in lines if not line.isdecimal()]
    inner, outer = places[:_INNERMOST], places[_INNERMOST:][-_OUTERMOST:]
    return (*inner, f"... {total - len(inner) - len(outer):,} more calls", *outer)
