"""A rate is exact however it falls between the ticks."""

import pytest

from prismcade.testing import Arena

SECONDS = 10
SLOW = [0.02, 0.025, 0.2 / 1.3, 0.2 / 1.4, 0.31]


def about(period):
    """So many times in SECONDS, give or take what fits into one tick."""
    return pytest.approx(SECONDS / period, abs=1 + 1 / 60 / period)


@pytest.mark.parametrize("period", [0.004, 0.011, *SLOW])
@pytest.mark.parametrize("held_by", ["rehit", "safety"])
def test_a_lasting_touch(lab, period, held_by):
    arena, periods = lab(), {"rehit": 0.001, "safety": 0, held_by: period}
    post = arena.spawn("lab:post", 99, 0, health=1e6, safety=periods["safety"])
    arena.spawn(
        "lab:dart", 99, 0, speed=0, pierce=-1, damage=1, rehit=periods["rehit"]
    ).lifetime = 99
    arena.step(seconds=SECONDS)
    assert 1e6 - post.health == about(period)


@pytest.mark.parametrize(("every", "haste"), [(0.01, 1), (0.05, 9), (0.11, 1.3), (1, 0.7)])
def test_volleys(lab, every, haste):
    arena = lab(f"[enemy.gun]\nshoot.every = {every}", invincible=True)
    arena.spawn("lab:gun", 99, 0, attack_speed=haste)
    arena.step(seconds=SECONDS)
    assert arena.result()["spawned"]["prismcade:bullet"] == about(every / haste)


def test_a_change_of_haste_neither_skips_nor_repeats_a_turn(lab):
    arena = lab("[enemy.gun]\nshoot.every = 0.1", invincible=True)
    gun = arena.spawn("lab:gun", 99, 0)
    for tick in range(SECONDS * 60):
        gun.attack_speed = 0.5 if tick % 2 else 3.5
        arena.step()
    assert arena.result()["spawned"]["prismcade:bullet"] == about(0.05)


@pytest.mark.parametrize("period", SLOW)
def test_loops_of_waits_and_timers_in_python_and_lua(tmp_path, period):
    (tmp_path / "mod.toml").write_text('id = "loops"\nversion = "1.0"\napi = 1')
    (tmp_path / "main.lua").write_text(f"""
        local function again()
          game.player.value = game.player.value + 1
          game.after({period}, again)
        end
        game.on("start", function()
          again()
          while true do game.wait({period}); game.score = game.score + 1 end
        end)
    """)
    arena, counts = Arena(mods=[tmp_path]), {"wait": 0, "together": 0, "timer": 0}

    def waiter(self):
        while True:
            yield self.wait(period)
            counts["wait"] += 1

    def juggler(self):
        while True:
            yield self.together(lambda it: it.wait(period))
            counts["together"] += 1

    def timer():
        counts["timer"] += 1
        arena.world.after(period, timer)

    arena.world.run(arena.player, waiter)
    arena.world.run(arena.player, juggler)
    timer()
    arena.step(seconds=SECONDS)
    assert [*counts.values(), arena.player.value, arena.world.score] == [about(period)] * 5


def test_cooldowns_outlast_the_growth_of_their_table(lab):
    arena = lab()
    places = [(100 + 30 * (at % 60), 100 + 30 * (at // 60)) for at in range(3000)]
    arena.world.spawn_many("lab:post", *zip(*places, strict=True))
    for rehit in (0, 0.25):
        arena.world.spawn("lab:dart", 900, 900, radius=2000, speed=0, pierce=-1, rehit=rehit)
    arena.step(seconds=1)
    assert set(arena.world.group("lab:post")["health"]) == {50}
