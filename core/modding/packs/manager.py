"""Lists and changes the player's packs: what `prismcade mod` and the mods screen do."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from prismcade.core.content.catalog import Catalog
from prismcade.core.content.files import FileError, read_toml
from prismcade.core.content.patches import Conflict
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import SettingValue
from prismcade.core.errors import Fault, UsageError, UserError, did_you_mean
from prismcade.core.exported import program
from prismcade.core.modding.packs.base import Base
from prismcade.core.modding.packs.discovery import Discovery, Found, Place
from prismcade.core.modding.packs.install import changing, put_in_place, staging_folder
from prismcade.core.modding.packs.manifest import Manifest, PackError, Setting
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import Choices, Download, State
from prismcade.core.modding.packs.syntax import syntax_errors
from prismcade.core.modding.packs.unplayable import unplayable


class Arrival(NamedTuple):
    """A zip or a folder to install."""

    path: Path
    source: str = ""
    """The index that it came from, if any."""
    sha256: str = ""
    """Its zip's hash in that index."""
    enable: bool = True
    """If false, it stays on or off as the version before it was."""


@attrs.frozen(kw_only=True)
class Listing:
    """One pack, as the player sees it."""

    id: str
    name: str
    version: str
    place: Place
    path: Path
    enabled: bool
    manifest: Manifest | None
    """None if it is unreadable."""
    settings: dict[str, SettingValue]
    """The value of each setting that the manifest declares."""
    errors: tuple[Fault, ...]
    """Why it does not load. The content of a pack that is off is not looked at."""
    warnings: tuple[Fault, ...]
    source: str = ""
    """The index that it came from, if any."""
    sha256: str = ""
    """Its zip's hash in that index."""
    hash: str = ""
    """That of its files."""
    icon: Path | None = None


@attrs.frozen(kw_only=True)
class Overview:
    packs: list[Listing]
    """By id."""
    conflicts: list[Conflict]
    off: list[str]
    """The content and plugins that the player switched off."""
    catalog: Catalog
    warnings: list[Fault]
    """About the file that holds these choices."""
    profile: str


@attrs.frozen
class Outcome:
    """What a change did, in sentences, and what the player should know of the packs afterwards."""

    id: str
    done: list[str]
    warnings: list[Fault] = attrs.field(factory=list)


class Mods:
    """The packs of the profile in use. A change is saved at once, or raises UserError and changes
    nothing."""

    def __init__(self, home: Path, base: Base) -> None:
        self.home, self.base = home, base

    def overview(self) -> Overview:
        discovery = self._discovery(State(self.home))
        state, catalog = discovery.state, self._catalog(discovery)
        listings, enabled = [], set(state.enabled())
        faults, warnings = _by_source(catalog.faults), _by_source(catalog.warnings)
        for found in filter(None, map(discovery.find, discovery.ids())):
            id, manifest = found.id, found.pack.manifest if found.pack else None
            download = state.download(found.path, found.pack.hash if found.pack else "")
            listings.append(
                Listing(
                    id=id,
                    name=manifest.name if manifest else id,
                    version=manifest.version if manifest else "",
                    place=found.place,
                    path=found.path,
                    enabled=id in enabled,
                    manifest=manifest,
                    settings=manifest.values(state.settings(id)) if manifest else {},
                    errors=found.faults or tuple(faults.get(id, ())),
                    warnings=tuple(dict.fromkeys((*discovery.ignored(id), *warnings.get(id, ())))),
                    source=download.source,
                    sha256=download.sha256,
                    hash=found.pack.hash if found.pack else "",
                    icon=found.pack.icon if found.pack else None,
                )
            )
        return Overview(
            packs=listings,
            conflicts=catalog.conflicts,
            off=list(dict.fromkeys(catalog.renamed.get(it, it) for it in state.off)),
            catalog=catalog,
            warnings=state.warnings,
            profile=state.name,
        )

    def install(self, path: Path) -> Outcome:
        """Install and enable a zip or a folder, in the place of any other version of it."""
        return self.install_all([Arrival(path)])

    def install_all(self, arrivals: Sequence[Arrival]) -> Outcome:
        """Install and enable one pack or more, in any order: all of them, or none."""
        with changing(self.home) as state:
            before, discovery = self._discovery(state), self._discovery(state)
            staged: dict[str, tuple[Arrival, Path, Found]] = {}
            for arrival in arrivals:
                staging = staging_folder(state)
                found = discovery.read(arrival.path, "given", scratch=staging)
                if found.faults:
                    raise PackError(found.faults)
                if found.id in staged:
                    raise UserError(f"Two packs with the id {found.id} were given.")
                discovery.suppose(found)
                staged[found.id] = arrival, staging, found
            packs = [self._checked(discovery, found) for _, _, found in staged.values()]
            done = []
            for pack in packs:
                arrival, staging, _ = staged[pack.id]
                done.append(_installed(pack, before.find(pack.id), arrival.enable))
                folder = put_in_place(pack, staging, state)
                state.note_download(folder, pack.hash, Download(arrival.source, arrival.sha256))
                if arrival.enable:
                    state.packs[pack.id]["enabled"] = True
            for _, _, found in staged.values():
                if state.packs[found.id].get("enabled"):
                    done += self._switch_on(discovery, found)
        outcome = self.outcome(packs[0].id, done, state, arrived=list(staged))
        names = [warning for pack in packs for warning in pack.name_warnings]
        return attrs.evolve(outcome, warnings=[*names, *outcome.warnings])

    def remove(self, id: str) -> Outcome:
        """Delete an installed pack. Its settings stay, in case it comes back."""
        with changing(self.home) as state:
            found = self._find(self._discovery(state), id)
            if found.place == "elsewhere":
                names = ", ".join(
                    name for name, it in state.profiles().items() if id in it.folders()
                )
                raise UserError(f"{id} is installed only in other profiles: {names}.")
            if found.place != "installed":
                how = f"Delete {found.path}, or run" if found.place == "copied" else "Run"
                what = "was copied in by hand" if found.place == "copied" else "comes with the game"
                raise UserError(
                    f"{id} {what}, so it is not removed. {how}: prismcade mod disable {id}"
                )
            del state.packs[id]["folder"]
            state.packs[id].pop("enabled", None)
            if not state.packs[id]:
                del state.packs[id]
        done = [f"Removed {id}."]
        if id in state.versions():
            done.append("Other profiles keep their copies.")
        return self.outcome(id, done, state)

    def enable(self, id: str) -> Outcome:
        """Switch on a pack with those that it requires; or a plugin, or one piece of content."""
        with changing(self.home) as state:
            discovery, also = self._discovery(state), []
            renamed = self._catalog(discovery).renamed if ":" in id else {}
            id = renamed.get(id, id)
            if len(rest := [it for it in state.off if renamed.get(it, it) != id]) < len(state.off):
                state.off[:] = rest
            elif not self._is_content(discovery, id):
                found = self._find(discovery, id)
                if found.faults:
                    raise PackError(found.faults)
                also = self._switch_on(discovery, found)
        return self.outcome(id, [f"Enabled {id}.", *also], state)

    def disable(self, id: str) -> Outcome:
        """Switch off a pack, a plugin or one piece of content."""
        if id in program().packs:
            raise UserError(f"The pack {id} is part of the game, so it stays on.")
        with changing(self.home) as state:
            discovery = self._discovery(state)
            id = self._catalog(discovery).renamed.get(id, id) if ":" in id else id
            if self._is_content(discovery, id):
                state.off[:] = sorted({*state.off, id})
            else:
                state.packs.setdefault(self._find(discovery, id).id, {})["enabled"] = False
        return self.outcome(id, [f"Disabled {id}."], state)

    def settings(self, id: str) -> dict[str, tuple[Setting, SettingValue]]:
        """What a pack declares, each with its value."""
        state = State(self.home)
        manifest = self._manifest(state, id)
        values = manifest.values(state.settings(id))
        return {name: (setting, values[name]) for name, setting in manifest.settings.items()}

    def set(self, id: str, name: str, value: SettingValue | None) -> Outcome:
        """Change one of a pack's settings; None goes back to its default."""
        return self.configure(id, {name: value})

    def configure(self, id: str, values: Mapping[str, SettingValue | None]) -> Outcome:
        """Change several settings: all of them, or none."""
        with changing(self.home) as state:
            manifest = self._manifest(state, id)
            chosen = state.packs.setdefault(id, {}).setdefault("settings", {})
            for name, value in values.items():
                if name not in manifest.settings:
                    hint = did_you_mean(name, manifest.settings)
                    raise UsageError(f"{id} has no setting {shown(name)}.{hint}")
                chosen.pop(name, None)
                try:
                    if value is not None:
                        chosen[name] = manifest.settings[name].clean(value)
                except UserError as error:
                    raise UserError(f"{id}: {name}: {error}") from None
        now = manifest.values(chosen)
        return self.outcome(
            id, [f"{name} of {id} is now {shown(now[name])}." for name in values], state
        )

    def prefer(self, winner: str, conflicts: Iterable[Conflict]) -> Outcome:
        """Let a pack win those of the conflicts that it has a part in."""
        with changing(self.home) as state:
            self._find(self._discovery(state), winner)
            if not (won := [each for each in conflicts if winner in each.sources]):
                raise UserError(f"{winner} sets no such field that another pack sets too.")
            state.winners.update({each.key: winner for each in won})
        done = [f"{winner} now wins '{each.field}' of {each.id}." for each in won]
        return self.outcome(winner, done, state)

    def _discovery(self, state: State) -> Discovery:
        return Discovery(state, self.base.versions)

    def _catalog(self, discovery: Discovery) -> Catalog:
        off = discovery.state.off
        return self.base.catalog(
            discovery.select(discovery.state.enabled(), (), discovery.state.choices(), off), off
        )

    def outcome(
        self, id: str, done: list[str], state: State, arrived: Sequence[str] = ()
    ) -> Outcome:
        """The recordings of packs that `arrived` are tried. They play without those that fail."""
        ids = {id, *arrived}
        discovery = self._discovery(state)
        catalog = self._catalog(discovery)
        stuck = [attrs.evolve(f, message=f"Not loaded. {f.message}") for f in catalog.faults]
        disputed = {each.winner for each in catalog.conflicts if ids.intersection(each.sources)}
        warnings = [
            f for f in catalog.warnings if f.source in ids or (f.source in disputed and not f.file)
        ]
        for found in map(discovery.find, arrived):
            if found and found.pack:
                warnings += unplayable(found.pack, catalog)
        return Outcome(id, done, [*state.warnings, *stuck, *warnings])

    def _find(self, discovery: Discovery, id: str) -> Found:
        if found := discovery.find(id):
            return found
        raise UsageError(f"No pack is called {shown(id)}.{did_you_mean(id, discovery.ids())}")

    def _manifest(self, state: State, id: str) -> Manifest:
        found = self._find(self._discovery(state), id)
        if not found.pack:
            raise PackError(found.faults)
        return found.pack.manifest

    def _is_content(self, discovery: Discovery, id: str) -> bool:
        """Whether an id is a plugin's or a piece of content's, and not a pack's."""
        if ":" not in id:
            return id in discovery.provided and id not in discovery.state.installed()
        if id not in (known := self._catalog(discovery).all):
            raise UsageError(f"Unknown id {shown(id)}.{did_you_mean(id, known)}")
        return True

    def _family(self, discovery: Discovery, found: Found) -> list[Found]:
        """A pack, and then all discovered packs that it requires, directly or not."""
        family, seen = [found], {found.id}
        for member in family:
            requires = member.pack.manifest.requires if member.pack else {}
            for id, versions in sorted(requires.items()):
                if id not in seen and (other := discovery.required(id, versions)):
                    seen.add(id)
                    family.append(other)
        return family

    def _switch_on(self, discovery: Discovery, found: Found) -> list[str]:
        state, enabled = discovery.state, discovery.state.enabled()
        family = self._family(discovery, found)
        for member in family:
            state.packs.setdefault(member.id, {})["enabled"] = True
            if member.place == "elsewhere":
                state.packs[member.id]["folder"] = member.path.name
        required = [member.id for member in family[1:]]
        return [f"Enabled {id}, which it requires." for id in required if id not in enabled]

    def _checked(self, discovery: Discovery, found: Found) -> Pack:
        """Refuse a pack with errors of its own. One that only waits for others may come in."""
        if not (pack := found.pack):
            raise PackError(found.faults)
        # It is tried with what it builds on and no more, so that no other pack gets the blame.
        wanted = [member.id for member in self._family(discovery, found)]
        lineup = discovery.select(wanted, [found])
        if pack.id not in lineup.packs:
            errors = _unreadable_files(pack)
        elif errors := self._errors(discovery, found, wanted):
            # It may lean on an enabled pack without saying so, which is only worth a warning.
            others = [*wanted, *discovery.state.enabled()]
            if pack.id in discovery.select(others, [found]).packs and not self._errors(
                discovery, found, others
            ):
                errors = []
        if errors := errors or [pack.relabel(fault) for fault in syntax_errors(pack)]:
            raise PackError(errors)
        return pack

    def _errors(self, discovery: Discovery, found: Found, others: list[str]) -> list[Fault]:
        catalog = self.base.catalog(discovery.select(others, [found]))
        return [fault for fault in catalog.faults if fault.source == found.id and fault.file]


def _installed(pack: Pack, replaced: Found | None, enabled: bool) -> str:
    id, version = pack.id, pack.manifest.version
    old = ""
    if replaced and replaced.pack and replaced.place != "elsewhere":
        old = replaced.pack.manifest.version
    if old and enabled:
        return f"Installed {id} {version} in place of {old}, and enabled it."
    if old:
        return f"Installed {id} {version} in place of {old}."
    return f"Installed {id} {version}, and enabled it." if enabled else f"Installed {id} {version}."


def _by_source(faults: Iterable[Fault]) -> dict[str, list[Fault]]:
    grouped: dict[str, list[Fault]] = {}
    for fault in faults:
        grouped.setdefault(fault.source, []).append(fault)
    return grouped


def _unreadable_files(pack: Pack) -> list[Fault]:
    faults = []
    for path in pack.source(Choices()).files:
        try:
            read_toml(path)
        except FileError as error:
            faults.append(pack.relabel(Fault(pack.id, error.file, error.line, error.reason)))
    return faults
