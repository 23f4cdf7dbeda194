import os
import subprocess
import sys
import tomllib
import zipfile

import pytest


def install(project, site):
    """What `pip install` leaves behind, by the project's own pyproject.toml, with no network."""
    settings = tomllib.loads((project / "pyproject.toml").read_text())
    ((name, module),) = settings["project"]["entry-points"]["prismcade"].items()
    (site / module).mkdir(parents=True)
    for pattern in ["*.py", *settings["tool"]["setuptools"]["package-data"]["*"]]:
        for file in (project / module).glob(pattern):
            (site / module / file.name).write_bytes(file.read_bytes())
    info = site / f"{module}-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {settings['project']['name']}\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[prismcade]\n{name} = {module}\n")


def test_new_plugins_install_pass_their_tests_and_fight(cli, cli_process, tmp_path):
    site = tmp_path / "site"
    for name, kind in (("Frost Giant", "boss"), ("prismcade-wasp", "enemy")):
        assert cli("plugin", "new", tmp_path / name, "--kind", kind).status == 0
        install(tmp_path / name, site)
    path = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))

    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "Frost Giant/tests", "prismcade-wasp/tests"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "5 passed" in tests.stdout, tests.stdout

    boss = ("--spawn", "frost_giant:frost_giant")
    run = cli_process("sim", "geowar", *boss, "--seconds", 3, "--json", PYTHONPATH=path)
    assert run.status == 0
    assert run.json["spawned"]["frost_giant:frost_giant_ember"] >= 5


def test_new_check_pack_install_and_sim_work_in_a_row(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("mod", "new", "ember").status == 0

    checked = cli("mod", "check", "ember", "--seconds", 2, "--sheet", "sheet.png", "--json")
    assert (checked.status, checked.json["errors"], checked.json["warnings"]) == (0, [], [])
    played = {row["id"]: row for row in checked.json["played"]}
    assert played["ember:overseer"]["stages"] == ["phase 1", "phase 2", "death"]
    assert played["ember:overseer"]["ms_per_tick"] > 0
    assert (tmp_path / "sheet.png").read_bytes().startswith(b"\x89PNG")

    assert cli("mod", "pack", "ember").status == 0
    assert cli("mod", "install", "ember-0.1.0.zip").status == 0
    run = cli("sim", "geowar", "--spawn", "ember:overseer", "--seconds", 2, "--json")
    assert run.status == 0
    assert run.json["spawned"]["ember:spark"] == 3


@pytest.mark.parametrize(
    ("folder", "id"), [("Forêt noire", "foret_noire"), ("2049", "my_2049"), ("雪", "my_content")]
)
def test_any_folder_name_gives_a_valid_id(cli, tmp_path, folder, id):
    assert cli("mod", "new", tmp_path / folder).status == 0
    listed = cli("list", "--mod", tmp_path / folder, "--kind", "boss", "--json")
    assert listed.status == 0
    assert f"{id}:overseer" in [it["id"] for it in listed.json]


@pytest.mark.parametrize("command", ["mod", "plugin"])
def test_nothing_is_overwritten_and_no_game_is_shadowed(cli, tmp_path, command):
    (tmp_path / "README.md").write_text("mine")
    for folder, reason in (("", "not empty"), ("README.md", "is a file"), ("neo", "taken")):
        refused = cli(command, "new", tmp_path / folder)
        assert refused.status == 1 and reason in refused.err
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("README.md", "mine")]


def test_a_fresh_repository_counts_as_empty(cli, tmp_path):
    (tmp_path / "wasp" / ".git").mkdir(parents=True)
    assert cli("plugin", "new", tmp_path / "wasp").status == 0


def test_a_zip_depends_only_on_the_files_names_and_bytes(cli, make_pack, monkeypatch):
    pack = make_pack("[enemy.a]", main="print(1)")
    monkeypatch.chdir(pack.root)
    assert cli("mod", "pack", ".").status == 0
    first = (pack.root.parent / "demo-1.0.zip").read_bytes()

    os.utime(pack.root / "main.lua", (1e9, 1e9))
    (pack.root / "main.lua").chmod(0o600)
    pack.write(".git/config", "junk")
    for _ in range(2):
        assert cli("mod", "pack", ".", "-o", "inside.zip").status == 0
        assert (pack.root / "inside.zip").read_bytes() == first
    with zipfile.ZipFile(pack.root / "inside.zip") as archive:
        assert archive.namelist() == ["content/all.toml", "main.lua", "mod.toml"]


def test_a_broken_pack_is_not_zipped(cli, make_pack, tmp_path):
    refused = cli("mod", "pack", make_pack("[enemy.a]\nhelth = 3").root, "-o", tmp_path / "a.zip")
    assert refused.status == 1 and "Did you mean 'health'?" in refused.err
    assert not (tmp_path / "a.zip").exists()
