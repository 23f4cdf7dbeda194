"""Finds the names that a pack writes, in its Lua too, where no loader checks them."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from prismcade.core.content.files import FileError, read_text
from prismcade.core.content.paths import fold
from prismcade.core.modding.packs.pack import Pack

# Comments are matched too, so that a name in one is passed over.
_QUOTED = r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'"""
_TOKENS = {
    "lua": re.compile(rf"{_QUOTED}|(?:--)?\[(=*+)\[(?s:.*?)(?:\]\3\]|\Z)|--.*"),
    "toml": re.compile(rf"{_QUOTED}|#.*"),
}
_REQUIRE = re.compile(
    rf"""{_TOKENS["lua"].pattern}|(?P<guarded>\bpcall\s*+\(\s*+)?\b(?P<call>require)\b"""
    r"""(?:\s*+(?(guarded),|\(?)\s*+["'](?P<module>[^"'\n]++)["'](?!\s*\.\.))?"""
)
_HOOK = re.compile(
    rf"""{_TOKENS["lua"].pattern}|(?P<call>\bgame[.:](?:emit|on)|\bself:on)"""
    r"""\s*+\(\s*+["'](?P<hook>[^"'\n]++)["']\s*+[,)]"""
)


class Mention(NamedTuple):
    text: str
    file: str
    line: int


def _texts(pack: Pack, language: str) -> Iterator[tuple[Path, str]]:
    for name, path in pack.files.items():
        if name.lower().endswith(f".{language}"):
            with contextlib.suppress(FileError):
                yield path, read_text(path)


def _matches(
    pack: Pack, language: str, pattern: re.Pattern[str]
) -> Iterator[tuple[re.Match[str], str, int]]:
    """Each with its file and line."""
    for path, code in _texts(pack, language):
        line, counted = 1, 0
        for token in pattern.finditer(code):
            line, counted = line + code.count("\n", counted, token.start()), token.start()
            yield token, str(path), line


def quoted(pack: Pack, language: str) -> Iterator[Mention]:
    """Every short string in the pack's `lua` or `toml` files."""
    for token, file, line in _matches(pack, language, _TOKENS[language]):
        if text := token[1] or token[2]:
            yield Mention(text, file, line)


def required(pack: Pack) -> Iterator[Mention]:
    """The module of each `require`. A name that is worked out is empty."""
    for token, file, line in _matches(pack, "lua", _REQUIRE):
        if token["call"]:
            yield Mention(token["module"] or "", file, line)


def hooks_named(pack: Pack) -> Iterator[tuple[bool, Mention]]:
    """Each hook that its Lua names outright, and whether that is to listen."""
    for token, file, line in _matches(pack, "lua", _HOOK):
        # A pack's own objects may have an `on` too.
        if token["call"] and (token["call"] != "self:on" or ":" in token["hook"]):
            yield token["call"].endswith("on"), Mention(token["hook"], file, line)


def unread_lua(pack: Pack) -> list[Path]:
    """The Lua files that nothing names. There is no telling if a module's name is worked out,
    and those in `lib` may be there for other packs."""
    modules = {"main.lua"}
    for mention in required(pack):
        if not mention.text:
            return []
        stem = fold(mention.text.removeprefix(f"{pack.id}:")).replace(".", "/")
        modules |= {f"{stem}.lua", f"{stem}/init.lua"}
    scripts = {re.split(r"[/\\]", fold(it.text))[-1] for it in quoted(pack, "toml")}
    return [
        path
        for name, path in pack.files.items()
        if name.lower().endswith(".lua")
        if not fold(name).startswith("lib/")
        if fold(name) not in modules and fold(path.name) not in scripts
    ]


def strings(data: Any) -> Iterator[str]:
    """Every key and text in plain data."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from strings(item)
