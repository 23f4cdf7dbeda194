"""Compiles every Lua file of a pack, and runs none."""

import re
from collections.abc import Iterator

from prismcade.core.content.files import FileError
from prismcade.core.errors import Fault
from prismcade.core.modding.lua.files import read_code
from prismcade.core.modding.lua.folding import folded_powers
from prismcade.core.modding.lua.hints import advised
from prismcade.core.modding.packs.pack import Pack

_COMPILE = b"""return function(code)
  local chunk, problem = load(code, '=', 't')
  return chunk and string.dump(chunk), problem
end"""
_FOLDED = (
    "Lua works out a ^ between constants as it loads, and may round it differently on another "
    "system, where a replay would then diverge. Write math.pow(a, b)."
)


def syntax_errors(pack: Pack) -> Iterator[Fault]:
    return (result for _, result in _compiled(pack) if isinstance(result, Fault))


def inexact_powers(pack: Pack) -> Iterator[Fault]:
    for path, result in _compiled(pack):
        for line in () if isinstance(result, Fault) else folded_powers(*result):
            yield Fault(pack.id, path, line, _FOLDED)


def _compiled(pack: Pack) -> Iterator[tuple[str, Fault | tuple[bytes, bytes]]]:
    """Each file's path, with its code and bytecode or with what is wrong with it."""
    paths = [path for name, path in pack.files.items() if name.lower().endswith(".lua")]
    if not paths:
        return
    from lupa import lua54

    build = lua54.LuaRuntime(encoding=None).execute(_COMPILE)
    for path in paths:
        try:
            code = read_code(path).encode()
        except FileError as error:
            yield str(path), Fault(pack.id, str(path), error.line, error.reason)
            continue
        dump, problem = build(code)
        if dump:
            yield str(path), (code, dump)
        elif found := re.fullmatch(r"(?s)(?::(\d+): )?(.+)", problem.decode("utf-8", "replace")):
            yield str(path), Fault(pack.id, str(path), int(found[1] or 0), advised(found[2]))
