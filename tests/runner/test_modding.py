import pytest

from prismcade.plugins.runner.race import race_of
from prismcade.testing import Arena


def test_the_manuals_pattern_joins_the_course_and_can_be_passed(pack, manual):
    examples = manual("runner:mix")
    alone = '[patch."kind:runner:pattern from:runner"]\nappears = []\n'
    arena = Arena("runner", mods=[pack(examples + alone)], start_at=200)
    arena.step(seconds=10, bot=True)
    assert not arena.over
    assert race_of(arena.world).gates >= 2
    assert max(piece.vy for piece in arena.world.find("runner:field")) == 700


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("=a =a =a =a =a", "cannot always be passed"),
        ("=ab =ab =ab =ab =ab\n. . a . .", "cannot always be passed"),
        ("=a =a =a =a =a\nb b b b b\n. a . . .", "cannot always be passed"),
        (". a . .", "expected 5 cells"),
        (". a . . . .", "expected 5 cells"),
        (". red . . .", "the cell 'red'"),
        (". aa . . .", "the cell 'aa'"),
        ("", "1 to 64 lines"),
    ],
)
def test_a_pattern_that_is_mistyped_or_impassable_is_refused(pack, rows, words):
    mod = pack(f'["runner:pattern".bad]\nrows = """\n{rows}\n"""\n')
    (fault,) = Arena("runner", mods=[mod], allow_faults=True).faults
    assert words in fault.message


def test_a_pack_adds_a_fourth_colour(pack):
    mod = pack("""
        ["runner:hue".pink]
        color = "#ff80c0"
        sprite = "star"

        ["runner:field".pink_field]
        extends = "runner:red_field"
        hue = "pink"
        appears = { mode = "runner:classic" }

        ["runner:barrier".pink_barrier]
        hue = "pink"
        appears = { mode = "runner:classic" }

        [patch."runner:classic"."runner:scroll"]
        primaries = { append = "pink" }
    """)
    arena = Arena("runner:classic", mods=[mod])
    assert arena.step(seconds=60, bot=True, until=lambda: arena.player.tint == "#ff80c0")
    arena.step(seconds=5, bot=True)
    assert not arena.over


def test_another_games_enemy_can_be_spawned_and_ends_the_run_by_its_own_name(open_track):
    arena = open_track()
    arena.spawn("geowar:zombie", 0, -60)
    arena.step(seconds=5)
    assert arena.result()["cause"] == "Defeated by Zombie"
