"""Who hears which event. Callers are cached for each hook and set of parties."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from prismcade.core.sim.blueprint import Author
from prismcade.core.sim.definitions import Content, Gear
from prismcade.core.sim.faults import fault_from
from prismcade.core.sim.guard import CONTAINED

if TYPE_CHECKING:
    from prismcade.core.sim.entity import Entity
    from prismcade.core.sim.run import Run

#: The hooks that concern entities, each with its bit in the `ears` column.
EARS = {
    hook: 1 << bit
    for bit, hook in enumerate(("spawn", "collide", "attack", "pickup", "level_up", "death"))
}
SPAWN, COLLIDE, ATTACK, PICKUP, LEVEL_UP, DEATH = EARS.values()
_SLOTS = {"world": 0, "event": 1, "canvas": 1, "bot": 1, "entity": 2}


@attrs.frozen(eq=False)
class Listener:
    """One implementation of a hook."""

    hook: str
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    """The names, from the hook's spec, of what the function takes."""
    author: Author
    content: str = ""
    """The id of the content that it belongs to; empty for a general plugin."""
    only: tuple[str, ...] = ()
    order: int = 0
    """-1 to go first, 1 to go last."""
    pick: Callable[[tuple[Any, ...]], tuple[Any, ...]] = attrs.field(init=False)

    @pick.default
    def _picker(self) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
        slots = [_SLOTS[name] for name in self.arguments]
        if len(slots) > 1:
            return itemgetter(*slots)
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


class Dispatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._general: dict[str, list[Listener]] = {}
        self._own: dict[str, dict[str, list[Listener]]] = {}
        self._callers: dict[tuple[Any, ...], list[tuple[Listener, int]]] = {}
        self._muted: set[Listener] = set()
        self._broadcasts: dict[str, list[tuple[Listener, int]]] = {}
        self.kind_ears = np.zeros(len(run.kinds.bodies), np.int32)
        # The mode's rules come before other general plugins.
        for listener in sorted(run.blueprint.listeners, key=lambda it: it.content != run.mode.id):
            self.add(listener)

    def add(self, listener: Listener) -> None:
        """Start listening, after the listeners that are there already."""
        run, bit = self._run, EARS.get(listener.hook, 0)
        if listener.content in ("", run.mode.id):
            self._general.setdefault(listener.hook, []).append(listener)
            for label in listener.only or ("",):
                self.kind_ears[run.kinds.mask(label, listener.author.home)] |= bit
        elif listener.content in run.kinds.index:
            own = self._own.setdefault(listener.hook, {})
            own.setdefault(listener.content, []).append(listener)
            self.kind_ears[run.kinds.index[listener.content]] |= bit
        self._callers.clear()
        self._broadcasts.clear()
        if (top := run.table.top) > 1:
            run.table.i["ears"][:top] |= self.kind_ears[run.table.i["kind"][:top]]

    def fire(
        self, hook: str, event: Any, parties: list[Entity], gear_of: Entity | None = None
    ) -> None:
        """Tell of an event. The first party is its subject; `gear_of` adds only what one holds."""
        concerned = len(parties)
        for holder in (*parties, gear_of):
            if holder is not None and holder._gear:
                parties += [gear for gear in holder._gear if gear not in parties]
        key = (hook, concerned, *[party._content for party in parties])
        caller = self._callers.get(key)
        if caller is None:
            caller = self._build(hook, parties, concerned)
            if len(self._callers) > 20_000:
                self._callers.clear()
            self._callers[key] = caller
        world, call = self._run.world, self._run.guard.call
        for listener, party in caller:
            call(listener.author, listener.function, *listener.pick((world, event, parties[party])))

    def _build(
        self, hook: str, parties: Sequence[Entity], concerned: int
    ) -> list[tuple[Listener, int]]:
        own, kinds = self._own.get(hook, {}), self._run.kinds
        caller = [
            (listener, index)
            for index, party in enumerate(parties)
            if self._hears(hook, party.content, held=index >= concerned or party.held)
            for listener in own.get(party.content.id, ())
        ]
        involved = [kinds.index[party.content.id] for party in parties[:concerned]]
        caller += [
            (listener, 0)
            for listener in self._general.get(hook, ())
            if not listener.only
            or any(kinds.mask(it, listener.author.home)[involved].any() for it in listener.only)
        ]
        return sorted(caller, key=lambda entry: entry[0].order)

    @staticmethod
    def _hears(hook: str, content: Content, held: bool) -> bool:
        """Gear on the ground hears only of being put there and picked up."""
        return held or not isinstance(content, Gear) or hook in ("spawn", "pickup")

    def broadcast(self, hook: str) -> None:
        """Fire a hook that concerns the whole run."""
        values = (self._run.world, None, None)
        for listener in self._audience(hook):
            self._run.guard.call(listener.author, listener.function, *listener.pick(values))

    def observe(self, hook: str, value: Any) -> None:
        """Fire a hook that only looks. Its failure must not change the run, so it is just muted."""
        guard, values = self._run.guard, (self._run.world, value, None)
        outer = guard.acting
        for listener in self._audience(hook):
            if listener in self._muted or listener.author.source in guard.off:
                continue
            guard.acting = listener.author
            try:
                listener.function(*listener.pick(values))
            except CONTAINED as error:
                self._muted.add(listener)
                guard.report(fault_from(listener.author.source, error))
            finally:
                guard.acting = outer

    def _audience(self, hook: str) -> list[Listener]:
        everyone = self._broadcasts.get(hook)
        if everyone is None:
            index = self._run.kinds.index
            everyone = [
                (listener, index[id])
                for id, listeners in self._own.get(hook, {}).items()
                for listener in listeners
            ]
            everyone += [(listener, 0) for listener in self._general.get(hook, ())]
            everyone.sort(key=lambda entry: entry[0].order)
            self._broadcasts[hook] = everyone
        active = self._run.population.active
        return [listener for listener, kind in everyone if not kind or active[kind]]
