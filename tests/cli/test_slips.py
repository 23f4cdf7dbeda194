"""What loads, but cannot be what was meant, is named; and hints point the right way."""

import tomllib

import pytest

from prismcade.testing import Arena

HERO = "[character.hero]\nappears = { mode = 'geowar' }\n"
ITEM = "[item.tea]\nappears = { mode = 'geowar' }\n"
BOSS = "[boss.crow]\n"


@pytest.fixture
def crow(tmp_path):
    """Writes the plugin `crow`, and gives its path."""

    def write(toml="", python=""):
        (tmp_path / "crow.toml").write_text(toml)
        (tmp_path / "crow.py").write_text(python)
        return tmp_path / "crow.py"

    return write


@pytest.mark.parametrize(
    ("toml", "python", "place", "words"),
    [
        (HERO + "speed = 120", "", "toml:3", "holds it at 5. That mode counts speed in units of"),
        (HERO + "fields.power = 0", "", "toml:3", "the floor of geowar:"),
        ("[patch.'geowar:mage']\nspeed.multiply = 9", "", "toml:2", "geowar:mage starts with"),
        (ITEM + "boost.percent.damage = 50", "", "toml:3", "Did you mean 'power'"),
        (ITEM + "boost.percent.armor = 50", "", "toml:3", "Did you mean boost.add?"),
        ("[patch.'geowar:arrow']\ndamage = 9", "", "toml:2", "geowar:auto_bow sets the damage"),
        ("[achievement.crow]\nlocked_by = 'crow'", "", "toml:2", "it waits for itself"),
        (BOSS, "def fight(self):\n yield", "py:1", "'fight' is never run: name it `script`"),
        ("[boss.rook]", "def script(self):\n yield", "py:1", "crow.toml defines no 'crow'"),
        (BOSS, "def flee(self):\n yield\ndef script(self):\n flee(self)", "py:4", "yield flee("),
    ],
)
def test_a_slip_gets_one_warning_with_its_line(cli, crow, toml, python, place, words):
    outcome = cli("list", "--plugin", crow(toml, python))
    [warning] = outcome.err.splitlines()
    assert outcome.status == 0 and f"crow.{place}:" in warning and words in warning


def test_sound_content_gets_none(cli, crow):
    python = "def flee(self):\n yield\ndef script(self):\n yield flee(self)"
    sling = "[weapon.sling]\ndamage = 9\nshoot = true\n"  # with the kit's own shot
    plugin = crow(f"{sling}{BOSS}{HERO}{ITEM}boost.percent = {{ health = 5, area = 5 }}", python)
    assert not cli("list", "--plugin", plugin).err


def test_a_character_without_figures_gets_the_games_middle_ones(crow):
    arena = Arena("geowar", plugins=[crow(HERO)], character="hero")
    cast = [arena.world.content(f"geowar:{name}") for name in ("knight", "archer", "mage")]
    assert arena.player.speed == pytest.approx(150 * sorted(it.speed for it in cast)[1])
    assert arena.player.pickup_range == 3 * sorted(it.pickup_range for it in cast)[1]


@pytest.mark.parametrize(
    ("toml", "hint"),
    [
        ("[patch.geowar.bat]\nhealth = 1", 'write [patch."geowar:bat"].'),
        ("[neo:level.a]", 'needs quotes: ["neo:level".a].'),
        ("[patch.geowar:bat.chase]", 'needs quotes: [patch."geowar:bat".chase].'),
        ("[patch.'geowar:bat']\nhealth = '*2'", "{ multiply = 2 }"),
    ],
)
def test_a_hint_shows_what_to_write(cli, crow, toml, hint):
    outcome = cli("list", "--plugin", crow(toml))
    assert outcome.status == 1 and hint in outcome.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yield self.wait('1')", "'seconds' of wait must be a number, not '1'"),
        ("self.fan(count='3')", "'count' of fan must be a whole number, not '3'"),
        ("self.ring(count=2.5); yield", "'count' of ring must be a whole number, not 2.5"),
        ("self.helth = 3; yield", "an entity has no 'helth'. Did you mean 'health'?"),
        ("yield self.phases(script, 50, script)", "Write 0.5 for 50%"),
        ("yield self.wait(1 + '1')", "unsupported operand"),
    ],
)
def test_a_scripts_mistake_is_told_in_its_own_terms(crow, line, message):
    arena = Arena(plugins=[crow(BOSS, f"def script(self):\n {line}")], allow_faults=True)
    arena.spawn("crow:crow", 300)
    arena.step(3)
    [fault] = arena.faults
    assert message in fault.message and fault.line == 2 and fault.file.endswith("crow.py")


@pytest.mark.parametrize(
    "words", [["geowar", "--spawn", "crow:crow"], ["geowar", "--give", "crow:beak"], ["crow"]]
)
def test_an_id_whose_source_failed_is_said_to_be_off(cli, crow, words):
    outcome = cli("sim", *words, "--plugin", crow(BOSS, "def ("))
    assert outcome.status == 1 and outcome.err.endswith("is off, because 'crow' failed to load.\n")


def test_an_id_whose_source_is_absent_says_so():
    with pytest.raises(Exception, match=r"No plugin or pack called 'jackdaw' is loaded\.$"):
        Arena().spawn("jackdaw:jackdaw")
    with pytest.raises(ValueError, match=r"Choose from: .*hit"):
        Arena().events("damage")


@pytest.mark.parametrize("id", ["geowar:sword", "geowar:knight", "neo:endless"])
def test_what_show_prints_can_be_pasted(cli, crow, id):
    text = cli("show", id).out
    [(kind, tables)] = tomllib.loads(text).items()
    copy = cli("show", f"crow:{next(iter(tables))}", "--plugin", crow(text))
    assert copy.status == 0 and tomllib.loads(copy.out) == {kind: tables}


@pytest.mark.parametrize("words", [[], ["sim"], ["mod", "list"]])
def test_help_shows_no_value_after_a_switch(cli, words):
    text = cli(*words, "--help").out
    assert "Show this message" in text and "<bool>" not in text


def test_a_stale_kernel_is_named(cli, monkeypatch):
    from prismcade.core.commands import common
    from prismcade.core.sim.physics import library

    monkeypatch.setattr(common, "load", lambda *_: library.function("from_a_later_version", None))
    outcome = cli("list")
    assert outcome.status == 1 and "kernel cannot be loaded" in outcome.err


def test_a_pack_has_only_so_many_conditions_followed(cli, tmp_path):
    (tmp_path / "content").mkdir()
    (tmp_path / "mod.toml").write_text('id = "many"\nversion = "1"\napi = 1')
    file, one = tmp_path / "content" / "many.toml", '{ figure = "players" },'
    file.write_text("".join(f"[achievement.a{n:02}]\nwhen = [{one * 16}]\n" for n in range(64)))
    outcome = cli("sim", "geowar", "--mod", tmp_path, "--seconds", 0.1, "--json")
    assert outcome.json["achieved"] == [f"many:a{n:02}" for n in range(62)]
    [warning] = outcome.err.splitlines()
    assert "a62.when" in warning and "at most 1,000 conditions" in warning
    file.write_text(f"[achievement.a]\nwhen = [{one * 17}]")
    assert "at most 16 conditions" in cli("list", "--mod", tmp_path).err
