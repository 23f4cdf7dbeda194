"""The texts in Lua source. `"Wave " .. wave` is one text, with a placeholder."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from prismcade.core.tools.strings.prose import (
    Found,
    Parts,
    Slot,
    has_words,
    in_a_row,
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
_LABELS = ("label", "text", "badge", "price", "disabled")
_WRAPPERS = ("tostring", "floor", "ceil", "max", "min", "abs", "upper", "lower", "tointeger")


class _Level:
    """What has been read between one pair of brackets."""

    def __init__(self, call: str, unseen: bool) -> None:
        self.unseen, self.shown = unseen or call in _UNSEEN, call in _SHOWN
        self.call, self.name = call, ""
        self.parts: list[str | Slot | list[str]] = []
        self.operand: str | Slot | list[str] | None = None
        """A list is a choice of words."""
        self.labelled = False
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
        fits, self.labelled = has_words if self.shown or self.labelled else is_prose, False
        pieces: list[list[Parts]] = [
            [[word] for word in it] if isinstance(it, list) else [[it]] for it in parts
        ]
        if not self.unseen:
            yield from (Found(it, self.line) for it in map(joined, in_a_row(pieces)) if fits(it))


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def texts_in_lua(source: str) -> Iterator[Found]:
    marked = marked_lines(source)
    return (it for it in _texts(source) if it.line not in marked)


def _texts(source: str) -> Iterator[Found]:
    levels, recent = [_Level("", False)], deque([_Token("", "", 0)], maxlen=4)
    for token in _tokens(source):
        level, before, (kind, text, line) = levels[-1], recent[-1], token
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
            if text == ")" and not level.call and (words := _choice(recent)):
                outer.operand = words
            elif level.call in _WRAPPERS or not isinstance(outer.operand, Slot):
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
            level.labelled = text == "=" and before.text in _LABELS
        recent.append(token)
    for level in reversed(levels):
        yield from level.close()


def _choice(last: Iterable[_Token]) -> list[str]:
    """The endings or words of `and "" or "s"`. Longer ones are texts of their own."""
    match [it[:2] for it in last]:
        case [(_, "and"), ("text", one), (_, "or"), ("text", other)]:
            return [] if any(is_prose(joined([it])) for it in (one, other)) else [one, other]
    return []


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
