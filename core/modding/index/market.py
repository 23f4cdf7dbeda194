"""What the sources offer to one player, given the packs that the player has."""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from prismcade.core.content.shapes import shown
from prismcade.core.errors import UsageError, did_you_mean, nearest
from prismcade.core.modding.index.format import Release
from prismcade.core.modding.index.resolver import Candidate, Need
from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.packs.manager import Listing, Overview
from prismcade.core.modding.packs.manifest import API, ID
from prismcade.core.modding.packs.versions import parse_range, parse_version

_version = functools.lru_cache(2**14)(parse_version)
_WISH = re.compile(rf"({ID.pattern})\s*(?:@\s*(.+)|([<>=!~*].*)|(?<=\s)([0-9].*))?", re.IGNORECASE)


def read_wish(text: str) -> Need | None:
    """An id with any range, as in `frost>=1.2,<2`. None if the text is no such thing."""
    if not (found := _WISH.fullmatch(text.strip())):
        return None
    exact, versions = found[2], found[3] or found[4] or "*"
    if exact:
        versions = f"=={exact}" if exact[0].isdigit() else exact
    parse_range(versions)
    return Need(found[1].lower(), versions, "asked")


class Offer(NamedTuple):
    """The best version of a pack that one source has."""

    release: Release
    here: Listing | None
    """The player's pack of that id."""
    update: bool
    """Whether it would update that pack."""


class Market:
    """It reads the indexes as they were last fetched, and fetches nothing."""

    def __init__(self, sources: Sources, overview: Overview) -> None:
        self.sources = sources
        self.packs: Mapping[str, Listing] = {
            it.id: it for it in overview.packs if it.manifest and it.place != "elsewhere"
        }
        self.plugins = {it.name: it.version for it in overview.catalog.sources if not it.pack}
        self._off = {it for it in overview.off if ":" not in it} - self.packs.keys()
        self._releases: dict[str, list[Release]] = {}
        for address in sources.addresses:
            for it in sorted(sources.index(address), key=_merit, reverse=True):
                # No pack may stand in for a game or a plugin.
                if it.id not in self.plugins and it.id not in self._off:
                    self._releases.setdefault(it.id, []).append(it)

    def origin(self, id: str) -> str:
        """The source of a pack that is here: where it came from, or one that lists these files."""
        if not (pack := self.packs.get(id)):
            return ""
        if pack.source in self.sources.addresses:
            return pack.source
        return next((it.source for it in self._releases.get(id, ()) if it.hash == pack.hash), "")

    def releases(self, id: str, source: str = "") -> list[Release]:
        """Those that may be installed, the best first. A pack keeps to its origin."""
        source = source or self.origin(id)
        return [it for it in self._releases.get(id, ()) if source in ("", it.source)]

    def newer(self, id: str, source: str = "") -> list[Release]:
        """The updates of a pack that is here. Only a pre-release is updated to another."""
        now = _version(self.packs[id].version)
        return [
            it
            for it in self.releases(id, source)
            if it.manifest.api <= API and (version := _version(it.version)) > now
            if now.is_prerelease or not version.is_prerelease
        ]

    def updates(self) -> dict[str, Release]:
        """The best update of each pack that has an origin."""
        return {id: new[0] for id in self.packs if self.origin(id) and (new := self.newer(id))}

    def search(self, text: str = "") -> list[Offer]:
        """The offers that have every word, those with them in their id or name first."""
        words, updates, found = text.casefold().split(), self.updates(), []
        for id, releases in self._releases.items():
            best = {it.source: it for it in reversed(releases)}
            if update := updates.get(id):
                best[update.source] = update
            for release in reversed(best.values()):
                pack = release.manifest
                title = f"{id} {pack.name}".casefold()
                rest = " ".join((title, pack.description, *pack.authors)).casefold()
                if all(word in rest for word in words):
                    rank = words != [id], -sum(word in title for word in words)
                    offer = Offer(release, self.packs.get(id), release is update)
                    found.append(((*rank, pack.name.casefold(), id), offer))
        return [offer for _, offer in sorted(found, key=lambda it: it[0])]

    def candidates(self, id: str, eager: bool, older: bool, source: str = "") -> list[Candidate]:
        """What is here comes first, unless one is `eager` for updates. Only with `older` may
        a pack go back. With a `source`, only what comes from there will do."""
        if id in self.plugins:
            return [Candidate(id, self.plugins[id])]
        releases = [it for it in self.releases(id, source) if it.manifest.api <= API]
        if not (pack := self.packs.get(id)):
            return list(map(_offered, releases))
        stays = source in ("", self.origin(id))
        here = [Candidate(id, pack.version, pack.manifest)] if stays else []
        now, newer = _version(pack.version), dict.fromkeys(map(_key, self.newer(id, source)))
        ahead = [_offered(it) for it in releases if _key(it) in newer]
        rest = [
            _offered(it)
            for it in releases
            if older and _key(it) not in newer and not (stays and _version(it.version) == now)
        ]
        return [*ahead, *here, *rest] if eager else [*here, *ahead, *rest]

    def supply(self, id: str) -> str:
        """What there is of an id, for a player who cannot have what is wanted."""
        if id in self.plugins:
            version = self.plugins[id]
            return f"The plugin {id} is at version {version}, and no index can change that."
        if id in self._off:
            return f"The plugin {id} is switched off."
        releases, lines = self.releases(id), []
        if pack := self.packs.get(id):
            version = pack.version
            lines.append(f"You have {id} {version}.")
        if versions := _listed([it for it in releases if it.manifest.api <= API]):
            lines.append(f"The versions of {id} on offer: {versions}.")
        if versions := _listed([it for it in releases if it.manifest.api > API]):
            lines.append(f"A newer Prismcade is needed for {id} {versions}.")
        if len(releases) < len(self._releases.get(id, ())):
            url = self.origin(id)
            lines.append(f"Other sources are not asked, as it came from {url}.")
        elif not releases:
            lines.append(f"None of your sources offers {id}.")
            if not pack and (close := nearest(id, self._releases)):
                lines.append(f"Did you mean '{close}'?")
        return " ".join(lines)

    def installed(self, id: str) -> Listing:
        if id not in self.packs:
            raise UsageError(f"No pack is called {shown(id)}.{did_you_mean(id, self.packs)}")
        return self.packs[id]


def _merit(release: Release) -> tuple[object, ...]:
    version = _version(release.version)
    return release.manifest.api <= API, not version.is_prerelease, version


def _key(release: Release) -> tuple[str, str]:
    return release.source, release.version


def _offered(release: Release) -> Candidate:
    return Candidate(release.id, release.version, release.manifest, release)


def _listed(releases: list[Release]) -> str:
    versions = list(dict.fromkeys(it.version for it in releases))
    return ", ".join([*versions[:6], "..."] if len(versions) > 6 else versions)
