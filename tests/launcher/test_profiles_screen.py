import platformdirs
import pygame

from prismcade.core.modding.library import open_mods
from prismcade.core.modding.packs.state import State

PATCH = '[patch."geowar:zombie"]\nhealth = 5'


def finish(visitor):
    """Wait for the work behind a progress bar."""
    visitor.scene.thread.join()
    visitor.wait()


def test_a_gamepad_makes_exports_removes_and_imports_a_profile(
    launch, pack, home, tmp_path, monkeypatch
):
    monkeypatch.setattr(platformdirs, "user_downloads_path", lambda: tmp_path)
    open_mods().install(pack("frost", PATCH))
    visitor = launch()
    visitor.open("Mods", "pad:dpad_up", "pad:a")
    visitor.on("Profile", "pad:a")
    visitor.on("New profile", "pad:a", "pad:a")
    assert State(home).name == "new" and not visitor.arcade.library.packs
    visitor.on("default", "pad:a")
    visitor.scene.menu.rows[visitor.labels.index("Export a bundle")].press()
    finish(visitor)
    assert "profile-default.zip" in visitor.read()
    visitor.press("pad:a")
    visitor.on("Remove", "pad:a", "pad:dpad_down", "pad:a")
    assert "default" not in visitor.labels and not list(home.glob("mods/*@*"))
    visitor.drop(tmp_path / "profile-default.zip")
    assert State(home).name == "new" and "frost 1.0.0" in visitor.labels
    visitor.scene.menu.focused.press()
    finish(visitor)
    assert State(home).name == "default" and list(visitor.arcade.library.packs) == ["frost"]
    visitor.on("new", "pad:a", "pad:a")
    assert State(home).name == "new" and not visitor.arcade.library.packs


def test_a_replay_with_other_packs_offers_to_get_them(launch, cli, pack, home):
    (home / "replays").mkdir()
    frost, file = pack("frost", PATCH), home / "replays" / "bug.replay"
    cli("sim", "geowar", "--seconds=0.2", "--mod", frost, "--record", file)
    visitor = launch()
    visitor.open("Replays")
    assert "other packs" in visitor.read()
    visitor.press("enter")
    visitor.scene.menu.focused.press()
    finish(visitor)
    assert "frost 1.0.0 is missing" in visitor.read() and "Watch anyway" in visitor.labels
    visitor.press("escape")
    open_mods().install(frost)
    open_mods().disable("frost")
    visitor.press("enter")
    visitor.scene.menu.focused.press()
    finish(visitor)
    visitor.press("right", "right")
    assert "exactly as it was recorded" in visitor.read() and State(home).name == "replay-bug"


def test_a_typed_name_stands_alone_and_a_refused_one_can_be_corrected(launch, home):
    visitor = launch()
    visitor.open("Mods")
    visitor.on("Profile", "enter")
    visitor.on("New profile", "enter")
    visitor.post(pygame.TEXTINPUT, text="Fête?")
    visitor.press("enter")
    assert "It was not made" in visitor.read()
    visitor.press("enter", "enter", "backspace", "enter")
    assert State(home).name == visitor.scene.menu.focused.label == "Fête"
