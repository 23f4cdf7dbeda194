"""Bullet patterns, against the curves that they describe."""

import cmath
import math
import random
import warnings

import numpy as np
import pytest

from prismcade import STEP
from prismcade.testing import Arena

SHOT = "[projectile.{}]\nlifetime = 20\nspeed = {}\n{}\n"


def shot(verbs="", name="it", speed=200):
    return SHOT.format(name, speed, verbs)


def place(entity):
    return complex(entity.x, entity.y)


def flown(speed, heading, seconds):
    """Where a shot gets to, by a fine sum. Both arguments are functions of time."""
    times = (np.arange(20_000) + 0.5) * seconds / 20_000
    return (speed(times) * np.exp(1j * np.radians(heading(times)))).mean() * seconds


def window(times, after, seconds):
    return np.clip(times - after, 0, seconds)


def test_curve_and_accelerate_follow_the_true_curve_in_either_order(lab):
    rng, cases, toml = random.Random(1), [], ""
    for number in range(40):
        turn, rate = rng.uniform(-120, 120), rng.uniform(-200, 200)
        a, b = (rng.choice([0, rng.uniform(0, 0.03), rng.uniform(0, 1)]) for _ in "ab")
        c, d = (rng.choice([9, rng.uniform(0, 0.03), rng.uniform(0, 1)]) for _ in "cd")
        to = 300 if rate > 0 else rng.choice([0, 50])
        verbs = [
            f"curve = {{ turn = {turn}, after = {a}, seconds = {c} }}",
            f"accelerate = {{ rate = {rate}, to = {to}, after = {b}, seconds = {d} }}",
        ]
        toml += shot("\n".join(rng.sample(verbs, 2)), f"s{number}")
        cases.append((turn, rate, a, b, c, d, 0 if rate > 0 else to))
    arena = lab(toml)
    shots = [arena.spawn(f"lab:s{number}", 900, angle=30) for number in range(40)]
    start = place(shots[0])
    for _ in range(4):
        arena.step(29)
        for it, (turn, rate, a, b, c, d, low) in zip(shots, cases, strict=True):
            true = flown(
                lambda t: np.clip(200 + rate * window(t, b, d), low, 300),  # noqa: B023
                lambda t: 30 + turn * window(t, a, c),  # noqa: B023
                arena.world.tick * STEP,
            )
            assert abs(place(it) - start - true) < 0.25


@pytest.mark.parametrize(
    "verbs",
    [
        "curve = { turn = 200 }\naccelerate = { rate = 300, after = 0.11 }",
        "follow = { path = [[1, 1], [30, 40], [90, 0]], loop = true }",
    ],
)
def test_a_pattern_is_the_same_from_toml_lua_and_python(make_pack, verbs):
    guns = '[enemy.toml]\nshoot = { shot = "it", every = 1, range = 5000 }\n'
    guns += '[enemy.lua]\nscript = "gun.lua"\n'
    pack = make_pack(shot(verbs) + guns, gun='return function(self) self:fire("it") end')
    arena, tracks = Arena(mods=[pack.root]), []
    for gun in ("toml", "lua", ""):
        gunner = arena.spawn(f"demo:{gun or 'lua'}", -1500)
        if not gun:
            gunner.fire("demo:it")
            gunner.remove()
        arena.step(99, until=lambda: arena.world.count("demo:it"))
        gunner.remove()
        [it] = arena.world.find("demo:it")
        arena.step(40)
        tracks.append(place(it))
        it.remove()
        arena.step()
    assert tracks == pytest.approx([tracks[0]] * 3, abs=1e-6)


def test_a_shot_that_has_stopped_sets_off_the_way_that_it_has_turned(lab):
    verbs = "accelerate = [{ rate = -400, seconds = 0.6 }, { rate = 100, after = 1 }]\n"
    arena = lab(shot(verbs + "curve = { turn = 900, after = 0.7, seconds = 0.1 }"))
    it = arena.spawn("lab:it", 500)
    start = place(it)
    arena.step(seconds=2)
    assert place(it) - start == pytest.approx(50 + 50j, abs=0.1)


@pytest.mark.parametrize("after", [0, 0.004, 0.02, 0.5, 0.51])
@pytest.mark.parametrize("first", [True, False])
def test_bursts_happen_between_ticks_and_the_next_counts_from_there(lab, after, first):
    verbs = [f'burst = {{ shot = "b", count = 3, after = {after} }}', "curve = { turn = 90 }"]
    toml = shot("\n".join(verbs if first else verbs[::-1]))
    toml += shot('burst = { shot = "c", count = 2, spread = 40, after = 0.107 }', "b", 100)
    arena = lab(toml + shot("curve = { turn = -60 }", "c", 150))
    start = place(arena.spawn("lab:it", 900))
    arena.step(seconds=1)
    point, true = start + flown(lambda t: 200, lambda t: 90 * t, after), []
    for heading in 90 * after + np.array([0, 120, 240]):
        for side in (-20, 20):
            last = flown(lambda t: 150, lambda t: heading + side - 60 * t, 0.893 - after)  # noqa: B023
            true.append(point + cmath.rect(10.7, math.radians(heading)) + last)
    found = sorted(arena.world.find("projectile"), key=lambda it: it.id)
    assert [place(it) for it in found] == pytest.approx(true, abs=0.25)


def test_a_burst_can_repeat_and_aim_at_a_foe(lab):
    verbs = 'burst = { shot = "b", count = 1, after = 0.1, every = 0.025, aim = "foe" }'
    arena = lab(shot(verbs) + shot("", "b", 50))
    parent = arena.spawn("lab:it", 900, angle=90)
    arena.step(seconds=1.1)
    made = arena.world.find("lab:b")
    assert parent.alive and len(made) == 41
    assert all(it.angle == pytest.approx(it.angle_to(arena.player)) for it in made)


def test_shots_that_burst_together_each_hand_on_their_own_side_power_and_credit(lab):
    toml = shot('burst = { shot = "b", count = 1, after = 0.2 }') + shot("damage = 7", "b")
    arena = lab(toml + "[weapon.mortar]\n[enemy.wall]\nhealth = 100\nspeed = 0")
    weapon, wall = arena.player.give("lab:mortar"), arena.spawn("lab:wall", 200)
    arena.player.power, arena.player["area"] = 3, 2
    weapon.fire("lab:it", 0), wall.fire("lab:it", 90)
    arena.step(seconds=0.3)
    ours, theirs = sorted(arena.world.find("lab:b"), key=lambda it: it.id)
    assert (ours.team, ours.owner, ours.weapon, ours.radius) == ("player", arena.player, weapon, 12)
    assert (theirs.team, theirs.owner, theirs.weapon, theirs.power) == ("enemy", wall, None, 1)
    arena.step(seconds=1)
    assert arena.result()["damage"] == {"lab:mortar": 21}


def test_what_a_hit_spawned_spawns_nothing_even_after_a_burst(lab):
    toml = shot('burst = { shot = "b", count = 4, after = 0.1 }\npierce = -1', speed=0)
    toml += shot("", "b") + '[item.fuse]\non_hit = { spawn = "it" }\n'
    arena = lab(toml + "[enemy.wall]\nhealth = 1e6\nspeed = 0")
    arena.player.give("lab:fuse")
    arena.player.attack(arena.spawn("lab:wall", 200), 1)
    arena.step(seconds=1)
    assert len(arena.events("spawn", "lab:it")) == 1 and len(arena.events("hit")) == 6


def test_an_endless_burst_is_warned_of_and_stops_only_its_pack(make_pack):
    pack = make_pack(shot('burst = { shot = "it", count = 30, after = 0.05 }'))
    with pytest.warns(UserWarning, match="demo:it can multiply without end"):
        arena = Arena(mods=[pack.root], allow_faults=True)
    arena._run.listeners.clear()
    arena.spawn("demo:it", 900)
    arena.step(seconds=1)
    assert "overran its budget" in arena.faults[0].message
    assert not arena.world.count("projectile") and not arena.over


@pytest.mark.parametrize(
    ("verbs", "warning"),
    [
        ('burst = { shot = "it", count = 1 }', ""),
        ('burst = { shot = "it", count = 1, every = 1 }', "multiply without end"),
        ("burst = { after = 30 }", "lifetime is over after 20"),
        ("burst = [{ after = 1 }, { after = 2 }]", "keep = true"),
        ("accelerate = { to = 50 }", "leads away from 50"),
        ("follow.nearest = 'pots'", "Nothing has the id or tag 'lab:pots'"),
        ("follow = { loop = true }", "nothing without a `path`"),
        ("follow = [{ path = [[1, 2]] }, { path = [[3, 4]] }]", "only one path"),
    ],
)
def test_what_cannot_be_meant_is_warned_of(lab, verbs, warning):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        lab(shot(verbs))
    assert [warning in str(it.message) for it in caught] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("path = [[0, 0]]", "goes nowhere"),
        ('path = [[1, 0]], target = "foe"', "only one of"),
        (f"path = {[[1, it] for it in range(1001)]}", "at most 1,000 points"),
    ],
    ids=["nowhere", "both", "long"],
)
def test_a_bad_path_is_refused(make_pack, cli, keys, message):
    outcome = cli("mod", "check", make_pack(shot(f"follow = {{ {keys} }}")).root)
    assert outcome.status == 1 and message in outcome.out + outcome.err


def along_path(points, distance):
    lengths = np.append(0, np.cumsum(abs(np.diff(points))))
    return complex(np.interp(distance, lengths, points))


def test_a_path_is_followed_exactly_round_any_corners_at_a_changing_speed(lab):
    rng, paths, toml = random.Random(2), [], ""
    for number in range(20):
        size = rng.choice([3, 30, 100])
        path = [[rng.uniform(-size, size), rng.uniform(-size, size)] for _ in range(5)]
        verbs = f"accelerate = {{ rate = 50 }}\nfollow = {{ path = {path}, loop = true }}"
        toml += shot(verbs, f"s{number}")
        points = np.array([complex(*it) for it in path])
        paths.append(np.append(0, points + points[-1] * np.arange(99)[:, None]))
    arena = lab(toml)
    shots = [arena.spawn(f"lab:s{number}", 900, angle=90) for number in range(20)]
    start = place(shots[0])
    for tick in range(1, 90):
        arena.step()
        distance = 200 * tick * STEP + 25 * (tick * STEP) ** 2
        for it, points in zip(shots, paths, strict=True):
            assert abs(place(it) - start - 1j * along_path(points, distance)) < 0.02


def test_an_enemy_patrols_places_in_the_arena_and_obeys_a_slow(lab):
    path = "path = [[100, 100], [200, 100], [200, 200]], arena = true, loop = true"
    arena = lab(f"[enemy.guard]\nspeed = 130\nfollow = {{ {path} }}")
    guard = arena.world.spawn("lab:guard", 30, 150)
    points = np.array([30 + 150j, *[100 + 100j, 200 + 100j, 200 + 200j] * 3])
    arena.step(seconds=2)
    assert place(guard) == pytest.approx(along_path(points, 260))
    guard.modify("speed", multiply=0.5)
    arena.step(seconds=4)
    assert place(guard) == pytest.approx(along_path(points, 520))


def test_a_smooth_path_passes_its_points_with_no_sharp_turn_and_then_goes_straight(lab):
    arena = lab(shot("follow = { path = [[100, 60], [200, -60], [300, 0]], smooth = true }"))
    it = arena.spawn("lab:it", 300)
    start, track, angles = place(it), [], []
    for _ in range(180):
        arena.step()
        track.append(place(it) - start), angles.append(it.angle)
    assert all(abs(np.array(track) - point).min() < 2 for point in (100 + 60j, 200 - 60j, 300))
    assert abs(np.diff(angles)).max() < 40 and angles[-1] == angles[-30]


def test_each_shot_follows_its_own_owner_and_flies_on_without_one(lab):
    arena = lab(shot("follow = { after = 0.5, distance = 30 }"))
    one, two = arena.spawn("lab:post", 500), arena.spawn("lab:post", -500)
    first, second = one.fire("lab:it", 90), two.fire("lab:it", 90)
    arena.step(seconds=0.6)
    two.remove()
    arena.step(seconds=1)
    assert place(first) == pytest.approx(place(one) + 30j)
    assert place(second) == pytest.approx(place(two) - 120j)


@pytest.mark.parametrize("target", ["target = 'foe'", "nearest = 'character'", "nearest = 'it'"])
def test_following_turns_no_faster_than_it_may(lab, target):
    arena = lab(shot(f"follow = {{ {target}, turn = 90 }}"))
    it = arena.spawn("lab:it", 900, angle=90)
    arena.spawn("lab:it", -900, speed=0), arena.spawn("lab:it", 900, 1900, speed=0)
    arena.step(seconds=0.5)
    assert it.angle == pytest.approx(135)
    arena.step(seconds=1.5)
    assert it.angle % 360 == pytest.approx(189, abs=5) and it.vx < -195


def test_homing_and_bouncing_keep_the_speed_that_was_gained(lab):
    arena = lab(shot("accelerate = { rate = 200, to = 400 }\nhoming = true\nbounce = true"))
    it = arena.spawn("lab:it", 1900)
    arena.step(seconds=2)
    assert (it.vx, it.vy) == pytest.approx((-400, 0), abs=1e-6)


def test_a_group_turns_and_heads_for_places_unless_a_script_steers(lab):
    arena = lab(shot(speed=60))
    free, held = (arena.spawn("lab:it", 500, angle=0) for _ in range(2))
    arena.step()
    held.steered, group, start = True, arena.world.group("lab:it"), place(free)
    group.turn(90, after=STEP / 4)
    assert (free.vx, free.vy, free.angle) == pytest.approx((0, 60, 90))
    assert place(free) - start == pytest.approx(0.25 - 0.25j)
    group.head_for(free.x - 10, free.y, turn=30)
    assert free.angle == pytest.approx(120)
    group.head_for(free.x, free.y - 10, distance=9.5)
    assert (free.vx, free.vy, free.angle) == pytest.approx((0, -30, -90))
    assert (held.vx, held.vy, held.angle, place(held)) == (60, 0, 0, start)
    for mistake in (lambda: group.turn([1, math.nan]), lambda: group.head_for(0, math.inf)):
        with pytest.raises(ValueError, match="must be finite"):
            mistake()
    assert free.vy == pytest.approx(-30)


def test_a_pack_names_its_own_leaders_without_its_namespace(make_pack):
    toml = shot('follow.nearest = "post"', "a") + shot('follow.nearest = "lure"', "b")
    arena = Arena(mods=[make_pack(toml + '[enemy.post]\nspeed = 0\ntags = ["lure"]').root])
    arena.spawn("demo:post", 900, 500)
    shots = [arena.spawn(f"demo:{name}", 900, angle=0) for name in "ab"]
    arena.step(5)
    assert [it.vy for it in shots] == pytest.approx([200, 200], abs=0.1)


OWN = """
import attrs
from prismcade.plugins.kit import Projectile

@attrs.frozen(kw_only=True)
class Own(Verb):
    mine: int = 0

@attrs.frozen(kw_only=True)
class Dart(Projectile):
    curve: float = 0

@hookimpl
def register(registry):
    registry.kind("dart", Dart)
    for name in ("accelerate", "burst", "follow"):
        registry.verb(name, Own)
"""


def test_a_plugins_own_verb_or_key_of_the_same_name_wins(lab):
    toml = "[dart.it]\ncurve = 3\naccelerate.mine = 1\nburst.mine = 2\nfollow.mine = 3\n"
    dart = lab(toml + '"prismcade:curve".turn = 5', OWN).world.content("lab:it")
    names = ["lab:accelerate", "lab:burst", "lab:follow", "prismcade:curve"]
    assert dart.curve == 3 and [name for name, _ in dart.verbs] == names
