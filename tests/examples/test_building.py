"""The packs of the tutorial on mods that build on each other."""

from pathlib import Path

from prismcade.testing import Arena

PACKS = [Path(__file__).parents[2] / "docs/examples/building" / it for it in ("souls", "altar")]


def test_souls_buy_a_blessing_that_the_next_run_has():
    arena = Arena("geowar", mods=PACKS, without=["waves", "loot"])
    health = arena.player.max_health
    for id in ("zombie", "zombie", "skeleton", "skeleton", "skeleton"):
        arena.player.attack(arena.spawn(f"geowar:{id}", 500), 1000)
    arena.step(seconds=31)
    assert arena.player["souls:held"] == 11
    arena.choose(0)
    assert arena.world.prompt.options[0].disabled == "Too few souls"
    assert (arena.player["souls:held"], arena.player.max_health) == (1, health + 5)
    again = Arena("geowar", mods=PACKS, saved={"altar": arena.saved("altar")})
    assert again.player.max_health == health + 5
