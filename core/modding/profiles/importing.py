"""Gathers the packs that a lock names, and then makes its profile in one step."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content.shapes import shown
from prismcade.core.errors import Fault, UserError
from prismcade.core.exported import is_built_in
from prismcade.core.modding.index.format import refuse_python
from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.index.transfer import Watch, unwatched
from prismcade.core.modding.packs.discovery import Discovery, Found
from prismcade.core.modding.packs.install import changing, put_in_place, staging_folder
from prismcade.core.modding.packs.manager import Mods, Outcome
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.state import Download, Profile, State
from prismcade.core.modding.packs.versions import parse_version
from prismcade.core.modding.profiles.bundle import TOTAL_LIMIT, Shared, size_of, too_large
from prismcade.core.modding.profiles.lock import Lock, Pin
from prismcade.core.modding.profiles.manager import existing, fit_name, in_use, new_name, numbered


class Importer:
    """Looks among the player's packs, then in a bundle (`unpack`), then in the sources (`fetch`).

    Only `finish` changes the player's packs. Each method may raise UserError.
    """

    def __init__(self, mods: Mods, lock: Lock, scratch: Path, title: str = "") -> None:
        """`title` names the profile if the lock's own name is taken."""
        self.lock = lock
        self._mods, self._scratch, self._title = mods, scratch, title
        self._discovery = Discovery(State(mods.home), mods.base.versions)
        self._discovery.state.check_writable()
        self._copies = {pin.id: list(self._discovery.copies(pin.id)) for pin in lock.packs}
        self._brought: dict[str, tuple[Pack, Download]] = {}
        self._problems: dict[str, dict[str, str]] = {pin.id: {} for pin in lock.packs}
        """Why a pack could not be had, by where it was looked for."""
        self._size = 0

    def _wanted(self) -> list[Pin]:
        return [
            pin
            for pin in self.lock.packs
            if pin.id not in self._brought and not _exact(self._copies[pin.id], pin)
        ]

    def missing(self) -> list[Pin]:
        """The packs that have not been found yet."""
        return [pin for pin in self._wanted() if not _stand_in(self._copies[pin.id], pin)]

    def unpack(self, shared: Shared, watch: Watch = unwatched) -> None:
        wanted = {pin.id: pin for pin in self._wanted()}
        try:
            for id, path in shared.zips(wanted, self._scratch):
                watch(str(pin := wanted[id]), 0, 0)
                self._take(pin, path, Download(pin.source), "")
        except OSError as error:
            raise UserError(f"The bundle cannot be unpacked: {error.strerror}.") from None

    def fetch(self, sources: Sources, watch: Watch = unwatched) -> None:
        """Download what is missing from the sources that the player has added."""
        if not (missing := self.missing()):
            return
        sources.refresh(watch)
        for pin in missing:
            problems = self._problems[pin.id]
            problems.update(sources.failures)
            for release in sources.find(pin.id, pin.version):
                if release.hash not in ("", pin.hash):
                    problems[release.source] = _other_files(release.source)
                    continue
                try:
                    path = sources.download(release, self._scratch, watch)
                except UserError as error:
                    problems[release.source] = str(error)
                    continue
                self._take(pin, path, Download(release.source, release.zip.sha256), release.source)
                path.unlink()
                if pin.id in self._brought:
                    break

    def _take(self, pin: Pin, path: Path, download: Download, source: str) -> None:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        found = self._discovery.read(path, "given", scratch=folder)
        self._size += size_of(folder.rglob("*"))
        if self._size > TOTAL_LIMIT:
            raise too_large()
        try:
            if not found.pack:
                raise UserError(found.faults[0].message)
            if not _exact([found], pin):
                raise UserError(_other_files(source))
            refuse_python(found.pack)
        except UserError as error:
            self._problems[pin.id][source] = str(error)
        else:
            self._brought[pin.id] = found.pack, download

    def suggested(self, sources: Sources) -> list[str]:
        """The sources that the lock gives for what is missing, and the player has not added."""
        named = dict.fromkeys(pin.source for pin in self.missing() if pin.source)
        return [source for source in named if source not in sources]

    def reasons(self) -> list[str]:
        """A line for each pack that is missing."""
        return [" ".join(self._reasons(pin)) for pin in self.missing()]

    def _reasons(self, pack: Pin) -> Iterable[str]:
        problems = list(self._problems[pack.id].values())
        here = {it.pack.manifest.version for it in self._copies[pack.id] if it.pack}
        yield f"The pack {pack} is missing."
        if any(parse_version(it) == parse_version(pack.version) for it in here):
            yield "Your copy has other files: its hash does not match."
        elif versions := ", ".join(sorted(here, key=parse_version)):
            yield f"You have version {versions}."
        yield from problems or ["None of your sources offers it."]

    def finish(self, name: str = "", skip_missing: bool = False) -> Outcome:
        """Install what was gathered, make the profile and switch to it: all of that, or none."""
        if self.missing() and not skip_missing:
            raise UserError("\n".join(self.reasons()))
        left_out = {pin.id for pin in self.missing()}
        with changing(self._mods.home) as state:
            notes, done = self._plugin_notes(state), []
            # Until the profile has its name, it goes by one that no other can have.
            before, profile = state.name, {"off": self._off(state)}
            state.add("", profile)
            state.use("")
            discovery = Discovery(state, self._mods.base.versions)
            for pin in self.lock.packs:
                if pin.id in left_out:
                    notes.append(Fault(pin.id, "", 0, f"The pack {pin} is left out."))
                else:
                    done += self._add(pin, discovery, notes)
            state.winners.update(
                {k: id for k, id in self.lock.winners.items() if id in state.packs}
            )
            state.use(before)
            made = state.profiles()[""]
            state.drop("")
            name, is_new = self._name(state, made, name)
            if is_new:
                state.add(name, made.table())
                done.append(f"Made the profile {name}.")
            state.use(name)
        outcome = self._mods.outcome(name, [*done, in_use(name)], state, list(self._brought))
        return attrs.evolve(outcome, warnings=[*notes, *outcome.warnings])

    def _add(self, pin: Pin, discovery: Discovery, notes: list[Fault]) -> list[str]:
        state, done = discovery.state, []
        # They are looked at again, now that nobody else can change them.
        copies = list(discovery.copies(pin.id))
        here = _exact(copies, pin)
        if not here and pin.id in self._brought:
            pack, download = self._brought[pin.id]
            folder = put_in_place(pack, staging_folder(state), state)
            state.note_download(folder, pack.hash, download)
            done.append(f"Installed {pin}.")
        elif (found := here or _stand_in(copies, pin)) and found.pack:
            pack = found.pack
            if found.place == "installed":
                state.packs[pin.id] = {"folder": found.path.name}
            elif found.place == "copied" or any(it.place == "copied" for it in copies):
                # What lies in the mods folder may change, and comes before the game's own.
                put_in_place(pack, staging_folder(state), state)
            if not here:
                message = f"The pack {pin.id} that comes with this Prismcade differs. It is used."
                notes.append(Fault(pin.id, "", 0, message))
        else:
            raise UserError(f"The pack {pin} is missing.")
        entry = state.packs.setdefault(pin.id, {})
        entry["enabled"] = True
        if settings := _settings(pin, pack, notes):
            entry["settings"] = settings
        return done

    def _off(self, state: State) -> list[str]:
        """With the outside plugins that the lock lacks. A stranger's file switches none back on."""
        base = self._mods.base
        outside = base.versions.keys() - {it.name for it in base.sources if it.stock}
        stays = (it for it in state.off if it.partition(":")[0] in outside)
        given = (it for it in self.lock.off if ":" in it or it in base.versions)
        loaded = {it.name for it in base.sources if not (it.stock or is_built_in(it.root))}
        return sorted({*stays, *given, *(loaded - self.lock.plugins.keys())})

    def _plugin_notes(self, state: State) -> list[Fault]:
        here = {it.name: it.version for it in self._mods.base.sources if it.name not in state.off}
        notes = []
        for name, version in self.lock.plugins.items():
            plugin = f"{name} {version}".strip()
            if here.get(name) != version:
                message = f"It also used the Python plugin {plugin}, which you must add yourself."
                notes.append(Fault(name, "", 0, message))
        return notes

    def _name(self, state: State, made: Profile, chosen: str) -> tuple[str, bool]:
        """A name for the profile, and whether it is new. An equal one is not made twice."""
        wishes = [fit_name(it) for it in (self.lock.name, self._title) if fit_name(it)] or [
            "shared"
        ]
        for names in ([chosen],) if chosen else (wishes, numbered(wishes[-1])):
            for name in names:
                taken = existing(state, name)
                if taken and self._in_play(state.profiles()[taken]) == self._in_play(made):
                    return taken, False
                if chosen or not taken:
                    return new_name(state, name), True
        raise AssertionError

    def _in_play(self, profile: Profile) -> object:
        """Packs count by their files, since two folders may hold the same."""
        folders, discovery = profile.folders(), self._discovery

        def files(id: str) -> str | None:
            if id not in folders:
                return None
            pack = discovery.read(discovery.state.folder / folders[id], "installed", id).pack
            return pack.hash if pack else folders[id]

        on = {id: (files(id), profile.settings(id)) for id in profile.enabled()}
        return on, {key: id for key, id in profile.winners.items() if id in on}, set(profile.off)


def _exact(copies: Iterable[Found], pin: Pin) -> Found | None:
    wanted = pin.id, parse_version(pin.version), pin.hash
    for found in copies:
        if (it := found.pack) and (it.id, parse_version(it.manifest.version), it.hash) == wanted:
            return found
    return None


def _stand_in(copies: Iterable[Found], pin: Pin) -> Found | None:
    """Each Prismcade has its own stock packs, as it has its own games."""
    return next((it for it in copies if pin.stock and it.place == "stock" and it.pack), None)


def _other_files(source: str) -> str:
    if source:
        return f"The copy at {source} has other files: its hash does not match."
    return "The bundled copy has other files: its hash does not match."


def _settings(pin: Pin, pack: Pack, notes: list[Fault]) -> dict[str, Any]:
    settings = {}
    for name, value in pin.settings.items():
        try:
            if not (setting := pack.manifest.settings.get(name)):
                raise UserError("The pack has no such setting.")
            settings[name] = setting.clean(value)
        except UserError as error:
            if pack.hash == pin.hash:
                raise UserError(f"{pin.id}: {shown(name)}: {error}") from None
            notes.append(Fault(pin.id, "", 0, f"{shown(name)}: {error}"))
    return settings
