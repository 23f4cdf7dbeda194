import tomllib

import pytest

from prismcade.core import language

FRENCH = """
msgid "Settings"
msgstr "Réglages"

msgid "Polyglot"
msgstr "Polyglotte"

msgid "Wave {n}"
msgstr "Vague {x}"
"""


@pytest.fixture
def polyglot(pack):
    folder = pack("polyglot")
    (folder / "locale").mkdir()
    (folder / "locale" / "fr.po").write_text(FRENCH, "utf-8")
    return folder


def choose(visitor, name):
    visitor.open("Settings")
    row = visitor.scene.menu.rows[0]
    for _ in row.options:
        if row.show(row.get()) != name:
            visitor.on("Language", "right")
    assert row.show(row.get()) == name


def test_a_packs_language_is_chosen_at_once_and_kept(launch, polyglot, home):
    visitor = launch()
    visitor.drop(polyglot)
    choose(visitor, "Français")
    assert language.translate(visitor.scene.title) == "Réglages"
    assert "'Wave {n}' has {x}" in visitor.toasts
    visitor.press("escape")
    assert tomllib.loads((home / "settings.toml").read_text())["language"] == "fr"


def test_a_pack_that_is_off_translates_only_what_is_said_of_it(launch, polyglot, pack):
    other = pack("other")
    (other / "locale").mkdir()
    (other / "locale" / "fr.po").write_text('msgid "Mods"\nmsgstr "Modules"')
    visitor = launch()
    visitor.drop(polyglot)
    visitor.drop(other)
    language.choose("fr")
    visitor.arcade.switch("polyglot", False)
    visitor.open("Mods")
    assert "Polyglotte" in visitor.labels
    assert list(map(language.translate, ("Mods", "Settings"))) == ["Modules", "Settings"]
