"""Hands, chests and the choice of character, as a player meets them."""

import pytest

from prismcade import Option
from prismcade.core.shell.paint import Painter


def noting(monkeypatch, method):
    calls, draw = [], getattr(Painter, method)
    monkeypatch.setattr(
        Painter, method, lambda pen, *it, **named: (calls.append(it), draw(pen, *it, **named))
    )
    return calls


def hand(seat):
    seat.play("geowar", character="knight")
    seat.run.player["bonus_cards"] = 1
    seat.frames(2)
    return seat.scene.session


@pytest.mark.parametrize("device", ["keys", "mouse", "pad"])
def test_any_device_alone_rerolls_banishes_and_skips(seat, device):
    session = hand(seat)
    for index in (3, 5, 0, 4):
        session.prompt.age = 1
        x, y, width, height = session.prompt._boxes()[index]
        steer = ["pad:dpad_down", *["pad:dpad_right"] * (index - 3)] * (index > 2)
        controls = {"keys": [str(index + 1)], "mouse": ["mouse:left"], "pad": [*steer, "pad:a"]}
        seat.tap(*controls[device], at=(x + width / 2, y + height / 2))
        seat.frames()
    left = [seat.run.player[f"prismcade:{it}"] for it in ("rerolls", "skips", "banishes")]
    assert (left, len(seat.run.player.gear), bool(seat.run.prompts)) == ([1, 0, 0], 1, False)


def test_the_hint_stays_under_the_cards_as_they_slide_in(seat, monkeypatch):
    session = hand(seat)
    panels, texts = noting(monkeypatch, "panel"), noting(monkeypatch, "text")
    for age in (0, 0.05, 0.1, 0.2, 1):
        session.prompt.age, panels[:] = age, []
        seat.frames(dt=0)
        assert texts[-1][0].startswith("Arrows")
        assert texts[-1][2] - 10 > max(y + height for _, y, _, height, *_ in panels)


def test_the_hint_names_the_key_of_its_players_half(seat, monkeypatch):
    seat.play("range:party", players=2)
    world, texts = seat.run.world, noting(monkeypatch, "text")
    world.ask("Evolution", [Option("Dawnbreaker")], player=world.party[0])
    seat.wait(0.5)
    assert "Space or click to continue" in [it[0] for it in texts]


def test_a_penalty_and_a_gain_differ_in_shape(seat, monkeypatch):
    seat.play()
    details = ["Speed +5%", "Health -50%", "▼ No potions"]
    seat.run.world.ask("Pick", [Option("Pact", details=details)])
    seat.frames()
    marks = noting(monkeypatch, "polygon")
    seat.frames()
    assert [tip[1] > base[1] for (base, tip, _), *_ in marks] == [False, True, True]


def test_a_press_hurries_a_chest_and_takes_nothing(seat):
    seat.play()
    taken, prize = [], [Option("Chest", id="charm"), Option("Spoil", id="charm")]
    seat.run.world.ask("Treasure", [Option("a"), Option("b")], taken.append, prize=prize)
    seat.wait(0.7)
    seat.press("enter")
    assert not taken
    seat.press("enter")
    assert taken == [0]
