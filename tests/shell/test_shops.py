"""Shops, disabled options and long cards, as a player meets them."""

import pytest

from prismcade import Option
from prismcade.core.shell.paint import Painter


def shop(seat, count=3):
    """Its first ware is disabled, and it stays open."""
    bought = []
    wares = [Option(n, price=n, disabled=n == 0) for n in range(count)]

    def open(*index):
        bought.extend(index)
        seat.run.world.ask("Shop", wares, open, style="shop")

    seat.play()
    open()
    seat.wait(0.5)
    return bought


@pytest.mark.parametrize(
    ("refused", "taken", "leave"),
    [
        (["enter"], ["down", "enter", "enter"], ["escape"]),
        (["1"], ["2", "space"], ["right", "enter"]),
        (["pad:a"], ["pad:dpad_down", "pad:a", "pad:a"], ["pad:b"]),
        (["mouse:left"], ["mouse:left", "mouse:left"], ["mouse:left"]),
    ],
)
def test_any_device_alone_is_refused_buys_twice_and_leaves(seat, refused, taken, leave):
    bought = shop(seat)
    seat.press(*refused, at=(400, 190))
    assert not bought and seat.run.prompts
    seat.press(*taken, at=(400, 250))
    seat.press(*leave, at=(640, 635))
    assert (bought, bool(seat.run.prompts), seat.top) == ([1, 1], False, "PlayScene")


@pytest.mark.parametrize("by", ["wheel", "bar", "pad"])
def test_the_last_of_many_wares_is_in_reach(seat, by):
    bought = shop(seat, 10)
    if by == "pad":
        seat.press("pad:dpad_up", "pad:dpad_up")
    elif by == "bar":
        seat.press("mouse:left", at=(745, 570))
    for _ in range(4 * (by == "wheel")):
        seat.wheel(-1)
        seat.wait(0.3)
    seat.press("mouse:left", "mouse:left", at=(400, 560))
    assert bought == [9, 9]


def test_a_shop_with_nothing_in_it_can_be_left(seat):
    shop(seat, 0)
    seat.press("down", "right", "enter")
    assert not seat.run.prompts


@pytest.mark.parametrize(("style", "words"), [("cards", 50), ("cards", 200), ("shop", 200)])
def test_every_word_of_a_long_card_comes_into_view(seat, monkeypatch, style, words):
    seat.play()
    text, details = [f"w{n}" for n in range(words)], [f"d{n}" for n in range(7)]
    option = Option("A label that is far too long for one line", " ".join(text), "charm", details)
    seat.run.world.ask("Pick", [option, Option("b"), Option("c")], style=style)
    seat.frames(2)
    seen, draw = set(), Painter.text

    def note(pen, line, x, y, *rest, **named):
        _, top, _, bottom = pen.frame.clip
        if top <= pen.at(x, y - 5)[1] and pen.at(x, y + 5)[1] <= bottom:
            seen.update(line.split())
        draw(pen, line, x, y, *rest, **named)

    monkeypatch.setattr(Painter, "text", note)
    for _ in range(1 if words == 50 else 10):
        seat.scene.session.prompt.age += 2
        seat.frames()
    assert seen >= {*text, *details, *option.label.split()}
