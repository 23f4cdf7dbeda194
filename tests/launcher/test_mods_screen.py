import shutil
from pathlib import Path

import pygame

from prismcade.core.modding.library import load_library, open_mods

SETTINGS = """
[settings.health]
default = 10
min = 5
max = 20
[settings.count]
default = 1
min = 0
[settings.loud]
default = false
[settings.style]
default = "a"
choices = ["a", "b"]
[settings.motto]
default = "go"
"""


def zombie_health():
    return load_library().blueprint.content["geowar:zombie"].health


def test_a_dropped_zip_is_installed_switched_and_removed(launch, pack, tmp_path):
    folder = pack("tough", '[patch."geowar:zombie"]\nhealth = 777')
    visitor = launch()
    visitor.drop(shutil.make_archive(tmp_path / "tough", "zip", folder))
    assert "Installed tough" in visitor.toasts
    assert visitor.home.preview.session.run.blueprint.content["geowar:zombie"].health == 777
    visitor.open("Mods")
    visitor.on("Tough", "left")
    assert zombie_health() != 777
    visitor.press("enter")
    visitor.on("Remove", "enter", "down", "enter")
    assert visitor.screen == "ModsPage" and "Tough" not in visitor.labels


def test_a_gamepad_finds_and_installs_a_pack(launch, pack, tmp_path, monkeypatch):
    pack("found")
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    visitor = launch()
    visitor.open("Mods")
    for label in ("Install a pack", "packs", "found"):
        visitor.on(label, "pad:a")
    assert "Found" in visitor.labels


def test_errors_are_given_in_plain_words_with_their_place(launch, pack, home):
    folder = pack("typo", "[enemy.yeti]\nhelth = 9")
    shutil.copytree(folder, home / "mods" / "typo")
    open_mods().enable("typo")
    visitor = launch()
    assert "1 failed" in visitor.read()
    visitor.drop(folder)
    assert "Did you mean 'health'?" in visitor.read() and "all.toml, line 2" in visitor.read()
    visitor.press("enter")
    visitor.open("Mods")
    visitor.on("Typo")
    assert "1 error" in visitor.read() and "Did you mean 'health'?" in visitor.read()


def test_one_piece_is_switched_off_for_good_and_what_goes_with_it_is_named(launch):
    visitor = launch()
    visitor.open("Mods")
    visitor.on("Geo War", "enter")
    visitor.on("Sword", "enter")
    assert "geowar:knight" in visitor.read()
    assert "geowar:sword" in load_library().blueprint.off
    visitor.press("enter")
    assert load_library().blueprint.off == {}


def test_every_type_of_pack_setting_can_be_changed(launch, pack):
    open_mods().install(
        pack("tuned", '[patch."geowar:zombie"]\nhealth.set = {setting = "health"}', SETTINGS)
    )
    visitor = launch()
    visitor.open("Mods")
    visitor.on("Tuned", "enter")
    visitor.on("Health", "right", "right")
    visitor.on("Count", "left", "left")
    visitor.on("Loud", "enter")
    visitor.on("Style", "right")
    visitor.on("Motto", "enter", "backspace")
    visitor.post(pygame.TEXTINPUT, text="é")
    visitor.press("pad:dpad_down", "pad:a", "pad:dpad_up", "pad:a", "escape")
    values = {name: value for name, (_, value) in open_mods().settings("tuned").items()}
    assert values == {"health": 12, "count": 0, "loud": True, "style": "b", "motto": "géL"}
    assert zombie_health() == 12


def test_the_player_picks_a_conflicts_winner(launch, pack):
    for id, health in (("hard", 90), ("soft", 9)):
        open_mods().install(pack(id, f'[patch."geowar:zombie"]\nhealth = {health}'))
    visitor = launch()
    visitor.open("Mods")
    visitor.on("Zombie: health")
    assert "9 (wins)" in visitor.read()
    visitor.press("right")
    assert "90 (wins)" in visitor.read() and zombie_health() == 90


def test_the_browser_offers_the_other_drives_at_the_top_of_one(launch, pack, tmp_path, monkeypatch):
    top, stick = Path(tmp_path.anchor), pack("found").parent
    monkeypatch.setattr("prismcade.core.shell.desktop.drives", lambda: [top, stick])
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: top)
    visitor = launch()
    visitor.open("Mods")
    for label in ("Install a pack", str(stick), "found"):
        visitor.on(label, "enter")
    assert "Installed found" in visitor.toasts


def test_runs_keep_a_packs_saved_data_and_its_page_resets_it(launch, pack, home):
    folder = pack("bank", manifest='name = "Bank"')
    (folder / "main.lua").write_text("game.saved.runs = (game.saved.runs or 0) + 1")
    visitor = launch()
    visitor.drop(folder)
    assert visitor.home.preview.session and not (home / "saved").exists()
    visitor.arcade.play(visitor.arcade.library.blueprint.content["runner:mix"])
    visitor.scene.restart()
    visitor.scene.session.run.stop()
    visitor.wait()
    visitor.saves.saved.reset("bank")
    visitor.app.pop()
    assert visitor.saves.saved.read("bank") == {}, "a run that has ended is merged only once"
    visitor.arcade.play(visitor.arcade.library.blueprint.content["runner:mix"])
    visitor.scene.restart()
    visitor.app.pop()
    visitor.open("Mods")
    visitor.on("Bank", "enter")
    visitor.on("Reset saved data")
    assert "runs 2" in visitor.read()
    visitor.press("enter", "down", "enter")
    assert "Reset saved data" not in visitor.labels and visitor.saves.saved.read("bank") == {}
