"""Scripts: routines that drive one entity each."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.clock import Clock
from prismcade.core.sim.model.definitions import Script
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.routine import Routine
from prismcade.core.sim.runtime.vocabulary import Steps, Vocabulary

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

Due = tuple["Entity", Routine, Author]
CleanUps = dict[object, Callable[[], None]]
"""What to call when an entity goes, each under a key by which it can be withdrawn."""

_SWEEP = 256


class Scripts:
    """Wakes each script when it is due, and ends it with its entity."""

    def __init__(self, clock: Clock, guard: Guard, clean_ups: Callable[[Entity], CleanUps]) -> None:
        self._clock = clock
        self._guard = guard
        self._clean_ups = clean_ups
        self._swept = 0
        self._due: dict[int, list[Due]] = {}
        self.vocabulary = Vocabulary(guard)
        self.by_content = {id: {0: it} for id, it in guard.blueprint.scripts.items()}
        """Each piece's scripts with their authors, by place: its own is at 0."""
        self.batchers: dict[str, Callable[[Iterable[Due], list[Due]], Iterable[Due]]] = {}
        """By source: a script runtime that wakes a stretch of its due scripts in one go. It adds
        those that sleep for a tick to the list, and hands back the others to be advanced."""

    def of(self, id: str) -> list[tuple[Script, Author]]:
        """A piece's scripts in the order that they start in: its own last."""
        found = self.by_content.get(id, {})
        return [found[place] for place in sorted(found, key=lambda it: (not it, it))]

    def routine(self, steps: Steps) -> Routine:
        return Routine(self._clock, self.vocabulary, steps)

    def start(self, entity: Entity, script: Script, author: Author) -> None:
        """Run a script for an entity from the next tick, until either of them ends."""
        if routine := self._guard.call(author, self._begin, (entity, script), culprit=script):
            self._clean_ups(entity)[routine] = lambda: self._cancel(routine, author)
            self._due.setdefault(self._clock.tick + 1, []).append((entity, routine, author))

    def _begin(self, entity: Entity, script: Script) -> Routine | None:
        steps = script(entity)
        if steps is None:  # a plain function has done all that it had to
            return None
        routine = self.routine(steps)
        routine.script = script
        return routine

    def run(self) -> None:
        guard, tick = self._guard, self._clock.tick
        if self._swept != len(guard.off) or tick % _SWEEP == 0:
            self._swept = len(guard.off)
            self.stop(guard.off)
        for entry in self._batched(self._due.pop(tick, [])):
            entity, routine, author = entry
            if not entity.alive:
                continue
            if guard.call(author, routine.advance, culprit=routine.script):
                self._due.setdefault(routine.wake, []).append(entry)
            else:
                self._clock.lag = 0.0
                self._end(*entry)
        for fault in self.vocabulary.forgotten() if self.vocabulary.unclaimed else ():
            guard.fail(fault)

    def _batched(self, due: list[Due]) -> Iterable[Due]:
        if not self.batchers:
            return due
        return itertools.chain.from_iterable(
            batcher(stretch, self._due.setdefault(self._clock.tick + 1, []))
            if (batcher := self.batchers.get(author.source))
            else stretch
            for author, stretch in itertools.groupby(due, operator.itemgetter(2))
        )

    def stop(self, sources: set[str]) -> None:
        """End the scripts of some sources, and forget those whose entities have gone."""
        for tick, entries in list(self._due.items()):
            for entry in [it for it in entries if it[2].source in sources]:
                self._end(*entry)
            entries[:] = [it for it in entries if it[0].alive and it[2].source not in sources]
            if not entries:
                del self._due[tick]

    def _end(self, entity: Entity, routine: Routine, author: Author) -> None:
        self._cancel(routine, author)
        self._clean_ups(entity).pop(routine, None)

    def _cancel(self, routine: Routine, author: Author) -> None:
        # What a script that is switched off began must still be undone.
        self._guard.call(author, routine.cancel, culprit=routine.script, even_off=True)
