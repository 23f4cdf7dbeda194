"""Walls in play: what they stop, and the ways round them."""

import math
from random import Random

import numpy as np
import pytest

from prismcade.core.sim.model.inputs import Bot

HOOK = """
    ............
    .########...
    .#......#...
    .#.@....#...
    .#......#...
    .####.###...
    ............
    ............
"""
VAULT = """
    ############
    #.....#....#
    #.@...#....#
    #.....#....#
    ############
"""


def go(run, ticks, until=lambda: False, **actions):
    for _ in range(ticks):
        run.step(actions)
        if until():
            break
    assert not run.guard.faults
    return until()


def put(run, id, column, line, **fields):
    entity = run.world.spawn(f"demo:{id}", column * 32 + 16, line * 32 + 16, **fields)
    run.settle()
    return entity


def gaps(run, x, y):
    """How far each place is from the nearest wall, by brute force."""
    walls = run.mode.provenance.map.walls
    size = run.mode.width / walls.shape[1]
    lines, columns = walls.nonzero()
    dx = np.abs(np.reshape(x, (-1, 1)) - (columns + 0.5) * size) - size / 2
    dy = np.abs(np.reshape(y, (-1, 1)) - (lines + 0.5) * size) - size / 2
    return np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)).min(axis=1)


def cave(seed, size=24, share=0.25):
    cells = np.where(np.random.default_rng(seed).random((size, size)) < share, "#", ".")
    return "\n".join(map("".join, cells))


def test_a_player_starts_on_the_object_and_slides_along_a_wall(play):
    run = play(VAULT)
    assert (run.player.x, run.player.y) == (80, 80)
    go(run, 120, move=(1, 0.1))
    assert run.player.x == pytest.approx(192 - 12) and 100 < run.player.y < 116


@pytest.mark.parametrize("speed", [3000, 1e5, 1e7])
@pytest.mark.parametrize("radius", [0, 12, 40])
def test_nothing_tunnels(play, speed, radius):
    run = play(VAULT)
    for degrees in range(0, 360, 15):
        vx, vy = speed * math.cos(math.radians(degrees)), speed * math.sin(math.radians(degrees))
        put(run, "post", 3, 2, vx=vx, vy=vy, radius=radius)
    go(run, 10)
    posts = run.world.group("demo:post")
    assert ((posts["x"] > 32) & (posts["x"] < 192) & (posts["y"] > 32) & (posts["y"] < 128)).all()
    assert gaps(run, posts["x"], posts["y"]).min() >= radius - 0.01


def test_a_crowd_pushes_nobody_into_a_wall(play):
    run = play(HOOK)
    run.world.spawn_many("demo:chaser", np.full(400, 330.0), 100)
    for _ in range(40):
        go(run, 5)
        crowd = run.world.group("enemy")
        assert gaps(run, crowd["x"], crowd["y"]).min() > 11.99


def test_no_way_leads_between_walls_that_meet_at_a_corner(play):
    run = play("@.#. .#.. #... ....")
    chaser = put(run, "chaser", 2, 2, radius=1)
    go(run, 120)
    assert chaser.x + chaser.y > 90 and not run.world.find_path(80, 80, 16, 16)
    assert not run.world.line_of_sight(48, 16, 80, 48)


@pytest.mark.parametrize("radius", [4, 12, 16, 24, 45])
def test_a_chaser_of_any_size_finds_the_door(play, radius):
    run = play(HOOK)
    chaser = put(run, "chaser", 10, 2, radius=radius)
    assert go(run, 600, lambda: chaser.distance_to(run.player) < radius + 12)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("offset", [0, 5])
def test_every_chaser_with_a_way_arrives(play, seed, offset):
    """With an offset the walls are off the tiles, and so on a finer grid."""
    map = play.tiled.drawn(cave(seed))
    map["layers"][0] |= {"offsetx": offset, "offsety": offset}
    run, random = play(map), Random(seed)
    run.kernel.sim.separation, world = 0, run.world
    for radius in (6, 12, 30) * 10:
        place = world.free_place(random.uniform(0, 768), random.uniform(0, 768), 12)
        world.spawn("demo:chaser", *place, radius=radius)
    for _ in range(90):
        go(run, 10)
        for it in world.find("enemy"):
            if it.distance_to(run.player) < it.radius + 14:
                it.remove()
    assert [(it.x, it.y, it.radius) for it in world.find("enemy")] == []


def test_in_the_open_it_goes_straight_and_a_ghost_always_does(play):
    run = play(HOOK)
    near, ghost = put(run, "chaser", 7, 2), put(run, "ghost", 10, 1)
    go(run, 25)
    assert near.vx / near.vy == pytest.approx(-4) and ghost.vx / ghost.vy == pytest.approx(-3.5)
    assert 256 < ghost.x < 288


def test_each_player_has_a_field_and_the_nearer_by_foot_is_chased(play):
    run = play("@#......@ .#....... .#....... .#....... .#....... .........", players=2)
    first, second = run.world.players
    left, right = put(run, "chaser", 1, 5), put(run, "chaser", 2, 0)
    go(run, 90)
    assert left.distance_to(first) < 5 and right.distance_to(second) < 5
    second.remove()
    assert go(run, 300, lambda: right.distance_to(first) < 30)


def test_the_field_follows_a_player_across_a_large_map(play):
    run = play(" ".join(["@" + "." * 149, *["#" * 149 + "."] * 2, *["." * 150] * 100]))
    chaser = put(run, "chaser", 0, 4, speed=1200)
    go(run, 20)
    run.player.x, run.player.y = 16, 3000
    assert go(run, 300, lambda: chaser.distance_to(run.player) < 30)


def test_those_who_have_no_way_stay_out(play):
    run = play(VAULT)
    run.world.spawn_many("demo:chaser", np.full(200, 290.0), 80)
    go(run, 120)
    assert run.world.group("enemy")["x"].min() > 224 + 11.99


def test_walls_stop_shots_but_for_low_ones_and_phasing_shots(play):
    run = play("@....... ...#.... ...~.... ...#.... ...#....")
    posts = [put(run, "post", 5, 1), put(run, "post", 5, 2), put(run, "post", 5, 3)]
    posts.append(put(run, "post", 2, 4))
    darts = [put(run, "dart", 0, line, speed=30_000, pierce=5) for line in (1, 2, 3, 4)]
    darts[2].phasing = True
    go(run, 1)
    assert [it.health for it in posts] == [100, 90, 90, 90]
    assert [it.alive for it in darts] == [False, True, True, False]


def test_weapons_aim_at_what_they_can_hit(play):
    run = play("........ .#...... @#...... .#...... ........ ........")
    hidden, seen = put(run, "post", 2, 2), put(run, "post", 0, 5)
    assert run.player.nearest_foe() is hidden and run.player.nearest_foe(in_sight=True) is seen
    run.player.give("geowar:auto_bow"), run.player.give("geowar:laser_gun")
    assert go(run, 300, lambda: not seen.alive)
    go(run, 60)
    assert hidden.health == 100 and not run.world.count("geowar:arrow")


def test_bounce_rebounds_from_walls(play):
    run = play(VAULT)
    ball, seen = put(run, "ball", 8, 2, vx=200, vy=130), set()
    for _ in range(120):
        go(run, 1)
        seen.add((ball.vx, ball.vy))
    assert seen == {(x, y) for x in (200, -200) for y in (130, -130)}


@pytest.mark.parametrize("seed", range(3))
def test_sight_moves_and_paths_agree_with_brute_force(play, seed):
    run, random = play(cave(seed, 12, 0.2)), Random(seed)
    world, shares = run.world, np.linspace(0, 1, 600)

    def least_gap(start, end):
        return gaps(run, *(a + (b - a) * shares for a, b in zip(start, end, strict=True))).min()

    for _ in range(40):
        wanted = [(random.uniform(0, 384), random.uniform(0, 384)) for _ in range(2)]
        start, end = (world.free_place(*it, 10) for it in wanted)
        assert gaps(run, *start) > 9.99
        gap = least_gap(start, end)
        assert 0 < gap < 1 or world.line_of_sight(*start, *end) == (gap > 0)
        dx, dy = end[0] - start[0], end[1] - start[1]
        share = world.free_share(*start, dx, dy, 10)
        stop = start[0] + dx * share, start[1] + dy * share
        assert least_gap(start, stop) > 9.5 and (share == 1 or gaps(run, *stop) < 10.1)
        path = [start, *world.find_path(*start, *end, 10)]
        assert path[-1] == end and min(map(least_gap, path, path[1:])) > 9.5


def test_a_script_s_move_goes_round_and_its_teleport_stays_out_of_sealed_rooms(play):
    run = play(HOOK)
    post = put(run, "post", 10, 2, speed=300)
    run.world.run(post, lambda it: it.move(200, 100))
    assert go(run, 200, lambda: math.dist((post.x, post.y), (200, 100)) < 1)
    run = play(VAULT)
    post = put(run, "post", 1, 1)
    run.world.run(post, lambda it: it.teleport(300, 80, warn=0))
    go(run, 5)
    assert post.x == pytest.approx(180)


def test_drops_and_minions_can_be_reached_but_what_was_put_in_a_vault_stays(play):
    run = play(VAULT, {"type": "coin", "x": 300, "y": 80})
    go(run, 1)
    assert run.world.find("demo:coin")[0].x == 300
    assert put(run, "post", 9, 2).x == 304
    moved = put(run, "coin", 9, 2), put(run, "post", 6, 2), put(run, "post", 9, 2, by=run.player)
    assert all(32 < it.x <= 192 - it.radius + 0.01 for it in moved)
    run.player.x = 300
    assert run.world.free_place(80, 80)[0] > 224


def test_one_that_is_put_in_a_wall_comes_out_on_the_side_that_can_be_reached(play):
    run = play(VAULT)
    run.player.x = 222
    go(run, 1)
    assert run.player.x == pytest.approx(180)


def test_players_with_no_start_of_their_own_stand_in_the_same_room(play):
    assert all(it.x < 192 for it in play(VAULT, players=4).world.players)
    assert play(VAULT.replace("@", "."), players=2).world.players[1].x < 192


def test_nothing_that_geo_war_brings_lands_in_a_wall_or_a_sealed_room(play):
    cells = np.full((50, 70), ".")
    cells[:, 44:47] = cells[::9, ::7] = cells[38, :30] = cells[38:, 30] = "#"
    cells[20, 35] = "@"
    options = {"character": "archer", "invincible": True, "start_at": 175, "level": 20}
    spawn = (("geowar:slime", 50),)
    run = play(" ".join(map("".join, cells)), mode="geowar:blitz", spawn=spawn, **options)
    seen = []
    run.listeners.append(lambda it: it.type == "spawn" and seen.append(it))
    for _ in range(900):
        run.step(run.autoplay(None))
    bodies = [(it, run.world.content(it.id)) for it in seen]
    things = [it for it, body in bodies if body.role in ("fighter", "pickup") and not body.phasing]
    things += run.world.find("obstacle")
    assert run.world.count("boss") and run.world.count("obstacle") and len(things) > 100
    x, y = np.array([(it.x, it.y) for it in things]).T
    assert gaps(run, x, y).min() > 5 and x.max() < 44 * 32
    assert not ((x < 30 * 32) & (y > 38 * 32)).any() and not run.guard.faults


def test_geo_war_s_bot_fetches_loot_from_behind_a_wall_and_its_questions_change_nothing(play):
    wide = " ".join(["." * 24] * 5 + [f"......{it}......" for it in HOOK.split()] + ["." * 24] * 5)
    chest = {"type": "geowar:big_gem", "x": 16 * 32, "y": 5 * 32}
    run, twin = (play(wide, chest, mode="geowar:survival", character="archer") for _ in range(2))
    gem, bot = run.world.find("geowar:big_gem")[0], Bot(Random(0))
    while gem.alive and run.tick < 900:
        actions = run.autoplay(bot)
        run.step(actions), twin.step(actions)
    assert not gem.alive and run.state_hash() == twin.state_hash()


def test_those_who_have_no_way_wait_while_they_are_far_off(play):
    run = play("@#" + "." * 40 + " " + ".#" + "." * 40)
    near, far = put(run, "chaser", 5, 0), put(run, "chaser", 40, 0)
    go(run, 60)
    assert (near.x, far.x) == pytest.approx((76, 1296))
