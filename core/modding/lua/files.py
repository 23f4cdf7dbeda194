"""Reads a mod's Lua files, and the sandbox's own."""

import functools
from pathlib import Path

from prismcade.core.content.files import LUA_LIMIT, read_text
from prismcade.core.content.paths import Finder, true_name
from prismcade.core.errors import UserError

_RUNTIME = Path(__file__).parent / "runtime"


@functools.cache
def runtime_file(name: bytes) -> bytes:
    return (_RUNTIME / f"{name.decode()}.lua").read_bytes()


class ModFiles:
    """The Lua files of one mod."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._finder = Finder()
        self._names: set[str] = set()

    def name(self, path: Path) -> str:
        """What errors call a file. A mod can read its errors, so this is the same everywhere."""
        inside = path.is_relative_to(self._root)
        return true_name(path.relative_to(self._root).as_posix() if inside else path.name)

    def read(self, path: Path) -> tuple[str, str]:
        """A file's name and code. Raises FileError."""
        code = read_text(path, LUA_LIMIT)
        self._names.add(name := self.name(path))
        return name, f"--{code}" if code.startswith("#") else code

    def opened(self, shown: str) -> str:
        """The file that one of Lua's errors means. It shortens a long name from the left."""
        ending = shown[4:] if shown.startswith("...") else None
        found = (it for it in self._names if it == shown or (ending and it.endswith(ending)))
        return min(found, default="")

    def module(self, name: str) -> tuple[str, str]:
        """The same for the file that `require` means by a name. Raises UserError."""
        stem = name[:200].replace(".", "/")
        problems = []
        for written in (f"{stem}.lua", f"{stem}/init.lua"):
            try:
                path = self._finder.find(written, [self._root], self._root)
            except UserError as error:
                problems.append(error)
            else:
                return self.read(path)
        raise UserError(f"module '{name[:200]}' not found. {problems[0]}")
