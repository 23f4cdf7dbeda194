"""Who hears which event, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from prismcade.core.errors import Fault
from prismcade.core.sim.model.blueprint import Listener
from prismcade.core.sim.model.definitions import Body, Gear, Mode
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import ACTIVE, INTS, LEAVING, NOBODY
from prismcade.core.sim.runtime.chain import ENDLESS
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.wrappers import unwind

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.world import World

_HOOKS = "spawn", "collide", "attack", "pickup", "level_up", "death", "offer"
#: The hooks that concern entities, each with its bit in the hook mask: the column `hooks`.
HOOK_BITS = {hook: 1 << bit for bit, hook in enumerate(_HOOKS)}
SPAWN, COLLIDE, ATTACK, PICKUP, LEVEL_UP, DEATH, OFFER = HOOK_BITS.values()
#: Events within events. Left to Python's own limit, a bystander would get the blame.
_DEEPEST = 56
Check = Callable[[], None] | None
Hearers = Sequence[tuple[Listener, Any]]
Caller = list[tuple[Listener, int, bool, bool]]
"""Listeners in order, each with the party that it hears as, whether that has to be held, and
whether the listener takes it as an argument."""


class Kinds(Protocol):
    """A run's content, by the numbers in the column `kind`."""

    mode: Mode
    bodies: list[Body]
    index: dict[str, int]

    def mask(self, label: str, home: str) -> bytes: ...


class Parties(Protocol):
    """The entities behind rows."""

    world: World
    gear: dict[int, tuple[int, ...]]

    def handle(self, row: int) -> Entity: ...


class Dispatch:
    """Calls listeners. They are cached for each hook and set of parties."""

    def __init__(self, guard: Guard, kernel: Kernel, kinds: Kinds, parties: Parties) -> None:
        self._guard = guard
        self._kernel = kernel
        self._kinds = kinds
        self._parties = parties
        self._world, self._handle = parties.world, parties.handle
        self._kind, self._rank, self._state, self._hooks = (
            kernel.ints[INTS.index(name)].data for name in ("kind", "rank", "state", "hooks")
        )
        self._depth = 0
        self.load()

    def load(self) -> None:
        """Start afresh with the blueprint's listeners."""
        self._general: dict[str, list[Listener]] = {}
        self._own: dict[str, dict[int, list[Listener]]] = {}
        self._callers: dict[tuple[Any, ...], Caller] = {}
        self._audiences: dict[str, list[tuple[Listener, int]]] = {}
        self._listening: set[int] = set()
        self._listening_gear: dict[int, tuple[tuple[int, ...], list[int]]] = {}
        """For each holder, its gear as it was last seen, and those of them that listen."""
        self._muted: set[Listener] = set()
        self.kind_hooks = np.zeros(len(self._kinds.bodies), np.int32)
        # The mode's rules come before other general plugins.
        mode = self._kinds.mode.id
        for listener in sorted(self._guard.blueprint.listeners, key=lambda it: it.content != mode):
            self.add(listener)

    def add(self, listener: Listener) -> None:
        """Start listening, after the listeners that are there already."""
        kinds, bit = self._kinds, HOOK_BITS.get(listener.hook, 0)
        if listener.content in ("", kinds.mode.id):
            self._general.setdefault(listener.hook, []).append(listener)
            for label in listener.only or ("",):
                self.kind_hooks[np.frombuffer(kinds.mask(label, listener.author.home), bool)] |= bit
        elif kind := kinds.index.get(listener.content):
            self._own.setdefault(listener.hook, {}).setdefault(kind, []).append(listener)
            self._listening.add(kind)
            self.kind_hooks[kind] |= bit
        self._callers.clear()
        self._audiences.clear()
        self._listening_gear.clear()
        if (top := self._kernel.sim.top) > 1:
            np.asarray(self._hooks)[:top] |= self.kind_hooks[np.asarray(self._kind)[:top]]
            for holder in self._parties.gear:
                self.lend_hooks(holder)

    def listeners(self) -> Iterator[Listener]:
        own = (group for by_kind in self._own.values() for group in by_kind.values())
        return (it for group in (*self._general.values(), *own) for it in group)

    def lend_hooks(self, holder: int) -> None:
        """Let a holder's events reach the listeners of its gear."""
        for gear in self._with_gear((holder,), NOBODY):
            self._hooks[holder] |= self._hooks[gear]

    def _with_gear(self, rows: tuple[int, ...], gear_of: int) -> tuple[int, ...]:
        """Some rows, and then the listening gear that they and one more hold."""
        for holder in (*rows, gear_of):
            if gear := self._parties.gear.get(holder):
                if (known := self._listening_gear.get(holder)) is None or known[0] is not gear:
                    listening = [it for it in gear if self._kind[it] in self._listening]
                    known = self._listening_gear[holder] = gear, listening
                for it in known[1]:
                    if self._state[it] < LEAVING and it not in rows:
                        rows += (it,)
        return rows

    def fire(
        self,
        hook: str,
        event: Any,
        rows: tuple[int, ...],
        gear_of: int = NOBODY,
        check: Check = None,
    ) -> None:
        """Tell of an event between some rows, of which the first is its subject.

        `gear_of` adds only what one more holds. `check` looks over what each listener left, and
        what it raises is that listener's fault.
        """
        concerned = len(rows)
        if self._parties.gear:
            rows = self._with_gear(rows, gear_of)
        key = hook, concerned, itemgetter(*rows)(self._kind)
        try:
            caller = self._callers[key]
        except KeyError:
            if len(self._callers) > 20_000:
                self._callers.clear()
            caller = self._callers[key] = self._build(hook, rows, concerned)
        if (depth := self._depth) == _DEEPEST:
            raise RuntimeError(ENDLESS.format(hook))
        self._depth = depth + 1
        left: tuple[tuple[Listener, Any], ...] = ()
        try:
            for it, party, if_held, takes_entity in caller:
                if if_held and not self._rank[rows[party]]:
                    continue
                values = self._world, event, takes_entity and self._handle(rows[party])
                if (gave := self._guard.call(it.author, it.call, it.pick(values))) is not None:
                    left += ((it, gave),)
                if check is not None:
                    self._guard.call(it.author, check, culprit=it.function)
            if left:
                unwind(left, partial(self._call, check, False))
        finally:
            self._depth = depth

    def _build(self, hook: str, rows: tuple[int, ...], concerned: int) -> Caller:
        """The first `concerned` parties are in the event; the rest is gear that they hold."""
        cast, kinds = [self._kind[row] for row in rows], self._kinds
        # Gear on the ground hears only of being put there and picked up.
        grounded = hook in ("spawn", "pickup")
        found = [
            (listener, party, isinstance(kinds.bodies[kind], Gear) and not grounded)
            for party, kind in enumerate(cast)
            for listener in self._own.get(hook, {}).get(kind, ())
        ]
        for listener in self._general.get(hook, ()):
            masks = [kinds.mask(label, listener.author.home) for label in listener.only]
            if not masks or any(mask[kind] for mask in masks for kind in cast[:concerned]):
                found.append((listener, 0, False))
        found.sort(key=lambda entry: entry[0].order)
        return [(*entry, "entity" in entry[0].arguments) for entry in found]

    def broadcast(self, hook: str) -> None:
        """Fire a hook that concerns the whole run."""
        if audience := self.audience(hook):
            self.tell(None, [(it, None) for it in audience])

    def observe(self, hook: str, value: Any, check: Check = None) -> None:
        """Fire a hook that only looks. Its failure must not change the run, so it is just muted."""
        self.tell(value, [(it, None) for it in self.audience(hook)], check, mute=True)

    def tell(self, value: Any, hearers: Hearers, check: Check = None, mute: bool = False) -> None:
        """Call listeners, each with its `entity`."""
        call, world = partial(self._call, check, mute), self._world
        unwind([(it, call(it, it.call, it.pick((world, value, own)))) for it, own in hearers], call)

    def _call(self, check: Check, mute: bool, it: Listener, function: Any, args: Any) -> Any:
        if it in self._muted:
            return None
        work = function if check is None else lambda *args: (function(*args), check())[0]
        on_fault = partial(self._mute, it) if mute else None
        return self._guard.call(it.author, work, args, it.function, on_fault)

    def _mute(self, listener: Listener, fault: Fault) -> None:
        self._muted.add(listener)
        self._guard.report(fault)

    def audience(self, hook: str, named: Sequence[int] = ()) -> list[Listener]:
        """The general listeners of a hook, and those of the kinds that are in play or named."""
        everyone = self._audiences.get(hook)
        if everyone is None:
            own = self._own.get(hook, {})
            everyone = [(listener, kind) for kind in own for listener in own[kind]]
            everyone += [(listener, 0) for listener in self._general.get(hook, ())]
            everyone.sort(key=lambda entry: entry[0].order)
            self._audiences[hook] = everyone
        tallies = self._kernel.tallies
        return [it for it, k in everyone if not k or tallies.item(k, ACTIVE) or k in named]
