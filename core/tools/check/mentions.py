"""Finds the names that a pack writes, in its Lua too, where no loader checks them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from prismcade.core.content.files import FileError, read_text
from prismcade.core.modding.packs.pack import Pack

# Comments are matched too, so that a name in one is passed over.
_QUOTED = r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'"""
_TOKENS = {
    "lua": re.compile(rf"{_QUOTED}|(?:--)?\[(=*+)\[(?s:.*?)(?:\]\3\]|\Z)|--.*"),
    "toml": re.compile(rf"{_QUOTED}|#.*"),
}


class Mention(NamedTuple):
    text: str
    file: str
    line: int


def quoted(pack: Pack, language: str) -> Iterator[Mention]:
    """Every short string in the pack's `lua` or `toml` files."""
    for name, path in pack.files.items():
        if not name.lower().endswith(f".{language}"):
            continue
        try:
            code = read_text(path)
        except FileError:
            continue
        line, counted = 1, 0
        for token in _TOKENS[language].finditer(code):
            if text := token[1] or token[2]:
                line, counted = line + code.count("\n", counted, token.start()), token.start()
                yield Mention(text, str(path), line)


def strings(data: Any) -> Iterator[str]:
    """Every key and text in plain data."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from strings(item)
