import io
import wave

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.modding.packs.order import arrange

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle r="3"/></svg>'


def zombie(line):
    return f'[enemy.own]\n[patch."geowar:zombie"]\n{line}'


def test_packs_install_in_any_order_and_load_in_one(ok, data, pack):
    top = pack("a_top", zombie("health = 1"), 'requires = { base = ">=1" }')
    assert "requires base >=1, which is not installed" in ok("mod", "install", top).err
    assert ok("mod", "install", pack("base", zombie("health = 2"))).err == ""
    assert data("geowar:zombie")["health"] == 1
    assert "requires base" in ok("list", "--disable", "base").err
    assert "mod enable base" in ok("mod", "disable", "base").err
    assert "Enabled base, which it requires" in ok("mod", "enable", "a_top").out


def test_versions_are_compared_as_versions_even_if_typed_as_numbers(together, pack):
    wants = {
        "newer": "requires = { base = 1.9 }",
        "exact": 'requires = { base = "==1.10" }',
        "listed": 'requires = ["base", "geowar"]',
        "missing_is_fine": 'optional = { other = "*" }\nconflicts = { base = "<1.2" }',
        "too_old": "requires = { base = 1.20 }",
        "not_that": 'requires = { base = "==1.1" }',
        "picky": 'optional = { base = ">=2" }',
        "hostile": 'conflicts = { base = ">=1.2" }',
    }
    packs = [pack(id, more=line) for id, line in wants.items()]
    outcome, loaded = together(pack("base", version="1.10"), *packs)
    assert [id for id in wants if id in loaded] == list(wants)[:4]
    assert "requires base 1.20, but the version here is 1.10" in outcome.err
    assert "conflicts with base >=1.2" in outcome.err


def test_of_two_packs_that_refuse_each_other_the_first_by_id_loads(together, pack):
    _, loaded = together(pack("b", more='conflicts = ["a"]'), pack("a", more='conflicts = ["b"]'))
    assert loaded & {"a", "b"} == {"a"}


def test_a_loop_of_requirements_is_printed_and_an_optional_one_is_no_error(together, pack):
    ring = [pack(id, more=f'requires = ["{other}"]') for id, other in ("bc", "ca", "ab", "da")]
    friends = [pack("x", more='optional = ["y"]'), pack("y", more='optional = ["x"]')]
    outcome, loaded = together(*ring, *friends)
    assert "a -> b -> c -> a" in outcome.err and "x:" not in outcome.err
    assert loaded & set("abcdxy") == {"x", "y"}


RELATIONS = st.dictionaries(
    st.sampled_from("abcde"),
    st.sampled_from(["requires", "optional", "optional", "conflicts"]),
    max_size=3,
)


@given(st.lists(RELATIONS, min_size=5, max_size=5), st.permutations(range(5)))
def test_load_order_respects_requirements_and_not_the_order_given(relations, shuffle):
    packs = {}
    for id, others in zip("abcde", relations, strict=True):
        keys = {
            kind: {o: "*" for o, k in others.items() if k == kind and o != id}
            for kind in others.values()
        }
        packs[id] = Manifest(id=id, version="1", api=1, **keys)
    order, refused = arrange(packs.values(), {}, str)
    assert (order, refused) == arrange([packs["abcde"[n]] for n in shuffle], {}, str)
    assert sorted([*order, *refused]) == list(packs)
    for place, id in enumerate(order):
        assert set(packs[id].requires) <= set(order[:place])
        assert not set(packs[id].conflicts) & set(order)


@pytest.mark.parametrize(
    "broken", [{"content": zombie("damage = 777\n[enemy.x]\nhelth = 1")}, {"more": "nmae = 1"}]
)
def test_a_broken_pack_takes_only_its_dependants_and_leaves_nothing(cli, pack, broken):
    packs = [
        pack("broken", **broken),
        pack("child", zombie("speed = 777"), 'requires = ["broken"]'),
        pack("grandchild", zombie("mass = 777"), 'requires = ["child"]'),
        pack(
            "friend", zombie('health = 7\n[patch."broken:own"]\nmass = 2'), 'optional = ["broken"]'
        ),
    ]
    outcome = cli("show", "geowar:zombie", "--json", *(w for p in packs for w in ("--mod", p)))
    assert outcome.status == 1
    assert {step["source"] for step in outcome.json["history"]} == {"geowar", "friend"}
    assert "requires child, which failed to load" in outcome.err


def test_two_unrelated_packs_that_set_one_field_are_named_with_the_winner(ok, data, pack):
    ok("mod", "install", pack("hard", zombie("health = 99")))
    warning = "easy and hard both set 'health' of geowar:zombie; hard wins."
    assert warning in ok("mod", "install", pack("easy", zombie("health = 1"))).err
    shown = ok("show", "geowar:zombie", "--json")
    assert warning in shown.err
    steps = [step for step in shown.json["history"] if step["field"] == "health"]
    assert [(step["source"], step["value"]) for step in steps[1:]] == [("easy", 1), ("hard", 99)]
    assert "easy wins" in ok("mod", "prefer", "easy", "geowar:zombie", "health").err
    assert data("geowar:zombie")["health"] == 1


def test_different_fields_and_multiplications_get_no_warning(together, pack):
    outcome, _ = together(
        pack("a", zombie("speed = 1\nhealth = { multiply = 2 }")),
        pack("b", zombie("damage = 1\nhealth = { multiply = 3 }")),
    )
    assert (outcome.status, outcome.err) == (0, "")


def test_a_pack_can_extend_and_patch_every_stock_piece(ok, together, pack):
    stock = ok("list", "--json").json
    content = "".join(
        f'["{each["kind"]}".copy_{n}]\nextends = "{each["id"]}"\n'
        f'[patch."{each["id"]}"]\ndescription = "Patched"\n'
        for n, each in enumerate(stock)
    )
    outcome, _ = together(pack("all", content))
    assert (outcome.status, len(outcome.json)) == (0, 2 * len(stock)), outcome.err


def test_a_pack_replaces_sprites_and_sounds(data, folder, files):
    with wave.open(sound := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, 22050, 0, "NONE", ""))
        writer.writeframes(bytes(200))
    content = zombie('sprite = "new.svg"\n[patch."prismcade:hit_sound"]\nfile = "assets/hit.wav"')
    root = folder(
        files(content=content) | {"assets/new.svg": SVG, "assets/hit.wav": sound.getvalue()}
    )
    assert data("geowar:zombie", "--mod", root)["sprite"] == str(root / "assets" / "new.svg")
    assert data("prismcade:hit_sound", "--mod", root)["file"] == str(root / "assets" / "hit.wav")


@pytest.mark.parametrize("versions", ["0.1.0", "==0.1.0", ">=0.1, <0.2", "~=0.1.0"])
def test_a_pack_that_asks_for_the_first_release_still_loads(cli, tmp_path, versions):
    (tmp_path / "mod.toml").write_text(
        f'id = "old"\nversion = 1\napi = 1\n'
        f'requires = {{ prismcade = "{versions}", geowar = "{versions}" }}'
    )
    done = cli("list", "--mod", tmp_path)
    assert (done.status, done.err) == (0, "")
