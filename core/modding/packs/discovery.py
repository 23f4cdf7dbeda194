"""Finds the packs that the player has, and picks those for a run."""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import attrs

from prismcade.core.content.paths import is_junk, true_name
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, nearest
from prismcade.core.exported import own_packs, program
from prismcade.core.modding.packs.manifest import PackError
from prismcade.core.modding.packs.order import arrange
from prismcade.core.modding.packs.pack import Pack, read_pack
from prismcade.core.modding.packs.state import FOLDER, Choices, State
from prismcade.core.modding.packs.versions import parse_version, within

STOCK = Path(__file__).parents[3] / "mods"

Place = Literal["stock", "installed", "copied", "elsewhere", "given"]
"""`copied` is put in the mods folder by hand; `elsewhere` is installed only in other profiles;
`given` is named by its path, for one run."""


@attrs.frozen
class Found:
    """A pack, or what is wrong with it."""

    id: str
    place: Place
    path: Path
    pack: Pack | None
    faults: tuple[Fault, ...] = ()


@attrs.frozen
class Lineup:
    """The packs of one run."""

    packs: Mapping[str, Pack]
    sources: tuple[Source, ...]
    """In load order."""
    absent: frozenset[str]
    """Those that were asked for, but are broken or disabled for this run."""
    faults: tuple[Fault, ...]
    warnings: tuple[Fault, ...]

    def relabel(self, faults: Iterable[Fault]) -> list[Fault]:
        """Faults that name a pack's zip, not the scratch folder that it was unpacked in."""
        return [self.packs[f.source].relabel(f) if f.source in self.packs else f for f in faults]


def stock_packs() -> dict[str, Path]:
    """Those that come with this program."""
    stock = (path.parent for path in sorted(STOCK.glob("*/mod.toml")))
    return {it.name: it for it in stock if it.name not in program().hidden} | own_packs()


class Discovery:
    """The packs in one state of the player's home. Each is read once, when it is first wanted."""

    def __init__(self, state: State, provided: Mapping[str, str]) -> None:
        """`provided` has the version of each plugin, whose names no pack may take."""
        self.state, self.provided = state, provided
        self._stock = stock_packs()
        self._installed, self._versions = state.installed(), state.versions()
        self._found: dict[str, Found] = {}

    def ids(self) -> list[str]:
        return sorted({*self._stock, *self._versions, *self._copied})

    def find(self, id: str) -> Found | None:
        if id not in self._found:
            if id in self._installed:
                self._found[id] = self.read(self._installed[id], "installed", id)
            elif id in self._copied:
                self._found[id] = self._copied[id][0]
            elif id in self._stock:
                self._found[id] = self.read(self._stock[id], "stock", id)
            elif id in self._versions:
                self._found[id] = max(self._elsewhere(id), key=_age)
        return self._found.get(id)

    def required(self, id: str, versions: str) -> Found | None:
        """As `find`, but of other profiles' copies it takes the newest in the range, if any is."""

        def fits(found: Found) -> bool:
            return bool(found.pack and within(found.pack.manifest.version, versions))

        if (found := self.find(id)) and found.place == "elsewhere" and not fits(found):
            self._found[id] = max(filter(fits, self._elsewhere(id)), key=_age, default=found)
        return self.find(id)

    def _elsewhere(self, id: str) -> Iterator[Found]:
        return (self.read(it, "elsewhere", id) for it in self._versions[id])

    def copies(self, id: str) -> Iterator[Found]:
        """Every copy of a pack that the player has, in any profile."""
        if id in self._stock:
            yield self.read(self._stock[id], "stock", id)
        yield from (self.read(it, "installed", id) for it in self._versions.get(id, ()))
        yield from self._copied.get(id, ())

    def suppose(self, found: Found) -> None:
        """Take a pack that is about to be installed for the one with its id."""
        self._found[found.id] = found

    def ignored(self, id: str) -> list[Fault]:
        """A warning for each other copy of a pack, which says why it is not the one in use."""
        used = self.find(id)
        others = [each for each in self._copied.get(id, ()) if each is not used]
        if used and used.place != "stock" and id in self._stock:
            others.append(self.read(self._stock[id], "stock", id))
        return [
            Fault(id, str(other.path), 0, _why_ignored(other, used))
            for other in others
            if used and not (used.pack and other.pack and used.pack.hash == other.pack.hash)
        ]

    def read(self, path: Path, place: Place, id: str = "", scratch: Path | None = None) -> Found:
        try:
            pack = read_pack(path, scratch=scratch)
        except PackError as error:
            id = id or error.faults[0].source
            faults = tuple(attrs.evolve(fault, source=id) for fault in error.faults)
            return Found(id, place, path, None, faults)
        id = id or pack.id
        if pack.id != id:
            problem = f"Its id has changed to '{pack.id}'. Remove it and install it again."
        elif id in self.provided:
            problem = f"The id '{id}' is the namespace of a game or plugin. Choose another."
        elif id.startswith("prismcade_") and not pack.root.is_relative_to(STOCK):
            problem = "Ids that begin with 'prismcade_' are reserved. Choose another."
        else:
            return Found(id, place, path, pack)
        # The fault must not carry a game's name, or the game would be taken for broken.
        name = id if id not in self.provided else true_name(pack.origin.name) + " (pack)"
        return Found(
            name, place, path, None, (Fault(name, str(pack.origin / "mod.toml"), 0, problem),)
        )

    @functools.cached_property
    def _copied(self) -> dict[str, list[Found]]:
        """The copies of each pack, the one to use first: the newest, then the last by name."""
        if self.state.blank:
            return {}
        found = [
            self.read(path, "copied")
            for path in sorted(self.state.folder.glob("*"))
            if not is_junk(path.name) and not FOLDER.fullmatch(path.name)
            if path.is_dir() or path.suffix.lower() == ".zip"
        ]
        copies: dict[str, list[Found]] = {}
        for each in reversed(sorted(found, key=_age)):  # noqa: C413 (equals are reversed too)
            copies.setdefault(each.id, []).append(each)
        return copies

    def select(
        self,
        ids: Iterable[str],
        given: Iterable[Found] = (),
        choices: Mapping[str, Choices] | None = None,
        disabled: Collection[str] = (),
    ) -> Lineup:
        """Order discovered packs, and given ones, which take the place of any with their id."""
        wanted = _by_id(given)
        warnings = []
        for id in ids:
            if id not in wanted and id not in disabled and (found := self.find(id)):
                wanted[found.id] = found
                warnings += self.ignored(id)
        packs = {id: each.pack for id, each in wanted.items() if each.pack and id not in disabled}
        off = {name for name in disabled if ":" not in name}
        while gone := {id: hit for id in packs if (hit := off & {*packs[id].manifest.requires})}:
            for id, causes in sorted(gone.items()):
                warnings.append(Fault(id, "", 0, f"It is off, as it requires {min(causes)}."))
                del packs[id]
            off.update(gone)

        manifests = [pack.manifest for pack in packs.values()]
        order, refused = arrange(manifests, self.provided, lambda id: self._why_absent(id, wanted))
        faults = [fault for id in sorted(wanted) if id not in off for fault in wanted[id].faults]
        for id, reasons in sorted(refused.items()):
            faults += [Fault(id, str(packs[id].origin / "mod.toml"), 0, each) for each in reasons]
        return Lineup(
            packs={id: packs[id] for id in order},
            sources=tuple(packs[id].source((choices or {}).get(id, Choices())) for id in order),
            absent=frozenset({*off, *wanted}.difference(order, self.provided)),
            faults=tuple(faults),
            warnings=(*warnings, *(warning for id in order for warning in packs[id].warnings)),
        )

    def _why_absent(self, id: str, wanted: Collection[str]) -> str:
        if id in wanted:
            return "failed to load."
        if id in self.ids():
            return f"is not enabled. Run: prismcade mod enable {id}"
        close = nearest(id, {*self.ids(), *self.provided, *wanted})
        return f"is not installed. Did you mean '{close}'?" if close else "is not installed."


def _age(found: Found) -> tuple[Any, ...]:
    return (parse_version(found.pack.manifest.version),) if found.pack else ()


def _why_ignored(other: Found, used: Found) -> str:
    if used.place == "installed":
        why = "an installed pack comes first"
    elif other.place == "stock":
        why = "your own copy comes before the game's"
    elif not other.pack:
        why = "this one cannot be read"
    else:
        why = "it is newer" if _age(used) > _age(other) else "it comes later by name"
    mine, theirs = (it.pack.manifest.version if it.pack else "unreadable" for it in (other, used))
    advice = " To use this one, install it." if other.pack and other.place == "copied" else ""
    return f"This copy ({mine}) is ignored. {used.path} ({theirs}) is used: {why}.{advice}"


def _by_id(given: Iterable[Found]) -> dict[str, Found]:
    wanted: dict[str, Found] = {}
    for each in given:
        first = wanted.setdefault(each.id, each)
        faults = tuple(dict.fromkeys(first.faults + each.faults))
        if first.pack and each.pack and first.pack.hash != each.pack.hash:
            message = f"Two packs with this id were given: {first.path} and {each.path}."
            faults = (Fault(each.id, "", 0, message),)
        if faults:
            wanted[each.id] = attrs.evolve(each, pack=None, faults=faults)
    return wanted
