"""The one place that reads text and TOML, however an editor saved them."""

import codecs
import functools
import os
import re
import stat
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from prismcade.core.errors import UserError

KB = 1024
MB = 1024 * KB
TOML_LIMIT = 4 * MB
LUA_LIMIT = 256 * KB
NESTING_LIMIT = 32

Keys = tuple[str | int, ...]
"""The way to a value: keys of tables and places in arrays."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Closing quotes are optional so that an unclosed string is passed over once, not again and again.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|\'\'\'(?:[^']++|'(?!''))*+'{0,5}'''
    r"""|"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_KEY_LINE = re.compile(rf"\s*+(\[{{0,2}})\s*+({_KEY_PART}(?:\s*+\.\s*+{_KEY_PART})*+)\s*+[\]=]")
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


class FileError(UserError):
    """A file that cannot be read, with the place and the reason apart."""

    def __init__(self, file: Path | str, reason: str, line: int = 0) -> None:
        super().__init__(f"{file}:{line}: {reason}" if line else f"{file}: {reason}")
        self.file = str(file)
        self.line = line
        self.reason = reason


def size_text(size: int) -> str:
    """A limit as people say it."""
    return f"{size // MB} MB" if size >= MB else f"{size // KB} KB"


def files_under(folder: Path, suffix: str) -> list[Path]:
    """In the same order on every system. It takes a third of the time of `rglob`."""
    found = (
        os.path.join(parent, name)  # noqa: PTH118
        for parent, _, names in os.walk(folder)
        for name in names
        if os.path.normcase(name).endswith(suffix)
    )
    return [Path(it) for it in sorted(found, key=lambda it: it.replace(os.sep, "/"))]


def read_text(path: Path, limit: int = TOML_LIMIT) -> str:
    """A file's text, with no byte order mark and with plain newlines. Raises FileError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "This is not a file.")
        if status.st_size > limit:
            raise FileError(path, f"The file is larger than the limit of {size_text(limit)}.")
        data = path.read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(path, f"The file cannot be read: {reason}.") from None
    return decode(data, path)


def read_bytes(path: Path, size: int = -1) -> bytes:
    """A file's bytes, or its first so many. Raises FileError."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise FileError(path, f"The file cannot be read: {error.strerror}.") from None


def decode(data: bytes, file: Path | str) -> str:
    """The text in a file's bytes."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:2].count(0) == 1:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        reason = "The text is neither UTF-8 nor UTF-16. Save the file as UTF-8."
        raise FileError(file, reason, line) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables. Raises FileError."""
    return parse_toml(read_text(path), path)


def parse_toml(text: str, file: Path | str, *, floats: Any = float) -> dict[str, Any]:
    """The tables in TOML text. `floats` is called with the text of each decimal number."""
    might_be_deep = sum(map(text.count, "[{.")) > NESTING_LIMIT
    if might_be_deep:
        _check_nesting(text, file)
    try:
        data = tomllib.loads(text, parse_float=floats)
    except tomllib.TOMLDecodeError as error:
        raise _explain(str(error), text, file) from None
    except ValueError:
        raise FileError(file, "A number has too many digits.") from None
    if might_be_deep and _deeper_than(data, NESTING_LIMIT):
        raise _too_deep(file, 0)
    return data


def _too_deep(file: Path | str, line: int) -> FileError:
    reason = f"Tables, arrays or dotted keys are nested over the limit of {NESTING_LIMIT} levels."
    return FileError(file, reason, line)


def _check_nesting(text: str, file: Path | str) -> None:
    """Refuse deep text before the parser sees it: that recurses, and is slow on long keys."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    depth = dots = 0
    for found in re.finditer(r"[\[\]{}.,=\n]", bare):
        mark = found[0]
        dots = dots + 1 if mark == "." else 0
        depth = max(0, depth + (mark in "[{") - (mark in "]}"))
        if depth > NESTING_LIMIT or dots >= NESTING_LIMIT:
            raise _too_deep(file, bare.count("\n", 0, found.start()) + 1)


def _deeper_than(value: dict[str, Any] | list[Any], levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    if levels == 0:
        return bool(items)
    return any(_deeper_than(item, levels - 1) for item in items if isinstance(item, dict | list))


def _explain(message: str, text: str, file: Path | str) -> FileError:
    lines = text.split("\n")
    place = _PLACE.search(message)
    line = int(place[1]) if place and place[1] else len(lines)
    written = lines[line - 1]
    if re.search("[\u2018-\u201e]", written):
        hint = ' Use straight quotes ("), not curly ones.'
    elif written.lstrip().startswith("```"):
        hint = " Delete the lines of backticks that were copied with it."
    elif odd := re.search(r"[^\t -~]", _STRING_OR_COMMENT.sub("", written)):
        name = unicodedata.name(odd[0], "control code").lower()
        hint = f" The line has a {name} (U+{ord(odd[0]):04X}): retype it, or put it in quotes."
    elif heading := re.match(r"""\s*(\[[^"'\]]*:[^"'\]]*\]+)""", written[:200]):
        quoted = re.sub(r"[^.\[\]]*:[^.\[\]]*", lambda it: f'"{it[0].strip()}"', heading[1])
        hint = f" An id with a colon needs quotes: {quoted}."
    elif "\\" in written:
        hint = " Write paths with / in place of \\."
    elif re.search(r"=\s*-?\d+,\d+\s*$", written):
        hint = " Write decimals with a point, and large numbers with no commas."
    elif re.search(r"(?i)=\s*(true|false)\b", written) and "Invalid value" in message:
        hint = " Write true and false in lower case."
    elif re.search(r"=\s*([^\W\d]|#|\d+\.\d+\.)", written) and "overwrite" not in message:
        hint = " Text needs quotes round it."
    else:
        hint = ""
    return FileError(file, f"This is not valid TOML: {_PLACE.sub('', message)[:200]}.{hint}", line)


class Lines:
    """Finds the line of a key, which the parser does not keep. Only errors need it."""

    def __init__(self, text: str) -> None:
        self._lines: dict[Keys, int] = {}
        table: Keys = ()
        repeats: dict[Keys, int] = {}
        for number, line in enumerate(text.split("\n"), 1):
            if not (found := _KEY_LINE.match(line)):
                continue
            keys: Keys = tuple(part.strip("\"'") for part in re.findall(_KEY_PART, found[2]))
            if found[1] == "[[":
                repeats[keys] = repeats.get(keys, -1) + 1
                keys = table = (*keys, repeats[keys])
            elif found[1]:
                table = keys
            else:
                keys = table + keys
            for end in range(1, min(len(keys), NESTING_LIMIT) + 1):
                self._lines.setdefault(keys[:end], number)

    @classmethod
    def of(cls, path: Path) -> "Lines":
        try:
            status = path.stat()
            return _lines_of(path, status.st_mtime_ns, status.st_size)
        except (OSError, FileError):
            return cls("")

    def find(self, keys: Sequence[str | int]) -> int:
        """The line of a key, or of the nearest table round it; 0 where there is none."""
        prefixes = (tuple(keys[:end]) for end in range(len(keys), 0, -1))
        return next((self._lines[prefix] for prefix in prefixes if prefix in self._lines), 0)


@functools.lru_cache(maxsize=64)
def _lines_of(path: Path, *_version: int) -> Lines:
    """One file may have thousands of warnings."""
    return Lines(read_text(path))
