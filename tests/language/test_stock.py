"""The translations that come with Prismcade."""

import importlib
import re
from pathlib import Path

import polib
import pytest

from prismcade.core import language
from prismcade.core.language.po import read_po
from prismcade.core.language.translations import CORE, Translations
from prismcade.core.modding.library import Selection, load_library
from prismcade.testing import Arena

ROOT = Path(__file__).resolve().parents[2]
LANGUAGES = ("de", "es", "pt_BR", "ru", "zh_CN")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return importlib.import_module


def test_each_language_has_every_text_and_says_who_made_it(script):
    advice = "Run scripts/translations.py, and fill in what it adds."
    for folder, template in script("translations").templates().items():
        for code in LANGUAGES:
            po = polib.pofile(str(path := folder / f"{code}.po"))
            done = {(it.msgid, it.msgid_plural) for it in po.translated_entries()}
            assert {(it.msgid, it.msgid_plural) for it in template} - done == set(), advice
            assert "Model-translated" in po.header
            assert read_po(path).problems == []


def test_texts_that_are_put_together_leave_no_english():
    catalog = load_library(Selection(no_mods=True)).catalog
    translate = Translations((CORE, *catalog.sources)).phrasebook("ru").translate
    stages = [it for it in catalog.all.values() if it.kind == "neo:stage" and it.spell]
    spells = [catalog.all[it.spell] for it in stages]
    pages = [
        f"{stage.ending.strip()}\n\n{spell.name}: {spell.description}"
        for stage, spell in zip(stages, spells, strict=True)
    ]
    assert pages
    for text in (*pages, "Leave", "Not available", "LAP 2"):
        assert set(re.findall("[A-Za-z]+", translate(text))) <= {"Neo"}


def test_long_words_fit(script, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    flaws = script("proofread").proofread(LANGUAGES, seconds=1, thorough=False)
    assert flaws == {code: {} for code in LANGUAGES}


@pytest.mark.parametrize("stage", ["mirewood", "frost_citadel", "ember_foundry"])
def test_banners_that_are_put_together_in_play_are_translated(stage):
    arena = Arena(f"geowar:{stage}", start_at=135, invincible=True)
    arena.step(seconds=0.2)
    banners = [it.text for it in arena.events("notice")]
    language.consult(load_library().catalog)
    language.choose("ru")
    assert len(banners) >= 2
    assert [it for it in map(language.translate, banners) if re.search("[a-z]", it)] == []


def test_spoils_whose_names_look_like_a_pattern_are_translated():
    language.consult(load_library().catalog)
    language.choose("de")
    shown = language.translate("Player 2: Ring of Haste (Rank 2), Shield (Rank 3)")
    assert shown == "Spieler 2: Ring der Eile (Rang 2), Schild (Rang 3)"
