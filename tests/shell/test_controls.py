"""From hands to actions."""

import math
import random

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.shell.controls.wheel import Wheel


def test_held_keys_steer_and_a_diagonal_is_no_faster(seat):
    seat.play()
    seat.set("w", True)
    seat.set("up", True)
    assert seat.values("move", 2) == [(0, -1)] * 2
    seat.set("d", True)
    assert seat.values("move") == [(0.71, -0.71)]
    for key in ("w", "up", "d"):
        seat.set(key, False)
    assert seat.values("move") == [None]


def test_a_click_shorter_than_a_tick_is_not_lost(seat):
    seat.play()
    seat.tap("mouse:left")
    assert seat.values("fire", 3) == [True, None, None]
    seat.tap("a")
    assert seat.values("move", 2) == [(-1, 0), None]


def test_two_clicks_within_one_tick_are_two_presses(seat):
    seat.play()
    seat.tap("mouse:left", "mouse:left")
    assert seat.values("fire", 5) == [True, None, True, None, None]


def test_a_click_in_a_frame_with_no_tick_waits_for_the_next(seat):
    seat.play()
    seat.sent.clear()
    seat.tap("mouse:left")
    seat.frames(3, 1 / 1000)
    assert not seat.sent
    assert seat.values("fire") == [True]


def test_numbers_come_one_to_a_tick_and_a_dial_adds_up(seat):
    seat.play()
    seat.tap("3", "1")
    assert seat.values("pick", 3) == [3, 1, None]
    seat.tap("q", "q")
    assert seat.values("turn", 2) == [-2, None]
    for _ in range(3):
        seat.wheel(1)
    assert seat.values("turn", 2) == [3, None]


def test_free_scrolling_passes_fractions(seat):
    seat.play()
    seat.wheel(0.1)
    assert seat.values("turn") == [None]
    seat.settings.free_scrolling = True
    seat.wheel(0.1)
    assert seat.values("turn") == [0.025]


def swipe(peak, events, direction=1):
    """A trackpad's events: a quick swell, then a long coast."""
    swell = [peak * (n + 1) / 6 for n in range(6)]
    return [direction * (it + 0.003) for it in swell + [peak * 0.93**n for n in range(events)]]


def turned(amounts, every):
    wheel = Wheel()
    return [wheel.steps(amount, n * every) for n, amount in enumerate(amounts)]


@given(st.floats(0.1, 9), st.integers(5, 120), st.sampled_from([-1, 1]), st.floats(0.004, 0.03))
def test_a_swipe_is_one_step_however_hard(peak, events, direction, every):
    assert sum(turned(swipe(peak, events, direction), every)) == direction


def test_an_uneven_flood_is_about_one_step():
    # Not hypothesis, which can find a flood with lulls so long that it is several swipes.
    chance = random.Random(0)
    for _ in range(300):
        amounts = [chance.uniform(0.02, 0.3) for _ in range(chance.randint(20, 80))]
        assert 1 <= sum(turned(amounts, 0.008)) <= 2


def test_a_swipe_that_begins_while_the_last_still_coasts_counts():
    assert sum(turned(swipe(2, 50) * 3, 0.016)) == 3


@given(st.lists(st.sampled_from([-1, 1, 2]), max_size=40), st.floats(0, 0.5))
def test_every_notch_of_a_mouse_counts_however_fast(notches, every):
    assert turned(notches, every) == notches


def test_the_pointer_is_a_place_in_the_world(seat):
    seat.play()
    seat.point(740, 300)
    player = seat.run.player
    assert seat.values("aim") == [(player.x + 100, player.y - 60)]
    player.x += 500
    assert seat.values("aim", 2)[1] == (player.x + 100, player.y - 60)


def test_a_gamepad_steers_aims_and_fires(seat):
    seat.play()
    seat.tilt(0, 0.15)
    assert seat.values("move") == [None], "a worn stick does not drift"
    for axis, value in ((0, 1), (3, 1), (5, 1)):
        seat.tilt(axis, value)
    seat.frames()
    player, actions = seat.run.player, seat.sent[-1]
    assert (actions["move"], actions["fire"]) == ((1, 0), True)
    seat.tilt(3, 0)
    ((x, y),) = seat.values("aim")
    assert math.degrees(math.atan2(y - player.y, x - player.x)) == 90, "the aim stays when let go"
    assert seat.scene.party.describe("fire") == "RT"


def test_losing_focus_pauses_and_lets_go_of_the_keys(seat):
    seat.play()
    seat.set("d", True)
    seat.frames()
    seat.post(pygame.WINDOWFOCUSLOST)
    tick = seat.run.tick
    seat.frames(3)
    assert (seat.top, seat.run.tick) == ("PauseScene", tick)
    seat.press("enter")
    assert seat.values("move") == [None]


def test_the_press_that_resumes_does_not_fire(seat):
    seat.play()
    seat.press("escape")
    seat.sent.clear()
    seat.set("space", True)
    seat.frames(3)
    assert seat.sent and not any(it.get("fire") for it in seat.sent)
    seat.set("space", False)
    seat.set("space", True)
    assert seat.values("fire", 2) == [True, True]


def open_controls(seat, row):
    seat.play()
    seat.press("escape", "down", "down", "enter", *["down"] * row, "enter")
    assert seat.top == "ControlsScene"


def test_rebound_keys_work_at_once_and_the_old_ones_do_not(seat):
    open_controls(seat, 0)
    seat.press("i", "j", "j", "k", "l", "escape", "escape")
    assert seat.scene.party.describe("move") == "IJKL"
    for key, way in (("j", (-1, 0)), ("a", None), ("left", (-1, 0))):
        seat.tap(key)
        assert seat.values("move") == [way]


def test_a_control_that_is_taken_leaves_its_old_action_and_says_so(seat):
    open_controls(seat, 2)
    seat.press("e")
    actions = seat.settings.actions(seat.run.mode)
    assert actions["fire"].bind == ("e", "mouse:left", "pad:right_trigger")
    assert actions["turn"].bind == ("wheel",)
    assert "Turn is no longer on Q / E" in seat.app.toasts.messages[-1].text


@pytest.mark.parametrize(
    "cancel", [lambda seat: seat.press("escape"), lambda seat: seat.frames(1, 7)]
)
def test_rebinding_can_be_called_off(seat, cancel):
    open_controls(seat, 0)
    seat.press("i")
    cancel(seat)
    seat.press("j", "k", "l")
    assert (seat.top, seat.settings.bindings) == ("ControlsScene", {})


def test_the_fractions_of_a_slow_turn_add_up():
    assert turned([0.125] * 3, 0.4) == [0, 0, 1]
