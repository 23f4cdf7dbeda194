"""Shapes and solids in play, some against a slow check that shares no code with them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.testing import Arena

SLACK = 0.3


def gap(shape, shot, x, y):
    """The distance from points, measured from a shot's place, to the shot."""
    if shape == "circle":
        return np.hypot(x, y) - shot["radius"]
    if shape == "rect":
        half_x, half_y = shot["width"] / 2, shot["height"] / 2
        return np.hypot(x - np.clip(x, -half_x, half_x), y - np.clip(y, -half_y, half_y))
    turn = np.radians(shot["angle"])
    if shape == "beam":
        along = np.clip(x * np.cos(turn) + y * np.sin(turn), 0, shot["length"])
        return np.hypot(x - along * np.cos(turn), y - along * np.sin(turn)) - shot["radius"]
    spokes = turn + np.radians(np.linspace(-0.5, 0.5, 1500) * shot["arc"])[:, None, None]
    inner = max(0, shot["radius"] - shot["width"]) if shot["width"] else 0
    along = np.clip(x * np.cos(spokes) + y * np.sin(spokes), inner, shot["radius"])
    return np.hypot(x - along * np.cos(spokes), y - along * np.sin(spokes)).min(axis=0)


@pytest.mark.parametrize("shape", ["circle", "rect", "beam", "arc"])
def test_what_collides_agrees_with_brute_force(shape, tmp_path):
    (tmp_path / "lab.py").write_text("")
    (tmp_path / "lab.toml").write_text(
        f'[enemy.post]\ndamage = 0\n[projectile.probe]\nteam = "player"\nshape = "{shape}"\n'
        "pierce = -1\ndamage = 0\n"
    )
    arena = Arena(plugins=[tmp_path / "lab.py"])
    world, heard = arena.world, set()

    class Ears:
        @hookimpl
        def collide(self, event):
            if event.source.matches("lab:probe"):
                heard.add((event.source.id, event.target.id))

    arena.listen(Ears())

    @settings(max_examples=20)
    @given(st.integers(0, 2**32), st.sampled_from([3, 60, 400]), st.sampled_from([0, 300, 6000]))
    def check(seed, crowd, pace):
        rng = np.random.default_rng(seed)
        world.group("enemy").remove()
        world.group("projectile").remove()
        heard.clear()
        radii = np.where(rng.random(crowd) < 0.05, 70, rng.uniform(3, 14, crowd))
        x, y, vx, vy = (
            *rng.uniform(500, 1100, (2, crowd)),
            *rng.uniform(-0.2, 0.2, (2, crowd)) * pace,
        )
        ids = world.spawn_many("lab:post", x, y, radius=radii, vx=vx, vy=vy)["id"].astype(int)
        shots = {}
        for _ in range(14):
            shot = dict(zip(("x", "y"), rng.uniform(450, 1150, 2), strict=True))
            shot |= dict(zip(("vx", "vy"), rng.uniform(-1, 1, 2) * pace, strict=True))
            shot |= {"angle": rng.uniform(-360, 360), "arc": rng.uniform(5, 360)}
            shot |= {"length": rng.uniform(0, 400), "height": rng.uniform(1, 90)}
            shot |= {"radius": rng.uniform(1, 150 if shape == "arc" else 20)}
            shot |= {"width": rng.choice([0, rng.uniform(1, 200)])}
            shots[world.spawn("lab:probe", **shot).id] = shot
        arena.step()
        moments = np.array([[1.0]]) if shape == "arc" else np.linspace(0, 1, 400)[:, None]
        for id, shot in shots.items():
            dx = x - shot["x"] + (vx - shot["vx"]) / 60 * moments
            dy = y - shot["y"] + (vy - shot["vy"]) / 60 * moments
            gaps = gap(shape, shot, dx, dy).min(axis=0) - radii
            found = {target for source, target in heard if source == id}
            assert set(ids[gaps < -SLACK]) <= found <= set(ids[gaps < SLACK])

    check()


def test_a_fast_shot_hits_what_it_passed_and_only_the_first(lab):
    arena = lab()
    far, near = arena.spawn("lab:post", 600, 0), arena.spawn("lab:post", 300, 0)
    dart = arena.spawn("lab:dart", 50, 0, speed=60_000)
    arena.step()
    assert (near.health, far.health, dart.alive) == (90, 100, False)


def test_a_piercing_shot_hits_each_of_its_targets_once(lab):
    arena = lab()
    posts = [arena.spawn("lab:post", 100 + 60 * place, 0) for place in range(5)]
    arena.spawn("lab:dart", 50, 0, pierce=2, speed=120)
    arena.step(seconds=4)
    assert [post.health for post in posts] == [90, 90, 90, 100, 100]


def test_rehit_sets_how_often_a_lasting_shot_hurts(lab):
    arena = lab()
    post = arena.spawn("lab:post", 100, 0)
    arena.spawn("lab:dart", 100, 0, pierce=-1, speed=0, rehit=0.5)
    arena.step(seconds=2)
    assert post.health == 60


@pytest.mark.parametrize("solid", ["lab:block", "lab:rock"])
def test_solids_block_the_player_and_enemies_slide_round_them(lab, solid):
    arena = lab()
    block = arena.spawn(solid, 0, -120)
    arena.step(seconds=2, move=(0, -1))
    assert arena.player.y > block.y
    arena.spawn("lab:biter", 0, -250)
    assert arena.step(seconds=15, until=lambda: arena.events("hurt"))


def test_what_phases_passes_through_solids(lab):
    arena = lab()
    block, biter = arena.spawn("lab:block", 0, -120), arena.spawn("lab:biter", 0, -250)
    biter.phasing = True
    assert arena.step(seconds=3, until=lambda: biter.distance_to(block) < 2)


def test_a_spawn_with_no_free_place_takes_the_nearest(lab):
    arena = lab()
    rock = arena.spawn("lab:rock", 300, 0)
    post, coin = arena.spawn("lab:post", 310, 0), arena.spawn("lab:coin", 300, -5)
    assert (post.x - rock.x, post.y - rock.y) == pytest.approx((62, 0))
    assert (coin.x - rock.x, coin.y - rock.y) == pytest.approx((0, -58))
    outside = arena.spawn("lab:post", 9000, 0)
    assert outside.x == 4000 - outside.radius
