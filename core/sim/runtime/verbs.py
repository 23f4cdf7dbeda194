"""Runs each verb once a tick, over all the entities that use it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs
import numpy as np

from prismcade.core.errors import Fault
from prismcade.core.sim.model.blueprint import Author, verb_author
from prismcade.core.sim.model.definitions import Gear, Mode, Verb
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import CHANGED, INTS, Rows
from prismcade.core.sim.runtime.dispatch import Kinds
from prismcade.core.sim.runtime.guard import Guard

if TYPE_CHECKING:
    from prismcade.core.sim.entities.group import Group
    from prismcade.core.sim.world import World

Progress = list[int]
"""Holds the row that a loop over a group has come to."""


@attrs.define(eq=False)
class _Use:
    """One verb with one set of values, and the kinds that share it."""

    verb: Verb
    place: int
    source: tuple[str, str]
    """Where its content is from, and the pack that pays for it."""
    gear: bool
    kinds: bytearray
    author: Author
    stagger: int
    """Puts verbs that skip ticks out of step with each other."""
    authors: dict[int, Author] = attrs.field(factory=dict)
    rows: Rows = attrs.field(factory=lambda: np.empty(0, np.int64))


class Verbs:
    """Keeps a group for each verb in use, and updates them: the mode's first, then in the order
    that each entity's are written."""

    def __init__(
        self, guard: Guard, kernel: Kernel, kinds: Kinds, group: Callable[[Rows, Progress], Group]
    ) -> None:
        self._guard = guard
        self._kernel = kernel
        self._kinds = kinds
        self._group = group
        self._kind = kernel.ints[INTS.index("kind")]
        self.load()

    def load(self) -> None:
        """Forget what has been learnt of the content."""
        self._uses: list[_Use] = []
        self._by_kind: dict[int, list[_Use]] = {}
        self._running: list[_Use] = []

    def _learn(self, kind: int) -> list[_Use]:
        body = self._kinds.bodies[kind]
        uses: list[_Use] = []
        for name, verb in body.verbs:
            if type(verb).update is Verb.update:
                continue
            place, author = len(uses) - 1000 * isinstance(body, Mode), verb_author(body, name)
            source, gear = (body.provenance.source, author.pack), isinstance(body, Gear)
            # Content of one source with equal verbs shares one call.
            alike = (it for it in self._uses if (it.place, it.source) == (place, source))
            use = next((it for it in alike if it.verb == verb and not (gear or it.gear)), None)
            if use is None:
                kinds = bytearray(len(self._kinds.bodies))
                use = _Use(verb, place, source, gear, kinds, author, len(self._uses))
                self._uses.append(use)
            use.authors[kind], use.kinds[kind] = author, True
            uses.append(use)
        return uses

    def _regroup(self, changed: list[int]) -> None:
        for kind in changed:
            if kind not in self._by_kind:
                self._by_kind[kind] = self._learn(kind)
        stale = dict.fromkeys(use for kind in changed for use in self._by_kind[kind])
        for use in stale:
            use.rows = self._kernel.select(bytes(use.kinds), rank=use.gear)
            if len(use.rows):
                use.author = use.authors[self._kind.item(use.rows[0])]
        if stale:
            running = (it for it in self._uses if len(it.rows))
            self._running = sorted(running, key=lambda it: it.place)

    def update(self, world: World) -> None:
        marks = self._kernel.tallies[:, CHANGED]
        if changed := marks.nonzero()[0].tolist():
            marks.fill(0)
            self._regroup(changed)
        call, faults = self._guard.call, list[Fault]()
        tick = world.tick
        for use in self._running:
            if (ticks := use.verb.ticks_per_update) > 1 and (tick + use.stagger) % ticks:
                continue
            progress = [0]
            group = self._group(use.rows, progress)
            call(use.author, use.verb.update, (world, group), on_fault=faults.append)
            if faults:
                self._blame(world, use, faults.pop(), use.rows[use.rows >= progress[0]])

    def _blame(self, world: World, use: _Use, fault: Fault, waiting: Rows) -> None:
        """Where several kinds shared the call, each goes on alone from where it broke off, which
        shows whose fault it was. If none fails alone, it was everybody's."""
        guard, kinds = self._guard, self._kind[waiting]
        authors = {kind: use.authors[kind] for kind in self._kind[use.rows].tolist()}
        for kind, author in authors.items() if len(authors) > 1 else ():
            if len(rows := waiting[kinds == kind]):
                guard.call(author, use.verb.update, (world, self._group(rows, [0])))
        if guard.off.isdisjoint(it.source for it in authors.values()):
            for author in authors.values():
                ours = fault.source == use.author.source
                guard.fail(attrs.evolve(fault, source=author.source) if ours else fault)
