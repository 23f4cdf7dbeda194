"""The clock: however a run is watched, it is the same run."""

from itertools import pairwise

import pytest

from prismcade.core.shell.pacing import LEAST, Pacing
from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.session import Session
from prismcade.core.shell.sources import BotSource
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.headless import drive

TICKS = 100
RUNS = [
    Options(mode="geowar", seed=5, spawn=(("skeleton", 200), ("lich", 1), ("big_gem", 900))),
    Options(mode="neo", seed=5, spawn=(("cinder_imp", 6),)),
    Options(mode="runner", seed=5),
]


class Until(BotSource):
    def actions(self, run):
        return super().actions(run) if run.tick < TICKS else None


def session_of(library, options, source=None):
    return Session(
        library.blueprint, options, source or BotSource(), Settings(), Sprites(pytest.fail)
    )


@pytest.mark.parametrize("options", RUNS, ids=lambda it: it.mode)
def test_one_seed_gives_one_hash_undrawn_and_at_30_60_and_144_frames(library, options):
    headless = Run(library.blueprint, options)
    for _ in drive(headless, TICKS / 60):
        pass
    assert headless.tick == TICKS
    sprites = Sprites(pytest.fail)
    for rate in (30, 60, 144):
        session = session_of(library, options, Until())
        session.linger = 0.05
        while not session.done:
            session.advance(1 / rate)
            session.draw(Painter(DrawList(320, 180), sprites))
        assert session.run.state_hash() == headless.state_hash(), rate
        assert not session.run.guard.faults


@pytest.mark.parametrize("rate", [20, 30, 60, 144, 240])
@pytest.mark.parametrize("speed", [0.5, 1, 1.5])
def test_a_second_holds_sixty_ticks_times_the_speed_at_any_frame_rate(library, rate, speed):
    session = session_of(library, Options(mode="range"))
    session.speed = speed
    for _ in range(rate):
        session.advance(1 / rate)
    assert abs(session.run.tick - 60 * speed) <= 1


def test_a_stall_is_not_caught_up(library):
    session = session_of(library, Options(mode="range"))
    session.advance(1 / 120)
    before = session.run.tick
    session.advance(5)
    session.advance(1 / 60)
    assert session.run.tick - before == 2


def test_the_view_glides_between_ticks(library):
    session = session_of(library, Options(mode="range"))
    session.run.player.vx = 1440
    sprites, lefts = Sprites(pytest.fail), []
    for _ in range(8):
        session.advance(1 / 144)
        session.draw(Painter(DrawList(1280, 720), sprites))
        lefts.append(session.stage.corner[0])
    assert {after - before for before, after in pairwise(lefts)} == {10}


def test_slow_frames_shed_effects_and_quick_ones_bring_them_back():
    pacing = Pacing()
    for seconds, quality in ((0.025, LEAST), (0.005, 1)):
        for _ in range(120):
            pacing.note(seconds)
        assert pacing.quality == quality
    pacing.note(3)
    assert pacing.quality == 1, "one stall is not a slow machine"
