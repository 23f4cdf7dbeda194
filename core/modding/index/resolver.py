"""Picks versions of packs that can all load together, with resolvelib."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import resolvelib
from resolvelib.structs import RequirementInformation

from prismcade.core.errors import UserError
from prismcade.core.modding.index.format import Release
from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.modding.packs.versions import within

MOST_ROUNDS = 5_000
MOST_COMPARISONS = 2_000_000
_MOST_CAUSES = 8
_within = functools.lru_cache(2**14)(within)


class Candidate:
    """One way for an id to be: a version that is here, one to download, or else absent."""

    def __init__(
        self,
        id: str,
        version: str | None = None,
        manifest: Manifest | None = None,
        release: Release | None = None,
    ) -> None:
        """A plugin has a version, which may be empty, and no manifest."""
        self.id, self.version, self.manifest, self.release = id, version, manifest, release

    def __str__(self) -> str:
        return f"{self.id} {self.version or ''}".strip()


class Need(NamedTuple):
    id: str
    versions: str
    kind: Literal["requires", "optional", "conflicts", "asked", "enabled", "chosen"]
    by: Candidate | None = None

    @property
    def soft(self) -> bool:
        """Whether the pack's absence meets it."""
        return self.kind in ("optional", "conflicts")

    def allows(self, candidate: Candidate) -> bool:
        if self.kind == "chosen":
            return candidate is self.by
        if candidate.version is None:
            return self.soft
        return _within(candidate.version, self.versions) != (self.kind == "conflicts")

    def __str__(self) -> str:
        pack = self.by
        other = self.id if self.versions.strip() in ("", "*") else f"{self.id} {self.versions}"
        return {
            "requires": f"The pack {pack} requires {other}.",
            "optional": f"The pack {pack} works with {other} or without it.",
            "conflicts": f"The pack {pack} conflicts with {other}.",
            "asked": f"You asked for {other}.",
            "enabled": f"You have {other} enabled.",
        }.get(self.kind, other)


class Impossible(UserError):
    """No set of versions fits. It has a line for each wish that stands in the way."""


class TooHard(Impossible):
    """The search was given up."""


Candidates = Callable[[str], Sequence[Candidate]]
"""The versions that an id may have, the best first."""


def resolve(
    roots: Sequence[Need],
    candidates: Candidates,
    supply: Callable[[str], str],
    alive: Callable[[], object],
) -> dict[str, Candidate]:
    """Meet the needs, of which the earlier get their best versions first. Raises Impossible.

    `supply` says what there is of an id, and `alive` is called often.
    """
    provider = _Provider(roots, candidates, alive)
    resolver = resolvelib.Resolver(provider, resolvelib.BaseReporter[Need, Candidate, str]())
    try:
        chosen = resolver.resolve(roots, MOST_ROUNDS).mapping
    except resolvelib.ResolutionImpossible:
        raise Impossible("\n".join(provider.explain(supply))) from None
    except resolvelib.ResolutionTooDeep:
        raise TooHard("There are too many versions to try. Ask for a narrower range.") from None
    return {id: it for id, it in chosen.items() if it.version is not None}


class _Provider(resolvelib.AbstractProvider[Need, Candidate, str]):
    def __init__(
        self, roots: Sequence[Need], candidates: Candidates, alive: Callable[[], object]
    ) -> None:
        self._ranks = {id: at for at, id in enumerate(dict.fromkeys(it.id for it in roots))}
        self._candidates = functools.cache(lambda id: [Candidate(id), *candidates(id)])
        self._alive = alive
        # Each round looks at every pack, so a player with many needs more than the limit.
        self._work = -8 * len(roots) ** 2
        self._clashes: dict[tuple[Need, ...], None] = {}

    def identify(self, requirement_or_candidate: Need | Candidate) -> str:
        return requirement_or_candidate.id

    def get_preference(
        self,
        identifier: str,
        resolutions: Mapping[str, Candidate],
        candidates: Mapping[str, Iterator[Candidate]],
        information: Mapping[str, Iterator[RequirementInformation[Need, Candidate]]],
        backtrack_causes: Sequence[RequirementInformation[Need, Candidate]],
    ) -> Any:
        self._spend(1)
        # Nothing is taken for absent until all that is needed has had its say.
        spare = all(it.requirement.soft for it in information[identifier])
        return spare, self._ranks.get(identifier, len(self._ranks)), identifier

    def find_matches(
        self,
        identifier: str,
        requirements: Mapping[str, Iterator[Need]],
        incompatibilities: Mapping[str, Iterator[Candidate]],
    ) -> list[Candidate]:
        self._alive()
        needs, every = list(requirements[identifier]), self._candidates(identifier)
        self._spend(len(needs) * len(every))
        fitting = [it for it in every if all(need.allows(it) for need in needs)]
        if not fitting and len(self._clashes) < _MOST_CAUSES:
            self._clashes[tuple(needs)] = None
        refused = set(incompatibilities[identifier])
        return [it for it in fitting if it not in refused]

    def is_satisfied_by(self, requirement: Need, candidate: Candidate) -> bool:
        self._spend(1)
        return requirement.allows(candidate)

    def get_dependencies(self, candidate: Candidate) -> Iterable[Need]:
        # Without this, resolvelib changes a choice in place and keeps what the old one ruled out.
        yield Need(candidate.id, "", "chosen", candidate)
        if manifest := candidate.manifest:
            for kind in ("requires", "optional", "conflicts"):
                for id, versions in sorted(getattr(manifest, kind).items()):
                    yield Need(id, versions, kind, candidate)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_COMPARISONS:
            raise resolvelib.ResolutionTooDeep(MOST_ROUNDS)

    def explain(self, supply: Callable[[str], str]) -> list[str]:
        """Who wants what, from the first dead ends: those of the best versions."""
        lines: dict[str, None] = {}
        for clash in self._clashes:
            # That a pack is enabled matters only where another would rather do without it.
            unwanted = any(it.soft for it in clash)
            told = [
                it for it in clash if it.kind != "chosen" and (unwanted or it.kind != "enabled")
            ]
            lines |= dict.fromkeys(map(str, told[:_MOST_CAUSES]))
            if not unwanted:
                lines[supply(clash[0].id)] = None
        return list(lines)[: 2 * _MOST_CAUSES]
