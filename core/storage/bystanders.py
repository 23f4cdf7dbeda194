"""The packs that are on, and yet can make no difference to a run."""

from prismcade.core.content.source import Source
from prismcade.core.modding.library import Library
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.cast import appearances
from prismcade.core.sim.model.definitions import Body, Content, Level, Mode
from prismcade.core.sim.run import Run


def bystanders(library: Library, run: Run) -> tuple[str, ...]:
    """In doubt, a pack counts as taking part. Code can name anything of its own source, so all of
    a source is taken to be in play once any of it is."""
    catalog, mode, options = library.catalog, run.mode, run.options
    packs = {it.name: it for it in catalog.sources if it.pack}
    lineage = {mode.id, *mode.provenance.parents}
    pieces = [it for id, it in catalog.all.items() if id in lineage or not isinstance(it, Mode)]
    asked = *options.character.split(","), *(id for id, _ in (*options.spawn, *options.give))
    named = lineage | {it.strip().lower() for it in asked}
    playing = {STOCK, *(name for name in packs if _has_acted(run, name))}
    playing |= {it.provenance.source for it in pieces if _turns_up(it, mode, named, packs)}
    while True:
        used = [it for it in pieces if it.provenance.source in playing]
        found = {id.partition(":")[0] for it in used for id in it.provenance.needs}
        found |= {change.source for it in used for change in catalog.history(it.id)}
        found |= {
            it
            for name in playing & set(packs)
            for it in (*packs[name].requires, *packs[name].optional)
        }
        if found <= playing:
            return tuple(sorted(packs.keys() - playing))
        playing |= found


def _has_acted(run: Run, pack: str) -> bool:
    """Lua that has neither listened nor changed anything as it loaded only runs if its content is
    spawned."""
    if pack not in dict(run.blueprint.extensions):
        return False
    from prismcade.core.modding.lua.mod import running

    mod = running(run, pack)
    return mod is not None and mod.quotas.has_acted


def _turns_up(piece: Content, mode: Mode, named: set[str], packs: dict[str, Source]) -> bool:
    ids = piece.id, *piece.provenance.old_ids
    if appearances(piece, mode) or any({id, id.partition(":")[2]} & named for id in ids):
        return True
    # There is no telling which rule reads a kind that is not spawned, heard or lettered with.
    plain = isinstance(piece, Body | Level) or piece.kind in ("sound", "music", "font")
    return piece.provenance.source in packs and not (plain or piece.appears)
