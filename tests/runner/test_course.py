"""The course, judged by a search that shares no code with its generator.

The search knows only where the pieces are, how fast the field scrolls, and that a key moves the
runner by a fixed step each tick. It stands still while a row goes by, and keeps clear of every
edge, so whatever it finds can be played. One of its routes is played, to show that.
"""

import bisect
import functools
import math

import pytest

from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import race_of
from prismcade.plugins.runner.scroll import LOOKAHEAD
from prismcade.testing import Arena

MODES = ["runner:mix", "runner:classic"]
MIXES = {
    "runner:orange": {"runner:red", "runner:yellow"},
    "runner:mixed_green": {"runner:yellow", "runner:blue"},
    "runner:purple": {"runner:red", "runner:blue"},
}
#: The runner's own figures, which `lay_course` holds against the game's.
STRIDE, RADIUS = 11, 18
#: The places that whole steps from the middle reach, as the bits of a number.
PLACES = [track.MIDDLE + STRIDE * n for n in range(-23, 24)]
EVERYWHERE = (1 << len(PLACES)) - 1


@functools.cache
def distances(start, top, ramp):
    """How far the field has moved after each tick, until it has been at top speed for 10 s."""
    moved = [0.0]
    while len(moved) < (ramp + 10) * 60:
        speed = min(top, math.sqrt(start**2 + 2 * moved[-1] * (top - start) / ramp))
        moved.append(moved[-1] + speed / 60)
    return moved


def lay_course(arena):
    """A seed's rows, as a run would meet them, without the cost of running it."""
    assert (arena.player.speed / 60, arena.player.radius) == (STRIDE, RADIUS)
    scroll = dict(arena.world.mode.verbs)["runner:scroll"]
    moved = distances(scroll.speed, scroll.top_speed, scroll.ramp)
    course, loading = race_of(arena.world).course, round(scroll.loading * 60) + 2
    rows = course.extend(arena.world, LOOKAHEAD)
    while course.end < moved[-1]:
        # The clock decides which patterns can turn up.
        arena._run.clock.tick = loading + 1 + bisect.bisect(moved, course.end - LOOKAHEAD)
        rows += course.extend(arena.world, course.end + 0.001)
    return [row for row in rows if row.at < moved[-1] - 100], moved


@functools.cache
def between(left, right):
    return sum(1 << bit for bit, x in enumerate(PLACES) if left <= x <= right)


@functools.cache
def widen(places, ticks):
    for _ in range(min(ticks, len(PLACES))):
        places = (places | places << 1 | places >> 1) & EVERYWHERE
    return places


def outcomes(row, reach, hand):
    """Each hand that a runner can leave a row with, and the places where it does."""
    return _outcomes(row.pieces, abs(row.drift), reach, hand)


@functools.cache
def _outcomes(pieces, drift, reach, hand):
    slid = math.ceil(drift * reach) + 1
    clear, found = EVERYWHERE, {}
    for lane in range(-1, 6) if drift else range(5):
        if piece := pieces[lane % 5]:
            x, half = track.LEFT + 112 * lane + 56, piece.width / 2
            matches = set(hand) == MIXES[piece.hue] if piece.hue in MIXES else hand[0] == piece.hue
            if not matches:
                clear &= ~between(x - half - RADIUS - slid, x + half + RADIUS + slid)
                if piece.kind == "runner:field" and piece.hue not in MIXES:
                    after = piece.hue, hand[0]
                    found[after] = found.get(after, 0) | between(x - half, x + half)
    return {**found, hand: clear}


def search(rows, moved, first):
    """A route, as (the tick by which to be there, x) for each row; None if there is none."""
    states, history, free_from = {(first, ""): 1 << len(PLACES) // 2}, [], 0
    for row in rows:
        reach = max(piece.height for piece in row.pieces if piece) / 2 + RADIUS + 1
        arrives = bisect.bisect(moved, row.at - reach) - 1
        ticks, free_from = max(0, arrives - free_from), bisect.bisect(moved, row.at + reach)
        history.append((row, reach, arrives, ticks, states))
        before, states = states, {}
        for hand, places in before.items():
            places = widen(places, ticks)
            for after, allowed in outcomes(row, reach, hand).items():
                if places & allowed:
                    states[after] = states.get(after, 0) | places & allowed
        if not states:
            return None
    return walk_back(history, *next(iter(states.items())))


def walk_back(history, hand, places):
    for row, reach, arrives, ticks, states in reversed(history):
        place = places & -places
        yield arrives, PLACES[place.bit_length() - 1]
        near = widen(place, ticks)
        hand, places = next(
            (earlier, were & near)
            for earlier, were in states.items()
            if were & near and outcomes(row, reach, earlier).get(hand, 0) & place
        )


def first_colour(mode):
    return "runner:red" if mode == "runner:classic" else ""


@pytest.mark.parametrize("mode", MODES)
def test_there_is_a_way_through_200_seeds_up_to_top_speed(mode):
    for seed in range(200):
        rows, moved = lay_course(Arena(mode, seed=seed))
        assert len(rows) > 100
        assert search(rows, moved, first_colour(mode)), f"seed {seed}"


@pytest.mark.parametrize("mode", MODES)
def test_the_searchs_route_can_be_played_with_two_keys(mode, running):
    rows, moved = lay_course(Arena(mode, seed=7))
    arena, tick = running(mode, seed=7), 0
    for due, x in sorted(search(rows, moved, first_colour(mode))):
        steps = round((x - arena.player.x) / STRIDE)
        arena.step(due - abs(steps) - tick)
        arena.step(abs(steps), move=(math.copysign(1, steps), 0))
        tick = due
    assert not arena.over
    assert race_of(arena.world).distance == pytest.approx(moved[tick])
    assert moved[tick] - moved[tick - 60] == pytest.approx(moved[-1] - moved[-61])


@pytest.mark.parametrize("mode", MODES)
def test_the_search_finds_no_way_through_a_course_that_comes_too_fast(mode):
    rows, moved = lay_course(Arena(mode))
    assert search(rows, moved[::12] + moved[-1:], first_colour(mode)) is None


@pytest.mark.parametrize("mode", MODES)
def test_a_course_has_gates_across_the_whole_width_and_grows_harder(mode):
    early = late = 0
    for seed in range(10):
        rows, moved = lay_course(Arena(mode, seed=seed))
        ticks = [bisect.bisect(moved, row.at) for row in rows]
        early, late = early + ticks[30] - ticks[0], late + ticks[-1] - ticks[-31]
        whole = next(row for row in rows if len(set(row.pieces)) == 1 and row.is_gate)
        assert sum(piece.width for piece in whole.pieces) == track.WIDTH
        assert not any(row.drift for row in rows[:15])
        assert any(row.drift for row in rows[15:])
    assert late < 0.8 * early


def test_a_seed_always_gives_its_own_course():
    one, again, other = (lay_course(Arena("runner", seed=seed))[0] for seed in (1, 1, 2))
    assert one == again != other


@pytest.mark.parametrize(
    ("mode", "off"),
    [
        ("runner:mix", "runner:red_field"),
        ("runner:mix", "runner:purple"),
        ("runner:classic", "runner:green_barrier"),
    ],
)
def test_with_a_piece_switched_off_the_course_can_still_be_passed(mode, off):
    rows, moved = lay_course(Arena(mode, disable=[off]))
    assert not any(off in (piece.id, piece.hue) for row in rows for piece in row.pieces if piece)
    assert search([row for row in rows if any(row.pieces)], moved, first_colour(mode))
