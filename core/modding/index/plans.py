"""Works out what an install or an update would change, and then makes the change."""

import contextlib
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from prismcade.core.errors import Fault, UserError
from prismcade.core.modding.index.format import Release
from prismcade.core.modding.index.market import Market
from prismcade.core.modding.index.resolver import (
    Candidate,
    Candidates,
    Impossible,
    Need,
    TooHard,
    resolve,
)
from prismcade.core.modding.index.sources import scratch_folder
from prismcade.core.modding.index.transfer import Watch, amount, unwatched
from prismcade.core.modding.packs.manager import Arrival, Mods, Outcome
from prismcade.core.modding.packs.manifest import PackError
from prismcade.core.modding.packs.order import arrange
from prismcade.core.modding.packs.versions import within

Chosen = dict[str, Candidate]


class Step(NamedTuple):
    release: Release
    old: str
    """The version that it replaces, if any."""
    enable: bool

    def __str__(self) -> str:
        pack, old, size = self.release, self.old, amount(self.release.zip.size)
        return f"Get {pack} in place of {old} ({size})." if old else f"Get {pack} ({size})."


class Plan(NamedTuple):
    steps: list[Step]
    enable: list[str]
    """Packs that were asked for, and are here already but off."""
    notes: list[str]
    """Why packs are not updated."""


def plan_install(market: Market, wish: Need, source: str = "", watch: Watch = unwatched) -> Plan:
    """The best version that fits, from `source` if one is given. Raises UserError."""
    if wish.id in market.plugins:
        raise UserError(f"{wish.id} is a game or a plugin, which is never installed from an index.")
    if source and not market.releases(wish.id, source):
        raise UserError(f"The source {source} does not offer {wish.id}.")

    def candidates(older: Collection[str]) -> Candidates:
        return lambda id: market.candidates(
            id, id == wish.id, id in older, source if id == wish.id else ""
        )

    roots = [wish, *_enabled(market)]
    # A pack goes back only for a range that the player gave, or that the new pack depends on.
    ranged = [wish.id] if wish.versions != "*" or source else []
    try:
        chosen = _considerate(market, roots, candidates(ranged), watch)
    except TooHard:
        raise
    except Impossible:
        chosen = _solve(market, roots, candidates({*ranged, *_below(market, wish.id)}), watch)
    off = not chosen[wish.id].release and not market.packs[wish.id].enabled
    return Plan(_steps(market, chosen, chosen), [wish.id] if off else [], [])


def plan_update(market: Market, ids: Sequence[str] = (), watch: Watch = unwatched) -> Plan:
    """Update these packs, or else all that have an origin, as far as they fit. Raises UserError."""
    named = [market.installed(id).id for id in dict.fromkeys(ids)]
    failures = market.sources.failures
    targets = [id for id in named or market.updates() if market.newer(id)]
    targets = [id for id in targets if named or market.origin(id) not in failures]
    enabled = sorted(_enabled(market), key=lambda it: it.id not in targets)

    def candidates(id: str) -> list[Candidate]:
        return market.candidates(id, id in targets, False)

    chosen = _considerate(market, enabled, candidates, watch)
    on, notes = set(chosen), []

    def beside(id: str) -> list[Candidate]:
        return [chosen[id]] if id in chosen else candidates(id)

    for id in targets:
        # One that is off or does not load is updated by itself, and holds no other back.
        if id not in chosen:
            around = enabled if market.packs[id].enabled else []
            try:
                more = _solve(market, [Need(id, "*", "enabled"), *around], beside, watch)
            except Impossible:
                pass
            else:
                chosen |= more
                on |= more.keys() if around else set()
        best, now = market.newer(id)[0], chosen.get(id) or market.packs[id]
        if now.version != best.version:
            wish = Need(id, f"=={best.version}", "requires")
            others = [*enabled, *_waiting(market)] if market.packs[id].enabled else []
            cause = _why_not(market, wish, others, candidates, beside, watch)
            notes.append(" ".join((f"The update to {best} is held back.", *cause)))
    for id, pack in market.packs.items():
        if id in named and not market.releases(id):
            notes.append(f"None of your sources offers {id}.")
        elif not (named or market.origin(id)) and pack.place != "stock" and market.newer(id):
            best = market.newer(id)[0]
            notes.append(
                f"Your {id} came from elsewhere, so it is kept. To replace it, install {best}."
            )
    return Plan(_steps(market, chosen, on), [], notes)


def carry_out(
    plan: Plan,
    market: Market,
    mods: Mods,
    watch: Watch = unwatched,
    commit: Callable[[], object] = lambda: None,
) -> Outcome:
    """Download all, call `commit`, and install all. Raises UserError, and then changes nothing."""
    total, before = sum(it.release.zip.size for it in plan.steps), 0

    def overall(what: str, done: int, _: int) -> None:
        watch(what, min(before + done, total), total)

    with scratch_folder() as folder:
        arrivals = []
        for release, _, enable in plan.steps:
            path = market.sources.download(release, folder, overall)
            arrivals.append(Arrival(path, release.source, release.zip.sha256, enable))
            before += release.zip.size
        commit()
        try:
            outcomes = [mods.install_all(arrivals)] if arrivals else []
        except PackError as error:
            raise PackError(_without(it, folder) for it in error.faults) from None
    outcomes += map(mods.enable, plan.enable)
    done = [sentence for it in outcomes for sentence in it.done]
    return Outcome(outcomes[-1].id, done, [_without(it, folder) for it in outcomes[-1].warnings])


def _without(fault: Fault, folder: Path) -> Fault:
    """A fault that names a download by its name alone: its folder has gone."""
    return attrs.evolve(fault, file=fault.file.removeprefix(f"{folder}{os.sep}"))


def _enabled(market: Market) -> list[Need]:
    """What loads now must go on loading."""
    return [
        Need(id, "*", "enabled") for id, it in market.packs.items() if it.enabled and not it.errors
    ]


def _waiting(market: Market) -> list[Need]:
    """What enabled packs lack: if it comes, it had better suit them."""
    return [
        Need(id, versions, "optional", Candidate(pack.id, pack.version))
        for pack in market.packs.values()
        if pack.enabled and pack.errors and pack.manifest
        for id, versions in pack.manifest.requires.items()
        if id not in market.packs or within(market.packs[id].version, versions)
    ]


def _considerate(market: Market, roots: list[Need], candidates: Candidates, watch: Watch) -> Chosen:
    """A set that also suits the packs which are waiting, if there is one."""
    if waiting := _waiting(market):
        with contextlib.suppress(Impossible):
            return _solve(market, [*roots, *waiting], candidates, watch)
    return _solve(market, roots, candidates, watch)


def _below(market: Market, id: str) -> set[str]:
    """All that any version of a pack requires, directly or not."""
    found: set[str] = set()
    new = {id}
    while new:
        releases = (it for each in new for it in market.releases(each))
        new = {other for it in releases for other in it.manifest.requires} - found - {id}
        found |= new
    return found


def _solve(market: Market, roots: Sequence[Need], candidates: Candidates, watch: Watch) -> Chosen:
    chosen = resolve(roots, candidates, market.supply, lambda: watch("", 0, 0))
    manifests = [it.manifest for it in chosen.values() if it.manifest]
    # The loader has the last word. It also refuses packs that require each other in a loop.
    _, refused = arrange(manifests, market.plugins, str)
    if refused:
        raise Impossible(next(iter(refused.values()))[0])
    return chosen


def _why_not(
    market: Market,
    wish: Need,
    others: list[Need],
    loose: Candidates,
    tight: Candidates,
    watch: Watch,
) -> list[str]:
    """What rules a version out: whatever the others do, or else as they were `tight`ly chosen."""
    for candidates in (loose, lambda id: (loose if id == wish.id else tight)(id)):
        try:
            _solve(market, [wish, *others], candidates, watch)
        except Impossible as error:
            known = str(wish), market.supply(wish.id), str(Need(wish.id, "*", "enabled"))
            return [it for it in str(error).split("\n") if it not in known]
    return []


def _steps(market: Market, chosen: Mapping[str, Candidate], on: Collection[str]) -> list[Step]:
    steps = []
    for id, candidate in chosen.items():
        if release := candidate.release:
            if release.source in market.sources.failures:
                raise UserError(market.sources.failures[release.source])
            steps.append(
                Step(release, market.packs[id].version if id in market.packs else "", id in on)
            )
    return steps
