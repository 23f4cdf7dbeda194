"""What `export` does round the build, which a stand-in takes the place of."""

import importlib.util
import io
import os
import signal
import tempfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from prismcade.core.errors import UserError
from prismcade.core.modding.plugins import ROOT
from prismcade.core.tools.export import build, collect, contents, destination, icon, spec


@pytest.fixture
def export(cli, tmp_path, monkeypatch):
    def freeze(work, name, modules):
        (folder := work / "dist" / name / "_internal").mkdir(parents=True)
        (folder / f"build-{len(builds)}").touch()
        (folder.parent / name).touch()
        builds.append(work)
        return folder.parent

    builds = []
    monkeypatch.setattr(build, "freeze", freeze)
    monkeypatch.setattr(build, "try_out", lambda *_: None)
    monkeypatch.setattr(build.licences, "write", lambda *_: [])
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    yield lambda *words: cli("export", *words or ["runner"], "--out", tmp_path / "out")
    assert not any((tmp_path / "temp").iterdir())


def tree(folder):
    return {it.relative_to(folder): it.is_file() and it.read_bytes() for it in folder.rglob("*")}


def test_again_replaces_the_export_and_keeps_what_was_added(export, tmp_path):
    assert export().status == 0
    folder = tmp_path / "out" / "runner"
    (folder / "notes.txt").write_text("mine")
    assert export().status == 0
    assert [it.name for it in folder.glob("_internal/build-*")] == ["build-1"]
    assert (folder / "notes.txt").read_text() == "mine"
    assert sorted(it.name for it in folder.parent.iterdir()) == ["runner", "runner.zip"]
    with zipfile.ZipFile(folder.with_suffix(".zip")) as archive:
        names = archive.namelist()
    assert "runner/_internal/build-1" in names and "runner/notes.txt" not in names


@pytest.mark.parametrize("name", ["out", "out/runner", "out/runner/game.py", "out/runner.zip"])
def test_what_no_export_made_is_left_alone(export, tmp_path, name):
    (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_text("mine")
    refused = export()
    assert refused.status == 1 and str(tmp_path / "out") in refused.err
    assert file.read_text() == "mine" and "1/5" not in refused.err


@pytest.mark.parametrize("trouble", ["fails", "ctrl_c", "ended", "zip_is_held"])
def test_trouble_leaves_the_earlier_export_as_it_was(export, tmp_path, monkeypatch, trouble):
    assert export().status == 0
    before = tree(tmp_path / "out")

    def try_out(*_):
        if trouble == "fails":
            raise UserError("It fails.")
        if trouble != "zip_is_held":
            signal.raise_signal(signal.SIGINT if trouble == "ctrl_c" else signal.SIGTERM)

    def move(path, to):
        if to.suffix == ".zip":
            raise PermissionError(13, "Held")
        path.replace(to)

    monkeypatch.setattr(build, "try_out", try_out)
    monkeypatch.setattr(destination, "move", move)
    assert export().status == (130 if trouble in ("ctrl_c", "ended") else 1)
    assert tree(tmp_path / "out") == before


def test_bad_input_is_named_before_anything_is_built(export, make_pack, wrecker, tmp_path):
    broken = make_pack("[enemy.imp]\nhelth = 3").root
    (tmp_path / "bad.png").write_text("no picture")
    for words, said in (
        (["noe"], "Did you mean 'neo'"),
        (["neo", "--mod", broken], "helth"),
        (["neo", "--icon", wrecker], "PNG or SVG"),
        (["neo", "--icon", tmp_path / "bad.png"], "bad.png"),
    ):
        refused = export(*words)
        assert refused.status and said in refused.err and "2/5" not in refused.err
    assert not (tmp_path / "out").exists()


def test_it_is_not_put_inside_what_it_is_made_of(cli, make_pack):
    pack = make_pack().root
    assert "goes into the program" in cli("export", "--mod", pack, "--out", pack / "dist").err


def test_without_the_extra_it_says_what_to_install(export, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda it: it != "PyInstaller" and find(it))
    refused = export()
    assert refused.status == 1 and "prismcade[export]" in refused.err
    assert refused.err.strip().endswith("-m pip install pyinstaller")


def test_the_icon_is_the_first_character_or_a_file_and_windows_can_read_it(wrecker, dot, tmp_path):
    chosen = contents.choose("wrecker", [wrecker], ())
    (tmp_path / "dot.svg").write_text(dot)
    for file, reddish in ((None, False), (tmp_path / "dot.svg", True)):
        picture = Image.open(io.BytesIO(icon.as_ico(icon.draw_icon(chosen, file))))
        assert {(16, 16), (256, 256)} <= picture.info["sizes"]
        red, _, blue, opacity = picture.getpixel((128, 128))
        assert opacity == 255 and max(red, blue) > 200 and (red > blue) == reddish


def test_what_only_a_plugin_imports_is_found_and_never_excluded(tmp_path):
    code = "def f():\n    from xml.dom import minidom\n    import sqlite3, nowhere, own.part\n"
    (file := tmp_path / "game.py").write_text(code + "    importlib.import_module('sched')\n")
    modules = collect.foreign_modules([file], ["own"])
    assert modules == {"xml.dom", "xml.dom.minidom", "sqlite3", "sched"}
    assert {"sqlite3", "PIL", "pytest", "readline"} <= {*spec.excluded(["sched"])}
    assert not {"sqlite3", "PIL"} & {*spec.excluded(["sqlite3", "PIL.Image"])}


def test_the_entry_point_leads_to_the_hook_which_takes_the_package_and_no_more():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    module, function = project["project"]["entry-points"]["pyinstaller40"]["hook-dirs"].split(":")
    [folder] = getattr(importlib.import_module(module), function)()
    assert os.path.isfile(f"{folder}/hook-prismcade.py")  # noqa: PTH113
    folders = {it.relative_to(ROOT).parts[0] for it in collect.package_files() if it.parent != ROOT}
    assert folders == {it.partition(".")[2] for it in project["tool"]["setuptools"]["packages"][1:]}
