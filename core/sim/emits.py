"""Fires the hooks that plugins and packs declare."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from prismcade.core.declared import Hook, NoValueError, noun, plain, shown
from prismcade.core.errors import UserError, did_you_mean
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import Listener
from prismcade.core.sim.model.events import Cancellable, checked
from prismcade.core.sim.runtime.budget import EMITS

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run


class Event(Cancellable):
    """What a declared hook hands out. Its values are attributes, which listeners may set."""

    __slots__ = ("_hook", "_id", "_values")

    def __init__(self, id: str, hook: Hook | None, given: Mapping[str, Any]) -> None:
        self._id, self._hook, self.cancelled = id, hook, False
        self._values = hook.defaults if hook else {}
        self._values |= {k: None for k in self._values if type(given.get(k)) is Entity}
        for name, value in given.items():
            self[name] = value

    def __getitem__(self, name: str) -> Any:
        if name not in self._values and self._hook:
            hint = did_you_mean(str(name), self._values)
            raise NoValueError(f"{self._id} has no value '{name!s:.100}'.{hint}")
        return self._values.get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        value = plain(value)
        wanted = noun(self[name] if self._hook else value)
        if noun(value) != wanted or (wanted == noun(None) and not isinstance(value, Entity | None)):
            raise UserError(f"'{name}' of {self._id} must be {wanted}, not {shown(value)}")
        # A whole number stays one, since Lua prints the two differently.
        self._values[name] = type(value)(checked(name, value)) if wanted == noun(0) else value

    def __getattr__(self, name: str) -> Any:
        return object.__getattribute__(self, name) if name[:1] == "_" else self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        (object.__setattr__ if hasattr(Event, name) else Event.__setitem__)(self, name, value)


def concerned(event: Event) -> list[Entity]:
    """The entities among an event's values, and then what those hold."""
    named = [it for it in event._values.values() if type(it) is Entity]
    return list(dict.fromkeys([*named, *(gear for it in named for gear in it.gear)]))


def emit(run: Run, name: str, given: Mapping[str, Any]) -> Event:
    """Tell a hook's listeners. Nobody hears one whose source is absent or off."""
    declared, author, chain = run.blueprint.hooks, run.guard.acting, run.hits.chain
    id = declared.find(name, author.home)
    hook, link = declared.by_id.get(id), (author.source, id)
    event = Event(id, hook, given)
    if not hook or id.partition(":")[0] in run.guard.off or chain.cuts(link):
        return event
    # A stock rule tells only of what has happened, and that has been paid for.
    if author.pack and not run.budget.spend(run.budget.account(), EMITS):
        return event
    parties = {it: run.prefabs.index.get(it.content.id, 0) for it in concerned(event)}
    audience = run.dispatch.audience(id, list(parties.values()))
    chain.links.append(link)
    try:
        run.dispatch.tell(event, [(it, e) for it in audience for e in _hearers(run, it, parties)])
    finally:
        chain.pop()
    return event


def _hearers(run: Run, listener: Listener, parties: dict[Entity, int]) -> list[Any]:
    """The `entity` of each call that a listener gets."""
    if listener.content in ("", run.mode.id):
        masks = [run.prefabs.mask(label, listener.author.home) for label in listener.only]
        wanted = not masks or any(mask[kind] for mask in masks for kind in parties.values())
        return [next(iter(parties), None)] * wanted
    if "entity" not in listener.arguments:
        return [None]
    if not parties:
        held = run.prefabs.gear[run.prefabs.index[listener.content]]
        return [it for it in run.world.find(listener.content) if it.held or not held]
    return [it for it in parties if it.content.id == listener.content]
