"""`--plugin` with folders, and what a replay knows of a plugin's files."""

import runpy
import sys

import pytest

from prismcade.core.tools import showcase


@pytest.fixture
def project(cli, tmp_path):
    assert cli("plugin", "new", tmp_path / "Gem Rush", "--kind", "game").status == 0
    yield tmp_path / "Gem Rush"
    for name in [it for it in sys.modules if it.startswith("prismcade_gem_rush")]:
        del sys.modules[name]


def test_a_new_game_passes_its_own_tests(project):
    tests = runpy.run_path(str(project / "tests/test_gem_rush.py"))
    assert len([it() for name, it in tests.items() if name.startswith("test_")]) == 3


@pytest.mark.parametrize("part", ["", "prismcade_gem_rush", "prismcade_gem_rush/__init__.py"])
def test_a_package_loads_as_if_it_were_installed(cli, project, part):
    with (project / "prismcade_gem_rush/__init__.py").open("a") as file:
        file.write("from prismcade_gem_rush.rules import dash\n")
    played = cli("sim", "gem_rush", "--plugin", project / part, "--seconds", 0.1)
    assert (played.status, played.err) == (0, "")


def test_a_package_needs_no_project(cli, project, tmp_path):
    package = (project / "prismcade_gem_rush").rename(tmp_path / "prismcade_gem_rush")
    assert "gem_rush:gems" in cli("list", "--kind", "mode", "--plugin", package).out


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("notes.txt", "", "has no __init__.py"),
        ("mod.toml", "", "Load it with --mod"),
        ("pyproject.toml", "project = 3", "has no __init__.py"),
        ("pyproject.toml", "[project", "pyproject.toml"),
        ("pyproject.toml", "project.entry-points.prismcade.a = 'b'", "names 'b'"),
    ],
)
def test_a_folder_that_is_no_plugin_is_refused(cli, tmp_path, file, text, words):
    (tmp_path / file).write_text(text)
    refused = cli("list", "--plugin", tmp_path)
    assert refused.status == 2 and words in refused.err


def test_the_launcher_takes_a_plugin(cli, project, monkeypatch):
    monkeypatch.setattr("prismcade.core.commands.launch.has_display", lambda: False)
    monkeypatch.setattr(showcase, "SECONDS", 0.1)
    assert "gem_rush:gems" in cli("--plugin", project).out
    assert "after the command" in cli("--plugin", project, "list").err


def differences(cli, plugin, replay, change):
    assert cli("sim", "neo", "--plugin", plugin, "--seconds", 0.1, "--record", replay).status == 0
    change()
    told = cli("replay", replay, "--verify", "--plugin", plugin).out
    return [line for line in told.splitlines() if line.startswith("Differs")]


def test_a_replay_names_a_packages_changed_data(cli, project):
    package = project / "prismcade_gem_rush"
    (package / "data").mkdir()
    for name in ("data/waves.csv", "old.txt", "same.txt"):
        (package / name).write_bytes(b"1\n")

    def change():
        (package / "data/waves.csv").write_text("2")
        (package / "same.txt").write_bytes(b"1\r\n")
        (package / "old.txt").rename(package / "young.txt")

    [told] = differences(cli, project, package / "a.replay", change)
    assert told.endswith("files now: data/waves.csv, old.txt (gone), young.txt (new).")


def test_beside_a_lone_file_only_what_it_names_counts(cli, tmp_path):
    (tmp_path / "lone.py").write_text(
        "from pathlib import Path\n"
        "Path(__file__).with_name('levels.json'), Path(__file__).with_suffix('.csv')"
    )

    def write(text):
        for name in ("levels.json", "lone.csv", "diary.txt"):
            (tmp_path / name).write_text(text)

    write("1")
    [told] = differences(cli, tmp_path / "lone.py", tmp_path / "a.replay", lambda: write("2"))
    assert told == "Differs: The plugin lone has different files now: levels.json, lone.csv."
