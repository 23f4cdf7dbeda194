"""Decides which packs can load together, and in what order, from their manifests alone."""

import graphlib
import heapq
import itertools
from collections.abc import Callable, Iterable, Mapping

from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.modding.packs.versions import within


def arrange(
    manifests: Iterable[Manifest], provided: Mapping[str, str], why_absent: Callable[[str], str]
) -> tuple[list[str], dict[str, list[str]]]:
    """The ids that load, in order, and the reasons for each of the others.

    `provided` has the versions of the plugins, and `why_absent` ends "It requires x, which...".
    """
    packs = {each.id: each for each in sorted(manifests, key=lambda each: each.id)}
    versions = {**provided, **{id: each.version for id, each in packs.items()}}
    refused: dict[str, list[str]] = {}
    users: dict[str, list[str]] = {}
    for id, pack in packs.items():
        for other in pack.requires:
            users.setdefault(other, []).append(id)

    def refuse(reasons: Mapping[str, list[str]]) -> None:
        waiting = [id for id in reasons if reasons[id]]
        refused.update({id: reasons[id] for id in waiting})
        for id in waiting:
            del packs[id], versions[id]
            for user in users.get(id, ()):
                if user not in refused:
                    refused[user] = [f"It requires {id}, which failed to load."]
                    waiting.append(user)

    while loop := _loop({id: sorted(pack.requires) for id, pack in packs.items()}):
        refuse({id: [f"Packs require each other in a loop: {' -> '.join(loop)}."] for id in loop})
    refuse({id: _unmet(pack, versions, why_absent) for id, pack in packs.items()})
    # From the last, so that of two packs that each refuse the other, the first by id stays.
    for id in reversed(list(packs)):
        if id in packs:
            refuse({id: _clashes(packs[id], versions)})
    return _in_order(packs), refused


def _unmet(
    pack: Manifest, versions: Mapping[str, str], why_absent: Callable[[str], str]
) -> list[str]:
    reasons = []
    for other, wanted in sorted(pack.requires.items()):
        if other not in versions:
            reasons.append(f"It requires {_named(other, wanted)}, which {why_absent(other)}")
        elif not within(versions[other], wanted):
            reasons.append(
                f"It requires {other} {wanted}, but the version here is {versions[other]}."
            )
    return reasons


def _clashes(pack: Manifest, versions: Mapping[str, str]) -> list[str]:
    reasons = []
    for other, wanted in sorted(pack.optional.items()):
        if other in versions and not within(versions[other], wanted):
            here = f"the version here is {versions[other]}"
            reasons.append(f"It works with {other} {wanted} or without it, but {here}.")
    for other, unwanted in sorted(pack.conflicts.items()):
        if other in versions and within(versions[other], unwanted):
            reasons.append(f"It conflicts with {_named(other, unwanted)}. Disable one of the two.")
    return reasons


def _named(id: str, versions: str) -> str:
    return id if versions.strip() in ("", "*") else f"{id} {versions}"


def _loop(after: Mapping[str, list[str]]) -> list[str]:
    """A loop in which each waits for the next, from its least id and back to it; or nothing."""
    try:
        graphlib.TopologicalSorter(after).prepare()
    except graphlib.CycleError as error:
        loop: list[str] = error.args[1][:0:-1]
        start = loop.index(min(loop))
        return loop[start:] + loop[: start + 1]
    return []


def _in_order(packs: Mapping[str, Manifest]) -> list[str]:
    """Each after those that it builds on, and otherwise by id."""
    after = {
        id: sorted(other for other in (*pack.requires, *pack.optional) if other in packs)
        for id, pack in packs.items()
    }
    while loop := _loop(after):
        id, other = next((a, b) for a, b in itertools.pairwise(loop) if b not in packs[a].requires)
        after[id].remove(other)
    sorter = graphlib.TopologicalSorter(after)
    sorter.prepare()
    order: list[str] = []
    ready: list[str] = []
    while sorter.is_active():
        for id in sorter.get_ready():
            heapq.heappush(ready, id)
        order.append(heapq.heappop(ready))
        sorter.done(order[-1])
    return order
