"""Moving, casting, and the colours."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.plugins.neo.rules.hues import Hue, apart, turned
from prismcade.testing import Arena

ENEMIES = ["neo:cinder_imp", "neo:storm_whispling", "neo:crystal_automaton", "neo:entropic_wraith"]
RED, YELLOW, CYAN, PURPLE = HUES = [0, 60, 180, 280]


def test_neo_moves_and_stays_in_the_arena(field):
    neo = field.player
    x, y = neo.x, neo.y
    field.step(30, move=(-1, 0))
    assert (neo.x, neo.y) == pytest.approx((x - neo.speed / 2, y), abs=0.1)
    field.step(seconds=2.5, move=(-1, 1))
    assert (neo.x, neo.y) == pytest.approx((44, 624))
    assert not field.hurts()


@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize("id", ENEMIES)
def test_a_cloud_hurts_only_enemies_of_its_own_colour(field, id, number):
    lost = field.click(field.target(id), pick=number)
    matches = ENEMIES.index(id) == number - 1
    assert (lost > 0) == matches
    assert bool(field.events("blocked", id)) != matches


@pytest.mark.parametrize(("hue", "hurts"), [(24, True), (26, False), (336, True), (334, False)])
def test_a_colour_matches_within_25_degrees(field, hue, hurts):
    field.player["neo:hue"] = hue
    assert (field.click(field.target("neo:cinder_imp")) > 0) == hurts


def test_a_cloud_keeps_the_colour_that_it_was_cast_with(field):
    imp = field.target("neo:cinder_imp", dy=-400)
    field.step(10, cast=True, aim=(imp.x, imp.y))
    field.step(pick=3)
    assert imp.health == 1000
    assert {mote.tint for mote in field.world.find("neo:mana")} == {imp.content.color}
    field.step(50)
    assert imp.health < 1000
    assert not field.events("blocked")


def test_a_click_sends_a_cloud_toward_the_pointer(field):
    neo = field.player
    field.step(cast=True, aim=(neo.x - 300, neo.y - 300))
    field.step(15)
    motes = field.world.find("neo:mana")
    assert len(motes) == 9
    assert all(apart(math.degrees(math.atan2(it.vy, it.vx)), -135) <= 8 for it in motes)


@pytest.mark.parametrize("gap", [1, 3, 8, 9, 10, 25])
def test_there_is_no_cooldown(field, gap):
    for _ in range(3):
        before = len(field.events("spawn", "neo:mana"))
        field.step(cast=True, aim=(0, 0))
        assert len(field.events("spawn", "neo:mana")) == before + 1
        field.step(gap)


@pytest.mark.parametrize("period", [2, 7, 12])
def test_clicking_fast_does_no_more_damage_than_holding(make_field, period):
    def dealt(pressed):
        field = make_field()
        imp = field.target("neo:cinder_imp", dy=-80)
        for tick in range(84):
            field.step(cast=pressed(tick), aim=(imp.x, imp.y))
        return 1000 - imp.health

    assert 0 < dealt(lambda tick: tick % period == 0) <= dealt(lambda tick: True)


def test_a_notch_moves_to_the_next_enemy_hue_and_wraps_round(field):
    seen = []
    for notch in (1, 1, 1, 1, -1, -1, 2, 9):
        field.step(hue=notch)
        seen.append(field.player["neo:hue"])
    assert seen == [YELLOW, CYAN, PURPLE, RED, PURPLE, CYAN, RED, YELLOW]


def test_free_scrolling_slides_between_hues_and_a_whole_step_lands_on_one(field):
    seen = []
    for turn in (0.25, 0.25, 1, 0.5, -1, -1.25):
        field.step(hue=turn)
        seen.append(field.player["neo:hue"])
    assert seen == pytest.approx([15, 30, YELLOW, 120, YELLOW, 340])


@given(
    st.lists(st.integers(0, 71), min_size=1, max_size=6, unique=True),
    st.floats(0, 359.875, width=32),
    st.integers(-9, 9).filter(bool),
)
def test_whole_steps_land_on_a_hue_and_can_be_undone_whatever_the_palette(places, start, steps):
    hues = [Hue(degrees=place * 5) for place in sorted(places)]
    landed = turned(hues, start, steps)
    assert landed in [hue.degrees for hue in hues]
    assert turned(hues, turned(hues, landed, steps), -steps) == landed


def test_a_number_past_the_last_colour_does_nothing(field):
    field.step(pick=4)
    field.step(pick=5)
    assert field.player["neo:hue"] == PURPLE


@pytest.mark.parametrize(
    ("color", "hue"),
    [("#ff0040", RED), ("#80ff00", YELLOW), ("#0080ff", CYAN), ("#ff00ff", PURPLE)],
)
def test_an_enemy_from_elsewhere_counts_as_the_nearest_hue(make_field, pack, color, hue):
    field = make_field(mods=pack(f'[enemy.guest]\ncolor = "{color}"'))
    guest = field.target("extra:guest")
    hurt_by = [HUES[at] for at in range(4) if field.click(guest, pick=at + 1)]
    assert hurt_by == [hue]


def test_a_mod_can_add_a_colour(make_field, pack):
    mods = pack("""
        ["neo:hue".green]
        degrees = 120
        color = "#40ff40"

        [enemy.sprout]
        color = "#30d030"

        [patch."neo:endless"."neo:match"]
        hues = { append = "green" }
    """)
    field = make_field(mods=mods)
    sprout = field.target("extra:sprout")
    assert not field.click(sprout, hue=1)
    assert field.click(sprout, hue=1)


def test_with_a_colour_switched_off_its_enemies_take_the_nearest(make_field):
    field = make_field(disable=["neo:yellow"])
    assert field.click(field.target("neo:storm_whispling"))


def test_the_matching_can_be_brought_to_another_game(pack):
    mods = pack("""
        [mode.prism]
        extends = "geowar:survival"
        actions.hue = { type = "dial" }
        "neo:match" = true
        "neo:wheel" = true
    """)
    arena = Arena("extra:prism", mods=mods, without=["waves", "scatter"])
    wraith = arena.spawn("neo:entropic_wraith", 55, 0, speed=0, mass=1e6, max_health=1000)
    arena.step(seconds=2)
    assert arena.events("blocked") and not arena.events("hit")
    arena.step(hue=-1)
    arena.step(seconds=2)
    assert wraith.health < wraith.max_health
