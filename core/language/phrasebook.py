"""Finds the translation of a finished English text, such as `Defeated by Zombie`.

A text is looked up whole, then as a pattern whose placeholders are looked up in turn, and then in
parts. So a plugin or pack can be translated whether or not its author thought of that.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable

from prismcade.core.language.patterns import WORD, Pattern, counts
from prismcade.core.language.po import LONGEST, Phrase

#: The most patterns and parts that are tried for one text, and how deep they may lie.
_MOST_TRIES, _DEEPEST = 300, 5
#: What parts a text, and whether its parts can stand alone among others that stay English.
_BREAKS = (
    (re.compile(r"( *+\n\s*+)"), True),
    (re.compile(r"((?<=\S)(?: ++[·|—] ++| {2,}+))"), True),
    (re.compile(r"((?<=[.!?]) ++)"), True),
    (re.compile(r"((?<=[:;]) | (?=\())"), False),
    (re.compile(r"(, | \+ | → | / )"), False),
)
_END_OF_PART = re.compile(r"\n|[.!?] +[A-Z]| · |  ")
_NUMBER = re.compile(r"\s*[-+−]?(\d[\d,]{0,20})(\.\d+)?\s*")
#: Its translation shows how a language groups the digits of every large number.
THOUSAND = "1,000"
_GROUPED = re.compile(r"(?<![\w,.])[1-9]\d{0,2}(?:,\d{3})++(?!\d)")
#: Two letters in a row: `5 s` and `F11` are figures.
_SPELLED = re.compile(r"[^\W\d_]{2}")
#: What is in these placeholders is never translated.
_KEPT = ("{id}", "{path}", "{file}", "{folder}", "{profile}", "{url}")


class Verbatim(str):
    """Text that is shown as it is: translated already, or the player's own."""

    __slots__ = ()


class Phrasebook:
    """Of two phrases that fit as well, the later wins. `names` are never taken apart."""

    def __init__(
        self,
        code: str,
        phrases: Iterable[Phrase] = (),
        names: Iterable[str] = (),
        problems: Iterable[object] = (),
    ) -> None:
        self.code = code
        self.problems = list(problems)
        """Why lines of the translations were left out."""
        found = {english: phrase for phrase in phrases for english in phrase.english}
        self._whole = {it: it for it in names} if found else {}
        self._patterns: dict[str, list[tuple[Pattern, Phrase]]] = {}
        for english, phrase in reversed(found.items()):
            if not english.slots:
                self._whole[english.words[0]] = _fill(phrase, english, {}, {})
            elif words := WORD.findall(" ".join(english.words)):
                self._patterns.setdefault(max(words, key=len), []).append((english, phrase))
        self._capitals = {text.upper(): it for text, it in self._whole.items()}
        grouped = re.fullmatch(r"1(\W?)000", self.whole(THOUSAND))
        self._grouping = grouped[1] if grouped else ","
        self._tries = 0
        self._tried: dict[tuple[str, int], str | None] = {}
        self._cached = functools.lru_cache(maxsize=4096)(self._translate) if found else None

    def translate(self, text: str) -> str:
        """What cannot be translated stays English."""
        if self._cached is None or type(text) is Verbatim:
            return text
        return self._cached(text)

    def whole(self, text: str) -> str:
        """The same for a text as its author wrote it, which is never looked up in parts."""
        return self._whole.get(text.strip(), text)

    def _translate(self, text: str) -> str:
        if len(text) > 2 * LONGEST:
            return Verbatim(text)
        self._tries, self._tried = _MOST_TRIES, {}
        known = self._part(unicodedata.normalize("NFC", text), 0) or text
        # A figure that the translator wrote is left alone.
        figures = {it: it.replace(",", self._grouping) for it in _GROUPED.findall(text)}
        return Verbatim(_GROUPED.sub(lambda it: figures.get(it[0], it[0]), known))

    def _part(self, text: str, depth: int) -> str | None:
        """None if nothing is known of it. Patterns that cut a text alike share the one try."""
        if (text, depth) not in self._tried:
            self._tried[text, depth] = self._take_apart(text, depth)
        return self._tried[text, depth]

    def _take_apart(self, text: str, depth: int) -> str | None:
        self._tries -= 1
        if self._tries < 0 or depth > _DEEPEST:
            return None
        if (known := self._piece(text, depth)) is not None:
            return known
        for breaks, apart in _BREAKS:
            if len(parts := breaks.split(text)) > 1:
                known = self._parts(parts, apart, depth)
                if known is not None or apart:
                    return known
        return None

    def _piece(self, text: str, depth: int) -> str | None:
        """As one phrase; or as one between signs and figures, as in `★ Speed +10%`."""
        bare = text.strip()
        if (known := self._phrase(bare, depth)) is not None:
            return text.replace(bare, known, 1)
        if not _SPELLED.search(text):
            return text
        words = [it.span() for it in WORD.finditer(text) if len(it[0]) > 1]
        start, end = words[0][0], words[-1][1]
        # A sentence may be known with its full stop, and a pattern with its last figure.
        spans = (
            (start, len(text.rstrip(" )" if "(" in text[:start] else None))),
            (text.startswith("("), len(text.rstrip(" .):;"))),
            (start, end + text.startswith(("!", "?"), end)),
            (start, end),
        )
        for first, last in dict.fromkeys(spans):
            inner = text[first:last]
            if inner != bare and (known := self._phrase(inner, depth)) is not None:
                return text[:first] + known + text[last:]
        return None

    def _phrase(self, text: str, depth: int) -> str | None:
        if known := self._whole.get(text) or self._capitals.get(text, "").upper():
            return known
        fitting = []
        for word in dict.fromkeys(WORD.findall(text)):
            for english, phrase in self._patterns.get(word, ())[: max(0, self._tries)]:
                self._tries -= 1
                if (values := english.match(text)) is not None:
                    # `Played by 2 players` is more like `Played {how}` than `{count} players`.
                    uncounted = any(_SPELLED.search(values[it]) for it in counts(english))
                    distance = uncounted, sum(map(len, values.values()))
                    fitting.append((distance, english, phrase, values))
        for _, english, phrase, values in sorted(fitting, key=lambda it: it[0]):
            filled = {slot: self._value(english, slot, it, depth) for slot, it in values.items()}
            if len(taken := {k: it for k, it in filled.items() if it is not None}) == len(filled):
                return _fill(phrase, english, values, taken)[: 2 * LONGEST]
        if text.isupper() and (calm := text.capitalize()) != text:
            return (self._phrase(calm, depth) or "").upper() or None
        return None

    def _value(self, english: Pattern, slot: str, value: str, depth: int) -> str | None:
        """What goes in a placeholder; None if the text is only like the pattern by chance."""
        if slot[0] == "%" and slot[-1] != "s":
            return value if _NUMBER.fullmatch(value) else None
        ends = {english.slots[at] for at in (0, -1) if english.words[at] in ("", ".")}
        stop = value.endswith(".") and (value[:-1] in self._whole or value[-2:-1].isdigit())
        listed = ", " in value and slot in counts(english)
        if listed or (slot in ends and (stop or _END_OF_PART.search(value.strip()))):
            # It must not swallow the end of its own sentence, or those round it, or a list.
            known = self._phrase(bare := value.strip(), depth + 1) if depth < _DEEPEST else None
            return known and value.replace(bare, known, 1)
        if slot not in _KEPT and (known := self._part(value, depth + 1)) is not None:
            return known
        if slot not in _KEPT and value.islower() and (known := self._capitals.get(value.upper())):
            return known
        # `Level {n}` must not turn `Level ground` into half a translation.
        own = " ".join(english.words)
        sure = len(WORD.findall(own)) > 1 or re.search(r"[.:?!…]", own) or value.isupper()
        return value if sure else None

    def _parts(self, parts: list[str], apart: bool, depth: int) -> str | None:
        """`parts` has the breaks between them too. The longest run that is one phrase is taken."""
        done, at, any_known = [], 0, False
        while at < len(parts):
            for end in range(min(len(parts), at + 9), at, -2):
                if self._tries < 0:
                    return None
                run = "".join(parts[at:end])
                if end == at + 1:
                    known = self._part(run, depth + 1)
                else:
                    known = None if end - at == len(parts) else self._phrase(run, depth + 1)
                if known is not None:
                    break
            if known is None and not apart:
                return None
            any_known |= known is not None
            done += [run if known is None else known, *parts[end : end + 1]]
            at = end + 1
        return "".join(done) if any_known else None


def _fill(phrase: Phrase, english: Pattern, values: dict[str, str], filled: dict[str, str]) -> str:
    if len(phrase.english) == 1:
        return phrase.forms[0].fill(filled)
    # A singular such as `One coin` has no placeholder for its count.
    ones = dict.fromkeys((slot for it in phrase.english for slot in it.slots), "1")
    values = ones | values
    figures = (_NUMBER.fullmatch(values[it]) for it in (*counts(phrase.english[1]), *ones))
    figure = next(filter(None, figures), None)
    count = 1 if english == phrase.english[0] else 2
    if figure:
        # Most languages treat a fraction as they do two.
        count = 2 if figure[2] else int(figure[1].replace(",", ""))
    return phrase.forms[phrase.rule(count)].fill(ones | filled)
