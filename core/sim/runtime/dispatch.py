"""Who hears which event. Callers are cached for each hook and set of parties."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from prismcade.core.errors import fault_from
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.definitions import Gear
from prismcade.core.sim.runtime.guard import CONTAINED

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.run import Run
    from prismcade.core.sim.world import World

#: The hooks that concern entities, each with its bit in the `ears` column.
EARS = {
    hook: 1 << bit
    for bit, hook in enumerate(("spawn", "collide", "attack", "pickup", "level_up", "death"))
}
SPAWN, COLLIDE, ATTACK, PICKUP, LEVEL_UP, DEATH = EARS.values()
HOLDS = 1 << len(EARS)
"""Set on a fighter that has held gear which listens."""
Cast = tuple[tuple[str, bool], ...]
"""The parties to an event: the content id of each, and whether it is held."""
#: Events within events. Left to Python's own limit, a bystander would get the blame.
_DEEPEST = 48
_RANK = INT_AT["rank"]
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
    hear: Callable[[World, Any], object] = attrs.field(init=False)
    """The function as one of the world and an event, if it takes no `entity`."""

    @pick.default
    def _picker(self) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
        slots = [_SLOTS[name] for name in self.arguments]
        if len(slots) > 1:
            return itemgetter(*slots)
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))

    @hear.default
    def _hearer(self) -> Callable[[World, Any], object]:
        if self.arguments == ("world", "event"):
            return self.function
        return lambda *values: self.function(*self.pick(values))


class Dispatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._general: dict[str, list[Listener]] = {}
        self._own: dict[str, dict[str, list[Listener]]] = {}
        self._callers: dict[tuple[Any, ...], list[tuple[Listener, int]]] = {}
        self._plain: dict[tuple[Any, ...], list[Listener] | None] = {}
        self._listening: set[str] = set()
        self._muted: set[Listener] = set()
        self._broadcasts: dict[str, list[tuple[Listener, int]]] = {}
        self._depth = 0
        self.anyone = 0
        """The hooks that are heard of any entity that the run has had."""
        self.kind_ears = np.zeros(len(run.prefabs.bodies), np.int32)
        # The mode's rules come before other general plugins.
        for listener in sorted(run.blueprint.listeners, key=lambda it: it.content != run.mode.id):
            self.add(listener)

    def add(self, listener: Listener) -> None:
        """Start listening, after the listeners that are there already."""
        run, bit = self._run, EARS.get(listener.hook, 0)
        if listener.content in ("", run.mode.id):
            self._general.setdefault(listener.hook, []).append(listener)
            for label in listener.only or ("",):
                self.kind_ears[run.prefabs.mask(label, listener.author.home)] |= bit
        elif listener.content in run.prefabs.index:
            own = self._own.setdefault(listener.hook, {})
            own.setdefault(listener.content, []).append(listener)
            self._listening.add(listener.content)
            self.kind_ears[run.prefabs.index[listener.content]] |= bit
        self._callers.clear()
        self._plain.clear()
        self._broadcasts.clear()
        if (top := run.table.top) > 1:
            i = run.table.i
            i["ears"][:top] |= self.kind_ears[i["kind"][:top]]
            self.anyone |= int(np.bitwise_or.reduce(i["ears"][:top]))
            if listener.content:
                for gear in [it for it in run.population.handles.values() if it.held]:
                    self.lend_ears(gear)

    def ears_for(self, kind: int) -> int:
        """The `ears` of an entity that is being made."""
        ears: int = self.kind_ears.item(kind)
        self.anyone |= ears
        return ears

    def lend_ears(self, gear: Entity) -> None:
        """Let a holder's events reach the listeners of its gear."""
        if gear.content.id in self._listening and (holder := gear.owner):
            holder._i[INT_AT["ears"]] |= gear._i[INT_AT["ears"]] | HOLDS

    def fire(
        self,
        hook: str,
        event: Any,
        parties: list[Entity],
        gear_of: Entity | None = None,
        check: Callable[[], None] | None = None,
    ) -> None:
        """Tell of an event. The first party is its subject; `gear_of` adds only what one holds.

        `check` looks over what each listener left, and what it raises is that listener's fault.
        """
        concerned = len(parties)
        for holder in (*parties, gear_of):
            if holder is not None and holder._gear:
                parties += [
                    gear
                    for gear in holder._gear
                    if gear._content.id in self._listening and gear not in parties
                ]
        cast = tuple([(party._content.id, party._i[_RANK] > 0) for party in parties])
        if self._depth == _DEEPEST:
            raise RuntimeError(
                f"'{hook}' hooks set each other off without end: check the event first"
            )
        world, call = self._run.world, self._run.guard.call
        self._depth += 1
        try:
            for listener, party in self.caller(hook, cast, concerned):
                values = world, event, parties[party]
                call(listener.author, listener.function, *listener.pick(values))
                if check is not None:
                    call(listener.author, check, culprit=listener.function)
        finally:
            self._depth -= 1

    def caller(self, hook: str, cast: Cast, concerned: int) -> list[tuple[Listener, int]]:
        """The listeners in order, each with the party that it hears as.

        The first `concerned` parties are in the event; the rest is gear that they hold.
        """
        caller = self._callers.get((hook, cast, concerned))
        if caller is None:
            if len(self._callers) > 20_000:
                self._callers.clear()
            caller = self._callers[hook, cast, concerned] = self._build(hook, cast, concerned)
        return caller

    def plain_caller(self, hook: str, *kinds: int) -> list[Listener] | None:
        """The listeners to an event between some kinds; None if one of them wants its `entity`."""
        if (key := (hook, kinds)) not in self._plain:
            cast = tuple((self._run.prefabs.bodies[kind].id, False) for kind in kinds if kind)
            caller = [listener for listener, _ in self._build(hook, cast, len(cast))]
            self._plain[key] = None if any("entity" in it.arguments for it in caller) else caller
        return self._plain[key]

    def _build(self, hook: str, cast: Cast, concerned: int) -> list[tuple[Listener, int]]:
        own, kinds = self._own.get(hook, {}), self._run.prefabs
        involved = [kinds.index.get(id, 0) for id, _ in cast]
        caller = [
            (listener, index)
            for index, (id, held) in enumerate(cast)
            # Gear on the ground hears only of being put there and picked up.
            if held
            or not isinstance(kinds.bodies[involved[index]], Gear)
            or hook in ("spawn", "pickup")
            for listener in own.get(id, ())
        ]
        involved = involved[:concerned]
        caller += [
            (listener, 0)
            for listener in self._general.get(hook, ())
            if not listener.only
            or any(kinds.mask(it, listener.author.home)[involved].any() for it in listener.only)
        ]
        return sorted(caller, key=lambda entry: entry[0].order)

    def broadcast(self, hook: str) -> None:
        """Fire a hook that concerns the whole run."""
        values = (self._run.world, None, None)
        for listener in self._audience(hook):
            self._run.guard.call(listener.author, listener.function, *listener.pick(values))

    def observe(self, hook: str, value: Any, check: Callable[[], None] | None = None) -> None:
        """Fire a hook that only looks. Its failure must not change the run, so it is just muted."""
        guard, values = self._run.guard, (self._run.world, value, None)
        outer = guard.acting
        for listener in self._audience(hook):
            if listener in self._muted or listener.author.source in guard.off:
                continue
            guard.acting = listener.author
            try:
                listener.function(*listener.pick(values))
                if check is not None:
                    check()
            except CONTAINED as error:
                self._muted.add(listener)
                guard.report(fault_from(listener.author.source, error, listener.function))
            finally:
                guard.acting = outer

    def _audience(self, hook: str) -> list[Listener]:
        everyone = self._broadcasts.get(hook)
        if everyone is None:
            index = self._run.prefabs.index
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
