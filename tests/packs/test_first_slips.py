"""What a first-time author gets wrong is refused, with the way to put it right."""

import pytest

from prismcade.core.content.paths import find_file
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.pack import read_pack


def test_a_setting_takes_fractions_only_if_it_is_declared_with_one(pack):
    declared = """
        [settings]
        count = { default = 3, min = 1, max = 6 }
        bare = 3
        point = { default = 3.0 }
        stepped = { default = 3, step = 0.5 }
        bounded = { default = 3, min = 0.5 }
    """
    settings = read_pack(pack(more=declared)).manifest.settings
    for name in ("count", "bare"):
        assert settings[name].clean("2.0") == 2
        with pytest.raises(UserError, match="Expected a whole number"):
            settings[name].clean("2.5")
    assert [settings[name].clean("2.5") for name in ("point", "stepped", "bounded")] == [2.5] * 3
    with pytest.raises(UserError, match=r"from 1 to 6, but got 9\.$"):
        settings["count"].clean("9")


def test_lua_that_does_not_compile_leaves_the_old_version(cli, ok, files, folder, zipped, listed):
    ok("mod", "install", folder(files()))
    refused = cli("mod", "install", zipped(files(version='"2"') | {"main.lua": "\nif 1 != 2"}))
    assert refused.status == 1 and "main.lua:2: " in refused.err and "~=" in refused.err
    assert "pack.zip" in refused.err and listed()["frost"]["version"] == "1.0.0"


def test_only_a_file_that_could_serve_is_suggested(folder):
    root = folder({"assets/boss.svg": "", "boss.lua.txt": ""})
    for name, ending in {
        "boss.lua": "Take .txt off the name of 'boss.lua.txt'.",
        "boss.png": "Did you mean 'assets/boss.svg'?",
        "boss.ogg": "There is no file 'boss.ogg'.",
    }.items():
        with pytest.raises(UserError) as error:
            find_file(root, name)
        assert str(error.value).endswith(ending)


def test_a_plugin_given_as_a_pack_is_pointed_to_its_flag(folder):
    root = folder({"pyproject.toml": "", "magpie.py": ""})
    for path in (root, root / "magpie.py"):
        with pytest.raises(UserError, match="--plugin"):
            read_pack(path)


def test_installed_plugins_are_listed(ok, folder, monkeypatch):
    root = folder(
        {
            "listed_fine.py": "",
            "listed_broken.py": "1 / 0",
            "listed-1.dist-info/METADATA": "Name: listed\nVersion: 1.2\n",
            "listed-1.dist-info/entry_points.txt": (
                "[prismcade]\nfine = listed_fine\nbroken = listed_broken\n"
            ),
        }
    )
    monkeypatch.syspath_prepend(root)
    listing = ok("mod", "list")
    assert "broken not loaded plugin fine 1.2 on plugin" in " ".join(listing.out.split())
    assert "ZeroDivisionError" in listing.err
    ok("mod", "disable", "fine")
    assert "fine off plugin" in " ".join(ok("mod", "list").out.split())
