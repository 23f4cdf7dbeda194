"""Works out which plugins, packs and files an exported game is made of, and gathers them."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from prismcade.core.content.paths import TILED
from prismcade.core.content.recordings import SUFFIXES
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UserError, in_full
from prismcade.core.exported import PACKS, RECORD, Program
from prismcade.core.hooks import PROJECT
from prismcade.core.language import translations
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.modding.packages import Given, given_at, namespace
from prismcade.core.modding.packs.discovery import STOCK as STOCK_PACKS
from prismcade.core.modding.packs.discovery import Discovery
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.packs.state import State
from prismcade.core.modding.plugin_files import files_of, files_under
from prismcade.core.modding.plugins import ROOT, Plugin
from prismcade.core.shell.launcher.games import title_of
from prismcade.core.sim.model.blueprint import STOCK, Options
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.run import Run
from prismcade.core.sim.start import find_mode
from prismcade.core.tools.export.licences import is_licence

_MEDIA = (".png", ".svg", ".json", ".lua", ".ttf", ".otf", *TILED, *SUFFIXES)


class Contents(NamedTuple):
    library: Library
    mode: Mode | None
    """None for Prismcade itself."""
    plugins: list[Given]

    @property
    def name(self) -> str:
        return self.mode.provenance.source if self.mode else PROJECT

    @property
    def folders(self) -> list[Path]:
        """Those that go in whole."""
        packages = (it.file.parent for it in self.plugins if it.file.stem == "__init__")
        return [*packages, *(it.root for it in self.library.packs.values())]


def choose(game: str, plugins: Iterable[Path], mods: Iterable[Path]) -> Contents:
    """What is named, where GAME is from, and what those require: no more of what the author has
    installed. Raises UserError if any of it fails to load."""
    plugins = tuple(plugins)
    given = {it.name: it for path in plugins for it in given_at(path)}
    source = game.partition(":")[0]
    packs = _with_required(mods, [source] * (source not in given))
    library = load_library(Selection(plugins=plugins, mods=packs, no_mods=True))
    installed = {namespace(it.name) for it in metadata.entry_points(group=PROJECT)} - {*given}
    unused = installed - _built_on(library, {source, *given, *library.packs})
    if faults := [it for it in library.faults if it.source.partition(":")[0] not in unused]:
        lines = ("Nothing was exported, since not all of it loads.", *map(in_full, faults))
        raise UserError("\n".join(lines))
    mode = find_mode(library.blueprint, game) if game else None
    if mode:
        Run(library.blueprint, Options(mode=mode.id))
    own = [it for it in library.plugins if not it.source.stock and it.source.name not in unused]
    return Contents(library, mode, [given.get(it.source.name) or _as_given(it) for it in own])


def _with_required(mods: Iterable[Path], ids: list[str]) -> tuple[Path, ...]:
    discovery, paths = Discovery(State(user_home()), {}), list(mods)
    packs = [it.pack for it in (discovery.read(path, "given") for path in paths) if it.pack]
    ids = [*ids, *(id for pack in packs for id in pack.manifest.requires)]
    seen = {pack.id for pack in packs}
    for id in ids:
        if id not in seen and (found := discovery.find(id)):
            seen.add(id)
            paths.append(found.path)
            ids += found.pack.manifest.requires if found.pack else ()
    return tuple(paths)


def _built_on(library: Library, names: set[str]) -> set[str]:
    """Some sources, and all whose content, kinds or verbs they use."""
    while True:
        pieces = [it for it in library.catalog.all.values() if it.provenance.source in names]
        ids = {id for it in pieces for id in (it.kind, *it.provenance.needs, *dict(it.verbs))}
        found = {id.partition(":")[0] for id in ids if ":" in id}
        found |= {id for name in names for id in library.blueprint.requires.get(name, ())}
        if found <= names:
            return names
        names = names | found


def _as_given(plugin: Plugin) -> Given:
    name, module = plugin.source.name, plugin.module.__name__
    if not (file := sys.modules[module.partition(".")[0]].__file__):
        raise UserError(f"{name} lies in a namespace package. Give its folder with --plugin.")
    return Given(name, Path(file).resolve(), module, plugin.source.version)


def gather(contents: Contents, folder: Path, but: Path) -> Program:
    """Copy the game's own files into a folder, with the record by which the program finds them.
    Nothing under `but` is taken."""
    library, plugins = contents.library, []
    folder.mkdir()
    for id, pack in library.packs.items():
        _copy({folder / PACKS / id / it.relative_to(pack.root): it for it in pack.files.values()})
    for given in contents.plugins:
        files = [it for it in _plugin_files(library, given) if not it.is_relative_to(but)]
        above = os.path.commonpath([it.parent for it in files])
        place = Path("plugins", given.name)
        _copy({folder / place / it.relative_to(above): it for it in files})
        main = (place / given.file.relative_to(above)).as_posix()
        plugins.append((given.name, main, given.module, given.version))
    program = Program(plugins=tuple(plugins), packs=tuple(library.packs))
    if mode := contents.mode:
        title, hidden = _title(library, mode), _hidden(library, mode)
        program = program._replace(name=contents.name, title=title, mode=mode.id, hidden=hidden)
    (folder / RECORD).write_text(json.dumps(program._asdict()), encoding="ascii")
    return program


def _copy(files: dict[Path, Path]) -> None:
    for target, file in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)


def _title(library: Library, mode: Mode) -> str:
    """A pack that adds a mode to another's game goes by its own name."""
    source = mode.provenance.source
    others = (it for it in library.catalog.content.values() if it.provenance.source != source)
    borrowed = any(isinstance(it, Mode) and it.game == mode.game for it in others)
    pack = library.packs.get(source)
    return pack.manifest.name if pack and (borrowed or not mode.game) else title_of(mode)


def _hidden(library: Library, mode: Mode) -> tuple[str, ...]:
    """The other stock games, and the stock packs that are for them."""
    hidden = {*library.blueprint.stock} - {STOCK, mode.provenance.source}
    packs = [read_pack(it.parent).manifest for it in STOCK_PACKS.glob("*/mod.toml")]
    while more := {it.id for it in packs if hidden & {*it.requires}} - hidden - {*library.packs}:
        hidden |= more
    return tuple(sorted(hidden))


def _plugin_files(library: Library, given: Given) -> list[Path]:
    """A package whole; and whatever the plugin's code and content name, wherever that lies."""
    plugin = next(it for it in library.plugins if it.source.name == given.name)
    found = {given.file, *files_of(plugin), *_named_by_content(library, given.name)}
    found.update(it.path for it in translations.files_of(plugin.source))
    if given.file.stem == "__init__":
        found.update(files_under(given.file.parent))
    for folder in plugin.source.assets:
        found.update(it for it in files_under(folder) if it.suffix.lower() in _MEDIA)
    # What it inherits is in the program already.
    elsewhere = [ROOT / name for name in ("assets", "plugins", "mods")]
    elsewhere += [
        it.root for it in library.packs.values() if not given.file.is_relative_to(it.root)
    ]
    files = sorted({Path(os.path.normpath(it)) for it in found})
    files = [it for it in files if not any(map(it.is_relative_to, elsewhere))]
    _refuse_absolute(files, plugin.source.assets)
    # The licence of a font or of art lies beside it.
    beside = (it for folder in {file.parent for file in files} for it in folder.iterdir())
    return sorted({*files, *(it for it in beside if is_licence(it) and it.is_file())})


def _named_by_content(library: Library, source: str) -> Iterator[Path]:
    catalog = library.catalog
    yield from catalog.data_files.get(source, ())
    for id, piece in catalog.all.items():
        about = piece.provenance
        if about.source == source or any(it.source == source for it in catalog.history(id)):
            sheet, tiles = about.sheet and about.sheet.image, about.map and about.map.files
            paths = map(Path, _texts([catalog.data(id), sheet, tiles]))
            yield from (it for it in paths if it.is_absolute() and os.path.isfile(it))  # noqa: PTH113


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _texts(item)


def _refuse_absolute(files: list[Path], folders: Iterable[Path]) -> None:
    """Such a path would work on the author's machine, and on no other."""
    paths = [it.as_posix() for it in (*files, *folders)]
    for file in (it for it in files if it.suffix.lower() in (".py", ".toml", *TILED)):
        text = file.read_text("utf-8", "replace").replace("\\\\", "/").replace("\\", "/")
        if path := next((it for it in paths if f'"{it}"' in text or f"'{it}'" in text), None):
            raise UserError(
                f"{file} names {path} by its full path, which no player's machine has. "
                "Write the path from that file's folder."
            )
