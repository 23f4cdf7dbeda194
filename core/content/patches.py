"""Finds the patches that reach a piece of content, and the packs that disagree over it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import attrs

from prismcade.core.content import shapes
from prismcade.core.content.checks import Checker
from prismcade.core.content.documents import Definition, Patch, registered
from prismcade.core.content.edits import Edit, Editor
from prismcade.core.content.names import Names, Unknown
from prismcade.core.content.report import Report
from prismcade.core.content.source import Source
from prismcade.core.errors import UserError
from prismcade.core.sim.model.values import Ref

#: Words that stand where a namespace would, in the target of a patch that selects.
SELECTORS = ("kind", "tag", "from")
Term = tuple[str, str]


@attrs.frozen
class Conflict:
    """Packs that do not know of each other set the same field."""

    id: str
    field: str
    sources: tuple[str, ...]
    winner: str

    @property
    def key(self) -> str:
        """What `Source.wins` knows it by."""
        return f"{self.id} {self.field}"


@attrs.frozen
class Selection:
    """A patch for all content that meets every one of its terms."""

    terms: tuple[Term, ...]
    edits: Mapping[str, list[Edit]]
    """By kind, since one key may mean different things in two kinds."""
    patch: Patch


def facts_of(definition: Definition, tags: Collection[str]) -> set[Term]:
    """The terms that a piece meets. Its kind also counts as a tag."""
    own = {("kind", definition.kind), ("from", definition.origin.source.name)}
    return own | {("tag", name) for name in (definition.kind, *tags)}


class Patches:
    """Every patch, checked and turned into edits."""

    def __init__(self, patches: Iterable[Patch], names: Names, report: Report) -> None:
        self.by_id: dict[str, list[Edit]] = {}
        self.selections: list[Selection] = []
        self.checkers: list[Checker] = []
        self._names = names
        for patch in patches:
            checker = Checker(names, patch.origin, report)
            self.checkers.append(checker)
            data = dict(patch.data)
            active = checker.clean(shapes.Flag(), data.pop("only_if", True), ("only_if",))
            if patch.target.partition(":")[0] in SELECTORS:
                self._select(patch, data, checker, active)
                continue
            dotted = [id for key in data if (id := f"{patch.target}:{key}") in names.definitions]
            if dotted and f"{patch.origin.source.name}:{patch.target}" not in names.definitions:
                checker.fail((), f'An id has a colon, and quotes: write [patch."{dotted[0]}"].')
                continue
            id = names.full_id(patch.target, patch.origin.source)
            if declared := names.declared_as(id):
                checker.fail((), f"'{id}' is a {declared}. Fields and hooks cannot be patched.")
                continue
            id = checker.clean(shapes.Text(Ref()), patch.target or " ", ())
            if target := names.definitions.get(id):
                table = shapes.table_of(names.kinds[target.kind])
                edits = Editor(checker, patch=True).read(table, data, [target])
                if active and not checker.failed and not checker.lacks:
                    self.by_id.setdefault(id, []).extend(edits)
        # Each is filed under its rarest term, so that a piece meets few that pass it over.
        uses = Counter(term for selection in self.selections for term in selection.terms)
        self._filed: dict[Term, list[int]] = {}
        for place, selection in enumerate(self.selections):
            term = min(selection.terms, key=lambda term: (uses[term], term[0] != "tag"))
            self._filed.setdefault(term, []).append(place)

    def candidates(self, facts: Iterable[Term]) -> list[int]:
        """The places of the selections that may reach a piece, in order."""
        return sorted(place for fact in facts for place in self._filed.get(fact, ()))

    def _select(self, patch: Patch, data: dict[str, Any], checker: Checker, active: bool) -> None:
        names = self._names
        try:
            terms = tuple(self._term(word, patch.origin.source) for word in patch.target.split())
        except (Unknown, UserError) as error:
            checker.fail((), error)
            return
        kinds = [name for term, name in terms if term == "kind"] or list(names.kinds)
        tables = {kind: shapes.table_of(names.kinds[kind]) for kind in kinds}
        edits: dict[str, list[Edit]] = {kind: [] for kind in kinds}
        subjects = [it for name, it in names.sources.items() if ("from", name) in terms]
        for key, value in data.items():
            # A key has to suit one of the kinds; the others are left as they are.
            suited = False
            having = [kind for kind, table in tables.items() if key in table.attributes]
            for kind in having or kinds:
                trial = Checker(names, patch.origin, Report(quiet=True))
                editor = Editor(trial, patch=True, selects=True)
                found = editor.read(tables[kind], {key: value}, subjects)
                checker.lacks |= trial.lacks
                checker.uses |= trial.uses
                checker.outdated |= trial.outdated
                if not trial.failed:
                    suited = True
                    edits[kind] += found
            if not suited:
                fullest = max(having or kinds, key=lambda kind: len(tables[kind].attributes))
                Editor(checker, patch=True).read(tables[fullest], {key: value})
        if active and not checker.failed and not checker.lacks:
            self.selections.append(Selection(terms, edits, patch))

    def _term(self, word: str, source: Source) -> Term:
        names = self._names
        term, _, name = word.partition(":")
        if term == "tag":
            return term, names.tag(name, source)
        if term == "kind":
            if kind := registered(name, source, names.kinds):
                return term, kind
            raise Unknown(f"Unknown kind {shapes.shown(name)}.", name, names.kinds)
        if term == "from":
            if name in names.sources or names.may_be_absent(name, source):
                return term, name
            raise Unknown(f"Unknown game or pack {shapes.shown(name)}.", name, names.sources)
        raise UserError(f"Expected kind:NAME, tag:NAME or from:NAME, but got {shapes.shown(word)}.")


class Referee:
    """Settles which of two packs that set one field has the last word."""

    def __init__(self, names: Names) -> None:
        self._names, self._sources = names, names.sources
        self._known: dict[str, set[str]] = {}

    def settle(self, id: str, edits: list[Edit]) -> list[Conflict]:
        """Name the conflicts among edits in load order, and move chosen winners' to the end."""
        sets = [edit for edit in edits if edit.operator == "set"]
        if len({edit.origin.source for edit in sets}) < 2:
            return []
        fields = {edit.field for edit in sets}
        rivals: dict[str, list[Edit]] = {}
        for edit in sets:
            # Setting a whole table also sets the keys in it.
            parts = edit.field.split(".")
            outer = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
            rivals.setdefault(next(field for field in outer if field in fields), []).append(edit)
        conflicts = []
        for field, group in rivals.items():
            sources = list(dict.fromkeys(edit.origin.source for edit in group))
            # One that another builds on has been overruled on purpose.
            overruled = {name for each in sources for name in self._builds_on(each)}
            standing = [
                each for each in sources if each.name not in overruled or each is sources[-1]
            ]
            if len(standing) < 2:
                continue
            # A choice that was made under today's id is the latest.
            keys = [f"{it} {field}" for it in (id, *reversed(self._names.old_ids(id)))]
            chosen = next(filter(None, ([it for it in standing if k in it.wins] for k in keys)), [])
            winner = (chosen or standing)[-1]
            if chosen:
                moved = {edit for edit in group if edit.origin.source is winner}
                edits[:] = sorted(edits, key=moved.__contains__)
            conflicts.append(
                Conflict(id, field, tuple(each.name for each in standing), winner.name)
            )
        return conflicts

    def _builds_on(self, source: Source) -> set[str]:
        if source.name not in self._known:
            found: set[str] = set()
            waiting = [source]
            while waiting:
                each = waiting.pop()
                for name in (*each.requires, *each.optional):
                    if name not in found and name in self._sources:
                        found.add(name)
                        waiting.append(self._sources[name])
            self._known[source.name] = found - {source.name}
        return self._known[source.name]


def describe(conflicts: Sequence[Conflict]) -> list[tuple[str, str]]:
    """A winner and a sentence for each disagreement, however many pieces it covers."""
    groups: dict[tuple[tuple[str, ...], str, str], list[str]] = {}
    for conflict in conflicts:
        groups.setdefault((conflict.sources, conflict.field, conflict.winner), []).append(
            conflict.id
        )
    sentences = []
    for (sources, field, winner), ids in groups.items():
        who = (
            f"{', '.join(sources[:-1])} and {sources[-1]} {'both' if len(sources) == 2 else 'all'}"
        )
        what = ids[0] if len(ids) == 1 else f"{ids[0]} and {len(ids) - 1} more"
        sentences.append((winner, f"{who} set '{field}' of {what}; {winner} wins."))
    return sentences
