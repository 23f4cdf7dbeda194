"""Reads a `.po` file. A line that cannot be used is left out, and named."""

import functools
import gettext
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from prismcade.core.content.files import MB, FileError, read_text
from prismcade.core.language.patterns import Pattern, parse

if TYPE_CHECKING:
    import polib

PO_LIMIT = 2 * MB
LONGEST, MOST_PLACEHOLDERS = 4000, 12
#: All comments but the flags of an entry that is in use. polib refuses some that gettext takes.
_COMMENT = re.compile(r"(?m)^[ \t]*+#(?!,[^\n]*+\n(?!#~))[^\n]*+")
#: polib would take the first and the last letter of such a line for its quotes.
_UNQUOTED = re.compile(r'(?m)^[ \t]*+(?!#|$|(?:msg\S++[ \t]++)?"(?:[^"\\\n]|\\.)*+"[ \t]*+$)')
_FLAGS = re.compile(r"(?m)^[ \t]*+#,[ \t]*+")
_RULE = re.compile(r"nplurals\s*+=\s*+([1-9])\s*+;\s*+plural\s*+=([^;]++)")
_AS_ENGLISH = "nplurals=2; plural=n != 1;"

Rule = Callable[[int], int]
"""Which form goes with a count."""


class Phrase(NamedTuple):
    english: tuple[Pattern, ...]
    """The text; or its singular and its plural."""
    forms: tuple[Pattern, ...]
    rule: Rule


class Po(NamedTuple):
    phrases: list[Phrase]
    problems: list[FileError]


def read_po(path: Path) -> Po:
    try:
        return _read(path, read_text(path, PO_LIMIT))
    except FileError as error:
        return Po([], [error])


@functools.lru_cache(maxsize=32)
def _read(path: Path, text: str) -> Po:
    """Every file is wanted again whenever a pack is switched."""
    entries = _parse(path, text)
    po, header = Po([], []), entries.metadata.get("Plural-Forms", "")
    try:
        forms, rule = _plurals(header if header.strip() else _AS_ENGLISH)
    except (ValueError, ArithmeticError, RecursionError):
        forms, rule = _plurals(_AS_ENGLISH)
        if any(it.msgid_plural for it in entries):
            reason = f"Its Plural-Forms cannot be used. English has: {_AS_ENGLISH}"
            po.problems.append(FileError(path, reason, 1))
    for entry in entries:
        english = [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid]
        texts = [it for _, it in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        if entry.fuzzy or not (entry.msgid.strip() and any(map(str.strip, texts))):
            continue
        phrase = Phrase(_patterns(english), _patterns(texts), rule)
        if problem := _misfit(english, texts, forms) or _misplaced(phrase):
            reason = f"The translation of {entry.msgid[:60]!r} {problem}, so it shows in English."
            po.problems.append(FileError(path, reason, max(1, (entry.linenum or 0) - 1)))
        else:
            po.phrases.append(phrase)
    return po


def _parse(path: Path, text: str) -> "polib.POFile":
    import polib

    text = _FLAGS.sub("#, ", _COMMENT.sub("", unicodedata.normalize("NFC", text)))
    reason = 'This is not a valid .po file. Each text is in straight quotes, with \\" for one.'
    if found := _UNQUOTED.search(text):
        raise FileError(path, reason, text.count("\n", 0, found.start()) + 1)
    try:
        # With no line before it, polib would take a text that names a file for that file.
        return polib.pofile(f"\n{text}", encoding="utf-8")
    except (OSError, ValueError, LookupError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise FileError(path, reason, int(line[1]) - 1 if line else 0) from None


def _plurals(header: str) -> tuple[int, Rule]:
    if not (found := _RULE.search(header)):
        raise ValueError(header)
    forms, formula = int(found[1]), gettext.c2py(found[2])
    if any(not 0 <= formula(count) < forms for count in range(120)):
        raise ValueError(header)

    def rule(count: int) -> int:
        try:
            return formula(count) % forms
        except ZeroDivisionError:
            return 0

    return forms, rule


def _patterns(texts: list[str]) -> tuple[Pattern, ...]:
    return tuple([parse(it.strip()[:LONGEST]) for it in texts])


def _misfit(english: list[str], texts: list[str], forms: int) -> str:
    if max(map(len, (*english, *texts))) > LONGEST:
        return f"is over the limit of {LONGEST:,} letters"
    if (given := sum(bool(it.strip()) for it in texts)) != len(texts) or (
        len(english) > 1 and given != forms
    ):
        return f"fills in {given} of its plural forms, where Plural-Forms asks for {forms}"
    return ""


def _misplaced(phrase: Phrase) -> str:
    """One form of a plural may put its count into words, and so lack a placeholder."""
    if any(len(it.slots) > MOST_PLACEHOLDERS for it in (*phrase.english, *phrase.forms)):
        return f"is over the limit of {MOST_PLACEHOLDERS} placeholders"
    wanted = dict.fromkeys(slot for it in phrase.english for slot in it.slots)
    given = dict.fromkeys(slot for it in phrase.forms for slot in it.slots)
    if wanted.keys() == given.keys():
        return ""
    has, needs = (
        re.sub(r"%\d+\$", "%", " ".join(it)) or "no placeholder" for it in (given, wanted)
    )
    return f"has {has} where the English has {needs}"
