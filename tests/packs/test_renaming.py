"""`renamed_from`: what other packs wrote, and what players stored, outlives a new name."""

import pytest

from prismcade.core.disk.files import user_home
from prismcade.core.modding.library import Selection, load_library, open_mods
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.check.findings import Findings
from prismcade.core.tools.check.loading import Loader

PIECES = """
[enemy.{yeti}]
health = 80
chase = true
{0}
[weapon.{icicle}]
extends = "geowar:sword"
{1}
[character.{scout}]
extends = "geowar:knight"
{2}
[mode.{tundra}]
actions.move = {{ type = "stick", bind = ["w a s d"] }}
{3}
"""
NAMES = {"yeti": "snowman", "icicle": "spike", "scout": "walker", "tundra": "plain"}
BEFORE = PIECES.format(*[""] * 4, **NAMES)
AFTER = PIECES.format(
    *(f'renamed_from = ["{it}"]' for it in NAMES.values()), **{it: it for it in NAMES}
)
MOVED = AFTER.replace('from = ["', 'from = ["frost:')
NEEDS = 'requires = ["frost"]'


def load(*packs, **selection):
    return load_library(Selection(mods=packs, **selection))


def play(saves, library, mode, character, score):
    run = Run(library.blueprint, Options(mode=mode, character=character))
    with saves.record(run, library) as recorder:
        recorder.step({})
        run.world.score = score
    return recorder


def test_another_packs_toml_keeps_working_and_only_its_author_is_told(pack):
    content = """
        [enemy.cub]
        extends = "frost:snowman"
        appears = { mode = "frost:plain" }
        [character.twin]
        starts_with = "frost:spike"
        [patch."frost:snowman"]
        health = { add = 1 }
    """
    library = load(pack("frost", AFTER), pack("fan", content, NEEDS))
    assert not library.faults and not library.warnings
    cub, twin = (library.blueprint.content[f"fan:{it}"] for it in ("cub", "twin"))
    assert (cub.health, cub.provenance.parents) == (81, ("frost:yeti",))
    assert (cub.appears[0].mode, twin.starts_with) == ("frost:tundra", ("frost:icicle",))
    assert library.catalog.renamed["frost:snowman"] == "frost:yeti"


def test_mod_check_names_the_newer_id(pack, files, folder):
    fan = files("fan", '[patch."frost:snowman"]\nonly_if = false\nhealth = 1', NEEDS)
    fan["main.lua"] = '-- "frost:spike"\nlocal id = "frost:snowman"'
    Loader(folder(fan), [pack("frost", AFTER)], ()).validate(findings := Findings())
    advice = "'frost:snowman' still works, but it is now called 'frost:yeti'."
    assert not findings.errors
    assert [it.line for it in findings.warnings if advice in it.message] == [1, 2]


def test_games_may_name_a_mode_by_an_old_id(pack, files, folder):
    fan = files("fan", "", f'{NEEDS}\ngames = ["frost:plain"]') | {"main.lua": 'print("here")'}
    blueprint = load(pack("frost", AFTER), folder(fan)).blueprint
    assert Run(blueprint, Options(mode="frost:tundra", character="scout")).log == ["here"]


def test_a_live_id_wins(pack):
    thief = pack(
        "thief", '[enemy.x]\nrenamed_from = ["frost:snowman", "geowar:bat", "y"]\n[enemy.y]'
    )
    for disabled in ((), ("frost:snowman",), ("frost",)):
        library = load(pack("frost", BEFORE), thief, disabled=disabled)
        assert not library.faults and not library.catalog.renamed
        assert "thief:x" in library.blueprint.content
        assert any("'geowar:bat' is in use" in it.message for it in library.warnings)
    assert not load(pack("frost", BEFORE + "typo = 1"), thief).catalog.renamed


def test_of_two_claims_the_strangers_fails_and_both_are_named(pack):
    library = load(
        pack("a_thief", '[enemy.x]\nrenamed_from = "frost:snowman"'), pack("frost", AFTER)
    )
    (fault,) = library.faults
    assert (fault.source, fault.line) == ("a_thief", 2)
    assert "Both 'frost:yeti' and 'a_thief:x' claim 'frost:snowman'" in fault.message
    assert library.catalog.renamed["frost:snowman"] == "frost:yeti"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[enemy.a]\nrenamed_from = "c"\n[item.b]\nrenamed_from = "frost:c"', "Both 'frost:a' and"),
        ('[enemy.a]\nrenamed_from = "geowar:gone"', "Only geowar can have had"),
        ('[enemy.a]\nrenamed_from = ["two words"]', "Expected a name or an id"),
        ("[enemy.a]\nrenamed_from = [3]", "Expected a name or an id"),
        (f"[enemy.a]\nrenamed_from = {['b'] * 65}", "up to 64"),
        ('[patch."geowar:bat"]\nrenamed_from = "b"', "own definition"),
        ('[patch."kind:enemy"]\nrenamed_from = "b"', "own definition"),
    ],
)
def test_mistakes(pack, content, message):
    (fault,) = load(pack("frost", content)).faults
    assert message in fault.message


def test_what_was_switched_off_stays_off_and_can_be_switched_on(pack, ok):
    ok("mod", "install", pack("frost", BEFORE))
    ok("mod", "disable", "frost:snowman")
    ok("mod", "install", pack("frost", AFTER, version='"2"'))
    assert load().blueprint.off == {"frost:yeti": "disabled"}
    assert open_mods().overview().off == ["frost:yeti"]
    ok("mod", "enable", "frost:yeti")
    assert not load().blueprint.off
    assert load(disabled=("frost:spike",)).disabled == ("frost:icicle",)
    assert ok("show", "frost:snowman", "--json").json["id"] == "frost:yeti"


def test_the_winner_of_a_conflict_stays_until_another_is_chosen(pack):
    mods = open_mods()
    mods.install(pack("frost", BEFORE))
    for id, health in (("one", 1), ("two", 2)):
        mods.install(pack(id, f'[patch."frost:snowman"]\nhealth = {health}', NEEDS))
    for winner, then, health in (("one", AFTER, 1), ("two", AFTER, 2)):
        mods.prefer(winner, mods.overview().conflicts)
        mods.install(pack("frost", then))
        assert load().blueprint.content["frost:yeti"].health == health


def test_scores_and_the_best_run_carry_over(pack):
    with Saves(user_home()) as saves:
        play(saves, load(pack("frost", BEFORE)), "frost:plain", "walker", 50)
        library = load(pack("frost", AFTER))
        renamed = library.catalog.renamed
        assert play(saves, library, "frost:tundra", "scout", 20).best == 50
        assert saves.scores.modes(renamed) == ["frost:tundra"]
        scores = [(it.score, it.character) for it in saves.scores.of("frost:tundra", renamed)]
        assert scores == [(50, "frost:scout"), (20, "frost:scout")]
        assert [it.replay.result.score for it in saves.replays("best*")] == [50]
        play(saves, library, "frost:tundra", "scout", 70)
        assert {it.replay.result.score for it in saves.replays("best*")} == {50, 70}


def test_lua_python_and_flags_take_old_names(pack, files, folder, ok, tmp_path):
    fan = files(
        "fan", '[enemy.cub]\nextends = "frost:yeti"\n[enemy.x]\nrenamed_from = "bat"', NEEDS
    )
    fan["main.lua"] = """
        game.on("spawn", "frost:snowman", function(event) print(event.entity.content.id) end)
        game.on("start", function()
          local cub = game.spawn("cub", 0, 0)
          print(cub:matches("frost:snowman"), game.content("frost:spike"):matches("frost:spike"))
          print(game.spawn("bat", 0, 0).content.id, game.spawn("fan:bat", 0, 0):matches("bat"))
        end)
    """
    (plugin := tmp_path / "watcher.py").write_text(
        "from prismcade import *\n"
        "@hookimpl\ndef register(registry):\n"
        "    registry.define('enemy', 'new', {'renamed_from': ['old']})\n"
        "@hookimpl\n@only('frost:snowman')\n"
        "def spawn(world): world.log(world.content('old').id)"
    )
    loads = "--mod", pack("frost", AFTER), "--mod", folder(fan), "--plugin", plugin
    flags = "--spawn", "snowman", "--give", "frost:spike", "--character", "walker", "--seconds", 0.1
    outcome = ok("sim", "geowar", *loads, *flags, "--json")
    assert outcome.json["character"] == "frost:scout" and "Warning" not in outcome.err
    assert outcome.json["spawned"]["frost:icicle"] == 1
    said = {"false\ttrue", "geowar:bat\tfalse", "frost:yeti", "watcher:new"}
    assert set(outcome.json["log"]) == said


@pytest.mark.parametrize(
    ("id", "content"), [("frost", AFTER), ("chill", MOVED)], ids=["name", "pack"]
)
def test_an_old_replay_still_verifies(pack, ok, tmp_path, id, content):
    flags = (
        "--spawn",
        "frost:snowman",
        "--give",
        "spike",
        "--character",
        "frost:walker",
        "--seconds",
        2,
    )
    file, new = tmp_path / "old.replay", pack(id, content)
    ok("sim", "frost:plain", "--mod", pack("frost", BEFORE), *flags, "--record", file)
    told = ok("replay", file, "--verify", "--mod", new).out
    assert "Verified" in told and f"frost:snowman to {id}:yeti" in told
    assert ok("sim", "frost", "--mod", new, *flags, "--json").json["mode"] == f"{id}:tundra"


def test_controls_follow_a_game_into_another_namespace(pack):
    settings = Settings(bindings={"frost": {"move": ["i j k l"]}})
    content = load(pack("chill", MOVED + '[mode.hard]\nextends = "tundra"')).blueprint.content
    mode = content["chill:hard"]
    assert settings.actions(mode)["move"].bind == ("i j k l",) and not mode.renamed_from
    settings.reset_controls(mode)
    assert settings.actions(mode) == mode.actions and settings.bindings["frost"]


def test_a_plugins_own_key_or_verb_of_that_name_wins(lab):
    python = """
        import attrs

        @attrs.frozen(kw_only=True, eq=False)
        class Relic(Content):
            renamed_from: float = 0

        @attrs.frozen
        class Alias(Verb):
            times: int = 0

        @hookimpl
        def register(registry):
            registry.kind("relic", Relic)
            registry.verb("renamed_from", Alias)
    """
    world = lab("[relic.a]\nrenamed_from = 3\n[enemy.b]\nrenamed_from.times = 2", python).world
    assert world.content("lab:a").renamed_from == 3 and not world.content("lab:a").matches("x")
    assert dict(world.content("lab:b").verbs)["lab:renamed_from"].times == 2
