"""Brings the stock `locale/LANG.po` files up to date with the English in the source.

python scripts/translations.py          add new texts, drop old ones, and count what is missing
python scripts/translations.py fr       begin another language too

A text stands in the first of the core, the kit, the games and the packs that has it, but each game
and pack must do without the others. What is translated anywhere is used everywhere.
"""

import copy
import sys
from pathlib import Path

import polib

from prismcade.core.language.translations import CORE, FOLDER
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.tools.strings.subjects import of_core, of_pack, of_plugin

ROOT = Path(__file__).resolve().parents[1]
HEADER = "Model-translated from the English. No native speaker has checked it."


def templates() -> dict[Path, polib.POFile]:
    """By the folder that holds their translations."""
    library = load_library(Selection(no_mods=True))
    plugins = sorted(library.plugins, key=lambda it: it.source.name != STOCK)
    found = {CORE.root: of_core()}
    found |= {it.source.root: of_plugin(library, it) for it in plugins if it.source.stock}
    found |= {it.parent: of_pack(it) for it in sorted(ROOT.glob("mods/*/mod.toml"))}
    shared: set[str] = set()
    for place, template in enumerate(found.values()):
        template.places = {text: it for text, it in template.places.items() if text not in shared}
        shared |= template.places.keys() if place < 2 else set()
    return {root / FOLDER: it.as_po() for root, it in found.items()}


def update(code: str, wanted: dict[Path, polib.POFile]) -> int:
    """Returns how many texts have no translation."""
    paths = [folder / f"{code}.po" for folder in wanted]
    old = [polib.pofile(str(path)) for path in paths if path.exists()]
    known = {(it.msgid, it.msgid_plural): it for po in old for it in po if it.translated()}
    missing = 0
    for path, template in zip(paths, wanted.values(), strict=True):
        po = polib.POFile(wrapwidth=0)
        po.header = old[0].header if old else HEADER
        po.metadata = template.metadata | {"Language": code}
        po.metadata["Plural-Forms"] = (old[0] if old else po).metadata["Plural-Forms"]
        for blank in template:
            entry = copy.copy(known.get((blank.msgid, blank.msgid_plural), blank))
            # Line numbers would change with every edit of the source.
            entry.occurrences = [(file, "") for file, _ in blank.occurrences[:1]]
            po.append(entry)
        missing += len(po.untranslated_entries())
        path.parent.mkdir(exist_ok=True)
        path.write_text(str(po), "utf-8", newline="\n")
    return missing


def main(more: list[str]) -> None:
    wanted = templates()
    for code in sorted({*more, *(it.stem for it in (CORE.root / FOLDER).glob("*.po"))}):
        print(f"{code}: {update(code, wanted)} of {sum(map(len, wanted.values()))} are missing")


if __name__ == "__main__":
    main(sys.argv[1:])
