"""Tells words for players from ids, paths and other text, and joins them with placeholders."""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from prismcade.core.language.patterns import parse

_MOST_VARIANTS = 8
_WORD = re.compile(r"[^\W\d_]{2}")
#: A colour, a path, markup, a class, an id or the notes of a tune.
_CODE = re.compile(
    r"#\w+$|(?![A-Z][a-z]+/[A-Z][a-z]+$)\S*[/\\_]\S*$|\S*[^\s.]\.\w{2,5}$|<\w|NF[CD]$"
    r'|[A-Z][a-z]+[A-Z]\w*$|[a-z ]*[_:][a-z]|.*\w="|(?!.*[a-z]{2}).*\b[A-G][#b]?\d '
)


class Found(NamedTuple):
    text: str
    line: int


class Slot(NamedTuple):
    """A part of a text that is worked out."""

    name: str


Parts = list[str | Slot]


def in_a_row(pieces: list[list[Parts]]) -> list[Parts]:
    """The texts that are made by taking one choice of each piece."""
    choices = itertools.islice(itertools.product(*pieces), _MOST_VARIANTS)
    return [[part for parts in choice for part in parts] for choice in choices]


def marked_lines(source: str) -> set[int]:
    """Those that end in the comment `untranslated`."""
    ends = "# untranslated", "-- untranslated"
    return {at for at, line in enumerate(source.split("\n"), 1) if line.rstrip().endswith(ends)}


def has_words(text: str) -> bool:
    return bool(_WORD.search(" ".join(parse(text).words)))


def is_prose(text: str) -> bool:
    """One word in lower case is an id, far more often than not."""
    own = " ".join(parse(text.strip()).words)
    if not _WORD.search(own) or _CODE.match(text.strip()):
        return False
    return " " in text.strip() or not own.islower() or own.startswith("(")


def joined(parts: Iterable[str | Slot]) -> str:
    """Each placeholder gets a name of its own."""
    text, names = "", set[str]()
    for part in parts:
        if isinstance(part, str):
            text += part
            continue
        stem = part.name.strip("_").lower()[:40] or "value"
        name = stem if stem not in names else f"{stem}_{len(names) + 1}"
        names.add(name)
        text += f"{{{name}}}"
    if re.fullmatch(r" [a-z]+", text):  # ` coins` is there to follow a count.
        return f"{{n}}{text}"
    # `, as {name}` is there to be added to a line, and is looked up as a part of that.
    return re.sub(r"^[,.;] ", "", text).strip()
