import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.plugins.runner.race import race_of

CLASSIC = ["red", "green", "blue"]
PRIMARIES = ["red", "yellow", "blue"]
MIXES = {
    "orange": ("red", "yellow"),
    "mixed_green": ("yellow", "blue"),
    "purple": ("blue", "red"),
}


def slots(arena):
    """First, second and merged, by their bare names."""
    race = race_of(arena.world)
    merged = race.worn.id if race.worn and race.worn.mixes else ""
    return tuple(id.removeprefix("runner:") for id in (*race.slots, merged))


def fields(*hues):
    return [f"{hue}_field" for hue in hues]


@pytest.mark.parametrize(("taken", "barrier"), [*itertools.product(CLASSIC, CLASSIC)])
def test_classic_passes_a_barrier_only_in_the_colour_last_taken(
    open_track, run_into, taken, barrier
):
    arena = open_track("runner:classic")
    run_into(arena, *fields(barrier, taken))
    assert arena.player.tint == arena.world.content(f"runner:{taken}").color
    run_into(arena, f"{barrier}_barrier")
    assert arena.over == (taken != barrier)


def test_mix_is_the_default_and_its_slots_fill_as_the_table_says(open_track, run_into):
    arena = open_track("runner")
    assert arena.world.mode.id == "runner:mix"
    assert slots(arena) == ("", "", "")
    for takes, expected in [
        ("blue", ("blue", "", "")),
        ("red", ("red", "blue", "purple")),
        ("yellow", ("yellow", "red", "orange")),
        ("blue", ("blue", "yellow", "mixed_green")),
    ]:
        run_into(arena, f"{takes}_field")
        assert slots(arena) == expected
        assert arena.player.tint == arena.world.content(f"runner:{expected[2] or takes}").color


def test_taking_the_colour_in_first_changes_nothing(open_track, run_into):
    arena = open_track()
    run_into(arena, *fields("blue", "blue"))
    assert slots(arena) == ("blue", "", "")
    run_into(arena, *fields("red", "red"))
    assert slots(arena) == ("red", "blue", "purple")


@pytest.mark.parametrize("kind", ["barrier", "field"])
@pytest.mark.parametrize("secondary", MIXES)
@pytest.mark.parametrize("taken", [(), ("red",), *itertools.permutations(PRIMARIES, 2)], ids=str)
def test_a_secondary_ends_the_run_unless_it_is_the_merged_colour(
    open_track, run_into, taken, secondary, kind
):
    arena = open_track()
    run_into(arena, *fields(*taken))
    before = slots(arena)
    run_into(arena, f"{secondary}_{kind}")
    assert arena.over == (set(taken) != set(MIXES[secondary]))
    assert slots(arena) == before


def test_primaries_are_always_safe_and_the_last_two_different_ones_are_kept(open_track, run_into):
    @settings(max_examples=12)
    @given(st.lists(st.sampled_from(PRIMARIES), max_size=8))
    def check(taken):
        arena = open_track()
        run_into(arena, *fields(*taken))
        changes = ["", ""] + [hue for hue, _ in itertools.groupby(taken)]
        assert not arena.over
        assert slots(arena)[:2] == (changes[-1], changes[-2])

    check()


def test_the_runner_cannot_touch_the_fields_of_two_lanes_at_once(open_track):
    for offset in range(-8, 9, 4):
        arena = open_track()
        arena.spawn("runner:red_field", offset - 56, -56)
        arena.spawn("runner:blue_field", offset + 56, -56)
        arena.step(seconds=0.5)
        assert len(arena.events("pickup")) == (abs(offset) == 8)


@pytest.mark.parametrize(
    ("mode", "pieces", "cause"),
    [
        ("classic", ["blue_barrier"], "Hit a blue barrier: you were red"),
        ("mix", ["red_field", "orange_field"], "Hit an orange field: you had mixed no colour"),
        (
            "mix",
            ["red_field", "blue_field", "mixed_green_barrier"],
            "Hit a green barrier: you were purple",
        ),
    ],
)
def test_the_end_names_its_cause(open_track, run_into, mode, pieces, cause):
    arena = open_track(f"runner:{mode}")
    run_into(arena, *pieces)
    assert (arena.result()["outcome"], arena.result()["cause"]) == ("lost", cause)


def test_a_plugin_can_open_a_barrier_in_the_collide_hook(open_track, run_into):
    class Ghost:
        @hookimpl
        def collide(self, event):
            if event.source.matches("runner:blue_barrier"):
                event.cancel()

    arena = open_track("runner:classic")
    arena.listen(Ghost())
    run_into(arena, "blue_barrier")
    assert not arena.over
    run_into(arena, "green_barrier")
    assert arena.over


def test_a_plugin_can_refuse_a_field_and_grant_another_life(open_track, run_into):
    class Stubborn:
        @hookimpl
        def pickup(self, event):
            event.cancel()

        @hookimpl
        def death(self, event):
            event.cancel()

    arena = open_track("runner:classic")
    arena.listen(Stubborn())
    run_into(arena, "blue_field", "blue_barrier")
    assert slots(arena)[0] == "red"
    assert arena.events("hurt")
    assert not arena.over


def test_a_gate_shatters_and_counts_once_even_where_two_of_its_pieces_meet(open_track):
    arena = open_track("runner:classic")
    gate = [arena.spawn("runner:red_barrier", dx, -56) for dx in (-168, -56, 56)]
    other = arena.spawn("runner:blue_barrier", 168, -56)
    arena.step(seconds=0.5)
    assert [piece.alive for piece in gate] == [False] * 3
    assert other.alive
    assert race_of(arena.world).gates == len(arena.events("sound", "runner:pass_sound")) == 1
