"""Text with placeholders: `Level {level}`, or `Level %d` as Lua's `string.format` has it."""

import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

#: A per cent sign after a figure is only that.
_PLACEHOLDER = re.compile(
    r"%%|\{\w{1,60}%?\}|(?<![\d}])%(?:([1-9])\$)?[-+0#]?\d{0,2}(?:\.\d{1,2})?([sdifg])"
)
_COUNT = re.compile(r"\{n\}|\{count\}|%\d+\$[di]")
_PLURAL = re.compile(r" (?:more )?(?!(?:has|was|does|its|this)\b)[A-Za-z]+[a-rt-z]s\b")
_NAME = re.compile(r"[{_](?:name|id|title|label|file|path|pack|source|key|who)_?\d?\}")
WORD = re.compile(r"[^\W\d_]+")


class Pattern(NamedTuple):
    words: tuple[str, ...]
    """What stands before, between and after the placeholders."""
    slots: tuple[str, ...]
    """The placeholders. Those of `string.format` are numbered: `%1$d`."""

    def match(self, text: str) -> dict[str, str] | None:
        """What a text has in the placeholders. Each takes the least that it can, so that the time
        is linear whatever the pattern."""
        first, *between, last = self.words
        at, end = len(first), len(text) - len(last)
        if at > end or not (text.startswith(first) and text.endswith(last)):
            return None
        values = []
        for words in between:
            if (found := text.find(words, at, end)) < 0:
                return None
            values.append(text[at:found])
            at = found + len(words)
        return dict(zip(self.slots, [*values, text[at:end]], strict=True))

    def fill(self, values: Mapping[str, str]) -> str:
        filled = zip(self.slots, self.words[1:], strict=True)
        return self.words[0] + "".join(values[slot] + words for slot, words in filled)


def parse(text: str) -> Pattern:
    if "{" not in text and "%" not in text:
        return Pattern((text,), ())
    words, slots, at, places = [""], [], 0, itertools.count(1)
    for found in _PLACEHOLDER.finditer(text):
        words[-1] += text[at : found.start()]
        at = found.end()
        if found[0] == "%%":
            words[-1] += "%"
            continue
        slots.append(f"%{found[1] or next(places)}${found[2]}" if found[2] else found[0])
        words.append("")
    words[-1] += text[at:]
    return Pattern(tuple(words), tuple(slots))


def counts(pattern: Pattern) -> list[str]:
    """The placeholders that look like counts of what follows them: `{n}`, `%d`, `{kills} foes`."""
    after = dict(zip(pattern.slots, pattern.words[1:], strict=True))
    named = [it for it in after if _COUNT.fullmatch(it) and re.match(r" [^\W\d]{2}", after[it])]
    return [it for it in after if _PLURAL.match(after[it]) and not _NAME.search(it)] or named
