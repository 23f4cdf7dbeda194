"""Sources, browsing and updates in the launcher, against a server on loopback."""

import time

import pygame

from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.library import open_mods

ICON = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="2"/></svg>'


def until(visitor, condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
        visitor.wait()
    raise AssertionError(visitor.read())


def settle(visitor):
    until(visitor, lambda: visitor.screen != "WaitingScene")


def versions():
    return {it.id: it.version for it in open_mods().overview().packs if it.enabled}


def test_a_source_is_pasted_searched_installed_from_and_removed(launch, site, home, monkeypatch):
    about = 'description = "Cold undead."\nicon = "a.svg"\nrequires = ["lib"]'
    site.put("frost", "1.0", about, {"a.svg": ICON})
    site.put("lib")
    site.publish()
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: f"{site.url}/x\n")
    visitor = launch()
    visitor.open("Mods")
    visitor.on("Sources", "enter")
    visitor.on("Add a source", "enter", "pad:dpad_left", "pad:dpad_left", "pad:a", "enter")
    settle(visitor)
    assert "404" in visitor.read()
    visitor.press("enter", "enter", "backspace", "enter")
    settle(visitor)
    assert visitor.labels == ["Search", "Frost", "Lib"]
    until(visitor, lambda: any(home.glob("indexes/*/*.svg")))
    visitor.on("Search", "enter")
    visitor.post(pygame.TEXTINPUT, text="undead")
    visitor.press("enter")
    assert visitor.labels == ["Search", "Frost"] and "Cold undead." in visitor.read()
    visitor.press("enter")
    settle(visitor)
    assert "Get lib 1.0" in visitor.read() and not versions()
    visitor.press("enter")
    settle(visitor)
    assert versions() == {"frost": "1.0", "lib": "1.0"} and "Installed" in visitor.read()
    assert "cannot be drawn" not in visitor.toasts
    visitor.press("escape", "down", "enter", "down", "enter")
    assert site.url not in visitor.labels and Sources(home).addresses == []


def test_updates_show_with_no_request_and_a_download_can_be_cancelled(launch, site, home):
    open_mods().install(site.put("frost"))
    site.put("frost", "2.0")
    Sources(home).add(site.publish())
    site.requests.clear()
    visitor = launch()
    visitor.open("Mods")
    assert "New: 2.0" in visitor.read() and site.requests == []

    def update():
        visitor.on("Updates", "enter")
        settle(visitor)
        assert "frost 2.0 in place of 1.0" in visitor.read()
        visitor.press("enter")

    site.answers["/frost-2.0.zip"] = site.drip
    update()
    until(visitor, lambda: "/frost-2.0.zip" in site.requests)
    assert "frost 2.0" in visitor.read()
    visitor.press("escape")
    settle(visitor)
    assert "Cancelled" in visitor.toasts and versions() == {"frost": "1.0"}
    site.answers.clear()
    update()
    settle(visitor)
    assert versions() == {"frost": "2.0"} and "New:" not in visitor.read()


def test_a_folder_is_indexed_and_a_pack_goes_back_to_an_older_version(launch, site):
    for version, lib in (("1.0", "<2"), ("2.0", ">=2")):
        site.put("frost", version, f'requires = {{ lib = "{lib}" }}')
        site.put("lib", version)
    (site.folder / "junk.zip").write_text("junk")
    visitor = launch()

    def do(label, text=""):
        visitor.on(label, "enter")
        if text:
            visitor.post(pygame.TEXTINPUT, text=text)
            visitor.press("enter")
        settle(visitor)

    visitor.open("Mods")
    assert visitor.labels.index("Sources") < visitor.labels.index("Mod packs")
    do("Sources")
    do("Index a folder", str(site.folder))
    assert "junk.zip" in visitor.read()
    do("OK")
    do("Add a source", str(site.folder))
    do("Frost")
    for row, version in (("Install", "2.0"), ("1.0", "1.0"), ("Update", "2.0")):
        do(row)
        do(visitor.labels[-1])
        assert versions() == {"frost": version, "lib": version}
