"""Prompts, the pause menu and the results, by keyboard, mouse and gamepad."""

import pygame
import pytest

from prismcade import Option
from prismcade.core.shell.app import Scene
from prismcade.core.shell.widgets import Button, Choice, Heading, Menu, Slider, Toggle
from prismcade.core.storage.saves import Saves


def ask(seat, count=3, style="cards"):
    answers = []
    options = [Option(f"Card {n}", "Words " * 90, details=("1 → 2",) * 9) for n in range(count)]
    seat.run.world.ask("Pick", options, answers.append, "Some text.", style)
    seat.frames(2)
    return answers


@pytest.mark.parametrize(
    "controls",
    [
        ("right", "right", "enter"),
        ("a", "space"),
        ("3",),
        ("mouse:left",),
        ("pad:dpad_left", "pad:a"),
    ],
)
def test_any_device_alone_picks_a_card(seat, controls):
    seat.play()
    answers = ask(seat)
    tick = seat.run.tick
    seat.wait(0.4)
    assert seat.run.tick == tick
    seat.press(*controls, at=(960, 400))
    assert answers == [2]
    assert seat.run.tick > tick


def test_a_press_meant_for_the_fight_does_not_pick_a_card(seat):
    seat.play()
    seat.set("d", True)
    answers = ask(seat)
    seat.press("space", "mouse:left", at=(640, 400))
    seat.wait(1)
    assert answers == []
    seat.press("enter")
    assert answers == [0], "a key that is still held does not move the focus"
    assert seat.values("move") == [(1, 0)], "and it still steers afterwards"


def test_a_card_that_a_plugin_filled_with_numbers_is_shown(seat):
    seat.play()
    seat.run.world.ask("Pick", [Option(1, details=[2.5], badge=3), Option("b", details="cd")])
    seat.frames(2)
    first, second = seat.scene.session.prompt.prompt.options
    assert (first, second.details) == (Option("1", "", "", ("2.5",), "3"), ("cd",))


def test_a_mouse_reaches_the_last_of_many_cards(seat):
    seat.play()
    answers = ask(seat, 7)
    seat.wait(0.4)
    seat.press("mouse:left", "mouse:left", at=(1255, 390))
    seat.press("mouse:left", at=(1100, 400))
    assert answers == [6]


@pytest.mark.parametrize(
    ("style", "control"), [("start", "x"), ("start", "pad:y"), ("story", "mouse:left")]
)
def test_one_press_answers_a_start_screen_or_a_story(seat, style, control):
    seat.play()
    answers = ask(seat, 1, style)
    seat.wait(0.4)
    seat.press(control)
    assert answers == [0]


@pytest.mark.parametrize("control", ["escape", "p", "pad:start", "mouse:right"])
def test_one_control_pauses_and_resumes(seat, control):
    seat.play()
    seat.press(control)
    tick = seat.run.tick
    seat.frames(2)
    assert (seat.top, seat.run.tick) == ("PauseScene", tick)
    seat.press(control)
    assert seat.top == "PlayScene"


def test_a_control_that_the_game_uses_does_not_pause(seat):
    seat.play()
    seat.settings.rebind(seat.run.mode, "fire", ["p", "mouse:right"])
    seat.press("p", "mouse:right")
    assert seat.top == "PlayScene"


def test_the_game_speed_setting_changes_the_pace(seat):
    seat.play()
    seat.settings.game_speed, tick = 0.5, seat.run.tick
    seat.wait(1)
    assert abs(seat.run.tick - tick - 30) <= 1


def test_results_show_the_run_and_one_press_plays_again_as_the_same_character(seat, home):
    with Saves(home) as saves:
        seat.play("geowar", lambda run: saves.record(run, seat.library))
        seat.wait(0.4)
        seat.press("2")
        first = seat.run
        first.world.spawn("geowar:bat", first.player.x + 60, first.player.y, health=1)
        seat.wait(1)
        first.world.lose("A test")
        seat.wait(1.6)
        assert seat.top == "ResultsScene"
        results = seat.app.scenes[-1]
        assert [it.label for it in results.sheets[0]["Damage dealt"]] == ["Auto Bow"]
        assert int({it.label: it.value for it in results.sheets[0][""]}["Defeated"]) >= 1
        seat.press("enter")
        assert seat.top == "PlayScene" and seat.run is not first
        assert seat.run.player.content.id == "geowar:archer"
        assert seat.scene.session.stage.best == first.world.score > 0


@pytest.mark.parametrize(
    "leave",
    [lambda seat: seat.press("escape", "up", "enter"), lambda seat: seat.post(pygame.QUIT)],
)
def test_leaving_in_mid_run_keeps_the_score(seat, home, leave):
    saves = Saves(home)
    seat.play(record=lambda run: saves.record(run, seat.library))
    seat.run.world.score = 70
    leave(seat)
    seat.frames()
    assert seat.top is None
    assert Saves(home).scores.best("range:range", seat.scene.session.recorder.marks) == 70


def test_a_fault_is_shown_and_play_goes_on(seat, make_library):
    code = b"""from prismcade import hookimpl
@hookimpl
def draw(world, canvas):
    canvas.circle(0, 0, 9, "red")
"""
    seat.library = make_library(files={"range.py": code})
    seat.play()
    seat.frames(3)
    (toast,) = seat.app.toasts.messages
    assert "range.py:4" in toast.text and "'#rrggbb'" in toast.text
    assert seat.run.tick > 3


def test_f3_shows_the_time_of_each_plugin(seat):
    seat.play("geowar", character="mage")
    seat.press("f3")
    seat.wait(0.6)
    assert {"Tick", "Entities", "geowar"} <= {line[0] for line in seat.scene.meters.lines}
    seat.press("f3")
    assert seat.scene.meters is None


@pytest.fixture
def form(seat):
    values = {"on": False, "level": 0.5, "size": "S", "pressed": None}

    def field(name):
        return lambda: values[name], lambda value: values.update({name: value})

    rows = [
        Heading("Top"),
        Toggle("On", *field("on")),
        Slider("Level", *field("level")),
        Choice("Size", ["S", "M", "L"], *field("size")),
        *(Button(str(n), lambda n=n: values.update(pressed=n)) for n in range(20)),
    ]
    menu, scene = Menu(seat.app, rows, 100, 100, 600, 250, 50), Scene(seat.app)
    scene.handle, scene.draw = menu.handle, menu.draw
    seat.app.push(scene)
    seat.frames()
    return values


@pytest.mark.parametrize("prefix", ["", "pad:dpad_"])
def test_keys_or_a_pad_work_every_kind_of_row(seat, form, prefix):
    accept = "pad:a" if prefix else "enter"
    ways = ("right", "down", "left", "down", "left", "up", "up", "up")
    seat.press(*(prefix + way for way in ways), accept)
    assert form == {"on": True, "level": 0.4, "size": "L", "pressed": 19}


def test_a_mouse_works_every_kind_of_row(seat, form):
    seat.press("mouse:left", at=(200, 175))
    seat.set("mouse:left", True, (500, 225))
    seat.point(1200, 600)
    seat.set("mouse:left", False)
    seat.press("mouse:left", at=(670, 275))
    seat.wheel(-30)
    seat.press("mouse:left", at=(200, 325))
    assert form == {"on": True, "level": 1, "size": "M", "pressed": 19}


def test_a_held_stick_runs_down_a_menu_and_stops_at_the_end(seat, form):
    seat.tilt(1, 1)
    seat.wait(4)
    seat.press("pad:a")
    assert form["pressed"] == 19


def test_what_cannot_be_played_or_drawn_also_goes_to_standard_error_once(seat, capsys):
    for _ in range(2):
        seat.app.sprites.report("demo:a: no\x1b[2J")
        seat.app.audio._report("demo:b: no")
    assert capsys.readouterr().err.splitlines() == ["demo:a: no [2J", "demo:b: no"]
