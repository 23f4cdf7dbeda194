"""Names those who changed the `tuning` of a piece whose code then failed."""

import linecache
from collections.abc import Iterator
from pathlib import Path

import attrs

from prismcade.core.content import tuning
from prismcade.core.content.catalog import Catalog, Change
from prismcade.core.errors import Fault
from prismcade.core.sim.model.definitions import Body, Content

_MOST_SHOWN = 6
#: A number that is this many times what it was at first is suspect.
_HUGE = 100


def mistuned(catalog: Catalog, fault: Fault) -> list[Fault]:
    """The fault, naming the suspects. Before it comes one for a pack that alone is likely."""
    found = list(_changes(catalog, fault))
    likely = [it for it in found if it[2]]
    by_source: dict[tuple[str, str], dict[str, str]] = {}
    for id, change, _ in likely or found:
        by_source.setdefault((id, change.source), {})[change.field] = _worded(change)
    if not by_source:
        return [fault]
    notes = {key: _listed(list(theirs.values())) for key, theirs in by_source.items()}
    who = " and ".join(f"{source} ({note})" for (_, source), note in notes.items())
    named = attrs.evolve(fault, message=f"{fault.message.rstrip('.')}. It was tuned by {who}.")
    (id, source), *others = notes
    if others or not likely or not any(it.pack and it.name == source for it in catalog.sources):
        return [named]
    text = f"{id} cannot play with {notes[id, source]}. {fault.message}"
    return [catalog.remark(id, likely[0][1].field, text, source), named]


def _changes(catalog: Catalog, fault: Fault) -> Iterator[tuple[str, Change, bool]]:
    """What others did to the tuning of the piece that failed, and whether that looks guilty."""
    for piece in catalog.content.values():
        if tuning.KEY in piece.provenance.written and _ran(piece, fault):
            history = [
                it for it in catalog.history(piece.id) if it.field.split(".")[0] == tuning.KEY
            ]
            first = {it.field: it.value for it in reversed(history)}
            line = linecache.getline(fault.file, fault.line) if fault.source == piece.id else ""
            for it in history if tuning.has_key(type(piece)) else ():
                if it.source not in (fault.source, history[0].source):
                    yield piece.id, it, it.field in line or _is_odd(it, first[it.field])


def _listed(notes: list[str]) -> str:
    return ", ".join(notes[:_MOST_SHOWN]) + " and more" * (len(notes) > _MOST_SHOWN)


def _ran(piece: Content, fault: Fault) -> bool:
    """Whether it was a piece's code that failed. In Lua, a fault is the whole pack's."""
    if isinstance(piece, Body) and piece.provenance.script_source == fault.source:
        files = (fault.file, *(call.rpartition(":")[0] for call in fault.stack))
        return any(file and Path(piece.script).as_posix().endswith(file) for file in files)
    return fault.source == piece.id and bool(fault.line)


def _is_odd(change: Change, first: object) -> bool:
    if not isinstance(change.value, int | float) or not isinstance(first, int | float):
        return True
    fraction = type(first) is int and change.operator == "set" and change.value % 1 != 0
    return fraction or (first > 0 and not 0 < change.value < _HUGE * first)


def _worded(change: Change) -> str:
    if isinstance(change.value, int | float):
        return f"{change.field.partition('.')[2]} = {change.value:g}"
    return "names taken out" if change.operator == "remove" else "a new table"
