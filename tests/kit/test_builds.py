"""Evolutions, rarity, skips, banishes and chests."""

from collections import Counter

import pytest

from prismcade import Option
from prismcade.plugins import kit

GAME = """
[mode.hall]
levelling = { cards = 2, rerolls = 1, skips = 1, banishes = 1, first = 10, step = 0 }
loot.chance = 1
[character.hero]
appears = { mode = "hall" }
[pickup.chest.give_cards]
[pickup.hoard.give_cards]
spoils = [0, 0, 0, 1]
[enemy.bearer]
experience = 0
drop.spawn = "a"
[weapon.a]
appears = [{ mode = "hall" }, { mode = "hall", pool = "drops" }]
max_rank = 2
evolves = { with = "key", into = "b" }
[weapon.b]
extends = "a"
appears = [{ mode = "hall", after = 1 }, { mode = "hall", pool = "drops", after = 1 }]
max_rank = 1
evolves.into = "c"
[weapon.c]
extends = "a"
[item.key]
appears = { mode = "hall" }
max_rank = 1000
tuning = { odds = 0.1, toll = 2 }
details = ["Opens {odds%} of doors", "▼ Costs {toll}"]
[item.lamp]
appears = { mode = "hall" }
max_rank = 1000
[item.relic]
appears = { mode = "hall" }
rarity = "epic"
"""


@pytest.fixture
def hall(lab):
    return lambda toml="", python="", **options: lab(
        GAME + toml, python, mode="lab:hall", **options
    )


def held(player):
    return {gear.content.id[4:]: gear.rank for gear in player.gear}


def cards(arena):
    return {it.id[4:]: it for it in arena.world.prompt.options if not it.button}


def press(arena, label):
    arena.choose([it.label for it in arena.world.prompt.options].index(label))


def level(arena):
    arena.player["experience"] = 10
    arena.step()
    return cards(arena)


def chest(arena, id="lab:chest"):
    arena.spawn(id)
    arena.step(2)
    return arena.world.prompt


@pytest.mark.parametrize("gear", [{"a": 1, "key": 1}, {"a": 2}])
def test_a_weapon_needs_its_top_rank_and_its_item(hall, gear):
    arena = hall(give=gear)
    assert chest(arena).title == "Treasure" and held(arena.player) == gear


def test_a_line_evolves_a_step_at_each_chest_in_its_slot_and_never_comes_back(hall):
    code = """
        @hookimpl
        def offer(event): event.cards += ["a", "b"]
        @hookimpl(specname="prismcade:evolved")
        def note(world, event): world.log(f"{event.was} {event.weapon.content.id}")"""
    arena = hall(python=code, give={"lamp": 1, "a": 2, "key": 1}, start_at=1)
    [pair] = kit.evolutions(arena.player)
    assert (pair.item.id, pair.into.id, pair.ready) == ("lab:key", "lab:b", True)
    level(arena)
    press(arena, "Skip")
    for new in "bc":
        assert "a" in held(arena.player) or new == "c", "a level is no chest"
        assert chest(arena).title == "Evolution" and list(cards(arena)) == [new]
        assert list(held(arena.player)) == ["lamp", new, "key"]
        arena.choose(0)
        arena.choose([it in ("key", "lamp") for it in cards(arena)].index(True))
    assert arena.result()["log"] == ["lab:a lab:b", "lab:b lab:c"]
    for _ in range(15):
        arena.spawn("lab:bearer", 200, 0).health = 0
        assert not {"a", "b"} & set(level(arena))
        arena.choose(0)
    arena.spawn("lab:a")
    arena.step(2)
    assert not [it for it in arena.world.find("weapon") if it.content.id != "lab:c"]


def test_each_player_has_their_own_evolutions_charges_and_banished_cards(hall):
    arena = hall(players=2, give={"a": 2, "key": 1})
    first, second = arena.world.players
    arena.world.spawn("lab:chest", second.x, second.y)
    arena.step(2)
    assert arena.world.prompt.title == "Player 2: Evolution"
    arena.choose(0)
    press(arena, "Banish")
    gone = next(iter(cards(arena)))
    arena.choose(0)
    press(arena, "Skip")
    assert ("a" in held(first), "b" in held(second)) == (True, True)
    assert (first["prismcade:banishes"], second["prismcade:banishes"]) == (1, 0)
    assert any(gone in (level(arena), arena.choose(0))[0] for _ in range(20))


def test_cards_hint_at_pairs_and_fill_in_their_figures(hall):
    code = "@hookimpl\ndef offer(event): event.cards = ['a', 'key']"
    arena = hall(python=code)
    hand = level(arena)
    assert hand["a"].details == ("☆ Evolves with Key",)
    assert hand["key"].details == ("Opens 10% of doors", "▼ Costs 2", "☆ Evolves A")
    arena.player.give("lab:a")
    arena.choose(1)
    hand = level(arena)
    assert hand["a"].details == ("★ Evolves with Key",)
    assert hand["key"].details == ("Opens 10% → 20% of doors", "▼ Costs 2 → 4", "★ Evolves your A")


def test_a_weapon_whose_item_or_evolution_is_off_stays_as_it_is(hall):
    for off, gear in (("lab:key", {"a": 2}), ("lab:b", {"a": 2, "key": 1})):
        arena = hall(disable=[off], give=gear)
        assert chest(arena).title == "Treasure" and not kit.evolutions(arena.player)


def test_what_can_never_work_is_named(hall):
    toml = """
        [weapon.x]
        evolves = { with = "post", into = "key" }
        details = ["{none}"]
        [weapon.y]
        evolves.with = "key"
    """
    with pytest.warns(UserWarning) as caught:
        hall(toml)
    said = " ".join(str(it.message) for it in caught)
    for words in ("lab:key is not another weapon", "lab:post cannot be held", "'none'", "into ="):
        assert words in said


def test_older_plugins_keep_their_own_meanings_of_the_new_keys(lab):
    code = """
        import attrs
        from prismcade.plugins.kit import Weapon
        @attrs.frozen(kw_only=True)
        class Gun(Weapon):
            rarity: int = 7
            evolves: bool = True
        @attrs.frozen
        class Details(Verb): ...
        @hookimpl
        def register(registry):
            registry.kind("gun", Gun)
            registry.verb("details", Details)"""
    game = GAME.replace("details =", "#") + "[gun.g]\nappears = { mode = 'hall', weight = 1e6 }"
    arena = lab(game + "\ndetails = true", code, mode="lab:hall")
    assert level(arena)["g"].ribbon == ""


def test_a_skip_takes_nothing_and_gives_some_experience_back(hall):
    arena = hall()
    level(arena)
    press(arena, "Skip")
    assert (arena.world.prompt, held(arena.player), arena.player["experience"]) == (None, {}, 3)
    level(arena)
    assert [it.label for it in arena.world.prompt.options if it.button] == ["Reroll", "Banish"]
    arena.choose(0)
    arena.world.ask("Other", [Option("Yes")])
    assert len(arena.world.prompt.options) == 1


def test_a_banished_card_is_replaced_and_never_dealt_again(hall):
    arena = hall()
    gone, kept = level(arena)
    press(arena, "Banish")
    press(arena, "Back")
    assert (list(cards(arena)), arena.player["prismcade:banishes"]) == ([gone, kept], 1)
    press(arena, "Banish")
    arena.choose(0)
    assert list(cards(arena))[1] == kept and arena.player["prismcade:banishes"] == 0
    for _ in range(20):
        assert gone not in cards(arena)
        arena.choose(0)
        level(arena)


def test_a_rare_card_says_so_and_comes_seldom_unless_with_luck(hall):
    arena, seen = hall(), Counter()
    arena.player["prismcade:skips"], arena.player["prismcade:extra_cards"] = 300, -1
    for luck in (0, 1):
        arena.player["prismcade:luck"] = luck
        for _ in range(150):
            [card] = level(arena).values()
            seen[luck, card.ribbon] += 1
            press(arena, "Skip")
    assert 0 < seen[0, "Epic"] < 16 and 28 < seen[1, "Epic"] < 60


def test_a_chests_spoils_raise_what_is_held_and_are_shown(hall):
    arena = hall(give={"a": 2, "lamp": 1})
    shown = [(it.id, it.badge) for it in chest(arena, "lab:hoard").prize]
    assert shown == [("lab:hoard", ""), *(("lab:lamp", f"Rank {n}") for n in (2, 3, 4))]
    assert held(arena.player) == {"a": 2, "lamp": 4}


def test_the_kit_asks_before_it_heals(hall):
    arena = hall(disable=["lab:key", "lab:lamp", "lab:relic"], give={"a": 2})
    assert level(arena)[""].label == "Rest"
