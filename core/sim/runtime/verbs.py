"""Runs each verb once a tick, over all the entities that use it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import numpy as np

from prismcade.core.errors import fault_from
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.group import Group
from prismcade.core.sim.entities.queries import among
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.definitions import Body, Gear, Mode, Verb
from prismcade.core.sim.runtime.guard import CONTAINED

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


def verb_author(content: Body, name: str) -> Author:
    """Who answers for a verb of some content. A mode loses only the verb, so the run goes on."""
    source = f"{content.id}/{name}" if isinstance(content, Mode) else content.id
    return Author(source, name.rpartition(":")[0] or content.provenance.source)


@attrs.define
class _Use:
    """One verb with one set of values, and the kinds that share it."""

    verb: Verb
    place: int
    authors: dict[int, Author] = attrs.field(factory=dict)
    gear: bool = False
    rows: c.Rows = attrs.field(factory=lambda: np.empty(0, np.intp))
    author: Author = attrs.field(factory=lambda: Author("", ""))


class Verbs:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._uses: list[_Use] = []
        self._by_kind: dict[int, list[_Use]] = {}
        self._running: list[_Use] = []

    def _learn(self, kind: int) -> list[_Use]:
        body = self._run.prefabs.bodies[kind]
        uses: list[_Use] = []
        for name, verb in body.verbs:
            if type(verb).update is Verb.update:
                continue
            # The mode's rules go first; an entity's verbs go in the order written.
            place = len(uses) - (1000 if isinstance(body, Mode) else 0)
            gear = isinstance(body, Gear)
            # Content of one source with equal verbs shares one call.
            alike = (it for it in self._uses if (it.place, it.gear, it.verb) == (place, gear, verb))
            source = body.provenance.source
            use = next((it for it in alike if self._source(it) == source and not gear), None)
            if use is None:
                use = _Use(verb, place, gear=gear)
                self._uses.append(use)
            use.authors[kind] = verb_author(body, name)
            uses.append(use)
        return uses

    def _source(self, use: _Use) -> str:
        return self._run.prefabs.bodies[next(iter(use.authors))].provenance.source

    def _regroup(self) -> None:
        run, table = self._run, self._run.table
        stale: dict[int, _Use] = {}
        for kind in sorted(run.population.changed):
            if kind not in self._by_kind:
                self._by_kind[kind] = self._learn(kind)
            stale |= {id(use): use for use in self._by_kind[kind]}
        run.population.changed.clear()
        if not stale:
            return
        kinds, live = table.i["kind"][: table.top], table.live()
        for use in stale.values():
            wanted = np.zeros(len(run.prefabs.bodies), bool)
            wanted[list(use.authors)] = True
            mask = among(kinds, wanted) & live
            if use.gear:
                mask &= table.i["rank"][: table.top] > 0
            use.rows = mask.nonzero()[0]
            if len(use.rows):
                use.author = use.authors[int(kinds[use.rows[0]])]
        self._running = sorted((it for it in self._uses if len(it.rows)), key=lambda it: it.place)

    def update(self) -> None:
        run, guard = self._run, self._run.guard
        if run.population.changed:
            self._regroup()
        outer = guard.acting
        for use in self._running:
            if use.author.source in guard.off:
                continue
            guard.acting = use.author
            try:
                use.verb.update(run.world, Group(run, use.rows))
            except CONTAINED as error:
                for kind, author in use.authors.items():
                    if run.population.active[kind]:
                        guard.fail(fault_from(author.source, error, use.verb.update))
            finally:
                guard.acting = outer
