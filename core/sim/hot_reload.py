"""Puts edited content into a run that is under way. The player, the level and the clock stay."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from prismcade.core.sim.entities.columns import INT_AT
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.entities.prefabs import Prefab
from prismcade.core.sim.model.blueprint import Blueprint, Listener
from prismcade.core.sim.model.definitions import Content, Gear, Mode, Verb
from prismcade.core.sim.model.markers import markers
from prismcade.core.sim.physics.layout import ACTIVE, CHANGED, NO_ROLE, NOBODY, SHOT

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_STARTED = "prismcade:extensions started"


def obstacle(run: Run, new: Blueprint) -> str:
    """Why the run has to start again in order to take this content; empty if it need not."""
    old, mode = run.blueprint, new.content.get(run.mode.id)
    if run.player is None:
        return "it has not begun"
    if new.renamed != old.renamed:
        return "a `renamed_from` has changed"
    if not isinstance(mode, Mode) or not run.guard.spared <= new.content.keys():
        return "its mode or character has gone"
    if mode.actions != run.mode.actions or dict(mode.verbs).keys() != dict(run.mode.verbs).keys():
        return "the mode has other actions or verbs"
    if markers(mode) != markers(run.mode):
        return "the map's objects have changed"
    edited = [id for id in _changed(old, new) if id in old.content]
    if new.fields != old.fields or any(
        type(new.content[id]) is not type(old.content[id]) for id in edited
    ):
        return "a kind of content or a field has changed"
    return ""


def hot_reload(run: Run, new: Blueprint, rewritten: Collection[str] = ()) -> None:
    """Go on with other content, given that there is no `obstacle`.

    `rewritten` names the extensions whose code has changed: they start afresh, and so do the
    scripts that they drive. Whatever had been switched off by a fault gets another chance.
    """
    old = run.blueprint
    changed, gone = _changed(old, new), old.content.keys() - new.content.keys()
    before, after = _scripted(old), _scripted(new)
    renewed = {*rewritten, *run.guard.off, *(source for _, _, source, _ in before ^ after)}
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
    run.settle()

    kept = [it for it in run.dispatch.listeners() if it.author.source not in renewed | gone]
    kept = [it for it in kept if it not in old.listeners and it.content not in gone]
    _install(run, _merged(old, new, changed))
    for listener in kept:
        run.dispatch.add(listener)
    scripts = run.scripts.by_content
    run.scripts.by_content = {id: {0: it} for id, it in run.blueprint.scripts.items()}
    for id, place, source, _ in after:
        if source not in renewed and place in scripts.get(id, ()):
            run.scripts.by_content.setdefault(id, {})[place] = scripts[id][place]
    run.guard.off.clear()
    run.guard.faults[:] = new.faults

    for source, attach in new.extensions:
        if source in renewed:
            run.guard.call(run.blueprint.author(source), attach, (run,))
            _start(run, source)
    for holder, id, rank in held:
        if holder and isinstance(run.blueprint.content.get(id), Gear):
            holder.give(id, rank - next((it.rank for it in holder.gear if it.content.id == id), 0))
    for holder, ids in orders.items():
        places = {id: place for place, id in enumerate(ids)}
        record = record_of(holder)
        gear = sorted(
            run.records.gear_of(record), key=lambda it: places.get(it.content.id, len(ids))
        )
        if gear:
            run.records.gear[record.row] = tuple(it.row for it in gear)
    run.settle()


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
        if content is None:
            return None
        found = content.provenance
        # A map is read anew with each load, and is always taken to have changed.
        return _plain(content), found.parents, found.needs, found.sheet, id(found.map_file)

    return {id for id, it in new.content.items() if facts(it) != facts(old.content.get(id))}


def _scripted(blueprint: Blueprint) -> set[tuple[str, int, str, str]]:
    """Each id that an extension drives, with the script's place, that extension and the file."""
    return {(id, *script) for id, it in blueprint.content.items() for script in it.provenance.lua}


def _alive(run: Run, ids: Collection[str]) -> list[Entity]:
    table, wanted = run.table, np.array([it.id in ids for it in run.prefabs.bodies])
    rows = (wanted[table.i["kind"][: table.top]] & table.live()).nonzero()[0]
    return [run.records.handle(row) for row in rows.tolist()]


def _drop_attachments(run: Run, entity: Entity) -> None:
    """What a verb kept circling is made again by the verb that takes its place."""
    i, top = run.table.i, run.table.top
    attached = (i["anchor_id"][:top] == entity.id) & (i["weapon"][:top] == NOBODY)
    run.kernel.dismiss_many((attached & (i["rank"][:top] == 0)).nonzero()[0])


def _retire(run: Run, source: str) -> None:
    """Stop an extension, and take away what its successor is going to make again."""
    i, top = run.table.i, run.table.top
    run.scripts.stop({source})
    run.timers.drop(source)
    run.drop_prompts({source})
    run.stats.drop_sources({source})
    run.staging.drop_sources({source})
    fleeting = np.isin(i["role"][:top], (SHOT, NO_ROLE)) & (i["rank"][:top] == 0)
    from_start = i["born"][:top] == run.world.state.get((_STARTED, source), 0)
    its_own = i["maker"][:top] == run.guard.makers.get(source, -1)
    run.kernel.dismiss_many((its_own & (fleeting | from_start)).nonzero()[0])


def _start(run: Run, source: str) -> None:
    """What the beginning of the run and each entity's arrival would have done for an extension."""
    run.world.state[_STARTED, source] = run.tick
    for entity in _alive(run, run.scripts.by_content):
        for script, by in run.scripts.of(entity.content.id):
            if by.source == source and (entity.held or not isinstance(entity.content, Gear)):
                run.scripts.start(entity, script, by)
    for it in list(run.dispatch.listeners()):
        if it.hook == "start" and it.author.source == source:
            run.dispatch.tell(None, [(it, None)])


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
    table, prefabs, kernel = run.table, run.prefabs, run.kernel
    kinds, top, old_bodies, old_index = table.i["kind"], table.top, prefabs.bodies, prefabs.index
    present = np.unique(kinds[:top][table.live()]).tolist()
    old_prefabs = {old_bodies[kind].id: prefabs.prefab(kind) for kind in present}
    mode = blueprint.content[run.mode.id]
    assert isinstance(mode, Mode)
    run.guard.blueprint = blueprint
    prefabs.load(mode)
    kernel.set_arena(mode)

    numbers = np.array([prefabs.index.get(body.id, 0) for body in old_bodies], np.int32)
    for column in (kinds, table.i["credit"]):
        column[:top] = numbers[column[:top]]
    kernel.tallies[0] = 0
    kernel.keep_tallies(kernel.tallies[[old_index.get(body.id, 0) for body in prefabs.bodies]])
    kernel.tallies[:, CHANGED] = kernel.tallies[:, ACTIVE]
    for row, record in run.records.by_row.items():
        record.content = run.records.content(row)
    run.dispatch.load()
    run.verbs.load()

    for id, prefab in old_prefabs.items():
        _refit(run, id, prefab, prefabs.prefab(prefabs.index[id]))
    for player in run.players.seated:
        run.stats.limit(player, mode)


def _refit(run: Run, id: str, old: Prefab, new: Prefab) -> None:
    """Bring the entities of one id from the row that they started with to the new one."""
    fields = [run.table.at[name] for name in run.table.fields if name != "health"]
    fields = [at for at in fields if old.floats[at] != new.floats[at]]
    flags = [INT_AT[name] for name in ("role", "team", "shape", "phasing")]
    flags = [at for at in flags if old.ints[at] != new.ints[at]]
    for entity in _alive(run, {id}) if fields or flags else ():
        record, share = record_of(entity), entity.health / entity.max_health
        for at in fields:
            if at in record.stats:
                record.stats[at].base = _shifted(
                    record.stats[at].base, old.floats[at], new.floats[at]
                )
                run.stats.refresh(record, at)
            else:
                run.stats.write(
                    record, at, _shifted(record.floats[at], old.floats[at], new.floats[at])
                )
        entity.health = share * entity.max_health
        for at in flags:
            record.ints[at] = new.ints[at]


def _shifted(value: float, before: float, after: float) -> float:
    """A value that has moved as its starting value has, so that a mode's scaling is kept."""
    return value * after / before if before > 0 and after > 0 else value + after - before
