"""Works out which old ids, from `renamed_from`, stand for which of today's."""

from collections.abc import Collection, Iterator, Mapping

import attrs

from prismcade.core.content.documents import NAME, Definition
from prismcade.core.content.files import Keys
from prismcade.core.content.report import Report
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import Source
from prismcade.core.sim.model.definitions import Content

KEY = "renamed_from"
MOST_OLD_NAMES = 64


def has_key(kind: type[Content]) -> bool:
    """Whether the key means this for a kind, and is not one of the kind's own."""
    return "added" in attrs.fields_dict(kind)[KEY].metadata


def advice(old: str, id: str) -> str:
    return f"'{old}' still works, but it is now called '{id}'."


def find_renames(
    claimants: Collection[Definition],
    ids: Collection[str],
    sources: Mapping[str, Source],
    unknowable: Collection[str],
    report: Report,
) -> dict[str, str]:
    """Today's id for each old one. The `unknowable` sources may have ids that are not in `ids`."""
    claims = [(it, *claim) for it in claimants for claim in _claims(it, report)]
    # A source has the first word on its own namespace, so that no stranger can make it fail.
    claims.sort(key=lambda claim: not claim[1].startswith(f"{claim[0].origin.source.name}:"))
    renamed: dict[str, str] = {}
    for definition, old, keys in claims:
        origin, namespace = definition.origin, old.partition(":")[0]
        foreign = namespace != origin.source.name
        if old in ids:
            report.warn(origin, keys, f"'{old}' is in use, so it does not stand for this piece.")
        elif foreign and namespace in sources and sources[namespace].stock:
            report.error(origin, keys, f"Only {namespace} can have had the id '{old}'.")
        elif foreign and namespace in unknowable:
            continue
        elif (first := renamed.setdefault(old, definition.id)) != definition.id:
            report.error(origin, keys, f"Both '{first}' and '{definition.id}' claim '{old}'.")
    return renamed


def _claims(definition: Definition, report: Report) -> Iterator[tuple[str, Keys]]:
    written, origin = definition.data[KEY], definition.origin
    names = written if isinstance(written, list) else [written]
    if len(names) > MOST_OLD_NAMES:
        report.error(origin, (KEY,), f"A piece may have up to {MOST_OLD_NAMES} old names.")
        return
    for place, name in enumerate(names):
        keys = (KEY, place) if names is written else (KEY,)
        parts = name.split(":", 1) if isinstance(name, str) else [""]
        if all(map(NAME.fullmatch, parts)):
            yield (name if len(parts) == 2 else f"{origin.source.name}:{name}"), keys
        else:
            report.error(origin, keys, f"Expected a name or an id, but got {shown(name)}.")
