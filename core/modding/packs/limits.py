"""What a pack may hold. The same rules judge a zip before it is unpacked, and a folder."""

import re

from prismcade.core.content.files import LUA_LIMIT, MB, TOML_LIMIT, size_text
from prismcade.core.content.paths import fold
from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError

SIZE_LIMIT = 256 * MB
FILE_LIMIT = 10_000
DECODED_LIMIT = 512 * MB
DEPTH_LIMIT = 32

_BY_SUFFIX = {"toml": ("TOML", TOML_LIMIT), "lua": ("Lua", LUA_LIMIT)}
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


def too_many_files() -> UserError:
    return UserError(f"The pack has more than the limit of {FILE_LIMIT:,} files.")


class Tally:
    """Counts a pack's files, and raises UserError at the first that breaks a rule."""

    def __init__(self) -> None:
        self._size = self._count = 0
        self._seen: dict[str, tuple[str, bool]] = {}

    def add(self, parts: tuple[str, ...], size: int) -> None:
        name = "/".join(parts)
        self._size += size
        self._count += 1
        if self._count > FILE_LIMIT:
            raise too_many_files()
        if self._size > SIZE_LIMIT:
            raise UserError(f"The pack is over the limit of {size_text(SIZE_LIMIT)}, unpacked.")
        if len(parts) > DEPTH_LIMIT:
            raise UserError(f"{shown(name)} is over the limit of {DEPTH_LIMIT} folders deep.")
        kind, limit = _BY_SUFFIX.get(name.lower().rpartition(".")[2], ("", SIZE_LIMIT))
        if size > limit:
            raise UserError(
                f"{shown(name)} is over the limit of {size_text(limit)} for a {kind} file."
            )
        for end, part in enumerate(parts, 1):
            if _NOT_ON_WINDOWS.search(part) or len(part.encode()) > 255:
                raise UserError(f"{shown(name)} is a name that not every system allows. Rename it.")
            self._claim("/".join(parts[:end]), is_file=end == len(parts))

    def _claim(self, name: str, *, is_file: bool) -> None:
        if (earlier := self._seen.get(fold(name))) is None:
            self._seen[fold(name)] = name, is_file
        elif earlier[0] != name:
            both = f"{shown(earlier[0])} and {shown(name)}"
            raise UserError(f"{both} differ only in case, so some systems cannot keep both.")
        elif is_file or earlier[1]:
            raise UserError(f"The pack holds {shown(name)} twice.")
