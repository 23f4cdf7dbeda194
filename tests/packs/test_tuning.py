"""Named numbers that scripts read and packs patch."""

import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.content import tuning
from prismcade.core.content.edits import Edit
from prismcade.testing import Arena

ROOT = Path(__file__).resolve().parents[2]
OGRE = '[boss.ogre]\nscript = "ogre.lua"\ntuning = { stomps = 3, pause = 2.0 }\n'
SAY = "return function(self) for name, it in pairs(self.tuning) do print(name, it) end end"


@pytest.fixture
def ogre(files, folder):
    return lambda lua=SAY, more="": folder(files("base", OGRE + more) | {"ogre.lua": lua})


@pytest.fixture
def patch(pack):
    return lambda text, target="base:ogre", id="odd": pack(
        id, f'[patch."{target}"]\n{text}', more='optional = ["base"]'
    )


def fight(id, *mods, seconds=0.1, **options):
    arena = Arena(mods=mods, **options)
    boss = arena.spawn(id, 200)
    arena.step(seconds=seconds)
    return arena, boss


@pytest.mark.parametrize(
    ("text", "stomps", "pause"),
    [
        ("", 3, 2.0),
        ("tuning = { stomps = 5.0, pause = 1 }", 5, 1.0),
        ("tuning.stomps.multiply = 1.5\ntuning.pause.multiply = 0.25", 5, 0.5),
        ("tuning.stomps = { add = 1, multiply = 2 }", 8, 2.0),
        ("tuning.stomps = 0.5", 0.5, 2.0),
        ("tuning.set = { stomps = 1, pause = 4 }", 1, 4.0),
    ],
)
def test_both_languages_read_the_patched_numbers(ogre, patch, text, stomps, pause):
    arena, boss = fight("base:ogre", ogre(), patch(text))
    assert repr((boss.tuning.stomps, boss.content.tuning["pause"])) == repr((stomps, pause))
    assert arena.result()["log"] == [f"pause\t{pause}", f"stomps\t{stomps}"]


@given(st.integers(-1000, 1000), st.floats(-100, 100))
def test_arithmetic_leaves_a_whole_number_whole_and_near(count, factor):
    edit = Edit(("tuning", "n"), "multiply", factor, None, (), True)
    result = tuning.typed({"n": count * factor}, {"n": count}, [edit])["n"]
    assert type(result) is int and abs(result - count * factor) <= 0.5


def test_a_child_inherits_them_after_patches_and_show_prints_them(cli, ogre, patch):
    child = '[boss.chief]\nextends = "ogre"\ntuning = { stomps.multiply = 2, roars = 1 }'
    shown = cli(
        "show", "base:chief", "--mod", ogre(more=child), "--mod", patch("tuning.stomps = 4")
    )
    numbers = tomllib.loads(shown.out)["boss"]["chief"]["tuning"]
    assert repr(numbers) == repr({"stomps": 8, "pause": 2.0, "roars": 1}) and not shown.err
    assert re.search(r"# odd, in .*\n#   tuning.stomps = 4", shown.out)


def test_packs_conflict_only_over_the_same_name(together, ogre, patch):
    first = patch("tuning = { stomps = 4, pause = 1 }", id="a")
    outcome, _ = together(ogre(), first, patch("tuning.stomps = 5", id="b"))
    assert "a and b both set 'tuning.stomps'" in outcome.err and "pause" not in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tuning.stmops = 4", "Did you mean 'stomps'?"),
        ("tuning.stmops.add = 4", "Did you mean 'stomps'?"),
        ('tuning.remove = "stmops"', "Did you mean 'stomps'?"),
        ("tuning.pause = nan", "finite"),
        ("tuning.pause = true", "Expected a number"),
        ("tuning.pause = [1]", "Expected a number"),
        ("tuning.stomps.multiply = 1e9", "within 1e+09 of zero"),
        ("tuning.multiply = 2", "Say which number"),
        ("tuning.items = 2", "choose another name"),
    ],
)
def test_a_bad_patch_is_refused_and_spares_its_target(cli, ogre, patch, text, message):
    outcome = cli("show", "base:ogre", "--json", "--mod", ogre(), "--mod", patch(text))
    assert outcome.status == 1 and message in outcome.err and "odd" in outcome.err
    assert outcome.json["data"]["tuning"] == {"stomps": 3, "pause": 2}


def test_a_slip_where_new_names_are_allowed_is_a_warning(together, ogre, patch):
    child = '[boss.chief]\nextends = "ogre"\ntuning.stomp = 2'
    outcome, sources = together(ogre(more=child), patch("tuning.pauses.add = 1", "from:base"))
    assert {"'stomps'", "'pause'"} <= set(re.findall(r"mean ('\w+')", outcome.err))
    assert outcome.status == 0 and "base" in sources


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("print(self.tuning.stmops)", "Did you mean 'stomps'?"),
        ("print(self.content.tuning.stmops)", "Did you mean 'stomps'?"),
        ("self.tuning.stomps = 4", "can only be read"),
    ],
)
def test_a_slip_in_lua_is_named(ogre, line, message):
    arena, boss = fight("base:ogre", ogre(f"return function(self)\n{line} end"), allow_faults=True)
    assert [(it.line, message in it.message) for it in arena.faults] == [(2, True)]
    with pytest.raises(AttributeError, match="Did you mean 'stomps'"):
        _ = boss.tuning.stmops
    with pytest.raises(AttributeError):
        boss.tuning.stomps = 4


@pytest.mark.parametrize("text", ["frost_shards = -3", "frost_shards = 2.5", "phase_2_at = 2"])
def test_a_number_that_breaks_a_script_is_traced_to_its_patch(patch, text):
    sane = patch("tuning.frost_rest = 0.1", "geowar:lich", "sane")
    odd = patch(f"tuning.{text}", "geowar:lich")
    arena, _ = fight("geowar:lich", sane, odd, seconds=2, allow_faults=True)
    assert [it.source for it in arena.faults] == ["odd", "geowar:lich"]
    assert arena.faults[0].line == 2 and text in arena.faults[0].message


def test_a_pack_is_named_but_stays_on_when_the_script_has_a_bug_of_its_own(ogre, patch):
    base = ogre("return function(self) error('oops') end")
    arena, _ = fight("base:ogre", base, patch("tuning.stomps = 4"), allow_faults=True)
    assert [(it.source, it.message) for it in arena.faults] == [
        ("base", "oops. It was tuned by odd (stomps = 4).")
    ]


def test_a_number_that_breaks_a_lua_script_is_traced_too(ogre, patch):
    base = ogre("return function(self) self:ring({ count = self.tuning.stomps }) end")
    arena, _ = fight("base:ogre", base, patch("tuning.stomps = -1"), allow_faults=True)
    assert [it.source for it in arena.faults] == ["odd", "base"]


def test_the_pack_that_raised_a_count_pays_for_it(patch):
    greedy = patch("tuning.fire_bullets = 1e9", "neo:entropy", "greedy")
    later = patch("tuning.fire_rings = 4\nhealth = 300", "neo:entropy", "later")
    arena, _ = fight("neo:entropy", greedy, later, seconds=4, allow_faults=True)
    assert [it.source for it in arena.faults] == ["greedy", "neo:entropy"]
    assert "overran its budget" in arena.faults[0].message


def with_its_moves(script):
    """A script's text, and that of the functions which it calls in `moves.py` beside it."""
    text, shared = script.read_text("utf-8"), script.with_name("moves.py")
    moves = shared.read_text("utf-8").split("\ndef ")[1:] if shared.exists() else []
    while used := [it for it in moves if re.search(rf"\b{it.partition('(')[0]}\(", text)]:
        text, moves = text + "".join(used), [it for it in moves if it not in used]
    return text


def test_a_stock_script_reads_every_number_that_its_piece_has():
    files = [*ROOT.glob("plugins/*/bosses/*.toml"), ROOT / "mods/the_hive/content/queen.toml"]
    for file in files:
        first = next(iter(next(iter(tomllib.loads(file.read_text("utf-8")).values())).values()))
        script = file.parents[1] / first["script"] if "script" in first else file.with_suffix(".py")
        assert set(re.findall(r"tuning\.(\w+)", with_its_moves(script))) == set(first["tuning"])
    assert len(files) >= 9


def test_a_plugins_own_key_verbs_and_field_of_that_name_keep_working(lab):
    toml = """
        [bard.lute]
        extends = "geowar:lich"
        tuning = "drop D"
        [enemy.harp]
        tuning.pitch = "A"
    """
    python = """
        import attrs
        from prismcade.plugins.kit import Boss

        @attrs.frozen(kw_only=True, eq=False)
        class Bard(Boss):
            tuning: str = "standard"

        @attrs.frozen
        class Tuning(Verb):
            pitch: str = ""

        @hookimpl
        def register(registry):
            registry.kind("bard", Bard)
            registry.verb("tuning", Tuning)
            registry.script_verb("tuning", lambda self: "called")
            registry.define("enemy", "horn", {}, script=lambda self: self.world.log(self.tuning()))
    """
    other = """
        from prismcade import hookimpl

        @hookimpl
        def register(registry):
            registry.field("tuning", 440)
            registry.define("enemy", "fork", {"script": "fork.lua"})
    """
    fork = "return function(self) self.tuning = self.tuning + 2 print(self.tuning) end"
    arena = lab(toml, python, {"other.py": other, "fork.lua": fork})
    lute, harp, *_ = (
        arena.spawn(it, 200) for it in ("lab:lute", "lab:harp", "lab:horn", "other:fork")
    )
    arena.step(seconds=3)
    assert lute.content.tuning == "drop D" and arena.events("spawn", "geowar:skeleton_warrior")
    assert dict(harp.content.verbs)["lab:tuning"].pitch == "A"
    assert arena.result()["log"] == ["called", "442.0"]
