"""Splits a source's files into definitions and patches, not yet checked."""

import functools
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from prismcade.core import declared
from prismcade.core.content.files import KB, FileError, Keys, parse_toml, read_text
from prismcade.core.content.report import Origin, Report
from prismcade.core.content.shapes import plain, shown
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, did_you_mean
from prismcade.core.sim.model.blueprint import STOCK

NAME = re.compile(r"\w[\w-]{0,99}")
#: Headings that declare something, and are no kind of content. A source's own kind wins.
DECLARATIONS = {f"{it}{name}": name for name in ("hook", "field") for it in ("", f"{STOCK}:")}


@attrs.frozen(eq=False, slots=False)
class Definition:
    id: str
    kind: str
    data: Mapping[str, Any]
    origin: Origin
    code: tuple[object, ...]


@attrs.frozen(eq=False)
class Patch:
    target: str
    data: Mapping[str, Any]
    origin: Origin


def registered(name: str, source: Source, names: Collection[str]) -> str:
    """The full name of a kind, verb or field as a source wrote it, or an empty string."""
    spellings = f"{source.name}:{name}", name, f"{STOCK}:{name}"
    return next((it for it in spellings if it in names), "")


#: The launcher and reloading load the same small files again and again, and parsing is a good
#: part of the cost. The tables are shared, so nothing may change them.
_parse_once = functools.lru_cache(maxsize=1024)(parse_toml)


class ContentFile(NamedTuple):
    tables: Mapping[str, Any]
    code: Mapping[str, tuple[Path]]
    """The Python file beside it, if any, under the name of the piece that it belongs to."""


def _open(path: Path, trusted: bool) -> ContentFile:
    text, python = read_text(path), path.with_suffix(".py")
    tables = (_parse_once if len(text) < 16 * KB else parse_toml)(text, path)
    return ContentFile(tables, {path.stem: (python,)} if trusted and python.is_file() else {})


class Documents:
    """All that one source writes."""

    def __init__(
        self, source: Source, kinds: Collection[str], report: Report, stock: dict[str, ContentFile]
    ) -> None:
        """`stock` holds the stock files that have been read, and gains the rest."""
        self.source = source
        self.definitions: dict[str, Definition] = {}
        self.patches: list[Patch] = []
        self.declarations: list[Definition] = []
        self.whole = True
        """False when part of it was unreadable, so that it may define more than is known."""
        self._kinds, self._report = kinds, report
        self._headings = {*kinds, *DECLARATIONS}
        known = stock if source.stock else {}
        for path in source.files:
            try:
                if (file := str(path)) not in known:
                    known[file] = _open(path, source.trusted)
                self._read(file, known[file])
            except FileError as error:
                self.whole = False
                report.add(Fault(source.name, error.file, error.line, error.reason))
        for inline in source.inline:
            name = inline.name.removeprefix(f"{source.name}:")
            origin = Origin(source, inline.file, (inline.kind, name), inline.line)
            code = () if inline.code is None else (inline.code,)
            if kind := self._kind(inline.kind, origin):
                self._define(kind, name, plain(inline.data), origin, code)

    def _read(self, file: str, content: ContentFile) -> None:
        source = self.source
        for heading, tables in content.tables.items():
            origin = Origin(source, file, (heading,))
            if not (kind := "patch" if heading == "patch" else self._kind(heading, origin)):
                continue
            if not isinstance(tables, dict):
                self._lost(origin, f"Expected named tables, such as [{heading}.my_name].")
                continue
            for name, data in tables.items():
                origin = Origin(source, file, (heading, name))
                if not isinstance(data, dict):
                    example = f"[{heading}.my_name], with keys such as '{name}' under it"
                    self._lost(origin, f"Expected a table, but got {shown(data)}. Write {example}.")
                    continue
                if source.pack:
                    data = self._with_settings(data, origin, ())
                if kind == "patch":
                    self.patches.append(Patch(name, data, origin))
                    continue
                self._define(kind, name, data, origin, content.code.get(name, ()))

    def _lost(self, origin: Origin, message: str) -> None:
        self.whole = False
        self._report.error(origin, (), message)

    def _kind(self, heading: str, origin: Origin) -> str:
        if not (kind := registered(heading, self.source, self._headings)):
            self.whole = False
            choices = [*self._kinds, "patch", *set(DECLARATIONS.values())]
            self._report.error(
                origin, (), lambda: f"Unknown kind of content.{did_you_mean(heading, choices)}"
            )
        return kind

    def _define(
        self, kind: str, name: str, data: Any, origin: Origin, code: tuple[object, ...]
    ) -> None:
        name = name.removeprefix(f"{self.source.name}:")
        id = f"{self.source.name}:{name}"
        if kind in DECLARATIONS:
            if declared.NAME.fullmatch(name):
                self.declarations.append(Definition(id, DECLARATIONS[kind], data, origin, ()))
            else:
                self._lost(
                    origin, "Its name is up to 100 of a-z, digits and underscores, from a-z."
                )
        elif ":" in name:
            self._lost(origin, f'A name has no namespace. To change it, write [patch."{name}"].')
        elif not NAME.fullmatch(name):
            self._lost(origin, "A name is up to 100 letters, digits, underscores and hyphens.")
        elif first := self.definitions.get(id):
            where = f"as {first.kind} in {first.origin.file}"
            self._report.error(origin, (), f"The id '{id}' is already defined, {where}.")
        else:
            self.definitions[id] = Definition(id, kind, data, origin, code)

    def _with_settings(self, value: Any, origin: Origin, keys: Keys) -> Any:
        """Put each setting's value in the place of `{ setting = "name" }`."""
        if isinstance(value, list):
            return [self._with_settings(v, origin, (*keys, i)) for i, v in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if keys and len(value) == 1 and isinstance(name := value.get("setting"), str):
            settings = self.source.settings
            if name not in settings:
                message = f"mod.toml declares no setting {shown(name)}."
                self._report.error(origin, keys, lambda: message + did_you_mean(name, settings))
            return settings.get(name, INVALID)
        return {key: self._with_settings(v, origin, (*keys, key)) for key, v in value.items()}


INVALID: Any = object()
"""Stands in for a value whose error has been reported."""
