"""Several people at one window."""

import ctypes
import sys

import pytest

from prismcade import Option
from prismcade.core.shell.paint import Painter
from prismcade.core.storage.replay import read_header
from prismcade.core.storage.saves import Saves
from prismcade.plugins.kit.party_panels import PartyPanels


def next_actions(seat):
    seat.values("move")
    return {name: it for name, it in seat.sent[0].items() if not name.startswith("aim")}


def ready(seat):
    seat.scene.session.prompt.age = 0.5


def test_two_share_a_keyboard_with_keys_for_every_action(seat):
    seat.play("range:party", players=2)
    seat.tap("a", "space", "up", "right_shift", "o", "8")
    second = {"move@2": (0, -1), "fire@2": True, "turn@2": 1, "pick@2": 2}
    assert next_actions(seat) == {"move": (-1, 0), "fire": True, **second}
    assert seat.scene.party.describe("move") == "WASD or Arrows"


def test_a_half_is_rebound_and_takes_the_key_from_the_other(seat):
    seat.play("range:party", players=2)
    seat.press("escape", "down", "down", "enter", "page_down", "page_down", "up", "enter")
    assert seat.app.scenes[-1].menu.focused.label == "Fire (right)"
    seat.press("space", "escape", "escape")
    seat.tap("space")
    assert next_actions(seat) == {"fire@2": True}
    assert seat.settings.actions(seat.run.mode) == seat.run.mode.actions, "one alone keeps theirs"


def test_only_its_player_answers_a_prompt(seat):
    seat.play("range:party", players=2)
    answers, world = [], seat.run.world
    world.ask("Pick", [Option("a"), Option("b")], answers.append, player=world.party[1])
    seat.frames(2)
    ready(seat)
    seat.press("d", "space", "pad:a")
    assert answers == []
    seat.press("right", "enter")
    assert answers == [1]


def test_pads_and_a_bot_join_choose_and_play_and_the_replay_verifies(seat, home, cli, tmp_path):
    saves, file = Saves(home), tmp_path / "four.replay"
    seat.play("geowar", lambda run: saves.record(run, seat.library, file))
    seat.press("pad:start", pad=7)
    seat.press("pad:x", pad=8)
    seat.press("down", "enter", "up", "enter")
    assert (seat.top, seat.scene.party.seats) == ("PlayScene", ["keys", 7, 8, "bot"])
    for controls, pad in (
        (["enter"], 0),
        (["pad:dpad_right", "pad:a"], 7),
        (["pad:a"], 8),
    ):
        ready(seat)
        seat.press(*controls, pad=pad)
    seat.wait(1.2)
    party = seat.run.world.party
    cast, places = [it.content.id for it in party], [it.x for it in party]
    assert cast[:3] == ["geowar:knight", "geowar:archer", "geowar:knight"]
    seat.tap("left")
    seat.tilt(0, 1, pad=8)
    seat.frames(2)
    assert [(it.x > x) - (it.x < x) for it, x in zip(party[:3], places, strict=False)] == [-1, 0, 1]
    seat.scene.session.close()
    assert "4p" in read_header(file).marks
    plugin = next(it for it in seat.library.plugins if it.source.name == "range").module.__file__
    assert "Verified" in cli("replay", file, "--verify", "--plugin", plugin).out
    seat.scene.restart()
    assert [it.content.id for it in seat.run.world.party] == cast


def test_too_few_devices_open_the_lobby_and_back_leaves(seat):
    seat.play("range:party", players=3)
    assert (seat.top, seat.run.tick) == ("LobbyScene", 0)
    seat.press("pad:a", "pad:a")
    assert (seat.top, seat.scene.party.seats) == ("PlayScene", ["left", "right", 99])
    seat.app.quit()
    seat.play("range:party", players=4)
    seat.press("escape")
    assert seat.top is None


def test_back_on_the_choice_of_character_goes_back(seat):
    seat.play("geowar", players=2)
    ready(seat)
    seat.press("space", "escape")
    assert (seat.top, seat.run.world.prompt.seat) == ("PlayScene", 1)
    seat.press("escape")
    assert seat.top is None


@pytest.mark.skipif(sys.platform != "linux", reason="it finds SDL through /proc")
def test_two_pads_of_one_model_keep_their_players_when_one_is_plugged_back(seat, sdl):
    def push(index, value):
        pad = sdl.SDL_JoystickFromInstanceID(sdl.SDL_JoystickGetDeviceInstanceID(index))
        sdl.SDL_JoystickSetVirtualAxis(ctypes.c_void_p(pad), 0, value)

    seat.app.devices.open_pads()
    for _ in range(2):
        sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
    seat.play("range:party", players=2)
    try:
        push(1, 32767)
        assert next_actions(seat) == {"move@2": (1, 0)}
        sdl.SDL_JoystickDetachVirtual(0)
        seat.frames(2)
        assert seat.top == "PauseScene"
        index = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        seat.frames(2)
        seat.press("enter")
        push(index, -32768)
        assert next_actions(seat) == {"move": (-1, 0), "move@2": (1, 0)}
    finally:
        for _ in range(2):
            sdl.SDL_JoystickDetachVirtual(0)


def test_a_mode_without_co_op_says_so(cli):
    refused = cli("play", "runner", "--players", 2)
    assert refused.status == 1 and "has no co-op" in refused.err and "geowar:blitz" in refused.err
    assert "has no co-op" in cli("sim", "runner", "--players", 2, "--seconds", 0).err


def test_the_view_frames_all_who_stand_and_glides_when_one_falls(seat):
    seat.play("range:party", players=3)
    world, stage = seat.run.world, seat.scene.session.stage
    seat.press("pad:a", "pad:a")
    for player, x in zip(world.party, (1500, 1600, 2500), strict=True):
        player.x = x
    seat.frames(3)
    assert stage.to_world(640, 0)[0] == pytest.approx(2000, abs=4)
    world.knock_out(world.party[2])
    seat.frames(2)
    assert 1900 < stage.to_world(640, 0)[0] <= 2004
    seat.wait(1.5)
    assert stage.to_world(640, 0)[0] == pytest.approx(1550, abs=6)


def test_a_run_of_two_is_resumed_as_if_unbroken(cli, tmp_path):
    file, flags = tmp_path / "two.replay", ("geowar", "--players", 2, "--bot", "idle")
    cli("sim", *flags, "--seconds", 2, "--record", file)
    resumed = cli("sim", "--resume", file, "--bot", "idle", "--seconds", 4, "--json").json
    assert resumed == cli("sim", *flags, "--seconds", 4, "--json").json
    assert len(resumed["damage_taken"]) == 2


def test_a_toast_leaves_the_players_panels_in_sight(seat, monkeypatch):
    seat.play("geowar", players=2, character="knight")
    seat.app.toast("Achievement: Good Company")
    feet = []
    monkeypatch.setattr(Painter, "panel", lambda _, x, y, w, h, *more: feet.append(y + h))
    seat.frames()
    assert feet and max(feet) <= PartyPanels().y
