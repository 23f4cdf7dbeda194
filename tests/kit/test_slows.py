"""Whatever moves at a speed of its own obeys slows."""

import math
from pathlib import Path

import pytest

from prismcade.testing import Arena

HIVE = Path(__file__).resolve().parents[2] / "mods" / "the_hive"


def travel(lab, factor, script, seconds):
    arena = lab("[enemy.ogre]\nspeed = 100")
    ogre = arena.spawn("lab:ogre", 300, 300)
    start = ogre.x
    ogre.modify("speed", multiply=factor)
    arena.world.run(ogre, script)
    arena.step(seconds=seconds)
    return ogre.x - start


@pytest.mark.parametrize(("factor", "far"), [(0, 0), (0.5, 102.5), (1, 205), (1.7, 205), (50, 205)])
def test_a_slowed_dash_falls_short_and_none_outruns_its_warning(lab, factor, far):
    moved = travel(lab, factor, lambda self: self.dash(205, 640, angle=0, warn=0.1), 2)
    assert moved == pytest.approx(far, abs=0.01)


@pytest.mark.parametrize("distance", [0, 1, 9.9, 333])
def test_a_dash_covers_its_distance_whether_or_not_it_ends_on_a_tick(lab, distance):
    moved = travel(lab, 1, lambda self: self.dash(distance, 900, angle=0, warn=0), 1)
    assert moved == pytest.approx(distance, abs=0.01)


@pytest.mark.parametrize("factor", [0, 0.25, 1, 2])
@pytest.mark.parametrize(("speed", "usual"), [(None, 100), (300, 300)])
def test_move_is_slowed_once(lab, factor, speed, usual):
    moved = travel(lab, factor, lambda self: self.move(self.x + 900, self.y, speed), 1)
    assert moved == pytest.approx(usual * factor, abs=0.05)


@pytest.mark.parametrize("speed", [None, 200])
def test_a_move_that_is_frozen_on_its_way_goes_on_after_the_thaw(lab, speed):
    arena = lab("[enemy.ogre]\nspeed = 200")
    ogre = arena.spawn("lab:ogre", 300, 300)
    goal = ogre.x + 200
    arena.world.run(ogre, lambda self: self.move(goal, self.y, speed))
    arena.step(seconds=0.5)
    arena.player.slow(ogre, 0, 3)
    arena.step(seconds=2.9)
    assert ogre.x == pytest.approx(goal - 100, abs=0.01)
    arena.step(seconds=1)
    assert ogre.x == pytest.approx(goal, abs=0.5)


@pytest.mark.parametrize(
    ("mode", "id", "dy"),
    [
        ("", "neo:storm_whispling", 0),
        ("", "neo:entropy", 0),
        ("", "geowar:death_knight", 0),
        ("neo", "neo:storm_whispling", -300),
        ("neo", "neo:cinder_imp", -500),
        ("neo", "neo:entropy", -600),
    ],
)
def test_the_frozen_stay_put(mode, id, dy):
    arena = Arena(mode, without=["story", "levels"] if mode else [], invincible=True)
    frozen = arena.spawn(id, 300, dy)
    frozen.modify("speed", multiply=0)
    place = frozen.x, frozen.y
    arena.step(seconds=5)
    assert (frozen.x, frozen.y) == place


@pytest.mark.parametrize(("id", "dy"), [("neo:cinder_imp", -560), ("neo:entropy", -630)])
def test_half_the_speed_goes_half_as_far_in_a_swoop_or_a_glide(id, dy):
    def pace(factor):
        arena = Arena("neo", without=["story", "levels"])
        enemy = arena.spawn(id, 0, dy)
        enemy.modify("speed", multiply=factor)
        arena.step()
        return math.hypot(enemy.vx, enemy.vy)

    assert pace(0.5) == pytest.approx(pace(1) / 2) and pace(1) > 100


def test_a_frozen_guard_leaves_its_post():
    arena = Arena(mods=[HIVE], invincible=True)
    arena.spawn("the_hive:hive_queen", 900)
    arena.step(seconds=2)
    guard, other, *_ = arena.world.find("the_hive:guard")
    guard.modify("speed", multiply=0)
    arena.step(2)
    assert (guard.vx, guard.vy) == (0, 0) and (other.vx or other.vy)
