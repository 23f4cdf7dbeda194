"""What the campaign adds to the rules: absorbing, the chain, the dash, spells and new enemies."""

import pytest

from prismcade.plugins.neo.campaign.magic import learn

PICK = {"red": 1, "yellow": 2, "cyan": 3, "purple": 4}
DEGREES = {"red": 0, "yellow": 60, "cyan": 180, "purple": 280}
MOTES = {"red": "ember", "yellow": "storm", "cyan": "frost", "purple": "void"}


def mote(yard, colour, dx=0, dy=-200, **fields):
    return yard.target(f"neo:{MOTES[colour]}_mote", dx, dy, **fields)


def kill(yard, *colours):
    """Returns what the last one scored."""
    for colour in colours:
        enemy, before = mote(yard, colour), yard.world.score
        yard.step(pick=PICK[colour])
        yard.player.attack(enemy, 1e4)
        yard.step()
    return yard.world.score - before


@pytest.mark.parametrize("worn", PICK)
@pytest.mark.parametrize("colour", PICK)
def test_neo_absorbs_shots_of_his_own_colour_and_no_other(yard, worn, colour):
    yard.step(pick=PICK[worn])
    shot = yard.spawn(f"neo:{colour}_shot", 0, -70, angle=90)
    yard.step(30)
    gained = yard.player["neo:elixirs"], yard.world.score, len(yard.hurts())
    assert not shot.alive and gained == ((1 / 16, 10, 0) if worn == colour else (0, 0, 1))


def test_a_laser_of_his_colour_passes_and_counts_once_and_a_black_hole_never_does(yard):
    yard.step(pick=3)
    yard.spawn("neo:ice_laser", 0, -200, angle=90, length=400)
    yard.step(20)
    assert not yard.hurts() and yard.player["neo:absorbed"] == 1
    yard.step(pick=4)
    yard.spawn("neo:black_hole", 150, 0)
    assert yard.step(seconds=5, until=lambda: yard.player["neo:lives"] == 2)


def test_endless_has_no_absorbing_dash_or_chain(field):
    field.spawn("neo:flame_bullet", 0, -40, angle=90)
    field.step(30)
    assert field.hurts() and "dash" not in field.world.input
    assert kill(field, *["red"] * 7) == 20


def test_each_three_of_a_colour_raises_the_multiplier_and_a_stray_kill_breaks_it(yard):
    assert kill(yard, "red", "red") == 100
    assert kill(yard, "red") == 200
    assert kill(yard, "cyan", "cyan", "cyan", "yellow") == 300
    assert kill(yard, "red") == 100


def test_an_unfinished_three_lapses_and_a_hit_halves_the_chain(yard):
    kill(yard, *["red"] * 13)
    yard.step(seconds=3)
    assert kill(yard, "cyan") == 500
    yard.world.hurt(yard.player, 1)
    assert kill(yard, "cyan") == 300


def test_what_a_rainbow_kills_fits_any_three(yard):
    kill(yard, "red")
    yard.player["neo:elixirs"] = 7
    yard.step(ultimate=True)
    assert kill(yard, "cyan", "purple") == 200


def test_a_dash_passes_through_shots_and_then_needs_a_second(yard):
    neo, x = yard.player, yard.player.x
    yard.spawn("neo:cyan_shot", 80, 0, speed=1)
    yard.step(dash=True, move=(1, 0))
    yard.step(15)
    assert neo.x == pytest.approx(x + 170) and not yard.hurts()
    yard.step(dash=True, aim=(0, neo.y))
    yard.step(45)
    assert neo.x == pytest.approx(x + 170)
    yard.step(dash=True)
    yard.step(15)
    assert neo.x == pytest.approx(x)


def cast(yard, spell, colour):
    learn(yard.world, f"neo:{spell}")
    yard.player["neo:elixirs"] = 3
    yard.step(pick=PICK[colour])
    yard.step(spell=True)
    yard.step(3)


def test_a_spell_needs_its_colour_and_its_price(yard):
    cast(yard, "phoenix", "cyan")
    assert yard.player["neo:elixirs"] == 3 and not yard.events("spawn", "neo:phoenix")
    for _ in range(2):
        yard.step(spell=True, pick=1)
        yard.step(70)
    assert yard.player["neo:elixirs"] == 1 and len(yard.events("spawn", "neo:phoenix")) == 1


def test_phoenix_finds_the_reds_behind_a_wall(yard):
    reds = [mote(yard, "red", dx, -300, max_health=11) for dx in (-70, 0, 70)]
    wall = [mote(yard, "cyan", dx, -230) for dx in range(-140, 141, 40)]
    cast(yard, "phoenix", "red")
    yard.step(seconds=2)
    assert not any(it.alive for it in reds) and all(it.health == 1000 for it in wall)
    assert yard.player["neo:links"] == 1


def test_stillness_shatters_shots_and_freezes_foes_for_a_while(yard):
    imp, shot = yard.spawn("neo:cinder_imp", 0, -350), yard.spawn("neo:red_shot", 300, -200)
    cast(yard, "stillness", "cyan")
    y = imp.y
    yard.step(seconds=3.8)
    assert not shot.alive and imp.y == y and not yard.events("spawn", "neo:flame_bullet")
    assert yard.step(seconds=2, until=lambda: imp.y > y)


def test_forked_lightning_strikes_six_of_any_colour_for_two_links(yard):
    foes = [mote(yard, it, at * 70, max_health=11) for at, it in enumerate([*PICK] * 2)]
    cast(yard, "forked_lightning", "yellow")
    yard.step(40)
    assert sum(it.alive for it in foes) == 2 and yard.player["neo:links"] == 2


def test_eclipse_turns_shots_and_lesser_foes_purple(yard):
    foe, boss = mote(yard, "red"), yard.target("neo:ignara", 400, -300)
    yard.spawn("neo:cyan_shot", 0, -100, angle=90)
    cast(yard, "eclipse", "purple")
    yard.step(40)
    assert yard.click(foe) > 0 and boss["neo:hue"] == 0
    assert yard.player["neo:absorbed"] == 1 and not yard.hurts()


def test_a_moth_goes_round_the_colours(yard):
    moth, seen = yard.target("neo:prism_moth"), []
    for _ in range(4):
        seen.append(moth["neo:hue"])
        yard.step(185)
    assert seen == list(DEGREES.values())


def test_a_geode_needs_three_colours_in_turn(yard):
    geode = yard.target("neo:geode", max_health=54)
    for colour, left in (("cyan", 36), ("yellow", 18), ("red", 0)):
        yard.step(50, pick=PICK[colour], cast=True, aim=(geode.x, geode.y))
        assert left - 3 <= geode.health <= left
    assert not geode.alive


@pytest.mark.parametrize(("colour", "left"), [("red", "frost"), ("cyan", "ember")])
def test_either_colour_parts_the_twins_and_the_other_is_left(yard, colour, left):
    twins = yard.target("neo:steam_twins", max_health=5)
    assert yard.click(twins, pick=PICK["yellow"]) == 0
    yard.click(twins, pick=PICK[colour])
    assert [it.content.id for it in yard.world.find("enemy")] == [f"neo:{left}_mote"]


def test_a_masque_flees_only_the_colour_that_is_worn(yard):
    masque = yard.target("neo:masque")
    yard.step(seconds=2)
    assert masque["neo:hue"] == DEGREES["yellow"]
    yard.step(seconds=2, pick=PICK["yellow"])
    assert masque["neo:hue"] == DEGREES["cyan"]


def test_nothing_hurts_a_sorcerer_until_her_shackles_are_broken(yard):
    boss = yard.spawn("neo:ignara", 0, -300)
    yard.player.protect(99)
    yard.step(2)
    yard.player.attack(boss, 1e4)
    yard.step(3)
    assert yard.world.count("neo:shackle") == 6 and yard.player.attack(boss, 10) == 0
    yard.world.group("neo:shackle").remove()
    yard.step()
    assert yard.player.attack(boss, 10) == 10
