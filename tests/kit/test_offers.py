"""The hook `offer`, rerolls, disabled options and shops."""

import pytest

from prismcade import Option, hookimpl
from prismcade.core.sim.model.inputs import CHOOSE
from prismcade.testing import Arena

QUIET = {"without": ["waves", "scatter"]}
REROLLS = "prismcade:rerolls"
STALL = """
[pickup.stall.shop]
currency = "experience"
unit = "gold"
wares = [
  { id = "geowar:shield", price = 1, price_per_rank = 1 },
  { id = "geowar:health_potion", price = 0, stock = 1 },
  { id = "geowar:laser_gun", price = 1, level = 2 },
]
"""


def ids(arena):
    return [option.id for option in arena.world.prompt.options if not option.button]


def reasons(arena):
    return [option.disabled for option in arena.world.prompt.options]


def ranks(arena):
    return {gear.content.id: gear.rank for gear in arena.player.gear}


def deal(arena, reason="level"):
    arena.player["prismcade:skips"] = arena.player["prismcade:banishes"] = 0
    arena.player["experience" if reason == "level" else "bonus_cards"] += (
        arena.player["experience_needed"] if reason == "level" else 1
    )
    arena.step()
    return arena.world.prompt


def hear(arena, listener):
    arena.listen(type("Ears", (), {"offer": staticmethod(hookimpl(listener))})())


def pack(tmp_path, lua, toml=""):
    (tmp_path / "content").mkdir()
    (tmp_path / "content/all.toml").write_text(f"[item.charm]\n{toml}")
    (tmp_path / "mod.toml").write_text('id = "mine"\nversion = "1"\napi = 1')
    (tmp_path / "main.lua").write_text(lua)
    return tmp_path


def test_lua_hears_and_edits_every_hand_after_level_up(tmp_path):
    lua = """
        game.on("level_up", function(event) event.cards = { "geowar:shield", "geowar:sword" } end)
        game.on("offer", function(event)
          print(event.reason, event.entity.level, event.cards[1] == "geowar:shield")
          table.remove(event.cards)
          table.insert(event.cards, 1, "charm")
        end)"""
    arena = Arena("geowar", mods=pack(tmp_path, lua), seed=1, **QUIET)
    arena.player[REROLLS] = 1
    deal(arena)
    assert ids(arena) == ["mine:charm", "geowar:shield"]
    arena.choose(2)
    arena.choose(0)
    assert deal(arena, "chest").options[0].badge == "Rank 2"
    log = [line.split() for line in arena.result()["log"]]
    assert [line[-3] for line in log] == ["level", "reroll", "chest"]
    assert [line[-1] for line in log[:2]] == ["true", "false"]


@pytest.mark.parametrize("reason", ["level", "chest"])
def test_an_emptied_hand_offers_a_rest_and_a_cancelled_one_nothing(reason):
    arena, edits = Arena("geowar", **QUIET), [lambda it: it.cancel(), lambda it: it.cards.clear()]
    hear(arena, lambda event: edits.pop()(event))
    arena.player[REROLLS] = 0
    assert [option.label for option in deal(arena, reason).options] == ["Rest"]
    arena.choose(0)
    assert deal(arena, reason) is None
    assert (arena.player.level, arena.player["bonus_cards"]) == (3 if reason == "level" else 1, 0)


def test_cards_that_can_give_nothing_are_not_added():
    arena = Arena("geowar", give={"shield": 5}, **QUIET)
    hear(arena, lambda event: setattr(event, "cards", ["shield", "bat", "sword", "sword"]))
    deal(arena)
    assert ids(arena) == ["geowar:sword"]


def test_a_misspelt_card_stops_its_listener_and_the_hand_is_dealt():
    arena = Arena("geowar", allow_faults=True, **QUIET)
    hear(arena, lambda event: event.cards.append("sheild"))
    assert deal(arena) and len(ids(arena)) == 3 and "geowar:shield" in arena.faults[0].message


def test_an_older_verb_may_have_a_method_called_offer(lab):
    code = """
        import attrs
        @attrs.frozen
        class Stall(Verb):
            def offer(self, world): ...
        @hookimpl
        def register(registry): registry.verb("shop", Stall)"""
    stall = lab("[pickup.stall.shop]", code).world.content("lab:stall")
    assert [name for name, _ in stall.verbs] == ["lab:shop"]


@pytest.mark.parametrize("seed", range(5))
def test_a_reroll_spends_a_charge_on_other_cards(seed):
    arena = Arena("geowar", seed=seed, **QUIET)
    arena.player[REROLLS] = 2
    title = deal(arena, "chest").title
    for left in (2, 1):
        before = ids(arena)
        assert arena.world.prompt.options[3].badge == f"{left} left"
        arena.choose(3)
        assert not set(before) & set(ids(arena)) and arena.world.prompt.title == title
    assert len(arena.world.prompt.options) == 3 and arena.player[REROLLS] == 0


@pytest.mark.parametrize("cards", [["sword", "shield"], [], None])
def test_a_reroll_that_changes_nothing_keeps_its_charge(cards):
    def offer(event):
        event.cards = cards or [] if event.reason == "reroll" else ["shield", "sword"]
        event.cancelled = event.reason == "reroll" and cards is None

    arena = Arena("geowar", **QUIET)
    hear(arena, offer)
    arena.player[REROLLS] = 1
    deal(arena)
    arena.choose(2)
    assert ids(arena) == ["geowar:shield", "geowar:sword"] and arena.player[REROLLS] == 1
    assert reasons(arena)[2] == "No other cards"


def test_a_mode_grants_rerolls_which_need_other_cards_in_the_pool(lab):
    toml = (
        '[patch."geowar:survival"]\nlevelling = { rerolls = 2, slots = { weapon = 0, item = 0 } }'
    )
    arena = lab(toml, mode="geowar", **QUIET)
    deal(arena)
    assert (arena.player[REROLLS], reasons(arena)) == (2, ["", "", "No other cards"])


def test_an_item_grants_a_reroll_that_is_spent_once(lab):
    arena = lab("[item.die]\nslot = false\nboost.add = { rerolls = 1 }", mode="geowar", **QUIET)
    arena.player[REROLLS] = 0
    for _ in range(2):
        arena.player.give("lab:die")
        deal(arena)
        arena.choose(3)
        assert (len(arena.world.prompt.options), arena.player[REROLLS]) == (3, 0)
        arena.choose(0)


@pytest.mark.parametrize("mode", ["geowar", "neo", "runner", ""])
@pytest.mark.parametrize("style", ["cards", "story", "start", "shop"])
def test_no_bot_or_replay_takes_a_disabled_option_and_there_is_always_a_way_out(mode, style):
    arena, taken = Arena(mode), []
    arena.step(bot=True)
    no = Option("No", id="nobody", disabled=True)
    arena.world.ask("?", [no, Option("Yes"), no], taken.append, style=style)
    arena.world.ask("!", [no], taken.append, style=style)
    arena._run.step({CHOOSE: 0})
    assert arena.world.prompt.title == "?"
    with pytest.raises(AssertionError, match="Not available"):
        arena.choose(2)
    arena.step(bot=True)
    assert arena.world.prompt is None
    assert taken == [1] or (style == "shop" and not taken)


def test_a_bot_that_knows_nothing_of_disabled_options_is_not_at_fault():
    class Stubborn:
        @hookimpl
        def autoplay(self, bot):
            bot.actions["choose"] = 0

    arena, taken = Arena(), []
    arena.listen(Stubborn())
    arena.world.ask("?", [Option("No", disabled="Locked"), Option("Yes")], taken.append)
    arena.step(bot=True)
    assert taken == [1]


def test_lua_opens_a_shop_of_many_wares_that_keeps_its_place_among_other_prompts(tmp_path):
    lua = """
        local function open()
          local wares = {}
          for n = 1, 100 do
            wares[n] = { label = n, id = "charm", price = n, disabled = n > 2 and "Too dear" }
          end
          game.ask("Shop", wares, function(n) print(n) open() end, { style = "shop" })
        end
        game.on("start", function() open() game.ask("Next", { "Go" }) end)"""
    arena = Arena(mods=pack(tmp_path, lua))
    assert arena.world.prompt.options[2] == Option("3", id="charm", price="3", disabled="Too dear")
    arena.choose(1)
    assert arena.world.prompt.title == "Shop"
    arena.choose(100)
    assert arena.world.prompt.title == "Next" and len(arena.result()["log"]) == 1


def test_a_pickup_is_a_shop_with_no_code(lab):
    arena = lab(STALL)
    arena.player["experience"] = 4
    arena.spawn("lab:stall")
    arena.step()
    assert (arena.world.prompt.text, reasons(arena)) == (
        "You have 4 gold",
        ["", "", "Needs level 2", ""],
    )
    for index in (0, 0, 1):
        arena.choose(index)
    assert reasons(arena)[:2] == ["2 gold short", "Sold out"]
    assert arena.world.prompt.options[0].price == "3 gold"
    arena.choose(3)
    assert (arena.player["experience"], ranks(arena)) == (1, {"geowar:shield": 2})
    assert arena.world.prompt is None


def test_a_mode_opens_its_shop_on_time_for_each_player_and_respects_slots(lab):
    toml = """
        [patch."geowar:survival"]
        levelling.slots = { weapon = 1 }
        shop.after = 0.1
        shop.every = 0.5
        shop.wares = [{ id = "geowar:laser_gun", price = 0 }, { id = "geowar:shield", price = 30 }]
        """
    arena = lab(toml, mode="geowar", players=2, **QUIET)
    arena.world.score = 50
    arena.spawn("geowar:gem")
    arena.step(seconds=1)
    assert (arena.world.tick, reasons(arena)[0]) == (6, "No free weapon slot")
    arena.choose(1)
    assert arena.world.prompt.text == "Player 1 has 20 points"
    arena.choose(2)
    arena.step()
    assert reasons(arena)[1] == "10 points short" and "Player 2" in arena.world.prompt.text
    arena.choose(2)
    arena.step(seconds=1)
    assert (arena.world.tick, arena.world.score) == (36, 20)


def test_a_shop_warns_of_what_it_cannot_sell(lab):
    with pytest.warns(UserWarning, match="geowar:bat is no weapon or item"):
        lab('[pickup.stall.shop]\nwares = [{ id = "geowar:bat", price = 1 }]')


def test_a_bots_purchases_are_in_the_replay(cli, tmp_path):
    toml = '[patch."geowar:survival".shop]\nwares = [{ id = "charm", price = 10 }]'
    mod = pack(tmp_path, 'game.on("start", function() game.score = 25 end)', toml)
    file = tmp_path / ".run.replay"
    played = cli(
        "sim", "geowar", "--mod", mod, "--seconds", 1, "--seed", 2, "--record", file, "--json"
    )
    assert played.json["score"] in (5, 15), "it buys until it chances to leave"
    assert cli("replay", file, "--verify", "--mod", mod).status == 0
