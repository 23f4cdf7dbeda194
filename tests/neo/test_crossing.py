"""Content is written against the kit, so it runs in the other game."""

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.testing import Arena

CONTENT = load_library(Selection(no_mods=True)).blueprint.content


def foes_of(game):
    fighters = [it for it in CONTENT.values() if it.kind in ("enemy", "boss")]
    return [it.id for it in fighters if it.provenance.source == game and it.appears]


def test_both_games_have_their_foes_here():
    assert (len(foes_of("geowar")), len(foes_of("neo"))) == (27, 19)


@pytest.mark.parametrize("id", foes_of("geowar"))
def test_a_foe_of_geo_war_fights_and_can_be_killed_in_neo(field, id):
    field.player.max_health = 5000
    foe = field.spawn(id, 100, -220)
    assert field.step(seconds=20, until=lambda: field.events("hurt"))
    field.player.power = 12
    if not foe.alive:  # It has blown itself up.
        foe = field.spawn(id, 100, -400)
    assert field.step(seconds=40, bot=True, until=lambda: not foe.alive)
    assert field.events("death", id)
    assert foe.health < foe.max_health
    assert field.result()["damage"]["neo:neo"] > 0


@pytest.mark.parametrize("id", foes_of("neo"))
def test_a_foe_of_neo_fights_and_can_be_killed_in_geo_war(id):
    arena = Arena("geowar", character="geowar:archer", without=["waves", "levelling"])
    hero = arena.player
    hero.max_health = 1000
    foe = arena.spawn(id, 0, 330, armor=1)
    assert arena.step(seconds=15, until=lambda: arena.events("hurt")), "from below, too"
    foe.armor, hero.power, hero.attack_speed = 0, 10, 5
    assert arena.step(seconds=40, until=lambda: not foe.alive)
    assert arena.events("death", id)


def test_with_no_lives_to_take_a_black_hole_only_hurts_and_the_knight_can_outwalk_it():
    for move, hurts in (((0, 0), [20]), ((-1, 0), [])):
        arena = Arena("geowar", character="geowar:knight", without=["waves", "scatter"])
        arena.spawn("neo:black_hole", 130, 0)
        arena.step(seconds=2)
        arena.step(seconds=3, move=move)
        assert [event.amount for event in arena.events("hurt")] == hurts


def test_a_character_of_either_game_walks_as_fast_in_the_other():
    for character in ("neo:neo", "geowar:knight"):
        here, there = (Arena(game, character=character).player for game in ("neo", "geowar"))
        assert here.speed == there.speed > 60
