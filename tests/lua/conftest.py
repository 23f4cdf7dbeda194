import locale
import textwrap
from types import SimpleNamespace

import pytest
from lupa import lua54

from prismcade.core.content.source import Source
from prismcade.core.modding.lua import limits
from prismcade.core.modding.lua.files import ModFiles
from prismcade.core.modding.lua.sandbox import Sandbox
from prismcade.testing import Arena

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
  local results = table.pack(pcall(assert(load(code, "=chunk"))))
  for index = 1, results.n do results[index] = show(results[index]) end
  print(table.concat(results, ", "))
end
"""


@pytest.fixture(scope="module")
def sandboxed(tmp_path_factory):
    """Run a chunk with a tick's budget. Gives what `pcall` would, as text."""
    root = tmp_path_factory.mktemp("library")
    (root / "main.lua").write_text(HARNESS)
    printed = []
    nothing = SimpleNamespace(makers={}, name=lambda value: None)
    host = SimpleNamespace(handles=nothing, run=SimpleNamespace(tick=0), calls=())
    sandbox = Sandbox(ModFiles(Source(name="mod", root=root)), 1, {b"print": printed.append}, host)
    sandbox.refill(limits.LOADING)
    harness = sandbox.run(root / "main.lua")

    def run(code, instructions=limits.INSTRUCTIONS):
        sandbox.refill(instructions)
        assert sandbox.begin(1, harness, [code]) is None
        return printed.pop()

    return run


@pytest.fixture(scope="module")
def plain():
    """The same in plain Lua, to which only ASCII is a letter, as in the C locale."""
    printed = []
    lua = lua54.LuaRuntime(encoding=None)
    lua.globals().print = lambda line: printed.append(line[:1000].decode("utf-8", "replace"))
    harness = lua.execute(HARNESS.encode())

    def run(code):
        before = locale.setlocale(locale.LC_CTYPE)
        locale.setlocale(locale.LC_CTYPE, "C")
        try:
            harness(code.encode())
        finally:
            locale.setlocale(locale.LC_CTYPE, before)
        return printed.pop()

    return run


@pytest.fixture
def pack(tmp_path):
    """Writes a mod pack, and gives its folder. `script` drives its enemy `imp`."""

    def write(main=None, *, name="demo", script=None, toml="", manifest="", files=None):
        root = tmp_path / name
        files = dict(files or {})
        files["mod.toml"] = (
            f'id = "{name}"\nname = "{name}"\nversion = "1.0.0"\napi = 1\n'
            + textwrap.dedent(manifest)
        )
        imp = '[enemy.imp]\nhealth = 100\ndamage = 0\nexperience = 0\ntags = ["small"]\n'
        if script is not None:
            imp += 'script = "scripts/imp.lua"\n'
            files["scripts/imp.lua"] = script
        files["content/all.toml"] = imp + textwrap.dedent(toml)
        if main is not None:
            files["main.lua"] = main
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            (root / path).write_bytes(data)
        return root

    return write


@pytest.fixture
def play(pack):
    """An arena with one pack. Line 1 of a file is its first line that is not empty."""

    def start(main=None, *, mode="", faults=False, plugins=(), **contents):
        return Arena(mode, mods=[pack(main, **contents)], plugins=plugins, allow_faults=faults)

    return start
