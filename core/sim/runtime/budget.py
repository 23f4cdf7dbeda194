"""What a mod pack may cause, with or without Lua. It is counted, so it is the same everywhere."""

from __future__ import annotations

import math

import numpy as np

from prismcade.core.errors import Fault, FaultError
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import ARRIVING, INTS, LIVE, SPAWNED
from prismcade.core.sim.runtime.dispatch import Kinds
from prismcade.core.sim.runtime.guard import Guard

SPAWNS, HITS, OFFERS, EMITS = range(4)
AT_ONCE = (25_000, 50_000, 300, 25_000)
"""How many of each a pack may cause in one burst."""
EACH_SECOND = (18_000, 720_000, 2, 120_000)
"""How fast its allowance comes back."""
MOST_ALIVE = 25_000
TOUCHES_TO_A_HIT = 20
"""A touch that deals nothing is work too."""

#: Python plugins are trusted. The stock games are watched, since a pack can drive them.
_TRUSTED, _STOCK = 0, 1
_DEEDS = (
    "spawned more than {:,} entities",
    "dealt more than {:,} hits",
    "asked more than {:,} questions",
    "emitted more than {:,} events",
)
_BURSTS, _REFILLS = np.array([AT_ONCE], float).T, np.array([EACH_SECOND]).T / 60


class Budget:
    """Keeps an account for each pack, and switches off one that overdraws it."""

    def __init__(self, guard: Guard, kernel: Kernel, kinds: Kinds) -> None:
        self._guard = guard
        self._kernel = kernel
        self._kinds = kinds
        self._packs = ["", ""]
        self._alive = [0, 0]
        """For each account, no fewer than the entities that it has."""
        self._left = np.hstack([_BURSTS * math.inf, _BURSTS])
        kernel.keep_allowances(self._left[HITS])
        kernel.sim.touch_cost = 1 / TOUCHES_TO_A_HIT

    def refill(self) -> None:
        if self._guard.blueprint.packs:
            left = self._left[:, _STOCK:]
            np.minimum(left + _REFILLS, _BURSTS, out=left)

    def account(self, *others: int) -> int:
        """Who pays for what the acting code does: its pack, or else the first among the others."""
        author = self._guard.acting
        if author.pack:
            return self.account_of(author.pack)
        for other in others:
            if other > _STOCK:
                return other
        blueprint = self._guard.blueprint
        watched = blueprint.packs and author.source.partition(":")[0] in blueprint.stock
        return _STOCK if watched else _TRUSTED

    def account_of(self, pack: str) -> int:
        if pack not in self._packs:
            self._packs.append(pack)
            self._alive.append(0)
            self._left = np.hstack([self._left, _BURSTS])
            self._kernel.keep_allowances(self._left[HITS])
        return self._packs.index(pack)

    def spend(self, account: int, deed: int, count: int = 1) -> bool:
        """Charge an account for what the acting code is about to do, and say whether it may."""
        author = self._guard.acting
        if author.source in self._guard.off:
            return False
        if account == _TRUSTED or not author.source:
            return True
        self._left[deed, account] -= count
        if self._left[deed, account] < 0:
            return self.overrun(account, deed, author)
        if deed == SPAWNS:
            self._alive[account] += count
            if self._alive[account] > MOST_ALIVE and self._recount(account, count) > MOST_ALIVE:
                return self._stop(account, f"had more than {MOST_ALIVE:,} entities at once", author)
        return True

    def _recount(self, account: int, coming: int) -> int:
        top = self._kernel.sim.top
        accounts, states = (self._kernel.ints[INTS.index(it), :top] for it in ("account", "state"))
        theirs = (accounts == account) & ((states == LIVE) | (states == ARRIVING))
        self._alive[account] = coming + int(np.count_nonzero(theirs))
        return self._alive[account]

    def overrun(self, account: int, deed: int, author: Author) -> bool:
        """Stop the pack behind an account that `author` has overdrawn. True if there is none."""
        self._left[deed, account] = AT_ONCE[deed]
        return self._stop(account, f"{_DEEDS[deed].format(AT_ONCE[deed])} in a burst", author)

    def _stop(self, account: int, what: str, author: Author) -> bool:
        packs = [self._packs[account]] if account > _STOCK else self._suspects()
        if packs == [author.source]:  # Its own script is at work, and knows the line.
            raise FaultError(Fault(author.source, "", 0, f"It overran its budget: it {what}."))
        if len(packs) == 1:
            cause = f"It overran its budget: it {what}, through {author.source}."
            self._guard.fail(Fault(packs[0], "", 0, cause))
        # A patch cannot be taken back within a run, so what was driven to this has to go as well.
        if packs and (author.pack or account == _STOCK):
            cause = f"It {what}, as changed by {' or '.join(packs)}."
            self._guard.fail(Fault(author.source, "", 0, cause))
        return not packs

    def _suspects(self) -> list[str]:
        """The packs that have had any part in this run."""
        blueprint = self._guard.blueprint
        spawned = self._kernel.tallies[:, SPAWNED].nonzero()[0].tolist()
        bodies = [self._kinds.mode, *(self._kinds.bodies[kind] for kind in spawned)]
        writers = {pack for body in bodies for pack in body.provenance.packs.values()}
        return sorted(writers | (dict(blueprint.extensions).keys() & blueprint.packs))
