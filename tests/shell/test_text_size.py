"""The setting for text size."""

import itertools
import random

import pygame
import pytest

from prismcade.core.shell.launcher.settings import SettingsScene
from prismcade.core.shell.paint import DrawList, Painter, Sprites, plates
from prismcade.core.shell.paint.drawlist import Stamp
from prismcade.core.shell.paint.text import measure


def lines(frame):
    """Each line of plain text, with its size and box in the frame's pixels."""
    found = []
    for it in frame.items:
        if isinstance(it, Stamp) and it.picture[0] is plates.line and it.picture[2]:
            text, size = it.picture[2:4]
            box = pygame.FRect(0, 0, measure(text, size), size * 0.8).move_to(center=(it.x, it.y))
            found.append((text, size, box))
    return found


def drawn(draw, text_size=1.5):
    with Painter(DrawList(1280, 720), Sprites(print)).enlarging(text_size) as pen:
        draw(pen)
    return lines(pen.frame)


def test_small_text_grows_as_far_as_its_plate_its_width_and_the_screen_allow():
    def draw(pen):
        pen.text("free", 100, 100, 16)
        pen.text("large", 100, 200, 40)
        pen.text("narrow", 100, 300, 16, width=pen.measure("narrow", 20))
        pen.panel(100, 380, pen.measure("plated", 21) + 8, 40)
        pen.text("plated", 104, 400, 16)
        pen.text("edge", 1280 - pen.measure("edge", 18.5), 500, 16)

    assert [size for _, size, _ in drawn(draw)] == pytest.approx([24, 40, 20, 21, 18], abs=1)
    assert [size for _, size, _ in drawn(draw, 1)] == [16, 40, 16, 16, 16]


def test_what_is_dimmed_is_in_nobodys_way():
    def draw(pen):
        pen.text("under", 100, 100, 16)
        pen.dim()
        pen.text("over", 100, 116, 16)

    assert [size for _, size, _ in drawn(draw)] == [24, 24]


@pytest.mark.parametrize("seed", range(8))
def test_lines_that_were_apart_stay_apart(seed):
    def draw(pen):
        chance = random.Random(seed)
        for _ in range(60):
            place = chance.uniform(200, 900), chance.uniform(100, 500)
            align = chance.choice(("left", "center", "right"))
            pen.text(
                "word " * chance.randint(0, 3) + "end", *place, chance.randint(12, 24), align=align
            )

    before, after = drawn(draw, 1), drawn(draw)
    assert sum(new[1] > old[1] for old, new in zip(before, after, strict=True)) > 15
    for a, b in itertools.combinations(range(60), 2):
        if not before[a][2].inflate(4, 2).colliderect(before[b][2]):
            assert not after[a][2].colliderect(after[b][2])


def test_a_paragraph_grows_only_if_all_of_it_still_shows():
    words = "Every word of this sentence has to be there. " * 3
    for room, grows in ((8, True), (3, False)):
        found = drawn(lambda pen, room=room: pen.paragraph(words, 0, 0, 360, 16, lines=room))
        assert " ".join(text for text, _, _ in found) == words.strip()
        assert (found[0][1] == 24) == grows


@pytest.mark.parametrize("mode", ["geowar", "neo", "runner"])
def test_each_game_can_be_read_at_800_by_600(seat, mode, monkeypatch):
    """No line is smaller than the smallest that the usual window shows at the usual size."""
    frames = []
    seat.app.window.native.size, seat.settings.text_size = (800, 600), 1.5
    monkeypatch.setattr(seat.app.window, "paint", frames.append)
    seat.play(mode)
    for screen in ("opening", "play", "settings"):
        while screen == "play" and seat.run.tick < 200:
            seat.run.step(seat.run.autoplay(None))
        if screen == "settings":
            seat.app.push(SettingsScene(seat.app))
        seat.wait(0.7)
        small = [(text, size) for text, size, _ in lines(frames[-1]) if size < 11 and len(text) > 1]
        assert not small, screen
