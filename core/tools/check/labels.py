"""Finds the labels that a run was asked about, and that can never match anything."""

from collections.abc import Iterable, Iterator

from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, did_you_mean, nearest
from prismcade.core.modding.library import Library
from prismcade.core.sim.run import Run
from prismcade.core.tools.check.mentions import quoted

Asked = tuple[str, str]
"""A label, and the namespace of the code that used it."""

#: Each costs a search for the nearest spelling, and a mod can make up any number of them.
_MOST = 20


def unmatched(run: Run) -> list[Asked]:
    return [asked for asked, mask in run.prefabs.masks.items() if not any(mask)]


def unknown_labels(library: Library, asked: Iterable[Asked]) -> Iterator[Fault]:
    """Warnings for those that are no id, kind or tag, not even of what is switched off."""
    catalog = library.catalog
    sources = {it.name: it for it in catalog.sources if not it.stock}
    known = {*catalog.off, *library.kinds, *catalog.renamed}
    known |= {label for it in catalog.all.values() for label in (it.id, it.kind, *it.tags)}
    homes = ["", *(f"{it.name}:" for it in catalog.sources if it.stock)]
    strange = [
        (label, sources[home])
        for label, home in asked
        if home in sources and known.isdisjoint(f"{it}{label}" for it in (f"{home}:", *homes))
    ]
    for label, source in strange[:_MOST]:
        if _may_be_elsewhere(library, label, source):
            continue
        hint = did_you_mean(label, [own] if (own := _own_like(library, label, source)) else known)
        message = f"Nothing has the id, kind or tag '{label}'.{hint}"
        pack = library.packs.get(source.name)
        places = (it for kind in ("lua", "toml") for it in (quoted(pack, kind) if pack else ()))
        file, line = next(((it.file, it.line) for it in places if it.text == label), ("", 0))
        fault = Fault(source.name, file, line, message)
        yield pack.relabel(fault) if pack else fault


def _may_be_elsewhere(library: Library, label: str, source: Source) -> bool:
    """Whether it could belong to something optional that is not loaded."""
    loaded = {it.name for it in library.catalog.sources}
    absent = {*source.optional, *library.disabled} - loaded
    namespace, colon, _ = label.partition(":")
    if colon:
        # A plugin has nowhere to declare what is optional.
        return namespace in absent or not (source.pack or namespace in loaded)
    return not absent.isdisjoint(source.optional) and not _own_like(library, label, source)


def _own_like(library: Library, label: str, source: Source) -> str:
    own = [it for it in library.catalog.all.values() if it.provenance.source == source.name]
    return nearest(label, {name for it in own for name in (it.id, *it.tags)})
