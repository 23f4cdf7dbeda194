"""Scaling, the score display, lives and the boss rotation serve any game, by any name."""

from types import SimpleNamespace

import pytest

from prismcade.plugins.kit import ScoreDisplay
from prismcade.testing import Arena

GAME = """
[character.hero]
appears = { mode = "duel" }
[boss.ogre]
appears = { mode = "duel" }
health = 100
[mode.duel]
"""
OWN_VERBS = """
import attrs

@attrs.frozen(kw_only=True)
class Own(Verb):
    hearts: int = 1

@hookimpl
def register(registry):
    for name in ("lives", "scaling", "score_display", "boss_rotation"):
        registry.verb(name, Own)
    registry.field("lives", 9)

@hookimpl
def start(world):
    world.player["lives"] -= 1
"""


@pytest.fixture
def pack(tmp_path):
    def write(content):
        folder = tmp_path / "extra"
        (folder / "content").mkdir(parents=True)
        (folder / "mod.toml").write_text(
            'id = "extra"\nversion = "1.0.0"\napi = 1\noptional = ["lab"]'
        )
        (folder / "content" / "extra.toml").write_text(content)
        return [folder]

    return write


def test_any_game_can_have_lives_and_an_item_that_gives_one(lab):
    heart = "[item.heart]\nslot = false\nboost.add = { lives = 1 }"
    arena = lab(f"{GAME}lives = {{ count = 2, safety = 0 }}\n{heart}", mode="lab:duel")
    arena.player.give("lab:heart")
    for left in (2, 1, 0):
        assert not arena.over
        arena.player.health = 0
        arena.step()
        assert arena.player["prismcade:lives"] == left
    assert arena.world.outcome == "lost"


def test_any_game_can_have_a_boss_rotation(lab):
    arena = lab(GAME + "boss_rotation = { every = 1, health_per_level = 0 }", mode="lab:duel")
    arena.step(seconds=1.1)
    (ogre,) = arena.world.find("boss")
    assert (ogre.level, ogre.max_health, ogre.radius) == (6, 500, 40)


def test_scaling_counts_once_for_pieces_and_minions(lab):
    blob = "[enemy.blob]\nhealth = 10\nsplit = { strength = 1 }"
    arena = lab(f"{GAME}scaling = {{ health = 1, power = 0.5 }}\n{blob}", mode="lab:duel", level=3)
    ogre, blob = arena.spawn("lab:ogre", 300), arena.spawn("lab:blob", -300)
    ogre.summon("lab:blob")
    blob.health = 0
    arena.step(2)
    assert (ogre.level, ogre.max_health, ogre.power) == (3, 1500, 2)
    assert [(it.max_health, it.power) for it in arena.world.find("lab:blob")] == [(30, 2)] * 3


@pytest.mark.parametrize(
    ("best", "lines"),
    [(0, ["1,234"]), (1234, ["1,234", "Best 1,234"]), (1233, ["1,234", "New best"])],
)
def test_the_score_is_shown_as_it_will_be_recorded(best, lines):
    world, shown = Arena().world, []
    world.score = 1234.9
    canvas = SimpleNamespace(best=best, width=1280, text=lambda it, *_: shown.append(it))
    ScoreDisplay().draw(world, canvas)
    assert shown == lines


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("way", ["patch", "selector", "child"])
@pytest.mark.parametrize(
    ("mode", "old", "new", "key"),
    [
        ("geowar:blitz", "geowar:boss_rotation", "boss_rotation", "size"),
        ("neo:classic", "neo:lives", "lives", "count"),
        ("neo:classic", "neo:pace", "scaling", "boss_size"),
    ],
)
def test_either_name_changes_the_verb_that_a_stock_mode_has(pack, mode, old, new, key, way, bare):
    head = {
        "patch": f'[patch."{mode}"]',
        "selector": '[patch."kind:mode"]',
        "child": f'[mode.child]\nextends = "{mode}"',
    }[way]
    mods = pack(f'{head}\n"{new if bare else old}".{key} = 7')
    arena = Arena("extra:child" if way == "child" else mode, mods=mods)
    verbs = arena.world.mode.verbs
    assert [(name, getattr(it, key)) for name, it in verbs if name.endswith((old, new))] == [
        (old, 7)
    ]


def test_the_old_names_can_be_shown_and_left_out(cli):
    assert "geowar:boss_rotation" in cli("show", "geowar:survival").out
    arena = Arena("neo", without=["story", "neo:lives", "pace"])
    arena.player.health = 0
    arena.step()
    assert arena.over


@pytest.mark.parametrize("name", ["lives", "scaling", "score_display", "boss_rotation"])
@pytest.mark.parametrize("target", ["lab:duel", "kind:mode from:lab"])
def test_a_plugins_own_verb_and_field_win_over_the_kits(lab, pack, name, target):
    mods = pack(f'[patch."{target}"]\n{name}.hearts = {{ add = 3 }}')
    arena = lab(f"{GAME}{name}.hearts = 2", OWN_VERBS, mode="lab:duel", mods=mods)
    assert [(it, verb.hearts) for it, verb in arena.world.mode.verbs] == [(f"lab:{name}", 5)]
    assert arena.player["lab:lives"] == 8
