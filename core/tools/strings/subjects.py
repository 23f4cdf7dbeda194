"""Which files hold the texts of a pack, a plugin or Prismcade itself."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from prismcade.core.content.controls import CONTROLS
from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.language.phrasebook import THOUSAND
from prismcade.core.language.translations import CORE, FOLDER
from prismcade.core.modding.library import CORE_KINDS, Library, Selection, load_library, open_mods
from prismcade.core.modding.packs.layout import MANIFEST
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.plugins import Plugin
from prismcade.core.tools.check.loading import Loader
from prismcade.core.tools.strings.template import Template

#: The parts of the core whose words reach players. The others speak to authors.
_FOR_PLAYERS = (
    *("shell/**/*.py", "storage/*.py", "saved/wording.py", "sim/run.py", "sim/start.py", "web.py"),
    *("modding/index/*.py", "modding/profiles/*.py", "sim/world.py", "sim/model/inputs.py"),
    *(
        f"modding/packs/{it}.py"
        for it in ("archive", "discovery", "layout", "manager", "manifest", "order")
    ),
)
_WORDLESS = (
    "paint/[dlmp]*",
    "paint/system_fonts.py",
    "paint/sdl.py",
    "stage/acting.py",
    "stage/scene.py",
    "stage/canvas.py",
    "controls/halves.py",
)
#: The fields of the core that gear changes, and so cards name.
_STATS = (
    "attack_speed",
    "pickup_range",
    "knockback",
    "pierce",
    "mass",
    "radius",
    "safety",
    "value",
)
_LABELS = "shell/controls/labels.py"


def template_of(
    path: Path, mods: Collection[Path] = (), plugins: Collection[Path] = ()
) -> tuple[Template, Path]:
    """With where it belongs: in a folder of the user's, or else in the current one."""
    if path.suffix == ".py" or (path / "__init__.py").is_file():
        library = load_library(Selection(plugins=(*plugins, path), no_mods=True))
        mine = [it for it in library.plugins if _is_at(it, path)]
        if not mine:
            raise UserError("\n".join(map(str, library.faults)) or f"{path} is no plugin.")
        source = mine[0].source
        return of_plugin(library, mine[0]), source.root / FOLDER / f"{source.name}.pot"
    if os.path.lexists(path):
        pack, template = read_pack(path), of_pack(path, mods, plugins)
        folder = pack.root / FOLDER if pack.root == pack.origin else Path()
        return template, folder / f"{pack.id}.pot"
    name, library = str(path), load_library(Selection(plugins=tuple(plugins), no_mods=True))
    known = {it.source.name: it for it in library.plugins}
    packs = {it.id: it.path for it in open_mods(plugins).overview().packs}
    if name in known:
        template = of_plugin(library, known[name])
    elif name in packs:
        template = of_pack(packs[name], mods, plugins)
    else:
        hint = did_you_mean(name, [*known, *packs])
        raise UsageError(f"There is no file, folder, game or pack '{name}'.{hint}")
    if name == CORE.name:
        template.add_template(of_core())
    return template, Path(f"{name}.pot")


def _is_at(plugin: Plugin, path: Path) -> bool:
    return Path(plugin.module.__file__ or "").resolve().is_relative_to(path.resolve())


def of_pack(path: Path, mods: Collection[Path] = (), plugins: Collection[Path] = ()) -> Template:
    loader = Loader(path, mods, plugins)
    library = loader.load()
    if not (pack := library.packs.get(loader.pack.id)):
        raise UserError("\n".join(map(str, library.faults)) or "What it requires is off.")
    template = Template(pack.id, pack.root)
    source = next(it for it in library.catalog.sources if it.name == pack.id)
    scripts = (it for it in pack.files.values() if it.suffix.lower() == ".lua")
    template.add_files((source.manifest or pack.root / MANIFEST, *source.files, *scripts))
    template.add_manifest(pack.manifest)
    template.add_content(library.catalog, source)
    return template


def of_plugin(library: Library, plugin: Plugin) -> Template:
    template = Template(plugin.source.name, plugin.source.root)
    template.add_files(dict.fromkeys((*plugin.source.files, *_code_of(plugin))))
    template.add_content(library.catalog, plugin.source)
    template.add_names(plugin.added.fields, plugin.added.kinds)
    return template


def _code_of(plugin: Plugin) -> Iterator[Path]:
    main = Path(plugin.module.__file__ or "").resolve()
    beside = (it.with_suffix(".py") for it in plugin.source.files)
    package = sorted(plugin.source.root.rglob("*.py")) if main.stem == "__init__" else []
    return filter(Path.is_file, (main, *package, *beside))


def of_core() -> Template:
    from prismcade.core.shell.controls.labels import us_label

    template = Template(CORE.name, CORE.root)
    code = [it for part in _FOR_PLAYERS for it in sorted(CORE.root.glob(part))]
    template.add_files(it for it in code if not any(map(it.match, _WORDLESS)))
    template.add_names(_STATS, CORE_KINDS)
    template.places[THOUSAND] = []
    template.add("Forward")  # As in: turn the wheel for “forward”.
    for control in sorted(CONTROLS):
        template.add(re.sub(r"\d+$", "{number}", us_label(control)), CORE.root / _LABELS)
    return template
