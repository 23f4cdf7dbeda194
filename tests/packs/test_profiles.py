import shutil
import tomllib
from pathlib import Path

import pytest

from prismcade.core.errors import UserError
from prismcade.core.modding.packs.state import State
from prismcade.core.modding.profiles.manager import Profiles

SAMPLES = Path(__file__).parents[1] / "storage" / "samples"
FORMAT_1 = SAMPLES / "mods_1" / "mods.toml"
SIZE = "[settings.size]\ndefault = 1\nmin = 1\nmax = 5"


def versions(mods):
    return {it.name: it.packs for it in Profiles(mods).summaries()}


def folders(home):
    return sorted(path.name for path in home.glob("mods/*@*"))


@pytest.fixture
def two(player, pack):
    """Two profiles with a version each of one pack. `next` is in use."""
    mods = player()
    mods.install(pack())
    Profiles(mods).new("next", use=True)
    mods.install(pack(version='"2.0.0"'))
    return mods


def test_the_released_file_becomes_the_first_profile(ok, pack, home):
    shutil.copy(FORMAT_1, home)
    for id, health in (("easy", 5), ("hard", 500), ("spare", 1)):
        files = pack(id, f'[patch."geowar:zombie"]\nhealth = {health}', SIZE)
        shutil.copytree(files, home / "mods" / f"{id}@1")
    ok("profile", "new", "Plain")
    first, plain = ok("profile", "list", "--json").json
    assert plain == {"name": "Plain", "active": False, "packs": {}}
    assert (first["name"], first["active"]) == ("default", True)
    assert list(first["packs"]) == ["easy", "glass_cannon", "hard"]
    ok("profile", "use", "plain")
    assert (State(home).table(), len(folders(home))) == ({"packs": {}, "winners": {}, "off": []}, 3)
    ids = {it["id"] for it in ok("list", "--json").json}
    assert "geowar:bat" in ids and not any(id.startswith("glass_cannon") for id in ids)
    ok("profile", "use", "default")
    assert ok("show", "geowar:zombie", "--json").json["data"]["health"] == 5
    # An older Prismcade reads the same keys, and writes only while it can sweep nothing away.
    old, now = (tomllib.loads(it.read_text()) for it in (FORMAT_1, home / "mods.toml"))
    assert {key: now[key] for key in old} == old | {"format": 2}
    ok("profile", "remove", "plain")
    assert tomllib.loads((home / "mods.toml").read_text()).items() >= old.items()


def test_each_profile_keeps_its_version_until_none_uses_it(two):
    profiles = Profiles(two)
    profiles.new("twin", copy_of="next")
    two.remove("frost")
    assert versions(two) == {"default": {"frost": "1.0.0"}, "next": {}, "twin": {"frost": "2.0.0"}}
    with pytest.raises(UserError, match="only in other profiles: default, twin"):
        two.remove("frost")
    two.enable("frost")
    profiles.remove("twin")
    assert versions(two) == {"default": {"frost": "1.0.0"}, "next": {"frost": "2.0.0"}}
    assert "only it used: frost" in profiles.remove("default").done[1]
    assert folders(two.home) == ["frost@2"]


@pytest.mark.parametrize("lost", [["mods.toml"], ["mods.toml", "mods.toml.bak"]])
def test_a_damaged_file_loses_no_version(two, lost):
    for name in lost:
        (two.home / name).write_text("[profiles]\nx = 3")
    Profiles(two).new("more")
    old, new = ("default", "next") if len(lost) == 1 else ("recovered-1", "default")
    assert versions(two) == {old: {"frost": "1.0.0"}, new: {"frost": "2.0.0"}, "more": {}}


def test_a_bad_name_changes_nothing(two):
    profiles, before = Profiles(two), (two.home / "mods.toml").read_text()
    for change, name, cause in (
        (profiles.new, " NEXT ", "called next already"),
        (profiles.new, "../up", "cannot start with a dot"),
        (profiles.new, "a\u200bb", "do not show"),
        (profiles.new, " ", "from 1 to 40"),
        (profiles.new, "x" * 41, "from 1 to 40"),
        (profiles.use, "nxt", "Did you mean 'next'"),
        (profiles.remove, "next", "is in use"),
    ):
        with pytest.raises(UserError, match=cause):
            change(name)
    assert (two.home / "mods.toml").read_text() == before
    assert profiles.new("Пятница 週末").id == "Пятница 週末"


def test_saved_data_and_scores_outlive_profiles(ok, player, folder, files, home):
    def stored():
        paths = (home / "scores.toml", *home.glob("saved/*.json"))
        return {it.name: it.read_bytes() for it in paths}

    shutil.copy(SAMPLES / "format_1" / "scores.toml", home)
    profiles = Profiles(mods := player(home))
    profiles.new("modded", use=True)
    mods.install(folder(files() | {"main.lua": "game.saved.visits = 1"}))
    ok("sim", "geowar", "--seconds", "0.1", "--saved")
    before = stored()
    profiles.use("default")
    profiles.remove("modded")
    assert "data.frost.json" in before and stored() == before and not folders(home)


def test_what_a_pack_requires_comes_from_the_profile_whose_version_fits(two, pack):
    two.install(addon := pack("addon", "", 'requires = { frost = "<2" }'))
    for name, get in (("a", lambda: two.enable("addon")), ("b", lambda: two.install(addon))):
        Profiles(two).new(name, use=True)
        assert not get().warnings
        assert versions(two)[name] == {"addon": "1.0.0", "frost": "1.0.0"}
