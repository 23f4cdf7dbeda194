"""The kit gives auras to bosses and zones to warnings, through keys that the shell reads."""

import pygame
import pytest

from prismcade.core.sim.model.definitions import marked

OWN_NAMES = """
import attrs
from prismcade.plugins.kit import Boss

@attrs.frozen(kw_only=True)
class Own(Verb):
    reach: int = 1

@attrs.frozen(kw_only=True)
class Titan(Boss):
    aura_marker: str = ""

@hookimpl
def register(registry):
    registry.verb("aura", Own)
    registry.verb("danger_marker", Own)
    registry.kind("titan", Titan)
"""


@pytest.mark.parametrize(
    ("toml", "aura", "danger"),
    [
        ("[enemy.it]", False, False),
        ("[boss.it]", True, False),
        ("[boss.it]\naura_marker = false", False, False),
        ("[enemy.it]\naura_marker = true\ndanger_marker = true", True, True),
        ('[enemy.it]\ntags = ["boss"]', True, False),
        ('[enemy.it]\nextends = "geowar:lich"', False, False),
        ('[enemy.it]\n[patch."lab:it"]\ntags.append = ["boss"]', True, False),
        ('[enemy.it]\n[patch."kind:enemy"]\ntags.append = ["warning"]', False, True),
        ('[boss.it]\n[patch."kind:boss"]\naura_marker = false', False, False),
        ('[projectile.it]\nextends = "prismcade:warning"', False, True),
        ('[projectile.it]\nextends = "prismcade:warning"\ntags = []', False, False),
    ],
)
def test_labels_turn_the_keys_on_unless_someone_sets_them(lab, toml, aura, danger):
    content = lab(toml).world.content("lab:it")
    assert (content.aura_marker, content.danger_marker) == (aura, danger)


@pytest.mark.parametrize(("key", "label"), [("aura_marker", "boss"), ("danger_marker", "warning")])
def test_the_picture_follows_the_key_and_not_the_label(lab, tmp_path, key, label):
    def picture(keys):
        arena = lab(f"[enemy.it]\nradius = 40\n{keys}")
        arena.spawn("lab:it", 200)
        arena.screenshot(tmp_path / "frame.png")
        return hash(pygame.image.tobytes(pygame.image.load(tmp_path / "frame.png"), "RGB"))

    tag = f'tags = ["{label}"]\n'
    assert picture(f"{key} = true") == picture(tag) != picture("") == picture(f"{tag}{key} = false")


def test_a_plugin_keeps_its_own_verbs_and_keys_of_those_names(lab):
    toml = '[titan.it]\ntags = ["boss"]\naura.reach = 2\ndanger_marker.reach = 3\n'
    titan = lab(toml, OWN_NAMES).world.content("lab:it")
    assert [(name, it.reach) for name, it in titan.verbs] == [
        ("lab:aura", 2),
        ("lab:danger_marker", 3),
    ]
    assert titan.aura_marker == "" and marked(titan, "aura_marker")
    assert not marked(titan, "danger_marker")


def test_a_plugin_can_imply_a_key_for_stock_content(lab):
    python = '@hookimpl\ndef register(registry):\n    registry.imply("undead", "{}")'
    assert lab(python=python.format("phasing")).world.content("geowar:zombie").phasing
    assert not lab().world.content("geowar:zombie").phasing
    (fault,) = lab(python=python.format("speed"), allow_faults=True).faults
    assert "'speed' cannot be implied" in fault.message
