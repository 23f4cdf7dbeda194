"""Works out each piece of content: its parent's data, then its own keys, then the patches."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from prismcade.core.content import renames, shapes, tuning
from prismcade.core.content.allowance import EDIT, Allowance, Overdrawn, size
from prismcade.core.content.build import Builder, Invalid, needed_ids, settle
from prismcade.core.content.checks import Checker
from prismcade.core.content.documents import Definition, Documents
from prismcade.core.content.edits import STAGE, Edit, Editor, apply
from prismcade.core.content.memo import Memo
from prismcade.core.content.names import MOST_PARENTS, Names
from prismcade.core.content.patches import Conflict, Patches, Referee, facts_of
from prismcade.core.content.report import MOST_ERRORS, Origin, Report
from prismcade.core.content.shapes import Many, Shape, Table, plain, table_of
from prismcade.core.content.sheets import sheet_of
from prismcade.core.errors import Fault
from prismcade.core.sim.model.definitions import Body, Content, has_body_key
from prismcade.core.sim.model.provenance import Provenance
from prismcade.core.sim.model.tilemap import MapFile
from prismcade.core.sim.model.values import Ref

_EXTRA = "extra_scripts"


class Step(NamedTuple):
    """An edit that took effect, and the value that it left."""

    edit: Edit
    value: Any


@attrs.frozen(slots=False)
class Piece:
    content: Content
    origin: Origin
    data: dict[str, Any]
    """Only what was written; a verb is an array of tables."""
    parent: "Piece | None"
    inherited: frozenset[str]
    steps: tuple[Step, ...]
    """Its own; copying a much patched parent's into every child would not scale."""
    in_effect: frozenset[Edit]
    """The selectors' edits that the data has had, here or in a parent."""
    conflicts: tuple[Conflict, ...]
    slips: tuple[tuple[Edit, str, bool], ...]
    """Edits for this piece that missed their aim, each with why and whether that is an error."""

    def history(self) -> list[Step]:
        older = self.parent.history() if self.parent else []
        return [*(step for step in older if step.edit.path[0] in self.inherited), *self.steps]


class Resolver:
    """One attempt at loading a set of sources. Errors go to the report."""

    def __init__(
        self,
        documents: Sequence[Documents],
        names: Names,
        muted: Collection[str],
        report: Report,
        memo: Memo,
    ) -> None:
        self.pieces: dict[str, Piece] = {}
        self.orphans: dict[str, str] = {}
        """Content whose parent could not be had, with the parent's id."""
        self.outdated: list[Fault] = []
        """Where an old name is written."""
        self._names, self._report = names, report
        self._builder, self._referee = Builder(), Referee(names)
        self._rank = {name: rank for rank, name in enumerate(names.sources)}
        self._edits: dict[str, list[Edit]] = {}
        self._parents: dict[str, str] = {}
        self._memo = memo
        self._matched: set[int] = set()
        checkers = [self._read(definition) for definition in names.definitions.values()]
        self._patches = Patches((p for each in documents for p in each.patches), names, report)
        self._patchers = {name for name in names.sources if name not in muted}
        self._allowance = Allowance(report)
        self._blamed = 0
        with contextlib.suppress(Overdrawn):
            for id in names.definitions:
                for link in self._lineage(id):
                    self._resolve(link)
        self.pieces = {id: self.pieces[id] for id in names.definitions if id in self.pieces}
        self._warn([*checkers, *self._patches.checkers])

    def _table(self, id: str) -> Table:
        return table_of(self._names.kinds[self._names.definitions[id].kind])

    def _read(self, definition: Definition) -> Checker:
        names, data = self._names, dict(definition.data)
        checker = Checker(names, definition.origin, self._report)
        if known := self._memo.edits(definition):
            self._parents[definition.id], self._edits[definition.id] = known
            return checker
        parent = checker.clean(shapes.Text(Ref()), data.pop("extends", ""), ("extends",))
        if names.is_renamed(definition):
            del data[renames.KEY]
        mine = definition.kind
        theirs = names.definitions.get(parent, definition).kind
        if not names.is_a(theirs, mine) and not names.is_a(mine, theirs):
            message = f"Content of kind {mine} cannot extend '{parent}', which is of kind {theirs}."
            checker.fail(("extends",), message)
        if parent and not checker.failed:
            self._parents[definition.id] = parent
        edits = Editor(checker).read(self._table(definition.id), data, [definition])
        if not checker.failed:
            self._edits[definition.id] = sorted(edits, key=lambda edit: STAGE[edit.operator])
            stock = all(it in names.sources and names.sources[it].stock for it in checker.uses)
            if stock and not checker.names_map:  # Nothing tells the memo that a map was edited.
                self._memo.keep_edits(definition, parent, self._edits[definition.id])
        return checker

    def _lineage(self, id: str) -> list[str]:
        """An id's ancestors from the oldest, and then itself; nothing if they have no end."""
        chain = [id]
        while parent := self._parents.get(chain[-1]):
            origin = self._names.definitions[id].origin
            if parent in chain:
                if parent == id:
                    loop = " -> ".join([*chain, id])
                    self._report.error(origin, ("extends",), f"It extends itself: {loop}.")
                return []
            if len(chain) > MOST_PARENTS:
                self._report.error(origin, ("extends",), f"It has over {MOST_PARENTS} ancestors.")
                return []
            chain.append(parent)
        return chain[::-1]

    def _resolve(self, id: str) -> None:
        if id in self.pieces or id not in self._edits:
            return
        if (parent := self._parents.get(id, "")) and parent not in self.pieces:
            self.orphans[id] = parent
            return
        try:
            self.pieces[id] = self._recall_or_make(id, self.pieces.get(parent))
        except Invalid as error:
            # Past so many this attempt is lost, and the next finds what is left.
            self._blamed += 1
            if self._blamed <= MOST_ERRORS + 1:
                self._blame(id, error)
            del self._edits[id]

    def _recall_or_make(self, id: str, parent: Piece | None) -> Piece:
        edits, patched = self._edits[id], id in self._patches.by_id
        known = None if patched else self._memo.piece(id, edits, parent)
        if known and not self._selected(id, known.data, [], self._patchers):
            return known
        piece = self._piece(id, parent, self._patchers)
        if not (patched or piece.in_effect or piece.conflicts):
            self._memo.keep_piece(id, edits, piece)
        return piece

    def _blame(self, id: str, error: Invalid) -> None:
        """Add the patchers one by one to find the culprit, so a bad patch spares its target."""
        lineage = self._lineage(id)
        edits = [edit for link in lineage for edit in self._patches.by_id.get(link, ())]
        for selection in self._patches.selections:
            edits += selection.edits.get(self._names.definitions[id].kind, ())
        suspects = sorted(
            {edit.origin.source.name for edit in edits} & self._patchers,
            key=lambda name: (self._report.errors[name] > 0, self._rank[name]),
        )
        for count in range(len(suspects) + 1):
            try:
                piece = None
                for link in lineage:
                    piece = self._piece(link, piece, suspects[:count])
            except Invalid as found:
                error = found
                break
        if count == 0:
            self._report.error(self._names.definitions[id].origin, error.path, error.message)
            return
        own = [edit for edit in edits if edit.origin.source.name == suspects[count - 1]]
        field = ".".join(map(str, error.path))
        culprit = ([edit for edit in own if edit.field.startswith(field)] or own)[-1]
        where = f"'{field}' of {id}" if field else id
        self._report.error(
            culprit.origin, culprit.keys, f"This patch breaks {where}. {error.message}"
        )

    def _piece(self, id: str, parent: Piece | None, patchers: Collection[str]) -> Piece:
        table, own = self._table(id), self._edits[id]
        data = _inheritance(table, parent) if parent else {}
        inherited, numbers = frozenset(data), plain(data.get(tuning.KEY))
        if parent:
            origin = self._names.definitions[id].origin
            self._allowance.spend(origin, len(parent.in_effect) * (1 + len(own)), data)
        in_effect = {edit for edit in parent.in_effect if edit.path[0] in data} if parent else set()
        steps: list[Step] = []
        idle = []
        for edit in own:
            if not self._apply(edit, table, data, steps):
                idle.append(edit)
            if edit.operator == "set" and in_effect:
                in_effect = {old for old in in_effect if not old.is_under(edit)}
        direct = [e for e in self._patches.by_id.get(id, ()) if e.origin.source.name in patchers]
        # What a selector did to the parent is in the data already, and must not be done twice.
        selected = [e for e in self._selected(id, data, direct, patchers) if e not in in_effect]
        edits = sorted(selected + direct, key=lambda edit: self._rank[edit.origin.source.name])
        conflicts = self._referee.settle(id, edits)
        ordered = sorted(edits, key=lambda edit: STAGE[edit.operator])
        applied = {edit for edit in ordered if self._apply(edit, table, data, steps)}
        if old_ids := self._names.old_ids(id):
            data[renames.KEY] = list(old_ids)
        calculated = [str(e.path[0]) for e in own + edits if e.operator in ("add", "multiply")]
        for key in dict.fromkeys(calculated):
            if key in data:
                data[key] = settle(self._shape(table, key), data[key], (key,))
        payer, slips = "", []
        if tuning.KEY in data and tuning.has_key(table.cls):
            numbers = numbers or {}
            data[tuning.KEY] = tuning.typed(data[tuning.KEY], numbers, [it.edit for it in steps])
            payer = tuning.payer(numbers, [(it.edit, it.value) for it in steps])
            slips = list(tuning.slips(id, numbers, own, ordered, set(direct)))
        idle += [edit for edit in direct if edit not in applied]
        told = {edit for edit, _, _ in slips}
        slips += [
            (it, f"{id} has no '{it.field}' to change.", False) for it in idle if it not in told
        ]
        return Piece(
            content=self._content(id, data, steps, parent, payer),
            origin=self._names.definitions[id].origin,
            data=data,
            parent=parent,
            inherited=inherited,
            steps=tuple(steps),
            in_effect=frozenset(in_effect | applied.intersection(selected)),
            conflicts=tuple(conflicts),
            slips=tuple(slips),
        )

    def _selected(
        self, id: str, data: Mapping[str, Any], direct: list[Edit], patchers: Collection[str]
    ) -> list[Edit]:
        if not self._patches.selections:
            return []
        definition, table = self._names.definitions[id], self._table(id)
        # Selectors see the tags that patches gave this piece by its id.
        tagged = {"tags": data["tags"] if "tags" in data else table.default("tags")}
        for edit in sorted(direct, key=lambda edit: STAGE[edit.operator]):
            if edit.path[0] == "tags":
                self._apply(edit, table, tagged, [])
        edits = []
        facts = facts_of(definition, tagged["tags"])
        for place in self._patches.candidates(facts):
            selection = self._patches.selections[place]
            self._allowance.spend(selection.patch.origin, len(selection.terms))
            if facts.issuperset(selection.terms):
                self._matched.add(place)
                if selection.patch.origin.source.name in patchers:
                    edits += selection.edits[definition.kind]
        return edits

    def _shape(self, table: Table, key: str) -> Shape:
        return table.keys.get(key) or Many(table_of(self._names.verbs[key]), verb=True)

    def _apply(self, edit: Edit, table: Table, data: dict[str, Any], steps: list[Step]) -> bool:
        key = str(edit.path[0])
        default = table.default(key) if key in table.keys and key not in data else None
        if edit.operator == "remove" and any(isinstance(it, dict | list) for it in edit.value):
            self._allowance.spend(edit.origin, len(edit.value) * size(data.get(key)))
        results = apply(edit, self._shape(table, key), data, default)
        self._allowance.spend(edit.origin, EDIT, results)
        if results and edit.operator == "use":
            steps.append(Step(edit, True))
        elif results:
            steps.append(Step(edit, plain(results[0] if len(results) == 1 else results)))
        return bool(results)

    def _content(
        self, id: str, data: dict[str, Any], steps: list[Step], parent: Piece | None, payer: str
    ) -> Content:
        definition, table = self._names.definitions[id], self._table(id)
        keys = {key: value for key, value in data.items() if key in table.keys}
        if not keys.get("name"):
            keys["name"] = id.partition(":")[2].replace("_", " ").title()
        if "tags" in keys:
            keys["tags"] = list(dict.fromkeys(keys["tags"]))
        labels = {id, definition.kind, *keys.get("tags", table.default("tags") or ())}
        implied = frozenset(key for label, key in self._names.implied if label in labels)
        keys = {key: True for key in sorted(implied) if has_body_key(table.cls, key)} | keys
        verbs, needs = [], set[str]()
        for name in data:
            if name not in table.keys:
                shape = table_of(self._names.verbs[name])
                for each in data[name]:
                    try:
                        verbs.append((name, self._builder.build(shape, each)))
                    except Invalid as error:
                        raise Invalid((name, *error.path), error.message) from None
                    needs.update(needed_ids(shape, verbs[-1][1]))
        older = parent.content.provenance if parent else Provenance()
        writers = [older.script_source]
        writers += [step.edit.origin.source.name for step in steps if step.edit.path == ("script",)]
        # Where a kind uses the key otherwise, an inherited script still needs its numbers.
        numbers = tuning.Tuning(id, dict(older.tuning))
        if tuning.has_key(table.cls):
            numbers = keys[tuning.KEY] = tuning.Tuning(id, data.get(tuning.KEY, numbers))
        map, scale = self._map(table, keys)
        content: Content = self._builder.build(
            table, keys, id=id, kind=definition.kind, verbs=tuple(verbs)
        )
        # A class's default is not read as a written id is.
        needs = {self._names.renamed.get(it, it) for it in (*needs, *needed_ids(table, content))}
        parents = (parent.content.id, *older.parents) if parent else ()
        packs = dict(older.packs)
        for edit in [it.edit for it in steps if it.edit.origin.source.pack]:
            # One that adds a script answers for that, and not for the piece.
            for key in {str(edit.path[0]), ""} - {"" if edit.path == (_EXTRA,) else tuning.KEY}:
                packs[key] = edit.origin.source.name
        if definition.origin.source.pack:
            packs[""] = definition.origin.source.name
        if payer:
            packs[tuning.KEY] = payer
        lua = (
            [(0, writers[-1], content.script)]
            if isinstance(content, Body) and content.script
            else []
        )
        if tuning.has_key(table.cls, _EXTRA):
            lua += _extra_scripts(data.get(_EXTRA, ()), older, steps)
        provenance = Provenance(
            packs=packs,
            source=definition.origin.source.name,
            file=definition.origin.file,
            parents=parents,
            old_ids=tuple(self._names.old_ids(id)),
            root_old_ids=tuple(self._names.old_ids((id, *parents)[-1])),
            needs=frozenset({*needs, *parents[:1]} - {id}),
            code=definition.code + older.code,
            script_source=writers[-1] if data.get("script") else "",
            lua=tuple(lua),
            tuning=numbers,
            sheet=sheet_of(self._names, content) if isinstance(content, Body) else None,
            written=frozenset(data),
            implied=implied,
            map_file=map,
            map_scale=scale,
        )
        # Its needs can only be read off the finished object, which nobody else has seen yet.
        object.__setattr__(content, "provenance", provenance)
        return content

    def _map(self, table: Table, keys: dict[str, Any]) -> tuple[MapFile | None, float]:
        """A mode's map and its scale. They set the arena's size among the keys."""
        if not (keys.get("map") and tuning.has_key(table.cls, "map")):
            return None, 1
        map = self._names.maps.opened[keys["map"]]
        scale = keys.get("map_scale", 1) if tuning.has_key(table.cls, "map_scale") else 1
        width, height = keys["width"], keys["height"] = map.size[0] * scale, map.size[1] * scale
        if min(width, height) < 64 or max(width, height) > 1e5:
            text = f"The map makes an arena of {width:,g} x {height:,g} pixels."
            raise Invalid(("map",), f"{text} Each must be from 64 to 100,000: see `map_scale`.")
        return map, scale

    def _warn(self, checkers: Sequence[Checker]) -> None:
        report, sources = self._report, self._names.sources
        told = set()
        for checker in checkers:
            source = checker.origin.source
            for keys, (old, id) in checker.outdated.items():
                self.outdated.append(report.fault(checker.origin, keys, renames.advice(old, id)))
            for name, keys in checker.uses.items() if source.pack else ():
                declared = name == source.name or name in source.requires or name in source.optional
                if (
                    not declared
                    and name in sources
                    and not sources[name].stock
                    and (source, name) not in told
                ):
                    told.add((source, name))
                    message = (
                        f"Undeclared dependency: add '{name}' to requires or optional in mod.toml."
                    )
                    report.warn(checker.origin, keys, message)
        for place, selection in enumerate(self._patches.selections):
            origin = selection.patch.origin
            absent = any(
                self._names.may_be_absent(name.partition(":")[0], origin.source)
                for _, name in selection.terms
            )
            if place not in self._matched and not absent:
                report.warn(origin, (), "This patch selects nothing.")
        for piece in self.pieces.values():
            for edit, message, error in piece.slips:
                (report.error if error else report.warn)(edit.origin, edit.keys, message)


def _extra_scripts(
    files: Sequence[str], older: Provenance, steps: Sequence[Step]
) -> list[tuple[int, str, str]]:
    """Each file with its place, from 1, and the source that wrote it in."""
    writers = {file: source for _, source, file in older.lua}
    for edit in (it.edit for it in steps if it.edit.path == (_EXTRA,)):
        writers |= dict.fromkeys(edit.value, edit.origin.source.name)
    return [
        (at, writers[file], file) for at, file in enumerate(dict.fromkeys(filter(None, files)), 1)
    ]


def _inheritance(table: Table, parent: Piece) -> dict[str, Any]:
    """The keys and verbs of a parent that a child of some kind gets."""
    theirs = table_of(type(parent.content)).keys

    def passes(key: str) -> bool:
        if key not in theirs:
            return key not in table.keys
        same = table.keys.get(key) == theirs[key]
        return same and table.attributes[key].metadata.get("inherited", True)

    return {key: plain(value) for key, value in parent.data.items() if passes(key)}
