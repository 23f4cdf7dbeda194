"""Bent pictures and timed frames against brute force; and poses with wild numbers."""

import itertools

import numpy as np
import pygame
import pytest

from prismcade.core.shell.paint import DrawList, Painter, Sprites, pixels
from prismcade.core.shell.paint.bending import Bend, bent
from prismcade.core.shell.paint.clips import Clips, _frame_at
from prismcade.core.shell.stage import Stage
from prismcade.core.sim.model.animation import Frame, Sheet, Tag
from prismcade.core.storage.settings import Settings
from prismcade.testing import Arena


@pytest.mark.parametrize("seed", range(12))
def test_a_bent_picture_keeps_its_middle_and_its_weight(seed):
    chance = np.random.default_rng(seed)
    (picture := pixels.blank(*chance.integers(20, 40, 2))).fill(pixels.WHITE)
    picture.fill((255, 0, 0, 255), (picture.width // 2, 0, 40, 40))
    bend = Bend(
        chance.uniform(0, 360), chance.uniform(0.5, 2) * (-1) ** seed, chance.uniform(0.5, 2)
    )
    result = bent(picture, bend, crisp=seed % 3 == 0)
    alpha = pygame.surfarray.array_alpha(result) / 255
    area = picture.width * picture.height * abs(bend.across) * bend.down
    assert alpha.sum() == pytest.approx(area, rel=0.03)
    assert np.abs(alpha - alpha[::-1, ::-1]).mean() < 0.01
    right = pygame.Vector2(5 * bend.across, 0).rotate(bend.angle) + result.get_rect().center
    assert result.get_at([round(it) for it in right]) == (255, 0, 0, 255)


@pytest.mark.parametrize("direction", ["forward", "reverse", "pingpong", "pingpong_reverse"])
def test_uneven_frames_play_as_if_they_were_counted_out(direction):
    ticks = [7, 1, 5, 2, 9, 3]
    frames = tuple(Frame(0, 0, 1, 1, seconds=it / 60) for it in ticks)
    for last, repeat in itertools.product((1, 2, 4), range(5)):
        tags = (("a", Tag(1, last, direction, repeat)),)
        clips = Clips(Sheet("", (1, 1), (1, 1), frames, tags))
        way, order = [*range(1, last + 1)][:: -1 if "reverse" in direction else 1], []
        for _ in range(repeat or 6):
            turns = "pingpong" in direction and last > 1
            order += way[1:] if turns and order else way
            way = way[::-1] if turns else way
        shown = [frame for frame in order for _ in range(ticks[frame])]
        assert [_frame_at(clips.all[0], it) for it in range(len(shown))] == shown
        if repeat:
            assert clips.all[0].length == pytest.approx(len(shown))
            assert _frame_at(clips.all[0], 1e30) == shown[-1]


def test_no_number_breaks_a_pose():
    arena, chance = Arena(invincible=True), np.random.default_rng(0)
    stage = Stage(arena._run, Settings(), sprites := Sprites(pytest.fail))
    arena._run.listeners.append(stage.listen)
    for _ in range(20):
        bat = arena.spawn("geowar:bat", 100, 0, radius=chance.choice([0, 9, 300]))
        bat.angle, bat.vx = chance.choice([-1e12, 0, 1e12]), chance.choice([-1e7, 0, 1e7])
        arena.world.wind_up(bat, *chance.choice([0, 0.01, 1e30], 2))
        bat.health = chance.choice([0, 5])
        arena._run.settle()
        stage.advance(0.01)
        stage.draw(Painter(DrawList(320, 180), sprites))
        poses = stage.entities._poses
        assert len(poses) and all(np.isfinite(poses[it]).all() for it in poses.dtype.names)
