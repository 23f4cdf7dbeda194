"""The texts in Lua source. `"Wave " .. wave` is one text, with a placeholder."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prismcade.core.tools.strings.prose import (
    Found,
    Slot,
    has_words,
    is_prose,
    joined,
    marked_lines,
)

_TOKEN = re.compile(
    r"""--\[(=*+)\[(?s:.*?)(?:\]\1\]|\Z)|--.*"""
    r"""|\[(=*+)\[\n?(?P<long>(?s:.*?))(?:\]\2\]|\Z)"""
    r"""|(?P<quote>["'])(?P<short>(?:\\z\s*+|\\(?s:.)|(?!(?P=quote))[^\\\n])*+)(?P=quote)?"""
    r"""|(?P<word>[A-Za-z_]\w*+|\d\w*+(?:\.\d\w*+)?)|(?P<sign>\.\.\.?|[=~<>]=|\S)"""
)
_ESCAPE = re.compile(rb"\\(?:z\s*|x([0-9a-fA-F]{2})|(\d{1,3})|u\{([0-9a-fA-F]{1,6})\}|(?s:(.)))")
_LETTERS = {b"n": b"\n", b"t": b"\t", b"r": b"\r"}
_KEYWORDS = frozenset(
    re.findall(
        r"\w+", "and do else elseif end for function if in local or repeat return then until while"
    )
)
_INNER = frozenset(".:+-*/%^#")
_UNSEEN = ("error", "assert", "require", "print", "log", "match", "gmatch", "find", "gsub")
_SHOWN = ("text", "notice", "ask")
_WRAPPERS = ("tostring", "floor", "ceil", "max", "min", "abs", "upper", "lower", "tointeger")


class _Level:
    """What has been read between one pair of brackets."""

    def __init__(self, call: str, unseen: bool) -> None:
        self.unseen, self.shown = unseen or call in _UNSEEN, call in _SHOWN
        self.call, self.name = call, ""
        self.parts: list[str | Slot] = []
        self.operand: str | Slot | None = None
        self.line = 0
        self.whole = False
        """Whether the operand could end here, so that another value starts a new statement."""

    def link(self) -> None:
        if self.operand is not None:
            self.parts.append(self.operand)
        self.operand, self.whole = None, False

    def close(self) -> Iterator[Found]:
        self.link()
        parts, self.parts = self.parts, []
        fits = has_words if self.shown else is_prose
        if not self.unseen and fits(text := joined(parts)):
            yield Found(text, self.line)


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def texts_in_lua(source: str) -> Iterator[Found]:
    marked = marked_lines(source)
    return (it for it in _texts(source) if it.line not in marked)


def _texts(source: str) -> Iterator[Found]:
    levels, before = [_Level("", False)], _Token("", "", 0)
    for token in _tokens(source):
        level, (kind, text, line) = levels[-1], token
        if kind == "text" or (kind == "word" and text not in _KEYWORDS):
            if level.whole:
                yield from level.close()
            if not any(isinstance(it, str) for it in level.parts):
                level.line = line
            level.operand, level.whole = text if kind == "text" else Slot(text), True
            if kind == "word" and text[0].isdigit():
                level.operand = Slot(level.name)
            elif kind == "word" and (before.text == "." or not level.name):
                level.name = text
        elif text in "([{":
            levels.append(_Level(before.text if before.kind == "word" else "", level.unseen))
        elif text in ")]}" and len(levels) > 1:
            yield from levels.pop().close()
            outer = levels[-1]
            if level.call in _WRAPPERS or not isinstance(outer.operand, Slot):
                outer.operand, outer.name = Slot(level.name), level.name
            outer.whole = True
        elif text == "..":
            level.link()
            level.name = ""
        elif text in _INNER:
            level.whole = False
            if isinstance(level.operand, str):
                yield from level.close()
        else:
            yield from level.close()
            level.shown &= text != ","
        before = token
    for level in reversed(levels):
        yield from level.close()


def _tokens(source: str) -> Iterator[_Token]:
    line, counted = 1, 0
    for found in _TOKEN.finditer(source):
        line, counted = line + source.count("\n", counted, found.start()), found.start()
        if found["quote"]:
            text = _ESCAPE.sub(_unescaped, found["short"].encode()).decode(errors="replace")
            yield _Token("text", text, line)
        elif found["long"] is not None:
            yield _Token("text", found["long"], line)
        elif kind := found.lastgroup:
            yield _Token(kind, found[0], line)


def _unescaped(found: re.Match[bytes]) -> bytes:
    hexadecimal, decimal, point, letter = found.groups()
    if point:
        return chr(min(int(point, 16), 0x10FFFF)).encode(errors="replace")
    if hexadecimal or decimal:
        return bytes([int(hexadecimal, 16) if hexadecimal else int(decimal) % 256])
    return _LETTERS.get(letter, letter or b"")
