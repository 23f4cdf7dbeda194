"""A mod's listeners, as the run's dispatch knows them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from prismcade.core.errors import UserError
from prismcade.core.modding.lua import api, limits
from prismcade.core.modding.lua.extras import Listen, Order, Spawn
from prismcade.core.modding.lua.handles import View
from prismcade.core.modding.lua.quotas import Quotas
from prismcade.core.sim.emits import concerned
from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.model.blueprint import Author, Listener
from prismcade.core.sim.runtime.dispatch import HOOK_BITS

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_ORDERS = {"first": -1, "normal": 0, "last": 1}
_LOOKING = ("draw", "summary", "autoplay")


class Hooks:
    """`looking` encloses a hook that must leave no trace in the run."""

    def __init__(
        self,
        run: Run,
        author: Author,
        quotas: Quotas,
        looking: Callable[[str, object], AbstractContextManager[None]],
    ) -> None:
        self._run = run
        self._author = author
        self._quotas = quotas
        self._looking = looking
        self._count = 0
        self._own: dict[tuple[str, str], dict[Entity, list[Listen]]] = {}

    def listen(self, hook: str, function: Listen, labels: tuple[str, ...], order: Order) -> None:
        """For the whole run, as a general plugin does."""
        hook = self._find(hook)
        if labels and hook in api.HOOKS and hook not in HOOK_BITS:
            raise UserError(f"the hook '{hook}' is about no one entity, so it takes no labels")
        self._count += 1
        self._quotas.keep("listeners", self._count, limits.LISTENERS)
        self._add(hook, lambda _, *values: function(*values), only=labels, order=_ORDERS[order])

    def listen_as(self, entity: Entity, hook: str, function: Listen) -> None:
        """For one entity, as a content plugin does. All of one content share a listener."""
        hook = self._find(hook)
        if entity is self._run.director:
            return self.listen(hook, function, (), "normal")
        if not entity.alive:
            return
        if (hook, entity.content.id) not in self._own:
            self._own[hook, entity.content.id] = self._add_content(hook, entity.content.id)
        own = self._own[hook, entity.content.id]
        if entity not in own:
            own[entity] = []
            record_of(entity).clean_ups[self, hook] = lambda: own.__delitem__(entity)
        own[entity].append(function)
        if entity.held and (holder := entity.owner):
            record_of(holder).ints[INT_AT["hooks"]] |= HOOK_BITS.get(hook, 0)

    def _add_content(self, hook: str, content: str) -> dict[Entity, list[Listen]]:
        own: dict[Entity, list[Listen]] = {}

        def tell(party: Entity | None, *values: Any) -> None:
            parties = [party] if party else [] if hook in api.HOOKS else concerned(*values)
            for entity in parties or list(own):
                for function in tuple(own.get(entity, ())):
                    function(*values, owner=entity)

        self._add(hook, tell, content=content)
        return own

    def _add(self, hook: str, tell: Callable[..., object], **details: Any) -> None:
        def look(value: object) -> None:
            with self._looking(hook, tell):
                tell(None, View(api.CANVAS, value) if hook == "draw" else value)

        function: Callable[..., object]
        if hook in _LOOKING:
            function, takes = look, ("canvas",)
        elif hook == "spawn":
            function, takes = lambda entity: tell(entity, Spawn(entity)), ("entity",)
        elif hook in HOOK_BITS:
            function, takes = tell, ("entity", "event")  # type: ignore[assignment]
        elif hook not in api.HOOKS:
            function, takes = lambda event: tell(None, event), ("event",)
        else:
            function, takes = lambda: tell(None), ()  # type: ignore[assignment]
        self._run.dispatch.add(Listener(hook, function, takes, self._author, **details))

    def _find(self, hook: str) -> str:
        if hook in api.OUTSIDE_RUNS:
            raise UserError(f"the hook '{hook}' fires outside any run, where there is no Lua")
        return (
            hook if hook in api.HOOKS else self._run.blueprint.hooks.find(hook, self._author.home)
        )
