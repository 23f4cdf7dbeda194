"""Resolves the ids, paths, tags and other names that content is written with."""

import functools
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import attrs

from prismcade.core.content import renames, tuning
from prismcade.core.content.controls import CONTROLS
from prismcade.core.content.documents import Definition, Documents, registered
from prismcade.core.content.map_files import MapFiles
from prismcade.core.content.media import check_media
from prismcade.core.content.paths import FONTS, Finder
from prismcade.core.content.recordings import SUFFIXES
from prismcade.core.content.report import Origin, Report
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import Source
from prismcade.core.errors import UserError, did_you_mean, not_loaded
from prismcade.core.sim.model.animation import Sheet
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Content, Verb
from prismcade.core.sim.model.values import SHAPES

#: The longest chain of `extends`.
MOST_PARENTS = 64
#: Each gets a column that stands in for it.
MOST_ABSENT_FIELDS = 256
_SUFFIXES = {
    "sprite": (".svg", ".png", ".json"),
    "sound": SUFFIXES,
    "font": FONTS,
    "script": (".lua",),
    "data": ("",),
    "map": (".tmx", ".tmj", ".json", ".xml"),
}


@attrs.define
class Unknown(Exception):
    """A name that is none of the choices. The nearest is looked for only if it will be shown."""

    message: str
    word: str
    choices: Iterable[str]
    hint: Callable[[str, Iterable[str]], str] = did_you_mean

    def __str__(self) -> str:
        return self.message + self.hint(self.word, self.choices)


class Names:
    """Everything that content can name. Methods raise Unknown or UserError."""

    def __init__(
        self,
        documents: Sequence[Documents],
        failed: Collection[str],
        kinds: Mapping[str, type[Content]],
        verbs: Mapping[str, type[Verb]],
        fields: Collection[str],
        report: Report,
    ) -> None:
        self.kinds, self.verbs = kinds, verbs
        written = [it for each in documents for it in each.declarations]
        self.fields = {*fields, *(it.id for it in written if it.kind == "field")}
        self._hooks = {id for each in documents for id in each.source.hooks}
        self._hooks |= {it.id for it in written if it.kind == "hook"}
        self.absent_fields: set[str] = set()
        """Those that content names, of sources that may be absent and are."""
        self.absent_ids: set[str] = set()
        """The same for the ids that content names and can do without."""
        self.sources = {each.source.name: each.source for each in documents}
        self.implied = [pair for source in self.sources.values() for pair in source.implied]
        self.definitions: dict[str, Definition] = {}
        for each in documents:
            self.definitions.update(each.definitions)
        self._unknowable = {*failed, *(each.source.name for each in documents if not each.whole)}
        claimants = [it for it in self.definitions.values() if self.is_renamed(it)]
        self.renamed = renames.find_renames(
            claimants, self.definitions, self.sources, self._unknowable, report
        )
        """Today's id for each old one."""
        self._old_ids: dict[str, list[str]] = {}
        for old, id in self.renamed.items():
            self._old_ids.setdefault(id, []).append(old)
        self.data_files: dict[str, set[Path]] = {}
        """What each source has named in keys of the type `File`."""
        self.maps = MapFiles()
        self._finder = Finder()
        self.check_media = functools.cache(check_media)
        self.export = functools.cache(self._read_export)
        """An Aseprite export, with any warnings. Raises FileError."""
        self._preferred = functools.cache(self._find_preferred)
        self._bare_tags = set(kinds)
        for definition in self.definitions.values():
            if definition.origin.source.stock:
                tags = definition.data.get("tags", [])
                tags = tags.get("append", []) if isinstance(tags, dict) else tags
                self._bare_tags.update(map(str, tags if isinstance(tags, list) else [tags]))

    def is_renamed(self, definition: Definition) -> bool:
        """Whether it gives old names. A plugin's own key or verb may be called the same."""
        return (
            renames.KEY in definition.data
            and renames.has_key(self.kinds[definition.kind])
            and f"{definition.origin.source.name}:{renames.KEY}" not in self.verbs
        )

    def old_ids(self, id: str) -> list[str]:
        return self._old_ids.get(id, [])

    def full_id(self, text: str, source: Source) -> str:
        """Today's id for what a source wrote, whether or not there is such content."""
        id = text if ":" in text else f"{source.name}:{text}"
        return self.renamed.get(id, id)

    def declared_as(self, id: str) -> str:
        """`field` or `hook`, for an id that is one and that no content has. Otherwise empty."""
        if id in self.definitions:
            return ""
        return "field" if id in self.fields else "hook" if id in self._hooks else ""

    def may_be_absent(self, namespace: str, source: Source) -> bool:
        """Whether it is no mistake of this source that things of a namespace are missing."""
        optional = namespace in source.optional and namespace not in self.sources
        return optional or namespace in self._unknowable

    def id(self, text: str, source: Source, kind: str = "") -> str:
        id = self.full_id(text, source)
        namespace = id.partition(":")[0]
        if found := self.definitions.get(id):
            if not self.is_a(found.kind, kind):
                raise UserError(
                    f"Expected an id of kind {kind}, but '{id}' is of kind {found.kind}."
                )
        elif not self.may_be_absent(namespace, source):
            message = f"Unknown id {shown(text)}."
            if namespace not in self.sources:
                message += f" No game or pack called {shown(namespace)} is loaded."
            elif declared := self.declared_as(id):
                message += f" That is a {declared}, not content."
            fitting = (id for id, other in self.definitions.items() if self.is_a(other.kind, kind))
            raise Unknown(message, text, fitting)
        return id

    def verb(self, key: str, source: Source, subjects: Iterable[Definition | Source] = ()) -> str:
        """The full name of the verb that a source means by a key of some content, if any.

        The kit's newer verbs are meant last. Before them come a verb of that name which the content
        uses, or its plugin has, and a game's own name for the kit's. A source among the
        `subjects` stands for all its content.
        """
        name = registered(key, source, self.verbs)
        if name != f"{STOCK}:{key}":
            return name
        return next(filter(None, (self._preferred(key, it) for it in subjects)), name)

    def _find_preferred(self, key: str, subject: Definition | Source) -> str:
        name, pieces = f"{STOCK}:{key}", [subject] if isinstance(subject, Definition) else []
        pieces = pieces or [it for it in self.definitions.values() if it.origin.source is subject]
        versions = self.versions_of(name)
        for piece in (it for each in pieces for it in self._lineage(each)):
            writer = piece.origin.source
            used = [registered(it, writer, self.verbs) for it in piece.data]
            for other in (*used, f"{writer.name}:{key}"):
                if other in self.verbs and other.endswith(f":{key}") and other != name:
                    return other
                if other != name and other in versions:
                    return other
        return ""

    def versions_of(self, verb: str) -> list[str]:
        """A verb's name, and for one of the kit's newer ones, those of the verbs made from it."""
        if not verb.startswith(f"{STOCK}:"):
            return [verb]
        return [name for name, cls in self.verbs.items() if issubclass(cls, self.verbs[verb])]

    def _lineage(self, definition: Definition) -> Iterator[Definition]:
        """A definition and its ancestors, as far as `extends` makes sense."""
        seen: set[Definition] = set()
        piece: Definition | None = definition
        while piece is not None and piece not in seen and len(seen) <= MOST_PARENTS:
            yield piece
            seen.add(piece)
            parent = str(piece.data.get("extends", ""))
            piece = self.definitions.get(self.full_id(parent, piece.origin.source))

    def is_a(self, kind: str, wanted: str) -> bool:
        if not wanted or kind == wanted:
            return True
        bases = (
            [self.kinds[wanted]]
            if wanted in self.kinds
            else [cls for name, cls in self.kinds.items() if name.endswith(f":{wanted}")]
        )
        return issubclass(self.kinds[kind], tuple(bases))

    def tag(self, text: str, source: Source) -> str:
        if not text.strip() or any(map(str.isspace, text)):
            raise UserError(f"A tag is one word, but got {shown(text)}.")
        bare = source.stock or ":" in text or text in self._bare_tags
        return text if bare else f"{source.name}:{text}"

    def form(self, form: str, text: str, source: Source) -> str:
        if form == "color":
            if re.fullmatch("#[0-9a-fA-F]{3}", text):
                text = "#" + "".join(digit * 2 for digit in text[1:])
            if not re.fullmatch("#[0-9a-fA-F]{6}", text):
                raise UserError(f"Expected a colour such as '#ff8800', but got {shown(text)}.")
            return text.lower()
        if form == "field":
            return text and self._field(text, source)
        if form == "binding":
            for control in text.lower().split() or [""]:
                if control not in CONTROLS:
                    raise Unknown(f"Unknown control {shown(control)}.", control, CONTROLS)
            return " ".join(text.lower().split())
        if form == "tuning":
            return tuning.checked_name(text)
        if form == "tag":
            return text and self.tag(text, source)
        return self._mode(text, source)

    def _field(self, text: str, source: Source) -> str:
        if found := registered(text, source, self.fields):
            return found
        namespace, colon, _ = text.partition(":")
        if not (colon and self.may_be_absent(namespace, source)):
            hint = not_loaded if colon and namespace not in self.sources else did_you_mean
            raise Unknown(f"Unknown field {shown(text)}.", text, self.fields, hint)
        self.absent_fields.add(text)
        if len(self.absent_fields) > MOST_ABSENT_FIELDS:
            self.absent_fields.remove(text)
            raise UserError(f"Over {MOST_ABSENT_FIELDS} fields of absent packs are named.")
        return text

    def game(self, text: str, source: Source) -> None:
        """Check the name of a game or a mode."""
        name = self._mode(text, source)
        if name in self.sources and not self.may_be_absent(name, source):
            games = {id.partition(":")[0] for id in self._modes}
            if name not in games:
                raise Unknown(f"{shown(name)} has no mode, so it is no game.", text, games)

    @functools.cached_property
    def _modes(self) -> list[str]:
        return [id for id, each in self.definitions.items() if self.is_a(each.kind, "mode")]

    def _mode(self, text: str, source: Source) -> str:
        own = self.definitions.get(self.full_id(text, source))
        outranked = text in self.sources and f"{source.name}:{text}" in self.renamed
        if ":" in text or (own and self.is_a(own.kind, "mode") and not outranked):
            return self.id(text, source, "mode")
        if text in self.sources or self.may_be_absent(text, source):
            return text
        games = {id.partition(":")[0] for id in self._modes}
        raise Unknown(f"Unknown game or mode {shown(text)}.", text, [*games, *self._modes])

    def _read_export(self, path: Path) -> tuple[Sheet, list[str]]:
        # Few games have one, so the reader does not hold up the start.
        from prismcade.core.content.aseprite import read_aseprite

        roots = (it.root for it in self.sources.values() if not it.trusted)
        inside = [it for it in roots if path.is_relative_to(it)]
        pack = max(inside, key=lambda it: len(it.parts), default=None)
        return read_aseprite(path, lambda text: self._finder.find(text, [path.parent], pack))

    def asset(self, type: str, text: str, origin: Origin) -> str:
        if (type == "sprite" and text in SHAPES) or (type != "sprite" and not text):
            return text
        suffixes = _SUFFIXES[type]
        if not text.lower().endswith(suffixes):
            message = f"Expected a file ending in {' or '.join(suffixes)}"
            if type == "sprite" and text.lower().endswith((".ase", ".aseprite")):
                raise UserError(
                    "In Aseprite, use Export Sprite Sheet, and name its JSON data here."
                )
            if type == "sprite":
                raise Unknown(f"{message}, or a shape, but got {shown(text)}.", text, SHAPES)
            raise UserError(f"{message}, but got {shown(text)}.")
        source, beside = origin.source, Path(origin.file).parent
        namespace, colon, rest = text.partition(":")
        # A script runs in the sandbox of the pack that names it, so it has to be that pack's own.
        # So does data, or a pack could have a plugin read whatever lies round that plugin.
        if colon and namespace in self.sources and type not in ("script", "data", "map"):
            source, text = self.sources[namespace], rest
        folders = [source.root, *source.assets]
        if source is origin.source and (source.trusted or beside.is_relative_to(source.root)):
            folders.insert(0, beside)
        confined = not origin.source.trusted
        if confined and source.trusted and re.search(r"\.\.|^[/\\]|:", text):
            raise UserError(f"{shown(text)} leaves the files of {namespace}.")
        found = self._finder.find(text, folders, None if source.trusted else source.root)
        if type == "data":
            self.data_files.setdefault(source.name, set()).add(found)
        if type == "map":
            self.maps.open(found, source)
        return str(found)
