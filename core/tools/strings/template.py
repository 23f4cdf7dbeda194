"""Gathers the texts of a pack or plugin into a `.pot` template."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polib

from prismcade.core.content.catalog import Catalog
from prismcade.core.content.files import FileError, Keys, Lines, read_text, read_toml
from prismcade.core.content.source import Source
from prismcade.core.language.english import in_plural, worded
from prismcade.core.language.patterns import counts, parse
from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.sim.model.definitions import Content, Mode
from prismcade.core.tools.strings.lua import texts_in_lua
from prismcade.core.tools.strings.prose import Found, has_words, is_prose
from prismcade.core.tools.strings.python import texts_in_python

#: Nobody reads what is under these keys and kinds.
_UNREAD = (
    "sound",
    "music",
    "hook",
    "field",
    "bind",
    "script",
    "sprite",
    "authors",
    "license",
    "requires",
    "optional",
    "conflicts",
)
_READ = ("name", "description", "label", "title", "text", "hint")


class Template:
    def __init__(self, title: str, root: Path) -> None:
        self._title, self._root = title, root
        self.places: dict[str, list[tuple[str, str]]] = {}
        """The files and lines of each text."""

    def add(self, text: str, file: Path | str = "", line: int = 0) -> None:
        if has_words(text := text.strip()):
            places, path = self.places.setdefault(text, []), Path(file)
            if path.is_relative_to(self._root) and len(places) < 3:
                places.append((path.relative_to(self._root).as_posix(), str(line or "")))

    def add_files(self, files: Iterable[Path]) -> None:
        """Raises FileError."""
        for path in files:
            for text, line in _texts_in(path):
                self.add(text, path, line)

    def add_manifest(self, manifest: Manifest) -> None:
        self.add(manifest.name)
        for name, setting in manifest.settings.items():
            for text in (setting.label or worded(name), *map(str, setting.choices)):
                self.add(text)

    def add_content(self, catalog: Catalog, source: Source) -> None:
        """The names that are made from ids, where none is written."""
        for content in (it for it in catalog.all.values() if it.provenance.source == source.name):
            for text in _implied(content):
                if text not in self.places:
                    self.add(text, content.provenance.file)
        self.add_names(it for it in catalog.fields if it.partition(":")[0] == source.name)

    def add_names(self, fields: Iterable[str], kinds: Iterable[str] = ()) -> None:
        for text in (*map(worded, fields), *map(worded, kinds), *map(in_plural, kinds)):
            self.add(text)

    def add_template(self, other: "Template") -> None:
        self.places = other.places | self.places

    def as_po(self) -> polib.POFile:
        po = polib.POFile(wrapwidth=0)
        po.metadata = {
            "Project-Id-Version": self._title,
            "MIME-Version": "1.0",
            "Content-Type": "text/plain; charset=UTF-8",
            "Content-Transfer-Encoding": "8bit",
            "Plural-Forms": "nplurals=2; plural=(n != 1);",
        }
        singulars = {it: one for it in self.places if (one := self._singular(it))}
        merged = {one for text, one in singulars.items() if one != text}
        for text, places in self.places.items():
            entry = polib.POEntry(msgid=singulars.get(text, text), occurrences=places)
            if text in singulars:
                entry.msgid_plural, entry.msgstr_plural = text, {0: "", 1: ""}
            if text not in merged:
                po.append(entry)
        return po

    def _singular(self, text: str) -> str:
        """For a text with a count: its singular if that is written too, and otherwise itself."""
        if not (slots := counts(parse(text))):
            return ""
        before, slot, after = text.partition(slots[0] if slots[0] in text else "%d")
        one = before + slot + re.sub(r"s\b", "", after, count=1)
        return one if one in self.places else text


def _implied(content: Content) -> Iterator[str]:
    yield content.name
    if isinstance(content, Mode):
        yield from (it.label or worded(name) for name, it in content.actions.items())


def _texts_in(path: Path) -> Iterable[Found]:
    match path.suffix.lower():
        case ".lua":
            return texts_in_lua(read_text(path))
        case ".py":
            try:
                return list(texts_in_python(read_text(path)))
            except SyntaxError as error:
                raise FileError(path, error.msg, error.lineno or 0) from None
        case ".toml":
            lines = Lines.of(path)
            return [Found(text, lines.find(keys)) for keys, text in _written(read_toml(path), ())]
    return ()


def _written(data: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(data, str):
        # Lower case with spaces is a list of controls or the like, unless its key says otherwise.
        if keys[-1] in _READ or (is_prose(data) and not data.islower()) or "details" in keys:
            yield keys, data
    elif isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            if key not in _UNREAD:
                yield from _written(value, (*keys, key))
