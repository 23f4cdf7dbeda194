import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def patch(target, *lines):
    return "\n".join([f'[patch."{target}"]', *lines, ""])


def test_patches_apply_before_extends(load):
    content = load(
        a='[enemy.yeti]\nextends = "game:zombie"', z=patch("game:zombie", "speed = 33")
    ).content
    assert content["a:yeti"].speed == 33


@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(st.permutations(["10", "{ add = 5 }", "{ multiply = 2 }", "{ multiply = 3 }"]))
def test_set_then_add_then_multiply_whatever_the_load_order(load_from, tmp_path_factory, values):
    packs = {f"p{n}": patch("game:zombie", f"health = {value}") for n, value in enumerate(values)}
    catalog = load_from(tmp_path_factory.mktemp("order"), **packs)
    assert catalog.content["game:zombie"].health == 90
    assert catalog.warnings == []


def test_patches_reach_nested_keys_defaults_and_arrays(load):
    catalog = load(
        mod=patch(
            "game:zombie",
            "chase.turn = { add = 1 }",
            "radius = { multiply = 2 }",
            "pierce = { add = 1.6 }",
            "appears.weight = { multiply = 3 }",
            'tags = { append = ["slow"], remove = "undead" }',
            'fields = { remove = "power" }',
            "orbit.add = 7",
        )
        + patch("game:lich", "summon.every = { multiply = 2 }", 'summon.1.minion = "game:bat"')
    )
    zombie = catalog.data("game:zombie")
    assert (zombie["chase"]["turn"], zombie["radius"], zombie["pierce"]) == (4, 24, 2)
    assert (zombie["tags"], zombie["fields"], zombie["orbit"]["add"]) == (["mod:slow"], {}, 7)
    assert (zombie["appears"][0]["after"], zombie["appears"][0]["weight"]) == (5, 3)
    assert catalog.data("game:lich")["summon"] == [
        {"minion": "game:bat", "every": 2},
        {"minion": "game:bat", "every": [8, 4]},
    ]


def test_a_table_that_may_be_left_out_merges_like_any_other(load):
    text = "[boss.a]\narena.pressure = 2\n" + patch("a", "arena.separation = { multiply = 2 }")
    assert load(mod=text).data("mod:a")["arena"] == {"separation": 1, "pressure": 2}


def test_tables_are_appended_and_removed_by_some_of_their_keys(load):
    text = patch(
        "game:lich",
        'summon = { append = { minion = "game:lich" }, remove = { minion = "game:bat" } }',
    )
    verbs = load(mod=text).content["game:lich"].verbs
    assert [verb.minion for _, verb in verbs] == ["game:zombie", "game:lich"]


@pytest.mark.parametrize(
    ("target", "healths"),
    [
        ("kind:enemy", [80, 8, 8, 100, 80, 14]),
        ("tag:undead", [80, 4, 4, 200, 80, 14]),
        ("kind:enemy tag:undead", [80, 4, 4, 100, 80, 14]),
        ("from:mod", [40, 4, 4, 100, 80, 14]),
    ],
)
def test_a_selector_changes_each_value_once_even_if_inherited(load, target, healths):
    text = '[enemy.a]\nextends = "game:zombie"\n[enemy.b]\nextends = "a"\nhealth = 7\n'
    content = load(mod=text + patch(target, "health = { multiply = 2 }")).content
    assert [each.health for each in content.values()][1:] == healths


def test_a_selector_changes_only_the_keys_and_verbs_that_each_has(load):
    catalog = load(mod=patch("from:game", "chase.turn = 9", "phases = 2"))
    assert catalog.data("game:zombie")["chase"]["turn"] == 9
    assert "chase" not in catalog.data("game:bat")
    assert catalog.data("game:lich")["phases"] == 2


def test_a_selector_sees_the_tags_that_patches_gave(load):
    text = patch("game:bat", 'tags = { append = "icy" }') + patch("tag:icy", "speed = 5")
    assert load(mod=text).content["game:small_bat"].speed == 5


def test_a_setting_is_a_value_an_operand_or_a_switch(load):
    text = patch("game:bat", 'speed = { setting = "n" }', 'health.multiply = { setting = "n" }')
    text += patch("game:zombie", 'only_if = { setting = "on" }', "health = 1")
    content = load(mod=(text, {"settings": {"n": 3, "on": False}})).content
    assert (content["game:bat"].speed, content["game:bat"].health) == (3, 12)
    assert content["game:zombie"].health == 40


def test_history_tells_who_set_each_field(load):
    catalog = load(a=patch("game:bat", "health = { add = 1 }"), b='[enemy.x]\nextends = "game:bat"')
    history = [(c.source, c.value) for c in catalog.history("b:x") if c.field == "health"]
    assert history == [("game", 4), ("a", 5)]


@pytest.mark.parametrize(
    "bad",
    [
        patch("game:bat", "health = { multiply = 0 }"),
        patch("game:bat", "orbit.near = 7"),  # Fine for the bat, but not for its child.
        patch("kind:enemy", "speed = { add = -11 }"),
        patch("kind:enemy", "helth = 1"),
        patch("kind:enemey", "health = 1"),
        patch("game:bat", "summon.every = 1"),
    ],
)
def test_a_bad_patch_costs_only_its_own_pack(attempt, bad):
    catalog = attempt(
        a=patch("game:bat", "mass = 2"), bad=bad + "[enemy.x]", z=patch("kind:enemy", "glow = 2")
    )
    assert {fault.source for fault in catalog.faults} == {"bad"}
    assert [source.name for source in catalog.sources] == ["game", "a", "z"]
    assert (catalog.content["game:bat"].mass, catalog.content["game:bat"].health) == (2, 4)


def test_a_broken_piece_is_not_blamed_on_those_that_patch_or_extend_it(attempt):
    catalog = attempt(
        a="[enemy.x]\norbit.near = 99",
        b=patch("a:x", "orbit.far = 20") + '[enemy.y]\nextends = "a:x"',
    )
    assert [fault.source for fault in catalog.faults] == ["a"]
    assert "a:x" in catalog.off["b:y"]


def test_setting_a_table_conflicts_with_setting_a_key_in_it(load):
    catalog = load(
        a=patch("game:zombie", "chase = false"), b=patch("game:zombie", "chase.turn = 1")
    )
    assert [(c.field, c.sources, c.winner) for c in catalog.conflicts] == [
        ("chase", ("a", "b"), "b")
    ]


def test_a_chosen_winner_also_wins_a_whole_table(load):
    a = patch("game:zombie", "chase = false"), {"wins": frozenset({"game:zombie chase"})}
    assert load(a=a, b=patch("game:zombie", "chase.turn = 1")).content["game:zombie"].verbs == ()


def test_two_selectors_that_disagree_give_one_warning(load):
    (warning,) = load(a=patch("kind:enemy", "glow = 1"), b=patch("kind:enemy", "glow = 2")).warnings
    assert "a and b both set 'glow'" in warning.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (patch("game:bat", "chase.turn = { add = 1 }"), "no 'chase.turn' to change"),
        (patch("tag:undaed", "health = 1"), "selects nothing"),
        ('[enemy.y]\nextends = "other:x"', "Undeclared dependency"),
    ],
)
def test_a_likely_slip_gets_a_warning(load, text, words):
    (warning,) = load(other="[enemy.x]", mod=text).warnings
    assert words in warning.message
