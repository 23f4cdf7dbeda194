"""The stock pack, from the first brazier to the Abbot's end."""

from pathlib import Path

from prismcade.testing import Arena


def test_four_braziers_wake_the_abbot_and_beating_him_wins():
    pack, rules = Path(__file__).parents[2] / "mods" / "the_crypt", ["waves", "levelling"]
    arena = Arena("the_crypt:crypt", mods=[pack], without=rules, invincible=True)
    world, player = arena.world, arena.player
    braziers = world.find("brazier")
    assert len(braziers) == 4 and world.count("geowar:health_potion") == 2
    for x, y in [*world.places("grave"), *world.places("altar"), *world.places("brazier")]:
        assert world.find_path(player.x, player.y, x, y, 22)

    for gear in player.gear:
        gear.remove()
    for brazier in braziers:
        assert not world.count("abbot")
        player.x, player.y = brazier.x, brazier.y - 100
        assert arena.step(seconds=21, until=lambda it=brazier: not it.alive)
        assert world.count("mummy") >= 12
        world.group("mummy").remove()
    assert arena.step(seconds=3, until=lambda: world.count("abbot"))
    assert world.count("geowar:treasure_chest") == 4
    assert [it.animation for it in world.find("fire")] == ["lit"] * 4

    (abbot,) = world.find("abbot")
    assert arena.step(seconds=15, until=lambda: world.count("soul"))
    assert world.line_of_sight(abbot.x, abbot.y, player.x, player.y)
    abbot.health = 0
    arena.step(seconds=2)
    assert world.outcome == "won"
