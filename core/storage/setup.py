"""What a run was played with, so that a replay can say what has changed since."""

import functools
import hashlib
import json
import os
import platform
import re
import weakref
from collections.abc import Iterable, Mapping
from importlib import metadata
from typing import Any

import attrs

from prismcade.core.exported import is_built_in
from prismcade.core.modding.library import Library
from prismcade.core.modding.packs.state import shareable
from prismcade.core.modding.plugin_files import file_digest, file_digests
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

_LIBRARIES = ("prismcade", "numpy", "pluggy", "lupa")
#: These cannot change what happens in a run.
_STAGING = ("sound", "music", "backdrop")
_SEEN_ONLY = frozenset(
    {"sprite", "color", "glow", "trail", "spin", "layer", "sounds", "backdrop", "description"}
    | {"renamed_from", "frames", "motion"}
    | {"view_width", "view_height", "max_view_width", "max_view_height"}
)


@attrs.frozen(kw_only=True)
class Part:
    """A plugin or mod pack."""

    kind: str
    """`stock`, `plugin` or `pack`."""
    version: str = ""
    hash: str = ""
    settings: dict[str, Any] = attrs.field(factory=dict)
    wins: tuple[str, ...] = ()
    files: dict[str, str] = attrs.field(factory=dict)
    """For a plugin that is not stock, a short digest of each of its files, data included."""
    source: str = ""
    """For a pack from an index on the web, its address: a suggestion to whoever lacks the pack."""


@attrs.frozen(kw_only=True)
class Setup:
    sources: dict[str, Part] = attrs.field(factory=dict)
    content: dict[str, str] = attrs.field(factory=dict)
    """A short digest of each piece that was switched on."""
    off: tuple[str, ...] = ()
    """The ids, plugins and packs that the player had switched off."""
    versions: dict[str, str] = attrs.field(factory=dict)
    platform: str = ""
    bystanders: tuple[str, ...] = ()
    """The packs that were on, but touch nothing in the run."""
    built_in: tuple[str, ...] = ()
    """The plugins and packs that are part of an exported game."""

    @property
    def mods(self) -> tuple[str, ...]:
        """The packs that take part, and the plugins that are not the program's own."""
        outside = {name for name, part in self.sources.items() if part.kind != "stock"}
        return tuple(sorted(outside - {*self.bystanders, *self.built_in}))


def marks_of(setup: Setup, *, cheats: bool, difficulty: float, speed: float) -> tuple[str, ...]:
    """What sets a run apart from a plain one."""
    marks = {
        "mods": bool(setup.mods) or any(":" in name for name in setup.off),
        "cheats": cheats,
        "eased": difficulty < 1 or speed < 1,
    }
    return tuple(mark for mark, applies in marks.items() if applies)


def marks_of_start(options: Options) -> tuple[str, ...]:
    """The marks that follow those: for a run that goes by no locks, or has several players."""
    several = (f"{options.players}p",) * (options.players > 1)
    return ("unlocked",) * options.unlocked + ("daily",) * bool(options.daily) + several


def describe(library: Library, run: Run | None = None) -> Setup:
    """The setup of runs on this library, or of one of them."""
    if id(library) not in _described:
        _described[id(library)] = _describe(library)
        weakref.finalize(library, _described.pop, id(library))
    if run is None or not library.packs:
        return _described[id(library)]
    from prismcade.core.storage.bystanders import bystanders

    return attrs.evolve(_described[id(library)], bystanders=bystanders(library, run))


# Digesting all content takes long enough to be felt at each restart.
_described: dict[int, Setup] = {}


def _describe(library: Library) -> Setup:
    catalog, hashes = library.catalog, library.digests()
    named = catalog.data_files
    plugins = {it.source.name: it for it in library.plugins if not it.source.stock}
    files = {name: file_digests(it, named.get(name, ())) for name, it in plugins.items()}
    held = {str(path): file_digest(path) for path in catalog.all_data_files}
    held |= {it.path: it.digest for it in catalog.maps}
    played = (id for id, content in catalog.content.items() if content.kind not in _STAGING)

    roots = {
        json.dumps(f"{it}{os.sep}")[:-1]
        for each in catalog.sources
        for it in (each.root, *each.assets)
    }
    paths = re.compile(f'(?:{"|".join(map(re.escape, roots))})[^"]*"')

    def digest(id: str) -> str:
        data, placed = catalog.data(id), named or catalog.all[id].provenance.map_file
        return _digest(_unplaced(data, held) if placed else data, paths)

    return Setup(
        sources={
            source.name: Part(
                kind="pack" if source.pack else "stock" if source.stock else "plugin",
                version=source.version,
                hash=hashes[source.name],
                settings=dict(source.settings),
                wins=tuple(sorted(source.wins)),
                files=files.get(source.name, {}),
                source=shareable(library.indexes.get(source.name, "")),
            )
            for source in catalog.sources
        },
        content=catalog.digests({id: functools.partial(digest, id) for id in played}),
        off=library.disabled,
        versions=dict(_versions()),
        platform=f"{platform.system()} {platform.machine()}",
        built_in=tuple(it.name for it in catalog.sources if is_built_in(it.root)),
    )


def _unplaced(value: Any, held: Mapping[str, str]) -> Any:
    """Data with a digest of each file in place of its path, which differs between machines."""
    if isinstance(value, dict):
        return {held.get(key, key): _unplaced(item, held) for key, item in value.items()}
    if isinstance(value, list):
        return [_unplaced(item, held) for item in value]
    return held.get(value, value) if isinstance(value, str) else value


def _digest(data: dict[str, Any], paths: re.Pattern[str]) -> str:
    """`paths` finds the files that verbs name, such as pictures, whose paths differ by machine."""
    data = {key: value for key, value in data.items() if key not in _SEEN_ONLY}
    if data.get("map") == "":  # As it was before modes had these keys.
        data = {key: value for key, value in data.items() if key not in ("map", "map_scale")}
    # Where a pack is installed is no part of it, and its own hash covers the script.
    data["script"] = bool(data.get("script"))
    text = paths.sub('""', json.dumps(data, sort_keys=True))
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()


@functools.cache
def _versions() -> tuple[tuple[str, str], ...]:
    def version(name: str) -> str:
        try:
            return metadata.version(name)
        except metadata.PackageNotFoundError:
            return "unknown"

    return (("python", platform.python_version()), *((it, version(it)) for it in _LIBRARIES))


def differences(then: Setup, now: Setup, renamed: Mapping[str, str] = {}) -> list[str]:
    """What has changed, a sentence for each, the likeliest causes of a different run first."""
    found = []
    for name in sorted({*then.sources, *now.sources}):
        found += _source_differences(name, then.sources.get(name), now.sources.get(name))

    def shared(ids: Iterable[str]) -> list[str]:
        return sorted(id for id in ids if id.partition(":")[0] in both)

    both = then.sources.keys() & now.sources.keys()
    moved = [f"{id} to {renamed[id]}" for id in sorted(then.content) if id in renamed]
    before = {renamed.get(id, id): digest for id, digest in then.content.items()}
    changed = (id for id, digest in before.items() if now.content.get(id, digest) != digest)
    for ids, what in (
        (shared(changed), "Content that has changed"),
        (shared(before.keys() - now.content.keys()), "Content that is now off or missing"),
        (shared(now.content.keys() - before.keys()), "Content that the recording lacked"),
        (moved, "Content that has been renamed"),
    ):
        if ids:
            found.append(f"{what}: {_listed(ids)}.")
    for name, version in then.versions.items():
        if now.versions.get(name, version) != version:
            found.append(f"It was recorded with {name} {version}; this is {now.versions[name]}.")
    if then.platform != now.platform:
        found.append(f"It was recorded on {then.platform}; this is {now.platform}.")
    return found


def _listed(names: list[str]) -> str:
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _changed_files(then: dict[str, str], now: dict[str, str]) -> list[str]:
    """There is no telling for a replay that does not list them."""
    names = sorted({name for name, _ in then.items() ^ now.items()}) if then and now else []
    return [it + " (new)" * (it not in then) + " (gone)" * (it not in now) for it in names]


def _source_differences(name: str, then: Part | None, now: Part | None) -> list[str]:
    part = then or now
    assert part is not None
    noun = {"pack": "mod pack", "stock": "stock plugin"}.get(part.kind, "plugin")
    title = f"The {noun} {name}"
    if then is None:
        return [f"{title} is on, but was not in the recording."]
    if now is None:
        return [f"{title} {then.version}".rstrip() + " was in the recording, but is not on now."]
    found = []
    if then.version != now.version and then.kind != "stock":
        found.append(f"{title} was version {then.version}, and is now {now.version}.")
    if files := _changed_files(then.files, now.files):
        found.append(f"{title} has different files now: {_listed(files)}.")
    elif then.hash != now.hash and not found:
        found.append(f"{title} has different files now.")
    for key, value in then.settings.items():
        if now.settings.get(key, value) != value:
            was, is_now = json.dumps(value), json.dumps(now.settings[key])
            found.append(f"{title} had {key} = {was}, and now has {is_now}.")
    if then.wins != now.wins:
        found.append(f"{title} now wins other conflicts.")
    return found
