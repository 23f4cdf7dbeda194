"""Periods, durations and distances are exact, whether or not they end on a tick."""

import pytest

from prismcade.testing import Arena


@pytest.mark.parametrize("seconds", [0.004, 0.3, 1.2, 2])
def test_a_burn_deals_its_rate_times_its_time(lab, seconds):
    arena = lab(f"[enemy.torch]\nspeed = 0\non_hit = {{ burn = 10, seconds = {seconds} }}")
    arena.spawn("lab:torch", 500).attack(arena.player, 1)
    arena.step(seconds=3)
    assert 999 - arena.player.health == pytest.approx(10 * seconds, abs=1e-3)


def test_a_second_hit_lengthens_a_burn_by_the_time_between_them(lab):
    arena = lab("[enemy.torch]\nspeed = 0\non_hit = { burn = 10, seconds = 1 }")
    torch = arena.spawn("lab:torch", 500)
    for _ in range(2):
        torch.attack(arena.player, 1)
        arena.step(seconds=0.7)
    arena.step(seconds=2)
    assert 998 - arena.player.health == pytest.approx(17, abs=1e-3)


@pytest.mark.parametrize(("every", "surges"), [(0.025, 40), (0.04, 25), (0.005, 200), (0.5, 2)])
def test_surges_keep_their_period(lab, every, surges):
    arena = lab(
        f"""
        [mode.siege]
        waves = {{ rate = 0.001, rate_per_minute = 0, surge_every = {every}, surge = 1000 }}
        [character.hero]
        appears = {{ mode = "siege" }}
        [enemy.dud]
        appears = {{ mode = "siege" }}
        """,
        mode="lab:siege",
    )
    arena.step(seconds=1)
    assert arena.world.count("enemy") == 1 + surges


@pytest.mark.parametrize("seconds", [0.09, 0.11, 0.5])
def test_a_sweep_turns_at_its_rate_and_through_its_angle(lab, seconds):
    arena = lab()
    post = arena.spawn("lab:post", 900)
    arena.world.run(post, lambda self: self.beam(seconds=seconds, sweep=90, angle=0, warn=0))
    arena.step(4)
    assert post.angle == pytest.approx(90 / seconds * 3 / 60, abs=1e-3)
    arena.step(seconds=1)
    assert post.angle == pytest.approx(90, abs=1e-3)


@pytest.mark.parametrize("speed", [230, 1000, 2900])
def test_a_shockwave_ends_at_the_radius_that_was_shown(lab, speed):
    arena = lab()
    arena.world.run(
        arena.spawn("lab:post", 900), lambda self: self.shockwave(200, speed, gaps=0, warn=0)
    )
    arena.step()
    (wave,) = arena.world.find("prismcade:shockwave")
    assert arena.step(seconds=1, until=lambda: not wave.alive)
    assert wave.radius == pytest.approx(200, abs=0.02)


def neo(lab, patch):
    return lab(f'[patch."neo:endless"]\n{patch}', mode="neo", without=["story", "levels"])


@pytest.mark.parametrize(("puff", "motes"), [(0.02, 12), (0.03, 18), (0.11, 66)])
def test_a_click_streams_for_its_puff(lab, puff, motes):
    arena = neo(lab, f'"neo:cast" = {{ rate = 600, puff = {puff} }}')
    arena.step(cast=True, aim=(0, 0))
    arena.step(20)
    assert len(arena.events("spawn", "neo:mana")) == motes


def test_clicking_does_not_beat_a_slow_stream(lab):
    arena = neo(lab, '"neo:cast" = { rate = 4, puff = 0 }')
    for tick in range(120):
        arena.step(cast=tick % 3 == 0, aim=(0, 0))
    assert 6 <= len(arena.events("spawn", "neo:mana")) <= 8


def test_the_flood_rises_on_time(lab):
    patch = '[patch."neo:classic"]\n"neo:flood".level_every = 1.008'
    arena = lab(patch, mode="neo:classic", without=["story"], start_at=1007.5, invincible=True)
    arena.step(29)
    assert arena.player.level == 1000
    arena.step()
    assert arena.player.level == 1001


def test_mana_swells_evenly():
    arena = Arena()
    mote = arena.spawn("neo:mana", 500)
    arena.step(3)
    assert mote.radius == pytest.approx(9 + 14 * 3 / 60)


def test_a_verb_with_ticks_per_update_skips_the_ticks_between(lab):
    python = """
import attrs
from prismcade import Verb, hookimpl

@attrs.frozen
class Look(Verb):
    ticks_per_update = 20

    def update(self, world, group):
        world.log(world.tick)

@hookimpl(specname="register")
def add(registry):
    registry.verb("look", Look)
"""
    arena = lab("[enemy.owl.look]", python)
    arena.spawn("lab:owl", 300, 0)
    arena.step(60)
    first, *later = map(int, arena.result()["log"])
    assert later == [first + 20, first + 40]
