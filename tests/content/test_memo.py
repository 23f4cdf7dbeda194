"""Stock content is remembered, in a process and on disk, and nobody can tell."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.storage.setup import describe

ROOT = Path(__file__).parents[2]
LOAD = """
import json, pathlib, runpy, sys
runpy.run_path("cli.py")["_use_this_checkout"]()
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.storage.setup import describe
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
library = load_library(Selection(mods=tuple(map(pathlib.Path, sys.argv[1:]))))
catalog, setup = library.catalog, describe(library)
print(json.dumps({
    "parsed": sum(it.endswith(".toml") and "plugins" in it for it in opened),
    "data": {id: catalog.data(id) for id in catalog.all},
    "digests": setup.content | {name: it.hash for name, it in setup.sources.items()},
    "history": {id: repr(catalog.history(id)) for id in catalog.all},
    "rest": repr((catalog.faults, catalog.warnings, catalog.off, catalog.data_files)),
}))
"""


def backdate(file, seconds):
    os.utime(file, (time.time() - seconds,) * 2)


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "clone"
    for name in ("core", "plugins", "assets"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.pickle"))
    for file in ROOT.glob("*.py"):
        shutil.copy2(file, folder)
    for file in folder.rglob("*"):
        if file.stat().st_mtime > time.time() - 10:
            backdate(file, 10)
    return folder


def load(clone, *mods):
    unset = ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX")
    environment = {key: it for key, it in os.environ.items() if key not in unset}
    command = [sys.executable, "-c", LOAD, *mods]
    found = json.loads(subprocess.check_output(command, cwd=clone, env=environment))
    return found.pop("parsed"), found


def test_a_later_start_parses_nothing_and_gets_the_same_until_a_file_changes(clone, make_pack):
    pack = make_pack('[patch."geowar:zombie"]\nhealth = 12345')
    parsed, patched = load(clone, pack.root)
    assert parsed > 100 and patched["data"]["geowar:zombie"]["health"] == 12345
    parsed, remembered = load(clone)
    assert parsed == 0
    assert remembered["digests"]["geowar:zombie"] != patched["digests"]["geowar:zombie"]

    for memo in clone.rglob("*.pickle"):
        kept = memo.read_bytes()
        assert str(pack.root).encode() not in kept
        memo.write_bytes(kept[: len(kept) // 2])
    parsed, fresh = load(clone)
    assert parsed > 100 and fresh == remembered

    bat = clone / "plugins/geowar/enemies/bat.toml"
    bat.write_text(bat.read_text().replace("[enemy.bat]", '[enemy.bat]\nname = "Rat"'))
    backdate(bat, 60)
    changed = load(clone)[1]
    assert changed["data"]["geowar:bat"]["name"] == "Rat"
    differ = {name for name, _ in changed["digests"].items() - fresh["digests"].items()}
    assert {"geowar", "geowar:bat"} <= differ and not differ & {"neo", "geowar:zombie"}

    # Any of the core may have a say in what content comes to.
    backdate(clone / "core/sim/model/values.py", 3600)
    assert load(clone)[0] > 100


def test_a_patch_on_a_parent_is_not_remembered_in_its_children(make_pack):
    before = load_library(Selection()).catalog
    child = next(it for it in before.all.values() if it.provenance.parents and it.kind == "enemy")
    pack = make_pack(f'[patch."{child.provenance.parents[0]}"]\ntags.append = "marked"')
    assert load_library(Selection(mods=(pack.root,))).catalog.all[child.id] is not child
    assert load_library(Selection()).catalog.all[child.id] is child


def test_a_patched_piece_has_its_own_digest_after_the_stock_one_was_remembered(make_pack):
    stock = describe(load_library(Selection())).content
    pack = make_pack('[patch."geowar:zombie"]\nhealth = 12345')
    patched = describe(load_library(Selection(mods=(pack.root,)))).content
    assert patched["geowar:zombie"] != stock["geowar:zombie"]
    assert patched["geowar:bat"] == stock["geowar:bat"]
    assert describe(load_library(Selection())).content == stock
