"""Compiles every Lua file of a pack, and runs none."""

import re
from collections.abc import Iterator

from prismcade.core.content.files import FileError
from prismcade.core.errors import Fault
from prismcade.core.modding.lua.files import ModFiles
from prismcade.core.modding.lua.hints import advised
from prismcade.core.modding.packs.pack import Pack

_COMPILE = b"return function(code) return select(2, load(code, '=', 't')) or '' end"


def syntax_errors(pack: Pack) -> Iterator[Fault]:
    paths = [path for name, path in pack.files.items() if name.lower().endswith(".lua")]
    if not paths:
        return
    from lupa import lua54

    problem_in = lua54.LuaRuntime(encoding=None).execute(_COMPILE)
    for path in paths:
        try:
            problem = problem_in(ModFiles(pack.root).read(path)[1].encode())
        except FileError as error:
            yield Fault(pack.id, str(path), error.line, error.reason)
            continue
        if found := re.fullmatch(r"(?s)(?::(\d+): )?(.+)", problem.decode("utf-8", "replace")):
            yield Fault(pack.id, str(path), int(found[1] or 0), advised(found[2]))
