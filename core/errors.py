"""Errors: those a user caused, and faults of plugins and mods, which are contained."""

import difflib
import heapq
import itertools
import re
import sys
import traceback
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import attrs

_MOST_COMPARED = 500

#: What a plugin's failure may be. One that calls `sys.exit` has failed; Ctrl-C is the user's.
CONTAINED = (Exception, SystemExit)


class UserError(Exception):
    """Something that a person can put right. The message is shown to them, with no traceback."""


class UsageError(UserError):
    """A wrong call: an unknown game, id or flag."""


@attrs.frozen
class Fault:
    """Why a plugin, mod or piece of content was switched off."""

    source: str
    file: str
    line: int
    """From 1; 0 where there is none to give."""
    message: str
    stack: Sequence[str] = attrs.field(default=(), eq=False)
    """In Lua, the calls that led there, each as `file:line`, from the innermost."""

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return (
            f"{self.source}: {place}: {self.message}" if place else f"{self.source}: {self.message}"
        )


def short_file(fault: Fault) -> str:
    """No more of a whole path than tells one file from another."""
    whole = re.match(r"([A-Za-z]:)?[/\\]", fault.file)
    return "/".join(re.split(r"[/\\]", fault.file)[-2:]) if whole else fault.file


def stack_lines(fault: Fault) -> list[str]:
    """What to show under a fault: nothing, if its stack only repeats its own place."""
    place = f"{fault.file}:{fault.line}".replace("\\", "/")
    if len(fault.stack) == 1 and place.endswith(fault.stack[0]):
        return []
    return [it if it.startswith("... ") else f"at {it}" for it in fault.stack]


def in_full(message: object) -> str:
    """A message as text; a fault with its stack under it."""
    return "\n  ".join(
        (str(message), *(stack_lines(message) if isinstance(message, Fault) else ()))
    )


def fault_data(fault: Fault) -> dict[str, Any]:
    """A fault for JSON. It has a `stack` only if there is one."""
    data = attrs.asdict(fault, filter=lambda field, _: field.name != "stack")
    return data | {"stack": list(fault.stack)} if fault.stack else data


class FaultError(Exception):
    """Raised by code that knows whom to blame and where, such as a script runtime."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(str(fault))
        self.fault = fault


def nearest(word: str, choices: Iterable[str]) -> str:
    """The valid spelling nearest to a word, or an empty string. Namespaces may be left out."""
    spellings = {choice.casefold(): choice for choice in sorted(choices)}
    for spelling, choice in list(spellings.items()):
        spellings.setdefault(spelling.rpartition(":")[2], choice)
    word = word.casefold()[:200]
    for attempt in (word, word.rpartition(":")[2]):
        if close := difflib.get_close_matches(
            attempt, _likely(attempt, spellings), n=1, cutoff=0.6
        ):
            return spellings[close[0]]
    return ""


def _likely(word: str, spellings: Collection[str]) -> Collection[str]:
    """Of a great many, those that share the most pairs of letters: difflib is slow on each."""
    if len(spellings) <= _MOST_COMPARED:
        return spellings
    pairs = set(itertools.pairwise(word))

    def likeness(spelling: str) -> float:
        return len(pairs.intersection(itertools.pairwise(spelling))) / (len(word) + len(spelling))

    return heapq.nlargest(_MOST_COMPARED // 10, spellings, key=likeness)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error: the nearest spelling, or else the choices if few."""
    known = sorted(choices)
    if close := nearest(word, known):
        return f" Did you mean '{close}'?"
    return f" Choose from: {', '.join(known)}." if 0 < len(known) <= 12 else ""


def not_loaded(id: str, choices: Iterable[str]) -> str:
    """What to append where an id's source is absent. Only a namesake is worth suggesting."""
    source, _, name = id.rpartition(":")
    hint = did_you_mean(id, choices)
    same = hint if hint.endswith((f":{name}'?", f"'{name}'?")) else ""
    return f" No plugin or pack called '{source[:100]}' is loaded.{same}"


def fault_from(source: str, error: BaseException, culprit: object = None) -> Fault:
    """Describe an exception by the deepest line that the plugin's author wrote.

    There is none where their function could not even be called: then that, `culprit`, is named.
    """
    if isinstance(error, FaultError):
        return error.fault
    name = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
    if isinstance(error, SyntaxError) and error.filename:
        return Fault(source, error.filename, error.lineno or 0, f"{name}{error.msg}")
    places = [
        (frame.f_globals.get("__name__", ""), frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if code := getattr(getattr(culprit, "func", culprit), "__code__", None):
        places.insert(
            0, (getattr(culprit, "__module__", ""), code.co_filename, code.co_firstlineno)
        )
    # A library's insides and our own are seldom where the mistake is.
    for passed_over in (_OURS + _LIBRARIES, _OURS[:1] + _LIBRARIES, ()):
        for module, file, line in reversed(places):
            if not f"{module}.".startswith(passed_over) and not file.startswith("<"):
                return Fault(source, file, line, f"{name}{error}")
    return Fault(source, "", 0, f"{name}{error}")


_OURS = ("prismcade.core.", "prismcade.plugins.kit.")
_LIBRARIES = tuple(
    f"{name}." for name in ("numpy", "attr", "attrs", "pluggy", *sorted(sys.stdlib_module_names))
)
