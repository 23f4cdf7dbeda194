"""Hooks and fields that packs and plugins declare, from TOML, Lua and Python."""

import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade import hookimpl, only
from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.runtime import budget
from prismcade.testing import Arena

MINT = """
[hook.paid]
values = { amount = 0, why = "", cards = true, payer = "entity" }

[field.coins]
default = 3
low = 0
high = 10

[pickup.coins]
[item.paid]
"""
NEEDS, MAY_USE = 'requires = ["mint"]', 'optional = ["mint"]'


@pytest.fixture
def mint(pack):
    return lambda main=None, toml="": pack(main, name="mint", toml=MINT + toml)


@pytest.fixture
def plugin(tmp_path):
    def write(code, name="bank", toml=""):
        (tmp_path / f"{name}.toml").write_text(textwrap.dedent(toml))
        file = tmp_path / f"{name}.py"
        file.write_text("import attrs\nfrom prismcade import *\n" + textwrap.dedent(code))
        return file

    return write


def log(arena):
    return arena.result()["log"]


def test_an_event_comes_back_as_lua_and_python_left_it(mint, pack, plugin):
    emits = """
        game.on("start", function()
          local event = game.emit("paid", { amount = 5, payer = game.player })
          print(event.amount, event.why, event.cards, event.payer == game.player, event.cancelled)
          event = game.emit("mint:paid")
          print(event.amount, event.payer, event.cancelled)
        end)"""
    hears = """
        game.on("mint:paid", function(event)
          if event.amount == 0 then event:cancel() end
          event.amount, event.cards = event.amount * 2, not event.cards
        end)"""
    bank = plugin("""
        @hookimpl(specname="mint:paid", trylast=True)
        def fee(world, event, entity):
            assert entity is event.payer is event["payer"]
            event.amount -= 1
            event.why = "fee"
        """)
    arena = Arena(mods=[mint(emits), pack(hears, manifest=NEEDS)], plugins=[bank])
    assert [it.split() for it in log(arena)] == [
        ["9", "fee", "false", "true", "false"],
        ["-1", "nil", "true"],
    ]
    assert arena.world.emit("mint:paid", {"amount": np.float64(2)}).amount == 3
    assert arena.world.emit("mint:paid", amount=4).amount == 7


def test_a_plugin_declares_one_and_hears_it_by_its_bare_name(pack, plugin):
    bank = plugin("""
        @hookimpl
        def register(registry):
            registry.hook("lent", {"amount": 1, "to": Entity}, by=None)

        @hookimpl
        def lent(event):
            event.amount += 1

        @hookimpl
        def start(world):
            world.log(world.emit("lent", {"to": world.player}).amount)
        """)
    hears = (
        'game.on("bank:lent", function(event) event.amount = event.amount * event.to.level * 5 end)'
    )
    assert log(Arena(mods=[pack(hears)], plugins=[bank])) == ["10.0"]


def test_the_emitter_may_put_an_entity_in_any_value(mint):
    arena = Arena(mods=[mint()])
    assert arena.world.emit("mint:paid", why=arena.player).why is arena.player


def test_content_hears_while_it_is_in_play_and_as_the_entity_concerned(mint, pack, plugin):
    bank = plugin(
        """
        @attrs.frozen
        class Counts(Verb):
            @hookimpl(specname="mint:paid")
            def once(self, event):
                event.amount += 1

            @hookimpl(specname="mint:paid")
            def each(self, event, entity):
                event.amount += 10

        @hookimpl
        def register(registry):
            registry.verb("counts", Counts)
        """,
        toml="[enemy.clerk]\ncounts = true\n[item.purse]\ncounts = true",
    )
    script = """
        return function(self)
          self:on("mint:paid", function(event) event.amount = event.amount + 100 end)
        end"""
    arena = Arena(mods=[mint(), pack(script=script, manifest=NEEDS)], plugins=[bank])

    def paid(payer=None):
        return arena.world.emit("mint:paid", payer=payer).amount

    arena.spawn("bank:purse", 900, 0)
    assert paid() == 0
    clerk, _ = arena.spawn("bank:clerk", 300, 0), arena.spawn("bank:clerk", -300, 0)
    assert (paid(), paid(clerk), paid(arena.player)) == (21, 11, 1)
    arena.player.give("bank:purse")
    imp, _ = arena.spawn("demo:imp", 0, 300), arena.spawn("demo:imp", 0, -300)
    arena.step(2)
    assert (paid(), paid(imp), paid(arena.player)) == (232, 102, 12)


def test_labels_select_by_the_entities_among_the_values(mint, pack):
    hears = 'game.on("mint:paid", "small", function(event) event.amount = event.amount + 1 end)'
    arena = Arena(mods=[mint(), pack(hears)])

    class Heroes:
        @hookimpl(specname="mint:paid")
        @only("character")
        def hear(self, event):
            event.amount += 10

    arena.listen(Heroes())
    payers = None, arena.spawn("demo:imp", 300, 0), arena.player
    assert [arena.world.emit("mint:paid", payer=it).amount for it in payers] == [0, 1, 10]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('game.on("mint:payed", print)', "no hook 'mint:payed'. Did you mean 'mint:paid'?"),
        ('game.emit("paid")', "no hook 'paid'. Did you mean 'mint:paid'?"),
        ('game.on("shop:sold", print)', "No plugin or pack called 'shop' is loaded."),
        ('game.on("progress", print)', "the hook 'progress' fires outside any run"),
        ('game.emit("death")', "only the game itself fires the hook 'death'"),
        ('game.emit("mint:paid", { amuont = 1 })', "no value 'amuont'. Did you mean 'amount'?"),
        ('print(game.emit("mint:paid").amuont)', "no value 'amuont'. Did you mean 'amount'?"),
        ('game.emit("mint:paid", { hook = 1 })', "no value 'hook'."),
        ('game.emit("mint:paid", { amount = "5" })', "'amount' of mint:paid must be a number"),
        ('game.emit("mint:paid", { amount = 0 / 0 })', "amount must be a finite number"),
        ('game.emit("mint:paid", { payer = 5 })', "'payer' of mint:paid must be an entity"),
        ('game.emit("mint:paid", { why = {} })', "'why' must be a number, a string"),
        ('game.emit("mint:paid", 5)', "'values' of emit must be a table"),
        (
            'game.emit("mint:paid").amount = nil',
            "'amount' of mint:paid must be a number, not nothing",
        ),
        ('game.emit("mint:paid").why = print', "'why' must be a number, a string"),
    ],
)
def test_a_slip_in_lua_is_named_at_its_line(mint, pack, line, message):
    (fault,) = Arena(mods=[mint(), pack(f"local _\n{line}")], allow_faults=True).faults
    assert (fault.source, fault.line) == ("demo", 2) and message in fault.message


@pytest.mark.parametrize(
    ("mark", "takes", "message"),
    [
        ('specname="mint:payed"', "event", "Did you mean 'mint:paid'?"),
        ('specname="mnit:paid"', "event", "Did you mean 'mint:paid'?"),
        ('specname="mint:paid"', "amount", "Read event.amount."),
        ('specname="mint:payed", optionalhook=True', "event", None),
        ('specname="shop:sold"', "event", None),
    ],
)
def test_a_slip_in_python_fails_the_plugin_as_it_loads(mint, plugin, mark, takes, message):
    bank = plugin(f"@hookimpl({mark})\ndef hear({takes}): pass", toml="[enemy.clerk]")
    library = load_library(Selection(mods=(mint(),), plugins=(bank,)))
    assert [(it.source, it.line, message in it.message) for it in library.faults] == [
        ("bank", 3, True)
    ] * bool(message)
    assert ("bank:clerk" in library.catalog.content) == (not message)


def test_a_listener_that_sets_a_wrong_value_goes_off_and_the_emitter_goes_on(mint, pack):
    hears = 'game.on("mint:paid", function(event) event.amount = game.player end)'
    arena = Arena(mods=[mint(), pack(hears)], allow_faults=True)
    assert arena.world.emit("mint:paid", amount=2).amount == 2
    assert [it.source for it in arena.faults] == ["demo"]


def test_any_value_is_kept_with_its_type_or_refused(mint):
    world = Arena(mods=[mint()]).world
    number = st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9)
    types = {"amount": (int, float), "why": (str,), "cards": (bool,), "payer": (type(None),)}

    @given(
        st.sampled_from(list(types)), number | st.text() | st.booleans() | st.none() | st.just([])
    )
    def check(name, value):
        if type(value) in types[name]:
            assert repr(world.emit("mint:paid", {name: value})[name]) == repr(value)
        else:
            with pytest.raises(UserError, match=f"'{name}' of mint:paid must be"):
                world.emit("mint:paid", {name: value})

    check()


@pytest.mark.parametrize("disabled", [False, True])
def test_what_an_absent_optional_pack_declares_is_silent(mint, pack, disabled):
    main = """
        game.on("mint:paid", function() print("heard") end)
        local event = game.emit("mint:paid", { amount = 4 })
        print(event.amount, event.why, event.cancelled)"""
    toml = '[enemy.miser]\nfields = { "mint:coins" = 5 }'
    mods = [pack(main, manifest=MAY_USE, toml=toml), *[mint()] * disabled]
    arena = Arena(mods=mods, disable=["mint"] * disabled)
    assert [it.split() for it in log(arena)] == [["4", "nil", "false"]]
    assert arena.spawn("demo:miser", 300, 0)["mint:coins"] == 5


def test_the_hooks_of_a_pack_that_goes_off_fall_silent_and_its_fields_stay(mint, pack):
    hears = 'game.on("mint:paid", function(event) event.amount = 9 end)'
    mods = [mint('game.on("tick", function() error("bust") end)'), pack(hears, manifest=MAY_USE)]
    arena = Arena(mods=mods, allow_faults=True)
    assert arena.world.emit("mint:paid").amount == 9
    arena.step()
    assert arena.world.emit("mint:paid").amount == 0 and arena.player["mint:coins"] == 3
    assert [it.source for it in arena.faults] == ["mint"]


def test_emits_that_answer_each_other_are_cut_and_nobody_is_stopped(mint, pack):
    answers = """
        game.on("HEARD", function()
          game.score = game.score + 1
          game.hurt(game.player, 1, true)
          game.emit("SAID")
          game.emit("SAID")
        end)
        game.on("attack", function() game.emit("SAID") end)"""
    first = answers.replace("HEARD", "paid").replace("SAID", "demo:thanked")
    second = answers.replace("HEARD", "thanked").replace("SAID", "mint:paid")
    arena = Arena(mods=[mint(first), pack(second, toml="[hook.thanked]")])
    for turn in (1, 2):
        arena.world.emit("mint:paid")
        assert 3 * turn < arena.world.score < 200 * turn


def test_one_that_answers_itself_all_alone_is_at_fault(mint):
    main = 'game.on("paid", function() game.emit("paid") end)'
    arena = Arena(mods=[mint(main)], allow_faults=True)
    arena.world.emit("mint:paid")
    (fault,) = arena.faults
    assert fault.source == "mint" and "'mint:paid' hooks set each other off" in fault.message


def test_emits_count_against_the_budget_of_the_pack_that_emits(mint, pack, monkeypatch):
    monkeypatch.setattr(budget, "_BURSTS", np.minimum(budget._BURSTS, 100))
    main = 'game.on("tick", function() for _ = 1, 101 do game.emit("mint:paid") end end)'
    arena = Arena(mods=[mint(), pack(main)], allow_faults=True)
    arena.step()
    (fault,) = arena.faults
    assert fault.source == "demo" and "it emitted more than" in fault.message


def test_a_field_works_from_toml_modifiers_lua_and_python(mint, pack):
    toml = """
        [field.coins]
        default = 100

        [item.purse]
        boost.add = { "mint:coins" = 4, coins = 1 }

        [enemy.miser]
        fields = { coins = 7, "mint:coins" = 50 }"""
    main = """
        game.on("start", function()
          game.player.coins = game.player.coins + game.player["mint:coins"]
        end)"""
    arena = Arena(mods=[mint(), pack(main, toml=toml, manifest=NEEDS)])
    player, miser = arena.player, arena.spawn("demo:miser", 300, 0)
    player.give("demo:purse")
    arena.step()
    assert (player["mint:coins"], player["demo:coins"]) == (7, 104)
    assert (miser["mint:coins"], miser["demo:coins"]) == (10, 7)
    player["mint:coins"] = -5
    assert player["mint:coins"] == 0


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[field.debt]\nlow = 1", "low <= default <= high"),
        ("[field.debt]\nhihg = 1", "Did you mean 'high'?"),
        ("[field.Debt]", "a-z, digits and underscores"),
        ('[field.fog]\nhue = "runner:red"', 'write ["runner:field".fog]'),
        ("".join(f"[field.f{n}]\n" for n in range(33)), "at most 32 fields"),
        ("[hook.a]\nvalues = { cancelled = true }", "Every event has 'cancelled'"),
        ("[hook.a]\nvalues = { list = [1] }", "The default of 'list' must be"),
        ("[hook.a]\nvalues = { big = inf }", "The default of 'big' must be"),
        ('[hook.a]\nvalues = ["amount"]', "Expected a table"),
        ('[hook.a]\n["prismcade:hook".a]', "declared twice"),
        ("[hoook.a]", "Did you mean 'hook'?"),
    ],
    ids=lambda it: it[:20],
)
def test_a_wrong_declaration_is_named_and_its_pack_left_out(pack, toml, message):
    library = load_library(Selection(mods=(pack(toml=toml),)))
    assert message in library.faults[0].message and library.faults[0].line
    assert not any(it.startswith("demo:") for it in library.blueprint.fields)


def test_a_plugins_own_kinds_and_verbs_win_over_hook_and_field(plugin):
    code = """
        @attrs.frozen(kw_only=True)
        class Meadow(Content):
            acres: float = 1

        @attrs.frozen
        class Grapple(Verb):
            reach: float = 1

        @hookimpl
        def register(registry):
            for name in ("hook", "field"):
                registry.kind(name, Meadow)
                registry.verb(name, Grapple)
        """
    toml = """
        [hook.a]
        acres = 2
        [field.b]
        acres = 3
        [enemy.c]
        hook.reach = 4
        field = true
        ["prismcade:field".d]
        default = 5"""
    arena = Arena(plugins=[plugin(code, toml=toml)])
    content = arena.world.content
    assert (content("bank:a").acres, content("bank:b").acres, arena.player["bank:d"]) == (2, 3, 5)
    assert [name for name, _ in content("bank:c").verbs] == ["bank:hook", "bank:field"]
