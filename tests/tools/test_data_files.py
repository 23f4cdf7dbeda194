"""Keys of the type `File`."""

import shutil

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.storage.setup import describe, differences
from prismcade.core.tools.dev.reloader import Reloader
from prismcade.core.tools.dev.watcher import Watcher

PLUGIN = """
import attrs
from prismcade import Content, File, hookimpl

@attrs.frozen(kw_only=True)
class Maze(Content):
    layout: File = ""

@hookimpl
def register(registry):
    registry.kind("maze", Maze)
    registry.define("maze", "own", {"layout": "../shared/own"})
"""


@pytest.fixture
def root(tmp_path):
    files = {
        "plugin/mazes.py": PLUGIN,
        "plugin/notes.txt": "private",
        "shared/own": "..",
        "pack/mod.toml": 'id = "demo"\nversion = "1.0"\napi = 1\nrequires = ["mazes"]',
        "pack/content/all.toml": '["mazes:maze".keep]\nlayout = "Keep.txt"',
        "pack/content/keep.txt": "#.#",
    }
    for name, text in files.items():
        (tmp_path / "here" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "here" / name).write_text(text)
    return (tmp_path / "here").resolve()


def selection(root):
    return Selection(plugins=(root / "plugin/mazes.py",), mods=(root / "pack",), no_mods=True)


def test_a_file_is_found_beside_the_toml_that_names_it(root):
    content = load_library(selection(root)).blueprint.content
    assert content["demo:keep"].layout == str(root / "pack/content/keep.txt")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("kep.txt", "There is no file 'kep.txt'. Did you mean 'content/keep.txt'?"),
        ("../../shared/own", "leaves the pack"),
        ("{root}/shared/own", "leaves the pack"),
        ("mazes:notes.txt", "There is no file"),
    ],
)
def test_a_pack_can_name_only_files_that_it_has(root, path, message):
    written = path.format(root=root.as_posix())
    (root / "pack/content/all.toml").write_text(f'["mazes:maze".keep]\nlayout = "{written}"')
    [fault] = load_library(selection(root)).faults
    assert message in fault.message and fault.line == 2


def test_a_replay_knows_a_file_by_what_it_holds_and_not_by_its_place(root):
    before = describe(load_library(selection(root)))
    moved = shutil.copytree(root, root.with_name("there"))
    assert not differences(before, describe(load_library(selection(moved))))
    (moved / "shared/own").write_text("##")
    (moved / "pack/content/keep.txt").write_text("###")
    told = " ".join(differences(before, describe(load_library(selection(moved)))))
    assert "shared/own" in told and "demo:keep" in told


def test_live_reload_watches_the_files(root):
    reloader = Reloader(selection(root), load_library(selection(root)))
    files = [root / "shared/own", root / "pack/content/keep.txt"]
    assert set(files) <= reloader.good.python.keys()
    watcher = Watcher(*reloader.places())
    try:
        for _ in range(100):
            files[0].write_text("#")
            if watcher._saved.wait(0.3):
                break
        assert watcher.saved()
    finally:
        watcher.close()
