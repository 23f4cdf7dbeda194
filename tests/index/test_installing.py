"""Sources, searching, installing and updating, on the command line."""

import io
import json
import sys

import pytest

from prismcade.core.modding.library import open_mods

ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="2"/></svg>'


def installed():
    packs = [it for it in open_mods().overview().packs if it.place == "installed"]
    assert not any(it.errors for it in packs)
    return {it.id: it.version + ("" if it.enabled else " off") for it in packs}


@pytest.mark.parametrize("served", [True, False])
def test_a_pack_is_found_and_installed_with_what_it_requires(ok, site, served):
    about = 'description = "Cold undead."\nicon = "Icon.svg"\n'
    about += 'requires = { lib = "<2", prismcade = "*" }'
    site.put("frost", "1.0", about, {"assets/icon.svg": ICON}, "my packs/frost #1 é.zip")
    for version in ("1.9", "1.10", "2.0", "1.11b1"):
        site.put("lib", version)
    assert "Packs: 2. Zips: 5." in ok("index", site.folder).out
    first = (site.folder / "index.json").read_bytes()
    ok("index", site.folder)
    assert (site.folder / "index.json").read_bytes() == first
    assert (site.folder / json.loads(first)["packs"][0]["icon"]["path"]).read_text() == ICON
    address = site.url if served else str(site.folder)
    ok("source", "add", f"{address}/index.json")
    assert "already" in ok("source", "add", f"{address}/").out
    assert [it["id"] for it in ok("search", "UNDEAD", "--json").json] == ["frost"]
    assert "Fetching lib 1.10" in ok("install", "frost").err
    assert installed() == {"frost": "1.0", "lib": "1.10"}
    assert {it.source for it in open_mods().overview().packs if it.enabled} == {address}
    assert "installed already" in ok("install", "frost").out
    ok("source", "remove", address)
    assert ok("source", "list", "--json").json == [] and len(installed()) == 2


def test_there_is_no_default_source_and_nothing_is_fetched_unasked(ok, refused, site, monkeypatch):
    assert "no sources" in ok("search").out and "no sources" in refused("install", "frost")
    path = site.put("frost", name="frost")
    site.put("frost", "2.0")
    ok("source", "add", site.publish())
    site.requests.clear()
    monkeypatch.chdir(path.parent)
    for command in (["list"], ["source", "list"], ["install", "frost"]):
        ok(*command)
    for missing in ("./thaw", "thaw.zip"):
        assert "no such file" in refused("install", missing)
    assert site.requests == [] and installed() == {"frost": "1.0"}


def test_a_range_picks_the_version_also_an_older_one(ok, refused, site):
    for version in ("1.0", "1.2", "2.0", "3.0b1"):
        site.put("frost", version)
    ok("source", "add", site.publish())
    for wish, version in {"": "2.0", ">=1.1,<2": "1.2", "@1.0": "1.0", " 3.0b1": "3.0b1"}.items():
        ok("install", f"frost{wish}")
        assert installed() == {"frost": version}
    assert "on offer: 2.0, 1.2, 1.0, 3.0b1" in refused("install", "frost>4")
    assert "Expected a range" in refused("install", "frost>>")
    assert "Did you mean 'frost'" in refused("install", "forst")


def test_what_is_enabled_stays_and_an_impossible_set_says_who_wants_what(ok, refused, site):
    site.put("old", "1.0", 'requires = { lib = "<2" }')
    site.put("lib", "1.0")
    ok("source", "add", site.publish())
    ok("install", "old")
    site.put("lib", "1.5")
    site.put("lib", "2.0")
    site.put("easy", "1.0", 'requires = { lib = "*" }')
    site.put("easy", "2.0", 'requires = { lib = ">=2" }')
    site.put("rival", "1.0", 'conflicts = ["old"]')
    site.put("loop", "1.0", 'requires = ["pool"]')
    site.put("pool", "1.0", 'requires = ["loop"]')
    site.publish(lambda packs: packs.append(packs[0] | {"version": "9.0", "api": 2}))
    ok("install", "easy")
    assert installed() == {"old": "1.0", "lib": "1.0", "easy": "1.0"}
    said = refused("install", "easy==2.0")
    assert "easy 2.0 requires lib >=2" in said and "old 1.0 requires lib <2" in said
    assert "rival 1.0 conflicts with old" in refused("install", "rival")
    assert "newer Prismcade is needed for easy 9.0" in refused("install", "easy>2")
    assert "in a loop" in refused("install", "loop")
    assert "lib 1.5" in ok("update", "--check").out and installed()["lib"] == "1.0"
    said = ok("update").out
    assert "lib 2.0 is held back" in said and "old 1.0 requires lib <2" in said
    assert installed() == {"old": "1.0", "lib": "1.5", "easy": "1.0"}
    site.put("old", "2.0", 'requires = { lib = "*" }')
    site.publish()
    ok("update", "lib")
    assert installed() == {"old": "2.0", "lib": "2.0", "easy": "1.0"}


def test_a_pack_goes_back_only_for_one_that_requires_it(ok, refused, site):
    site.put("lib", "1.0")
    site.put("lib", "2.0")
    site.put("rival", "1.0", 'conflicts = { lib = ">=2" }')
    site.put("old", "1.0", 'requires = { lib = "<2" }')
    ok("source", "add", site.publish())
    ok("install", "lib")
    refused("install", "rival")
    ok("install", "old")
    assert installed() == {"lib": "1.0", "old": "1.0"}


def test_a_pack_that_is_waiting_gets_a_version_that_suits_it(ok, site):
    ok("install", site.put("old", "1.0", 'requires = { lib = "<2" }'))
    site.put("lib", "1.0")
    site.put("lib", "2.0")
    ok("source", "add", site.publish())
    ok("install", "lib")
    assert installed() == {"old": "1.0", "lib": "1.0"}


def test_an_update_keeps_settings_and_what_is_off(ok, site):
    site.put("frost", "1.0", "settings.cold = 1")
    ok("source", "add", site.publish())
    ok("install", "frost")
    ok("settings", "frost", "cold=5")
    ok("disable", "frost")
    site.put("frost", "1.1", 'settings.cold = 1\nrequires = ["lib"]')
    site.put("frost", "2.0rc1")
    site.put("lib")
    site.publish()
    ok("update")
    assert installed() == {"frost": "1.1 off", "lib": "1.0 off"}
    assert open_mods().settings("frost")["cold"][1] == 5
    assert "up to date" in ok("update").out
    ok("install", "frost")
    assert installed() == {"frost": "1.1", "lib": "1.0"}


def test_a_pack_keeps_to_the_source_that_it_came_from(ok, cli, refused, make_site):
    first, second = make_site(), make_site()
    first.put("frost", "1.0")
    second.put("frost", "5.0")
    second.put("thaw")
    for site in (first, second):
        ok("source", "add", site.publish())
    ok("install", "frost")
    assert "up to date" in ok("update").out and installed() == {"frost": "1.0"}
    assert f"came from {first.url}" in refused("install", "frost>1")
    (first.folder / "index.json").unlink()
    assert "404" in refused("update")
    assert "404" in ok("install", "thaw").err
    ok("install", "frost", "--source", second.url)
    assert installed()["frost"] == "5.0"


def test_a_pack_from_a_file_is_updated_only_by_a_source_that_lists_that_file(ok, make_site):
    site, other = make_site(), make_site()
    ok("install", site.put("frost"))
    ok("install", other.put("mine"))
    site.put("frost", "2.0")
    site.put("mine", "2.0")
    ok("source", "add", site.publish())
    assert "mine came from elsewhere" in ok("update").out
    assert installed() == {"frost": "2.0", "mine": "1.0"}
    ok("update", "mine")
    assert installed()["mine"] == "2.0"


def test_a_terminal_is_asked_before_more_than_the_named_pack_comes(ok, refused, site, monkeypatch):
    site.put("frost", "1.0", 'requires = ["lib"]')
    site.put("lib")
    ok("source", "add", site.publish())
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)
    monkeypatch.setattr(sys, "stdin", keys := io.StringIO("n\n\n"))
    keys.isatty = lambda: True
    assert "Go ahead?" in refused("install", "frost")
    assert not any(it.endswith(".zip") for it in site.requests)
    ok("install", "frost")
    assert len(installed()) == 2


def test_zips_that_cannot_be_listed_are_named_and_the_rest_are_listed(cli, site):
    assert "no pack's zip" in cli("mod", "index", site.folder).err
    site.put("frost")
    site.put("frost", "1.0.0", 'name = "Other"', name="twin.zip")
    site.put("snake", files={"run.py": ""})
    site.put("blind", manifest='icon = "../icon.png"')
    site.put("smudge", manifest='icon = "a.png"', files={"a.png": "no picture"})
    (site.folder / "notes.zip").write_text("no zip")
    outcome = cli("mod", "index", site.folder)
    assert outcome.status == 1 and "Packs: 2" in outcome.out
    for words in (
        "new version",
        "holds Python",
        "leaves the pack",
        "without its icon",
        "not a zip",
    ):
        assert words in outcome.err


def test_the_list_of_sources_outlives_damage_and_a_newer_one_is_left_alone(ok, refused, site, home):
    site.put("frost")
    ok("source", "add", site.publish())
    (home / "sources.toml").write_text("sources = [")
    listed = ok("source", "list")
    assert site.url in listed.out and "recovered" in listed.err
    (home / "sources.toml").write_text("format = 2")
    assert "newer Prismcade" in refused("source", "add", site.url)
