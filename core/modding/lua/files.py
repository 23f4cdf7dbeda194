"""Reads a mod's Lua files, and the sandbox's own."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

from prismcade.core.content.files import LUA_LIMIT, FileError, read_text
from prismcade.core.content.paths import Finder, true_name
from prismcade.core.content.source import Source
from prismcade.core.errors import UserError, nearest

_RUNTIME = Path(__file__).parent / "runtime"
_ENDING = re.compile(r"(?i)\.lua$")


@functools.cache
def runtime_file(name: bytes) -> bytes:
    return (_RUNTIME / f"{name.decode()}.lua").read_bytes()


def read_code(path: Path) -> str:
    """Raises FileError."""
    code = read_text(path, LUA_LIMIT)
    return f"--{code}" if code.startswith("#") else code


def split_module(name: str) -> tuple[str, str]:
    """The pack that a module's name begins with, or an empty string, and the rest."""
    found = re.fullmatch(r"(?s)([a-z][a-z0-9_-]*):(.*)", name)
    return (found[1], found[2]) if found else ("", name)


def _module_name(pack: str, path: str) -> str:
    """What `require` calls a file."""
    module = _ENDING.sub("", path).replace("/", ".").lstrip(".")
    return f"{pack}:{module}" if pack else module


class AbsentPack(UserError):
    """A module is in an optional pack that is not loaded."""


class ModFiles:
    """The Lua files of one mod, and those that it may require from the other loaded sources."""

    def __init__(self, source: Source, loaded: Iterable[Source] = ()) -> None:
        self.source = source
        self._loaded = {it.name: it for it in (*loaded, source)}
        self._finder = Finder()
        self._names: set[str] = set()

    def name(self, path: Path, pack: Source | None = None) -> str:
        """What errors call a file. A mod can read its errors, so this is the same everywhere."""
        pack = pack or self.source
        inside = path.is_relative_to(pack.root)
        name = true_name(path.relative_to(pack.root).as_posix() if inside else path.name)
        return name if pack is self.source else f"{pack.name}:{name}"

    def read(self, path: Path, pack: Source | None = None) -> tuple[str, str]:
        """A file's name and code. Raises FileError."""
        code = read_code(path)
        self._names.add(name := self.name(path, pack))
        return name, code

    def opened(self, shown: str) -> str:
        """The file that one of Lua's errors means. It shortens a long name from the left."""
        ending = shown[4:] if shown.startswith("...") else None
        found = (it for it in self._names if it == shown or (ending and it.endswith(ending)))
        return min(found, default="")

    def module(self, name: str, home: str) -> tuple[str, str, str, str]:
        """What `require` means by a name in a file of the pack `home`: the pack, the module's name
        there, and the file's name and code. The mod's own pack is "". Raises UserError."""
        pack, path = self.find(name, home)
        try:
            file = self.read(path, pack)
        except FileError as error:
            place = f"{self.name(path, pack)}:{max(error.line, 1)}"
            raise UserError(f"{place}: {error.reason}") from None
        return "" if pack is self.source else pack.name, split_module(name)[1], *file

    def find(self, name: str, home: str = "") -> tuple[Source, Path]:
        """The pack and the file of a module. Raises UserError."""
        asker, missing = self._loaded[home or self.source.name], f"module '{name[:200]}' not found."
        other, module = split_module(name[:200])
        pack = self._pack(other, asker, missing) if other not in ("", asker.name) else asker
        try:
            return pack, self._file(module, pack, other)
        except UserError as error:
            raise UserError(f"{missing} {self._advice(module, pack, other) or error}") from None

    def _file(self, module: str, pack: Source, prefix: str) -> Path:
        stem, problems = module.replace(".", "/"), []
        spell = functools.partial(_module_name, prefix)
        for written in (f"{stem}.lua", f"{stem}/init.lua"):
            try:
                return self._finder.find(written, [pack.root], pack.root, spell)
            except UserError as error:
                problems.append(error)
        raise problems[0]

    def _advice(self, module: str, pack: Source, prefix: str) -> str:
        """For a name that ends as its file does, or has no colon after its pack."""
        meant = _ENDING.sub("", module)
        first, _, rest = meant.replace("/", ".").partition(".")
        named = self._loaded.get(first) if rest and not prefix else None
        if named and named.pack and first in (pack.name, *pack.requires, *pack.optional):
            meant, pack, prefix = rest, named, first
        if meant == module:
            return ""
        try:
            self._file(meant, pack, prefix)
        except UserError as error:
            return "" if named else str(error)
        return f"Did you mean '{_module_name(prefix, meant)}'?"

    def _pack(self, name: str, asker: Source, missing: str) -> Source:
        declared, pack = (*asker.requires, *asker.optional), self._loaded.get(name)
        if pack and not pack.pack:
            raise UserError(f"{missing} '{name}' is a plugin, and only packs share their Lua.")
        # A plugin has nowhere to declare what it builds on.
        if asker.pack and name not in declared:
            close = "" if pack else nearest(name, (*declared, asker.name))
            advice = f"Add '{name}' to requires or optional in the mod.toml of {asker.name}."
            advice = f"Did you mean the pack '{close}'?" if close else advice
            raise UserError(f"{missing} {advice}")
        if not pack and not asker.pack:
            raise UserError(f"{missing} There is no pack '{name}' to require from here.")
        if not pack:
            advice = "To go on without it, use pcall(require, ...)."
            raise AbsentPack(f"{missing} The optional pack '{name}' is not loaded. {advice}")
        return pack
