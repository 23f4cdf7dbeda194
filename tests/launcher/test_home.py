from pathlib import Path

import pygame
import pytest

from prismcade.core.modding.library import Selection, load_library, open_mods
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.preview import Preview
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.scores import Score

PAGES = {
    "Scores": "ScoresPage",
    "Replays": "ReplaysPage",
    "Mods": "ModsPage",
    "Controls": "ControlsPage",
    "Settings": "SettingsScene",
}


def test_every_mode_has_a_live_preview_that_leaves_no_trace(launch, home):
    visitor, seen = launch(), []
    for game in visitor.home.games:
        for _ in game.modes:
            visitor.wait(0.3)
            run = visitor.home.preview.session.run
            assert run.tick > 0 and run.guard.faults == []
            seen.append(run.mode.id)
            visitor.press("right")
        visitor.press("down")
    assert seen[0] == "geowar:survival"
    assert {"geowar:blitz", "neo:endless", "neo:tutorial", "runner:mix"} <= {*seen}
    assert visitor.saves.replays() == [] and not (home / "scores.toml").exists()


def test_keyboard_gamepad_and_mouse_each_reach_every_screen_and_come_back(launch):
    visitor = launch()
    for up, accept, back in (("up", "enter", "escape"), ("pad:dpad_up", "pad:a", "pad:b")):
        for link, screen in reversed(PAGES.items()):
            visitor.open(link, up, accept)
            assert visitor.screen == screen
            visitor.press(back)
            assert visitor.screen == "HomeScene"
    for place, screen in enumerate(PAGES.values()):
        visitor.click(200, 430 + place * 43)
        assert visitor.screen == screen
        visitor.click(100, 58)
    visitor.click(200, 645)
    assert visitor.app.scenes == []


def test_the_mouse_picks_a_game_and_a_mode_which_starts_with_the_chosen_difficulty(launch):
    visitor = launch()
    visitor.saves.settings.difficulty = 1.5
    for place in ((200, 350), (800, 590), (1130, 620)):
        visitor.click(*place)
    options = visitor.scene.session.run.options
    assert (options.mode, options.difficulty) == ("runner:classic", 1.5)


def test_escape_only_points_at_quit(launch):
    visitor = launch()
    visitor.press("escape", "escape")
    assert (visitor.screen, visitor.home.link) == ("HomeScene", "Quit")


def test_games_and_modes_from_a_pack_appear_by_themselves(launch, pack):
    modes = "".join(f'[mode.m{n}]\nextends = "geowar:survival"\n' for n in range(4))
    games = "".join(f'[mode.g{n}]\ngame = "Game {n}"\n' for n in range(3))
    open_mods().install(pack("more", modes + games))
    visitor = launch()
    for _ in range(len(visitor.home.games[0].modes) - 2):
        visitor.click(940, 590)
    assert visitor.home.mode.id == "more:m3"
    for _ in range(2):
        visitor.click(200, 360)
    assert visitor.home.mode.id == "more:g2"
    assert "has no character" in visitor.read()
    visitor.press("enter")
    assert visitor.screen == "MessageScene" and "has no character" in visitor.read()


def test_with_every_game_off_it_says_where_to_switch_one_on(launch):
    for game in ("geowar", "neo", "runner"):
        open_mods().disable(game)
    visitor = launch()
    assert "Switch one on under Mods" in visitor.read()
    visitor.press("left", "enter")
    visitor.on("Hue Runner", "right", "escape")
    assert visitor.home.mode.id == "runner:journey"


def test_scores_show_marks_and_modes_that_are_gone(launch, home):
    scores = Saves(home).scores
    scores.add(Score(mode="geowar:survival", score=1200, character="geowar:mage"))
    scores.add(Score(mode="geowar:survival", score=99000, marks=("cheats",)))
    scores.add(Score(mode="gone:mode", score=7))
    visitor = launch()
    assert "1,200" in visitor.read() and "99,000" not in visitor.read()
    visitor.open("Scores")
    assert all(words in visitor.read() for words in ("1,200", "Mage", "99,000", "Cheats"))
    assert "gone:mode" in visitor.labels


def test_a_mode_with_only_marked_runs_does_not_pass_one_off_as_its_best(launch, home):
    Saves(home).scores.add(Score(mode="geowar:blitz", score=99000, marks=("cheats", "2p")))
    visitor = launch()
    visitor.open("Scores")
    values = {row.label: row.value for row in visitor.scene.menu.rows if row.focusable}
    assert values["Blitz"] == "Cheats · 2 players · 99,000"


def test_settings_and_controls_are_changed_saved_and_reset(launch, home):
    visitor = launch()
    visitor.open("Controls")
    visitor.on("Geo War", "enter", "enter", "i", "j", "k", "l", "escape")
    assert "IJKL" in visitor.read()
    visitor.press("escape")
    visitor.open("Settings")
    visitor.on("Game speed", *["left"] * 7)
    visitor.on("Colour symbols", "enter", "escape")
    saved = Saves(home).settings
    assert (saved.game_speed, saved.color_symbols) == (0.5, False)
    visitor.open("Settings")
    visitor.on("Reset settings", "enter", "down", "enter", "escape")
    saved = Saves(home).settings
    assert (saved.game_speed, saved.color_symbols) == (1, True)
    assert "i j k l" in saved.bindings["geowar"]["move"]


def test_trouble_with_saved_files_is_shown(launch, home):
    (home / "scores.toml").write_text("[[scores")
    assert "scores.toml" in launch().toasts


def test_with_no_display_the_bots_play_each_game(cli, home, monkeypatch):
    monkeypatch.setattr("prismcade.core.commands.launch.has_display", lambda: False)
    monkeypatch.setattr("prismcade.core.tools.showcase.SECONDS", 4)
    done = cli()
    assert done.status == 0 and "There is no display" in done.err
    pictures = sorted((home / "screenshots").iterdir())
    assert [it.stem for it in pictures] == ["geowar-survival", "neo-campaign", "runner-journey"]
    for picture in pictures:
        assert str(picture) in done.out and picture.read_bytes().startswith(b"\x89PNG")
    assert done.out.count("at 0:04, score") == 3


def test_a_swipe_of_a_trackpad_moves_by_one_game(launch):
    visitor = launch()
    for game, amount in zip(visitor.home.games[1:], (0.1, 2.5), strict=False):
        for _ in range(12):
            pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, precise_y=-amount))
        visitor.wait(0.3)
        assert visitor.home.mode in game.modes


def test_a_given_plugin_outlasts_a_change_of_mods_and_a_short_mode_is_shown_from_its_start(launch):
    visitor = launch()
    selection = Selection(plugins=(Path(__file__).parents[2] / "docs/examples/wrecker/wrecker.py",))
    arcade = Arcade(visitor.app, visitor.saves, load_library(selection), selection)
    arcade.switch("glass_cannon", True)
    blueprint = arcade.library.blueprint
    assert "wrecker:rush" in arcade.overview.catalog.content
    preview = Preview(visitor.app, blueprint, blueprint.content["wrecker:rush"], 1)
    for _ in range(8):
        preview.advance(1 / 60)
    assert not preview.session.run.over and preview.session.run.world.time < 60


@pytest.mark.parametrize("press", ["t", "pad:y", "click"])
def test_a_new_player_is_offered_the_tutorial_and_comes_back_from_it(launch, press):
    def start_screen():
        while not visitor.scene.session.prompt:
            visitor.scene.session.apply({})
        visitor.wait(0.4)
        return visitor.scene.session.run.mode.id, "tutorial" in visitor.read()

    visitor = launch()
    visitor.arcade.play(visitor.arcade.library.blueprint.content["runner:journey"])
    assert start_screen() == ("runner:journey", True)
    visitor.click(640, 440) if press == "click" else visitor.press(press)
    assert start_screen() == ("runner:tutorial", False)
    visitor.press("enter")
    world = visitor.scene.session.run.world
    world.score = 5
    world.after(0, world.win)
    visitor.wait(1.8)
    assert "Play the game" in visitor.read()
    visitor.press("enter")
    assert start_screen() == ("runner:journey", False)
