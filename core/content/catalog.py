"""Loads sources into a catalog: all content, resolved and checked, and who set what."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content import declarations
from prismcade.core.content.documents import Documents
from prismcade.core.content.memo import Memo, recall
from prismcade.core.content.names import Names, Unknown
from prismcade.core.content.patches import Conflict, describe
from prismcade.core.content.report import Origin, Report
from prismcade.core.content.resolve import Piece, Resolver
from prismcade.core.content.shapes import plain
from prismcade.core.content.sheets import restyled
from prismcade.core.content.source import Source
from prismcade.core.declared import Hook
from prismcade.core.errors import Fault, UserError
from prismcade.core.sim.model.definitions import Body, Content, Verb
from prismcade.core.sim.model.fields import Field
from prismcade.core.sim.model.tilemap import MapFile


@attrs.frozen
class Change:
    """One step in the history of a field."""

    field: str
    source: str
    file: str
    value: Any
    """What the field was afterwards."""
    operator: str = "set"
    operand: Any = None


@attrs.frozen(kw_only=True)
class Catalog:
    content: dict[str, Content]
    """What is switched on, by source, then file, then place in the file."""
    off: dict[str, str]
    """The ids that are switched off, each with the reason."""
    all: dict[str, Content]
    """On and off, except content whose parent is absent: that cannot be worked out."""
    hooks: dict[str, Hook]
    """Those that sources declare, in TOML or Python, and that are switched on."""
    fields: dict[str, Field]
    """Those that TOML declares."""
    absent_fields: list[str]
    """Those that content names, of sources that it can do without."""
    absent_ids: frozenset[str]
    """The same for ids, where the content that names one works without it."""
    renamed: dict[str, str]
    """Today's id for each old one."""
    outdated: list[Fault]
    """Where TOML still writes an old name. That is for its author to hear, and not for players."""
    sources: tuple[Source, ...]
    """Those that loaded and are switched on, in order."""
    data_files: dict[str, set[Path]]
    """What each source names in keys of the type `File`."""
    faults: list[Fault]
    warnings: list[Fault]
    conflicts: list[Conflict]
    restyle: Callable[[Body, str, str], Body]
    """See `Blueprint.restyle`."""
    digests: Callable[[Mapping[str, Callable[[], str]]], dict[str, str]]
    """Takes what works out the digest of each of some ids or sources, and gives the digests. It
    remembers those of whatever is as in stock."""
    _pieces: Mapping[str, Piece]

    @property
    def all_data_files(self) -> set[Path]:
        return {path for paths in self.data_files.values() for path in paths}

    @property
    def maps(self) -> list[MapFile]:
        return [it.provenance.map_file for it in self.content.values() if it.provenance.map_file]

    def data(self, id: str) -> dict[str, Any]:
        """Every key of a piece, defaults too, as data that JSON can hold."""
        content = self.all[id]
        uses: dict[str, list[Any]] = {}
        for name, verb in content.verbs:
            uses.setdefault(name, []).append(plain(verb) if attrs.has(type(verb)) else {})
        parent = {"extends": content.provenance.parents[0]} if content.provenance.parents else {}
        verbs = {name: tables[0] if len(tables) == 1 else tables for name, tables in uses.items()}
        return {**parent, **plain(content), **verbs}

    def written(self, id: str) -> dict[str, Any]:
        """The keys of a piece that it, a parent or a patch set, as they are in the end."""
        verbs = dict(self.all[id].verbs)
        return {
            key: plain(value[0] if key in verbs and len(value) == 1 else value)
            for key, value in self._pieces[id].data.items()
        }

    def history(self, id: str) -> list[Change]:
        """Who set each field, in the order that it happened. Defaults have no history."""
        changes = []
        for step in self._pieces[id].history():
            edit = step.edit
            operator = "set" if edit.operator == "use" else edit.operator
            source, file = edit.origin.source.name, edit.origin.source.label(edit.origin.file)
            changes.append(Change(edit.field, source, file, step.value, operator, edit.value))
        return changes

    def remark(self, id: str, field: str, message: str, by: str = "") -> Fault:
        """A warning, placed where a field was last changed `by` a source, or else at the piece."""
        piece = self._pieces[id]
        for step in reversed(piece.history()):
            if by not in ("", step.edit.origin.source.name):
                continue
            if f"{field}.".startswith(f"{step.edit.field}.") and step.edit.operator != "use":
                return Report().fault(step.edit.origin, step.edit.keys, message)
        return Report().fault(piece.origin, (), message)


def load_catalog(
    sources: Iterable[Source],
    *,
    kinds: Mapping[str, type[Content]],
    verbs: Mapping[str, type[Verb]],
    fields: Collection[str],
    disabled: Collection[str] = (),
    failed: Collection[str] = (),
) -> Catalog:
    """Load sources, given in load order. Bad content never raises: it is in `faults`.

    `disabled` holds ids and names of sources. `failed` names sources that broke before they got
    here: content that needs theirs is switched off, not reported as mistaken.
    """
    report, everyone = Report(), list(sources)
    muted = {name: "disabled" for name in disabled if ":" not in name}
    for name, cause in _spread(muted, {each.name: each.requires for each in everyone}).items():
        muted[name] = f"{name} requires {cause}, which is off"
    lost = set(failed)
    with recall(everyone, (*kinds.items(), *verbs.items()), fields) as (memo, digests):
        documents = [Documents(source, kinds, report, memo.files) for source in everyone]
        while True:
            report.warnings.clear()
            names = Names(documents, lost, kinds, verbs, fields, report)
            added = {id: it for each in documents for id, it in each.source.hooks.items()}
            taken = {*(("hook", id) for id in added), *(("field", id) for id in fields)}
            written = (it for each in documents for it in each.declarations)
            hooks, new_fields = declarations.read(written, taken, names, report)
            resolver = Resolver(documents, names, muted, report, memo)
            for each in documents:
                _check_games(each.source, names, report)
            lost.update(report.errors)
            requires = {each.source.name: each.source.requires for each in documents}
            for name, cause in _spread(lost, requires).items():
                report.add(Fault(name, "", 0, f"It requires {cause}, which failed to load."))
                lost.add(name)
            if not any(each.source.name in lost for each in documents):
                break
            documents = [each for each in documents if each.source.name not in lost]
            if any(each.stock and each.name in lost for each in everyone):
                memo = Memo()

    pieces = resolver.pieces
    off = _switched_off(
        pieces, resolver.orphans, muted, {names.renamed.get(it, it) for it in disabled}
    )
    conflicts = [each for id, piece in pieces.items() if id not in off for each in piece.conflicts]
    disputes = [Fault(winner, "", 0, sentence) for winner, sentence in describe(conflicts)]
    stock = {it.name for it in everyone if it.stock}
    # Nothing in a digest may depend on what is not stock, as the files that others name do.
    if not names.data_files and not stock & lost:
        stock |= {id for id, piece in pieces.items() if memo.holds(piece)}
    return Catalog(
        content={id: piece.content for id, piece in pieces.items() if id not in off},
        off=off,
        hooks={id: it for id, it in (added | hooks).items() if id.partition(":")[0] not in muted},
        fields=new_fields,
        absent_fields=sorted(names.absent_fields),
        absent_ids=frozenset(names.absent_ids),
        renamed=names.renamed,
        outdated=resolver.outdated,
        all={id: piece.content for id, piece in pieces.items()},
        sources=tuple(
            _with_games(it, names) for it in names.sources.values() if it.name not in muted
        ),
        data_files=names.data_files,
        restyle=functools.partial(restyled, names),
        faults=report.faults,
        warnings=list(dict.fromkeys(report.warnings + disputes)),
        conflicts=conflicts,
        digests=partial(digests, stock),
        pieces=pieces,
    )


def _check_games(source: Source, names: Names, report: Report) -> None:
    for game in source.games:
        try:
            names.game(game, source)
        except (Unknown, UserError) as error:
            report.error(Origin(source, str(source.manifest), ()), ("games",), partial(str, error))


def _with_games(source: Source, names: Names) -> Source:
    """A source whose `games` has today's id for any mode that was renamed."""
    ids = (it if ":" in it or it in names.sources else f"{source.name}:{it}" for it in source.games)
    games = tuple(map(names.renamed.get, ids, source.games))
    return source if games == source.games else attrs.evolve(source, games=games)


def _switched_off(
    pieces: Mapping[str, Piece],
    orphans: Mapping[str, str],
    muted: Mapping[str, str],
    disabled: Collection[str],
) -> dict[str, str]:
    needs: dict[str, Collection[str]] = {id: [parent] for id, parent in orphans.items()}
    needs |= {id: sorted(piece.content.provenance.needs) for id, piece in pieces.items()}
    off = {}
    for id in needs:
        source = id.partition(":")[0]
        if id in disabled:
            off[id] = "disabled"
        elif source in muted:
            off[id] = f"{source} is disabled" if source in disabled else muted[source]
    # A class's default may be a bare name, which is nobody's id.
    absent = [n for each in needs.values() for n in each if n not in needs and ":" in n]
    for id, cause in _spread([*off, *absent], needs).items():
        off[id] = f"needs {cause}" if cause in needs else f"needs {cause}, which is not loaded"
    return off


def _spread(gone: Iterable[str], needs: Mapping[str, Collection[str]]) -> dict[str, str]:
    """All that goes with what is gone, each with the one that took it."""
    users: dict[str, list[str]] = {}
    for name, needed in needs.items():
        for each in needed:
            users.setdefault(each, []).append(name)
    waiting = sorted(set(gone))
    seen, taken = set(waiting), {}
    for cause in waiting:
        for name in users.get(cause, ()):
            if name not in seen:
                seen.add(name)
                taken[name] = cause
                waiting.append(name)
    return taken
