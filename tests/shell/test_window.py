"""The real things: an X server and its keyboard layouts, SDL's gamepads, and the command."""

import ctypes
import shutil
import subprocess
import sys
import time

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.dialogs import TextScene
from prismcade.core.shell.window import placed
from prismcade.core.storage.settings import Settings

linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")


@pytest.fixture
def x11(monkeypatch):
    """A display of our own. Gives a function that runs a program on it."""
    if not all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap"))):
        pytest.skip("It needs Xvfb, xdotool and setxkbmap.")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        yield lambda line: subprocess.run(line.split(), check=True, timeout=20)
        server.terminate()


def until(seat, holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline
        seat.frames()
        time.sleep(0.01)


FOCUS = "xdotool search --sync --class prismcade windowmove 0 0 windowfocus --sync"


def test_wasd_sits_right_on_azerty_with_true_labels(x11, open_seat):
    x11("setxkbmap fr")
    seat = open_seat()
    seat.play()
    x11(FOCUS)
    x11("xdotool keydown 25")  # the key left of E, by its code
    until(seat, lambda: seat.sent[-1].get("move") == (0, -1))
    assert seat.scene.party.describe("move") == "ZQSD"
    assert seat.app.devices.label("semicolon") == "M"


def test_aim_stays_true_in_a_resized_window(x11, open_seat):
    seat = open_seat()
    seat.play()
    x11(f"{FOCUS} windowsize --sync 640 600")
    until(seat, lambda: seat.settings.window_height == 600)
    # The view is 640 by 360, under a bar of 120.
    x11("xdotool mousemove 420 270 click 1 click --repeat 3 --delay 5 4")
    until(seat, lambda: sum(it.get("turn", 0) for it in seat.sent) == 3)
    (shot,) = (it for it in seat.sent if it.get("fire"))
    assert shot["aim"] == (seat.run.player.x + 200, seat.run.player.y - 60)


@linux
def test_a_gamepad_can_be_plugged_in_and_pulled_out_in_play(seat, sdl):
    seat.play()
    for _ in range(2):
        index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        seat.frames(2)
        pad = sdl.SDL_JoystickFromInstanceID(sdl.SDL_JoystickGetDeviceInstanceID(index))
        sdl.SDL_JoystickSetVirtualAxis(ctypes.c_void_p(pad), 0, -32768)
        assert seat.values("move") == [(-1, 0)]
        sdl.SDL_JoystickDetachVirtual(index)
        seat.frames(2)
        assert seat.top == "PauseScene"
        seat.press("enter")
        assert seat.values("move") == [None]


@linux
def test_a_gamepad_with_no_mapping_is_mentioned_and_one_with_a_mapping_is_not(seat, sdl):
    seat.play()
    for type, mentioned in ((1, False), (0, True)):
        index = sdl.SDL_JoystickAttachVirtual(type, 6, 15, 0)
        seat.frames(2)
        toasts = " ".join(it.text for it in seat.app.toasts.messages)
        sdl.SDL_JoystickDetachVirtual(index)
        assert ("has no gamepad mapping" in toasts) == mentioned


@linux
def test_text_input_is_on_only_in_a_text_box(seat, sdl):
    seat.play()
    assert not sdl.SDL_IsTextInputActive()
    seat.app.push(TextScene(seat.app, "Name", "", print))
    seat.frames()
    assert sdl.SDL_IsTextInputActive()
    seat.press("escape")
    assert not sdl.SDL_IsTextInputActive()


@given(
    size=st.tuples(st.integers(320, 5000), st.integers(180, 5000)),
    corner=st.tuples(st.integers(0, 90), st.integers(0, 90)),
    desktop=st.tuples(st.integers(640, 4000), st.integers(480, 2200)),
)
def test_a_window_and_its_title_bar_fit_the_usable_area(size, corner, desktop):
    box, area = placed(size, pygame.Rect(corner, desktop)), pygame.Rect(corner, desktop)
    assert area.contains(box) and box.top >= area.top + 32
    assert box.w <= size[0] and abs(box.w * size[1] - box.h * size[0]) <= max(size)
    assert box.size == size or area.w - box.w <= 1 or area.h - box.h <= 41


def test_a_window_opens_clear_of_the_desktops_panel(x11, monkeypatch):
    # A panel of 200 at the top, as a window manager would announce it.
    monkeypatch.setenv("SDL_DISPLAY_USABLE_BOUNDS", "0,200,1280,580")
    pygame.display.quit()
    with App(Settings()) as app:
        assert (app.window.native.size, app.window.native.position) == ((960, 540), (160, 240))
    assert app.settings == Settings()


@linux
def test_with_no_display_play_says_so_and_points_to_sim(cli_process):
    unset = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER"))
    outcome = cli_process("play", "geowar", **unset)
    assert outcome.status == 1
    assert outcome.err.startswith("There is no display") and "prismcade sim" in outcome.err


def test_a_mistyped_game_is_named_before_a_window_opens(cli):
    outcome = cli("play", "geowr")
    assert outcome.status == 2 and "Did you mean 'geowar'" in outcome.err


PRESSER = """
import pygame
from prismcade import hookimpl

runs = []

@hookimpl
def tick(world):
    if world.tick == 5:
        runs.append(world)
        # Esc, and twice Down and Enter, restarts; Esc, Up, Enter quits.
        for code in (41, 81, 40, 81, 40) if len(runs) == 1 else (41, 82, 40):
            for type in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(type, scancode=code))
"""


def test_play_records_each_run_in_a_file_of_its_own(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (plugin := tmp_path / "presser.py").write_text(PRESSER)
    flags = "--character", "mage", "--plugin", plugin, "--record", tmp_path / "run.replay"
    assert cli("play", "geowar", *flags).status == 0
    files = sorted(tmp_path.glob("*.replay"))
    assert [it.name for it in files] == ["run-2.replay", "run.replay"]
    plugin.write_text("")
    assert "Verified" in cli("replay", files[1], "--verify").out


CLOSER = """
import pygame
from prismcade import hookimpl

@hookimpl
def tick(world):
    world.score += 1
    if world.tick == 5:
        {}
"""


@pytest.mark.parametrize(
    "ending", ["pygame.event.post(pygame.Event(pygame.QUIT))", "raise KeyboardInterrupt"]
)
def test_a_save_that_fails_as_the_window_closes_is_reported(cli, monkeypatch, tmp_path, ending):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (plugin := tmp_path / "closer.py").write_text(CLOSER.format(ending))
    monkeypatch.setenv("PRISMCADE_HOME", str(plugin / "home"))
    told = cli("play", "geowar", "--character", "mage", "--plugin", plugin).err
    assert told.count("scores.toml cannot be saved") == told.count("Replays cannot be saved") == 1
