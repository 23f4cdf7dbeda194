"""Digests a plugin's files one by one, so that a replay can name the one that changed."""

import ast
import contextlib
import hashlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from prismcade.core.content.files import MB, FileError, read_text
from prismcade.core.content.paths import is_junk, true_name
from prismcade.core.content.recordings import SUFFIXES
from prismcade.core.modding.plugins import Plugin

MOST_FILES = 500
#: Of a larger file, only this much is read, and its size.
MOST_BYTES = 4 * MB
#: These come from playing or building, or are only heard or shown.
_NO_DATA = (".replay", ".pyc", ".log", ".po", ".pot", *SUFFIXES)


def file_digests(plugin: Plugin, named: Iterable[Path] = ()) -> dict[str, str]:
    """By their paths from its root. Those that its content has `named` count wherever they are."""
    root, digests = plugin.source.root, {}
    files = (it for it in files_of(plugin) if it.suffix.lower() not in _NO_DATA)
    for path in sorted({*itertools.islice(files, MOST_FILES), *named}):
        with contextlib.suppress(ValueError):
            if digest := file_digest(path):
                digests[true_name(Path(os.path.relpath(path, root)).as_posix())] = digest
    return digests


def file_digest(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
        data = file.read(MOST_BYTES)
        size = b"%d" % path.stat().st_size if len(data) == MOST_BYTES else b""
        # A checkout on Windows may have other line ends, and plays the same.
        return hashlib.blake2b(data.replace(b"\r\n", b"\n") + size, digest_size=4).hexdigest()
    return ""


def files_of(plugin: Plugin) -> Iterator[Path]:
    """A package has a folder to itself. A lone file may lie among anything at all, so beside it
    only what its code and content name is counted."""
    main, source = Path(plugin.module.__file__ or "").resolve(), plugin.source
    code = [it for it in (main, *(it.with_suffix(".py") for it in source.files)) if it.is_file()]
    yield from (*code, *source.files)
    if plugin.module.__package__:
        yield from files_under(source.root)
        return
    for file in (*code, *source.files):
        for text in _strings(file):
            yield from _named(text, file)


def _strings(file: Path) -> list[str]:
    try:
        text = read_text(file)
        if file.suffix != ".py":
            return re.findall(r"""["']([^"'\n]+\.\w+)["']""", text)
        constants = (it.value for it in ast.walk(ast.parse(text)) if isinstance(it, ast.Constant))
        return list(dict.fromkeys(it for it in constants if isinstance(it, str)))
    except (FileError, SyntaxError, ValueError):
        return []


def _named(text: str, file: Path) -> Iterator[Path]:
    """What a text may mean beside a file: a path, another ending for it, or `*.json`."""
    if re.fullmatch(r"\*\.\w{1,20}", text):
        yield from filter(Path.is_file, sorted(file.parent.glob(text)))
    elif re.fullmatch(r"\.\w{1,20}", text):
        yield from filter(Path.is_file, [file.with_suffix(text)])
    elif re.fullmatch(r"(\./)?\w[\w ./-]{0,200}", text) and ".." not in text:
        with contextlib.suppress(OSError):
            path = file.parent / text
            yield from [path] if path.is_file() else files_under(path)


def files_under(folder: Path) -> Iterator[Path]:
    for above, folders, names in os.walk(folder):
        folders[:] = sorted(
            it for it in folders if not (is_junk(it) or Path(above, it, "pyvenv.cfg").exists())
        )
        paths = (Path(above, name) for name in sorted(names) if not is_junk(name))
        yield from filter(Path.is_file, paths)
