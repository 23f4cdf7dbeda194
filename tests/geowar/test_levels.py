import pytest
from pytest import approx

from prismcade import hookimpl

WEAPONS = ["sword", "spinning_axe", "auto_bow", "magic_wand", "laser_gun"]
ITEMS = [
    "speed_boots",
    "shield",
    "amulet_of_power",
    "experience_magnet",
    "ring_of_haste",
    "crown_of_experience",
]
FULL = [*WEAPONS, "lance", *ITEMS]


def offered(prompt):
    return [option.id.partition(":")[2] for option in prompt.options if not option.button]


def test_a_kill_drops_a_gem_and_the_gem_is_experience(field):
    arena = field()
    zombie = arena.spawn("zombie", 90, 0)
    arena.kill(zombie)
    assert [gem.value for gem in arena.world.find("gem")] == [zombie.content.experience]
    assert arena.world.score > 0 and arena.player["experience"] == 0
    arena.step(seconds=1, move=(1, 0))
    assert arena.player["experience"] == zombie.content.experience


def test_a_level_pauses_and_offers_three_different_cards_in_their_authors_words(field):
    arena = field()
    arena.player["experience"] = arena.player["experience_needed"]
    tick = arena.world.tick
    arena.step(100)
    assert (arena.world.tick, arena.player.level) == (tick + 1, 2)
    options = [it for it in arena.world.prompt.options if not it.button]
    assert len({option.id for option in options}) == 3
    assert all(it.text and it.text == arena.world.content(it.id).description for it in options)


def test_a_level_gives_some_health_back(field):
    arena = field()
    arena.player.health = 10
    arena.level_up()
    grown = arena.player.max_health - arena.player.content.health
    assert arena.player.health == pytest.approx(10 + grown + 0.12 * arena.player.max_health)


def test_several_levels_queue(field):
    arena = field()
    arena.spawn("gem", 0, 0, value=100)
    arena.step(2)
    titles = []
    while arena.world.prompt:
        titles.append(arena.world.prompt.title)
        arena.choose(0)
    assert len(titles) > 2
    assert titles == [f"Level {level}" for level in range(2, int(arena.player.level) + 1)]


def test_taking_a_card_again_raises_its_rank_to_five_and_then_it_is_not_offered(field):
    arena = field(give=dict.fromkeys(FULL, 1))
    seen = set()
    for _ in range(12 * 4):
        cards = offered(arena.level_up())
        seen.update(cards)
        before = arena.ranks()
        assert all(before.get(card, 0) < 5 for card in cards)
        card = next(card for card in cards if card != "health_potion")
        arena.choose(cards.index(card))
        assert arena.ranks() == {**before, card: before.get(card, 0) + 1}
    assert seen == {*FULL, "health_potion"}
    assert set(arena.ranks().values()) == {5}
    assert arena.level_up() is None


@pytest.mark.parametrize("off", [[], ["geowar:health_potion"]], ids=["potion", "rest"])
def test_a_full_build_takes_its_heal_unasked(field, plugin, off):
    only_cards_heal = plugin('[patch."geowar:survival"]\nlevelling.heal_per_level = 0')
    arena = field(give=dict.fromkeys(FULL, 5), disable=off, plugins=[only_cards_heal])
    arena.player.health = 1
    arena.spawn("gem", 0, 0, value=30)
    arena.step(3)
    assert arena.player.level > 3 and len(arena.events("heal")) > 2
    assert (arena.world.prompt, arena.world.tick) == (None, 4)


@pytest.mark.parametrize("hook", ["offer", "level_up"])
@pytest.mark.parametrize(("gear", "cards"), [([], ["health_potion"]), (FULL, [])])
def test_a_heal_that_a_listener_has_left_is_asked_about(field, hook, gear, cards):
    arena = field(give=dict.fromkeys(gear, 5))
    edit = hookimpl(lambda event: setattr(event, "cards", cards))
    arena.listen(type("Editor", (), {hook: staticmethod(edit)})())
    assert offered(arena.level_up()) == (cards or [""])


@pytest.mark.parametrize(("kind", "stock"), [("weapon", WEAPONS), ("item", ITEMS[:5])])
def test_there_are_six_slots_for_each_kind(field, plugin, kind, stock):
    table = '[{}.{}]\nappears = {{ mode = "geowar", weight = 1e6 }}\nmax_rank = 1\n'
    guest = plugin(table.format(kind, "one") + table.format(kind, "two"))
    arena = field(plugins=[guest], give=dict.fromkeys(stock, 1))
    cards = offered(arena.level_up())
    assert {"one", "two"} < set(cards)
    arena.choose(cards.index("one"))
    assert "two" not in offered(arena.level_up())


def test_above_400_gems_experience_pools_into_one_and_none_is_lost(field):
    arena = field()
    for _ in range(3):
        arena.kill(*(arena.spawn("skeleton", 400 + at, 300) for at in range(150)))
    assert (arena.world.count("gem"), arena.world.count("big_gem")) == (400, 1)
    gems = arena.world.find("gem") + arena.world.find("big_gem")
    assert sum(gem.value for gem in gems) == approx(
        450 * arena.world.content("skeleton").experience
    )
