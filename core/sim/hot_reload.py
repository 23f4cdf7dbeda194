"""Puts edited content into a run that is under way. The player, the level and the clock stay."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.blueprint import Author, Blueprint
from prismcade.core.sim.model.definitions import Body, Content, Gear, Mode, Verb
from prismcade.core.sim.runtime.dispatch import Dispatch, Listener
from prismcade.core.sim.runtime.verbs import Verbs

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_STARTED = "prismcade:extensions started"


def obstacle(run: Run, new: Blueprint) -> str:
    """Why the run has to start again in order to take this content; empty if it need not."""
    old, mode = run.blueprint, new.content.get(run.mode.id)
    if run.player is None:
        return "it has not begun"
    if not isinstance(mode, Mode) or run.player.content.id not in new.content:
        return "its mode or character has gone"
    if mode.actions != run.mode.actions or dict(mode.verbs).keys() != dict(run.mode.verbs).keys():
        return "the mode has other actions or verbs"
    edited = [id for id in _changed(old, new) if id in old.content]
    if new.fields != old.fields or any(
        type(new.content[id]) is not type(old.content[id]) for id in edited
    ):
        return "a kind of content or a field has changed"
    return ""


def swap(run: Run, new: Blueprint, rewritten: Collection[str] = ()) -> None:
    """Go on with other content, given that there is no `obstacle`.

    `rewritten` names the extensions whose code has changed: they start afresh, and so do the
    scripts that they drive. Whatever had been switched off by a fault gets another chance.
    """
    old, population = run.blueprint, run.population
    changed, gone = _changed(old, new), old.content.keys() - new.content.keys()
    before, after = _scripted(old), _scripted(new)
    renewed = {*rewritten, *run.guard.off, *(source for _, source, _ in before ^ after)}
    renewed |= dict(old.extensions).keys() ^ dict(new.extensions).keys()
    renewed &= {*dict(old.extensions), *dict(new.extensions)}

    held = [(it.owner, it.content.id, it.rank) for it in _alive(run, changed) if it.held]
    orders = {holder: [it.content.id for it in holder.gear] for holder, _, _ in held if holder}
    for entity in _alive(run, changed | gone):
        if entity.held or entity.content.id in gone:
            entity.remove()
        elif _plain(entity.content.verbs) != _plain(new.content[entity.content.id].verbs):
            _drop_attachments(run, entity)
    for source in renewed:
        _retire(run, source)
    population.settle()

    kept = [it for it in _listeners(run) if it.author.source not in renewed | gone]
    kept = [it for it in kept if it not in old.listeners and it.content not in gone]
    _install(run, _merged(old, new, changed))
    for listener in kept:
        run.dispatch.add(listener)
    scripts = run.scripts.by_content
    run.scripts.by_content = dict(run.blueprint.scripts) | {
        id: scripts[id] for id, source, _ in after if source not in renewed and id in scripts
    }
    run.guard.off.clear()
    run.guard.faults[:] = new.faults

    for source, attach in new.extensions:
        if source in renewed:
            run.guard.call(Author(source, source), attach, run)
            _start(run, source)
    for holder, id, rank in held:
        if holder and isinstance(run.blueprint.content.get(id), Gear):
            holder.give(id, rank - sum(it.rank for it in holder.gear if it.content.id == id))
    for holder, ids in orders.items():
        places = {id: place for place, id in enumerate(ids)}
        holder._gear = tuple(
            sorted(holder.gear, key=lambda it: places.get(it.content.id, len(ids)))
        )
    population.settle()


def _plain(value: Any) -> Any:
    """A value to compare by, since a plugin's file gives new classes each time that it loads."""
    if attrs.has(type(value)):
        names = [it.name for it in attrs.fields(type(value)) if it.name != "provenance"]
        return {name: _plain(getattr(value, name)) for name in names}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value


def _changed(old: Blueprint, new: Blueprint) -> set[str]:
    def facts(content: Content | None) -> object:
        return content and (_plain(content), content.provenance.parents, content.provenance.needs)

    return {id for id, it in new.content.items() if facts(it) != facts(old.content.get(id))}


def _scripted(blueprint: Blueprint) -> set[tuple[str, str, str]]:
    """Each id that an extension drives, with that extension and the file."""
    bodies = (it for it in blueprint.content.values() if isinstance(it, Body) and it.script)
    return {(it.id, it.provenance.script_source, it.script) for it in bodies}


def _alive(run: Run, ids: Collection[str]) -> list[Entity]:
    table, wanted = run.table, np.array([it.id in ids for it in run.prefabs.bodies])
    rows = (wanted[table.i["kind"][: table.top]] & table.live()).nonzero()[0]
    return [run.population.handle(row) for row in rows.tolist()]


def _listeners(run: Run) -> list[Listener]:
    own = (group for by_content in run.dispatch._own.values() for group in by_content.values())
    return [it for group in (*run.dispatch._general.values(), *own) for it in group]


def _drop_attachments(run: Run, entity: Entity) -> None:
    """What a verb kept circling is made again by the verb that takes its place."""
    i, top = run.table.i, run.table.top
    attached = (i["anchor_id"][:top] == entity.id) & (i["weapon"][:top] == c.NOBODY)
    run.population.remove((attached & (i["rank"][:top] == 0)).nonzero()[0])


def _retire(run: Run, source: str) -> None:
    """Stop an extension, and take away what its successor is going to make again."""
    scripts, i, top = run.scripts, run.table.i, run.table.top
    for due in list(scripts._due.values()):
        for entity, task, author in [entry for entry in due if entry[2].source == source]:
            due.remove((entity, task, author))
            entity._undo.pop(task, None)
            scripts._cancel(task, author)
    scripts._timers = [timer for timer in scripts._timers if timer[2].source != source]
    heapq.heapify(scripts._timers)
    for prompt in [it for it in run.prompts if it[2].source == source]:
        run.prompts.remove(prompt)
    run.stats.drop_sources({source})
    fleeting = np.isin(i["role"][:top], (c.SHOT, c.NO_ROLE)) & (i["rank"][:top] == 0)
    from_start = i["born"][:top] == run.world.state.get((_STARTED, source), 0)
    its_own = i["maker"][:top] == run.guard.makers.get(source, -1)
    run.population.remove((its_own & (fleeting | from_start)).nonzero()[0])


def _start(run: Run, source: str) -> None:
    """What the beginning of the run and each entity's arrival would have done for an extension."""
    run.world.state[_STARTED, source] = run.tick
    scripts = run.scripts.by_content
    for entity in _alive(run, [id for id, (_, by) in scripts.items() if by.source == source]):
        if entity.held or not isinstance(entity.content, Gear):
            run.scripts.start(entity, *scripts[entity.content.id])
    for it in _listeners(run):
        if it.hook == "start" and it.author.source == source:
            run.guard.call(it.author, it.function, *it.pick((run.world, None, None)))


def _merged(old: Blueprint, new: Blueprint, changed: set[str]) -> Blueprint:
    """The new content, with the old objects wherever they are equal: state is keyed by those."""
    content = {id: it if id in changed else old.content[id] for id, it in new.content.items()}
    twins: dict[int, Verb] = {}
    for name in changed & old.content.keys():
        spare = list(old.content[name].verbs)
        for use in new.content[name].verbs:
            if twin := next((it for it in spare if _plain(it) == _plain(use)), None):
                spare.remove(twin)
                twins[id(use[1])] = twin[1]
        verbs = tuple((verb, twins.get(id(it), it)) for verb, it in content[name].verbs)
        content[name] = attrs.evolve(content[name], verbs=verbs)

    def rebound(listener: Listener) -> Listener:
        twin = twins.get(id(getattr(listener.function, "__self__", None)))
        method = getattr(twin, listener.function.__name__) if twin else listener.function
        return attrs.evolve(listener, function=method)

    same = {"", *content.keys() - changed}
    return attrs.evolve(
        new,
        content=content,
        listeners=(
            *(it for it in old.listeners if it.content in same),
            *(rebound(it) for it in new.listeners if it.content in changed),
        ),
        scripts={id: (old if id in same else new).scripts[id] for id in new.scripts},
    )


def _install(run: Run, blueprint: Blueprint) -> None:
    """Rebuild all that was worked out from the content, and renumber the kinds."""
    table, population, old = run.table, run.population, run.prefabs
    kinds, top = table.i["kind"], table.top
    present = np.unique(kinds[:top][table.live()]).tolist()
    templates = {old.bodies[kind].id: old.template(kind) for kind in present}
    mode = blueprint.content[run.mode.id]
    assert isinstance(mode, Mode)
    run.blueprint, run.mode = blueprint, mode
    run.prefabs, run.stats = Prefabs(run), Stats(run)

    bodies = run.prefabs.bodies
    numbers = np.array([run.prefabs.index.get(body.id, 0) for body in old.bodies], np.int32)
    for column in (kinds, table.i["credit"]):
        column[:top] = numbers[column[:top]]
    former = [old.index.get(body.id, 0) for body in bodies]
    for tally in (population.active, population.spawned, population.killed, run.contacts.taken):
        tally[:] = [tally[kind] if kind else 0 for kind in former]
    run.damage.dealt = run.damage.dealt[former] * (np.array(former) > 0)
    population._is_gear = [isinstance(body, Gear) for body in bodies]
    population.changed = {kind for kind, count in enumerate(population.active) if count}
    for row, entity in population.handles.items():
        entity._content = bodies[kinds[row]]
    run.dispatch, run.verbs = Dispatch(run), Verbs(run)
    run.queries.forget()

    for id, template in templates.items():
        _refit(run, id, *template)
    run.stats.limit(run.world.player)


def _refit(run: Run, id: str, floats: c.Floats, ints: c.Ints) -> None:
    """Bring the entities of one id from the row that they started with to the new one."""
    table, (new_floats, new_ints) = run.table, run.prefabs.template(run.prefabs.index[id])
    cells = {name: table.at[name] for name in table.fields if name != "health"}
    cells = {name: at for name, at in cells.items() if floats[at] != new_floats[at]}
    flags = [c.INT_AT[name] for name in ("role", "team", "shape", "phasing")]
    flags = [at for at in flags if ints[at] != new_ints[at]]
    for entity in _alive(run, {id}) if cells or flags else ():
        share = entity.health / entity.max_health
        for name, at in cells.items():
            _shift(entity, name, float(floats[at]), float(new_floats[at]))
        entity.health = share * entity.max_health
        for at in flags:
            entity._i[at] = int(new_ints[at])


def _shift(entity: Entity, field: str, before: float, after: float) -> None:
    """Move a field as its starting value has moved, so that a mode's scaling is kept."""
    stats = entity._run.stats
    tracked = field in (entity._stats or {})
    value = stats.track(entity, field).base if tracked else entity[field]
    value = value * after / before if before > 0 and after > 0 else value + after - before
    if tracked:
        stats.track(entity, field).base = value
        stats.refresh(entity, field)
    else:
        stats.assign(entity, field, value)
