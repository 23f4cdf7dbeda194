import json

import pytest

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle r="3"/></svg>'


def test_content_comes_in_written_order_with_namespaced_ids(load):
    content = load(mod="[enemy.yeti]").content
    assert list(content)[1:] == [
        "game:zombie",
        "game:bat",
        "game:small_bat",
        "game:lich",
        "mod:yeti",
    ]
    assert content["game:small_bat"].name == "Small Bat"


def test_a_verb_can_be_used_several_times(load):
    verbs = load().content["game:lich"].verbs
    assert [(name, verb.minion, verb.every) for name, verb in verbs] == [
        ("summon", "game:zombie", 1),
        ("summon", "game:bat", (4, 2)),
    ]


def test_whole_numbers_and_decimals_stand_for_each_other(load):
    yeti = load(mod="[enemy.yeti]\nhealth = 80\npierce = 2.0").content["mod:yeti"]
    assert (repr(yeti.health), repr(yeti.pierce)) == ("80.0", "2")


def test_a_child_inherits_all_but_its_name_and_where_it_appears(load):
    catalog = load(mod='[boss.king]\nextends = "game:zombie"\nchase.target = "nearest"')
    king = catalog.data("mod:king")
    assert (king["health"], king["name"], king["appears"]) == (40, "King", [])
    assert king["chase"] == {"turn": 3, "target": "nearest"}
    assert json.loads(json.dumps(king)) == king


def test_a_child_can_drop_a_verb_take_one_and_build_on_a_value(load):
    yeti = load(
        mod="""
        [enemy.yeti]
        extends = "game:zombie"
        chase = false
        orbit = true
        health = { multiply = 2 }
        tags = { append = "cold" }
        """
    ).content["mod:yeti"]
    assert [name for name, _ in yeti.verbs] == ["orbit"]
    assert (yeti.health, yeti.tags) == (80, ("undead", "mod:cold"))


def test_an_enemy_can_extend_a_boss_and_leaves_what_only_bosses_have(load):
    catalog = load(mod='[boss.a]\nphases = 3\nhealth = 9\n[enemy.b]\nextends = "a"')
    assert catalog.data("mod:b")["health"] == 9
    assert "phases" not in catalog.data("mod:b")


def test_own_kinds_verbs_and_fields_are_bare_inside_their_namespace(load):
    content = load(
        maps="[level.one]\nwaves = 2\n[enemy.a]\nchase.far = 4\nfields.height = 1",
        mod='["maps:level".two]\nwaves = 3\ntags = ["undead", "icy"]',
    ).content
    assert content["maps:one"].kind == content["mod:two"].kind == "maps:level"
    assert content["maps:a"].verbs[0][0] == "maps:chase"
    assert content["maps:a"].fields == {"maps:height": 1}
    assert content["mod:two"].tags == ("undead", "mod:icy")


def test_ids_and_paths_resolve_in_the_pack_that_wrote_them(load, tmp_path):
    for pack in "ab":
        (tmp_path / pack).mkdir()
        (tmp_path / pack / "art.svg").write_text(SVG)
        (tmp_path / pack / "act.lua").write_text("")
    child = load(
        a='[enemy.imp]\n[enemy.x]\nsprite = "art.svg"\nscript = "act.lua"\nsummon.minion = "imp"',
        b='[enemy.imp]\n[enemy.x]\nextends = "a:x"',
    ).content["b:x"]
    assert child.sprite == str(tmp_path / "a" / "art.svg")
    assert child.verbs[0][1].minion == "a:imp"
    assert child.provenance.script_source == "a"


@pytest.mark.parametrize("trusted", [True, False])
def test_python_beside_a_file_belongs_only_to_trusted_content(load, tmp_path, trusted):
    (tmp_path / "mod").mkdir()
    (code := tmp_path / "mod" / "content.py").write_text("")
    text = '[enemy.content]\n[enemy.child]\nextends = "content"\n[enemy.other]'
    content = load(mod=(text, {"trusted": trusted})).content
    expected = (code,) if trusted else ()
    assert (
        content["mod:content"].provenance.code == content["mod:child"].provenance.code == expected
    )
    assert content["mod:other"].provenance.code == ()


def test_loading_again_sees_every_change_and_keeps_no_patch(load, attempt, tmp_path):
    (tmp_path / "game").mkdir()
    (art := tmp_path / "game" / "art.svg").write_text(SVG)
    game = '[enemy.a]\nhealth = 2\nsprite = "art.svg"\n[enemy.b]\nextends = "a"'
    for target in ("game:a", "kind:enemy"):
        assert load(game=game).content["game:b"].health == 2
        patched = load(game=game, mod=f'[patch."{target}"]\nhealth = 9')
        assert patched.content["game:b"].health == 9
    assert load(game=game).content["game:b"].health == 2
    assert load(game=game.replace("2", "3")).content["game:b"].health == 3
    art.unlink()
    assert "no file 'art.svg'" in attempt(game=game.replace("2", "3")).faults[0].message


def test_what_needs_disabled_content_goes_off_with_it(load):
    catalog = load(disabled=["game:bat"], mod='[boss.x]\nextends = "game:lich"')
    assert list(catalog.content) == ["game:arena", "game:zombie"]
    assert catalog.off["game:lich"] == "needs game:bat"
    assert set(catalog.all) == {*catalog.content, *catalog.off}


def test_a_disabled_source_takes_its_patches_and_dependants(load):
    catalog = load(
        disabled=["a"],
        a='[enemy.x]\n[patch."game:bat"]\nhealth = 1',
        b=("[enemy.y]", {"requires": ("a",)}),
    )
    assert set(catalog.off) == {"a:x", "b:y"}
    assert catalog.content["game:bat"].health == 4


def test_what_builds_on_an_absent_optional_pack_is_left_out_quietly(load):
    text = """
        [enemy.plain]
        appears = { mode = "extra" }
        [enemy.child]
        extends = "extra:thing"
        [enemy.caller]
        summon.minion = "extra:thing"
        [patch."extra:thing"]
        health = 2
        [patch."game:bat"]
        summon.minion = "extra:thing"
    """
    catalog = load(mod=(text, {"optional": ("extra",)}))
    assert set(catalog.off) == {"mod:child", "mod:caller"}
    assert catalog.warnings == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("helth = 3", ["enemy.yeti.helth", "Did you mean 'health'?"]),
        ("chace = true", ["Did you mean 'chase'?"]),
        ("chase.trun = 1", ["chase.trun", "Did you mean 'turn'?"]),
        ('chase.target = "playr"', ["'player', 'nearest'", "Did you mean 'player'?"]),
        ("chase = 3", ["a table, true or false"]),
        ('extends = "game:zombi"', ["Did you mean 'game:zombie'?"]),
        ('extends = "zombie"', ["Did you mean 'game:zombie'?"]),
        ('extends = "game:arena"', ["cannot extend"]),
        ('extends = "yeti"', ["mod:yeti -> mod:yeti"]),
        ('summon.minion = "game:arena"', ["kind enemy", "kind mode"]),
        ("summon.every = 1", ["'minion' is missing"]),
        ('phasing = "false"', ["true or false", "Leave out the quotes"]),
        ("phasing = 1", ["true or false"]),
        ("health = true", ["Expected a number"]),
        ("health = nan", ["finite"]),
        ("speed = inf", ["finite"]),
        ("chase.turn = 1e300", ["within 1e+09"]),
        ("health = 0x" + "f" * 5000, ["a huge number"]),
        ("health = -1", ["at least 0.001"]),
        ("pierce = 1.5", ["a whole number"]),
        ("name = 2001-01-01", ["text in quotes"]),
        ('color = "red"', ["#ff8800"]),
        ('sprite = "cirle"', ["Did you mean 'circle'?"]),
        ('sprite = "yeti.png"', ["no file 'yeti.png'"]),
        ("fields.powr = 1", ["Did you mean 'power'?"]),
        ('appears = { mode = "gaem" }', ["Did you mean 'game'?"]),
        ("appears = { after = 1 }", ["'mode' is missing"]),
        ("orbit.near = 11", ["enemy.yeti.orbit", "near must not be beyond far"]),
        ("health = { multiplyy = 2 }", ["Did you mean 'multiply'?"]),
        ('tags = { add = "x" }', ["Did you mean 'append'?"]),
        ('health = { setting = "tough" }', ["no setting 'tough'"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_an_error_names_the_file_line_key_and_cure(attempt, tmp_path, line, words):
    catalog = attempt(mod=f"[enemy.fine]\n[enemy.yeti]\n{line}")
    (fault,) = catalog.faults
    assert (fault.source, fault.file, fault.line) == ("mod", str(tmp_path / "mod/content.toml"), 3)
    assert all(word in fault.message for word in words), fault.message
    assert "mod:fine" not in catalog.all


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[enemey.x]", "Did you mean 'enemy'?"),
        ("[enemy]\nhealth = 1", "[enemy.my_name]"),
        ("[[enemy]]", "named tables"),
        ('[enemy."game:bat"]', '[patch."game:bat"]'),
        ("[patch.game:bat]", "needs quotes"),
        ("[enemy.x]\n[boss.x]", "already defined"),
        ("[enemy.x]\nname = “X”", "straight quotes"),
        ("[enemy.x]\nhealth\u00a0= 1", "no-break space"),
        ("```toml\n[enemy.x]\n```", "backticks"),
        ('[mode.x.actions.go]\ntype = "button"\nbind = "spcae"', "Did you mean 'space'?"),
        ("x = " + "[" * 5000, "32 levels"),
        ("x" + ".x" * 5000 + " = 1", "32 levels"),
        ("[x" + ".x" * 20 + "]\nx" + ".x" * 20 + " = 1", "32 levels"),
        ("x = " + "9" * 5000, "too many digits"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_is_explained(attempt, text, words):
    (fault,) = attempt(mod=text).faults
    assert words in fault.message


def test_brackets_and_dots_in_text_are_not_nesting(load):
    noise = "[{." * 50
    text = f'[enemy.x] # {noise}\nname = \'{noise}\'\ndescription = """\\"\n{noise}"""'
    assert load(mod=text).content["mod:x"].name == noise


def test_all_errors_come_at_once_and_none_is_an_echo(attempt):
    text = """
        [enemy.a]
        helth = 1
        speed = -1
        [enemy.b]
        extends = "a"
        [enemy.c]
        orbit.near = 99
        [patch."game:bat"]
        armor = { add = 5 }
    """
    assert sorted(fault.line for fault in attempt(mod=text).faults) == [3, 4, 8, 10]


def test_a_flood_of_errors_is_cut_short(attempt):
    faults = attempt(mod="[enemy.x]\n" + "".join(f"k{n} = 1\n" for n in range(2000))).faults
    assert len(faults) == 101
    assert "first 100" in faults[-1].message
